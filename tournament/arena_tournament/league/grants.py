"""What a league's entry gives its bot, with the paths found on this machine."""

import os
import shutil
from pathlib import Path

from arena_tournament.league.document import Document, Place
from arena_tournament.league.paths import existing_path, missing_path, real_path
from arena_tournament.league.schema import EntrySection, GrantsSection
from arena_tournament.league.spelling import quoted
from arena_tournament.model.league import Grants

_CLOCKS = {"move_time", "time_bank", "start_time"}


def read_grants(section: EntrySection, base: Path, document: Document, place: Place) -> Grants:
    if section.remote:
        for key in section.model_fields_set & GrantsSection.model_fields.keys() - _CLOCKS:
            document.complain((*place, key), "a remote bot can be granted only its clocks")
    for name in section.env:
        if name not in os.environ:
            document.warn((*place, "env"), f"{name} is not set in this environment")
    mounts = (
        _mount(written, base, document, (*place, "mounts", index))
        for index, written in enumerate(section.mounts)
    )
    return Grants(
        python=section.python and _python(section.python, base, document, (*place, "python")),
        mounts=tuple(dict.fromkeys(mounts)),
        network=section.network,
        env=tuple(dict.fromkeys(section.env)),
        memory=section.memory,
        threads=section.threads,
        move_time=section.move_time,
        time_bank=section.time_bank,
        start_time=section.start_time,
    )


def _located(written: str, base: Path, document: Document, place: Place) -> str:
    """An absolute path with its links kept: an environment's python is a link that must stay."""
    path = existing_path(base, written)
    if path is None and os.path.isabs(written):
        # It may exist on a cluster's nodes alone.
        document.warn(place, f"on this machine, {missing_path(base, written)}")
    elif path is None:
        document.complain(place, missing_path(base, written))
    return os.path.abspath(path or base / written)


def _python(written: str, base: Path, document: Document, place: Place) -> str:
    if existing_path(base, written) is None and (on_path := shutil.which(written)):
        return os.path.abspath(on_path)
    path = _located(written, base, document, place)
    program = os.path.join(path, "bin", "python") if os.path.isdir(path) else path
    if os.path.exists(path) and not (os.path.isfile(program) and os.access(program, os.X_OK)):
        document.complain(
            place, f"{quoted(written)} is neither a Python interpreter nor a virtual environment"
        )
    return program


def _mount(written: str, base: Path, document: Document, place: Place) -> str:
    path = _located(written, base, document, place)
    if real_path(base).is_relative_to(real_path(Path(path))):
        document.complain(
            place,
            f"{quoted(written)} holds the league's folder, so the bot could read the results and "
            "the other bots; mount only the folder of its data",
        )
    return path
