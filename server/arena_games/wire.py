"""Just enough of protobuf's wire format to join messages from pieces that are already encoded.

Concatenating encoded messages merges them, so a codec can encode each piece once, with the
generated classes, and reuse the bytes. That is many times faster than building a message a turn.
"""


def _encode_varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


class _Varints(dict[int, bytes]):
    def __missing__(self, number: int) -> bytes:
        encoded = _encode_varint(number)
        if number < 1 << 14:
            self[number] = encoded
        return encoded


#: `VARINT[n]` is the encoding of n. A lookup, because a call costs more than the work.
VARINT = _Varints()


def nested(field: int, payload: bytes) -> bytes:
    """A field that holds a message, a string or packed numbers."""
    return VARINT[field << 3 | 2] + VARINT[len(payload)] + payload


def payload_span(data: bytes, start: int) -> tuple[int, int]:
    """Where the payload lies of the `nested` field, numbered under 16, that begins at `start`."""
    position, length, shift = start + 1, 0, 0
    while (byte := data[position]) > 0x7F:
        length |= (byte & 0x7F) << shift
        shift += 7
        position += 1
    return position + 1, position + 1 + (length | byte << shift)
