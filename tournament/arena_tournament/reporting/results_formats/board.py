"""One board of a results file, held in columns so that millions of matches fit."""

import re
from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_tournament.ratings.matches import Matches
from arena_tournament.reporting.results_formats.cells import NOTHING, UNPLACED

#: In one match, each two of whom make a pair.
MOST_PLAYERS = 3000
UNFINISHED, SELF_PLAY, UNNAMED, LONE = "unfinished", "self-play", "unnamed", "lone"

_ROUNDED_ID = re.compile(r"\d[.,]?\d*E\+[1-9]\d+")
_NO_DEAL = -1


class Skipped(NamedTuple):
    """The matches that were left out for one reason."""

    matches: int
    #: Where the first of them starts, and its id if it has one.
    line: int
    match: str


@dataclass
class FileBoard:
    name: str
    #: Each player's number.
    players: dict[str, int]
    faults: Counter[str]
    #: The game that all the rows name, if they agree. Other tools number their matches there.
    game: str | None
    #: By reason.
    skipped: dict[str, Skipped]
    #: How many results were ranked last for want of a place, and where the first's match starts.
    unplaced: tuple[int, int] | None
    _groups: list[Matches] = field(repr=False)

    def groups(self) -> list[Matches]:
        return self._groups


class BoardRows:
    """Gathers a board's rows. A match's players may come in any order, and far apart."""

    def __init__(self, name: str) -> None:
        self._name = name
        # Those without a name have the number 0.
        self._players = {"": 0}
        self._ids: dict[str, int] = {}
        self._deals: dict[str, int] = {}
        self._games: set[str] = set()
        # For each match.
        self._line, self._deal = array("q"), array("i")
        # For each seat.
        self._match, self._player, self._rank = array("i"), array("i"), array("d")
        self._faulty_seats = array("q")

    def match(self, line: int, match_id: str | None, deal: str, game: str) -> int:
        """Returns the number of the match with this id, or of a new one."""
        number = len(self._line)
        if match_id is not None:
            number = self._ids.setdefault(match_id, number)
        if number == len(self._line):
            self._line.append(line)
            self._deal.append(_NO_DEAL)
        if deal and deal.casefold() not in NOTHING:
            before, dealt = self._deal[number], self._deals.setdefault(deal, len(self._deals))
            if match_id and before not in (_NO_DEAL, dealt):
                raise ValueError(
                    f"match {match_id[:80]!r} is in two deals, {list(self._deals)[before][:80]!r} "
                    f"and {deal[:80]!r}{rounding_hint(match_id)}"
                )
            self._deal[number] = dealt
        if len(self._games) < 2:
            self._games.add(game)
        return number

    def seat(self, match: int, player: str, rank: float, fault: bool = False) -> None:
        if fault:
            self._faulty_seats.append(len(self._match))
        self._match.append(match)
        self._player.append(self._players.setdefault(player, len(self._players)))
        self._rank.append(rank)

    def finish(self) -> FileBoard:
        """Leaves out the matches that cannot be rated, and the players who have no other."""
        match, player, rank, deal = map(
            np.asarray, (self._match, self._player, self._rank, self._deal)
        )
        sizes = np.bincount(match)
        kept, skipped = self._choose(match, player, rank, sizes)
        if sizes[kept].max(initial=0) > MOST_PLAYERS:
            raise ValueError(f"a match can have at most {MOST_PLAYERS:,} players")
        seated = np.bincount(player[kept[match]], minlength=len(self._players)) > 0
        numbers = (np.cumsum(seated) - 1).astype(np.int32)
        names = list(self._players)
        deal = np.where(deal == _NO_DEAL, len(self._deals) + np.arange(len(deal)), deal)
        order, starts = np.argsort(match, kind="stable"), np.cumsum(sizes) - sizes
        groups = []
        for size in np.unique(sizes[kept]):
            chosen = kept & (sizes == size)
            seats = order[starts[chosen, None] + np.arange(size)]
            groups.append(Matches(numbers[player[seats]], rank[seats], deal[chosen]))
        unplaced = match[(rank == UNPLACED) & kept[match]]
        return FileBoard(
            self._name,
            players={names[old]: new for new, old in enumerate(np.flatnonzero(seated).tolist())},
            faults=Counter(names[player[seat]] for seat in self._faulty_seats if kept[match[seat]]),
            game=(next(iter(self._games)) or None) if len(self._games) == 1 else None,
            skipped=skipped,
            unplaced=(len(unplaced), self._line[unplaced[0]]) if len(unplaced) else None,
            _groups=groups,
        )

    def _choose(
        self, match: NDArray[Any], player: NDArray[Any], rank: NDArray[Any], sizes: NDArray[Any]
    ) -> tuple[NDArray[np.bool_], dict[str, Skipped]]:
        def having(matches: NDArray[Any]) -> NDArray[np.bool_]:
            return np.bincount(matches, minlength=len(sizes)) > 0

        seats = np.sort(match.astype(np.int64) * len(self._players) + player)
        reasons = {
            UNFINISHED: ~having(match[rank != UNPLACED]),
            UNNAMED: having(match[player == 0]),
            SELF_PLAY: having(seats[1:][seats[1:] == seats[:-1]] // len(self._players)),
            LONE: sizes < 2,
        }
        kept, skipped, ids = np.ones(len(sizes), bool), {}, list(self._ids)
        for reason, applies in reasons.items():
            if len(found := np.flatnonzero(applies & kept)):
                first = int(found[0])
                skipped[reason] = Skipped(len(found), self._line[first], ids[first] if ids else "")
                kept[found] = False
        return kept, skipped


def rounding_hint(match_id: str) -> str:
    if not _ROUNDED_ID.fullmatch(match_id):
        return ""
    return "; a spreadsheet seems to have rounded the ids, so import that column as text"
