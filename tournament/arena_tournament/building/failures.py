"""The ways in which a build fails."""

from collections.abc import Sequence

from arena_tournament.launch.machine import MachineError
from arena_tournament.model.errors import ArenaError


class BuildError(ArenaError):
    """The bot is to blame. `quoted` is the end of the output, unless that has been shown."""

    def __init__(self, bot: str, reason: str, quoted: Sequence[str] = ()) -> None:
        super().__init__("\n  ".join([f"{bot} was not built: {reason}", *quoted]))
        self.reason, self.quoted = reason, quoted


class LimitError(BuildError):
    """The build was ended at a limit."""


class RegistryError(MachineError):
    """A package registry, or the proxy on the way to it, is to blame."""

    def __init__(self, message: str, certain: bool) -> None:
        super().__init__(message)
        #: False if the build may have failed for a reason of its own as well.
        self.certain = certain
        self.quoted: Sequence[str] = ()
