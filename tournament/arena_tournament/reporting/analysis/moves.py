"""Judges one seat's moves in a match, each from what the seat knew when it made it."""

import math
from hashlib import blake2b
from typing import Any, NamedTuple

from arena_bots.judge import Judge
from arena_bots.turn import Turn
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.judges import judge_of
from arena_tournament.reporting.decisions import Decision, decisions_of

#: A move that gives up so much of the chance of winning is a mistake, if that is beyond its error.
MISTAKE = 0.05
DIGITS = 4
_THIRDS = ("first third", "second third", "last third")


class JudgedMove(NamedTuple):
    #: Its place in the record's moves.
    move: int
    played: str
    #: The judge's choice, which may be the move that was played.
    best: str
    #: The same in words, if the game has any.
    best_words: str | None
    #: The seat's chance of winning, had it played `best`.
    chance: float
    #: The cost as it was measured. Means are taken of this, since cutting off its noise below 0
    #: would raise them.
    difference: float
    error: float
    phase: str

    @property
    def cost(self) -> float:
        return max(0.0, self.difference)

    @property
    def kind(self) -> str:
        return self.played.partition(" ")[0]

    @property
    def is_mistake(self) -> bool:
        return self.cost >= MISTAKE and self.cost > self.error

    def as_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "played": self.played,
            "better": self.best if self.cost else None,
            "better_words": self.best_words if self.cost else None,
            "chance": self.chance,
            "cost": self.cost,
            "error": self.error,
            "mistake": self.is_mistake,
            "kind": self.kind,
            "phase": self.phase,
        }


def judge_seat(match: StoredMatch, seat: int) -> list[JudgedMove]:
    judge = judge_of(match.conditions.game).judge
    own = [decision for decision in decisions_of(match) if decision.seat == seat]
    moves = len(match.record.moves)
    return [_judged(judge, one, _THIRDS[len(_THIRDS) * one.move // moves]) for one in own]


def _judged(judge: Judge, decision: Decision, third: str) -> JudgedMove:
    move, _, game, state, action = decision
    # The judge gets only what the seat was sent, and luck that follows from it. A match's id or
    # seeds would tie the noise of a cost to the deal.
    message = Turn.at(game, state).message
    message.seed = int.from_bytes(blake2b(message.decision.value, digest_size=4).digest())
    turn: Turn[Any, Any] = Turn(message)
    best, *figures = judge.verdict(turn, action)
    chance, difference, error = (round(float(figure), DIGITS) for figure in figures)
    if best not in turn.legal_actions:
        raise ValueError(f"at move {move} it prefers {best!r}, which is not a legal action")
    if not (0 <= chance <= 1 and -1 <= difference <= 1 and 0 <= error < math.inf):
        raise ValueError(
            f"at move {move} it gives the chance {chance}, the cost {difference} and the error "
            f"{error}, but chances run from 0 to 1"
        )
    drawing, view = game.drawing(), turn.observation
    names = [f"seat {seat}" for seat in range(game.players)]
    return JudgedMove(
        move,
        game.action_text(action),
        game.action_text(best),
        drawing.caption(view, best, names) if drawing else None,
        chance,
        difference,
        error,
        judge.phase(view) if judge.phase else third,
    )
