"""A stored match as the referee or one seat saw it: every position, and every move in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena_games.game import CHANCE, IllegalActionError, MalformedActionError, OptionError
from arena_games.match import Match, replay
from arena_games.record import Fault, FaultKind
from arena_games.registry import UnknownGameError
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.match import StoredMatch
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
    """`viewer` is a seat, or None for the referee."""
    names, record = [printable(bot.name) for bot in stored.bots], stored.record
    if viewer is not None and viewer >= len(names):
        raise InputError(f"this match has the seats 0 to {len(names) - 1}, not {viewer}")
    try:
        game = stored.conditions.rules()
        drawing = drawing_of(game)
        lines: dict[str, int] = {}
        shown = Replay(names, [], [], [])
        for place, match in enumerate(replay(game, record)):
            if viewer is None:
                picture = drawing.draw_state(match.state, names)
            else:
                picture = drawing.draw_view(match.view(viewer), names)
            numbers = [lines.setdefault(line, len(lines)) for line in picture.split("\n")]
            shown.positions.append(numbers)
            shown.entries.extend(_fault_entries(record.faults, place, viewer))
            if place < len(record.moves):
                seat, text = record.moves[place]
                action, state = _checked(match, text), match.state
                words = drawing.narrate(state, action, viewer, names)
                words = words or game.narrate(state, action, viewer)
                if any(fault.seat == seat for fault in match.faults):
                    words += " (a stand-in, at random)"
                shown.entries.append(Event(place + 1, seat, words))
    except (IllegalActionError, MalformedActionError, OptionError, UnknownGameError) as error:
        raise ArenaError(f"match {stored.id} cannot be replayed: {error}") from error
    shown.lines.extend(lines)
    return shown


def _checked(match: Match, text: str) -> object:
    """The action, if it is possible here: a game narrates only those that are."""
    action = match.game.parse_action(text)
    by_chance = match.seat == CHANCE and match.game.chance_allows(match.state, action)
    if by_chance or action in match.legal_actions:
        return action
    raise IllegalActionError(f"{text!r} is not possible here")


def _fault_entries(faults: tuple[Fault, ...], place: int, viewer: int | None) -> Iterator[Event]:
    for fault in faults:
        if fault.move == place:
            # Another seat is not told the message, which might show cards.
            told = f": {printable(fault.message)}" if viewer in (None, fault.seat) else ""
            yield Event(place, fault.seat, _FAULT_WORDS[fault.kind] + told, fault=True)
