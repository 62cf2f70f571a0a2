"""A bot on a board: the version that results belong to, and how it is launched."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from arena_server.clock import Clocks
from arena_tournament.model.league import Grants


@dataclass(frozen=True)
class BotVersion:
    """One version of a bot, with what the league granted it."""

    name: str
    version: str
    #: Only the grants that were given.
    grants: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LaunchSpec:
    name: str
    game: str
    #: Empty for a remote bot.
    command: tuple[str, ...]
    #: The version of its files, if it has any.
    snapshot: str | None
    clocks: Clocks
    start_time: float
    memory: int
    protocol: Literal["grpc", "stdio"] = "grpc"
    grants: Grants = field(default_factory=Grants)
    #: The granted variables with their values, which may be secrets.
    environment: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def remote(self) -> bool:
        return not self.command


class Bot(NamedTuple):
    """A bot on one board."""

    entrant: BotVersion
    spec: LaunchSpec
