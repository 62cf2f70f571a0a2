"""Finds the team that a file's name stands for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import permutations
from typing import NamedTuple

from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.league.spelling import quoted
from arena_tournament.model.contest import Team
from arena_tournament.store.teams import folded

IMPORT_IT_ALONE = "import this file by itself, with --team"
_FIRST_NAME, _LAST_NAME = re.compile("first|given|forename"), re.compile("last|family|surname")
#: Headings of the columns that say who someone is. A section or a mark does not.
_PERSONAL = re.compile(r"name|member|student|author|mail|login|user|person|participant|id$")
_ID = re.compile(r"\bid\b|id$|identifier|canvas")
_MOST_WORDS = 4
_ALIKE = 0.8


class Match(NamedTuple):
    team: Team
    #: The heading of the roster's column that matched, unless the team's own name did.
    column: str | None = None


def match_team(
    name: str, teams: Sequence[Team], user: str = "", has_namesake: bool = False
) -> Match | None:
    """Finds the one team that fits, if any. Raises `RejectionError` if there is a doubt.

    `user` is a learning platform's number for the student. Nothing else tells namesakes apart.
    """
    key = _key(name)
    by_id = [Match(team, heading) for team in teams for heading in _columns_with_id(team, user)]
    if has_namesake and not by_id:
        raise RejectionError(
            f"several students are called {quoted(name)}; give the roster a column ID, with "
            f"{quoted(user)} for this one, or {IMPORT_IT_ALONE}"
        )
    stages: list[Iterable[Match]] = [
        (Match(team) for team in teams if folded(name) in map(folded, _names(team))),
        (Match(team) for team in teams if key and key in map(_key, _names(team))),
        by_id,
        (Match(t, heading) for t in teams for heading in _columns_with_person(t, key)),
    ]
    for stage in [by_id] if has_namesake else stages:
        if found := list(stage):
            fitting = list({match.team.id: match.team for match in (*found, *by_id)}.values())
            if len(fitting) > 1:
                raise _doubt(name, fitting)
            return found[0]
    if alike := [t for t in teams if t.columns is not None and _resembles(name, t)]:
        raise _doubt(name, alike)
    return None


def _doubt(name: str, teams: list[Team]) -> RejectionError:
    choices = " or ".join(quoted(team.name) for team in teams[:6])
    return RejectionError(f"{quoted(name)} may be the team {choices}; {IMPORT_IT_ALONE}")


def _names(team: Team) -> tuple[str, ...]:
    return team.name, *team.former_names


def _words(text: str) -> list[str]:
    """Splits a name into words without capitals or accents, which platforms drop."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _key(text: str) -> str:
    # Numbers stay apart, or "1-12" and "11-2" would be one name.
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_words(text)))


def _cells(team: Team, headings: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields the columns of a kind, each with a cell for each member."""
    for heading, cell in (team.columns or {}).items():
        if headings.search(heading.casefold()):
            yield heading, [part.strip() for part in cell.split(";")]


def _columns_with_id(team: Team, user: str) -> Iterator[str]:
    return (heading for heading, cells in _cells(team, _ID) if user and user in cells)


def _columns_with_person(team: Team, key: str) -> Iterator[str]:
    people = [
        (heading, person)
        for heading, cells in _cells(team, _PERSONAL)
        for cell in cells
        for person in (cell, *_listed_people(cell))
    ]
    for first_heading, firsts in _cells(team, _FIRST_NAME):
        for _, lasts in _cells(team, _LAST_NAME):
            # The roster has one cell for what all members share.
            count = max(len(firsts), len(lasts))
            pairs = zip((firsts * count)[:count], lasts * count, strict=False)
            people += [(first_heading, f"{first} {last}") for first, last in pairs]
    for heading, person in people:
        words = _words(person.partition("@")[0])
        orders = permutations(words) if len(words) <= _MOST_WORDS else [words]
        if key and key in {_key(person), *(_key(" ".join(order)) for order in orders)}:
            yield heading


def _listed_people(cell: str) -> list[str]:
    """Splits a list of members. "Lovelace, Ada" is not one."""
    parts = re.split(r",|&| and |\n", cell)
    return [part for part in parts if len(part.split()) > 1 or "@" in part]


def _resembles(name: str, team: Team) -> bool:
    """Says whether a name is a team's with a slip, or with more words, as alder_final is."""
    words = " ".join(_words(name))
    for own in (" ".join(_words(known)) for known in _names(team)):
        if own and f" {own} " in f" {words} ":
            return True
        same_numbers = re.findall(r"\d+", own) == re.findall(r"\d+", words)
        if own and same_numbers and SequenceMatcher(None, own, words).ratio() >= _ALIKE:
            return True
    return False
