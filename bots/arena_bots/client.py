"""The gRPC client under every Python bot."""

import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from queue import SimpleQueue

import grpc

from arena_bots.by_hand import KEEPALIVE, plain, play_by_hand, tls_hint, tls_problem
from arena_bots.parameters import LAUNCHED_VARIABLE
from arena_bots.strategy import AnyTurn, Bot, Strategy, as_bot, index_of, raise_if_quitting
from arena_bots.turn import Turn
from arena_games.messages import LONGEST_NOTE
from arena_games.registry import PLAYING_VARIABLE, game_class
from arena_proto.v1 import arena_pb2, arena_pb2_grpc

_CHANNEL_OPTIONS = [
    # A proxy in the environment would capture even loopback.
    ("grpc.enable_http_proxy", 0),
    # A bot is paused outside its turns, so a ping of its own could time out unread.
    ("grpc.http2.bdp_probe", 0),
    # Without those pings the window would stay at 64 KB, which is less than a batch.
    ("grpc.http2.lookahead_bytes", 2**22),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", -1),
    # Or a new call would sit out the back-off of an earlier one that failed.
    ("grpc.use_local_subchannel_pool", 1),
]
_LONGEST_ERROR = 500
_MESSAGE_BYTES = 2**20
#: So many fit in a message, whatever they hold.
_MOVES_THAT_FIT = 256


def run(
    strategy: Strategy | Bot,
    *,
    name: str | None = None,
    games: Sequence[str] = (),
    max_batch: int = 1024,
    address: str | None = None,
    token: str | None = None,
    one_match_at_a_time: bool = False,
) -> None:
    """Plays until the server ends the stream. An exception in the strategy costs that one match.

    With `one_match_at_a_time`, the strategy may keep its match in global variables.

    `address` and `token` default to the variables ARENA_ADDRESS and ARENA_TOKEN. ARENA_CA (a PEM
    file to trust) or ARENA_TLS=1 switches TLS on. A bot that was started by hand prints each
    result, and dials a server that is away for ARENA_RECONNECT seconds.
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
        one_match_at_a_time=one_match_at_a_time,
    )
    if game := os.environ.get(PLAYING_VARIABLE):
        # Before Hello, or importing the rules would be charged to the first move.
        game_class(game)
    launched = LAUNCHED_VARIABLE in os.environ
    options = _CHANNEL_OPTIONS if launched else _CHANNEL_OPTIONS + KEEPALIVE
    # Or gRPC would log a broken line in its own words, beside ours.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    credentials = _credentials()

    def play(bot: Bot) -> None:
        with (
            grpc.secure_channel(address, credentials, options)
            if credentials
            else grpc.insecure_channel(address, options)
        ) as channel:
            _play(channel, hello, bot)

    try:
        if launched:
            play(as_bot(strategy))
        else:
            play_by_hand(play, as_bot(strategy), address)
    except grpc.RpcError as error:
        sys.exit(plain(_explain(error, address)))


def _credentials() -> grpc.ChannelCredentials | None:
    if not (file := os.environ.get("ARENA_CA")):
        return grpc.ssl_channel_credentials() if os.environ.get("ARENA_TLS") == "1" else None
    try:
        roots = Path(file).read_bytes()
    except OSError as error:
        sys.exit(f"Cannot read {file}, which ARENA_CA names: {error.strerror}.")
    if b"-----BEGIN CERTIFICATE-----" not in roots:
        sys.exit(f"{file}, which ARENA_CA names, holds no certificate in PEM.")
    return grpc.ssl_channel_credentials(roots)


def _explain(error: grpc.RpcError, address: str) -> str:
    if problem := tls_problem(error):
        return f"Cannot use the server at {address}: {problem}."
    status = f"{error.code().name}: {error.details()}"
    if error.code() == grpc.StatusCode.UNAVAILABLE:
        return f"Cannot reach the server at {address}.{tls_hint(error)} ({status})"
    return f"The server at {address} ended the stream with {status}"


def _play(channel: grpc.Channel, hello: arena_pb2.Hello, bot: Bot) -> None:
    requests: SimpleQueue[arena_pb2.PlayRequest | None] = SimpleQueue()
    requests.put(arena_pb2.PlayRequest(hello=hello))
    try:
        for response in arena_pb2_grpc.ArenaServiceStub(channel).Play(iter(requests.get, None)):
            for end in response.ended:
                try:
                    bot.match_ended(end)
                except Exception as error:
                    raise_if_quitting(error)
                    traceback.print_exc()
            if response.turns:
                for request in _within_cap(_answer(bot, response.turns[:])):
                    requests.put(request)
    finally:
        requests.put(None)


def _answer(bot: Bot, messages: Sequence[arena_pb2.Turn]) -> arena_pb2.PlayRequest:
    turns: Iterable[AnyTurn] = map(Turn, messages)
    choose = bot.strategy_of_one_turn
    if choose is None:
        turns = list(turns)
        choose = dict(zip(turns, bot.choose_all(turns), strict=True)).__getitem__
    request = arena_pb2.PlayRequest()
    add_move = request.moves.add
    for message, turn in zip(messages, turns, strict=True):
        move = add_move()
        move.turn_id = message.turn_id
        try:
            move.action_index = index_of(turn, choose(turn))
        except Exception as error:
            raise_if_quitting(error)
            print(f"In match {turn.match_id}:", file=sys.stderr)
            _print_authors_frames(error)
            text = f"{type(error).__name__}: {error}"[:_LONGEST_ERROR]
            move.error = text.encode(errors="replace").decode()
        if turn.noted:
            move.note = turn.noted[:LONGEST_NOTE].encode(errors="replace").decode()
    return request


def _within_cap(request: arena_pb2.PlayRequest) -> list[arena_pb2.PlayRequest]:
    """Splits answers whose notes and errors would make one message too large."""
    moves, size = request.moves, _MOVES_THAT_FIT
    if len(moves) <= size or request.ByteSize() < _MESSAGE_BYTES:
        return [request]
    return [arena_pb2.PlayRequest(moves=moves[at : at + size]) for at in range(0, len(moves), size)]


def _print_authors_frames(error: Exception) -> None:
    """Prints a traceback without the SDK's own frames.

    A fault keeps only the log's last lines, which those frames would fill.
    """
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, Bot.__module__):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
