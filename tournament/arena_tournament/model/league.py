"""A league as the rest of the platform sees it: checked, with its defaults filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from arena_tournament.model.parameter import Parameter
from arena_tournament.model.stage import Stage

Sandbox = Literal["auto", "required", "none"]


@dataclass(frozen=True)
class Program:
    """How to run a bot's files: its bot.yaml, or what a single .py file implies."""

    folder: Path
    #: Runs in the snapshot. A leading "python" stands for the bot's interpreter.
    command: tuple[str, ...]
    #: Runs in `folder`. Empty: there is nothing to build.
    build: tuple[str, ...] = ()
    #: Patterns for what goes into the snapshot. Empty: everything.
    include: tuple[str, ...] = ()
    protocol: Literal["grpc", "stdio"] = "grpc"


@dataclass(frozen=True)
class Grants:
    """What a league gives one bot beyond the others. Times are in seconds, memory in bytes."""

    python: str | None = None
    #: Absolute paths, shown read-only at the same place.
    mounts: tuple[str, ...] = ()
    network: bool = False
    #: The names of variables that the bot gets from the organiser's environment.
    env: tuple[str, ...] = ()
    memory: int | None = None
    threads: int | None = None
    move_time: float | None = None
    time_bank: float | None = None
    start_time: float | None = None


@dataclass(frozen=True)
class About:
    """What a bot.yaml tells readers about its bot. It is a stranger's text."""

    authors: tuple[str, ...] = ()
    description: str = ""
    #: An http or https address.
    url: str = ""


@dataclass(frozen=True)
class Entry:
    """One bot. It has a `builtin`, a `program` or a `defect`, or is `remote`."""

    name: str
    builtin: str | None = None
    #: A built-in's amount of work for a move. None: its default.
    effort: int | None = None
    program: Program | None = None
    remote: bool = False
    #: Why it is withdrawn: the league file says so, or a pattern found it and it cannot be read.
    defect: str | None = None
    #: Found by a pattern or handed in, so that a flaw withdraws it and does not stop the league.
    from_pattern: bool = False
    #: Empty: any game.
    games: tuple[str, ...] = ()
    grants: Grants = Grants()
    about: About = About()
    #: Whether it is the organiser who withdraws it. `defect` has the reason.
    benched: bool = False
    #: A team's `Team.identity`. Empty for a bot of the league file, which goes by its name.
    identity: str = ""
    #: Those that its bot.yaml declares, with the values that it plays with.
    params: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Board:
    name: str
    game: str
    #: The names of the entries that play on it.
    bots: tuple[str, ...]
    players: int = 2
    #: For each table.
    deals: int = 100
    #: Only those set in the league file.
    options: Mapping[str, Any] = field(default_factory=dict)
    #: How many tables to choose. None: all.
    tables: int | None = None
    #: Bots that meet all the others, who do not meet each other. Empty: a round robin.
    gauntlet: tuple[str, ...] = ()
    #: A bot and the rating at which it is held.
    anchor: tuple[str, float] | None = None
    #: Empty: a plain league.
    stages: tuple[Stage, ...] = ()
    #: The best bots of the first stage, best first.
    seeds: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """The terms that hold for a whole league. Times are in seconds, memory in bytes."""

    move_time: float = 1.0
    time_bank: float = 5.0
    start_time: float = 30.0
    batch: int = 1024
    paired: bool = True
    memory: int = 2 * 2**30
    sandbox: Sandbox = "auto"
    #: How long the run waits for a remote bot that is away, once nothing else is left to play.
    remote_wait: float = 300.0
    #: Whether a sandboxed entry can load the built-in bots that are stronger than `random`.
    lend_builtins: bool = True


@dataclass(frozen=True)
class Contest:
    """The terms on which teams hand in their bots."""

    roster: Path | None = None
    #: When uploads end. It has a time zone.
    closes: datetime | None = None
    #: A team's uploads in any 24 hours.
    submissions_a_day: int = 20
    #: In bytes, as it is handed in.
    submission_size: int = 50 * 2**20


@dataclass(frozen=True)
class League:
    name: str
    boards: tuple[Board, ...]
    entries: tuple[Entry, ...]
    settings: Settings = Settings()
    seed: str | None = None
    #: The league file. None for a league that a command made up.
    path: Path | None = None
    contest: Contest | None = None
