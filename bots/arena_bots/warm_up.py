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
