"""A stored match told move by move, with only what its viewer may know."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from arena_games.game import AnyGame, IllegalActionError, MalformedActionError, OptionError
from arena_games.match import replay
from arena_games.record import Fault, Record
from arena_games.registry import UnknownGameError
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.match import StoredMatch


class NarratedMove(NamedTuple):
    #: None is chance.
    seat: int | None
    action: Any
    #: The action's own text. None if the viewer may not see it, since it can hold hidden cards.
    text: str | None
    words: str
    by_stand_in: bool


class Moment(NamedTuple):
    """A position of a match, and what happened in it."""

    #: The number of moves made so far.
    place: int
    game: AnyGame
    state: Any
    fault: Fault | None
    #: Whether the viewer may read the fault's message and log, which might show cards.
    fault_is_open: bool
    #: None in the last position.
    move: NarratedMove | None


def narrate(stored: StoredMatch, viewer: int | None) -> Iterator[Moment]:
    """Tells the match to a seat, or with None to the referee, as far as its record is sound."""
    if viewer is not None and not 0 <= viewer < len(stored.bots):
        raise InputError(f"match {stored.id} has seats 0 to {len(stored.bots) - 1}, not {viewer}")
    return _moments(stored, viewer)


def _moments(stored: StoredMatch, viewer: int | None) -> Iterator[Moment]:
    record = stored.record
    try:
        game = stored.conditions.rules()
        states = (match.state for match in replay(game, record))
        # One position ahead, because a game narrates only the actions that have proved possible.
        for place, (state, _) in enumerate(pairwise(chain(states, [None]))):
            fault = next((fault for fault in record.faults if fault.move == place), None)
            is_open = fault is not None and viewer in (None, fault.seat)
            move = _move(game, state, record, place, viewer) if place < len(record.moves) else None
            yield Moment(place, game, state, fault, is_open, move)
    except (IllegalActionError, MalformedActionError) as error:
        raise ArenaError(f"match {stored.id} is damaged: {error}") from error
    except (OptionError, UnknownGameError) as error:
        raise ArenaError(f"match {stored.id} cannot be replayed: {error}") from error


def _move(
    game: AnyGame, state: Any, record: Record, place: int, viewer: int | None
) -> NarratedMove:
    seat, text = record.moves[place]
    action = game.parse_action(text)
    return NarratedMove(
        seat,
        action,
        text if viewer in (None, seat) else None,
        game.narrate(state, action, viewer),
        any(fault.seat == seat and fault.move <= place for fault in record.faults),
    )
