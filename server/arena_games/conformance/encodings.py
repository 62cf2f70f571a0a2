"""Tries a game's decoders on the other encodings that protobuf allows for a message."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from arena_games.conformance.error import ConformanceError, require_equal
from arena_games.game import AnyGame
from arena_games.wire import VARINT

_VARINT, _FIXED_64, _NESTED, _GROUP_START, _GROUP_END, _FIXED_32 = range(6)
_WIDTHS = {_FIXED_64: 8, _FIXED_32: 4}
_WIRE_TYPES = {
    **{getattr(FieldDescriptor, f"TYPE_{t}"): _FIXED_64 for t in ("DOUBLE", "FIXED64", "SFIXED64")},
    **{getattr(FieldDescriptor, f"TYPE_{t}"): _FIXED_32 for t in ("FLOAT", "FIXED32", "SFIXED32")},
    **{getattr(FieldDescriptor, f"TYPE_{t}"): _NESTED for t in ("STRING", "BYTES", "MESSAGE")},
}
_CHANGES = ("unknown", "order", "unpacked", "split", "default", "overwritten", "padded")


def check_decoders(game: AnyGame, state: Any, seat: int, rng: Random) -> None:
    promise = "the decoders must take any encoding that protobuf allows, and unknown fields"
    codec, view = game.codec, game.view(state, seat)
    actions = game.legal_actions(state) if game.actor(state) == seat else ()
    decision = codec.schema.Decision.FromString(codec.encode_decision(view, actions))
    observation, whole = reencoded(decision.observation, rng), reencoded(decision, rng)
    for decode, data, expected in (
        (codec.decode_observation, observation, view),
        (codec.observation_of, whole, view),
        (codec.legal_actions_of, whole, actions),
    ):
        try:
            decoded = decode(data)
        except Exception as error:
            raise ConformanceError(f"{promise}: {data!r} raised {error!r}") from error
        require_equal(expected, decoded, promise)


def reencoded(message: Message, rng: Random) -> bytes:
    """Bytes that protobuf reads as this message, plus some fields that its schema lacks.

    Some calls change one thing in one place, which is what gets past a decoder's shortcuts.
    """
    changes = rng.sample(_CHANGES, rng.choice((1, 1, 2, len(_CHANGES))))
    rewriter = _Rewriter(rng, changes, rng.choice((0.02, 0.1, 0.5)))
    return b"".join(rewriter.fields(message.DESCRIPTOR, message.SerializeToString(), top=True))


class _Rewriter:
    def __init__(self, rng: Random, changes: list[str], rate: float) -> None:
        self._rng, self._changes, self._rate = rng, changes, rate

    def _tries(self, change: str, always: bool = False) -> bool:
        return change in self._changes and (always or self._rng.random() < self._rate)

    def fields(self, descriptor: Any, data: bytes, top: bool = False) -> list[bytes]:
        values = defaultdict(list)
        for number, wire_type, value in _read_fields(data):
            values[number].append((wire_type, value))
        written = [
            (field.number, encoded)
            for field in sorted(descriptor.fields, key=lambda field: field.number)
            for encoded in self._field(field, values[field.number])
        ]
        if written and self._tries("order", top):
            written = self._reordered(written)
        fields = [encoded for _, encoded in written]
        if self._tries("unknown", top):
            place = self._rng.choice((0, len(fields), self._rng.randint(0, len(fields))))
            fields.insert(place, self._unknown_field(descriptor))
        return fields

    def _field(self, field: Any, values: list[tuple[int, bytes]]) -> Iterator[bytes]:
        own_type = _WIRE_TYPES.get(field.type, _VARINT)
        is_repeated = not field.has_presence and field.default_value == []
        if not (values or is_repeated or field.has_presence) and self._tries("default"):
            values = [(own_type, b"" if own_type == _NESTED else bytes(_WIDTHS.get(own_type, 1)))]
        for wire_type, value in values:
            if field.message_type and not field.message_type.GetOptions().map_entry:
                parts = self.fields(field.message_type, value)
                if not is_repeated and self._tries("split"):
                    cut = self._rng.randint(0, len(parts))
                    yield self._encode(field.number, _NESTED, b"".join(parts[:cut]))
                    parts = parts[cut:]
                yield self._encode(field.number, _NESTED, b"".join(parts))
            elif wire_type != own_type:
                yield from self._packed(field.number, own_type, value)
            else:
                if wire_type == _VARINT and not is_repeated and self._tries("overwritten"):
                    yield self._encode(field.number, _VARINT, b"\1")
                yield self._encode(field.number, wire_type, value)

    def _packed(self, number: int, wire_type: int, data: bytes) -> Iterator[bytes]:
        values, end = [], 0
        while (start := end) < len(data):
            end = start + _WIDTHS[wire_type] if wire_type in _WIDTHS else _read_varint(data, end)[1]
            values.append(data[start:end])
        if self._tries("unpacked"):
            cut = self._rng.choice((len(values), self._rng.randint(0, len(values))))
            yield from (self._encode(number, wire_type, value) for value in values[:cut])
            values = values[cut:]
        if wire_type == _VARINT:
            values = [self._padded(value) for value in values]
        yield self._encode(number, _NESTED, b"".join(values))

    def _reordered(self, written: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
        """Moves one field or all of them, and keeps the order among those of one number."""
        numbers = [number for number, _ in written]
        if self._tries("order"):
            self._rng.shuffle(numbers)
        moved = numbers.pop(self._rng.randrange(len(numbers)))
        numbers.insert(self._rng.randint(0, len(numbers)), moved)
        queues = {n: iter([item for item in written if item[0] == n]) for n in set(numbers)}
        return [next(queues[number]) for number in numbers]

    def _unknown_field(self, descriptor: Any) -> bytes:
        rng = self._rng
        number = max(descriptor.fields_by_number, default=0) + rng.choice((1, 2, 100, 10**8))
        # Bytes that look like the tags of known fields are the likeliest to mislead.
        tags = [VARINT[known << 3 | _NESTED] for known in (*descriptor.fields_by_number, number)]
        noise = b"".join(rng.choices(tags, k=rng.choice((8, 9, 200))))
        wire_type = rng.choice((_VARINT, _FIXED_64, _NESTED, _GROUP_START, _FIXED_32))
        if wire_type == _GROUP_START:
            inside = self._encode(1, _NESTED, noise) + VARINT[number << 3 | _GROUP_END]
            return self._encode(number, _GROUP_START, inside)
        value = VARINT[noise[0]] if wire_type == _VARINT else noise[: _WIDTHS.get(wire_type)]
        return self._encode(number, wire_type, value)

    def _encode(self, number: int, wire_type: int, value: bytes) -> bytes:
        tag = self._padded(VARINT[number << 3 | wire_type])
        if wire_type == _NESTED:
            return tag + self._padded(VARINT[len(value)]) + value
        return tag + (self._padded(value) if wire_type == _VARINT else value)

    def _padded(self, varint: bytes) -> bytes:
        # A tag or a length may have no more than five bytes.
        if len(varint) < 5 and self._tries("padded"):
            return varint[:-1] + bytes([varint[-1] | 0x80, 0])
        return varint


def _read_fields(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    end = 0
    while end < len(data):
        tag, start = _read_varint(data, end)
        if tag & 7 in _WIDTHS:
            end = start + _WIDTHS[tag & 7]
        else:
            number, end = _read_varint(data, start)
            if tag & 7 == _NESTED:
                start, end = end, end + number
        yield tag >> 3, tag & 7, data[start:end]


def _read_varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    end = start
    while data[end] > 0x7F:
        end += 1
    return sum((byte & 0x7F) << 7 * n for n, byte in enumerate(data[start : end + 1])), end + 1
