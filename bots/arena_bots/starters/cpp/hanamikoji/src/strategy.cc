// Your bot. The types are described in proto/arena_proto/hanamikoji/v1/hanamikoji.proto.

#include "strategy.h"

namespace {

// A card is worth its geisha's charm, unless we lead there or can no longer catch up.
int worth(const game::Observation& observation, int card) {
  int ours = observation.placed(card);
  int theirs = observation.opponent_placed(card);
  int charm = observation.charm(card);
  return ours > theirs || 2 * theirs > charm ? 0 : charm;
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
