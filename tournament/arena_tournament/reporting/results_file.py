"""A results CSV with a row for each player of each match, checked and turned into columns."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.matches import Matches
from arena_tournament.reporting.sheet import Sheet
from arena_tournament.text.spreadsheet import original_text
from arena_tournament.text.terminal import notify

#: The fit holds a dozen square matrices of this size.
MOST_PLAYERS = 3000
UNNAMED_BOARD = "results"

_HEADINGS = {
    "match": ("match", "matchid"),
    "player": ("player", "playername", "bot"),
    "rank": ("rank", "place"),
    "deal": ("deal", "dealid"),
    "board": ("board",),
    "game": ("game",),
    "fault": ("fault",),
}
_REQUIRED = ("match", "player", "rank")
_RANK = re.compile(r"'?([+-]?\d{1,15}(?:[.,]\d*)?(?:e[+-]?\d{1,2})?)(?:st|nd|rd|th)?", re.I)
_NOTHING = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"))
_NO_FAULT = _NOTHING | {"0", "false", "no"}
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\u2060]")
_ROUNDED_ID = re.compile(r"\d[.,]?\d*E\+\d+")


@dataclass(slots=True)
class _Match:
    line: int
    deal: str = ""
    #: By player.
    ranks: dict[int, float] = field(default_factory=dict)


@dataclass
class FileBoard:
    name: str
    #: Each player's number.
    players: dict[str, int] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)
    _games: set[str] = field(default_factory=set)
    _matches: dict[str, _Match] = field(default_factory=dict)

    @property
    def game(self) -> str | None:
        """The game that all the rows name, if they agree.

        Other tools number their matches in a column of that name, so it must not vary.
        """
        return (next(iter(self._games)) or None) if len(self._games) == 1 else None

    def groups(self) -> list[Matches]:
        deals: dict[str | int, int] = {}
        by_size = defaultdict(list)
        for match in self._matches.values():
            by_size[len(match.ranks)].append(match)
        return [
            Matches(
                np.array([list(match.ranks) for match in matches]),
                np.array([list(match.ranks.values()) for match in matches]),
                np.array([deals.setdefault(m.deal or m.line, len(deals)) for m in matches]),
            )
            for _, matches in sorted(by_size.items())
        ]

    def add(self, line: int, cells: list[str]) -> None:
        """Takes in a row, or raises ValueError with what is wrong in it."""
        match_id, player, rank, deal, _, game, fault = cells
        name = _name(player)
        if not (match_id and name and rank):
            raise ValueError(f"the {_REQUIRED[[match_id, name, rank].index('')]} is missing")
        number = self.players.setdefault(name, len(self.players))
        if number >= MOST_PLAYERS:
            raise ValueError(f"a board can have at most {MOST_PLAYERS:,} players")
        match = self._matches.get(match_id) or self._matches.setdefault(match_id, _Match(line))
        if number in match.ranks:
            raise ValueError(
                f"{name[:80]!r} is in match {match_id[:80]!r} twice (the match starts on line "
                f"{match.line}){_rounding_hint(match_id)}"
            )
        match.ranks[number] = _rank(rank)
        if deal != match.deal and deal.casefold() not in _NOTHING:
            if match.deal:
                raise ValueError(
                    f"match {match_id[:80]!r} is in two deals, {match.deal[:80]!r} and "
                    f"{deal[:80]!r}{_rounding_hint(match_id)}"
                )
            match.deal = deal
        self._games.add(game)
        if fault.casefold() not in _NO_FAULT:
            self.faults[name] += 1

    def lone_matches(self) -> list[tuple[int, str]]:
        return [(m.line, name) for name, m in self._matches.items() if len(m.ranks) < 2]


def read_results(path: Path, encoding: str | None = None) -> list[FileBoard]:
    """The file's boards, in the order in which they first appear. "-" is standard input."""
    sheet = Sheet(path, _HEADINGS, _REQUIRED, encoding)
    boards: dict[str, FileBoard] = {}
    for line, cells in sheet.rows():
        name = _name(cells[4]) or UNNAMED_BOARD
        try:
            (boards.get(name) or boards.setdefault(name, FileBoard(name))).add(line, cells)
        except ValueError as problem:
            raise sheet.error(line, str(problem)) from None
    if not boards:
        raise InputError(f"{sheet.name} has a header but no results")
    for board in boards.values():
        for line, match in board.lone_matches():
            where = f" of board {board.name!r}" if len(boards) > 1 else ""
            raise sheet.error(line, f"match {match[:80]!r}{where} has only one player")
        _warn_of_like_names(board)
    return list(boards.values())


@lru_cache(maxsize=2 * MOST_PLAYERS)
def _name(cell: str) -> str:
    visible = re.sub(r"[\t\n\xa0]+", " ", _INVISIBLE.sub("", original_text(cell)))
    return unicodedata.normalize("NFC", visible).strip()


@lru_cache(maxsize=1000)
def _rank(cell: str) -> float:
    if not (found := _RANK.fullmatch(cell)):
        raise ValueError(f"the rank {cell[:80]!r} is not a number")
    return float(found[1].replace(",", "."))


def _rounding_hint(match_id: str) -> str:
    if not _ROUNDED_ID.fullmatch(match_id):
        return ""
    return "; a spreadsheet seems to have rounded the ids, so import that column as text"


def _warn_of_like_names(board: FileBoard) -> None:
    spellings: dict[str, str] = {}
    for name in board.players:
        plain = unicodedata.normalize("NFKC", name).casefold()
        first = spellings.setdefault(re.sub(r"[\s'\"‘’“”*_–—-]|\.$", "", plain), name)
        if first != name:
            notify(f"warning: {first!r} and {name!r} are rated as two players")
