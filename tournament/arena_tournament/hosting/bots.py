"""From a league's entries to bots that can be launched, and versions that can be stored."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from arena_bots.builtin import builtin_location, load_builtin
from arena_games.registry import game_class
from arena_tournament.hosting.deals import key_id
from arena_tournament.hosting.given import Given
from arena_tournament.launch.snapshot import key_of_files
from arena_tournament.model.bot import Bot, LaunchSpec, clocks_of
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Grants, Sandbox, Settings
from arena_tournament.model.parameter import values_json
from arena_tournament.model.plan import Plan
from arena_tournament.model.version import BotVersion, version_with

REMOTE_VERSION = "remote"


def conditions_of(board: Board, settings: Settings, seed: str | None) -> Conditions:
    return Conditions(
        board=board.name,
        game=board.game,
        rules_version=game_class(board.game).rules_version,
        players=board.players,
        options=dict(board.options),
        move_time=float(settings.move_time),
        time_bank=float(settings.time_bank),
        memory=settings.memory,
        paired=settings.paired,
        sandbox_required=settings.sandbox == "required",
        key_id=key_id(seed),
    )


def bot_of(entry: Entry, game: str, settings: Settings, archive: Path | None = None) -> Bot:
    """Makes an entry ready to play a game.

    `archive` is the snapshot of an entry that has a program.
    """
    command: Sequence[str] = ()
    version = REMOTE_VERSION
    if entry.builtin is not None:
        location = builtin_location(entry.builtin, game)
        if location is None:
            raise InputError(f"the built-in bot {entry.builtin} does not play {game}")
        builtin = load_builtin(location)
        effort = entry.effort or builtin.effort
        command = ("python", "-m", "arena_bots.builtin", location, str(effort))
        version = f"{entry.builtin} r{builtin.revision}" + (f" effort {effort}" if effort else "")
    elif entry.program is not None:
        assert archive is not None
        command, version = entry.program.command, archive.stem
        if entry.params:
            version = version_with(version, entry.params, key_of_files(archive))
    grants = entry.grants
    spec = LaunchSpec(
        name=entry.name,
        game=game,
        command=tuple(command),
        snapshot=archive.stem if archive else None,
        clocks=clocks_of(entry, settings),
        start_time=grants.start_time or settings.start_time,
        memory=grants.memory or settings.memory,
        protocol=entry.program.protocol if entry.program else "grpc",
        grants=grants,
        environment=_environment(entry.name, grants),
        lend_builtins=settings.lend_builtins or entry.program is None,
        params=values_json(entry.params),
    )
    return Bot(BotVersion(entry.name, version, _given(grants), entry.identity), spec)


class StoredBot(NamedTuple):
    """A bot of a results folder, with what a host needs to launch it as its league did."""

    spec: LaunchSpec
    #: For `Host.add_snapshot`. None for a built-in bot.
    archive: Path | None
    sandbox: Sandbox
    hidden: tuple[Path, ...]


def stored_bot(folder: Path, plan: Plan, board: str, name: str) -> StoredBot:
    """Makes the version of a bot that counts on a board ready to play, or says why it cannot."""
    if plan.launching is None:
        raise InputError(
            f"these results do not say how to launch {name}; `tournament run` adds that to a "
            "league's own folder"
        )
    spec = plan.launching.specs.get(board, {}).get(name)
    if spec is None:
        raise InputError(f"{name} does not play on {board}")
    if spec.remote:
        raise InputError(f"{name} is a remote bot, which only its owner can start")
    archive = folder / "snapshots" / f"{spec.snapshot}.tar" if spec.snapshot else None
    if archive and not archive.is_file():
        raise InputError(f"the snapshot of {name} is missing from the results folder")
    # The folder may have moved since its run.
    hidden = dict.fromkeys([folder.resolve(), *map(Path, plan.launching.hidden)])
    spec = replace(spec, environment=_environment(name, spec.grants))
    given = Given(folder, plan.given, [folder, *map(Path, plan.launching.private)])
    versions = (v for b in plan.boards if b.name == board for v in b.entrants if v.name == name)
    if any(given.changes_since(version, spec) for version in versions):
        raise InputError(
            f"the mounts, variables or packages of {name} are not those that it had in the league"
        )
    return StoredBot(spec, archive, plan.launching.sandbox, tuple(hidden))


def _environment(name: str, grants: Grants) -> tuple[tuple[str, str], ...]:
    for variable in grants.env:
        if variable not in os.environ:
            raise InputError(f"{name} is granted the variable {variable}, which is not set")
    return tuple((variable, os.environ[variable]) for variable in grants.env)


def _given(grants: Grants) -> dict[str, object]:
    """Lists the grants that were given, as they are after a trip through JSON, so that they compare
    equal.
    """
    defaults = asdict(Grants())
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in asdict(grants).items()
        if value != defaults[name]
    }
