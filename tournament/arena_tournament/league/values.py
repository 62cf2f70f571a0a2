"""The kinds of value that league files and bot files hold, each read from a document's text."""

import math
import re
import shlex
import unicodedata
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainValidator

from arena_tournament.league.document import Unquoted
from arena_tournament.league.moments import parse_moment
from arena_tournament.league.quantities import parse_duration, parse_size
from arena_tournament.league.spelling import (
    checked_name,
    known_builtin,
    known_game,
    known_word,
    quoted,
)

MOST_SECONDS = 86_400
LEAST_MEMORY = 32 * 2**20
MOST_MEMORY = 2**42
MOST_SUBMISSION_BYTES = 2**30
MOST_ADDRESS_LENGTH = 500
MOST_PARAGRAPH_LENGTH = 1000
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
#: These marks would turn round the text that follows theirs on a page.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")

Item = TypeVar("Item")


def is_null(value: object) -> bool:
    return isinstance(value, Unquoted) and value.lower() in ("", "~", "null")


def _text(value: object) -> str:
    if not isinstance(value, str):
        found = "a list" if isinstance(value, list) else "keys and values"
        raise ValueError(f"expected a single value, found {found}")
    if "\0" in value:
        raise ValueError(f"{quoted(value)} holds a null character")
    return str(value)


def from_text(read: Callable[[str], object]) -> PlainValidator:
    return PlainValidator(lambda value: read(_text(value)))


def whole_number(least: int, most: int) -> PlainValidator:
    def read(text: str) -> int:
        digits = re.fullmatch(
            r"([+-]?(?:\d{1,30}|\d{1,3}(?:[_, ]\d{3}){1,9}))(?:\.0)?", text.strip()
        )
        if digits is None:
            raise ValueError(f"{quoted(text)} is not a whole number")
        number = int(re.sub("[_, ]", "", digits[1]))
        if not least <= number <= most:
            raise ValueError(f"must be from {least:,} to {most:,}, not {number:,}")
        return number

    return from_text(read)


def one_of(*words: str) -> PlainValidator:
    return from_text(lambda text: known_word(text, words, "value"))


def _duration(least: float) -> PlainValidator:
    def read(text: str) -> float:
        seconds = parse_duration(text)
        if not least <= seconds <= MOST_SECONDS:
            raise ValueError(f"must be from {least * 1000:g}ms to 24h, not {quoted(text)}")
        return seconds

    return from_text(read)


def _memory(text: str) -> int:
    size = parse_size(text)
    if not LEAST_MEMORY <= size <= MOST_MEMORY:
        raise ValueError(f"must be from 32MB to 4TB, with its unit, not {quoted(text)}")
    return size


def _file_size(text: str) -> int:
    size = parse_size(text)
    if not 2**10 <= size <= MOST_SUBMISSION_BYTES:
        raise ValueError(f"must be from 1KB to 1GB, with its unit, not {quoted(text)}")
    return size


def _truth(text: str) -> bool:
    word = text.strip().lower()
    return _TRUTHS[word if word in _TRUTHS else known_word(text, ("true", "false"), "value")]


def _rating(text: str) -> float:
    if not re.fullmatch(r"[+-]?\d{1,6}(\.\d+)?", text.strip()):
        raise ValueError(f"{quoted(text)} is not a rating, such as 1000")
    return float(text)


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("cannot be empty")
    return text


def _prose(text: str, most: int) -> str:
    words = " ".join(text.split())
    if len(words) > most:
        raise ValueError(f"may have {most:,} characters, not {len(words):,}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in words):
        raise ValueError(f"{quoted(text)} holds a character that cannot be shown")
    return _REORDERING.sub("", words)


def _withdrawal(text: str) -> str | None:
    if (truth := _TRUTHS.get(text.strip().lower())) is not None:
        return "the league file withdraws it" if truth else None
    return public_reason(text)


def public_reason(text: str) -> str:
    return _prose(_filled(text), MOST_PARAGRAPH_LENGTH)


def web_address(text: str) -> str:
    address = text.strip()
    is_plain = address.isprintable() and len(address) <= MOST_ADDRESS_LENGTH
    if address and not (is_plain and re.fullmatch(r"(?i)https?://[^\s/?#\\]\S*", address)):
        raise ValueError(
            f"{quoted(text)} is not a web address that starts with https:// or http://"
        )
    return address


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text):
        raise ValueError("list only the names of variables: their values come from the environment")
    if text.startswith("ARENA_"):
        raise ValueError(f"{text} cannot be granted: the arena sets ARENA_ variables itself")
    return text


