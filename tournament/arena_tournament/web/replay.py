"""A stored match as the referee or one seat saw it: every position, and every move in words."""

from dataclasses import dataclass

from arena_games.record import FaultKind
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.narration import narrate
from arena_tournament.text.terminal import printable
from arena_tournament.web.pictures import drawing_of

_FAULT_WORDS = {
    FaultKind.TIMEOUT: "runs out of time",
    FaultKind.CRASH: "crashes",
    FaultKind.ILLEGAL_MOVE: "makes an illegal move",
    FaultKind.ERROR: "reports an error",
}


@dataclass(frozen=True)
class Event:
    #: The position that it leads to, which is the number of moves made by then.
    position: int
    #: None is chance.
    seat: int | None
    words: str
    fault: bool = False


@dataclass(frozen=True)
class Replay:
    names: list[str]
    entries: list[Event]
    #: Positions differ little, so each is a list of places in the pictures' distinct lines.
    lines: list[str]
    positions: list[list[int]]

    def picture(self, position: int) -> str:
        return "\n".join(self.lines[line] for line in self.positions[position])


def replay_of(stored: StoredMatch, viewer: int | None) -> Replay:
    """Draws and narrates a match for a seat, or with None for the referee."""
    moments, names = list(narrate(stored, viewer)), [printable(bot.name) for bot in stored.bots]
    drawing = drawing_of(moments[0].game)
    lines: dict[str, int] = {}
    events, positions = [], []
    for place, game, state, fault, fault_is_open, move in moments:
        if viewer is None:
            picture = drawing.draw_state(state, names)
        else:
            picture = drawing.draw_view(game.view(state, viewer), names)
        positions.append([lines.setdefault(line, len(lines)) for line in picture.split("\n")])
        if fault:
            told = f": {printable(fault.message)}" if fault_is_open else ""
            events.append(Event(place, fault.seat, _FAULT_WORDS[fault.kind] + told, fault=True))
        if move:
            words = drawing.narrate(state, move.action, viewer, names) or move.words
            stand_in = " (a stand-in, at random)" if move.by_stand_in else ""
            events.append(Event(place + 1, move.seat, words + stand_in))
    return Replay(names, events, list(lines), positions)
