// Your bot. kernel/kernel.go has the rules, and what it sees is described in
// proto/{{schema}}.proto.

package main

import (
	"cmp"
	"math/bits"
	"slices"

	"bot/gen/arena"
	"bot/kernel"
)

var (
	// Playouts for one move. A fixed number, unlike a clock, lets a seeded league repeat.
	playouts = param("playouts", 2000)
	// Winning is what counts, but the lead tells a sure win from a lucky one.
	leadWeight = param("lead_weight", 0.25)
	notes      = param("notes", false)
)

// choose returns the place among the legal actions of the one to play.
//
// It plays each action out at random, drops the worse half, and repeats until one is left.
func choose(turn *arena.Turn) int {
	// Its Observation is all that the seat may know.
	decision := readDecision(turn)
	position, err := kernel.OfDecision(turn.Decision.Value)
	if err != nil {
		panic(err)
	}
	luck := kernel.NewLuck(uint64(turn.Seed))

	var candidates []int
	for index := range decision.LegalActions {
		candidates = append(candidates, index)
	}
	values := make([]float64, len(candidates))
	rounds := bits.Len(uint(len(candidates) - 1))
	for range rounds {
		each := max(1, playouts/rounds/len(candidates))
		for place, outcome := range position.Playouts(each, candidates, luck) {
			// The round before had half as many playouts for each action.
			index := candidates[place]
			values[index] = values[index]/2 + outcome.Reward + leadWeight*outcome.Lead
		}
		slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		candidates = candidates[:(len(candidates)+1)/2]
	}
	if notes {
		note("value %.2f", values[candidates[0]])
	}
	return candidates[0]
}
