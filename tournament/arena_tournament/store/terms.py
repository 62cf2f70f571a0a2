"""What a contest's site must know of its league file, kept in the results folder."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from arena_tournament.model.league import Contest, League, Settings
from arena_tournament.store.contest_database import ContestDatabase

_FACT = "terms"


@dataclass(frozen=True)
class BoardTerms:
    name: str
    game: str
    players: int
    options: dict[str, Any]


@dataclass(frozen=True)
class Terms:
    """All of it is public."""

    name: str = "Contest"
    closes: datetime | None = None
    submissions_a_day: int = Contest.submissions_a_day
    submission_size: int = Contest.submission_size
    move_time: float = Settings.move_time
    time_bank: float = Settings.time_bank
    start_time: float = Settings.start_time
    memory: int = Settings.memory
    sandboxed: bool = True
    lend_builtins: bool = False
    boards: tuple[BoardTerms, ...] = ()

    def is_closed(self, now: datetime) -> bool:
        return self.closes is not None and now >= self.closes


def remember_terms(contest: ContestDatabase, league: League) -> None:
    limits, settings = league.contest or Contest(), league.settings
    terms = Terms(
        league.name,
        limits.closes,
        limits.submissions_a_day,
        limits.submission_size,
        settings.move_time,
        settings.time_bank,
        settings.start_time,
        settings.memory,
        settings.sandbox == "required",
        settings.lend_builtins,
        tuple(BoardTerms(b.name, b.game, b.players, dict(b.options)) for b in league.boards),
    )
    contest.remember(_FACT, json.dumps(asdict(terms), default=datetime.isoformat))


def recall_terms(contest: ContestDatabase) -> Terms:
    if (text := contest.recall(_FACT)) is None:
        return Terms()
    fields = json.loads(text)
    closes, boards = fields.pop("closes"), fields.pop("boards")
    return Terms(
        closes=closes and datetime.fromisoformat(closes),
        boards=tuple(BoardTerms(**board) for board in boards),
        **fields,
    )
