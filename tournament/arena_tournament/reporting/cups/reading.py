"""Reads how a board's stages stand."""

from arena_tournament.model.cup import Cup
from arena_tournament.model.plan import BoardPlan
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.store.reader import Results
from arena_tournament.store.stage_results import read_stage_results


def read_cup(results: Results, board: BoardPlan) -> Cup | None:
    """Returns None for a board without stages, and where only one bot's matches are known."""
    if not board.stages or board.partial:
        return None
    played = read_stage_results(results, board.conditions, board.seeding)
    return cup_of(board.stages, board.conditions.players, board.seeding, played)
