"""Lays a knockout out in columns, with the lines between them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from arena_tournament.reporting.cups.words import round_name
from arena_tournament.web.cups.shown import ShownStage, ShownTie

#: A bracket with more bots than this in one column is drawn from both sides, on a wide screen.
_MOST_ROWS_ON_ONE_SIDE = 16


class Line(NamedTuple):
    """The way from a tie to the next, in a square of 100 that is stretched over the gap."""

    source: ShownTie
    path: str
    #: The bot that went this way, once that is known.
    bot: str | None


class Column(NamedTuple):
    #: From 1.
    round: int
    ties: list[ShownTie]
    lines: list[Line]


class Layout(NamedTuple):
    names: list[str]
    #: The columns before the final: in two halves if no line crosses between them, or else in one.
    halves: list[list[Column]]
    final: ShownTie | None
    third_place: ShownTie | None
    two_sided: bool


def layout_of(stage: ShownStage) -> Layout:
    names = [round_name(stage.state, number) for number in range(1, len(stage.rounds) + 1)]
    rounds = [[one for one in ties if not one.tie.third_place] for ties in stage.rounds]
    third = next((one for ties in stage.rounds for one in ties if one.tie.third_place), None)
    if stage.state.stage.advance or not rounds:
        return Layout(names, [list(_columns(rounds, []))], None, None, False)
    *rounds, (final,) = rounds
    halves = [_feeding(rounds, one) for one in rounds[-1]] if rounds else []
    sizes = sum(len(ties) for half in halves for ties in half), sum(map(len, rounds))
    if len(halves) != 2 or sizes[0] != sizes[1]:
        return Layout(names, [list(_columns(rounds, [final]))] * bool(rounds), final, third, False)
    rows = sum(len(one.tie.positions) for one in rounds[0])
    columns = [list(_columns(half, [final])) for half in halves]
    return Layout(names, columns, final, third, rows > _MOST_ROWS_ON_ONE_SIDE)


def _feeding(rounds: Sequence[list[ShownTie]], last: ShownTie) -> list[list[ShownTie]]:
    """Gives a tie of the last of these rounds, and before it the ties that lead to it."""
    found = [[last]]
    for ties in reversed(rounds[:-1]):
        wanted = {position for one in found[0] for position in one.tie.positions}
        found.insert(0, [one for one in ties if wanted.intersection(_onward(one))])
    return found


def _onward(one: ShownTie) -> tuple[int, ...]:
    return one.tie.positions[: one.tie.advancing]


def _columns(rounds: Sequence[list[ShownTie]], end: list[ShownTie]) -> Iterator[Column]:
    for number, (ties, following) in enumerate(zip(rounds, [*rounds[1:], end], strict=False), 1):
        yield Column(number, ties, list(_lines(ties, following)))


def _lines(ties: Sequence[ShownTie], following: Sequence[ShownTie]) -> Iterator[Line]:
    rows = {position: row for row, one in enumerate(following) for position in one.tie.positions}
    ways = [
        (row, rows[position], one.tie.onward.get(position))
        for row, one in enumerate(ties if following else ())
        for position in _onward(one)
    ]
    # Lines with corners would run over each other where the bots of a heat part.
    is_tree = all(a[1] <= b[1] and (a[0] < b[0] or a[1] == b[1]) for a, b in pairwise(ways))
    # The champion's line is drawn over the others.
    for row, goal, bot in sorted(ways, key=lambda way: way[2] == ties[0].cup.champion):
        start, end = _middle(row, len(ties)), _middle(goal, len(following))
        way = f"H50V{end}H100" if is_tree else f"C55 {start} 45 {end} 100 {end}"
        yield Line(ties[row], f"M0 {start}{way}", bot)


def _middle(row: int, rows: int) -> str:
    return f"{100 * (row + 0.5) / rows:.3f}"
