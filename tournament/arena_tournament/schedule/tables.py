"""Which bots meet on a board: all of them, a gauntlet, or a chosen number of either's tables."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import comb

from arena_tournament.model.league import Board
from arena_tournament.model.table import Table


def count_tables(board: Board) -> int:
    """How many tables a first run plays, without listing them."""
    possible = sum(_count(board, named_seats) for named_seats in _named_seats(board))
    return possible if board.tables is None else min(board.tables, possible)


def choose_tables(board: Board, kept: Sequence[Table] = ()) -> list[Table]:
    """Chooses a board's tables, each with its names sorted.

    `kept` are the tables of the run before. Those that are still possible stay, and a new bot gets
    tables beyond `board.tables`. So pass none after `tables` was lowered.
    """
    shapes = _named_seats(board)
    bots, named = set(board.bots), set(board.gauntlet)
    kept = [
        table
        for table in kept
        if len(table) == board.players and bots.issuperset(table)
        if len(named.intersection(table)) in shapes
    ]
    if board.tables is None or not shapes or board.tables >= _count(board, shapes[0]):
        every = (table for named_seats in shapes for table in _list(board, named_seats))
        return sorted({*islice(every, board.tables), *kept})
    return list(dict.fromkeys([*kept, *_choose_some(board, board.tables, shapes[0], kept)]))


def _choose_some(board: Board, wanted: int, named_seats: int, kept: Sequence[Table]) -> list[Table]:
    # Imported here to keep numpy out of the leagues that have no use for it.
    from arena_tournament.schedule.tables_balanced import Group, choose_balanced

    named, others = _split(board)
    groups = [Group(named, named_seats), Group(others, board.players - named_seats)]
    kept = [table for table in kept if len(set(table).intersection(named)) == named_seats]
    return choose_balanced([group for group in groups if group.seats], wanted, kept)


def _split(board: Board) -> tuple[list[str], list[str]]:
    """The bots named in the gauntlet, and the others."""
    named = set(board.bots) & set(board.gauntlet)
    return sorted(named), sorted(set(board.bots) - named)


def _named_seats(board: Board) -> list[int]:
    """How many of a table's seats the gauntlet's bots may take, fewest first."""
    # The others share a table only where there are too few named bots to fill it.
    fewest = max(1, min(len(_split(board)[0]), board.players - 1))
    shapes = range(fewest, board.players + 1) if board.gauntlet else range(1)
    return [named_seats for named_seats in shapes if _count(board, named_seats)]


def _count(board: Board, named_seats: int) -> int:
    named, others = _split(board)
    return comb(len(named), named_seats) * comb(len(others), board.players - named_seats)


def _list(board: Board, named_seats: int) -> Iterator[Table]:
    named, others = _split(board)
    for some in combinations(named, named_seats):
        for rest in combinations(others, board.players - named_seats):
            yield tuple(sorted(some + rest))
