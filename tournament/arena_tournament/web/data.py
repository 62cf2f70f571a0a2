"""The pages' data as JSON. Without `logs`, it has no log and names none of a bot's files."""

import json
from dataclasses import asdict
from typing import Any

from arena_tournament.reporting.leaderboard_formats import as_json
from arena_tournament.web.bot_profile import BotProfile
from arena_tournament.web.review import Review


def encode(data: object) -> str:
    """Takes dataclasses too."""
    return json.dumps(data, default=vars, allow_nan=False, separators=(",", ":"))


def status_data(review: Review) -> dict[str, Any]:
    boards = [
        {
            "name": board.name,
            "matches": board.rated.matches,
            "planned_matches": board.rated.planned_matches,
            "complete": board.rated.complete,
            "leaders": board.rated.leaders,
            "first_played": board.first_played,
            "last_played": board.last_played,
        }
        for board in review.boards
    ]
    return {
        "revision": review.revision,
        "state": review.state,
        "boards": boards,
        "seconds_left": review.seconds_left,
    }


def leaderboard_data(review: Review, logs: bool) -> dict[str, Any]:
    data = as_json(review.leaderboard)
    for board in data["boards"]:
        board["withdrawn"] = [_with_log(gone, logs) for gone in board["withdrawn"]]
    return data


def profile_data(profile: BotProfile, logs: bool) -> dict[str, Any]:
    return vars(profile) | {
        "withdrawn": profile.withdrawn and _with_log(vars(profile.withdrawn), logs),
        "latest_faults": [_with_log(vars(fault), logs) for fault in profile.latest_faults],
        "versions": [_with_file_names(asdict(version), logs) for version in profile.versions],
    }


def _with_file_names(version: dict[str, Any], logs: bool) -> dict[str, Any]:
    if not logs and version["changes"]:
        for files in version["changes"]["files"] or ():
            files["names"] = []
    return version


def _with_log(fields: dict[str, Any], logs: bool) -> dict[str, Any]:
    return fields if logs else fields | {"log": ""}
