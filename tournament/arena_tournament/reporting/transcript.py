"""A stored match as text: whole, or as one seat saw it."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from arena_games.ending import ending_of
from arena_server.evidence import evidence_text
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.narration import Moment, RecordedStep, narrate, recorded_steps
from arena_tournament.reporting.stored_rules import RulesMissingError

_MARGIN = " " * 8


def transcript(stored: StoredMatch, viewer: int | None, positions: bool) -> Iterator[str]:
    """Yields the lines. `positions` adds the position before each decision (the viewer's only)."""
    moments: Iterable[Moment | RecordedStep]
    record, remarks = stored.record, []
    try:
        moments = narrate(stored, viewer)
    except RulesMissingError as error:
        moments = recorded_steps(stored, viewer)
        remarks.append(f"Only the recorded moves can be shown: {error}.\n")
    names = [bot.name for bot in stored.bots]
    seen_by = "" if viewer is None else f", as seat {viewer} saw it"
    yield f"Match {stored.id} on {stored.conditions.board}{seen_by}"
    yield ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)) + "\n"
    yield from remarks
    for moment in moments:
        place, move = moment.place, moment.move
        if fault := moment.fault:
            detail = f": {fault.message}" if moment.fault_is_open else ""
            yield f"{place:5}  {names[fault.seat]} faults ({fault.kind}){detail}"
            diagnosis = stored.diagnoses.get(fault.seat)
            if diagnosis and (evidence := evidence_text(diagnosis.evidence)):
                yield f"{_MARGIN}({evidence})"
            if moment.fault_is_open and fault.log:
                yield indent(fault.log, f"{_MARGIN}| ")
        wanted = move is None or (
            positions and move.seat is not None and viewer in (None, move.seat)
        )
        if wanted and isinstance(moment, Moment):
            yield _position(moment, viewer)
        if move is not None:
            words = move.words
            if move.seat is not None:
                words = f"{'the stand-in for ' * move.by_stand_in}{names[move.seat]} {words}"
            yield f"{place:5}  {words}" + ("" if move.text is None else f"  [{move.text}]")
            if move.note:
                yield indent(move.note, f"{_MARGIN}note: ")
    for seat in sorted(range(len(names)), key=record.ranks.__getitem__):
        score = "" if record.scores is None else f", score {record.scores[seat]}"
        yield f"Rank {record.ranks[seat]}: {names[seat]} (seat {seat}){score}"
    game, state = (moment.game, moment.state) if isinstance(moment, Moment) else (None, None)
    ending = ending_of(game, state, record, names)
    yield "\n" + ending.sentence
    for seat, name in enumerate(names):
        if record.scores and ending.parts[seat]:
            yield f"  {name}: {record.scores[seat]} = {ending.sum_text(seat)}"


def _position(moment: Moment, viewer: int | None) -> str:
    game, state = moment.game, moment.state
    if viewer is None:
        return "\n" + indent(game.describe_state(state), _MARGIN) + "\n"
    return "\n" + indent(game.describe_view(game.view(state, viewer)), _MARGIN) + "\n"
