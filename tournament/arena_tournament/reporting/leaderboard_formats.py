"""The leaderboard in each of its formats."""

import csv
import io
import json
import math
from dataclasses import asdict
from typing import Any

from arena_tournament.model.league import About
from arena_tournament.reporting.cups.fields import cup_fields
from arena_tournament.reporting.ladder_words import ladder_fields
from arena_tournament.reporting.leaderboard import Leaderboard, RatedBoard, Standing
from arena_tournament.reporting.leaderboard_grids import as_markdown, as_table
from arena_tournament.reporting.leaderboard_words import remarks, verdict
from arena_tournament.text.spreadsheet import spreadsheet_text

_CSV_COLUMNS = (
    *("board", "game", "pool", "place", "bot", "elo", "error", "bound", "matches", "wins"),
    *("faults", "seconds_a_move", "stronger_than_next", "grants", "withdrawn"),
    *("lower", "upper", "too_close_to_call", "shared_place", "authors", "note"),
)
#: The intervals of a field of thousands would take more memory than all else.
_MOST_WITH_INTERVALS = 100


def print_leaderboard(
    leaderboard: Leaderboard, format: str = "table", cross_table: bool | None = None
) -> None:
    """Prints the leaderboard in one of its formats.

    `cross_table` is for "table" and "markdown". None shows it for a small field only.
    """
    if format == "json":
        print(json.dumps(as_json(leaderboard), allow_nan=False))
    elif format == "csv":
        print(as_csv(leaderboard), end="")
    else:
        print({"table": as_table, "markdown": as_markdown}[format](leaderboard, cross_table))


def as_json(leaderboard: Leaderboard) -> dict[str, Any]:
    return {
        "complete": leaderboard.complete,
        "name": leaderboard.name,
        "boards": [_board_fields(board) for board in leaderboard.for_others().boards],
    }


def as_csv(leaderboard: Leaderboard) -> str:
    """A row for each bot on each board. Those without a rating have only their name and reason."""
    text = io.StringIO()
    of_cups = ("final_place",) * any(board.cup for board in leaderboard.boards)
    writer = csv.DictWriter(text, _CSV_COLUMNS + of_cups, lineterminator="\n")
    writer.writeheader()
    for board in leaderboard.for_others().boards:
        rows: list[dict[str, Any]] = [
            *(_standing_fields(row) | {"grants": " ".join(row.grants)} for row in board.ratings),
            *({"bot": bot, "matches": 0} for bot in board.without_match),
            *({"bot": gone.bot, "withdrawn": gone.reason} for gone in board.withdrawn),
        ]
        for row in rows:
            cells = {"board": board.name, "game": board.game, **row, **_told(board, row["bot"])}
            if board.cup:
                cells["final_place"] = board.cup.places.get(row["bot"])
            writer.writerow(
                {k: spreadsheet_text(v) if isinstance(v, str) else v for k, v in cells.items()}
            )
    return text.getvalue()


def _told(board: RatedBoard, bot: str) -> dict[str, str]:
    """The cells of a bot's row that hold words."""
    notes = [*remarks(board, bot), *([verdict(board)] if board.why_unplayed else [])]
    if board.ladder and any(r.bot == bot and r.rating.provisional for r in board.ladder.rows):
        notes.append("provisional")
    return {"authors": ", ".join(board.about.get(bot, About()).authors), "note": "; ".join(notes)}


def _board_fields(board: RatedBoard) -> dict[str, Any]:
    return {
        "name": board.name,
        "game": board.game,
        "matches": board.matches,
        "ratings": [_standing_fields(standing) for standing in board.ratings],
        "withdrawn": [asdict(withdrawal) for withdrawal in board.withdrawn],
        "unrated": list(board.unrated),
        "players": board.players,
        "planned_matches": board.planned_matches,
        "unsandboxed_matches": board.unsandboxed_matches,
        "anchor": board.anchor and {"bot": board.anchor[0], "elo": board.anchor[1]},
        "seat_wins": list(board.seat_wins),
        "cross_table": board.cross_table.points.tolist(),
        "cross_table_intervals": _intervals(board),
        "leaders": board.leaders,
        "complete": board.complete,
        "failed_builds": list(board.failed_builds),
        "untried": list(board.untried),
        "why_unplayed": board.why_unplayed,
        "walkover": board.walkover,
        "about": {bot: asdict(about) for bot, about in board.about.items()},
        **(cup_fields(board.cup) if board.cup else {}),
        **({"ladder": ladder_fields(board.ladder)} if board.ladder else {}),
    }


def _intervals(board: RatedBoard) -> list[list[list[float] | None]]:
    bots = range(min(len(board.cross_table.points), _MOST_WITH_INTERVALS))
    if not bots:
        return []
    rows = board.cross_table.intervals(bots, bots).round(4).tolist()
    return [[None if math.isnan(ends[0]) else ends for ends in row] for row in rows]


def _standing_fields(standing: Standing) -> dict[str, Any]:
    # Rounded, so that the order in which results were added up cannot show in the last digits.
    return {
        "bot": standing.bot,
        "elo": _rounded(standing.elo, 4),
        "error": _rounded(standing.error, 4),
        "bound": standing.bound,
        "pool": standing.pool,
        "matches": standing.matches,
        "wins": standing.wins,
        "faults": standing.faults,
        "place": standing.place,
        "stronger_than_next": _rounded(standing.stronger_than_next, 4),
        "seconds_a_move": _rounded(standing.seconds_a_move, 7),
        # Only their names: the values hold paths of the organiser's machine.
        "grants": list(standing.grants),
        "lower": _rounded(standing.lower, 4),
        "upper": _rounded(standing.upper, 4),
        "too_close_to_call": standing.too_close_to_call,
        "shared_place": standing.shared_place,
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits) + 0.0
