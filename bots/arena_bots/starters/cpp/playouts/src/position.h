// The game's rules, for looking ahead: a safe face on the C in kernel/.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kernel.h"

namespace kernel {

// Decides guesses, chance and random play. One seed always gives the same luck.
class Luck {
 public:
  explicit Luck(std::uint64_t seed) : source_{seed, nullptr} {}

  // Draws a number from 0 to `stop - 1`.
  int below(int stop) {
    if (stop < 1) throw std::out_of_range("stop is out of range");
    return arena_randrange(&source_, stop);
  }

 private:
  friend class Position;
  ArenaLuck source_;
};

// A seat's means over some playouts.
struct Outcome {
  double reward;  // From 1 for a sole win to -1 for a sole last place.
  double lead;    // Its score less that of another seat.
};

// How a match ended, by seat. Rank 1 is first, and ties share a rank.
struct MatchResult {
  std::vector<int> ranks, scores;
};

// A whole state in which a seat is to move, or the match is over. It is cheap to copy.
//
// An action is named by its place among the legal ones, and any other number throws.
class Position {
 public:
  // Reads a turn's serialised decision. What the seat cannot see is arbitrary until `guess`.
  static Position of_decision(std::string_view bytes) {
    [[maybe_unused]] static const bool is_set_up = (arena_set_up(), true);
    Position read;
    auto data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    if (!arena_read_decision(&read.state_, data, bytes.size())) {
      throw std::invalid_argument("impossible decision");
    }
    return read;
  }

  int players() const { return arena_players(&state_); }

  // The seat to move, or nothing once the match is over.
  std::optional<int> seat() const {
    int actor = arena_actor(&state_);
    return actor >= 0 ? std::optional(actor) : std::nullopt;
  }

  // The number of legal actions; 0 once the match is over.
  int action_count() const { return arena_action_count(&state_); }

  // Names an action as replays do. Unlike its index, the name is the same in every guess.
  std::string action_text(int index) const {
    char text[ARENA_TEXT_SIZE];
    arena_action_text(arena_legal_action(&state_, checked(index)), text);
    return text;
  }

  // Draws anew all that the seat to move cannot see.
  [[nodiscard]] Position guess(Luck& luck) const {
    if (!seat()) throw std::logic_error("the match is over, so there is nothing to guess");
    Position guessed = *this;
    arena_sample_state(&guessed.state_, *seat(), &luck.source_);
    return guessed;
  }

  // Returns the position after this action and any chance that follows.
  [[nodiscard]] Position play(int index, Luck& luck) const {
    Position after = *this;
    arena_play(&after.state_, checked(index), &luck.source_);
    return after;
  }

  // Plays at random to the end, if the match is not over yet.
  MatchResult play_out(Luck& luck) const {
    ArenaState ended = state_;
    ArenaResult result;
    arena_play_out(&ended, &luck.source_);
    arena_result(&ended, &result);
    return {{result.ranks, result.ranks + players()}, {result.scores, result.scores + players()}};
  }

  // Plays out each of these actions `count` times, and returns the mover's means.
  //
  // Each playout starts from a fresh guess. The actions are tried on the same guesses and luck.
  std::vector<Outcome> playouts(int count, std::span<const int> indices, Luck& luck) const {
    if (count < 1) throw std::out_of_range("count is out of range");
    std::vector<std::uint32_t> tried;
    for (int index : indices) tried.push_back(checked(index));
    std::vector<ArenaTotals> totals(tried.size());
    arena_playouts(&state_, tried.data(), tried.size(), count, &luck.source_, totals.data());
    double pairs = static_cast<double>(count) * (players() - 1);
    std::vector<Outcome> outcomes;
    for (auto [reward, lead] : totals) outcomes.push_back({reward / pairs, lead / pairs});
    return outcomes;
  }

 private:
  Position() = default;

  std::uint32_t checked(int index) const {
    if (index >= 0 && index < action_count()) return index;
    throw std::out_of_range("index " + std::to_string(index) + " is not legal: this position has " +
                            std::to_string(action_count()) + " actions");
  }

  ArenaState state_;
};

}  // namespace kernel
