// Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto.

package main

import (
	"bot/gen/arena"
	"bot/gen/game"
)

// choose returns the place in actions of the action to play.
func choose(observation *game.Observation, actions []*game.Action, turn *arena.Turn) int {
	best := 0
	for index, action := range actions {
		if value(observation, action) > value(observation, actions[best]) {
			best = index
		}
	}
	return best
}

// value keeps the cards that are worth most, and parts with those that are worth least.
func value(observation *game.Observation, action *game.Action) int {
	total := 0
	for _, card := range action.Cards {
		total += worth(observation, card)
	}
	if action.Kind == game.Kind_KIND_SECRET || action.Kind == game.Kind_KIND_TAKE {
		return total
	}
	return -total
}

// worth is the charm of a card's geisha, unless we lead there or can no longer catch up.
func worth(observation *game.Observation, card uint32) int {
	charm := observation.Charm[card]
	ours, theirs := observation.Placed[card], observation.OpponentPlaced[card]
	if ours > theirs || 2*theirs > charm {
		return 0
	}
	return int(charm)
}
