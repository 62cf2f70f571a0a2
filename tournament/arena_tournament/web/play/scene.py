"""All that the browser is told of a match in play.

A scene is made from the messages that the referee sent to the person's seat, and from that seat's
replay of the match so far, so it holds only what the seat may know.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from arena_bots.turn import MatchEnd, Turn
from arena_proto.v1 import arena_pb2
from arena_tournament.model.match import StoredMatch
from arena_tournament.web.pictures import drawing_of
from arena_tournament.web.play.setup import PERSON, Setup
from arena_tournament.web.replay import Replay, in_second_person, replay_of


@dataclass(frozen=True)
class Choice:
    #: As records hold it.
    text: str
    caption: str
    parts: tuple[str, ...]
    #: The fields of its `Explanation`.
    kind: dict[str, Any] | None = None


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
    #: Every move so far, and the positions since the person's last turn.
    replay: Replay | None = None


class SceneMaker:
    """Makes scenes of one seat's messages, which it is given in order."""

    def __init__(self, setup: Setup) -> None:
        self._game, self._drawing = setup.game, drawing_of(setup.game)
        self._access = setup.access
        self._last_view: Any = None
        self._last_position = 0
        self.waiting = Scene("waiting", setup.seat, setup.names)

    def of_turn(self, message: arena_pb2.Turn, so_far: StoredMatch) -> Scene:
        turn: Turn[Any, Any] = Turn(message)
        view, before = turn.observation, self._last_view
        drawing, names = self._drawing, self.waiting.names
        self._last_view = view
        return replace(
            self._showing(view, so_far),
            state="your_turn",
            headline="Your move",
            prompt=drawing.prompt(view),
            interlude=None if before is None else drawing.draw_interlude(before, view, names),
            turn=message.turn_id,
            actions=[self._choice(view, action) for action in turn.legal_actions],
        )

    def of_end(self, message: arena_pb2.MatchEnd, whole: StoredMatch) -> Scene:
        end, names = MatchEnd.decode(message), self.waiting.names
        first = [name for name, rank in zip(names, end.ranks, strict=True) if rank == 1]
        if len(first) > 1:
            headline = f"A tie between {' and '.join(first)}"
        else:
            headline = "You win" if first == [PERSON] else f"{first[0]} wins"
        notes = [f"{name}: {score}" for name, score in zip(names, end.scores or (), strict=False)]
        notes += [f"{names[fault.seat]} had a fault ({fault.kind})" for fault in end.faults]
        return replace(
            self._showing(end.observation, whole),
            state="over",
            headline=headline,
            prompt=" · ".join(notes),
            ranks=end.ranks,
            scores=end.scores,
        )

    def of_stop(self, reason: str) -> Scene:
        return replace(self.waiting, state="stopped", headline="The match stopped", prompt=reason)

    def _choice(self, view: Any, action: Any) -> Choice:
        drawing, text = self._drawing, self._game.action_text(action)
        caption = drawing.caption(view, action, self.waiting.names) or text
        kind = drawing.explain_action(view, action)
        return Choice(text, caption, drawing.parts(view, action), kind._asdict() if kind else None)

    def _showing(self, view: Any, match: StoredMatch) -> Scene:
        names, person = self.waiting.names, self.waiting.seat
        moves = [
            Told(seat, in_second_person(words, PERSON, own=seat == person))
            for seat, words in self._drawing.recount(view, names)
        ]
        replay = replay_of(self._access.match(match), person, person, self._last_position)
        self._last_position = len(match.record.moves)
        picture = self._drawing.draw_view(view, names)
        return replace(self.waiting, picture=picture, moves=moves, replay=replay)
