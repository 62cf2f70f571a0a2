"""How long it takes to pair a Swiss round of 1,000 bots."""

import time
from random import Random

from testbed.cups import play_on, seeding_of

from arena_tournament.model.stage import Format, Stage
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.schedule.stages.swiss_heats import swiss_heats
from arena_tournament.schedule.stages.swiss_pairs import swiss_pairs

BOTS, ROUNDS = 1000, 10


def main() -> None:
    rng = Random(0)
    elo = {f"bot{number}": rng.gauss(0, 200) for number in range(BOTS)}
    stages, seeding = [Stage(Format.SWISS, 2, rounds=ROUNDS)], seeding_of(elo)
    print(f"| Seats | Slowest of {ROUNDS} rounds, s | All of them read back, s |\n|--:|--:|--:|")
    for players in (2, 3, 4, 5):
        started = time.perf_counter()
        cup = cup_of(stages, players, seeding, {})
        seconds = [time.perf_counter() - started]
        # Each of these also draws a round's results, and scores all the rounds so far.
        while not cup.over:
            started = time.perf_counter()
            cup = play_on(cup, elo)
            seconds.append(time.perf_counter() - started)
        swiss_pairs.cache_clear()
        swiss_heats.cache_clear()
        started = time.perf_counter()
        cup_of(stages, players, seeding, cup.results)
        print(f"| {players} | {max(seconds):.2f} | {time.perf_counter() - started:.2f} |")


if __name__ == "__main__":
    main()
