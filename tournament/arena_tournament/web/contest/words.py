"""What a contest's pages say of ratings and versions."""

from arena_tournament.reporting.ladder import Gain, RatedVersion
from arena_tournament.reporting.leaderboard_words import ends_text, margin_text

STATES = {
    "playing": ("Live", "New versions play first."),
    "resting": ("Settled", "Play goes on with the next upload."),
    "closed": ("Closed", "These ratings no longer change."),
    "stopped": ("Paused", "The ladder is not running."),
}
VERDICTS = {"stronger": "stronger", "weaker": "weaker", "unclear": "too close to call"}


def interval_text(rating: RatedVersion) -> str:
    if rating.elo is None:
        return ""
    return "fixed" if rating.error == 0 else margin_text(rating.elo, rating.lower, rating.upper)


def range_text(rating: RatedVersion) -> str:
    return ends_text(rating.lower, rating.upper)


def signed(elo: float) -> str:
    return f"{round(elo):+}".replace("-", "−") if round(elo) else "0"


def gain_interval_text(gain: Gain) -> str:
    if gain.lower is None:
        return "" if gain.upper is None else f"{signed(gain.upper)} or less"
    if gain.upper is None:
        return f"{signed(gain.lower)} or more"
    return f"{signed(gain.lower)} to {signed(gain.upper)}"
