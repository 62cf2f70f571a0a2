"""A match as the referee or one seat saw it: every position, and every move in words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import zip_longest

from arena_games.ending import Ending, ending_of
from arena_games.record import FaultKind
from arena_server.evidence import evidence_text
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.narration import (
    Moment,
    NarratedMove,
    RecordedStep,
    narrate,
    recorded_steps,
)
from arena_tournament.reporting.stored_rules import RulesMissingError
from arena_tournament.text.paths import without_paths
from arena_tournament.text.terminal import printable
from arena_tournament.web.pictures import AnyDrawing, Lesson, drawing_of, lesson_of

_FAULT_WORDS = {
    FaultKind.TIMEOUT: "runs out of time",
    FaultKind.CRASH: "crashes",
    FaultKind.ILLEGAL_MOVE: "makes an illegal move",
    FaultKind.ERROR: "reports an error",
}
#: So many of the latest moves stand for a position that cannot be drawn.
_RECORDED_LINES = 12
_OWN_VERBS = re.compile(r"^\w+|(?<= and )wins")


@dataclass(frozen=True)
class Event:
    #: The position that it leads to, which is the number of moves made by then.
    position: int
    #: None is chance.
    seat: int | None
    words: str
    fault: bool = False
    #: The move's place in the record, from 0. A fault has that of the move that was asked for.
    number: int = 0
    #: The action as records hold it, if the viewer may read that.
    text: str | None = None
    #: What followed from a move by itself, or what was measured at a fault.
    remarks: Sequence[str] = ()
    #: Whether play waits here for the person.
    pause: bool = False
    #: What the bot said of its move, if the viewer may read that.
    note: str | None = None


@dataclass(frozen=True)
class Replay:
    names: list[str]
    entries: list[Event]
    #: Positions differ little, so each is a list of places in the pictures' distinct lines.
    lines: list[str]
    positions: list[list[int]]
    #: The position with which `positions` begins.
    first: int = 0
    #: Who won and why. It is empty while the match goes on.
    sentence: str = ""
    #: By seat, the score as a sum of its parts.
    sums: list[str] = field(default_factory=list)
    lesson: Lesson | None = None
    #: Why there is only the record's text, if that is so.
    rules_missing: str | None = None

    def picture(self, position: int) -> str:
        return "\n".join(self.lines[line] for line in self.positions[position - self.first])


def replay_of(
    stored: StoredMatch, viewer: int | None, person: int | None = None, first: int = 0
) -> Replay:
    """Draws and narrates a match for a seat, or with None for the referee.

    The seat `person` is spoken to. Positions before `first` are not drawn. A record without ranks
    is of a match that goes on.
    """
    names = [printable(bot.name) for bot in stored.bots]
    try:
        moments = list(narrate(stored, viewer))
    except RulesMissingError as error:
        return _from_record(stored, viewer, names, str(error))
    game = moments[0].game
    drawing = drawing_of(game)
    entries = [
        event if person is None else _addressed(event, person, names[person])
        for moment, following in zip_longest(moments, moments[1:])
        for event in _events(stored, moment, following, drawing, viewer, names)
    ]
    pictures = (
        drawing.draw_state(moment.state, names)
        if viewer is None
        else drawing.draw_view(game.view(moment.state, viewer), names)
        for moment in moments[first:]
    )
    replay = Replay(names, entries, *_shared_lines(pictures), first, lesson=lesson_of(game))
    if not stored.record.ranks:
        return replay
    return _ended(replay, ending_of(game, moments[-1].state, stored.record, names, person))


def in_second_person(words: str, name: str, own: bool) -> str:
    """Mends "You keeps a card" and "blows at You's house". `own` words are that person's deed."""
    words = re.sub(rf"(?<!\S){re.escape(name)}'s", "your", words)
    words = re.sub(rf"\b(to|for|with) {re.escape(name)}(?=[ ,.])", r"\1 you", words)
    return _OWN_VERBS.sub(lambda verb: _plain_verb(verb[0]), words) if own else words


def _plain_verb(verb: str) -> str:
    return re.sub("(?:(?<=ch|sh|ss)e)?s$", "", re.sub("(?<=..)ies$", "y", verb))


def _addressed(event: Event, person: int, name: str) -> Event:
    return replace(
        event,
        words=in_second_person(event.words, name, own=event.seat == person),
        remarks=[in_second_person(remark, name, own=False) for remark in event.remarks],
    )


def _events(
    stored: StoredMatch,
    moment: Moment,
    following: Moment | None,
    drawing: AnyDrawing,
    viewer: int | None,
    names: list[str],
) -> Iterator[Event]:
    yield from _fault_events(stored, moment)
    if not (move := moment.move) or following is None:
        return
    game = moment.game
    before, view = (game.view(at.state, viewer or 0) for at in (moment, following))
    yield replace(
        _move_event(moment.place, move, drawing.narrate(moment.state, move.action, viewer, names)),
        text=game.action_text(move.action) if drawing.is_public(move.action) else move.text,
        remarks=drawing.tell_consequences(before, view, names),
        pause=drawing.pauses_at(view),
    )


def _move_event(place: int, move: NarratedMove, words: str | None = None) -> Event:
    words = (words or move.words) + " (a stand-in, at random)" * move.by_stand_in
    note = move.note and printable(without_paths(move.note))
    return Event(place + 1, move.seat, words, number=place, text=move.text, note=note)


def _fault_events(stored: StoredMatch, step: Moment | RecordedStep) -> Iterator[Event]:
    if fault := step.fault:
        told = f": {printable(fault.message)}" if step.fault_is_open else ""
        diagnosis = stored.diagnoses.get(fault.seat)
        evidence = evidence_text(diagnosis.evidence) if diagnosis else ""
        words = _FAULT_WORDS[fault.kind] + told
        remarks = [f"Measured: {evidence}."] if evidence else []
        yield Event(step.place, fault.seat, words, True, step.place, remarks=remarks)


def _from_record(stored: StoredMatch, viewer: int | None, names: list[str], why: str) -> Replay:
    """Tells a match whose rules are not installed."""
    entries: list[Event] = []
    rows: list[str] = []
    pictures = []
    for step in recorded_steps(stored, viewer):
        pictures.append("\n".join(("<pre>", *rows[-_RECORDED_LINES:], "</pre>")))
        entries += _fault_events(stored, step)
        if move := step.move:
            entries.append(_move_event(step.place, move))
            mover = "chance" if move.seat is None else names[move.seat]
            rows.append(escape(f"{step.place:4}  {mover}: {printable(move.text or '(not shown)')}"))
    replay = Replay(names, entries, *_shared_lines(pictures), rules_missing=why)
    return _ended(replay, ending_of(None, None, stored.record, names))


def _ended(replay: Replay, ending: Ending) -> Replay:
    sums = [ending.sum_text(seat) for seat in range(len(replay.names))]
    return replace(replay, sentence=ending.sentence, sums=sums)


def _shared_lines(pictures: Iterable[str]) -> tuple[list[str], list[list[int]]]:
    """Returns the pictures' distinct lines, and each picture as places among them."""
    lines: dict[str, int] = {}
    positions = [
        [lines.setdefault(line, len(lines)) for line in picture.split("\n")] for picture in pictures
    ]
    return list(lines), positions
