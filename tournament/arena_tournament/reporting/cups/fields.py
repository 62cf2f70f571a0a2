"""A board's stages as JSON."""

from typing import Any

from arena_tournament.model.cup import Cup, Placing, StageState, Tie
from arena_tournament.reporting.cups.tie_matches import deciding_id, likelihood
from arena_tournament.reporting.cups.words import score_text


def cup_fields(cup: Cup) -> dict[str, Any]:
    return {
        "champion": cup.champion,
        "places": [{"bot": bot, "place": place} for bot, place in cup.places.items()],
        "seeding": [{"bot": seed.name, "by": seed.by} for seed in cup.seeding],
        "stages": [_stage_fields(cup, state) for state in cup.stages],
    }


def tie_fields(cup: Cup, tie: Tie) -> dict[str, Any]:
    sure = likelihood(cup, tie)
    return {
        "bots": list(tie.bots),
        "points": list(tie.points),
        "advanced": list(tie.advanced),
        "score": score_text(tie),
        "likelihood": None if sure is None else round(sure, 4),
        "decided_by": tie.decided_by,
        "matches": tie.matches,
        "extra_deals": tie.extra_matches // cup.players,
        "deciding_match": deciding_id(cup, tie),
        "group": tie.group,
        "third_place": tie.third_place,
        "absent": list(tie.absent),
        "stand_ins": list(tie.stand_ins),
    }


def _stage_fields(cup: Cup, state: StageState) -> dict[str, Any]:
    rounds = ([tie_fields(cup, tie) for tie in ties if tie.bots] for ties in state.rounds)
    return {
        "format": state.stage.format,
        "deals": state.stage.deals,
        "complete": state.over,
        "standings": list(map(_placing_fields, state.standings)),
        "rounds": list(filter(None, rounds)),
    }


def _placing_fields(row: Placing) -> dict[str, Any]:
    return {
        "bot": row.bot,
        "place": row.place,
        "points": round(row.points, 4),
        "group": row.group,
        "seed": row.seed,
        **dict(zip(("won", "level", "lost"), row.record, strict=True)),
        "share": None if row.share is None else round(row.share, 4),
        "opponents": None if row.opponents is None else round(row.opponents, 4),
        "tie_break": row.tie_break,
        "advanced": row.advanced,
        "withdrawn": row.withdrawn,
    }
