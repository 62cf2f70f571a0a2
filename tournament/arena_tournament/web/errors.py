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


class SignInError(InputError):
    """The request needs a team, and names none."""


class RefusedError(InputError):
    """The team is known, but may not do this now."""


class TooLargeError(InputError):
    pass


class TooOftenError(InputError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        #: Until it may be tried again.
        self.seconds = seconds


#: The first that fits.
_STATUS_AND_HEADING = {
    SignInError: (401, "Sign in first"),
    RefusedError: (403, "That is not possible now"),
    NotFoundError: (404, "Not found"),
    OutOfTurnError: (409, "Not your turn"),
    TooLargeError: (413, "Too large"),
    TooOftenError: (429, "Too many requests"),
    InputError: (400, "That request cannot be met"),
    BusyError: (503, "No table is free"),
    ArenaError: (500, "These results cannot be read"),
}


def status_and_heading(error: Exception) -> tuple[int, str]:
    return next(found for kind, found in _STATUS_AND_HEADING.items() if isinstance(error, kind))


def headers_of(error: Exception) -> dict[str, str]:
    if isinstance(error, TooOftenError):
        return {"Retry-After": str(error.seconds)}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, SignInError) else {}
