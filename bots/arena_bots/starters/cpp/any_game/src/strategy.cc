// Your bot. It starts out playing at random. What it sees is described in
// proto/{{schema}}.proto.

#include "strategy.h"

#include "params.h"

// Returns the place among the legal actions of the one to play.
int choose(const arena::Turn& turn) {
  static const double first_chance = param("first_chance", 0.0);
  static const bool notes = param("notes", false);

  // Its `observation()` is all that the seat may know.
  game::Decision decision = read_decision(turn);
  if ((turn.seed() >> 16) / 65536.0 < first_chance) return 0;
  if (notes) note("at random");
  return turn.seed() % decision.legal_actions_size();
}
