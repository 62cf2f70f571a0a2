// Your bot. It starts out playing at random. What it sees is described in
// proto/{{schema}}.proto.

package main

import "bot/gen/arena"

var (
	firstChance = param("first_chance", 0.0)
	notes       = param("notes", false)
)

// choose returns the place among the legal actions of the one to play.
func choose(turn *arena.Turn) int {
	// Its Observation is all that the seat may know.
	decision := readDecision(turn)
	if float64(turn.Seed>>16)/65536 < firstChance {
		return 0
	}
	if notes {
		note("at random")
	}
	return int(turn.Seed % uint32(len(decision.LegalActions)))
}
