"""A build's failure that is a registry's doing."""

from arena_tournament.launch.machine import MachineError


class RegistryError(MachineError):
    def __init__(self, message: str, observed: bool) -> None:
        super().__init__(message)
        #: False if only the build's own output says so, which its author could have written.
        self.observed = observed
