"""Converts between a game's views and actions and its protobuf schema."""

from abc import ABC, abstractmethod
from functools import lru_cache
from types import ModuleType
from typing import Any, Generic

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from arena_games.recall import UnusualEncodingError, remembered
from arena_games.type_variables import Action, View
from arena_games.wire import VARINT, nested

_CACHED_LISTS = 1 << 14
_OBSERVATION_TAG = 1 << 3 | 2


def _outline_type() -> Any:
    """A message that reads any game's `Decision`, and leaves its two fields' messages encoded.

    Both are repeated, since protobuf lets an observation come in parts.
    """
    file = descriptor_pb2.FileDescriptorProto(name="outline.proto", syntax="proto3")
    fields = file.message_type.add(name="Outline").field
    for number, name in enumerate(("observation", "legal_actions"), 1):
        fields.add(name=name, number=number, type="TYPE_BYTES", label="LABEL_REPEATED")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Outline"))


_Outline = _outline_type()
#: A `Decision`, where its observation starts and ends, and its legal actions.
_Split = tuple[bytes | None, int, int, tuple[Action, ...]]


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
        self._decoded_action = remembered(self.decode_action)
        self._decoded_list = remembered(self._decode_list)
        self._last_split: _Split[Action] = None, 0, 0, ()

    @abstractmethod
    def encode_observation(self, view: View) -> bytes:
        """A serialised `Observation`."""

    @abstractmethod
    def decode_observation(self, data: bytes) -> View:
        """The view in an `Observation`, in any encoding that protobuf allows."""

    @abstractmethod
    def encode_action(self, action: Action) -> bytes:
        """A serialised `Action`. Chance's actions are never encoded."""

    @abstractmethod
    def decode_action(self, data: bytes) -> Action:
        """The action in an `Action`, in any encoding that protobuf allows."""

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
        """The view in a `Decision`."""
        try:
            _, start, end, _ = self._split(decision)
        except (UnusualEncodingError, ValueError):
            return self.decode_observation(b"".join(_Outline.FromString(decision).observation))
        return self.decode_observation(decision[start:end])

    def legal_actions_of(self, decision: bytes) -> tuple[Action, ...]:
        """The actions in a `Decision`, without decoding the observation."""
        try:
            return self._split(decision)[3]
        except UnusualEncodingError:
            return tuple(map(self._decoded_action, _Outline.FromString(decision).legal_actions))

    def _encode_action_field(self, action: Action) -> bytes:
        return nested(2, self.encode_action(action))

    def _split(self, decision: bytes) -> _Split[Action]:
        """Splits a `Decision` that has an observation of under 16 KB, and then only actions."""
        split = self._last_split
        if split[0] is decision:
            return split
        size = len(decision)
        if size < 3 or decision[0] != _OBSERVATION_TAG or decision[2] > 0x7F:
            raise UnusualEncodingError
        low = decision[1]
        start = 2 if low < 0x80 else 3
        end = 2 + low if low < 0x80 else 3 + low - 0x80 + decision[2] * 0x80
        if end > size:
            raise UnusualEncodingError
        split = self._last_split = decision, start, end, self._decoded_list(decision[end:])
        return split

    def _decode_list(self, fields: bytes) -> tuple[Action, ...]:
        outline = _Outline.FromString(fields)
        if outline.observation:
            raise UnusualEncodingError
        return tuple(map(self._decoded_action, outline.legal_actions[:]))
