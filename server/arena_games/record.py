"""What is kept of a match. It is a list of actions, so it replays without a seed."""

from enum import StrEnum
from typing import NamedTuple


class FaultKind(StrEnum):
    TIMEOUT = "timeout"
    CRASH = "crash"
    ILLEGAL_MOVE = "illegal_move"
    ERROR = "error"


class Fault(NamedTuple):
    seat: int
    kind: FaultKind
    #: The place in the record's moves at which the seat was asked.
    move: int
    message: str
    #: The last lines that the bot had written.
    log: str = ""


class Record(NamedTuple):
    #: Who acted (None is chance) and the action's text.
    moves: list[tuple[int | None, str]]
    ranks: tuple[int, ...]
    #: None if a fault cut the match short.
    scores: tuple[int, ...] | None
    #: In the order in which they happened.
    faults: tuple[Fault, ...]
