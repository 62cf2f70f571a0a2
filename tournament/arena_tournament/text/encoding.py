"""Text as editors and spreadsheets save it: its form of Unicode, and its line ends."""

import codecs
import re

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_SAMPLE_BYTES = 400
#: A few zero bytes may be litter in a file of UTF-8.
_STRAY_ZEROS = 4


def unicode_encoding(data: bytes) -> str:
    """Names the form of Unicode that the data is in, by its mark or else by its zero bytes."""
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    even, odd = data[:_SAMPLE_BYTES:2].count(0), data[1:_SAMPLE_BYTES:2].count(0)
    if abs(odd - even) <= _STRAY_ZEROS:
        # The text may be short, or mostly beyond ASCII: then its first character decides.
        even, odd = (data[:1] == b"\0", data[1:2] == b"\0") if len(data) % 2 == 0 else (0, 0)
    return "utf-16-le" if odd > even else "utf-16-be" if even > odd else "utf-8"


def line_of(error: UnicodeDecodeError, data: bytes, encoding: str) -> int:
    """Returns the number of the line that could not be decoded."""
    return data[: error.start].decode(encoding, "replace").count("\n") + 1


def with_line_feeds(text: str) -> str:
    return re.sub(r"\r{1,2}\n|\r", "\n", text)
