"""The pages' data as JSON. It has only what `logs` gives access to."""

import json
from dataclasses import asdict
from typing import Any

from arena_tournament.model.plan import Withdrawal
from arena_tournament.reporting.leaderboard_formats import as_json
from arena_tournament.web.access import Access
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


def leaderboard_data(review: Review, logs: bool | Access) -> dict[str, Any]:
    data, shown = as_json(review.leaderboard), Access.of(logs).withdrawal
    for board in data["boards"]:
        board["withdrawn"] = [vars(shown(Withdrawal(**gone))) for gone in board["withdrawn"]]
    return data


def profile_data(profile: BotProfile, logs: bool | Access) -> dict[str, Any]:
    profile = Access.of(logs).profile(profile)
    return vars(profile) | {
        "withdrawn": profile.withdrawn and vars(profile.withdrawn),
        "latest_faults": [vars(fault) for fault in profile.latest_faults],
        "versions": [asdict(version) for version in profile.versions],
    }
