"""Puts chosen positions to a bot, in the same timed loop as whole matches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena_games.game import OVER, AnyGame
from arena_games.match import Match
from arena_games.record import FaultKind
from arena_server.causes import Diagnosis
from arena_server.connection import Connection
from arena_server.notes import cleaned_note
from arena_server.player import Player
from arena_server.seating import SeatedMatch
from arena_server.table import TimedLoop


class Question(NamedTuple):
    """The decision of the seat that is to move in `state`."""

    game: AnyGame
    state: Any
    match_id: str
    #: The seat's seed and the number of its earlier decisions, which give the turn's seed.
    seed: int
    decisions: int = 0


class Failure(NamedTuple):
    """A fault, with the question that led to it."""

    kind: FaultKind
    message: str
    #: The last lines that the bot wrote.
    log: str
    #: None if it is not known which turn of a batch was to blame.
    question: Question | None
    diagnosis: Diagnosis


class Answers(NamedTuple):
    #: For each question, the place of the chosen action. Empty after a failure.
    indices: list[int]
    seconds: float
    failure: Failure | None = None
    #: For each question, what the bot said of its move, if anything.
    notes: Sequence[str] = ()


async def ask(
    player: Player, questions: Sequence[Question], time_bank: float, patience: float | None = None
) -> Answers:
    """Sends the questions in one message, and waits for the move time, or `patience`, and the bank.

    A bot that is not running is started. It is never told that these matches have ended.
    """
    asked = [_SeatedQuestion(question, player, time_bank) for question in questions]
    await _OneExchange(asked, patience).play()
    seconds = sum(seated.seat.seconds for seated in asked)
    for question, seated in zip(questions, asked, strict=True):
        if diagnosis := seated.seat.diagnosis:
            (fault,) = seated.match.faults
            answered = fault.kind in (FaultKind.ILLEGAL_MOVE, FaultKind.ERROR)
            blamed = question if answered or len(questions) == 1 else None
            return Answers(
                [], seconds, Failure(fault.kind, fault.message, fault.log, blamed, diagnosis)
            )
    indices = [seated.decision.index for seated in asked]
    return Answers(indices, seconds, notes=[seated.note for seated in asked])


class _OneDecision(Match):
    """A match that begins in the question's position, and is over after one decision."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.game, None)
        self._advance(question.state)

    def play(self, index: int) -> None:
        super().play(index)
        self.index, self.seat = index, OVER

    def charge(self, kind: FaultKind, message: str, log: str = "") -> None:
        super().charge(kind, message, log)
        self.seat = OVER


class _SeatedQuestion(SeatedMatch):
    note = ""

    def __init__(self, question: Question, player: Player, time_bank: float) -> None:
        game, seats = question.game, question.game.players
        super().__init__(question.match_id, game, b"", [player] * seats, [question.seed] * seats)
        self.match = self.decision = _OneDecision(question)
        self.seat = self.mover
        self.seat.decisions = question.decisions
        self.seat.draw_on_bank(self.seat.time_bank - time_bank)

    def keep_note(self, player: Player, text: str) -> None:
        self.note = cleaned_note(text)

    def finish(self) -> None:
        """Does nothing, since the real match goes on."""


class _OneExchange(TimedLoop):
    """A loop that sends all its turns at once, and charges a batch that fails."""

    forgives_batches = False
    worth_inspecting = 0.0

    def __init__(self, asked: Sequence[SeatedMatch], patience: float | None) -> None:
        super().__init__(asked, len(asked), lambda seated: None, starts=1)
        self._patience = patience

    def batch_size(self, player: Player, connection: Connection) -> int:
        return connection.max_batch

    def time_limit(self, move_time: float, time_bank: float, turns: int) -> float:
        return (self._patience or move_time) + time_bank
