// The parameters that bot.yaml declares, and notes on moves.

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// The note on the move that is being chosen.
var noted string

// note attaches a short text to the move that choose is about to return. Replays show it.
func note(format string, values ...any) {
	noted = strings.ToValidUTF8(fmt.Sprintf("%.200s", fmt.Sprintf(format, values...)), "?")
}

// param returns a parameter's value, or the fallback if a person starts the bot without it.
func param[T any](name string, fallback T) T {
	var given map[string]json.RawMessage
	var err error
	if text := os.Getenv("ARENA_PARAMS"); text != "" {
		err = json.Unmarshal([]byte(text), &given)
	}
	if value, found := given[name]; found {
		err = json.Unmarshal(value, &fallback)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "Cannot read %s from ARENA_PARAMS: %v\n", name, err)
		os.Exit(1)
	}
	return fallback
}
