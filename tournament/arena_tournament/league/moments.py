"""A date and time, as people write a deadline."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from arena_tournament.league.spelling import quoted

_MOMENT = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
    r"(?:[T, ] *(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? *([ap]m\b)?)? *(.*)",
    re.IGNORECASE | re.ASCII,
)
_OFFSET = re.compile(
    r"(?:Z|UTC|GMT)? *(?:([+-])(\d\d?)(?::?([0-5]\d))?)?", re.IGNORECASE | re.ASCII
)
_EXAMPLE = "2027-03-01 18:00 +01:00"


def parse_moment(text: str) -> datetime:
    """Reads a time with its zone. Raises ValueError."""
    found = _MOMENT.fullmatch(" ".join(text.replace("−", "-").split()))
    if found is None:
        raise ValueError(f"{quoted(text)} is not a date and time, such as {_EXAMPLE}")
    *parts, half, zone = found.groups()
    if parts[3] is None:
        raise ValueError(f"{quoted(text)} needs the time of day, as in {_EXAMPLE}")
    if not zone:
        # A server's own zone is seldom its organiser's, and a deadline must not be hours off.
        raise ValueError(
            f"{quoted(text)} needs its time zone: add an offset such as +01:00, UTC, or a name "
            "such as Europe/Berlin"
        )
    year, month, day, hour, minute, second = (int(part or 0) for part in parts)
    if half and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (half.lower() == "pm")
    is_midnight = (hour, minute, second) == (24, 0, 0)
    try:
        local = datetime(year, month, day, 0 if is_midnight else hour, minute, second)
        local += timedelta(days=is_midnight)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{quoted(text)} is no real date and time: {error}") from None
    return _in_zone(local, zone)


def _in_zone(local: datetime, zone: str) -> datetime:
    try:
        if offset := _OFFSET.fullmatch(zone):
            sign, hours, minutes = offset[1] or "+", int(offset[2] or 0), offset[3] or "00"
            return datetime.fromisoformat(f"{local.isoformat()}{sign}{hours:02}:{minutes}")
        # Short names are ambiguous, and some of them ignore summer time.
        if "/" in zone:
            return local.replace(tzinfo=ZoneInfo(zone))
    except (ValueError, OSError, ZoneInfoNotFoundError):
        pass
    raise ValueError(
        f"{quoted(zone)} is no time zone that is known here; write an offset such as +01:00, UTC, "
        "or a name such as Europe/Berlin"
    )
