"""Durations and sizes as people write them."""

import math
import re
import unicodedata

from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.model.errors import InputError

_SECONDS = {
    unit: seconds
    for units, seconds in (
        ("ms msec millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1.0),
        ("m min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("d day days", 86400.0),
    )
    for unit in units.split()
}
_BYTES = {"b": 1.0, "bytes": 1.0} | {
    prefix + ending: 1024.0**power
    for power, prefix in enumerate("kmgt", 1)
    for ending in ("b", "", "ib", "i")
}
_TERM = re.compile(r"((?:\d+(?:[.,]\d*)?|\.\d+)(?:e[+-]?\d{1,2})?)\s*([^\W\d_]*)\s*")


def parse_duration(text: str) -> float:
    """Seconds, from "500ms", "0.5", "2 s" or "1h30m". Raises ValueError."""
    return round(_quantity(text, _SECONDS, "a duration, such as 500ms, 2s or 5m"), 9)


def parse_time_limit(text: str | None) -> float | None:
    """Reads the seconds of a command's `--time-limit`, where 0 stands for no limit: infinity."""
    try:
        return None if text is None else parse_duration(text) or math.inf
    except ValueError as error:
        raise InputError(f"--time-limit: {error}") from None


def parse_size(text: str) -> int:
    """Bytes, from "512MB" or "1.5 GiB". A kilobyte is 1,024 bytes. Raises ValueError."""
    return round(_quantity(text, _BYTES, "a size, such as 512MB or 2GB"))


def _quantity(text: str, units: dict[str, float], expected: str) -> float:
    rest = unicodedata.normalize("NFKC", text).strip().lower().removeprefix("+")
    wrong = f"{quoted(text)} is not {expected}"
    if not 0 < len(rest) <= 60:
        raise ValueError(wrong)
    total, last_scale = 0.0, None
    while rest:
        term = _TERM.match(rest)
        if term is None:
            raise ValueError(wrong)
        number, unit = term.groups()
        rest = rest[term.end() :]
        if unit and unit not in units:
            hint = suggestion(unit, units)
            raise ValueError(wrong + (hint if hint.startswith(";") else ""))
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
            either = f"{number.replace(',', '')} or {number.replace(',', '.')}"
            raise ValueError(f"{quoted(text)} could mean {either}: write one of those")
        scale = units.get(unit, 1.0)
        # Terms add up only as in "1h30m": "1 000 ms" must not come out as one second and nothing.
        if (not unit and (rest or last_scale)) or (last_scale and scale >= last_scale):
            raise ValueError(wrong)
        total, last_scale = total + float(number.replace(",", ".")) * scale, scale
    return total
