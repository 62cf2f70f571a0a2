// Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto.

#include "strategy.h"

#include <algorithm>

namespace {

// A card is worth its geisha's charm, until one side has more than half of her cards.
int worth(const game::Observation& observation, int card) {
  int most = std::max(observation.placed(card), observation.opponent_placed(card));
  int charm = observation.charm(card);
  return 2 * most > charm ? 0 : charm;
}

// Keeps the cards that are worth most, and parts with those that are worth least.
int value(const game::Observation& observation, const game::Action& action) {
  int total = 0;
  for (int card : action.cards()) total += worth(observation, card);
  return action.kind() == game::KIND_SECRET || action.kind() == game::KIND_TAKE ? total : -total;
}

}  // namespace

// Returns the place in `actions` of the action to play.
int choose(const game::Observation& observation, const Actions& actions, const arena::Turn&) {
  int best = 0;
  for (int index = 1; index < actions.size(); ++index) {
    if (value(observation, actions[index]) > value(observation, actions[best])) best = index;
  }
  return best;
}
