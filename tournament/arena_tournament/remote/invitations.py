"""Remote bots' tokens: each is shown to the organiser once, and then known only by its hash."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from arena_server.tickets import hash_token, new_token
from arena_tournament.league.spelling import quoted, repaired_name, suggestion
from arena_tournament.model.errors import InputError
from arena_tournament.store.private import owner_only
from arena_tournament.store.tokens import read_token_hashes, write_token_hashes
from arena_tournament.text.terminal import notify

STANDARD_OUTPUT = Path("-")


class Invitations:
    """The remote bots' tokens.

    `renewed` bots get a new token. New tokens go to `out`, or else to a terminal.
    """

    def __init__(
        self, folder: Path, bots: Sequence[str], renewed: Sequence[str], out: Path | None
    ) -> None:
        self._folder, self._out = folder, out
        renewed = [repaired_name(name) for name in renewed]
        for name in renewed:
            if name not in bots:
                hint = suggestion(name, bots)
                raise InputError(f"--new-token: no remote bot is called {quoted(name)}{hint}")
        self._hashes = read_token_hashes(folder)
        self.uninvited = [bot for bot in bots if bot not in self._hashes or bot in renewed]
        if self.uninvited and out is None and not sys.stderr.isatty():
            raise InputError(
                f"a token for {', '.join(self.uninvited)} would be shown, but this output is not "
                "a terminal and may be a log. Name a file for it with --tokens-out FILE."
            )
        if self.uninvited and out not in (None, STANDARD_OUTPUT):
            self._append("")

    def issue(self, variables: Callable[[str], str]) -> dict[str, str]:
        """Makes the tokens that are lacking, and returns every bot's hash."""
        tokens = {bot: new_token() for bot in self.uninvited}
        if tokens:
            # Shown before it is stored: a hash of a token that nobody has would lock the bot out.
            self._show("".join(f"# {bot}\n{variables(token)}\n" for bot, token in tokens.items()))
            self._hashes |= {bot: hash_token(token) for bot, token in tokens.items()}
            write_token_hashes(self._folder, self._hashes)
            self.uninvited = []
        return self._hashes

    def _show(self, text: str) -> None:
        if self._out is None:
            notify(f"Give each remote bot's author its line. A token is shown only once.\n\n{text}")
        elif self._out == STANDARD_OUTPUT:
            print(text, end="", flush=True)
        else:
            self._append(text)
            notify(f"Give each remote bot's author its line of {self._out}, then delete the file.")

    def _append(self, text: str) -> None:
        """Adds to the file of tokens, which may hold some that are still to be handed out."""
        assert self._out
        try:
            with open(self._out, "a", encoding="utf-8", opener=owner_only) as file:
                if self._out.is_file():
                    os.fchmod(file.fileno(), 0o600)
                file.write(text)
        except OSError as error:
            raise InputError(f"--tokens-out: cannot write {self._out}: {error.strerror}") from error
