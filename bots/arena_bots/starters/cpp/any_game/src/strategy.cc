// Your bot. It starts out playing at random. What it sees is described in
// proto/{{schema}}.proto.

#include "strategy.h"

// Returns the place among the legal actions of the one to play.
int choose(const arena::Turn& turn) {
  // Its `observation()` is all that the seat may know.
  game::Decision decision = read_decision(turn);
  return turn.seed() % decision.legal_actions_size();
}
