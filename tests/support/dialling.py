"""Clients that dial a server by themselves, and commands that they can dial."""

import asyncio
import os
import shlex
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path

import grpc

from arena_proto.v1 import arena_pb2, arena_pb2_grpc
from support.command import TOURNAMENT

PATIENCE = 180
_NUMBERS = count()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


def variables_in(line):
    return dict(word.split("=", 1) for word in shlex.split(line))


class Running:
    """A process whose output can be read while it runs."""

    def __init__(self, process, out, err):
        self.process, self._out, self._err = process, out, err

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def expect(self, text, times=1):
        def seen():
            return (self.out + self.err).count(text) >= times

        wait_until(lambda: seen() or self.process.poll() is not None)
        assert seen(), self.out + self.err

    def ends_with(self, status):
        assert self.process.wait(PATIENCE) == status, self.out + self.err
        assert "Traceback" not in self.err, self.err
        return self


@contextmanager
def started(folder, *command, **variables):
    out, err = (folder / f"{next(_NUMBERS)}.{stream}" for stream in ("out", "err"))
    own = {name: value for name, value in os.environ.items() if not name.startswith("ARENA_")}
    with (
        out.open("w") as stdout,
        err.open("w") as stderr,
        subprocess.Popen(
            [*map(str, command)], cwd=folder, env=own | variables, stdout=stdout, stderr=stderr
        ) as process,
    ):
        try:
            yield Running(process, out, err)
        finally:
            process.kill()


@contextmanager
def serving(folder, *flags, listen="127.0.0.1:0"):
    """`tournament serve` with generous clocks, and the variables that it prints."""
    league = folder / "terms.yaml"
    if not league.exists():
        games = "[{game: hanamikoji}, {game: three_little_pigs, players: 3}]"
        league.write_text(f"move_time: 90s\nstart_time: 120s\ngames: {games}\nbots: [{{path: x}}]")
    flags = ("--league", league, "--listen", listen, *flags)
    with started(folder, TOURNAMENT, "serve", *flags) as server:
        server.expect("ARENA_ADDRESS=")
        yield server, variables_in(server.out.splitlines()[0])


def by_hand(folder, name="ada", on_turn="pass", **variables):
    """A bot on the Python SDK, started as its author would."""
    (folder / f"{name}.py").write_text(
        "import os, signal, time\nfrom arena_bots import run\nturns = []\n"
        f"def choose(turn):\n    turns.append(turn)\n    {on_turn}\n"
        "    return turn.rng.choice(turn.legal_actions)\nrun(choose)\n"
    )
    return started(folder, sys.executable, f"{name}.py", **variables)


class Caller:
    """One stream, driven step by step."""

    def __init__(self, call):
        self.call, self.turns, self.ends = call, [], []

    async def send(self, **fields):
        await self.call.write(arena_pb2.PlayRequest(**fields))

    async def turn(self):
        """The next turn, or None when the stream has ended with OK."""
        while (response := await asyncio.wait_for(self.call.read(), PATIENCE)) != grpc.aio.EOF:
            self.ends += response.ended
            if response.turns:
                self.turns += response.turns
                return response.turns[0]
        return None

    async def answer(self, turn):
        move = arena_pb2.Move(turn_id=turn.turn_id, action_index=turn.seed % turn.action_count)
        await self.send(moves=[move])

    async def play(self):
        while turn := await self.turn():
            await self.answer(turn)
        return self.ends

    async def refusal(self):
        return await asyncio.wait_for(self.call.code(), PATIENCE), await self.call.details()


@asynccontextmanager
async def calling(variables, hello=True, **fields):
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    address = variables["ARENA_ADDRESS"]
    if "ARENA_CA" in variables:
        roots = grpc.ssl_channel_credentials(Path(variables["ARENA_CA"]).read_bytes())
        channel = grpc.aio.secure_channel(address, roots, options)
    else:
        channel = grpc.aio.insecure_channel(address, options)
    async with channel:
        caller = Caller(arena_pb2_grpc.ArenaServiceStub(channel).Play())
        await caller.call.wait_for_connection()
        if hello:
            fields = {"token": variables.get("ARENA_TOKEN", ""), **fields}
            await caller.send(hello=arena_pb2.Hello(**fields))
        try:
            yield caller
        finally:
            # An older gRPC leaves a call open when its channel closes, unless a task awaits it.
            caller.call.cancel()
