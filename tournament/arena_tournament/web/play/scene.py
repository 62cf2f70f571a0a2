"""All that the browser is told of a match in play.

A scene is made from the messages that the referee sent to the person's seat and from nothing else,
so it cannot depend on a secret.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from arena_bots.turn import MatchEnd, Turn
from arena_proto.v1 import arena_pb2
from arena_tournament.web.pictures import drawing_of
from arena_tournament.web.play.setup import PERSON, Setup


@dataclass(frozen=True)
class Choice:
    #: As records hold it.
    text: str
    caption: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Told:
    seat: int | None
    words: str


@dataclass(frozen=True)
class Scene:
    state: Literal["waiting", "your_turn", "over", "stopped"]
    seat: int
    names: list[str]
    headline: str = ""
    prompt: str = ""
    picture: str | None = None
    interlude: str | None = None
    moves: list[Told] = field(default_factory=list)
    #: A move names it, so that one which is sent twice is not played twice.
    turn: int | None = None
    actions: list[Choice] = field(default_factory=list)
    ranks: tuple[int, ...] | None = None
    scores: tuple[int, ...] | None = None


class SceneMaker:
    """Makes scenes of one seat's messages, which it is given in order."""

    def __init__(self, setup: Setup) -> None:
        self._game, self._drawing = setup.game, drawing_of(setup.game)
        self._last_view: Any = None
        self.waiting = Scene("waiting", setup.seat, setup.names)

    def of_turn(self, message: arena_pb2.Turn) -> Scene:
        turn: Turn[Any, Any] = Turn(message)
        view, before = turn.observation, self._last_view
        drawing, names = self._drawing, self.waiting.names
        self._last_view = view
        choices = [
            Choice(text, drawing.caption(view, action, names) or text, drawing.parts(view, action))
            for action in turn.legal_actions
            for text in [self._game.action_text(action)]
        ]
        return replace(
            self._showing(view),
            state="your_turn",
            headline="Your move",
            prompt=drawing.prompt(view),
            interlude=None if before is None else drawing.draw_interlude(before, view, names),
            turn=message.turn_id,
            actions=choices,
        )

    def of_end(self, message: arena_pb2.MatchEnd) -> Scene:
        end, names = MatchEnd.decode(message), self.waiting.names
        first = [name for name, rank in zip(names, end.ranks, strict=True) if rank == 1]
        if len(first) > 1:
            headline = f"A tie between {' and '.join(first)}"
        else:
            headline = "You win" if first == [PERSON] else f"{first[0]} wins"
        notes = [f"{name}: {score}" for name, score in zip(names, end.scores or (), strict=False)]
        notes += [f"{names[fault.seat]} had a fault ({fault.kind})" for fault in end.faults]
        return replace(
            self._showing(end.observation),
            state="over",
            headline=headline,
            prompt=" · ".join(notes),
            ranks=end.ranks,
            scores=end.scores,
        )

    def of_stop(self, reason: str) -> Scene:
        return replace(self.waiting, state="stopped", headline="The match stopped", prompt=reason)

    def _showing(self, view: Any) -> Scene:
        names = self.waiting.names
        moves = [
            Told(seat, _in_second_person(words, own=seat == self.waiting.seat))
            for seat, words in self._drawing.recount(view, names)
        ]
        return replace(self.waiting, picture=self._drawing.draw_view(view, names), moves=moves)


def _in_second_person(words: str, own: bool) -> str:
    """Mends "You keeps a card" and "blows at You's house"."""
    verb, space, rest = words.replace(f"{PERSON}'s", "your").partition(" ")
    return (verb.removesuffix("s") if own else verb) + space + rest
