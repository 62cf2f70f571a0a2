"""Files that only their owner may read."""

import os
from pathlib import Path


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(path, flags, 0o600)


def write_private(file: Path, data: bytes) -> None:
    """Replaces the file whole or not at all."""
    draft = file.with_suffix(".new")
    draft.unlink(missing_ok=True)
    with open(draft, "wb", opener=owner_only) as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
    draft.replace(file)
