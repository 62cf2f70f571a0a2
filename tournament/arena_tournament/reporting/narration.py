"""A stored match told move by move, with only what its viewer may know."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

from arena_games.game import AnyGame, IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_games.record import Fault
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.stored_rules import stored_rules


class NarratedMove(NamedTuple):
    #: None is chance.
    seat: int | None
    action: Any
    #: The action's own text. None if the viewer may not see it, since it can hold hidden cards.
    text: str | None
    words: str
    by_stand_in: bool
    #: What the bot said of the move. Another seat is not shown it, since it can give cards away.
    note: str | None = None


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


class RecordedStep(NamedTuple):
    """What can be told of a position without the rules."""

    place: int
    fault: Fault | None
    fault_is_open: bool
    #: Its `action` is None and its `words` say only who acts. None in the last position.
    move: NarratedMove | None


def narrate(stored: StoredMatch, viewer: int | None) -> Iterator[Moment]:
    """Tells the match to a seat, or with None to the referee, as far as its record is sound.

    Raises `RulesMissingError` at once if its rules are not installed: see `recorded_steps`.
    """
    steps = recorded_steps(stored, viewer)
    return _moments(stored, viewer, stored_rules(stored.conditions), steps)


def recorded_steps(stored: StoredMatch, viewer: int | None) -> list[RecordedStep]:
    """Tells the match from its record alone. A seat is given the text of its own moves only."""
    check_seat(stored, viewer)
    record, steps = stored.record, []
    for place in range(len(record.moves) + 1):
        fault = next((fault for fault in record.faults if fault.move == place), None)
        is_open = fault is not None and viewer in (None, fault.seat)
        move = _recorded_move(stored, place, viewer) if place < len(record.moves) else None
        steps.append(RecordedStep(place, fault, is_open, move))
    return steps


def check_seat(stored: StoredMatch, viewer: int | None) -> None:
    if viewer is not None and not 0 <= viewer < len(stored.bots):
        raise InputError(f"match {stored.id} has seats 0 to {len(stored.bots) - 1}, not {viewer}")


def _recorded_move(stored: StoredMatch, place: int, viewer: int | None) -> NarratedMove:
    record = stored.record
    seat, text = record.moves[place]
    is_open = viewer in (None, seat)
    return NarratedMove(
        seat,
        None,
        text if is_open else None,
        "a chance event" if seat is None else "moves",
        any(fault.seat == seat and fault.move <= place for fault in record.faults),
        stored.notes.get(place) if is_open else None,
    )


def _moments(
    stored: StoredMatch, viewer: int | None, game: AnyGame, steps: list[RecordedStep]
) -> Iterator[Moment]:
    record = stored.record
    try:
        states = (match.state for match in replay(game, record))
        # One position ahead, because a game narrates only the actions that have proved possible.
        for place, (state, _) in enumerate(pairwise(chain(states, [None]))):
            _, fault, is_open, move = steps[place]
            if move is not None:
                action = game.parse_action(record.moves[place][1])
                move = move._replace(action=action, words=game.narrate(state, action, viewer))
            yield Moment(place, game, state, fault, is_open, move)
    except (IllegalActionError, MalformedActionError) as error:
        raise ArenaError(f"match {stored.id} is damaged: {error}") from error
