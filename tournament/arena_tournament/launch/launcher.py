"""Turns a bot's spec into a process: its command, environment and confinement."""

import errno
import os
import stat
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from arena_bots.parameters import PARAMS_VARIABLE
from arena_games.kernel.library import kernel_environment
from arena_games.registry import GAMES_VARIABLE, PLAYING_VARIABLE, game_locations
from arena_server.causes import Cause
from arena_server.player import CannotStartError
from arena_tournament.launch import linux
from arena_tournament.launch.caps import MOST_THREADS, SCRATCH_BYTES
from arena_tournament.launch.janitor import MARK_VARIABLE, Janitor
from arena_tournament.launch.lending import Refusals
from arena_tournament.launch.machine import MachineError, machine_failures
from arena_tournament.launch.output import Output
from arena_tournament.launch.process import BotProcess
from arena_tournament.launch.runtime import (
    Interpreter,
    Runtime,
    find_runtime,
    interpreter,
    out_of_reach,
    paths_to_show,
    sdk_packages,
)
from arena_tournament.launch.sandbox import bubblewrap, is_shown
from arena_tournament.launch.surroundings import SandboxReport, ScratchFolder, Surroundings
from arena_tournament.launch.temporary import forbids_programs
from arena_tournament.launch.thread_limits import thread_limits
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.folder import PACKAGES_FOLDER

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_BOT_FOLDER, _SOCKET = "/bot", "/run/arena.sock"
# Runtimes reserve far more than they touch, so the kernel's limit only backs up our measuring.
_RESERVE_BYTES = 4 * 2**30
_LIBRARY_SUFFIXES = (".so", ".node")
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
        Raises `CannotStartError` if the bot is to blame, and `MachineError` if the machine is.
        """
        with machine_failures(self._janitor.folder if self._sandboxed else self._janitor.files):
            return self._launch(spec, token, output)

    def _launch(self, spec: LaunchSpec, token: str, output: Output) -> BotProcess:
        folder = self._snapshots / spec.snapshot if spec.snapshot else self._empty_folder
        if not folder.is_dir():
            raise MachineError(f"the temporary folder {folder}, of {spec.name}'s files, has gone")
        _require_runnable(spec, folder)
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
        if (folder / PACKAGES_FOLDER).is_dir():
            # After the SDK, which nothing that a bot installs may replace.
            seen = Path(_BOT_FOLDER) if self._sandboxed else folder
            import_path = (self._sdk, seen / PACKAGES_FOLDER, *python.import_path)
            environment["PYTHONPATH"] = os.pathsep.join(map(str, import_path))
        command = self._limits(spec) + command
        with ExitStack() as unless_started, ExitStack() as passed:
            surroundings: Surroundings
            if self._sandboxed:
                surroundings = report = SandboxReport(self._janitor.folder)
                unless_started.callback(report.release)
                files = [passed.enter_context(report.file).fileno()]
                options = [*report.options, "--ro-bind", str(folder), _BOT_FOLDER]
                if program := linux.escape_filter():
                    file = passed.enter_context(tempfile.TemporaryFile(dir=self._janitor.folder))
                    os.pwrite(file.fileno(), program, 0)
                    options += ["--seccomp", str(file.fileno())]
                    files.append(file.fileno())
                command = self._confinement(spec, python, runtime, options) + command
            else:
                surroundings = scratch = ScratchFolder(self._janitor.files)
                unless_started.callback(scratch.release)
                files = []
                environment["PATH"] += os.pathsep + os.environ.get("PATH", "")
                environment |= {"HOME": scratch.path, "TMPDIR": scratch.path}
                environment["ARENA_ADDRESS"] = self._address
            popen = self._spawn(command, folder, environment, files)
            unless_started.pop_all()
        return BotProcess(popen, output, self._janitor, self._sandboxed, surroundings)

    def _confinement(
        self, spec: LaunchSpec, python: Interpreter, runtime: Runtime, options: list[str]
    ) -> list[str]:
        readable = [*paths_to_show(python, self._hidden), *runtime.readable, *sdk_packages()]
        readable += [self._sdk, *map(Path, spec.grants.mounts)]
        for program in runtime.absolute:
            if not is_shown(program, readable):
                raise out_of_reach(program, "is not shown in the sandbox")
        socket = ["--ro-bind", self._address.removeprefix("unix://"), _SOCKET]
        return bubblewrap(
            readable=readable,
            hidden=self._hidden,
            scratch_bytes=SCRATCH_BYTES,
            network=spec.grants.network,
            extra=[*options, "--chdir", _BOT_FOLDER, *socket],
            replaced=None if spec.lend_builtins else self._refusals.replacements(readable),
        )

    @cached_property
    def _refusals(self) -> Refusals:
        return Refusals(Path(tempfile.mkdtemp(dir=self._janitor.folder)))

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
            **thread_limits(spec.grants.threads or 1),
            **kernel_environment(spec.game),
            **dict(spec.environment),
            "ARENA_ADDRESS": f"unix://{_SOCKET}",
            "ARENA_TOKEN": token,
            PARAMS_VARIABLE: spec.params,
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
        passed_files: Sequence[int],
    ) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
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
            if self._sandboxed and error.errno != errno.E2BIG:
                raise MachineError(f"bubblewrap does not run: {error.strerror}") from error
            raise CannotStartError(
                f"its command does not run: {error.strerror}", Cause.NOT_RUNNABLE
            ) from error


def _require_runnable(spec: LaunchSpec, folder: Path) -> None:
    """Stops for a bot with compiled code, if its files lie where none can run."""
    if forbids_programs(folder) and any(_is_program(path, spec) for path in folder.rglob("*")):
        raise MachineError(
            f"{spec.name} cannot run from the temporary folder {folder.parent}, which is mounted "
            "noexec: set TMPDIR to one that is not"
        )


def _is_program(path: Path, spec: LaunchSpec) -> bool:
    if not path.is_file():
        return False
    if path.suffix in _LIBRARY_SUFFIXES:
        return True
    is_source = path.suffix == ".py" and path.name != os.path.basename(spec.command[0])
    return not is_source and bool(path.stat().st_mode & stat.S_IXUSR)
