"""The CPU time of a decision's stages that can be run alone, in this process."""

import random
from time import process_time
from typing import NamedTuple

from testbed.kernels import loaded_kernel

from arena_games.game import OVER
from arena_games.kernel.matches import KernelMatches
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from arena_tournament.hosting.deals import fixture
from arena_tournament.model.league import Settings
from arena_tournament.store.packing import join_matches, pack_finished

_AT_ONCE = Settings().batch


class Stages(NamedTuple):
    """The cost of each stage, in microseconds a decision."""

    #: Deriving a match's luck, starting it, and reading its end.
    matches: float
    rules: float
    encoding: float
    store: float


def stage_costs(game_name: str, rounds: int = 8) -> Stages:
    game, draw = game_class(game_name)(), random.Random(1).randrange
    matches, clocks = KernelMatches(loaded_kernel(game_name), game), [(1000, 5000)] * game.players
    seconds, decisions, last = dict.fromkeys(Stages._fields, 0.0), 0, process_time()

    def lap(stage: str | None) -> None:
        nonlocal last
        before, last = last, process_time()
        if stage:
            seconds[stage] += last - before

    for first in range(0, rounds * _AT_ONCE, _AT_ONCE):
        deals = [fixture(b"key", first + n, game.players, True) for n in range(_AT_ONCE)]
        numbers = [matches.start(one.match_id, one.deal_key, one.seeds, clocks)[0] for one in deals]
        lap("matches")
        playing = numbers
        while playing:
            data, _ = matches.turns(playing, 1, 2**31)
            lap("encoding")
            turns = arena_pb2.PlayResponse.FromString(data).turns
            indices = [draw(turn.action_count) for turn in turns]
            lap(None)
            seats = matches.play(playing, indices)
            lap("rules")
            decisions += len(playing)
            playing = [number for number, seat in zip(playing, seats, strict=True) if seat != OVER]
            lap(None)
        ended = list(map(matches.finish, numbers))
        lap("matches")
        join_matches(
            [
                pack_finished(one.match_id + one.deal_id, one.slots, one.seeds, end)
                for one, end in zip(deals, ended, strict=True)
            ]
        )
        lap("store")
    return Stages(*(total / decisions * 1e6 for total in seconds.values()))
