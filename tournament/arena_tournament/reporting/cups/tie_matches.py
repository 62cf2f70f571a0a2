"""What a tie's matches tell beyond its score: how sure it is, and which of them decided it."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from arena_tournament.model.cup import Cup, Ranks, Tie
from arena_tournament.schedule.stages.ties import points_between, ranks_at
from arena_tournament.store.stage_results import match_id


class TieMatch(NamedTuple):
    id: str
    #: By bot, its stand-ins included.
    ranks: dict[str, int]
    is_extra: bool


def rivals(tie: Tie) -> tuple[str, str] | None:
    """Names the two bots that a tie was about: the last that won or went on, and the next."""
    if not (tie.over and tie.tables):
        return None
    cut = tie.advancing or 1
    return tie.order[cut - 1], tie.order[cut]


def likelihood(cup: Cup, tie: Tie) -> float | None:
    """Gives the likelihood that the first of the `rivals` is the stronger, by this tie alone.

    The matches of a deal share their luck, so the lead is measured against how far the deals
    scatter. One more deal is imagined, or a single one would look far too sure.
    """
    if rivals(tie) is None:
        return None
    gains = _gains(cup, tie)
    deals = list(map(sum, zip(*[iter(gains)] * cup.players, strict=True)))
    if not (squares := [gain * gain for gain in deals if gain]):
        return 0.5
    scatter = sum(squares) * (1 + 1 / len(squares))
    return math.erfc(-sum(deals) / math.sqrt(2 * scatter)) / 2


def deciding_match(cup: Cup, tie: Tie) -> int | None:
    """Gives the place among `matches_of` from which the winner could no longer be caught.

    A tie that stayed level has none, so it gets the last match in which the winner gained.
    """
    if rivals(tie) is None:
        return None
    gains, most = _gains(cup, tie), len(tie.bots) - len(tie.absent) - 1
    leads = enumerate(accumulate(gains), 1)
    clinched = next((n for n, lead in leads if lead > most * (len(gains) - n)), len(gains))
    return next((n for n in reversed(range(clinched)) if gains[n] > 0), clinched - 1)


def deciding_id(cup: Cup, tie: Tie) -> str | None:
    if (place := deciding_match(cup, tie)) is None:
        return None
    for key, wanted, _ in tie.tables:
        for first, block in cup.results[key].items():
            if first <= place < min(wanted, first + len(block.ranks)):
                return match_id(block, place - first)
        place -= wanted
    raise AssertionError("a tie that is over has all its matches")


def matches_of(cup: Cup, tie: Tie) -> Iterator[TieMatch]:
    """Yields a tie's matches so far, in the order of their deals."""
    for extension, (key, wanted, _) in enumerate(tie.tables):
        for first, block in sorted(cup.results.get(key, {}).items()):
            for place, ranks in enumerate(block.ranks[: max(0, wanted - first)]):
                by_bot = dict(zip(key.table, ranks, strict=True))
                yield TieMatch(match_id(block, place), by_bot, extension > 0)


def _gains(cup: Cup, tie: Tie) -> list[float]:
    """Lists for each match the points by which the first of the `rivals` gained on the second."""
    pair, table = rivals(tie), tie.tables[0].key.table
    assert pair is not None
    ours, theirs = map(table.index, pair)
    scoring = [table.index(bot) for bot in tie.bots if bot not in tie.absent]

    def points(ranks: Ranks, seat: int) -> float:
        return sum(points_between(ranks[seat], ranks[other]) for other in scoring)

    played = [one for key, wanted, _ in tie.tables for one in ranks_at(cup.results, key, wanted)]
    gain = {ranks: points(ranks, ours) - points(ranks, theirs) for ranks in set(played)}
    return list(map(gain.__getitem__, played))
