"""Every submission of a contest: its row, and the place of its files."""

import json
import shutil
import sqlite3
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from arena_tournament.model.contest import Status, Submission
from arena_tournament.model.errors import ArenaError
from arena_tournament.store.contest_database import CONTEST_FOLDER, ContestDatabase
from arena_tournament.store.durable import sync

DAY = timedelta(hours=24)
_WAITING = "status IN ('queued', 'building')"
_FIELDS = (
    "id, team, file, received, digest, uploaded, status, reason, log, assumed, version, contents, "
    "snapshot, trials, postponed"
)
_PLAYING = """id IN (
    SELECT coalesce(
        (SELECT max(id) FROM submissions
         WHERE team = teams.id AND status = 'accepted' AND id > coalesce(chosen_at, 0)),
        chosen)
    FROM teams WHERE {})"""


class TooManyUploadsError(ArenaError):
    def __init__(self, a_day: int, next_allowed: datetime) -> None:
        super().__init__(
            f"a team may upload {a_day} times in 24 hours; the next upload is allowed after "
            f"{next_allowed:%Y-%m-%d %H:%M} UTC"
        )
        self.next_allowed = next_allowed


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
        return {submission.team: submission for submission in self._where(_PLAYING.format("1"))}

    def playing_for(self, team: int) -> Submission | None:
        return next(iter(self._where(_PLAYING.format("teams.id = ?"), team)), None)

    def waiting(self) -> list[Submission]:
        """Lists those that are queued or building."""
        return self._where(_WAITING)

    def due(self, now: float) -> list[Submission]:
        """Lists those that are waiting, but for any that is postponed beyond this Unix time."""
        return self._where(f"{_WAITING} AND due <= ?", now)

    def uploads_since(self, team: int, since: datetime) -> list[datetime]:
        """Lists the times of a team's uploads, oldest first."""
        with self._contest.reading() as database:
            return _uploads_since(database, team, since)

    def add(self, draft: Submission, file: Path, a_day: int | None = None) -> Submission:
        """Gives a submission its id and queues it. `file`, which is on the disk, is moved in."""
        received = draft.received.astimezone(UTC)
        with self._contest.writing() as database:
            if a_day is not None:
                times = _uploads_since(database, draft.team, received - DAY)
                if len(times) >= a_day:
                    raise TooManyUploadsError(a_day, times[-a_day] + DAY)
            key = database.execute(
                "INSERT INTO submissions (team, file, received, digest, uploaded, status, assumed) "
                "VALUES (?, ?, ?, ?, ?, 'queued', ?)",
                (
                    *(draft.team, draft.file, received.isoformat(), draft.digest, draft.uploaded),
                    json.dumps(draft.assumed),
                ),
            ).lastrowid
            assert key is not None
            submission = replace(draft, id=key, received=received)
            folder = self._folder_of(submission)
            # A process that was killed before its commit may have left files under this id.
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            file.rename(self.handed_in(submission))
            sync(folder, folder.parent, folder.parent.parent)
        return submission

    def begin(self, submission: Submission) -> None:
        with self._contest.writing() as database:
            database.execute(
                "UPDATE submissions SET status = 'building', reason = '' WHERE id = ?",
                [submission.id],
            )

    def postpone(self, submission: Submission, due: float) -> Submission:
        """Queues it again, with its reason and log, to be tried after a Unix time."""
        with self._contest.writing() as database:
            database.execute(
                "UPDATE submissions SET status = 'queued', reason = ?, log = ?, due = ?, "
                "postponed = postponed + 1 WHERE id = ?",
                (submission.reason, submission.log, due, submission.id),
            )
        return self._where("id = ?", submission.id)[0]

    def hasten(self) -> None:
        """Makes all that are postponed due at once."""
        with self._contest.writing() as database:
            database.execute(f"UPDATE submissions SET due = 0 WHERE {_WAITING} AND due")

    def record(self, judged: Submission) -> Submission:
        """Stores a verdict. An accepted submission gets its team's next version."""
        with self._contest.writing() as database:
            version = None
            if judged.status is Status.ACCEPTED:
                (version,) = database.execute(
                    "SELECT coalesce(max(version), 0) + 1 FROM submissions WHERE team = ?",
                    [judged.team],
                ).fetchone()
                # One that was postponed could no longer play, and would upset the versions' order.
                database.execute(
                    "UPDATE submissions SET status = 'rejected', reason = ? "
                    f"WHERE team = ? AND id < ? AND {_WAITING}",
                    ("it was not judged: a later one was accepted first", judged.team, judged.id),
                )
            database.execute(
                "UPDATE submissions SET status = ?, reason = ?, log = ?, assumed = ?, version = ?, "
                "contents = ?, snapshot = ?, trials = ? WHERE id = ?",
                (
                    *(judged.status, judged.reason, judged.log, json.dumps(judged.assumed)),
                    *(version, judged.contents, judged.snapshot, json.dumps(judged.trials)),
                    judged.id,
                ),
            )
        return replace(judged, version=version)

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
        """Gives the place of the file, as it came. A folder is kept as a tar file."""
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


def _uploads_since(database: sqlite3.Connection, team: int, since: datetime) -> list[datetime]:
    rows = database.execute("SELECT received FROM submissions WHERE team = ? AND uploaded", [team])
    return sorted(time for (text,) in rows if (time := datetime.fromisoformat(text)) > since)


def _submission(*row: Any) -> Submission:
    key, team, file, received, digest, uploaded, status, reason, log, assumed, *rest = row
    version, contents, snapshot, trials, postponed = rest
    came = key, team, file, datetime.fromisoformat(received), digest, bool(uploaded)
    verdict = Status(status), reason, log, tuple(json.loads(assumed))
    return Submission(*came, *verdict, version, contents, snapshot, json.loads(trials), postponed)
