"""Notices that a writer's folder is no longer at its path, which may then lead to another run's."""

import os
from pathlib import Path

from arena_tournament.model.errors import ArenaError


class FolderGoneError(ArenaError):
    """The results folder, or a part of it, was deleted, moved or replaced under its writer."""


class Place:
    """The files that a writer has open, and the paths at which it expects them.

    Since they are open, the system cannot give their numbers to other files.
    """

    def __init__(self, folder: Path, lock: int) -> None:
        self._folder, self._lock = folder, lock
        # SQLite goes by the resolved path, and everything else by the given one.
        self._paths = {folder, folder.resolve()}
        self._folder_status = folder.stat()
        self._files: dict[str, os.stat_result] = {}

    def add(self, name: str, status: os.stat_result | None = None) -> None:
        self._files[name] = status or (self._folder / name).stat()

    def change(self) -> str | None:
        """Says what has happened to the folder, or returns None if it is in its place."""
        for path in self._paths:
            for name, status in self._files.items():
                if not is_at(path / name, status):
                    return self._explain(name)
        return None

    def check(self) -> None:
        if change := self.change():
            raise FolderGoneError(change)

    def _explain(self, name: str) -> str:
        during = "while this run was using it, so the run has stopped"
        if os.fstat(self._lock).st_nlink == 0:
            return f"{self._folder} was deleted or emptied {during}"
        if all(is_at(path, self._folder_status) for path in self._paths):
            return f"{self._folder / name} was deleted, moved or replaced {during}"
        return (
            f"{self._folder} was moved {during}. What was stored has moved with it: to continue, "
            "move it back, or give its new place to --out."
        )


def is_at(path: Path, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), status)
    except (FileNotFoundError, NotADirectoryError):
        return False
