"""All that a host needs to know to run a bot on one board."""

from dataclasses import dataclass, field
from typing import Literal

from arena_server.clock import Clocks
from arena_tournament.league.model import Grants

MOST_PROCESSES = 64
MOST_THREADS = 1024
SCRATCH_BYTES = 256 * 2**20


@dataclass(frozen=True)
class BotSpec:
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


def size_text(size: int) -> str:
    return f"{size / 2**30:g} GB" if size % 2**30 == 0 else f"{size / 2**20:.0f} MB"
