"""Many bots at once on the practice server: `python -m benchmarks.crowd`.

Each bot has a connection of its own. None makes its first move before all have connected.
"""

import argparse
import asyncio
import random
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from time import monotonic

import grpc
import psutil

from arena_proto.v1 import arena_pb2

_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


@dataclass
class Tally:
    #: Counted once for each connected bot that played in them.
    matches: int = 0
    decisions: int = 0
    faults: int = 0
    seconds: float = 0.0


async def play_crowd(address: str, bots: int) -> Tally:
    """Until the server has ended every stream."""
    tally, everyone = Tally(), asyncio.Barrier(bots)

    async def play(number: int) -> None:
        rng = random.Random(number)
        async with grpc.aio.insecure_channel(address, _OPTIONS) as channel:
            await channel.channel_ready()
            await everyone.wait()
            call = channel.stream_stream(
                "/arena_proto.v1.ArenaService/Play",
                arena_pb2.PlayRequest.SerializeToString,
                arena_pb2.PlayResponse.FromString,
            )()
            await call.write(arena_pb2.PlayRequest(hello=arena_pb2.Hello(name=f"bot {number}")))
            await everyone.wait()
            async for response in call:
                tally.matches += len(response.ended)
                tally.faults += sum(len(end.faults) for end in response.ended)
                for turn in response.turns:
                    tally.decisions += 1
                    index = rng.randrange(turn.action_count)
                    move = arena_pb2.Move(turn_id=turn.turn_id, action_index=index)
                    await call.write(arena_pb2.PlayRequest(moves=[move]))

    started = monotonic()
    await asyncio.gather(*map(play, range(bots)))
    tally.seconds = monotonic() - started
    return tally


def measure(bots: int, flags: Sequence[str]) -> bool:
    command = [str(Path(sys.executable).with_name("tournament")), "serve", *flags]
    with subprocess.Popen(
        [*command, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().decode().strip().removeprefix("ARENA_ADDRESS=")
            # Results that nobody reads would fill the pipe and stop the server.
            Thread(target=server.stdout.read, daemon=True).start()
            tally = asyncio.run(play_crowd(address, bots))
            memory = psutil.Process(server.pid).memory_info().rss
        finally:
            server.terminate()
    print(
        f"{bots} bots, serve {' '.join(flags)}: {tally.matches:,} results, {tally.faults} faults, "
        f"{tally.decisions:,} of their decisions in {tally.seconds:.1f} s; server {memory >> 20} MB"
    )
    return not tally.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--matches", default="10")
    arguments = parser.parse_args()
    flags = ["--matches", arguments.matches]
    sound = [
        measure(arguments.bots, flags),
        measure(arguments.bots, [*flags, "--opponent", "builtin:greedy"]),
    ]
    sys.exit(not all(sound))


if __name__ == "__main__":
    main()
