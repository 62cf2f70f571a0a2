"""The gRPC client under every Python bot."""

import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from queue import SimpleQueue

import grpc

from arena_bots.strategy import AnyTurn, Bot, Strategy, as_bot, index_of
from arena_bots.turn import Turn
from arena_proto.v1 import arena_pb2, arena_pb2_grpc

_CHANNEL_OPTIONS = [
    # A proxy in the environment would capture even loopback.
    ("grpc.enable_http_proxy", 0),
    # A bot is paused outside its turns, so a ping of its own could time out unread.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", -1),
]
_LONGEST_ERROR = 500


def run(
    strategy: Strategy | Bot,
    *,
    name: str | None = None,
    games: Sequence[str] = (),
    max_batch: int = 1024,
    address: str | None = None,
    token: str | None = None,
) -> None:
    """Plays until the server ends the stream. An exception in the strategy costs that one match.

    `address` and `token` default to the variables ARENA_ADDRESS and ARENA_TOKEN.
    """
    address = address or os.environ.get("ARENA_ADDRESS")
    if not address:
        sys.exit(
            "This bot has no server. Try it with `tournament check`, or start `tournament serve` "
            "and set ARENA_ADDRESS to the address that it prints."
        )
    hello = arena_pb2.Hello(
        name=name or Path(sys.argv[0]).stem,
        token=token or os.environ.get("ARENA_TOKEN", ""),
        games=games,
        max_batch=max_batch,
    )
    try:
        with grpc.insecure_channel(address, _CHANNEL_OPTIONS) as channel:
            _play(channel, hello, as_bot(strategy))
    except grpc.RpcError as error:
        sys.exit(f"The server at {address} ended the game: {error.code().name}: {error.details()}")


def _play(channel: grpc.Channel, hello: arena_pb2.Hello, bot: Bot) -> None:
    requests: SimpleQueue[arena_pb2.PlayRequest | None] = SimpleQueue()
    requests.put(arena_pb2.PlayRequest(hello=hello))
    try:
        for response in arena_pb2_grpc.ArenaServiceStub(channel).Play(iter(requests.get, None)):
            for end in response.ended:
                try:
                    bot.match_ended(end)
                except Exception:
                    traceback.print_exc()
            if response.turns:
                requests.put(_answer(bot, list(response.turns)))
    finally:
        requests.put(None)


def _answer(bot: Bot, messages: Sequence[arena_pb2.Turn]) -> arena_pb2.PlayRequest:
    request = arena_pb2.PlayRequest()
    add_move = request.moves.add
    turns: list[AnyTurn] = list(map(Turn, messages))
    for message, turn, choice in zip(messages, turns, bot.choose_all(turns), strict=True):
        move = add_move()
        move.turn_id = message.turn_id
        try:
            move.action_index = index_of(turn, choice)
        except Exception as error:
            print(f"In match {turn.match_id}:", file=sys.stderr)
            traceback.print_exception(error)
            text = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
            move.error = text.encode(errors="replace").decode()
    return request
