import pytest

from arena_games.conformance import check_game
from arena_games.registry import game_class, game_names

EVERY_TABLE = [(name, size, {}) for name in game_names() for size in game_class(name).player_counts]
SOME_OPTIONS = [
    ("hanamikoji", 2, {"max_rounds": 1}),
    ("hanamikoji", 2, {"max_rounds": 3}),
    ("three_little_pigs", 3, {"advanced": True}),
    ("three_little_pigs", 2, {"pots": [0, 1, 2, 3, 4, 2, 2, 1, 0], "piles_to_end": 4}),
    ("three_little_pigs", 4, {"max_turns": 6}),
]


@pytest.mark.parametrize(("name", "players", "options"), EVERY_TABLE + SOME_OPTIONS, ids=str)
def test_a_registered_game_conforms(name, players, options):
    report = check_game(game_class(name)(players, options), matches=3 if options else 12 // players)
    assert report.true_states_drawn == report.true_states_sought
