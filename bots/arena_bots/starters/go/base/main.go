// The gRPC client. The bot's play is in strategy.go.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"bot/gen/arena"
	"bot/gen/game"
)

// A whole batch fits in this many bytes, so the referee never waits to send the rest.
const window = 2 << 20

func main() {
	log.SetFlags(0)
	address := os.Getenv("ARENA_ADDRESS")
	if address == "" {
		log.Fatal("This bot has no server. Try `tournament check`, or set ARENA_ADDRESS.")
	}
	if os.Getenv("ARENA_PARAMS") == "" {
		log.Print("ARENA_PARAMS is not set, so the fallbacks in {{strategy_file}} hold, and not bot.yaml.")
	}
	var err error
	if launched {
		err = play(address, func() {})
	} else {
		err = playByHand(address)
	}
	if err != nil {
		log.Fatalf("Cannot play at %s: %v", address, err)
	}
}

func transport() (credentials.TransportCredentials, error) {
	if path := os.Getenv("ARENA_CA"); path != "" {
		return credentials.NewClientTLSFromFile(path, "")
	}
	if os.Getenv("ARENA_TLS") == "1" {
		return credentials.NewTLS(nil), nil
	}
	return insecure.NewCredentials(), nil
}

// play makes one call to the server, and calls heard whenever the server sends something.
func play(address string, heard func(), options ...grpc.DialOption) error {
	security, err := transport()
	if err != nil {
		return fmt.Errorf("ARENA_CA: %w", err)
	}
	options = append(options,
		grpc.WithTransportCredentials(security), grpc.WithNoProxy(), grpc.WithDisableServiceConfig(),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window))
	connection, err := grpc.NewClient(address, options...)
	if err != nil {
		return err
	}
	defer connection.Close()
	stream, err := arena.NewArenaServiceClient(connection).Play(context.Background())
	if err != nil {
		return err
	}
	request := &arena.PlayRequest{Hello: &arena.Hello{
		Name:     "{{name}}",
		Token:    os.Getenv("ARENA_TOKEN"),
		Games:    []string{"{{game}}"},
		MaxBatch: 1024,
	}}
	for {
		if request.Hello != nil || len(request.Moves) > 0 {
			// EOF means that the stream has ended, and Recv says why.
			if err := stream.Send(request); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		}
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		heard()
		request = &arena.PlayRequest{}
		for _, turn := range response.Turns {
			request.Moves = append(request.Moves, answer(turn))
		}
	}
}

// answer reports a panic in the strategy, which costs one match, and lets the bot play on.
func answer(turn *arena.Turn) (move *arena.Move) {
	move = &arena.Move{TurnId: turn.TurnId}
	defer func() {
		move.Note, noted = noted, ""
		if cause := recover(); cause != nil {
			log.Printf("In match %s: %v\n%s", turn.MatchId, cause, debug.Stack())
			text := fmt.Sprintf("%.500s", fmt.Sprint(cause))
			move.Answer = &arena.Move_Error{Error: strings.ToValidUTF8(text, "?")}
		}
	}()
	move.Answer = &arena.Move_ActionIndex{ActionIndex: uint32(choose(turn))}
	return move
}

// readDecision decodes the observation and the legal actions.
func readDecision(turn *arena.Turn) *game.Decision {
	var decision game.Decision
	if err := turn.Decision.UnmarshalTo(&decision); err != nil {
		panic(err)
	}
	return &decision
}
