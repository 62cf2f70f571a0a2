"""Runs the lobby on a port, with the server's own bot launched as in a league."""

import asyncio
import hmac
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from arena_server.connection import Connection
from arena_server.discovery import add_discovery
from arena_server.lobby import Lobby, Opponents, Room
from arena_server.player import CannotStartError
from arena_server.sharing import SharedBot
from arena_server.tickets import bad_token, hash_token
from arena_tournament.authoring.build import build_for
from arena_tournament.authoring.host import authors_host
from arena_tournament.authoring.practice.commentary import Commentary
from arena_tournament.authoring.practice.setup import Practice
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.confinement import worth_a_warning
from arena_tournament.launch.linux import usable_cores
from arena_tournament.launch.withheld import with_withheld_note
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry
from arena_tournament.remote.endpoint import Endpoint
from arena_tournament.remote.listener import Listener, Patience
from arena_tournament.text.terminal import notify

#: Beside leagues' results, which no launched bot is given.
TLS_FOLDER = Path("results", "practice", "tls")


def serve_practice(
    practice: Practice, endpoint: Endpoint, token: str | None, show_token: bool
) -> None:
    """Runs the practice server until it is interrupted."""
    endpoint.check_free()
    listener = Listener(endpoint, TLS_FOLDER, Patience.under([practice.clocks]))
    if practice.opponent:
        build_for(practice.opponent, practice.settings, practice.league)
    asyncio.run(_serve(practice, listener, token, show_token))


async def _serve(
    practice: Practice, listener: Listener, token: str | None, show_token: bool
) -> None:
    rooms = [
        Room(game_class(board.game)(board.players, board.options), practice.clocks)
        for board in practice.boards
    ]

    def admit(hello: arena_pb2.Hello) -> Connection:
        if token and not hmac.compare_digest(hash_token(hello.token), hash_token(token)):
            raise bad_token(hello)
        return lobby.admit(hello)

    async with AsyncExitStack() as resources:
        if practice.opponent:
            await resources.enter_async_context(_opponent_in(rooms, practice.opponent, practice))
        lobby = Lobby(rooms, practice.matches, listener.patience.longest_silence, Commentary())
        await resources.enter_async_context(listener.open(admit, add_discovery))
        notify(f"{_offer(practice, rooms)} Ctrl+C stops the server. Start a bot with:")
        print(listener.variables(token if show_token else None), flush=True)
        await lobby.run()


@asynccontextmanager
async def _opponent_in(rooms: list[Room], entry: Entry, practice: Practice) -> AsyncIterator[None]:
    """Puts the server's own bot into each room.

    Each of its seats has a process for each core at most, started when first needed.
    """
    settings, league = practice.settings, practice.league
    async with authors_host(settings.sandbox, league) as host, AsyncExitStack() as loans:
        if entry.program and worth_a_warning(host.unconfined):
            notify(f"warning: {entry.name} runs WITHOUT the sandbox, because {host.unconfined}.")
        archive = host.install(entry, [TLS_FOLDER.resolve(), *filter(None, [league])])
        for room in rooms:
            spec = bot_of(entry, room.game.name, settings, archive).spec
            if practice.clocks.move_time is None:
                spec = replace(spec, clocks=practice.clocks)
            seats = [spec] * (room.game.players - 1)
            room.opponents = [
                Opponents(entry.name, [*map(SharedBot, loans.enter_context(loan))])
                for loan in (host.players(seats, lane) for lane in range(usable_cores()))
            ]
        await _keep_playable(rooms, entry, settings.lend_builtins)
        yield


async def _keep_playable(rooms: list[Room], entry: Entry, lend_builtins: bool) -> None:
    """Drops the rooms that the opponent cannot play in.

    Only its Hello tells which games a lone .py file plays.
    """
    problems = []
    for room in list(rooms):
        player = room.opponents[0].bots[0].player
        try:
            room.one_match_at_a_time = (await player.connect()).one_match_at_a_time
        except CannotStartError as error:
            message, log = player.explain(str(error))
            message = with_withheld_note(entry.program, lend_builtins, message, log)
            problems.append(f"{message}\n{log}".strip())
            rooms.remove(room)
    if not rooms:
        raise ArenaError(f"{entry.name} could not start: {problems[0]}")


def _offer(practice: Practice, rooms: list[Room]) -> str:
    games = " or ".join(f"{room.game.name} for {room.game.players}" for room in rooms)
    against = practice.opponent.name if practice.opponent else "each other"
    move_time, time_bank = practice.clocks
    clocks = f"{move_time:g} s a move and a bank of {time_bank:g} s" if move_time else "no clocks"
    return f"Bots play {against} at {games}, with {clocks}."
