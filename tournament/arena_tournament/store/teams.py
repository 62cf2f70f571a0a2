"""A contest's teams, with their names, their rows of the roster and the hashes of their tokens."""

import json
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from arena_tournament.model.contest import Team
from arena_tournament.model.errors import InputError
from arena_tournament.store.contest_database import ContestDatabase


def folded(name: str) -> str:
    """Gives the form in which two names are the same team's."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Teams:
    def __init__(self, contest: ContestDatabase) -> None:
        self._contest = contest

    def all(self) -> list[Team]:
        """Lists those of the roster in its order, and then the others."""
        return self._where("1")

    def by_id(self, team: int) -> Team:
        (found,) = self._where("id = ?", team)
        return found

    def named(self, name: str) -> Team | None:
        """Finds the team that has or had this name, in capitals or not."""
        found = self._where("id = (SELECT team FROM names WHERE folded = ?)", folded(name))
        return found[0] if found else None

    def with_token_hash(self, token_hash: str) -> Team | None:
        found = self._where("token_hash = ?", token_hash)
        return found[0] if found else None

    def enter(self, name: str) -> Team:
        """Finds the team of this name, or adds it."""
        with self._contest.writing() as database:
            team = _enter(database, name)
        return self.by_id(team)

    def set_roster(self, rows: Mapping[str, dict[str, str]]) -> None:
        """Makes these the teams of the roster. One that has left it keeps all else that it has."""
        with self._contest.writing() as database:
            database.execute("UPDATE teams SET columns = NULL, roster_row = NULL")
            names: dict[int, str] = {}
            for row, (name, columns) in enumerate(rows.items()):
                team = _enter(database, name)
                if names.setdefault(team, name) != name:
                    raise InputError(
                        f"the roster has both {names[team]!r} and {name!r}, which are two names of "
                        "one team; keep one row"
                    )
                database.execute(
                    "UPDATE teams SET columns = ?, roster_row = ? WHERE id = ?",
                    (json.dumps(columns), row, team),
                )

    def rename(self, team: Team, name: str) -> None:
        with self._contest.writing() as database:
            if _id_of(database, name) not in (None, team.id):
                raise InputError(f"another team has, or once had, the name {name!r}")
            row = folded(name), name, team.id
            database.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", row)
            database.execute("UPDATE teams SET name = ? WHERE id = ?", (name, team.id))

    def set_withdrawn(self, team: Team, reason: str | None) -> None:
        with self._contest.writing() as database:
            database.execute("UPDATE teams SET withdrawn = ? WHERE id = ?", (reason, team.id))

    def set_token_hashes(self, hashes: Mapping[int, str]) -> None:
        """Replaces the tokens of these teams, by id."""
        with self._contest.writing() as database:
            for team, token_hash in hashes.items():
                database.execute("UPDATE teams SET token_hash = ? WHERE id = ?", (token_hash, team))

    def _where(self, condition: str, *parameters: object) -> list[Team]:
        with self._contest.reading() as database:
            names = defaultdict(list)
            for team, name in database.execute(
                "SELECT team, name FROM names "
                f"WHERE team IN (SELECT id FROM teams WHERE {condition}) ORDER BY rowid",
                parameters,
            ):
                names[team].append(name)
            return [
                Team(
                    team,
                    name,
                    tuple(other for other in names[team] if other != name),
                    columns and json.loads(columns),
                    withdrawn,
                    bool(invited),
                )
                for team, name, columns, withdrawn, invited in database.execute(
                    "SELECT id, name, columns, withdrawn, token_hash IS NOT NULL FROM teams "
                    f"WHERE {condition} ORDER BY roster_row IS NULL, roster_row, id",
                    parameters,
                )
            ]


def _id_of(database: sqlite3.Connection, name: str) -> int | None:
    row = database.execute("SELECT team FROM names WHERE folded = ?", [folded(name)]).fetchone()
    return row[0] if row else None


def _enter(database: sqlite3.Connection, name: str) -> int:
    if (team := _id_of(database, name)) is None:
        team = database.execute("INSERT INTO teams (name) VALUES (?)", [name]).lastrowid
        assert team is not None
        database.execute("INSERT INTO names VALUES (?, ?, ?)", (folded(name), name, team))
    return team
