"""Digests of files and folders that may be huge. A file is read again only after it has changed."""

import hashlib
import json
import os
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena_tournament.launch.machine import raise_if_shortage
from arena_tournament.launch.snapshot_files import REWRITTEN_BY_TOOLS
from arena_tournament.model.cache import cache_folder
from arena_tournament.text.terminal import notify

#: A file that changed this recently could change again without its times showing it.
SETTLING_SECONDS = 2.0
_BYTES_WORTH_A_NOTICE = 2**30
#: What lies here is made up as it is read, and may have no end.
_KERNEL_FOLDERS = ("/proc", "/sys")


def digest_of(root: Path, exclude: Iterable[Path] = ()) -> str:
    """Digests the names, contents and run bits under `root`, following links.

    Times and owners do not count, so a copy has the same digest.
    """
    contents = _Contents(root)
    digest = hashlib.sha256()
    # The user's whole cache may be mounted, and this very digest writes to it.
    with suppress(RuntimeError):
        exclude = [*exclude, cache_folder()]
    try:
        for name, path, status in _walk(root, exclude):
            facts: list[object] = [name]
            if os.path.islink(path) and name:
                facts.append(os.readlink(path))
            if status and stat.S_ISREG(status.st_mode):
                facts += [bool(status.st_mode & stat.S_IXUSR), contents.digest(name, path, status)]
            else:
                facts.append(status and stat.S_IFMT(status.st_mode))
            digest.update(json.dumps(facts).encode())
    except KeyboardInterrupt:
        contents.save(forget_unseen=False)
        raise
    contents.save(forget_unseen=True)
    return digest.hexdigest()


def _walk(root: Path, exclude: Iterable[Path]) -> Iterator[tuple[str, str, os.stat_result | None]]:
    """Yields the name, path and status of all but the folders that it enters, in a fixed order."""
    excluded = {_identity(status) for path in exclude if (status := _status(path))}
    # A link to a folder above would lead to all that lies beside the root.
    above = Path(os.path.realpath(root)).parents
    entered = {_identity(status) for path in above if (status := _status(path))}
    waiting = [("", str(root))]
    while waiting:
        name, path = waiting.pop()
        status = None if _is_the_kernels(path, name) else _status(path)
        if status and _identity(status) in excluded:
            continue
        if not (status and stat.S_ISDIR(status.st_mode)) or _identity(status) in entered:
            yield name, path, status
            continue
        entered.add(_identity(status))
        try:
            children = sorted(set(os.listdir(path)) - REWRITTEN_BY_TOOLS, reverse=True)
        except OSError as error:
            raise_if_shortage(error)
            yield name, path, status
        else:
            waiting += [(f"{name}/{child}", os.path.join(path, child)) for child in children]


def _is_the_kernels(path: str, name: str) -> bool:
    if name and not os.path.islink(path):
        return False
    return any(map(Path(os.path.realpath(path)).is_relative_to, _KERNEL_FOLDERS))


def _status(path: str | Path) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


class _Contents:
    """The digests of the files under one root, kept in the user's cache between runs."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._known: dict[str, str] = {}
        self._seen: dict[str, str] = {}
        self._bytes_read = 0
        with suppress(OSError, RuntimeError, ValueError, TypeError):
            self._known = dict(json.loads(self._file().read_bytes()))

    def digest(self, name: str, path: str, status: os.stat_result) -> str | None:
        """Gives the digest of a file's content, or None if it cannot be read."""
        # No program can set the time of the last change back, as it can that of the last write.
        key = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {name}"
        if key in self._known:
            return self._seen.setdefault(key, self._known[key])
        is_settled = time.time() - status.st_ctime >= SETTLING_SECONDS
        if self._bytes_read < _BYTES_WORTH_A_NOTICE <= self._bytes_read + status.st_size:
            notify(
                f"Reading {self._root}, to tell its versions apart. Later runs read only changes."
            )
        self._bytes_read += status.st_size
        try:
            with open(path, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise_if_shortage(error)
            return None
        if is_settled:
            self._seen[key] = digest
        return digest

    def save(self, forget_unseen: bool) -> None:
        digests = self._seen if forget_unseen else self._known | self._seen
        if digests == self._known:
            return
        try:
            self._file().parent.mkdir(parents=True, exist_ok=True)
            # A mount may hold a secret, and only its owner can read a temporary file.
            descriptor, draft = tempfile.mkstemp(".partial", dir=self._file().parent)
            try:
                with open(descriptor, "w") as output:
                    json.dump(digests, output)
                os.replace(draft, self._file())
            finally:
                Path(draft).unlink(missing_ok=True)
        except (OSError, RuntimeError) as error:
            if self._bytes_read >= _BYTES_WORTH_A_NOTICE:
                notify(
                    f"warning: every run will read {self._root} again, because no cache can be "
                    f"written ({error}); set XDG_CACHE_HOME to a folder of yours"
                )

    def _file(self) -> Path:
        name = hashlib.sha256(os.fsencode(self._root.absolute())).hexdigest()[:32]
        return cache_folder() / "digests" / name
