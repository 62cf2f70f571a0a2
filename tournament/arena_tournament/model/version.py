"""A version of a bot, which is what results belong to."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class BotVersion:
    """One version of a bot, with what the league granted it."""

    #: The name that is shown.
    name: str = field(compare=False)
    version: str
    #: Only the grants that were given.
    grants: dict[str, Any] = field(default_factory=dict)
    #: What results and deals know the bot by, whatever it is called. Default: its name.
    identity: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "identity", self.identity or self.name)
