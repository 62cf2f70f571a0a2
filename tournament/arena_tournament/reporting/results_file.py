"""A file of results from anywhere: read, checked, and turned into columns."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from arena_tournament.model.errors import InputError
from arena_tournament.reporting.results_formats import board as reasons
from arena_tournament.reporting.results_formats import pgn
from arena_tournament.reporting.results_formats.board import MOST_PLAYERS, FileBoard, rounding_hint
from arena_tournament.reporting.results_formats.json_records import read_json_records
from arena_tournament.reporting.results_formats.layout import (
    Layout,
    UnclearHeadings,
    check_roles,
    find_layout,
    own_layout,
)
from arena_tournament.reporting.results_formats.records import Records
from arena_tournament.reporting.results_formats.rows import UNNAMED_BOARD, RowReader
from arena_tournament.reporting.results_formats.source import Source
from arena_tournament.reporting.sheet import Sheet, possible_sheets
from arena_tournament.text.terminal import notify

__all__ = ["MOST_PLAYERS", "UNNAMED_BOARD", "FileBoard", "read_results"]

_SKIPPED = {
    reasons.UNFINISHED: "{count} unfinished {matches}",
    reasons.SELF_PLAY: "{count} {matches} of self-play, with one player in it twice",
    reasons.UNNAMED: "{count} {matches} with a player who has no name",
    reasons.LONE: "{count} {matches} with only one player",
}
_MOST_LIKE_NAMES = 10


def read_results(
    path: Path, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> list[FileBoard]:
    """The file's boards, in the order in which they first appear. "-" is standard input.

    `columns` gives the headings for some roles. How the file was read goes to standard error.
    """
    check_roles(columns or {})
    with closing(Source(path, encoding)) as source:
        format, tables = _possible_tables(source)
        table, layout = _choose_table(source, tables, columns or {})
        if not layout.own:
            notify(f"Reading {source.name} as {format} with {layout}.")
        reader = RowReader(layout, isinstance(table, Sheet) and table.separator == ";")
        for line, row in reader.by_role(table.rows(reader.places)):
            try:
                reader.add(line, row)
            except ValueError as problem:
                raise source.error(line, str(problem)) from None
    try:
        boards = [rows.finish() for rows in reader.boards.values()]
    except ValueError as problem:
        raise InputError(f"{source.name}: {problem}") from None
    if not boards:
        raise InputError(f"{source.name} has a header but no results")
    for board in boards:
        where = f" of board {board.name!r}" if len(boards) > 1 else ""
        _report_skipped(source, layout, board, where)
        _warn_of_like_names(board)
    if not any(board.players for board in boards):
        raise InputError(f"{source.name} has no match that can be rated")
    return [board for board in boards if board.players]


def _possible_tables(source: Source) -> tuple[str, Sequence[Sheet | Records]]:
    if source.is_pgn:
        return "PGN", [Records(pgn.read_games(source), pgn.TAGS)]
    if source.is_json:
        return "JSON", [Records(read_json_records(source))]
    return "CSV", possible_sheets(source)


def _choose_table(
    source: Source, tables: Sequence[Sheet | Records], given: Mapping[str, str]
) -> tuple[Sheet | Records, Layout]:
    for table in () if given else tables:
        if layout := own_layout(table.headings):
            return table, layout
    unclear = []
    for table in tables:
        try:
            return table, find_layout(table.headings, given)
        except UnclearHeadings as problem:
            unclear.append((table, problem))
    if not any(table.headings for table in tables):
        raise InputError(f"{source.name} is empty")
    table, why = max(unclear, key=lambda one: (one[1].known, _words(one[0].headings) > 1))
    if not why.known and any(heading.strip().isdigit() for heading in table.headings):
        raise InputError(f"{source.name} has no header; add a first line such as match,player,rank")
    raise source.error(table.line, why.explained(table.headings))


def _words(cells: Sequence[str]) -> int:
    """Counts the cells that could be headings. A title has fewer, and so has a row of results."""
    return sum(bool(re.match(r"\s*[^\W\d]", cell)) for cell in cells)


def _report_skipped(source: Source, layout: Layout, board: FileBoard, where: str) -> None:
    for reason, (count, line, match) in board.skipped.items():
        named = f"match {match[:80]!r}{where}"
        if reason == reasons.LONE and layout.own:
            raise source.error(line, f"{named} has only one player")
        if reason == reasons.SELF_PLAY and (hint := rounding_hint(match)):
            raise source.error(line, f"a player is in {named} twice{hint}")
        what = _SKIPPED[reason].format(count=f"{count:,}", matches="match" + "es" * (count > 1))
        first = f"{named}, on line {line}" if match else f"on line {line}{where}"
        notify(f"Skipped {what} ({'the first is ' * (count > 1)}{first}).")
        rated = sum(len(group.deal) for group in board.groups())
        if reason == reasons.SELF_PLAY and match and count > rated:
            notify(
                f"If {layout.heading('match')!r} does not tell the matches apart, join it with "
                "another column, as in --columns match=Year+Race."
            )
    if board.unplaced:
        count, line = board.unplaced
        notify(
            f"Ranked last: {count:,} result{'s' * (count > 1)}{where} without a place or score "
            f"({'the first is ' * (count > 1)}in the match on line {line})."
        )


def _warn_of_like_names(board: FileBoard) -> None:
    spellings: dict[str, str] = {}
    alike = []
    for name in board.players:
        plain = unicodedata.normalize("NFKC", name).casefold()
        first = spellings.setdefault(re.sub(r"[\s'\"‘’“”*_–—-]|\.$", "", plain), name)
        if first != name:
            alike.append((first, name))
    for first, name in alike[:_MOST_LIKE_NAMES]:
        notify(f"warning: {first!r} and {name!r} are rated as two players")
    if len(alike) > _MOST_LIKE_NAMES:
        notify(f"warning: so are {len(alike) - _MOST_LIKE_NAMES:,} more pairs of like names")
