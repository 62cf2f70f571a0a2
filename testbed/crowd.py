"""Connects many bots to a practice server at once.

Each bot has a connection of its own. None makes its first move before all have connected.
"""

import asyncio
import random
from dataclasses import dataclass
from time import monotonic

import grpc

from arena_proto.v1 import arena_pb2

_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


@dataclass
class Totals:
    #: Counted once for each connected bot that played in them.
    matches: int = 0
    decisions: int = 0
    faults: int = 0
    seconds: float = 0.0


async def play_crowd(address: str, bots: int) -> Totals:
    """Plays so many random bots at once, until the server has ended every stream."""
    totals, everyone = Totals(), asyncio.Barrier(bots)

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
                totals.matches += len(response.ended)
                totals.faults += sum(len(end.faults) for end in response.ended)
                for turn in response.turns:
                    totals.decisions += 1
                    index = rng.randrange(turn.action_count)
                    move = arena_pb2.Move(turn_id=turn.turn_id, action_index=index)
                    await call.write(arena_pb2.PlayRequest(moves=[move]))

    started = monotonic()
    await asyncio.gather(*map(play, range(bots)))
    totals.seconds = monotonic() - started
    return totals
