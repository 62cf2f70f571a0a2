"""The practice server's token, which all its bots share."""

import sys
from pathlib import Path

from arena_server.tickets import new_token
from arena_tournament.model.errors import InputError
from arena_tournament.store.private import owner_only
from arena_tournament.text.terminal import notify

_SHORTEST = 16


def token_for_terminal() -> str:
    if not sys.stdout.isatty():
        raise InputError(
            "--token would show the token, but this output is not a terminal and may be a log. "
            "Name a file for it with --token-file FILE."
        )
    return new_token()


def token_in_file(file: Path) -> str:
    """Makes the file, with a new token, if there is none."""
    try:
        if not file.exists():
            with open(file, "x", opener=owner_only) as made:
                print(new_token(), file=made)
            notify(f"A new token is in {file}.")
        with file.open(errors="replace") as opened:
            words = opened.read(4096).split()
    except OSError as error:
        raise InputError(f"--token-file: cannot use {file}: {error.strerror}") from error
    if len(words) != 1 or len(words[0]) < _SHORTEST or not words[0].isascii():
        raise InputError(
            f"--token-file: {file} must hold one token of {_SHORTEST} or more ASCII characters. "
            "Name a file that does not exist, and one is made."
        )
    return words[0]
