"""Bots written for a test, played as real processes by a host without Ray."""

import asyncio
import textwrap

from arena_tournament.hosting.bots import bot_of, conditions_of
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.model.block import Block
from arena_tournament.model.league import Board, Entry, Grants, Program, Settings
from arena_tournament.store.packing import unpack

KEY = bytes(32)
RANDOM = Entry("random", builtin="random")


def sdk_bot(on_turn="pass", setup=""):
    """The source of a bot that runs `on_turn` and then plays as `random` does."""
    return (
        "import os, signal, subprocess, sys, threading, time\nfrom arena_bots import run\n"
        f"{textwrap.dedent(setup)}\ndef choose(turn):\n"
        f"{textwrap.indent(textwrap.dedent(on_turn), '    ')}\n"
        "    return turn.rng.choice(turn.legal_actions)\nrun(choose)\n"
    )


def raw_bot(on_turn):
    """The source of a bot without the SDK. `on_turn` may change `move` or use `outbox`."""
    return (
        "import os, queue, time, grpc\nfrom arena_proto.v1 import arena_pb2 as pb, arena_pb2_grpc\n"
        "outbox = queue.SimpleQueue()\n"
        "hello = pb.Hello(token=os.environ['ARENA_TOKEN'], max_batch=64)\n"
        "outbox.put(pb.PlayRequest(hello=hello))\n"
        "channel = grpc.insecure_channel(os.environ['ARENA_ADDRESS'])\n"
        "stub = arena_pb2_grpc.ArenaServiceStub(channel)\n"
        "for response in stub.Play(iter(outbox.get, None)):\n"
        "    moves = []\n"
        "    for turn in response.turns:\n"
        "        move = pb.Move(turn_id=turn.turn_id, action_index=0)\n"
        f"{textwrap.indent(textwrap.dedent(on_turn), ' ' * 8)}\n"
        "        moves.append(move)\n"
        "    if moves:\n"
        "        outbox.put(pb.PlayRequest(moves=moves))\n"
    )


def entry(folder, name, source, **grants):
    (folder / name).mkdir(parents=True)
    (folder / name / "bot.py").write_text(source)
    return Entry(
        name, program=Program(folder / name, ("python", "bot.py")), grants=Grants(**grants)
    )


def block_on(host, folder, entries, game="hanamikoji", deals=2, first=0, budget=None, **settings):
    settings = Settings(**{"move_time": 20.0, "start_time": 120.0, **settings})
    specs = []
    for bot in sorted(entries, key=lambda bot: bot.name):
        archive = bot.program and take_snapshot(bot.program, folder / "snapshots")
        if archive:
            host.add_snapshot(archive)
        specs.append(bot_of(bot, game, settings, archive).spec)
    conditions = conditions_of(Board(game, game, (), len(specs)), settings, "seed")
    numbers = range(first * len(specs), (first + deals) * len(specs))
    return Block(conditions, tuple(specs), KEY, numbers, settings.batch, budget=budget)


def play(folder, entries, sandbox="auto", hidden=(), **settings):
    """Returns the matches of one block, and the bots' logs."""

    async def main():
        async with Host(HostSettings(sandbox, hidden)) as host:
            return await host.play(block_on(host, folder, entries, **settings))

    result = asyncio.run(main())
    return list(unpack(result.packed)), result.logs


def faults_of(matches):
    return [fault for match in matches for fault in match.record.faults]
