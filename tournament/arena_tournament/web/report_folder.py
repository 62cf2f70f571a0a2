"""Puts a report into its folder, and never touches a file that a report did not write."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.model.errors import InputError

MANIFEST = "tabletop-arena-report.json"


def check_replaceable(out: Path) -> set[str]:
    """The files of the earlier report there. Raises unless it is one, or is empty or absent."""
    if not os.path.lexists(out) or (out.is_dir() and not any(out.iterdir())):
        return set()
    with suppress(OSError, ValueError, KeyError, TypeError):
        files = json.loads((out / MANIFEST).read_text(encoding="utf-8"))["files"]
        if isinstance(files, list) and all(_lies_within(out, name) for name in files):
            return set(files)
    raise InputError(f"{out} is not an earlier report, so it was left alone; choose another --out")


def replace_report(out: Path, files: Iterable[tuple[str, str]]) -> None:
    """Writes the files. The earlier report stays until all of the new one is made."""
    earlier = check_replaceable(out)
    with temporary_folder() as draft:
        names = set()
        for name, text in files:
            _write(draft / name, text.encode(errors="replace"))
            names.add(name)
        for name in sorted(names - earlier):
            if os.path.lexists(out / name) or not _lies_within(out, name):
                raise InputError(f"{out / name} is not from a report, so {out} was left alone")
        # Listing both first means that an interrupted copy is still known for a report.
        _write_manifest(out, names | earlier)
        for name in names:
            _write(out / name, (draft / name).read_bytes())
    for name in earlier - names:
        (out / name).unlink(missing_ok=True)
        with suppress(OSError):
            (out / name).parent.rmdir()
    _write_manifest(out, names)


def _lies_within(out: Path, name: str) -> bool:
    """Says whether the name stays in the folder, without ".." or a link."""
    return (out / name).resolve() == out.resolve() / name and not os.path.isabs(name)


def _write_manifest(out: Path, names: set[str]) -> None:
    _write(out / MANIFEST, json.dumps({"files": sorted(names)}, indent=1).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
