"""Finds out when a stdio program that has begun to read its input is ready to answer.

One that reads on a thread of its own, or in an event loop, may still be loading. Only an answer
shows that it has finished, so it gets a turn that does not count.
"""

import time
from collections.abc import Iterator
from pathlib import Path

from arena_bots.strategy import AnyTurn
from arena_bots.turn import Turn
from arena_games.match import Match
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2

MATCH_ID = "warm-up"
_MOVE_TIME_MS = 100
#: The most seconds to wait for a program that has just read to block again.
_SETTLING = 1.0
#: What Linux calls reading a pipe and waiting for a child.
_WAITS_FOR_INPUT = ("pipe_read", "pipe_wait", "do_wait")


def warm_up_turn(game: str) -> AnyTurn:
    """The first decision of a match at the game's smallest table, with no options."""
    rules = game_class(game)(min(game_class(game).player_counts))
    turn = Turn.at(rules, Match(rules, MATCH_ID.encode()).state, match_id=MATCH_ID)
    turn.message.move_time_ms = _MOVE_TIME_MS
    return turn


def warm_up_end(game: str) -> arena_pb2.MatchEnd:
    """The end of that match: a draw without scores, in the turn's position."""
    turn, rules = warm_up_turn(game), game_class(game)
    ranks = [1] * min(rules.player_counts)
    end = arena_pb2.MatchEnd(match_id=MATCH_ID, game=game, seat=turn.seat, ranks=ranks)
    end.observation.value = rules.codec.encode_observation(turn.observation)
    return end


def only_waits_for_input(pid: int) -> bool:
    """Whether a process and its descendants are known to have nothing to do until input comes."""
    deadline = time.monotonic() + _SETTLING
    while time.monotonic() < deadline:
        try:
            waits = list(_waits(pid))
        except OSError:
            return False
        if any(wait and not wait.endswith(_WAITS_FOR_INPUT) for wait in waits):
            return False
        if all(waits):
            return True
        time.sleep(0.005)
    return False


def _waits(pid: int) -> Iterator[str | None]:
    """What each thread of a process and its descendants waits in; None for one that runs."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        wait = (thread / "wchan").read_text()
        yield None if wait == "0" else wait
        for child in (thread / "children").read_text().split():
            yield from _waits(int(child))
