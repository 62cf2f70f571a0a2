"""A stored match told move by move, with only what its viewer may know."""

from typing import Any, NamedTuple

from arena_games.game import AnyGame, IllegalActionError, MalformedActionError, OptionError
from arena_games.match import replay
from arena_games.record import Fault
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


def narrate(stored: StoredMatch, viewer: int | None) -> list[Moment]:
    """Returns the match's positions in order. `viewer` is a seat, or None for the referee."""
    if viewer is not None and not 0 <= viewer < len(stored.bots):
        raise InputError(f"match {stored.id} has seats 0 to {len(stored.bots) - 1}, not {viewer}")
    record, moments = stored.record, []
    try:
        game = stored.conditions.rules()
        # Replayed to the end first, because a game narrates only actions that are possible.
        states = [match.state for match in replay(game, record)]
    except (IllegalActionError, MalformedActionError, OptionError, UnknownGameError) as error:
        raise ArenaError(f"match {stored.id} cannot be replayed: {error}") from error
    for place, state in enumerate(states):
        fault = next((fault for fault in record.faults if fault.move == place), None)
        move = None
        if place < len(record.moves):
            seat, text = record.moves[place]
            action = game.parse_action(text)
            move = NarratedMove(
                seat,
                action,
                text if viewer in (None, seat) else None,
                game.narrate(state, action, viewer),
                any(earlier.seat == seat and earlier.move <= place for earlier in record.faults),
            )
        is_open = fault is not None and viewer in (None, fault.seat)
        moments.append(Moment(place, game, state, fault, is_open, move))
    return moments
