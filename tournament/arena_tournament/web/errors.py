"""Errors that have their own HTTP status."""

from arena_tournament.model.errors import ArenaError, InputError


class NotFoundError(InputError):
    pass


class UnreadableError(ArenaError):
    """The folder gives no review. `state` is "empty" or "unreadable"."""

    def __init__(self, state: str, message: str) -> None:
        super().__init__(message)
        self.state = state


class OutOfTurnError(InputError):
    """A move that answers no open turn, as from a second tab."""


class BusyError(ArenaError):
    pass
