"""What the launcher sets up around one process, which ends with it and can fail in its place."""

import os
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from arena_tournament.launch.janitor_process import remove_folder
from arena_tournament.launch.machine import MachineError, require_spare_capacity
from arena_tournament.launch.temporary import problem_of


class Surroundings(ABC):
    def __init__(self, temporary_folder: Path) -> None:
        self._temporary_folder = temporary_folder
        self._ended = self._cleared = False

    def release(self, exit_status: int | None = None) -> None:
        """Removes what was set up, once the process has ended or has failed to begin."""
        if not self._ended:
            self._ended = True
            self._release(exit_status)

    def raise_if_to_blame(self, output: str) -> None:
        """Raises `MachineError` if the process's failure may be the machine's doing."""
        # What a bot that still runs has used up cannot be told from what the machine lacks.
        if self._ended and not self._cleared:
            require_spare_capacity()
            self._check(output)
            # One failed start may be charged in thousands of matches.
            self._cleared = True

    def _require_temporary_folder(self) -> None:
        if problem := problem_of(self._temporary_folder):
            raise MachineError(f"the temporary folder {self._temporary_folder} {problem}")

    @abstractmethod
    def _release(self, exit_status: int | None) -> None: ...

    @abstractmethod
    def _check(self, output: str) -> None: ...


class ScratchFolder(Surroundings):
    """The home and the temporary folder of a process without a sandbox."""

    def __init__(self, temporary_folder: Path) -> None:
        super().__init__(temporary_folder)
        self.path = tempfile.mkdtemp(prefix="scratch-", dir=temporary_folder)

    def _release(self, exit_status: int | None) -> None:
        remove_folder(self.path)

    def _check(self, output: str) -> None:
        # The bot's own files have been removed, so it is not the one that has filled the folder.
        self._require_temporary_folder()


class SandboxReport(Surroundings):
    """Bubblewrap's own report of whether it got as far as the command.

    Its messages do not show that, because a bot can print the same.
    """

    def __init__(self, temporary_folder: Path) -> None:
        super().__init__(temporary_folder)
        descriptor, self._path = tempfile.mkstemp(prefix="sandbox-", dir=temporary_folder)
        #: To be passed to bubblewrap, and closed once that has started.
        self.file = open(descriptor, "wb")  # noqa: SIM115
        self.options = ["--json-status-fd", str(descriptor)]
        self._failed = False

    def _release(self, exit_status: int | None) -> None:
        self.file.close()
        with suppress(OSError):
            self._failed = exit_status == 1 and b"exit-code" not in Path(self._path).read_bytes()
        with suppress(OSError):
            os.unlink(self._path)

    def _check(self, output: str) -> None:
        # A command that cannot be executed is the bot's own.
        if self._failed and not output.startswith("bwrap: execvp"):
            self._require_temporary_folder()
            raise MachineError(f"bubblewrap could not set up a sandbox: {output}")
        if not self._temporary_folder.is_dir():
            self._require_temporary_folder()
