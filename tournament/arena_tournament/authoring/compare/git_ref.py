"""A bot as it was at a commit: `PATH@git-ref`. The author's work tree and index are not touched."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

from arena_tournament.league.bot_file import BOT_FILES, read_bot
from arena_tournament.league.paths import existing_path, real_path
from arena_tournament.league.schema import BUILTIN_PREFIX
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.league import Entry


def split_ref(argument: str) -> tuple[str, str | None]:
    """The path and the ref. Either may hold an @ of its own, so a path that exists comes first."""
    if argument.startswith(BUILTIN_PREFIX) or existing_path(Path(), argument):
        return argument, None
    splits = [
        (argument[:at], argument[at + 1 :]) for at, c in enumerate(argument) if c == "@" and at
    ]
    existing = [split for split in splits if existing_path(Path(), split[0])]
    return existing[-1] if existing else splits[0] if splits else (argument, None)


def read_bot_at(written: str, ref: str, scratch: Path) -> Entry:
    """Copies what was committed into the new folder `scratch`."""
    shown = f"{written}@{ref}"
    path = real_path(existing_path(Path(), written) or Path(written))
    if path.name.lower() in BOT_FILES:
        path = path.parent
    nearest = next(folder for folder in (path, *path.parents) if folder.is_dir())
    top = _git(nearest, "rev-parse", "--show-toplevel", problem=f"{shown}: no git repository")
    repository = Path(os.fsdecode(top.removesuffix(b"\n")))
    problem = f"{shown}: {ref!r} is not a commit, branch or tag of {repository}"
    if not ref or ref.startswith("-"):
        raise InputError(problem)
    commit = _git(repository, "rev-parse", "-q", "--verify", f"{ref}^{{commit}}", problem=problem)

    scratch.mkdir()
    within, copy, index = path.relative_to(repository), scratch / "tree", scratch / "index"
    # It keeps the repository's name, which is the bot's if the bot is all of it.
    copy /= repository.name
    _git(repository, "read-tree", commit.decode().strip(), index=index)
    files = _git(repository, "ls-files", "-z", "--", str(within), index=index)
    if not files:
        raise InputError(f"{shown}: {within} was not committed at {ref}")
    checkout = ("checkout-index", "--force", f"--prefix={copy}/")
    _git(repository, *checkout, "-z", "--stdin", index=index, given=files)
    entry = read_bot(copy / within, Path(shown))
    if entry.program and entry.program.build:
        # A build may need files from beside the bot's folder.
        _git(repository, *checkout, "--all", index=index)
    return replace(entry, name=f"{entry.name}@{ref}")


def _git(
    folder: Path,
    *arguments: str,
    problem: str | None = None,
    index: Path | None = None,
    given: bytes = b"",
) -> bytes:
    # Within a git hook these name the hook's repository, which need not be the bot's.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in os.environ.items() if name not in inherited}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    # With either setting, reading a commit would write to the repository or leave files out.
    settings = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
    command = ["git", "--literal-pathspecs", *settings, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=env, input=given, capture_output=True)
    except FileNotFoundError:
        raise ArenaError("PATH@git-ref needs git, which is not installed") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        if problem:
            raise InputError(f"{problem} ({said})" if said else problem)
        raise ArenaError(f"git {arguments[0]} failed: {said}")
    return done.stdout
