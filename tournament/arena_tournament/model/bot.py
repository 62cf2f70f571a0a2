"""A bot on a board, and how it is launched."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from arena_server.clock import Clocks
from arena_tournament.model.league import Entry, Grants, Settings
from arena_tournament.model.version import BotVersion


@dataclass(frozen=True)
class LaunchSpec:
    """All that a host needs to know to run a bot on one board."""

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
    #: False: its sandbox lacks the built-in bots but `random`. Always true of a built-in bot.
    lend_builtins: bool = True
    #: Its parameters' values, as a JSON object.
    params: str = "{}"

    @property
    def remote(self) -> bool:
        return not self.command

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """Reads a spec back from JSON, without its variables' values."""
        grants: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in fields["grants"].items()
        }
        clocks = fields["clocks"]
        typed: dict[str, Any] = {
            "command": tuple(fields["command"]),
            "clocks": Clocks(**clocks) if isinstance(clocks, dict) else Clocks(*clocks),
            "grants": Grants(**grants),
            "environment": (),
        }
        return cls(**fields | typed)


class Bot(NamedTuple):
    """A bot on one board."""

    version: BotVersion
    spec: LaunchSpec


def clocks_of(entry: Entry, settings: Settings) -> Clocks:
    grants = entry.grants
    time_bank = settings.time_bank if grants.time_bank is None else grants.time_bank
    return Clocks(grants.move_time or settings.move_time, time_bank)
