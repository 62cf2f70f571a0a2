// Package kernel has the game's rules, for looking ahead: a safe face on the C in this folder.
package kernel

/*
#cgo CFLAGS: -std=c11 -O3 -fno-strict-aliasing
#include "kernel.h"

// Without these, each call would move its copy of a position to the heap.
#cgo noescape arena_players
#cgo nocallback arena_players
#cgo noescape arena_actor
#cgo nocallback arena_actor
#cgo noescape arena_action_count
#cgo nocallback arena_action_count
#cgo noescape arena_sample_state
#cgo nocallback arena_sample_state
#cgo noescape arena_play
#cgo nocallback arena_play
#cgo noescape arena_play_out
#cgo nocallback arena_play_out
#cgo noescape arena_result
#cgo nocallback arena_result
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"unsafe"
)

func init() { C.arena_set_up() }

// Luck decides guesses, chance and random play. One seed always gives the same luck.
type Luck struct{ source C.ArenaLuck }

// NewLuck makes luck for one goroutine.
func NewLuck(seed uint64) *Luck { return &Luck{C.ArenaLuck{seed: C.uint64_t(seed)}} }

// Below draws a number from 0 to stop-1.
func (l *Luck) Below(stop int) int {
	return int(C.arena_randrange(&l.source, positive("stop", stop)))
}

// Outcome holds a seat's means over some playouts.
type Outcome struct {
	Reward float64 // From 1 for a sole win to -1 for a sole last place.
	Lead   float64 // Its score less that of another seat.
}

// MatchResult says how a match ended, by seat. Rank 1 is first, and ties share a rank.
type MatchResult struct{ Ranks, Scores []int }

// Position is a whole state in which a seat is to move, or the match is over. It never changes.
//
// An action is named by its place among the legal ones, and any other number panics.
type Position struct {
	state  C.ArenaState
	isRead bool
}

// OfDecision reads a turn's serialised decision. What the seat cannot see is arbitrary until Guess.
func OfDecision(bytes []byte) (Position, error) {
	p := Position{isRead: true}
	if !C.arena_read_decision(&p.state, (*C.uint8_t)(unsafe.SliceData(bytes)), C.size_t(len(bytes))) {
		return Position{}, errors.New("impossible decision")
	}
	return p, nil
}

// Players returns the number of seats.
func (p Position) Players() int { return int(C.arena_players(p.pointer())) }

// Seat returns the seat to move, and false once the match is over.
func (p Position) Seat() (int, bool) {
	seat := int(C.arena_actor(p.pointer()))
	return seat, seat >= 0
}

// ActionCount returns the number of legal actions; 0 once the match is over.
func (p Position) ActionCount() int { return int(C.arena_action_count(p.pointer())) }

// ActionText names an action as replays do. Unlike its index, the name is the same in every guess.
func (p Position) ActionText(index int) string {
	var text [C.ARENA_TEXT_SIZE]C.char
	C.arena_action_text(C.arena_legal_action(p.pointer(), p.checked(index)), &text[0])
	return C.GoString(&text[0])
}

// Guess draws anew all that the seat to move cannot see.
func (p Position) Guess(luck *Luck) Position {
	seat, playing := p.Seat()
	if !playing {
		panic("the match is over, so there is nothing to guess")
	}
	C.arena_sample_state(p.pointer(), C.int(seat), &luck.source)
	return p
}

// Play returns the position after this action and any chance that follows.
func (p Position) Play(index int, luck *Luck) Position {
	C.arena_play(p.pointer(), p.checked(index), &luck.source)
	return p
}

// PlayOut plays at random to the end, if the match is not over yet.
func (p Position) PlayOut(luck *Luck) MatchResult {
	var ended C.ArenaResult
	C.arena_play_out(p.pointer(), &luck.source)
	C.arena_result(p.pointer(), &ended)
	players := p.Players()
	result := MatchResult{make([]int, players), make([]int, players)}
	for seat := range players {
		result.Ranks[seat], result.Scores[seat] = int(ended.ranks[seat]), int(ended.scores[seat])
	}
	return result
}

// Playouts plays out each of these actions count times, and returns the mover's means.
//
// Each playout starts from a fresh guess. The actions are tried on the same guesses and luck.
func (p Position) Playouts(count int, indices []int, luck *Luck) []Outcome {
	tried := make([]C.uint32_t, len(indices))
	for place, index := range indices {
		tried[place] = p.checked(index)
	}
	totals := make([]C.ArenaTotals, len(tried))
	C.arena_playouts(p.pointer(), unsafe.SliceData(tried), C.uint32_t(len(tried)),
		positive("count", count), &luck.source, unsafe.SliceData(totals))
	pairs := float64(count) * float64(p.Players()-1)
	outcomes := make([]Outcome, len(totals))
	for place, total := range totals {
		outcomes[place] = Outcome{float64(total.reward) / pairs, float64(total.lead) / pairs}
	}
	return outcomes
}

func (p *Position) pointer() *C.ArenaState {
	if !p.isRead {
		panic("a Position must come from OfDecision")
	}
	return &p.state
}

func (p *Position) checked(index int) C.uint32_t {
	if count := p.ActionCount(); index < 0 || index >= count {
		panic(fmt.Sprintf("index %d is not legal: this position has %d actions", index, count))
	}
	return C.uint32_t(index)
}

func positive(name string, number int) C.uint32_t {
	if number < 1 || uint64(number) > math.MaxUint32 {
		panic(name + " is out of range")
	}
	return C.uint32_t(number)
}
