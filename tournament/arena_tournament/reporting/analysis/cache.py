"""Keeps analyses in the user's cache. One that cannot be read or written there costs only time."""

import json
import os
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from arena_tournament.model.cache import cache_folder
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.analysis.judges import judge_of
from arena_tournament.reporting.analysis.moves import JudgedMove

#: Raised whenever what is kept changes its form or its meaning.
_FORMAT = 1
#: In each of 256 folders. The oldest make room.
_MOST_FILES = 128


def key_of(conditions: Conditions, *parts: object) -> str:
    """Names an analysis by the rules, the judge, and whatever else it depends on."""
    name, judge, expert_revision = judge_of(conditions.game)
    rules = conditions.game, conditions.rules_version, conditions.players, conditions.options
    return plain_key(name, judge.revision, expert_revision, rules, parts)


def plain_key(*parts: object) -> str:
    return sha256(json.dumps([_FORMAT, parts], sort_keys=True).encode()).hexdigest()[:32]


def seat_key(match: StoredMatch, seat: int) -> str:
    """Goes by the moves, since with a seed other matches have the same id."""
    faults = [(fault.seat, fault.move) for fault in match.record.faults]
    return key_of(match.conditions, match.record.moves, faults, seat)


def cached_moves(key: str) -> list[JudgedMove] | None:
    with suppress(TypeError):
        return [JudgedMove(*fields) for fields in load(key)]
    return None


def load(key: str) -> Any:
    """Returns what was saved, as JSON gives it back, or None."""
    with suppress(OSError, RuntimeError, ValueError):
        return json.loads(_file(key).read_bytes())
    return None


def save(key: str, value: object) -> None:
    with suppress(OSError, RuntimeError):
        file = _file(key)
        # The moves show hidden cards.
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        others = list(file.parent.iterdir())
        if len(others) >= _MOST_FILES:
            for oldest in sorted(others, key=os.path.getmtime)[: 1 + len(others) - _MOST_FILES]:
                oldest.unlink()
        draft = file.with_suffix(f".{secrets.token_hex(4)}")
        draft.write_text(json.dumps(value, separators=(",", ":")))
        draft.replace(file)


def _file(key: str) -> Path:
    return cache_folder() / "analysis" / key[:2] / f"{key[2:]}.json"
