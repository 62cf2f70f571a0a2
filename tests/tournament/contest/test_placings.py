"""The teams' places on a board with stages."""

from arena_tournament.contest.placings import placings
from arena_tournament.model.stage import Format, Stage
from arena_tournament.reporting.leaderboard import build_leaderboard
from arena_tournament.store.reader import Results
from support.cup_stores import make_cup


def test_a_team_that_only_met_a_withdrawn_bot_keeps_its_place_without_an_elo(tmp_path):
    names = ["cheat", "ada", "house", "di"]
    make_cup(tmp_path, names, [Stage(Format.KNOCKOUT, 2)], apart=9000, gone=["cheat"])
    with Results(tmp_path) as results:
        (board,) = build_leaderboard(results).boards
        placed = placings(results.plan.boards[0], board, {"ada", "di"})
    assert {team: one.place for team, one in placed.items()} == {"ada": 1, "di": 2}
    assert (placed["di"].elo, placed["di"].matches, placed["ada"].matches) == (None, 0, 4)
