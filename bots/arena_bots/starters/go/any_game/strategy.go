// Your bot. It starts out playing at random. What it sees is described in
// proto/{{schema}}.proto.

package main

import "bot/gen/arena"

// choose returns the place among the legal actions of the one to play.
func choose(turn *arena.Turn) int {
	// Its Observation is all that the seat may know.
	decision := readDecision(turn)
	return int(turn.Seed % uint32(len(decision.LegalActions)))
}
