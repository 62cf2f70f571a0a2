// Calls all of the wrapper on each decision's file, and prints the numbers.
package main

import (
	"fmt"
	"math"
	"os"

	"bot/kernel"
)

func refused(call func()) {
	defer func() {
		if recover() != nil {
			fmt.Println("refused")
		}
	}()
	call()
	fmt.Println("taken")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	for _, path := range os.Args[1:] {
		first := must(kernel.OfDecision(must(os.ReadFile(path))))
		luck, count := kernel.NewLuck(math.MaxUint64-1), first.ActionCount()
		for _, outcome := range first.Playouts(7, []int{count - 1, 0}, luck) {
			fmt.Printf("%.9f %.9f\n", outcome.Reward, outcome.Lead)
		}
		position := first.Guess(luck)
		for seat, playing := position.Seat(); playing; seat, playing = position.Seat() {
			index := luck.Below(position.ActionCount())
			fmt.Println(seat, position.ActionCount(), position.ActionText(index))
			position = position.Play(index, luck)
		}
		for _, result := range []kernel.MatchResult{position.PlayOut(luck), first.PlayOut(luck)} {
			for seat := range first.Players() {
				fmt.Println(result.Ranks[seat], result.Scores[seat])
			}
		}
		fmt.Println(len(position.Playouts(1, nil, luck)))
		refused(func() { must(kernel.OfDecision(nil)) })
		refused(func() { first.Play(count, luck) })
		refused(func() { first.Play(-1, luck) })
		refused(func() { first.ActionText(count) })
		refused(func() { first.Playouts(1, []int{0, count}, luck) })
		refused(func() { first.Playouts(0, []int{0}, luck) })
		refused(func() { position.Guess(luck) })
		refused(func() { kernel.Position{}.PlayOut(luck) })
	}
}
