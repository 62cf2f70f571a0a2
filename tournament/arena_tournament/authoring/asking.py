"""Asks a launched bot chosen turns over gRPC, outside the course of a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena_games.game import AnyGame
from arena_games.record import FaultKind
from arena_proto.v1 import arena_pb2
from arena_tournament.launch.player import LaunchedPlayer


class Question(NamedTuple):
    """The decision of the seat that is to move in `state`."""

    game: AnyGame
    state: Any
    match_id: str
    seed: int


class Failure(NamedTuple):
    """What would be a fault in a league."""

    kind: FaultKind
    message: str
    #: The last lines that the bot wrote.
    log: str
    #: None if it is not known which turn of a batch was to blame.
    question: Question | None


class Answers(NamedTuple):
    #: For each question, the place of the chosen action. Empty after a failure.
    indices: list[int]
    seconds: float
    failure: Failure | None = None


async def ask(
    player: LaunchedPlayer,
    questions: Sequence[Question],
    time_bank: float,
    patience: float | None = None,
) -> Answers:
    """Sends the turns in one message, and waits for the move time, or `patience`, and the bank.

    A bot that is not running is started, which may raise `CannotStartError`.
    """
    connection = player.connection or await player.connect()
    move_time = player.clocks.move_time
    assert move_time is not None
    turn_ids = connection.turn_ids(len(questions))
    response = arena_pb2.PlayResponse(turns=map(_turn, questions))
    for turn, turn_id in zip(response.turns, turn_ids, strict=True):
        turn.turn_id = turn_id
        turn.move_time_ms = max(1, round(move_time * 1000))
        turn.time_bank_ms = round(time_bank * 1000)
    limit = (patience or move_time) + time_bank
    player.resume()
    moves, seconds = await connection.ask(
        response.SerializeToString(), turn_ids, limit, lambda: None
    )
    player.inspect()

    def failed(kind: FaultKind, message: str, question: Question | None) -> Answers:
        return Answers([], seconds, Failure(kind, *player.explain(message), question))

    if moves is None or connection.offence:
        lost, alone = connection.closed.is_set(), questions[0] if len(questions) == 1 else None
        cause = await player.abandon()
        if lost:
            return failed(FaultKind.CRASH, cause, alone)
        return failed(FaultKind.TIMEOUT, f"did not answer within {limit:.3g} s", alone)
    for question, turn, move in zip(questions, response.turns, moves, strict=True):
        if move.HasField("error"):
            return failed(FaultKind.ERROR, move.error[:500], question)
        if not move.HasField("action_index"):
            return failed(FaultKind.ILLEGAL_MOVE, "answered with no action_index", question)
        if move.action_index >= turn.action_count:
            message = (
                f"answered with index {move.action_index}, but the legal actions are numbered "
                f"0 to {turn.action_count - 1}"
            )
            return failed(FaultKind.ILLEGAL_MOVE, message, question)
    return Answers([move.action_index for move in moves], seconds)


def _turn(question: Question) -> arena_pb2.Turn:
    game, state, match_id, seed = question
    seat, actions = game.actor(state), game.legal_actions(state)
    turn = arena_pb2.Turn(
        match_id=match_id, game=game.name, seat=seat, action_count=len(actions), seed=seed
    )
    turn.decision.type_url = game.codec.decision_type_url
    turn.decision.value = game.codec.encode_decision(game.view(state, seat), actions)
    return turn
