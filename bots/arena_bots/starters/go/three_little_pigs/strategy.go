// Your bot. The types are described in
// proto/arena_proto/three_little_pigs/v1/three_little_pigs.proto.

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

// value rerolls lone dice, buys roofs first and then the best material, and blows at the tallest
// house.
func value(observation *game.Observation, action *game.Action) int {
	total := 0
	switch kind := action.Kind.(type) {
	case *game.Action_Reroll:
		for _, die := range kind.Reroll.Dice {
			if isLone(observation, die) {
				total++
			} else {
				total--
			}
		}
	case *game.Action_Build:
		total = int(kind.Build.Material)
		if kind.Build.Part == game.Part_PART_ROOF {
			total += 10
		}
	case *game.Action_Blow:
		total = len(observation.Players[kind.Blow.Seat].Houses[kind.Blow.House].Tiles)
	}
	return total
}

func isLone(observation *game.Observation, die uint32) bool {
	for other, face := range observation.Dice {
		if other != int(die) && face == observation.Dice[die] {
			return false
		}
	}
	return true
}
