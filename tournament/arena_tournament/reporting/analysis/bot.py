"""Analyses one bot of a results folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import BoardPlan
from arena_tournament.reporting.analysis.judges import judge_of
from arena_tournament.reporting.analysis.pool import JudgedSeat, judged_seats
from arena_tournament.reporting.analysis.sample import BotMatches
from arena_tournament.reporting.bot_names import entered_name
from arena_tournament.reporting.stored_rules import stored_rules
from arena_tournament.store.history import History


class BoardAnalysis(NamedTuple):
    board: str
    judge: str
    #: The number of the bot's matches there, analysed or not.
    played: int
    seats: list[JudgedSeat]


class BotAnalysis(NamedTuple):
    bot: str
    boards: list[BoardAnalysis]


def analyse_bot(
    folder: Path,
    bot: str,
    matches: int,
    board: str | None = None,
    workers: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    ladder: bool = False,
) -> BotAnalysis:
    """Judges the bot's moves in at most so many matches of each board, or of one."""
    with History(folder, untouched=True, ladder=ladder) as results:
        bot = entered_name(results, bot)
        found = list(_matches_by_board(results, bot, board))
        if not found:
            raise InputError(f"{bot} has no match{f' on {board}' if board else ''} in {folder}")
        # Read at once, since a reader that stays open holds up the log of a running league.
        chosen = [
            [(results.match(match), seat) for match, seat in own.first(matches)] for _, own in found
        ]
    boards, done, total = [], 0, sum(map(len, chosen))
    for (plan, own), seats in zip(found, chosen, strict=True):
        judged = []
        for seat in judged_seats(seats, workers):
            judged.append(seat)
            on_progress(done := done + 1, total)
        own.save_listing(judged)
        judge = judge_of(plan.conditions.game).name
        boards.append(BoardAnalysis(plan.name, judge, len(own), judged))
    return BotAnalysis(bot, boards)


def _matches_by_board(
    results: History, bot: str, wanted: str | None
) -> Iterator[tuple[BoardPlan, BotMatches]]:
    names = [board.name for board in results.plan.boards]
    if wanted is not None and wanted not in names:
        hint = suggestion(wanted, names)
        raise InputError(f"{results.folder} has no board called {quoted(wanted)}{hint}")
    for board in results.plan.boards:
        if wanted in (None, board.name) and any(one.name == bot for one in board.entrants):
            stored_rules(board.conditions)
            if own := BotMatches(board, results.outcomes(board), bot, results.origin):
                yield board, own
