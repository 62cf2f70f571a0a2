"""Turns a bot's spec into a process: its command, environment and confinement."""

import errno
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena_games.registry import GAMES_VARIABLE, PLAYING_VARIABLE, game_locations
from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch import linux
from arena_tournament.launch.caps import MOST_THREADS, SCRATCH_BYTES
from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor
from arena_tournament.launch.output import Output
from arena_tournament.launch.process import BotProcess
from arena_tournament.launch.runtime import Interpreter, find_runtime, interpreter, sdk_packages
from arena_tournament.launch.sandbox import bubblewrap
from arena_tournament.model.bot import LaunchSpec

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_BOT_FOLDER, _SOCKET = "/bot", "/run/arena.sock"
# Runtimes reserve far more than they touch, so the kernel's limit only backs up our measuring.
_RESERVE_BYTES = 4 * 2**30
_FAULTS_OF_THE_BOT = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.E2BIG)


class Launcher:
    """Starts bots' processes.

    `snapshots` holds a folder for each version. `hidden` is kept from sandboxed bots.
    """

    def __init__(
        self,
        address: str,
        snapshots: Path,
        janitor: Janitor,
        sandboxed: bool,
        hidden: Sequence[Path],
    ) -> None:
        self._address, self._snapshots, self._janitor = address, snapshots, janitor
        self._sandboxed, self._hidden = sandboxed, (*hidden, snapshots)
        self._empty_folder = janitor.folder / "empty"
        self._empty_folder.mkdir()
        # Links to our packages alone let any Python import the SDK without seeing their neighbours.
        self._sdk = janitor.folder / "sdk"
        self._sdk.mkdir()
        for package in sdk_packages():
            (self._sdk / package.name).symlink_to(package)

    def launch(self, spec: LaunchSpec, token: str, output: Output) -> BotProcess:
        """Starts a bot's process.

        Call it on the event loop's thread: a sandbox dies with the thread that started it.
        """
        folder = self._snapshots / spec.snapshot if spec.snapshot else self._empty_folder
        if not folder.is_dir():
            raise FileNotFoundError(f"the snapshot of {spec.name} is missing from {folder}")
        python = interpreter(spec.grants.python)
        runtime = find_runtime(spec.command, folder, python)
        for mount in spec.grants.mounts:
            if not os.path.exists(mount):
                raise CannotStartError(
                    f"its mount {mount} does not exist on this machine", Cause.FILE_MISSING
                )
        command = list(runtime.command)
        if spec.protocol == "stdio":
            command = [python.executable, "-P", "-m", "arena_bots.stdio", *command]
        search_path = [os.path.dirname(python.executable), *runtime.search_path, *_SYSTEM_PATH]
        environment = self._environment(spec, token, python, search_path)
        if not self._sandboxed:
            scratch = tempfile.mkdtemp(dir=self._janitor.folder)
            environment["PATH"] += os.pathsep + os.environ.get("PATH", "")
            environment |= {"HOME": scratch, "TMPDIR": scratch, "ARENA_ADDRESS": self._address}
            return self._spawn(self._limits(spec) + command, folder, environment, output)

        options = ["--ro-bind", str(folder), _BOT_FOLDER, "--chdir", _BOT_FOLDER]
        options += ["--ro-bind", self._address.removeprefix("unix://"), _SOCKET]
        with tempfile.TemporaryFile(dir=self._janitor.folder) as filter_file:
            if program := linux.escape_filter():
                os.pwrite(filter_file.fileno(), program, 0)
                options += ["--seccomp", str(filter_file.fileno())]
            readable = [*python.readable, *runtime.readable, *sdk_packages(), self._sdk]
            confinement = bubblewrap(
                readable=[*readable, *map(Path, spec.grants.mounts)],
                hidden=self._hidden,
                scratch_bytes=SCRATCH_BYTES,
                network=spec.grants.network,
                extra=options,
            )
            command = confinement + self._limits(spec) + command
            passed = [filter_file.fileno()] if program else []
            return self._spawn(command, folder, environment, output, passed)

    def _environment(
        self, spec: LaunchSpec, token: str, python: Interpreter, search_path: Sequence[str]
    ) -> dict[str, str]:
        """Makes a bot's environment from an allow-list, since a worker's holds Ray's token."""
        return {
            "PATH": os.pathsep.join(dict.fromkeys(search_path)),
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join(map(str, (self._sdk, *python.import_path))),
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            # So that the order of a set does not differ between two runs of a seeded league.
            "PYTHONHASHSEED": "0",
            "GRPC_VERBOSITY": "ERROR",
            **dict.fromkeys(_THREAD_VARIABLES, str(spec.grants.threads or 1)),
            **dict(spec.environment),
            "ARENA_ADDRESS": f"unix://{_SOCKET}",
            "ARENA_TOKEN": token,
            GAMES_VARIABLE: ",".join(map("=".join, game_locations().items())),
            PLAYING_VARIABLE: spec.game,
            MARK_VARIABLE: self._janitor.mark,
        }

    def _limits(self, spec: LaunchSpec) -> list[str]:
        # Outside a user namespace, a limit on tasks would count all the organiser's processes.
        tasks = 2 * MOST_THREADS if self._sandboxed else None
        return linux.kernel_limits(2 * spec.memory + _RESERVE_BYTES, tasks)

    def _spawn(
        self,
        command: Sequence[str],
        folder: Path,
        environment: dict[str, str],
        output: Output,
        passed_files: Sequence[int] = (),
    ) -> BotProcess:
        try:
            popen = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=passed_files,
                start_new_session=True,
            )
        except OSError as error:
            if error.errno not in _FAULTS_OF_THE_BOT:
                raise
            raise CannotStartError(
                f"its command does not run: {error.strerror}", Cause.NOT_RUNNABLE
            ) from error
        return BotProcess(popen, output, self._janitor, self._sandboxed)
