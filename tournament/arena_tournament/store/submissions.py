"""Every submission of a contest: its row, and the place of its files."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from arena_tournament.model.contest import Status, Submission
from arena_tournament.store.contest_database import CONTEST_FOLDER, ContestDatabase

_FIELDS = (
    "id, team, file, received, digest, uploaded, status, reason, log, assumed, version, contents, "
    "snapshot"
)
_PLAYING = """id IN (
    SELECT coalesce(
        (SELECT max(id) FROM submissions
         WHERE team = teams.id AND status = 'accepted' AND id > coalesce(chosen_at, 0)),
        chosen)
    FROM teams)"""


class Submissions:
    def __init__(self, contest: ContestDatabase) -> None:
        self._contest = contest

    def all(self) -> list[Submission]:
        """Lists them in the order in which they came."""
        return self._where("1")

    def of_team(self, team: int) -> list[Submission]:
        return self._where("team = ?", team)

    def by_id(self, submission: int) -> Submission | None:
        found = self._where("id = ?", submission)
        return found[0] if found else None

    def playing(self) -> dict[int, Submission]:
        """Gives each team's latest accepted submission, or the one that it has gone back to."""
        return {submission.team: submission for submission in self._where(_PLAYING)}

    def go_back_to(self, submission: Submission) -> None:
        """Makes an accepted submission play, until one that comes later is accepted."""
        assert submission.status is Status.ACCEPTED
        with self._contest.writing() as database:
            database.execute(
                "UPDATE teams SET chosen = ?, chosen_at = (SELECT max(id) FROM submissions) "
                "WHERE id = ?",
                (submission.id, submission.team),
            )

    def handed_in(self, submission: Submission) -> Path:
        """Gives the place of the file or folder, as it came."""
        return self._folder_of(submission) / "handed-in"

    def bot_folder(self, submission: Submission) -> Path:
        """Gives the place of the tidied and built bot, which has a bot.yaml."""
        return self._folder_of(submission) / "bot"

    def _folder_of(self, submission: Submission) -> Path:
        return self._contest.folder / CONTEST_FOLDER / "submissions" / str(submission.id)

    def _where(self, condition: str, *parameters: object) -> list[Submission]:
        query = f"SELECT {_FIELDS} FROM submissions WHERE {condition} ORDER BY id"
        with self._contest.reading() as database:
            return [_submission(*row) for row in database.execute(query, parameters)]


def _submission(*row: Any) -> Submission:
    key, team, file, received, digest, uploaded, status, reason, log, assumed, *rest = row
    came = key, team, file, datetime.fromisoformat(received), digest, bool(uploaded)
    return Submission(*came, Status(status), reason, log, tuple(json.loads(assumed)), *rest)
