"""Paths as people write them, on any system."""

import os
import unicodedata
from pathlib import Path

from arena_tournament.league.spelling import quoted, suggestion


def spellings(written: str) -> list[str]:
    """The path as written, then with Windows' separators and either form of accents undone."""
    slashed = written.replace("\\", "/")
    forms = (written, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD")))
    return list(dict.fromkeys(os.path.expanduser(form) for form in forms))


def existing_path(base: Path, written: str) -> Path | None:
    return next((base / form for form in spellings(written) if os.path.exists(base / form)), None)


def missing_path(base: Path, written: str) -> str:
    """Says that there is no such path, and which one that exists is nearest to it."""
    path = Path(os.path.expanduser(written.replace("\\", "/")))
    while path.parent != path and not os.path.isdir(base / path.parent):
        path = path.parent
    try:
        beside = [name for name in os.listdir(base / path.parent) if not name.startswith(".")]
    except OSError:
        beside = []
    hint = suggestion(path.name, sorted(beside)[:2000])
    # The end of a long path is what tells it from others.
    shown = written if len(written) <= 80 else f"...{written[-77:]}"
    return f"{quoted(shown)} does not exist{hint if hint.startswith(';') else ''}"


def real_path(path: Path) -> Path:
    """Resolves a path. Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))
