// Calls all of the wrapper on each decision's file, and prints the numbers.

#include <cstdio>
#include <fstream>
#include <iterator>

#include "position.h"

using kernel::Luck, kernel::Position;

void refused(auto call) {
  try {
    call();
    std::puts("taken");
  } catch (const std::logic_error&) {
    std::puts("refused");
  }
}

int main(int, char** paths) {
  while (*++paths) {
    std::ifstream file(*paths, std::ios::binary);
    auto first = Position::of_decision(std::string(std::istreambuf_iterator<char>(file), {}));
    Luck luck(UINT64_MAX - 1);
    int count = first.action_count();
    for (auto outcome : first.playouts(7, std::vector{count - 1, 0}, luck)) {
      std::printf("%.9f %.9f\n", outcome.reward, outcome.lead);
    }
    Position position = first.guess(luck);
    while (auto seat = position.seat()) {
      int index = luck.below(position.action_count());
      std::printf("%d %d %s\n", *seat, position.action_count(), position.action_text(index).c_str());
      position = position.play(index, luck);
    }
    for (auto result : {position.play_out(luck), first.play_out(luck)}) {
      for (int seat = 0; seat < first.players(); ++seat) {
        std::printf("%d %d\n", result.ranks[seat], result.scores[seat]);
      }
    }
    std::printf("%zu\n", position.playouts(1, {}, luck).size());
    refused([&] { return Position::of_decision(""); });
    refused([&] { return first.play(count, luck); });
    refused([&] { return first.play(-1, luck); });
    refused([&] { return first.action_text(count); });
    refused([&] { return first.playouts(1, std::vector{0, count}, luck); });
    refused([&] { return first.playouts(0, std::vector{0}, luck); });
    refused([&] { return position.guess(luck); });
    refused([&] { return luck.below(0); });
  }
}
