// Your bot. position.h has the rules, and what it sees is described in
// proto/{{schema}}.proto.

#include "strategy.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "params.h"
#include "position.h"

// Returns the place among the legal actions of the one to play.
//
// It plays each action out at random, drops the worse half, and repeats until one is left.
int choose(const arena::Turn& turn) {
  // Playouts for one move. A fixed number, unlike a clock, lets a seeded league repeat.
  static const int playouts = param("playouts", 2000);
  // Winning is what counts, but the lead tells a sure win from a lucky one.
  static const double lead_weight = param("lead_weight", 0.25);
  static const bool notes = param("notes", false);

  // Its `observation()` is all that the seat may know.
  game::Decision decision = read_decision(turn);
  auto position = kernel::Position::of_decision(turn.decision().value());
  kernel::Luck luck(turn.seed());

  std::vector<int> candidates(decision.legal_actions_size());
  std::iota(candidates.begin(), candidates.end(), 0);
  std::vector<double> values(candidates.size());
  int rounds = std::bit_width(candidates.size() - 1);
  for (int round = 0; round < rounds; ++round) {
    int left = candidates.size();
    auto outcomes = position.playouts(std::max(1, playouts / rounds / left), candidates, luck);
    for (int place = 0; place < left; ++place) {
      // The round before had half as many playouts for each action.
      double& value = values[candidates[place]];
      value = value / 2 + outcomes[place].reward + lead_weight * outcomes[place].lead;
    }
    std::ranges::stable_sort(candidates, [&](int a, int b) { return values[a] > values[b]; });
    candidates.resize((left + 1) / 2);
  }
  if (notes) note("value " + std::to_string(values[candidates[0]]));
  return candidates[0];
}
