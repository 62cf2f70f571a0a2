"""Lets a league's remote bots in, and knows which of them are there."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from arena_server.tickets import Ticket, Tickets
from arena_server.visitor import VisitingConnection
from arena_tournament.model.bot import clocks_of
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import League
from arena_tournament.remote.endpoint import Endpoint
from arena_tournament.remote.invitations import Invitations
from arena_tournament.remote.listener import Listener, Patience
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify


class RemoteOptions(NamedTuple):
    endpoint: Endpoint
    #: The bots whose tokens are to be replaced.
    new_tokens: Sequence[str] = ()
    tokens_out: Path | None = None

    def reception(self, league: League, folder: Path) -> "Reception":
        self.endpoint.check_free()
        return Reception(league, folder, self)

    def invite(self, league: League, folder: Path) -> None:
        """Issues the tokens and the certificate ahead of the league."""
        if not self.endpoint.dialled(self.endpoint.listen.port).port:
            raise InputError("--tokens-only needs the port that bots will dial, not port 0")
        with StoreWriter(folder, league.name):
            reception = Reception(league, folder, self)
            if not reception.invitations.uninvited:
                notify("Every remote bot has its token. To replace one, add --new-token NAME.")
            reception.invite()


class Reception:
    """A league's port and tokens. The caller holds the lock of the results `folder`."""

    def __init__(
        self, league: League, folder: Path, options: RemoteOptions, patience: Patience | None = None
    ) -> None:
        entries = [entry for entry in league.entries if entry.remote]
        self._games = {
            entry.name: sorted({board.game for board in league.boards if entry.name in board.bots})
            for entry in entries
        }
        clocks = [clocks_of(entry, league.settings) for entry in entries]
        self.invitations = Invitations(
            folder, list(self._games), options.new_tokens, options.tokens_out
        )
        self.listener = Listener(
            options.endpoint, folder / "tls", patience or Patience.under(clocks)
        )
        self.wait = league.settings.remote_wait
        #: What must stay out of the bots' snapshots.
        self.secret_files = [
            file.resolve()
            for file in (options.tokens_out, *(options.endpoint.tls_files or ()))
            if file
        ]
        self.tickets: dict[str, Ticket] = {}
        #: Called when a bot may have become ready for a match.
        self.on_ready: Callable[[], None] = lambda: None
        self._dismissed: set[str] = set()

    def invite(self) -> dict[str, str]:
        return self.invitations.issue(self.listener.variables)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        silence = self.listener.patience.longest_silence
        tickets = Tickets(lambda hello: VisitingConnection(hello, silence, lambda: self.on_ready()))
        async with self.listener.open(tickets.admit):
            hashes = self.invite()
            for bot, games in self._games.items():
                self.tickets[bot] = tickets.issue(hashes[bot], games)
            notify(f"Remote bots can connect: {self.listener.variables()}")
            watches = [asyncio.create_task(self._watch(bot)) for bot in self.tickets]
            try:
                yield
            finally:
                for watch in watches:
                    watch.cancel()

    def ready(self) -> dict[str, VisitingConnection]:
        """The bots that could start a match, if they are not in one."""
        return {
            bot: connection
            for bot, ticket in self.tickets.items()
            if isinstance(connection := ticket.connection, VisitingConnection) and connection.ready
        }

    def dismiss(self, bot: str) -> None:
        """Ends the bot's stream with OK, now and whenever it comes back."""
        self._dismissed.add(bot)
        if connection := self.tickets[bot].connection:
            connection.close()

    async def _watch(self, bot: str) -> None:
        while True:
            connection = await self.tickets[bot].arrival()
            if bot in self._dismissed:
                connection.close()
                continue
            notify(f"{bot} has connected.")
            self.on_ready()
            await connection.closed.wait()
            if bot not in self._dismissed:
                notify(f"{bot} {connection.offence or 'has disconnected'}. Its tables wait.")
