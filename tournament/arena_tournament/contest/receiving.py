"""Keeps what a team hands in, and queues it to be judged."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from arena_tournament.contest.packing import pack_folder
from arena_tournament.model.contest import Submission, Team
from arena_tournament.store.contest_database import CONTEST_FOLDER, ContestDatabase
from arena_tournament.store.durable import sync
from arena_tournament.store.submissions import Submissions, TooManyUploadsError

__all__ = ["TooManyUploadsError", "digest_of", "incoming", "receive"]

_ABANDONED_AFTER = 3600
_NAME_START, _NAME_END = 180, 20


def receive(
    contest: ContestDatabase,
    team: Team,
    source: Path,
    file_name: str,
    uploaded: bool,
    received: datetime,
    a_day: int | None = None,
) -> Submission:
    """Queues a copy of a file or a folder. It is on the disk when this returns.

    Raises `TooManyUploadsError` if the team has uploaded `a_day` times in the 24 hours before.
    """
    with incoming(contest) as copy:
        if source.is_dir():
            pack_folder(source, copy, compressed=False)
        else:
            shutil.copyfile(source, copy)
        sync(copy)
        draft = Submission(0, team.id, _shown(file_name), received, digest_of(copy), uploaded)
        return Submissions(contest).add(draft, copy, a_day)


def digest_of(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


@contextmanager
def incoming(contest: ContestDatabase) -> Iterator[Path]:
    """Lends a free path on the contest's own disk, and clears what killed processes left there."""
    folder = contest.folder / CONTEST_FOLDER / "incoming"
    folder.mkdir(exist_ok=True)
    for left in folder.iterdir():
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        yield Path(scratch, "file")


def _shown(file_name: str) -> str:
    """Makes a stranger's name for a file fit to store and show. Its suffix is kept."""
    name = file_name.replace("\\", "/").rstrip("/").rpartition("/")[2]
    if len(name) > _NAME_START + _NAME_END:
        name = f"{name[:_NAME_START]}…{name[-_NAME_END:]}"
    return "".join(c if c.isprintable() else "?" for c in name) or "unnamed"
