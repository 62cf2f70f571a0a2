"""Which files differ between two snapshots."""

import hashlib
import tarfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_CHUNK = 2**20


@dataclass(frozen=True)
class FileChanges:
    added: list[str]
    changed: list[str]
    removed: list[str]


def file_changes(earlier: Path, later: Path) -> FileChanges | None:
    """Compares two archives. None if either is missing or damaged."""
    try:
        before, after = _digests(earlier), _digests(later)
    except (OSError, tarfile.TarError):
        return None
    return FileChanges(
        sorted(after.keys() - before.keys()),
        sorted(name for name in after.keys() & before.keys() if after[name] != before[name]),
        sorted(before.keys() - after.keys()),
    )


# An archive is named by its content, so what was read of it stays true.
@lru_cache(64)
def _digests(archive: Path) -> dict[str, bytes]:
    digests = {}
    with tarfile.open(archive, "r:", encoding="utf-8") as tar:
        for header in tar:
            digest = hashlib.sha256(ascii((header.mode, header.linkname)).encode())
            if header.isreg() and (content := tar.extractfile(header)):
                while chunk := content.read(_CHUNK):
                    digest.update(chunk)
            digests[header.name] = digest.digest()
    return digests
