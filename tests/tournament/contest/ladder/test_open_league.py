"""What a ladder takes from its league file, and when."""

from arena_tournament.contest.ladder.open_league import OpenLeague
from arena_tournament.league.league_file import read_league
from support.ladders import LocalContest

HOUSE = [{"builtin": "random"}, {"builtin": "greedy"}]


def test_an_edit_for_the_final_does_not_reach_its_boards(tmp_path):
    contest = LocalContest(tmp_path, bots=HOUSE, games=[{"game": "hanamikoji", "tables": 1}])
    opened = OpenLeague(league := read_league(contest.file))
    contest.edit(games=[{"game": "three_little_pigs"}])
    (board,) = opened.with_entries(league.entries[:1]).boards
    assert (board.game, board.bots, board.tables) == ("hanamikoji", ("random",), None)


def test_it_names_the_bots_that_it_would_pass_over(tmp_path, capsys):
    games = [{"game": "hanamikoji", "bots": ["ada", "bne", "random"]}]
    contest = LocalContest(tmp_path, bots=HOUSE, games=games, anchor={"gredy": 1500})
    OpenLeague(read_league(contest.file)).warn_of_unknown_bots(["ada", "ben"])
    anchor, bots = capsys.readouterr().err.splitlines()
    assert "`anchor`: no bot or team is called 'gredy'" in anchor and "'greedy'" in anchor
    assert "`bots`: no bot or team is called 'bne'" in bots
