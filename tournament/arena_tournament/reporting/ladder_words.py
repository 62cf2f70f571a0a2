"""What a leaderboard says of a ladder, in the terminal, in Markdown and in JSON."""

from collections.abc import Iterator
from typing import Any

from arena_tournament.model.ladder import PROVISIONAL_ERROR, LadderState
from arena_tournament.reporting.ladder import Gain, LadderBoard, RatedVersion

PROVISIONAL_MARK = "?"
_STATES = {
    LadderState.PLAYING: "is being played",
    LadderState.RESTING: "rests until a bot changes",
    LadderState.CLOSED: "has closed",
}


def ladder_marks(board: LadderBoard) -> dict[str, str]:
    """Gives by name what follows each bot's own: whether it is provisional, and its movement."""
    return {
        row.bot: PROVISIONAL_MARK * row.rating.provisional
        + (f"{'▲' if row.places_gained > 0 else '▼'}{abs(row.places_gained)}")
        * bool(row.places_gained)
        for row in board.rows
    }


def ladder_notes(board: LadderBoard) -> Iterator[str]:
    rated = [row for row in board.rows if row.place]
    if any(row.rating.provisional for row in rated):
        yield f"{PROVISIONAL_MARK} Provisional: not yet known to ±{PROVISIONAL_ERROR}."
    if any(row.places_gained for row in rated):
        yield "▲▼ Places gained and lost by new versions, in the last day of play."
    if earlier := sum(len(versions) for versions in board.versions.values()) - len(board.rows):
        yield f"The fit includes the matches of earlier versions and bots ({earlier:,})."


def ladder_ending(boards: list[LadderBoard], running: bool) -> str:
    state = min((board.state for board in boards), key=list(_STATES).index)
    return f"The ladder {_STATES[state] if running or state == 'closed' else 'is stopped'}."


def ladder_fields(board: LadderBoard) -> dict[str, Any]:
    """Gives a board's `ladder` in the leaderboard's JSON."""
    rows = [
        {
            "bot": row.bot,
            "provisional": row.rating.provisional,
            "places_gained": row.places_gained,
            "elo_gained": _rounded(row.elo_gained),
            "versions": list(map(_version_fields, board.versions[row.identity])),
            "history": [
                {"since": since, "version": one.version.version, "elo": _rounded(one.elo)}
                for since, one in board.history[row.identity]
            ],
        }
        for row in board.rows
    ]
    return {"state": board.state, "bots": rows}


def _version_fields(rated: RatedVersion) -> dict[str, Any]:
    return {
        "version": rated.version.version,
        "current": rated.current,
        "matches": rated.matches,
        **{name: _rounded(getattr(rated, name)) for name in ("elo", "error", "lower", "upper")},
        "pool": rated.pool,
        "provisional": rated.provisional,
        "gain": rated.gain and _gain_fields(rated.gain),
    }


def _gain_fields(gain: Gain) -> dict[str, Any]:
    figures = {name: _rounded(getattr(gain, name)) for name in ("elo", "lower", "upper")}
    return {"over": gain.over.version, **figures, "verdict": gain.verdict}


def _rounded(elo: float | None) -> float | None:
    return None if elo is None else round(elo, 4) + 0.0
