"""What was measured when a bot ran out of time, which settles a dispute."""

from collections.abc import Mapping
from datetime import UTC, datetime

#: By name: `at` (Unix time), and in seconds the turn's length as it was charged (`seconds`), the
#: `time_bank` before it, the bot's `processor` time, and its time `waiting` for a core, which was
#: not charged. Any may be absent.
Evidence = Mapping[str, float]

_PHRASES = {
    "seconds": "took {}",
    "time_bank": "had {} in its bank",
    "processor": "used {} of processor time",
    "waiting": "was excused {} of waiting for a core",
}


def evidence_text(evidence: Evidence) -> str:
    """Returns the measurements as a phrase, which is empty if there are none."""
    parts = [
        phrase.format(_time_text(evidence[name]))
        for name, phrase in _PHRASES.items()
        if name in evidence
    ]
    if "at" in evidence:
        parts.insert(0, f"at {datetime.fromtimestamp(evidence['at'], UTC):%Y-%m-%d %H:%M:%S} UTC")
    return ", ".join(parts)


def with_evidence(message: str, evidence: Evidence) -> str:
    """Returns a fault's message, followed by the measurements in brackets if there are any."""
    return f"{message} ({evidence_text(evidence)})" if evidence else message


def _time_text(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
