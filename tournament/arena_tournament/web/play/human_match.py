"""One match of a person against launched bots. The person's seat is a gRPC client like theirs."""

import asyncio
import secrets
from contextlib import suppress
from time import monotonic
from typing import Any

import grpc

from arena_games.chance import KeyedLuck
from arena_games.record import Record
from arena_proto.v1 import arena_pb2, arena_pb2_grpc
from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.table import play_table
from arena_server.tasks import task_group
from arena_tournament.hosting.bots import conditions_of
from arena_tournament.hosting.host import Host
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Settings
from arena_tournament.model.match import StoredMatch
from arena_tournament.text.terminal import notify
from arena_tournament.web.errors import NotFoundError, OutOfTurnError
from arena_tournament.web.play.opponents import NO_CLOCK
from arena_tournament.web.play.scene import Scene, SceneMaker
from arena_tournament.web.play.setup import Setup
from arena_tournament.web.review import for_others

_CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]


class HumanMatch:
    """A person's match, which begins at once on the running event loop."""

    def __init__(self, setup: Setup, deal_key: bytes) -> None:
        self.setup = setup
        self.last_used = monotonic()
        self._maker = SceneMaker(setup)
        self._scene = self._maker.waiting
        self._finished: StoredMatch | None = None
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

    def finished(self) -> StoredMatch:
        """The whole match, which holds every secret and so is given only once it is over."""
        if self._finished is None:
            raise NotFoundError("a match has a replay only once it is over")
        self.last_used = monotonic()
        return self._finished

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
            async with Host(self.setup.host_settings) as host, task_group() as tasks:
                for archive in {other.bot.archive for other in self.setup.opponents}:
                    if archive:
                        await asyncio.to_thread(host.add_snapshot, archive)
                token, person = host.invite(self.setup.game.name, NO_CLOCK)
                with host.players([other.bot.spec for other in self.setup.opponents]) as bots:
                    seat = self.setup.seat
                    players: list[Player] = [*bots[:seat], person, *bots[seat:]]
                    luck = KeyedLuck(deal_key, "\0seeds")
                    seeds = [luck.randrange(2**32) for _ in players]
                    game = self.setup.game
                    seated = SeatedMatch(secrets.token_hex(8), game, deal_key, players, seeds)
                    tasks.create_task(self._play_as_person(host.address, token, seated))
                    await person.connect()
                    await play_table([seated], 1, lambda _: None)
        except Exception as error:
            notify(f"A person's match stopped: {error!r}")
            if self.live:
                self._show(self._maker.of_stop("The referee failed. Its terminal says why."))

    async def _play_as_person(self, address: str, token: str, seated: SeatedMatch) -> None:
        async with grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS) as channel:
            # The generated types know only blocking channels.
            stub: Any = arena_pb2_grpc.ArenaServiceStub(channel)
            stream = stub.Play()
            await stream.write(arena_pb2.PlayRequest(hello=arena_pb2.Hello(token=token)))
            async for response in stream:
                for turn in response.turns:
                    so_far = self._as_stored(seated, over=False)
                    self._show(await asyncio.to_thread(self._maker.of_turn, turn, so_far))
                    index = await self._answers.get()
                    move = arena_pb2.Move(turn_id=turn.turn_id, action_index=index)
                    await stream.write(arena_pb2.PlayRequest(moves=[move]))
                if response.ended:
                    end, whole = response.ended[0], self._as_stored(seated, over=True)
                    scene = await asyncio.to_thread(self._maker.of_end, end, whole)
                    self._finished = for_others(whole)
                    self._show(scene)
                    return
        raise ConnectionError("the referee ended the stream in mid-match")

    def _as_stored(self, seated: SeatedMatch, over: bool) -> StoredMatch:
        """The match so far, in the form that replays are made of."""
        match, game = seated.match, self.setup.game
        record = seated.record if over else Record([*match.moves], (), None, (*match.faults,))
        board = Board(game.name, game.name, (), game.players, options=game.options)
        return StoredMatch(
            seated.id,
            seated.id,
            conditions_of(board, Settings(), None),
            self.setup.players,
            (),
            record,
            sandboxed=False,
            current=True,
            diagnoses={n: seat.diagnosis for n, seat in enumerate(seated.seats) if seat.diagnosis},
        )
