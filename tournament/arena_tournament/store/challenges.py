"""Teams' requests for a few unrated matches against another bot."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from arena_tournament.model.errors import InputError
from arena_tournament.store.contest_database import ContestDatabase

CHALLENGES_A_DAY = 50
MOST_WAITING = 3


class ChallengeStatus(StrEnum):
    WAITING = "waiting"
    PLAYED = "played"
    FAILED = "failed"


@dataclass(frozen=True)
class Challenge:
    id: int
    #: The id of the team that asked.
    team: int
    board: str
    #: The identity of the bot that is challenged.
    opponent: str
    asked: datetime
    status: ChallengeStatus = ChallengeStatus.WAITING
    #: Why it failed.
    reason: str = ""
    #: The ids of its matches.
    matches: tuple[str, ...] = ()


class TooManyChallengesError(InputError):
    """A team has to wait before it asks again."""


class Challenges:
    def __init__(self, contest: ContestDatabase) -> None:
        self._contest = contest

    def add(self, team: int, board: str, opponent: str, now: datetime | None = None) -> Challenge:
        """Asks for matches against the bot of this identity, unless the team is at its limits."""
        now = (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
        with self._contest.writing() as database:
            waiting, today = database.execute(
                "SELECT total(status = 'waiting'), total(asked > ?) FROM challenges WHERE team = ?",
                ((now - timedelta(days=1)).isoformat(), team),
            ).fetchone()
            if waiting >= MOST_WAITING:
                raise TooManyChallengesError(
                    f"{MOST_WAITING} of your challenges are waiting; ask again once one is played"
                )
            if today >= CHALLENGES_A_DAY:
                raise TooManyChallengesError(
                    f"a team may ask for {CHALLENGES_A_DAY} challenges in any 24 hours"
                )
            key = database.execute(
                "INSERT INTO challenges (team, board, opponent, asked) VALUES (?, ?, ?, ?)",
                (team, board, opponent, now.isoformat()),
            ).lastrowid
        assert key is not None
        return Challenge(key, team, board, opponent, now)

    def of_team(self, team: int) -> list[Challenge]:
        """Lists those that the team asked for, oldest first."""
        return self._where("team = ?", team)

    def waiting(self) -> list[Challenge]:
        return self._where("status = 'waiting'")

    def set_played(self, challenge: int, matches: Sequence[str]) -> None:
        self._end(challenge, ChallengeStatus.PLAYED, "", matches)

    def set_failed(self, challenge: int, reason: str) -> None:
        self._end(challenge, ChallengeStatus.FAILED, reason, ())

    def _end(self, key: int, status: ChallengeStatus, reason: str, matches: Sequence[str]) -> None:
        with self._contest.writing() as database:
            database.execute(
                "UPDATE challenges SET status = ?, reason = ?, matches = ? WHERE id = ?",
                (status, reason, json.dumps(list(matches)), key),
            )

    def _where(self, condition: str, *parameters: object) -> list[Challenge]:
        with self._contest.reading() as database:
            rows = database.execute(
                "SELECT id, team, board, opponent, asked, status, reason, matches FROM challenges "
                f"WHERE {condition} ORDER BY id",
                parameters,
            )
            return [_challenge(*row) for row in rows]


def _challenge(*row: Any) -> Challenge:
    key, team, board, opponent, asked, status, reason, matches = row
    ending = ChallengeStatus(status), reason, tuple(json.loads(matches))
    return Challenge(key, team, board, opponent, datetime.fromisoformat(asked), *ending)
