"""The public history of a match.

It is kept as a *log*: the bytes of `Observation.history`. A move appends to it, a turn sends it as
it is, and only a bot that reads it pays for decoding it.
"""

from functools import lru_cache
from typing import NamedTuple

from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.schema import FACE, MATERIAL, action_message, action_of
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb

_CACHED_EVENTS = 1 << 13


class Event(NamedTuple):
    #: Whose turn it was.
    seat: int
    #: That seat's choice, or chance's roll or spin.
    action: Action
    #: For a build, whether the tile bought showed a flower pot.
    has_pot: bool = False

    def __str__(self) -> str:
        return f"seat {self.seat}: {self.action}{' (pot)' if self.has_pot else ''}"


@lru_cache(_CACHED_EVENTS)
def log_entry(seat: int, action: Action, has_pot: bool = False) -> bytes:
    """What an event adds to the log."""
    event = pb.Event(seat=seat, has_pot=has_pot)
    if action.kind == "roll":
        event.roll.dice.extend(FACE.number[face] for face in action.faces)
    elif action.kind == "spin":
        event.spin = MATERIAL.number[action.material]
    else:
        event.action.CopyFrom(action_message(action))
    return pb.Observation(history=[event]).SerializeToString()


@lru_cache(4)
def read_log(log: bytes) -> tuple[Event, ...]:
    events, start, size = [], 0, len(log)
    while start < size:
        # An entry is a byte of tag, a byte of length, and an event of that length.
        end = start + 2 + log[start + 1]
        events.append(_read_entry(log[start:end]))
        start = end
    return tuple(events)


@lru_cache(_CACHED_EVENTS)
def _read_entry(entry: bytes) -> Event:
    event = pb.Observation.FromString(entry).history[0]
    match event.WhichOneof("kind"):
        case "roll":
            action = actions.roll(tuple(FACE.word[face] for face in event.roll.dice))
        case "spin":
            action = actions.spin(MATERIAL.word[event.spin])
        case _:
            action = action_of(event.action)
    return Event(event.seat, action, event.has_pot)
