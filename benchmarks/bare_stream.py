"""The ceiling that gRPC sets: a server and a bot process that exchange turns, with no game.

Both ends use the same kinds of gRPC as the platform: an asyncio server and a blocking client.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from queue import SimpleQueue
from typing import Any

import grpc

from arena_games.match import Match
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2, arena_pb2_grpc

_WARM_UP_EXCHANGES = 200


def bare_rate(turns_a_message: int, seconds: float) -> float:
    """Decisions a second over one stream. Each turn carries a decision of typical size."""
    return asyncio.run(_serve(turns_a_message, seconds))


async def _serve(turns_a_message: int, seconds: float) -> float:
    match = Match(game_class("hanamikoji")(), b"bare")
    for _ in range(6):
        match.play(0)
    decision = match.game.codec.encode_decision(match.view(match.seat), match.legal_actions)
    rate: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    async def exchange(context: Any) -> None:
        response = arena_pb2.PlayResponse()
        for turn_id in range(turns_a_message):
            response.turns.add(turn_id=turn_id, action_count=1).decision.value = decision
        await context.write(response)
        assert len((await context.read()).moves) == turns_a_message

    class Service(arena_pb2_grpc.ArenaServiceServicer):
        async def Play(self, _requests: Any, context: Any) -> None:  # type: ignore[override]
            for _ in range(_WARM_UP_EXCHANGES):
                await exchange(context)
            started, exchanges = time.monotonic(), 0
            while time.monotonic() - started < seconds:
                await exchange(context)
                exchanges += 1
            rate.set_result(exchanges * turns_a_message / (time.monotonic() - started))

    with tempfile.TemporaryDirectory() as folder:
        server, address = grpc.aio.server(), f"unix://{folder}/socket"
        arena_pb2_grpc.add_ArenaServiceServicer_to_server(Service(), server)
        server.add_insecure_port(address)
        await server.start()
        bot = subprocess.Popen([sys.executable, "-P", __file__, address])
        await rate
        await asyncio.to_thread(bot.wait)
        await server.stop(None)
    return rate.result()


def _answer(address: str) -> None:
    requests: SimpleQueue[arena_pb2.PlayRequest | None] = SimpleQueue()
    with grpc.insecure_channel(address) as channel:
        for response in arena_pb2_grpc.ArenaServiceStub(channel).Play(iter(requests.get, None)):
            moves = [
                arena_pb2.Move(turn_id=turn.turn_id, action_index=0) for turn in response.turns
            ]
            requests.put(arena_pb2.PlayRequest(moves=moves))
    requests.put(None)


if __name__ == "__main__":
    _answer(sys.argv[1])
