"""The CPU time of a decision's stages that can be run alone, in this process."""

import random
from time import process_time
from typing import NamedTuple

from arena_games.game import AnyGame
from arena_games.match import Match
from arena_games.registry import game_class
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.store.packing import pack


class Stages(NamedTuple):
    """The cost of each stage, in microseconds a decision."""

    rules: float
    encoding: float
    store: float


def stage_costs(game_name: str, matches: int = 2000) -> Stages:
    game = game_class(game_name)()
    # The first round fills the caches, as the first blocks of a league do.
    _play(game, range(matches), encode=True)
    rules, decisions, played = _play(game, range(matches, 2 * matches), encode=False)
    with_encoding, more_decisions, _ = _play(game, range(2 * matches, 3 * matches), encode=True)
    started = process_time()
    pack(played)
    store = process_time() - started
    encoding = with_encoding / more_decisions - rules / decisions
    return Stages(rules / decisions * 1e6, encoding * 1e6, store / decisions * 1e6)


def _play(game: AnyGame, deals: range, encode: bool) -> tuple[float, int, list[PlayedMatch]]:
    draw, decisions, records = random.Random(deals.start).random, 0, []
    started = process_time()
    for deal in deals:
        match = Match(game, b"%d" % deal)
        while actions := match.legal_actions:
            if encode:
                game.codec.encode_decision(game.view(match.state, match.seat), actions)
            match.play(int(draw() * len(actions)))
            decisions += 1
        records.append(match.record())
    seconds = process_time() - started
    seats = (PlayedSeat(0, 0, 0.0, 0), PlayedSeat(1, 0, 0.0, 0))
    return seconds, decisions, [PlayedMatch("0" * 16, "0" * 16, seats, r) for r in records]
