"""Whole matches against `random`, at a real table, within a limit of time."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from arena_games.game import AnyGame
from arena_games.match import Match
from arena_server.questions import Failure, Question
from arena_server.seating import Seat, SeatedMatch
from arena_server.table import play_table
from arena_tournament.hosting.deals import fixture
from arena_tournament.hosting.lanes import seat_players
from arena_tournament.launch.player import LaunchedPlayer
from arena_tournament.model.errors import ArenaError

#: Fixed, so that a failure comes back on the next check until it is mended.
KEY = b"check"
#: After the first match at a table, a bot gets as many more as fit these.
_TURNS_FOR_MORE, _SECONDS_FOR_MORE = 250, 2.0
_POLL = 0.05


@dataclass
class MatchesPlayed:
    finished: int = 0
    decisions: int = 0
    seconds: float = 0.0
    failure: Failure | None = None


async def play_matches(
    game: AnyGame, players: Sequence[LaunchedPlayer], batch: int, deadline: float
) -> MatchesPlayed:
    """Plays whole matches with the first player as the bot.

    Play stops at its first fault, or its first answer past `deadline`.
    """
    played = MatchesPlayed()
    await _play(game, players, range(1), 1, deadline, played)
    if played.finished and not played.failure:
        seconds = min(_SECONDS_FOR_MORE, deadline - monotonic())
        more = min(seconds / max(played.seconds, 1e-6), _TURNS_FOR_MORE / max(played.decisions, 1))
        await _play(game, players, range(1, 1 + int(more)), batch, deadline, played)
    return played


async def _play(
    game: AnyGame,
    players: Sequence[LaunchedPlayer],
    numbers: range,
    batch: int,
    deadline: float,
    played: MatchesPlayed,
) -> None:
    bot = players[0]
    own_seats: dict[SeatedMatch, Seat] = {}
    for number in numbers:
        seated = seat_players(fixture(KEY, number, game.players, paired=False), game, players)
        own_seats[seated] = next(seat for seat in seated.seats if seat.player is bot)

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
    played.finished += sum(seated.match.over for seated in own_seats)
    played.decisions += decisions()
    played.seconds += sum(seat.seconds for seat in own_seats.values())
    failures = (_failure(seated, seat) for seated, seat in own_seats.items() if seated.match.faults)
    played.failure = next(failures, None)


def _failure(seated: SeatedMatch, own_seat: Seat) -> Failure:
    game, fault = seated.match.game, seated.match.faults[0]
    if seated.seats[fault.seat] is not own_seat or own_seat.diagnosis is None:
        raise ArenaError(f"the check's own opponent failed: {fault.message}\n{fault.log}".strip())
    before = Match(game, None)
    for move in seated.match.moves[: fault.move]:
        before.play_text(*move)
    decisions = sum(seat == fault.seat for seat, _ in before.moves)
    question = Question(game, before.state, seated.id, own_seat.seed, decisions)
    return Failure(fault.kind, fault.message, fault.log, question, own_seat.diagnosis)
