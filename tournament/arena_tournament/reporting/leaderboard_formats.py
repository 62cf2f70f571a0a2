"""The leaderboard in each of its formats."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from arena_tournament.reporting.leaderboard import Leaderboard, RatedBoard, Standing
from arena_tournament.reporting.leaderboard_grids import as_markdown, as_table
from arena_tournament.text.spreadsheet import spreadsheet_text

_CSV_COLUMNS = (
    *("board", "game", "pool", "place", "bot", "elo", "error", "bound", "matches", "wins"),
    *("faults", "seconds_a_move", "stronger_than_next", "grants", "withdrawn"),
)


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
        "boards": [_board_fields(board) for board in leaderboard.boards],
    }


def as_csv(leaderboard: Leaderboard) -> str:
    """A row for each bot on each board. Those without a rating have only their name and reason."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for board in leaderboard.boards:
        rows: list[dict[str, Any]] = [
            *(_standing_fields(row) | {"grants": " ".join(row.grants)} for row in board.ratings),
            *({"bot": bot, "matches": 0} for bot in board.unrated),
            *({"bot": gone.bot, "withdrawn": gone.reason} for gone in board.withdrawn),
        ]
        for row in rows:
            cells = {"board": board.name, "game": board.game, **row}.items()
            writer.writerow({k: spreadsheet_text(v) if isinstance(v, str) else v for k, v in cells})
    return text.getvalue()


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
    }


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
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits) + 0.0
