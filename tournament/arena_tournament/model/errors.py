"""Errors that are shown to the user as a sentence, without a traceback."""


class ArenaError(Exception):
    """The work could not be done."""

    exit_status = 1


class InputError(ArenaError):
    """A file or an argument is wrong."""

    exit_status = 2