def _include_pattern(text: str) -> str:
    parts = _filled(text).split("/")
    if not parts[0] or ".." in parts:
        raise ValueError(f"{quoted(text)} reaches outside the bot's folder")
    if text.startswith("!"):
        raise ValueError(f"{quoted(text)}: list what goes in; a pattern cannot leave files out")
    return text


def typed(value: Any) -> Any:
    """A value that has no declared type, as YAML would read it. A game's options are such."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items() if not is_null(item)}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if is_null(value):
        return None
    if isinstance(value, Unquoted):
        if value.lower() in _TRUTHS:
            return _TRUTHS[value.lower()]
        if re.fullmatch(r"[+-]?\d{1,18}", value):
            return int(value)
        is_number = re.fullmatch(r"[+-]?(\d+\.\d*|\.\d+|\d+)([eE][+-]?\d+)?", value[:99])
        if is_number and len(value) < 99 and math.isfinite(float(value)):
            return float(value)
    return str(value)


def _needs_shell(line: str) -> bool:
    unquoted = re.sub(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", "x", line.strip(), flags=re.DOTALL)
    return bool(re.search(r"[|&;<>`$\n]|^\w+=", unquoted))


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        words = [_text(word) for word in value]
    else:
        line = _text(value)
        try:
            words = shlex.split(line.replace("\\\n", ""))
        except ValueError as error:
            raise ValueError(f"cannot split {quoted(line)}: {str(error).lower()}") from None
    if not words or not words[0]:
        raise ValueError("cannot be empty")
    return tuple(words)


def _command(value: object) -> tuple[str, ...]:
    words = _words(value)
    if isinstance(value, str) and _needs_shell(value):
        raise ValueError(
            f"{quoted(value)} needs a shell, and a bot is started without one; "
            "put the line in a script, or write [sh, -c, '...']"
        )
    return words


def _build_command(value: object) -> tuple[str, ...]:
    if value == []:
        return ()
    if isinstance(value, str) and _needs_shell(value):
        return ("sh", "-ec", _text(value))
    return _words(value)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _without_repeats(items: list[str]) -> list[str]:
    seen = set()
    for item in items:
        if item in seen:
            raise ValueError(f"{quoted(item)} is listed twice")
        seen.add(item)
    return items


#: A list, of which a single item may be written alone.
Several = Annotated[list[Item], BeforeValidator(_listed)]
Text = Annotated[str, from_text(_filled)]
Line = Annotated[str, from_text(lambda text: _prose(text, 200))]
Paragraph = Annotated[str, from_text(lambda text: _prose(text, MOST_PARAGRAPH_LENGTH))]
Withdrawal = Annotated[str | None, from_text(_withdrawal)]
WebAddress = Annotated[str, from_text(web_address)]
Name = Annotated[str, from_text(checked_name)]
Names = Annotated[Several[Name], AfterValidator(_without_repeats)]
GameName = Annotated[str, from_text(known_game)]
BuiltinName = Annotated[str, from_text(known_builtin)]
Truth = Annotated[bool, from_text(_truth)]
Duration = Annotated[float, _duration(0.001)]
DurationOrZero = Annotated[float, _duration(0)]
Memory = Annotated[int, from_text(_memory)]
FileSize = Annotated[int, from_text(_file_size)]
Moment = Annotated[datetime, from_text(parse_moment)]
Rating = Annotated[float, from_text(_rating)]
Variable = Annotated[str, from_text(_variable)]
IncludePattern = Annotated[str, from_text(_include_pattern)]
Command = Annotated[tuple[str, ...], PlainValidator(_command)]
BuildCommand = Annotated[tuple[str, ...], PlainValidator(_build_command)]
