"""A setting of a bot, which its bot.yaml declares."""

import json
from collections.abc import Iterable
from typing import NamedTuple

#: As `arena_bots.parameters` has it. Importing that would make every command load gRPC.
Value = bool | int | float | str


class Parameter(NamedTuple):
    name: str
    #: Its type is that of every value: an int is a whole number, and a float any number.
    default: Value
    #: What the bot plays with.
    value: Value
    least: float | None = None
    most: float | None = None

    @property
    def has_range(self) -> bool:
        return self.least is not None and self.most is not None and self.least < self.most


def values_json(parameters: Iterable[Parameter]) -> str:
    """Writes the values as a bot gets them. Equal values give equal text."""
    return json.dumps({p.name: p.value for p in parameters}, sort_keys=True)


def values_text(parameters: Iterable[Parameter]) -> str:
    """Writes the values as they follow a bot in a command: `greed=0.8,depth=2`."""
    return ",".join(f"{p.name}={value_text(p.value)}" for p in parameters)


def value_text(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value)
