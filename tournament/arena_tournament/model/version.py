"""A version of a bot, which is what results belong to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from arena_tournament.model.parameter import Parameter, values_json

_PARAMS_MARK = "+"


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


def version_with(snapshot: str, parameters: Sequence[Parameter], key: bytes) -> str:
    """Names the version of a bot's files with these values.

    A version is published, and tuned values are their author's work, so it has only their digest.
    That is made under a `key` which only the files give, or anyone could try values until one fits.
    """
    digest = blake2b(values_json(parameters).encode(), digest_size=6, key=key)
    return f"{snapshot}{_PARAMS_MARK}{digest.hexdigest()}"


def without_params(version: str) -> str:
    """The part of an unnumbered version that names the bot's files."""
    return version.partition(_PARAMS_MARK)[0]
