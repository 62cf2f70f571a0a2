"""Matches in which it is known which moves are blunders, for measuring `tournament analyse`."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from arena_bots.builtin import builtin_strategy
from arena_bots.local import play_match
from arena_bots.strategy import AnyTurn
from arena_games.registry import game_class
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.model.plan import BoardPlan, Plan
from arena_tournament.model.version import BotVersion
from arena_tournament.store.packing import pack
from arena_tournament.store.writer import StoreWriter
from testbed.processes import TOURNAMENT

GAMES = ("hanamikoji", "three_little_pigs")
#: The bot that is analysed, and its opponent. They are in the order of their slots.
BOT, OPPONENT = "ada", "bob"


class _Careless:
    """A built-in bot that plays a share of its moves at random, and remembers which."""

    def __init__(self, builtin: str, game: str, share: float, seed: int) -> None:
        self._choose, self._share = builtin_strategy(builtin, game), share
        self._rng = random.Random(seed)
        self.at_random: list[bool] = []

    def choose(self, turn: AnyTurn) -> Any:
        self.at_random.append(self._rng.random() < self._share)
        return self._rng.choice(turn.legal_actions) if self.at_random[-1] else self._choose(turn)


def store_matches(
    folder: Path,
    game: str,
    builtin: str,
    count: int,
    *,
    careless: float = 0.0,
    against: str = "expert",
    seed: int = 0,
) -> set[tuple[str, int]]:
    """Stores an even number of matches, and returns the match and place of each random move."""
    matches, blunders, rng = [], set(), random.Random(seed)
    for number in range(count):
        seat, match_id = number % 2, rng.randbytes(8).hex()
        bot = _Careless(builtin, game, careless, rng.getrandbits(64))
        seats: list[Any] = [against, bot.choose] if seat else [bot.choose, against]
        record = play_match(game, seats, seed=rng.getrandbits(64))
        movers = [mover for mover, _ in record.moves]
        own = [place for place, mover in enumerate(movers) if mover == seat]
        blunders |= {(match_id, n) for n, was in zip(own, bot.at_random, strict=True) if was}
        played = tuple(PlayedSeat(n ^ seat, movers.count(n), 0.001, 0) for n in range(2))
        matches.append(PlayedMatch(match_id, match_id, played, record))
    version = game_class(game).rules_version
    conditions = Conditions(game, game, version, 2, {}, 1.0, 5.0, 2**31, False, False, "test")
    board = BoardPlan(conditions, (BotVersion(BOT, "1"), BotVersion(OPPONENT, "1")), count // 2, 1)
    with StoreWriter(folder, "Analysis") as writer:
        tables = writer.set_plan(Plan("Analysis", (board,)), {game: [(BOT, OPPONENT)]})
        writer.add_blocks([(tables[game][BOT, OPPONENT], 0, True, pack(matches))])
    return blunders


def analysed(folder: Path, *flags: str) -> dict[str, Any]:
    """What the command makes of all the bot's matches."""
    command = [TOURNAMENT, "analyse", str(folder), "--bot", BOT]
    command += ["--matches", "1000000", "--format", "json", *flags]
    found: dict[str, Any] = json.loads(subprocess.check_output(command))
    return found


class Found(NamedTuple):
    decisions: int
    #: The moves that were played at random.
    blunders: int
    #: How many of them are among the 20 worst moves that the analysis lists.
    listed: int


def find_blunders(
    folder: Path, game: str, matches: int, careless: float = 1 / 20, seed: int = 0
) -> Found:
    """Analyses an `expert` that plays a share of its moves at random."""
    blunders = store_matches(folder, game, "expert", matches, careless=careless, seed=seed)
    found = analysed(folder)
    listed = sum((move["match"], move["move"]) in blunders for move in found["worst"])
    return Found(found["decisions"], len(blunders), listed)
