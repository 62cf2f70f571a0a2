"""The leaderboard for people to read: in a terminal, or as Markdown."""

import math
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from arena_tournament.reporting.cups.grids import cup_grids
from arena_tournament.reporting.cups.words import sure_note
from arena_tournament.reporting.ladder_words import ladder_ending, ladder_marks, ladder_notes
from arena_tournament.reporting.leaderboard import Leaderboard, RatedBoard, Standing
from arena_tournament.reporting.leaderboard_words import (
    FAILED_BUILD,
    ONE_END,
    board_remarks,
    interval_text,
    likelihood_text,
    verdict,
)
from arena_tournament.text.amounts import counted, duration_text, percent_text
from arena_tournament.text.terminal import printable

#: A header and its rows. The first two columns are a place and a bot's name.
Grid = list[list[str]]

_NARROWEST = 80
_MOST_CROSSED_UNASKED = 12
#: What a cross table's column takes, and its places and names at least.
_CROSS_CELL, _CROSS_MARGIN = 8, 16
_LOG_LINES = 8
_CROSS_TABLE_TITLE = "Score of each row against each column, in %, over its 95% interval"
_LEGEND = (
    "±: the 95% interval, or its ends where it is lopsided. >Next: how likely the bot is to be "
    "stronger than the next; ≈ means too close to call. Wins: sole first places."
)


