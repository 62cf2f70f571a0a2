"""Converts between a game's views and actions and its protobuf schema."""

from abc import ABC, abstractmethod
from functools import lru_cache
from types import ModuleType
from typing import Generic

from arena_games.type_variables import Action, View
from arena_games.wire import VARINT, nested, payload_span

_CACHED_LISTS = 1 << 14


class Codec(ABC, Generic[View, Action]):
    """Encodes and decodes views and actions. It never takes a state, so it cannot send a secret.

    `schema` is the generated module of a .proto file with the messages `Observation`, `Action` and
    `Decision { Observation observation = 1; repeated Action legal_actions = 2; }`.
    """

    def __init__(self, schema: ModuleType) -> None:
        self.schema = schema
        prefix = f"type.googleapis.com/{schema.DESCRIPTOR.package}"
        self.decision_type_url = f"{prefix}.Decision"
        self.observation_type_url = f"{prefix}.Observation"
        # Keyed by identity, which is far cheaper than hashing a list of actions. Holding the tuple
        # keeps its id from being reused.
        self._encoded_lists: dict[int, tuple[tuple[Action, ...], bytes]] = {}
        self._action_field = lru_cache(_CACHED_LISTS)(self._encode_action_field)
        self._decoded_action = lru_cache(_CACHED_LISTS)(self.decode_action)
        self._decoded_list = lru_cache(_CACHED_LISTS)(self._decode_list)

    @abstractmethod
    def encode_observation(self, view: View) -> bytes:
        """A serialised `Observation`."""

    @abstractmethod
    def decode_observation(self, data: bytes) -> View:
        """The view that `encode_observation` was given."""

    @abstractmethod
    def encode_action(self, action: Action) -> bytes:
        """A serialised `Action`. Chance's actions are never encoded."""

    @abstractmethod
    def decode_action(self, data: bytes) -> Action:
        """The action that `encode_action` was given."""

    def encode_decision(self, view: View, legal_actions: tuple[Action, ...]) -> bytes:
        known = self._encoded_lists.get(id(legal_actions))
        if known is None:
            if len(self._encoded_lists) >= _CACHED_LISTS:
                self._encoded_lists.clear()
            known = legal_actions, b"".join(map(self._action_field, legal_actions))
            self._encoded_lists[id(legal_actions)] = known
        observation = self.encode_observation(view)
        return b"".join((b"\n", VARINT[len(observation)], observation, known[1]))

    def observation_of(self, decision: bytes) -> View:
        """The view in what `encode_decision` made."""
        start, end = payload_span(decision, 0)
        return self.decode_observation(decision[start:end])

    def legal_actions_of(self, decision: bytes) -> tuple[Action, ...]:
        """The actions in what `encode_decision` made, without decoding the observation."""
        return self._decoded_list(decision[payload_span(decision, 0)[1] :])

    def _encode_action_field(self, action: Action) -> bytes:
        return nested(2, self.encode_action(action))

    def _decode_list(self, fields: bytes) -> tuple[Action, ...]:
        payloads, end, size = [], 0, len(fields)
        while end < size:
            # A new process meets thousands of lists, so the usual short action is spared a call.
            if (length := fields[end + 1]) < 0x80:
                start, end = end + 2, end + 2 + length
            else:
                start, end = payload_span(fields, end)
            payloads.append(fields[start:end])
        return tuple(map(self._decoded_action, payloads))
