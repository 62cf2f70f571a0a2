"""Whole matches against `random`, at a real table, within a limit of time."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from arena_games.game import AnyGame
from arena_games.match import Match
from arena_games.messages import turn_seed
from arena_server.seating import Seat, SeatedMatch
from arena_server.table import play_table
from arena_tournament.authoring.asking import Failure, Question
from arena_tournament.hosting.deals import fixture
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.model.errors import ArenaError

#: Fixed, so that a failure comes back on the next check until it is mended.
KEY = b"check"
#: After the first match at a table, a bot gets as many more as fit these.
_TURNS_FOR_MORE, _SECONDS_FOR_MORE = 250, 2.0
_POLL = 0.05


@dataclass
class Tally:
    finished: int = 0
    decisions: int = 0
    seconds: float = 0.0
    failure: Failure | None = None


async def play_matches(
    game: AnyGame, players: Sequence[LaunchedPlayer], batch: int, deadline: float
) -> Tally:
    """The first player is the bot. Play stops at its first fault, or answer past `deadline`."""
    tally = Tally()
    await _play(game, players, range(1), 1, deadline, tally)
    if tally.finished and not tally.failure:
        seconds = min(_SECONDS_FOR_MORE, deadline - monotonic())
        more = min(seconds / max(tally.seconds, 1e-6), _TURNS_FOR_MORE / max(tally.decisions, 1))
        await _play(game, players, range(1, 1 + int(more)), batch, deadline, tally)
    return tally


async def _play(
    game: AnyGame,
    players: Sequence[LaunchedPlayer],
    numbers: range,
    batch: int,
    deadline: float,
    tally: Tally,
) -> None:
    bot = players[0]
    own_seats: dict[SeatedMatch, Seat] = {}
    for number in numbers:
        drawn = fixture(KEY, number, game.players, paired=False)
        by_seat = [players[slot] for slot in drawn.slots]
        seated = SeatedMatch(drawn.match_id, game, drawn.deal_key, by_seat, drawn.seeds)
        own_seats[seated] = seated.seats[by_seat.index(bot)]

    def decisions() -> int:
        return sum(seat.decisions for seat in own_seats.values())

    table = asyncio.create_task(play_table(own_seats, batch, lambda seated: None))
    try:
        while not table.done() and not any(seated.match.faults for seated in own_seats):
            was_late, before = monotonic() > deadline, decisions()
            await asyncio.wait([table], timeout=_POLL)
            # Stopping in the middle of a turn would let a bot that hangs pass for one that thinks.
            if was_late and decisions() > before:
                break
    finally:
        if table.cancel():
            bot.stop()
        with suppress(asyncio.CancelledError):
            await table
    tally.finished += sum(seated.match.over for seated in own_seats)
    tally.decisions += decisions()
    tally.seconds += sum(seat.seconds for seat in own_seats.values())
    failures = (_failure(seated, seat) for seated, seat in own_seats.items() if seated.match.faults)
    tally.failure = next(failures, None)


def _failure(seated: SeatedMatch, own_seat: Seat) -> Failure:
    game, fault = seated.match.game, seated.match.faults[0]
    if seated.seats[fault.seat] is not own_seat:
        raise ArenaError(f"the check's own opponent failed: {fault.message}\n{fault.log}".strip())
    before = Match(game, None)
    for move in seated.match.moves[: fault.move]:
        before.play_text(*move)
    seed = turn_seed(own_seat.seed, sum(seat == fault.seat for seat, _ in before.moves))
    return Failure(
        fault.kind, fault.message, fault.log, Question(game, before.state, seated.id, seed)
    )