def as_table(leaderboard: Leaderboard, cross_table: bool | None = None) -> str:
    width = max(_NARROWEST, shutil.get_terminal_size().columns)

    def wrapped(text: str, indent: str = "") -> str:
        return textwrap.fill(_one_line(text), width, subsequent_indent=indent)

    parts = []
    for board in leaderboard.boards:
        parts.append(wrapped(_title(board)))
        for title, grid in _grids(board, cross_table, (width - _CROSS_MARGIN) // _CROSS_CELL):
            parts.append("\n".join([*filter(None, [wrapped(title)]), *_aligned(grid, width)]))
        parts.append("\n".join(wrapped(note, "  ") for note in _notes(board)))
        for gone in board.withdrawn:
            heading = wrapped(f"Withdrawn: {gone.bot}: {gone.reason}", "  ")
            parts.append("\n".join([heading, *(f"  | {line}" for line in _last_lines(gone.log))]))
    parts.append("\n".join(map(wrapped, _closing_notes(leaderboard))))
    return "\n\n".join(filter(None, parts))


def as_markdown(leaderboard: Leaderboard, cross_table: bool | None = None) -> str:
    parts = [f"# {_escaped(leaderboard.name)}"]
    for board in leaderboard.for_others().boards:
        parts.append(f"## {_escaped(_title(board))}")
        for title, grid in _grids(board, cross_table, _MOST_CROSSED_UNASKED):
            parts += [title, _markdown_table(grid) if grid else ""]
        parts += map(_escaped, _notes(board))
        for gone in board.withdrawn:
            parts.append(_escaped(f"Withdrawn: {gone.bot}: {gone.reason}"))
            parts.append("\n".join(f"    {line}" for line in _last_lines(gone.log)))
    parts += map(_escaped, _closing_notes(leaderboard))
    return "\n\n".join(filter(None, parts))


def _markdown_table(grid: Grid) -> str:
    header, *rows = (" | ".join(map(_escaped, row)) for row in grid)
    rule = " | ".join(":--" if column == 1 else "--:" for column in range(len(grid[0])))
    return "\n".join(f"| {line} |" for line in (header, rule, *rows))


def _title(board: RatedBoard) -> str:
    facts = [board.game] if board.game and board.game != board.name else []
    if board.players:
        facts.append(f"{board.players} players")
    if board.planned_matches and board.planned_matches != board.matches:
        facts.append(f"{board.matches:,} of {board.planned_matches:,} matches")
    else:
        facts.append(counted(board.matches, "match", "matches"))
    return f"{board.name}: {', '.join(facts)}"


def _grids(
    board: RatedBoard, cross_table: bool | None, most_columns: int
) -> Iterator[tuple[str, Grid]]:
    if board.cup:
        yield from cup_grids(board.cup, cross_table)
        yield "Elo over all the matches" if board.ratings else "", []
        cross_table = bool(cross_table)
    pools, marks = board.pools, ladder_marks(board.ladder) if board.ladder else {}
    first = 0
    for number, pool in enumerate(pools):
        header = ["#", "Bot", "Elo", "±", ">Next", "Matches", "Wins", "Faults", "Move"]
        grid = [header, *(_cells(board, row, marks.get(row.bot, "")) for row in pool)]
        title = f"Pool {number + 1} of {len(pools)}" if len(pools) > 1 else ""
        # A results file tells nothing of faults and times.
        yield title, [row[:-2] for row in grid] if board.planned_matches is None else grid
        is_wanted = 2 < len(pool) <= _MOST_CROSSED_UNASKED if cross_table is None else cross_table
        if is_wanted and board.cross_table.points.size:
            step = math.ceil(len(pool) / math.ceil(len(pool) / most_columns))
            for start in range(0, len(pool), step):
                columns = range(start, min(start + step, len(pool)))
                yield _CROSS_TABLE_TITLE, _cross_grid(board, pool, first, columns)
        first += len(pool)


def _cells(board: RatedBoard, standing: Standing, marks: str) -> list[str]:
    marks += "†" * bool(standing.grants) + "‡" * (standing.bot in board.failed_builds)
    return [
        str(standing.place),
        f"{standing.bot} {marks}" if marks else standing.bot,
        str(round(standing.elo)),
        interval_text(board, standing, sign=""),
        ("≈ " * standing.too_close_to_call + likelihood_text(standing)).rstrip(),
        f"{standing.matches:,}",
        percent_text(standing.win_share),
        f"{standing.faults:,}",
        "" if standing.seconds_a_move is None else duration_text(standing.seconds_a_move),
    ]


def _cross_grid(board: RatedBoard, pool: Sequence[Standing], first: int, columns: range) -> Grid:
    grid = [["", "", *(str(column + 1) for column in columns)]]
    rows = range(first, first + len(pool))
    intervals = board.cross_table.intervals(rows, [first + column for column in columns]).tolist()
    for row, standing in enumerate(pool):
        scores = (board.cross_table.score(first + row, first + column) for column in columns)
        cells = ("·" if score is None else f"{100 * score:.0f}" for score in scores)
        grid.append([str(row + 1), standing.bot, *cells])
        grid.append(["", "", *(_ends_text(*ends) for ends in intervals[row])])
    return grid


def _ends_text(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{100 * low:.0f}-{100 * high:.0f}"


def _duel_text(board: RatedBoard) -> str:
    """Tells the one score of a board with two bots, which has no cross table."""
    first, second = board.ratings
    score, [[ends]] = board.cross_table.score(0, 1), board.cross_table.intervals([0], [1]).tolist()
    return (
        f"{first.bot} scored {percent_text(score or 0)} against {second.bot} "
        f"(95% interval: {_ends_text(*ends)}%)."
    )


def _notes(board: RatedBoard) -> Iterator[str]:
    if board.partial or board.why_unplayed or len(board.leaders) > 1:
        yield verdict(board)
    for bot, remark in board_remarks(board):
        yield f"{'‡ ' * (remark == FAILED_BUILD)}{bot}: {remark}."
    if board.ladder:
        yield from ladder_notes(board.ladder)
    if len(board.ratings) == 2 and board.cross_table.meetings(0, 1):
        yield _duel_text(board)
    if shares := board.seat_win_shares:
        seats = [f"seat {seat} {share:.1%}" for seat, share in enumerate(shares)]
        if tied := board.matches - sum(board.seat_wins):
            seats.append(f"tied {tied / board.matches:.1%}")
        yield f"Wins by seat: {', '.join(seats)}."
    if len(board.pools) > 1:
        yield "The pools never met, so a rating in one says nothing about a rating in another."
    if board.anchor:
        yield f"Ratings and intervals are measured from {board.anchor[0]}, the anchor."
    if any(standing.bound for standing in board.ratings):
        yield ONE_END
    if any(standing.error is None for standing in board.ratings):
        yield "A bot that played a single deal has no interval."
    for standing in board.ratings:
        if standing.grants:
            yield f"† {standing.bot} was granted: {', '.join(standing.grants)}."
    for bot, about in board.about.items():
        if about.authors:
            yield f"{bot} is by {', '.join(about.authors)}."
    if board.unrated and board.unrated != (board.walkover,):
        # A tie with a bot that was withdrawn since is shown, and its matches are not rated.
        match = "rated match" if board.cup else "match"
        yield f"No {match}{'' if board.complete else ' yet'}: {', '.join(board.unrated)}."
    if board.cup and not board.why_unplayed:
        yield verdict(board)


def _closing_notes(leaderboard: Leaderboard) -> Iterator[str]:
    if any(board.ratings for board in leaderboard.boards):
        yield _LEGEND
    if seats := [board.cup.players for board in leaderboard.boards if board.cup and board.matches]:
        yield sure_note(max(seats))
    if unsandboxed := leaderboard.unsandboxed_matches:
        yield f"Matches played without the sandbox: {unsandboxed:,}."
    if ladders := [board.ladder for board in leaderboard.boards if board.ladder]:
        yield ladder_ending(ladders, leaderboard.running)
    elif not leaderboard.complete:
        yield f"The league is {'still being played' if leaderboard.running else 'incomplete'}."


def _aligned(grid: Grid, width: int) -> Iterator[str]:
    if not grid:
        return
    grid = [[_one_line(cell) for cell in row] for row in grid]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    widths[1] = min(widths[1], width - sum(widths) + widths[1] - 2 * (len(widths) - 1))
    for place, name, *figures in grid:
        start = f"{place:>{widths[0]}}  {name}"
        if cell_len(name) > widths[1]:
            # A shortened name could be taken for another's, so a long one gets a line of its own.
            yield start
            start = ""
        padding = " " * (widths[0] + 2 + widths[1] - cell_len(start))
        cells = (cell.rjust(size) for cell, size in zip(figures, widths[2:], strict=True))
        yield "  ".join([start + padding, *cells]).rstrip()


def _last_lines(log: str) -> list[str]:
    return printable(log).rstrip().splitlines()[-_LOG_LINES:]


def _one_line(text: str) -> str:
    return re.sub(r"[\t\n\u2028\u2029]+", " ", printable(text))


def _escaped(text: str) -> str:
    # An underscore within a word has no meaning, and most names have one.
    marks = r"[\\`*\[\]<|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\."
    return re.sub(marks, r"\\\g<0>", _one_line(text))
