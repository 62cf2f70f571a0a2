"""One match of a person against launched bots. The person's seat is a gRPC client like theirs."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

import grpc

from arena_proto.v1 import arena_pb2, arena_pb2_grpc
from arena_server.clock import Clocks
from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.table import play_table
from arena_server.tasks import task_group
from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, Settings
from arena_tournament.text.terminal import notify
from arena_tournament.web.errors import OutOfTurnError
from arena_tournament.web.play.scene import Scene, SceneMaker
from arena_tournament.web.play.setup import PERSON, Setup

_NO_CLOCK = Clocks(None)
_CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]


class HumanMatch:
    """A person's match, which begins at once on the running event loop."""

    def __init__(self, setup: Setup, deal_key: bytes) -> None:
        self.setup = setup
        self.last_used = monotonic()
        self._maker = SceneMaker(setup)
        self._scene = self._maker.waiting
        self._ready = asyncio.Event()
        self._answers: asyncio.Queue[int] = asyncio.Queue()
        self._task = asyncio.create_task(self._run(deal_key))

    @property
    def live(self) -> bool:
        return self._scene.state in ("waiting", "your_turn")

    async def scene(self, patience: float) -> Scene:
        """Waits so many seconds, at most, for the bots to have moved."""
        self.last_used = monotonic()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ready.wait(), patience)
        return self._scene

    def play(self, turn: int, action: int) -> None:
        if turn != self._scene.turn:
            raise OutOfTurnError(f"turn {turn} is not open")
        if not 0 <= action < len(self._scene.actions):
            raise InputError(f"the actions are 0 to {len(self._scene.actions) - 1}, not {action}")
        self._scene = self._maker.waiting
        self._ready.clear()
        self._answers.put_nowait(action)

    async def close(self) -> None:
        # After the last move the host is closing already, and must not be interrupted in that.
        if self.live:
            self._show(self._maker.of_stop("The table was closed."))
            self._task.cancel()
        await asyncio.wait([self._task])

    def _show(self, scene: Scene) -> None:
        self._scene = scene
        self._ready.set()

    async def _run(self, deal_key: bytes) -> None:
        try:
            async with Host(HostSettings()) as host, task_group() as tasks:
                token, person = host.invite(self.setup.game.name, _NO_CLOCK)
                tasks.create_task(self._play_as_person(host.address, token))
                await self._referee(host, person, deal_key)
        except Exception as error:
            notify(f"A person's match stopped: {error!r}")
            if self.live:
                self._show(self._maker.of_stop("The referee failed. Its terminal says why."))

    async def _referee(self, host: Host, person: Player, deal_key: bytes) -> None:
        game, opponent, seat, _ = self.setup
        entries = [Entry(name, builtin=opponent) for name in self.setup.names if name != PERSON]
        specs = [bot_of(entry, game.name, Settings()).spec for entry in entries]
        with host.players([replace(spec, clocks=_NO_CLOCK) for spec in specs]) as bots:
            players: list[Player] = [*bots[:seat], person, *bots[seat:]]
            seeds = [secrets.randbits(32) for _ in players]
            await person.connect()
            match = SeatedMatch(secrets.token_hex(8), game, deal_key, players, seeds)
            await play_table([match], 1, lambda _: None)

    async def _play_as_person(self, address: str, token: str) -> None:
        async with grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS) as channel:
            # The generated types know only blocking channels.
            stub: Any = arena_pb2_grpc.ArenaServiceStub(channel)
            stream = stub.Play()
            await stream.write(arena_pb2.PlayRequest(hello=arena_pb2.Hello(token=token)))
            async for response in stream:
                for turn in response.turns:
                    self._show(self._maker.of_turn(turn))
                    index = await self._answers.get()
                    move = arena_pb2.Move(turn_id=turn.turn_id, action_index=index)
                    await stream.write(arena_pb2.PlayRequest(moves=[move]))
                if response.ended:
                    self._show(self._maker.of_end(response.ended[0]))
                    return
        raise ConnectionError("the referee ended the stream in mid-match")
