"""A Hanamikoji bot without the SDK: only grpcio, and the code generated from the .proto files."""

import os
from queue import SimpleQueue

import grpc

from arena_proto.hanamikoji.v1 import hanamikoji_pb2 as game
from arena_proto.v1 import arena_pb2, arena_pb2_grpc


def choose(decision: game.Decision) -> int:
    """Keeps the cards of the most charming geishas, and parts with the others."""
    values = []
    for action in decision.legal_actions:
        charm = sum(decision.observation.charm[card] for card in action.cards)
        values.append(charm if action.kind in (game.KIND_SECRET, game.KIND_TAKE) else -charm)
    return values.index(max(values))


def answer(turn: arena_pb2.Turn) -> arena_pb2.Move:
    try:
        index = choose(game.Decision.FromString(turn.decision.value))
    except Exception as error:
        return arena_pb2.Move(turn_id=turn.turn_id, error=repr(error))
    return arena_pb2.Move(turn_id=turn.turn_id, action_index=index)


def main() -> None:
    token = os.environ.get("ARENA_TOKEN", "")
    hello = arena_pb2.Hello(name="raw_grpc", token=token, games=["hanamikoji"], max_batch=64)
    requests: SimpleQueue[arena_pb2.PlayRequest | None] = SimpleQueue()
    requests.put(arena_pb2.PlayRequest(hello=hello))
    options = [("grpc.enable_http_proxy", 0), ("grpc.http2.bdp_probe", 0)]
    with grpc.insecure_channel(os.environ["ARENA_ADDRESS"], options) as channel:
        for response in arena_pb2_grpc.ArenaServiceStub(channel).Play(iter(requests.get, None)):
            if response.turns:
                requests.put(arena_pb2.PlayRequest(moves=map(answer, response.turns)))


if __name__ == "__main__":
    main()
