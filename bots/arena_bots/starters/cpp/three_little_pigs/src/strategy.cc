// Your bot. The types are described in
// proto/arena_proto/three_little_pigs/v1/three_little_pigs.proto.

#include "strategy.h"

#include <algorithm>

namespace {

bool is_lone(const game::Observation& observation, int die) {
  const auto& dice = observation.dice();
  return std::count(dice.begin(), dice.end(), dice[die]) == 1;
}

// Rerolls lone dice, buys roofs first and then the best material, and blows at the tallest house.
int value(const game::Observation& observation, const game::Action& action) {
  switch (action.kind_case()) {
    case game::Action::kReroll: {
      int total = 0;
      for (int die : action.reroll().dice()) total += is_lone(observation, die) ? 1 : -1;
      return total;
    }
    case game::Action::kBuild:
      return action.build().material() + (action.build().part() == game::PART_ROOF ? 10 : 0);
    case game::Action::kBlow:
      return observation.players(action.blow().seat()).houses(action.blow().house()).tiles_size();
    default:
      return 0;
  }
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
