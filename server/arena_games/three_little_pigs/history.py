"""The public history of a match.

It is kept as a *log*: the bytes of `Observation.history`. A move appends to it, a turn sends it as
it is, and a bot decodes only what has been added since it last saw the match.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from google.protobuf.message import DecodeError

from arena_games.recall import GrowingLists, UnusualEncodingError, piece_decoder
from arena_games.three_little_pigs import actions
from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.schema import FACE, MATERIAL, action_message, action_of
from arena_proto.three_little_pigs.v1 import three_little_pigs_pb2 as pb

_CACHED_EVENTS = 1 << 13
_ENTRY_TAG = bytes([pb.Observation.HISTORY_FIELD_NUMBER << 3 | 2])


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


def log_of(events: Iterable[Event]) -> bytes:
    return b"".join([log_entry(*event) for event in events])


def read_log(log: bytes) -> tuple[Event, ...]:
    try:
        return read_usual_log(log)
    except (UnusualEncodingError, DecodeError):
        return events_of(pb.Observation.FromString(log))


def events_of(observation: pb.Observation) -> tuple[Event, ...]:
    """The history in a message, less any events that these rules do not know."""
    events = []
    for event in observation.history:
        with suppress(ValueError):
            events.append(Event(event.seat, _what_happened(event), event.has_pot))
    return tuple(events)


def _what_happened(event: pb.Event) -> Action:
    match event.WhichOneof("kind"):
        case "roll":
            faces = tuple([FACE.word[face] for face in event.roll.dice])
            if "unspecified" in faces:
                raise ValueError("a die shows a face that this SDK does not know")
            return actions.roll(faces)
        case "spin":
            return actions.spin(MATERIAL.word[event.spin])
    return action_of(event.action)


def _only_event(observation: pb.Observation) -> Event:
    if not (events := events_of(observation)):
        raise UnusualEncodingError
    return events[0]


_read_entry = piece_decoder(pb.Observation, _only_event, lambda e: log_entry(*e), _ENTRY_TAG)


def _read_entries(log: bytes) -> tuple[Event, ...]:
    # An event holds only small numbers, so none of its bytes looks like the tag.
    entries = log.split(_ENTRY_TAG)
    if entries.pop(0):
        raise UnusualEncodingError
    return tuple(map(_read_entry, entries))


#: `read_log`, but it raises unless the log is exactly as `log_entry` writes it.
read_usual_log = GrowingLists(_read_entries).decode
