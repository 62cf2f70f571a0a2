"""Shows results and dials again, for a bot that a person started and not a referee."""

import os
import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import grpc

from arena_bots.strategy import AnyTurn, Bot
from arena_proto.v1 import arena_pb2

#: Pings let the bot notice a line that has died without a word.
KEEPALIVE = [
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 30_000),
    ("grpc.http2.ping_timeout_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_RECONNECT_SECONDS = 300.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 5.0
#: A call that lasts so long has reached the server, even if no turn came.
_SETTLED_SECONDS = 30.0
_INTERRUPTED = 130


class Announcer(Bot):
    """Prints a line for each match of the bot that it wraps."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.turns = self._matches = self._wins = self._faults = 0

    def choose_all(self, turns: Sequence[AnyTurn]) -> Sequence[Any]:
        self.turns += len(turns)
        return self._bot.choose_all(turns)

    def match_ended(self, end: arena_pb2.MatchEnd) -> None:
        try:
            self._announce(end)
        finally:
            self._bot.match_ended(end)

    def sum_up(self) -> None:
        if self._matches:
            faults = f"{self._faults:,} fault{'s' * (self._faults != 1)}"
            _say(f"Won {self._wins:,} of {self._matches:,}, with {faults}.")

    def _announce(self, end: arena_pb2.MatchEnd) -> None:
        ranks, rank = list(end.ranks), end.ranks[end.seat]
        outcome = "won" if ranks.count(1) == 1 else "drew"
        if rank > 1:
            outcome = "lost" if len(ranks) == 2 else f"took place {rank} of {len(ranks)}"
        self._matches += 1
        self._wins += outcome == "won"
        line = f"{end.match_id}  {end.game}  {outcome} in seat {end.seat}"
        if scores := list(end.scores):
            line += f", {scores.pop(end.seat)} to {', '.join(map(str, scores))}"
        for fault in end.faults:
            self._faults += fault.seat == end.seat
            own = f": {fault.message}" if fault.seat == end.seat else f" by seat {fault.seat}"
            line += f"  [{fault.kind}{own}]"
        try:
            print(plain(line), flush=True)
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit from None


def play_by_hand(play: Callable[[Bot], None], bot: Bot, address: str) -> None:
    """Plays, prints the results, and dials again after a break.

    `play` makes one call to the server. The error of the last call is raised.
    """
    announcer = Announcer(bot)
    try:
        _keep_dialling(play, announcer, address)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        announcer.sum_up()


def _keep_dialling(play: Callable[[Bot], None], bot: Announcer, address: str) -> None:
    patience, give_up_at = _patience(), None
    pause = _FIRST_PAUSE
    while True:
        dialled, turns = time.monotonic(), bot.turns
        try:
            return play(bot)
        except grpc.RpcError as error:
            now = time.monotonic()
            # After a break, the server may hold this bot's own dead line for a while.
            own_ghost = error.code() == grpc.StatusCode.ALREADY_EXISTS and give_up_at is not None
            if not (own_ghost or _may_pass(error)):
                raise
            was_connected = bot.turns > turns or now - dialled > _SETTLED_SECONDS
            if give_up_at is None or was_connected:
                give_up_at, pause = now + patience, _FIRST_PAUSE
                if patience:
                    problem = "Lost" if was_connected else "Cannot reach"
                    hint = "" if was_connected else tls_hint(error)
                    _say(f"{problem} the server at {address}.{hint} Trying for {patience:g} s.")
            if now >= give_up_at:
                raise
        time.sleep(min(random.SystemRandom().uniform(pause / 2, pause), give_up_at - now))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _may_pass(error: grpc.RpcError) -> bool:
    lost = error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
    return lost and tls_problem(error) is None


def tls_problem(error: grpc.RpcError) -> str | None:
    """What to change, if the error is one of TLS that dialling again will not mend."""
    details = (error.details() or "") if error.code() == grpc.StatusCode.UNAVAILABLE else ""
    if "CERTIFICATE_VERIFY_FAILED" in details:
        return "its certificate is not trusted. Set ARENA_CA to the file from its organiser"
    if "Hostname Verification" in details or "not in peer certificate" in details:
        return "its certificate is for another name. Use the address that its organiser gave"
    if "WRONG_VERSION_NUMBER" in details:
        return "it does not use TLS. Unset ARENA_CA and ARENA_TLS"
    return None


def tls_hint(error: grpc.RpcError) -> str:
    """Advice to use TLS, if the error fits: a server with TLS only hangs up on a client without."""
    details = error.details() or ""
    hung_up = any(sign in details for sign in ("Socket closed", "reset by peer", "SETTINGS"))
    without_tls = not os.environ.get("ARENA_CA") and os.environ.get("ARENA_TLS") != "1"
    return " If it uses TLS, set ARENA_CA or ARENA_TLS." if hung_up and without_tls else ""


def plain(text: str) -> str:
    """A server's words, without anything that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _patience() -> float:
    written = os.environ.get("ARENA_RECONNECT") or str(_RECONNECT_SECONDS)
    try:
        if (seconds := float(written)) >= 0:
            return seconds
    except ValueError:
        pass
    sys.exit(f"ARENA_RECONNECT must be a number of seconds, not {written!r}.")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
