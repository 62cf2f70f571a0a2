"""Puts files on the disk, so that they survive a power cut."""

import os
from pathlib import Path


def sync(*paths: Path) -> None:
    """Waits for each file's contents, or each folder's list of names."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    """Waits for a folder, all that is in it, and its own name."""
    sync(*(path for path in folder.rglob("*") if not path.is_symlink()), folder, folder.parent)
