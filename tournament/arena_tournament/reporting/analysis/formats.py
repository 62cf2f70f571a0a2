"""A bot's analysis as JSON, and as text for a terminal."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from arena_tournament.reporting.analysis.bot import BoardAnalysis, BotAnalysis
from arena_tournament.reporting.analysis.moves import MISTAKE
from arena_tournament.reporting.analysis.summary import CostlyMove, Costs, Summary, summary_of
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import printable

_WIDTH = 80
_LEGEND = (
    "A cost is the judge's estimate of the chance of winning that a move gave up, from what its "
    f"seat knew. ±: the 95% interval. A mistake costs {MISTAKE:.0%} or more, and more than its ±."
)


def as_json(analysis: BotAnalysis, most_worst: int) -> dict[str, Any]:
    """Gives the figures of all boards together, and under `boards` those of each."""
    seats = [seat for board in analysis.boards for seat in board.seats]
    boards = [
        {"board": board.board, "judge": board.judge} | _fields(summary_of(board.seats, most_worst))
        for board in analysis.boards
    ]
    return {"bot": analysis.bot, **_fields(summary_of(seats, most_worst)), "boards": boards}


def _fields(summary: Summary) -> dict[str, Any]:
    return {
        "matches": summary.matches,
        **summary.total._asdict(),
        "by_kind": {kind: costs._asdict() for kind, costs in summary.by_kind.items()},
        "by_phase": {phase: costs._asdict() for phase, costs in summary.by_phase.items()},
        "worst": [move.as_json() for move in summary.worst],
    }


def as_text(analysis: BotAnalysis, most_worst: int, folder: Path) -> str:
    parts = [
        part
        for board in analysis.boards
        for part in _board_parts(analysis.bot, board, most_worst, folder)
    ]
    return printable("\n\n".join([*parts, textwrap.fill(_LEGEND, _WIDTH)]))


def _board_parts(bot: str, board: BoardAnalysis, most_worst: int, folder: Path) -> Iterator[str]:
    matches, total, by_kind, by_phase, worst = summary_of(board.seats, most_worst)
    played = counted(board.played, "match", "matches")
    of_all = played if matches == board.played else f"{matches:,} of its {played}"
    error = "" if total.error is None else f" ± {total.error:.2%}"
    yield (
        f"{bot} on {board.board}: {of_all}, judged by {board.judge}\n"
        f"{counted(total.decisions, 'decision')} cost {total.mean_cost:.2%}{error} each, "
        f"with {counted(total.mistakes, 'mistake')}."
    )
    if total.decisions:
        yield _costs_table("Kind", by_kind, matches)
        yield _costs_table("Phase", by_phase, matches)
    if worst:
        header = ["Match", "Seat", "Move", "Played", "Better", "Cost", "±"]
        yield "The costliest moves\n" + _table([header, *map(_move_cells, worst)], left=(0, 3, 4))
        match, seat, judged = worst[0]
        yield (
            f"To see the first, look for move {judged.move} in:\n"
            f"  tournament replay {shlex.quote(str(folder))} {match} --seat {seat} --positions\n"
            f"or in `tournament web`, open /matches/{match}?move={judged.move}&seat={seat}"
        )


def _costs_table(title: str, groups: dict[str, Costs], matches: int) -> str:
    rows = [
        [
            name,
            f"{decisions:,}",
            f"{mean:.2%}",
            "" if error is None else f"{error:.2%}",
            f"{mistakes:,}",
            f"{mean * decisions / matches:.1%}",
        ]
        for name, (decisions, mean, error, mistakes) in groups.items()
    ]
    return _table([[title, "Decisions", "Mean cost", "±", "Mistakes", "A match"], *rows], left=(0,))


def _move_cells(move: CostlyMove) -> list[str]:
    match, seat, judged = move
    figures = f"{judged.cost:.1%}", f"{judged.error:.1%}"
    return [match, str(seat), str(judged.move), judged.played, judged.best, *figures]


def _table(rows: list[list[str]], left: Sequence[int]) -> str:
    """Aligns the columns: those in `left` to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pattern = "  ".join(f"{{:{'<' if n in left else '>'}{size}}}" for n, size in enumerate(widths))
    return "\n".join(pattern.format(*row) for row in rows)
