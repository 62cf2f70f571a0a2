import pytest

from arena_games.game import OptionError
from arena_games.three_little_pigs import Options, ThreeLittlePigs
from arena_games.three_little_pigs.history import log_entry
from arena_games.three_little_pigs.options import MOST_TURNS
from support.pigs import SETUPS


def test_defaults():
    game = ThreeLittlePigs(3)
    assert game.view(game.start(), 0).options == Options(False, (1,) * 9, 3, 500)


WRONG = {
    "advanced": [1, "true", None],
    "pots": [1, "111111111", [1] * 8, [1] * 10, [5] * 9, [-1] * 9, [True] * 9, [1.0] * 9, None],
    "piles_to_end": [0, 10, 2.0, "2", True, None],
    "max_turns": [0, -1, 5001, 1e3, "9", True, None],
    "wolves": [1],
}


@pytest.mark.parametrize(("key", "value"), [(k, v) for k, values in WRONG.items() for v in values])
def test_a_wrong_option_is_named(key, value):
    with pytest.raises(OptionError, match=key) as raised:
        ThreeLittlePigs(2, {key: value})
    assert raised.value.key == key


@pytest.mark.parametrize("players", [1, 6])
def test_a_wrong_table_size_is_refused(players):
    with pytest.raises(OptionError, match="2 to 5 players"):
        ThreeLittlePigs(players)


@pytest.mark.parametrize(("players", "options"), [*SETUPS, (5, {"max_turns": MOST_TURNS})])
def test_a_view_gives_back_its_game(players, options):
    game = ThreeLittlePigs(players, options)
    again = ThreeLittlePigs.from_view(game.view(game.start(), 1))
    assert again.start() == game.start()
    assert again.options == {key: value for key, value in options.items() if value is not False}


def test_the_longest_history_fits_in_half_a_response():
    longest_turn = ["roll DDDDD"] * 3 + ["reroll 01234"] * 2 + ["build wood door new"] * 2
    parse = ThreeLittlePigs().parse_action
    entries = [log_entry(4, parse(text), text.startswith("build")) for text in longest_turn]
    assert len(b"".join(entries)) * MOST_TURNS < 2**19
