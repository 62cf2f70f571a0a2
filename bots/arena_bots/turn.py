"""What a strategy is given: a turn to answer, or the end of a match."""

from __future__ import annotations

import random
from typing import Any, Generic, NamedTuple

from arena_bots.rng import turn_random
from arena_games.codec import Codec
from arena_games.game import Action, AnyGame, View
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2


class Turn(Generic[View, Action]):
    """One decision. Its parts are decoded when first read, so a bot pays only for what it uses."""

    __slots__ = (
        "_codec",
        "_decision",
        "_legal_actions",
        "_message",
        "_observation",
        "_rng",
        "noted",
    )

    def __init__(self, message: arena_pb2.Turn) -> None:
        self._message = message
        self._codec: Codec[View, Action] | None = None
        self._observation: View | None = None
        self._legal_actions: tuple[Action, ...] | None = None
        self._rng: random.Random | None = None
        #: What `note` was last given.
        self.noted = ""

    @classmethod
    def at(
        cls, game: AnyGame, state: Any, *, seed: int = 0, match_id: str = "local"
    ) -> Turn[Any, Any]:
        """The turn that the server would send, without a clock, to the seat that is to move."""
        seat, legal_actions = game.actor(state), game.legal_actions(state)
        message = arena_pb2.Turn(
            match_id=match_id, game=game.name, seat=seat, action_count=len(legal_actions), seed=seed
        )
        message.decision.type_url = game.codec.decision_type_url
        message.decision.value = game.codec.encode_decision(game.view(state, seat), legal_actions)
        return cls(message)

    @property
    def observation(self) -> View:
        """All that the seat may know: the game's `View`."""
        if self._observation is None:
            self._observation = (self._codec or self._open()).observation_of(self._decision)
        return self._observation

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """The actions that the seat may play. Return one of these."""
        if self._legal_actions is None:
            self._legal_actions = (self._codec or self._open()).legal_actions_of(self._decision)
        return self._legal_actions

    @property
    def rng(self) -> random.Random:
        """A generator seeded for this turn. A bot that uses no other repeats in seeded leagues."""
        if self._rng is None:
            self._rng = turn_random(self._message.seed)
        return self._rng

    def note(self, text: object) -> None:
        """Attaches a remark to the move, for the replay. A later one takes its place."""
        self.noted = str(text)

    @property
    def message(self) -> arena_pb2.Turn:
        """The turn as it came over the wire."""
        return self._message

    @property
    def game(self) -> str:
        return self._message.game

    @property
    def seat(self) -> int:
        return self._message.seat

    @property
    def match_id(self) -> str:
        return self._message.match_id

    @property
    def seed(self) -> int:
        return self._message.seed

    @property
    def move_time(self) -> float | None:
        """Seconds for this decision, or None without a clock."""
        return self._message.move_time_ms / 1000 or None

    @property
    def time_bank(self) -> float:
        """Seconds left in the seat's reserve for this match."""
        return self._message.time_bank_ms / 1000

    def _open(self) -> Codec[View, Action]:
        """Takes from the message, once, what both the observation and the actions need."""
        self._decision = self._message.decision.value
        codec = self._codec = game_class(self._message.game).codec
        return codec

    def __repr__(self) -> str:
        return f"<Turn of seat {self.seat} in {self.game} match {self.match_id}>"


class MatchEnd(NamedTuple):
    match_id: str
    game: str
    seat: int
    ranks: tuple[int, ...]
    #: None if a fault cut the match short.
    scores: tuple[int, ...] | None
    #: Each has a `seat`, a `kind` and, if it is the bot's own, a `message`.
    faults: tuple[arena_pb2.Fault, ...]
    observation: Any

    @classmethod
    def decode(cls, end: arena_pb2.MatchEnd) -> MatchEnd:
        view = game_class(end.game).codec.decode_observation(end.observation.value)
        ranks, scores = tuple(end.ranks), tuple(end.scores) or None
        return cls(end.match_id, end.game, end.seat, ranks, scores, tuple(end.faults), view)
