// What a bot does when a person starts it, and not a referee: it pings, and dials again.

package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
)

const (
	ping         = 30 * time.Second
	firstPause   = 200 * time.Millisecond
	longestPause = 5 * time.Second
	// A call that lasts so long has reached the server, even if no turn came.
	settled = 3 * ping
)

var launched = os.Getenv("ARENA_OWNER") != ""

// playByHand plays until the server ends the stream, refuses the bot, or stays away for too long.
func playByHand(address string) error {
	written := cmp.Or(os.Getenv("ARENA_RECONNECT"), "300")
	patience, err := strconv.ParseFloat(written, 64)
	if err != nil || !(patience >= 0) {
		return fmt.Errorf("ARENA_RECONNECT must be a number of seconds, not %q", written)
	}
	// Pings let the bot notice a line that has died without a word.
	pings := grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: ping, Timeout: ping})
	var brokeAt time.Time
	pause := firstPause
	for {
		connected, dialled := false, time.Now()
		err := play(address, func() { connected = true }, pings)
		// After a break, the server may hold this bot's own dead line for a while.
		ownLine := status.Code(err) == codes.AlreadyExists && !brokeAt.IsZero()
		if !ownLine && !mayPass(err) {
			return err
		}
		if connected || time.Since(dialled) > settled || brokeAt.IsZero() {
			brokeAt, pause = time.Now(), firstPause
			if patience > 0 {
				log.Printf("No line to %s (%v). Trying for %s s.", address, err, written)
			}
		}
		if time.Since(brokeAt).Seconds() >= patience {
			return err
		}
		time.Sleep(pause/2 + rand.N(pause/2))
		pause = min(2*pause, longestPause)
	}
}

// mayPass says whether dialling again may help. It does not with a wrong setting of TLS.
func mayPass(err error) bool {
	lost := status.Code(err) == codes.Unavailable || status.Code(err) == codes.Canceled
	return lost && !strings.Contains(err.Error(), "tls: ")
}
