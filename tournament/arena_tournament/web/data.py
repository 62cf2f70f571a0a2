"""The pages' data as JSON. Without `logs`, every log in it is empty."""

import json
from typing import Any

from arena_tournament.reporting.leaderboard_formats import as_json
from arena_tournament.web.bot_profile import BotProfile
from arena_tournament.web.review import Review


def encode(data: object) -> str:
    """Takes dataclasses too."""
    return json.dumps(data, default=vars, allow_nan=False, separators=(",", ":"))


def status_data(review: Review) -> dict[str, Any]:
    boards = [
        {"name": board.name, "matches": board.matches, "planned_matches": board.planned_matches}
        for board in review.leaderboard.boards
    ]
    return {"revision": review.revision, "state": review.state, "boards": boards}


def leaderboard_data(review: Review, logs: bool) -> dict[str, Any]:
    data = as_json(review.leaderboard)
    for board in data["boards"]:
        board["withdrawn"] = [_with_log(gone, logs) for gone in board["withdrawn"]]
    return data


def profile_data(profile: BotProfile, logs: bool) -> dict[str, Any]:
    return vars(profile) | {
        "withdrawn": profile.withdrawn and _with_log(vars(profile.withdrawn), logs),
        "latest_faults": [_with_log(vars(fault), logs) for fault in profile.latest_faults],
    }


def _with_log(fields: dict[str, Any], logs: bool) -> dict[str, Any]:
    return fields if logs else fields | {"log": ""}
