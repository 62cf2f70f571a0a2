"""Which process judges which submission.

A claim is a lock on a team's file, which the system lets go of however its process ends. So a
submission that is `building` without one was left by a process that died, and is claimed again.
"""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import IO, NamedTuple

from arena_tournament.model.contest import Status, Submission
from arena_tournament.store.contest_database import CONTEST_FOLDER, ContestDatabase
from arena_tournament.store.submissions import Submissions

_LADDER = "ladder"


class Claim(NamedTuple):
    submission: Submission
    #: To be closed once the verdict is recorded.
    lock: IO[bytes]


def claim_next(contest: ContestDatabase) -> Claim | None:
    """Claims the oldest submission that is due, among the teams that nobody is judging."""
    submissions = Submissions(contest)
    for team in dict.fromkeys(one.team for one in submissions.due(time.time())):
        with ExitStack() as unless_claimed:
            lock = unless_claimed.enter_context(_lock_file(contest, f"team-{team}"))
            if not _take(lock):
                continue
            # Another process may have judged it before the lock was ours.
            if first := next((s for s in submissions.due(time.time()) if s.team == team), None):
                submissions.begin(first)
                unless_claimed.pop_all()
                return Claim(replace(first, status=Status.BUILDING, reason=""), lock)
    return None


@contextmanager
def judging_for_all(contest: ContestDatabase) -> Iterator[None]:
    """Tells other commands that this process judges whatever they queue."""
    with _lock_file(contest, _LADDER) as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


def someone_judges_for_all(contest: ContestDatabase) -> bool:
    with _lock_file(contest, _LADDER) as lock:
        return not _take(lock)


@contextmanager
def importing_alone(contest: ContestDatabase) -> Iterator[None]:
    """Waits for other imports, which might otherwise both find one file to be new."""
    with _lock_file(contest, "import") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _lock_file(contest: ContestDatabase, name: str) -> IO[bytes]:
    folder = contest.folder / CONTEST_FOLDER / "locks"
    folder.mkdir(exist_ok=True)
    return (folder / name).open("ab")


def _take(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
