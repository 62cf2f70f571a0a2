"""`check`, `compare` and `serve` read `--game` and `--league` alike."""

import pytest

from arena_tournament.authoring.check.subject import find_subject
from arena_tournament.authoring.compare.duel import set_up_duel
from arena_tournament.authoring.practice.setup import set_up_practice
from arena_tournament.model.errors import InputError

BOT = "builtin:random"
LEAGUE = """
games: [{game: hanamikoji, name: short, options: {max_rounds: 3}}, {game: hanamikoji}]
bots: [absent/*]
"""
COMMANDS = {
    "check": lambda game, league: find_subject(BOT, game, league).boards["hanamikoji"][0],
    "compare": lambda game, league: set_up_duel((BOT, BOT), game, league, True, league).board,
    "serve": lambda game, league: set_up_practice(BOT, game, None, league, True, None).boards[0],
}


@pytest.mark.parametrize("choose", COMMANDS.values(), ids=COMMANDS)
def test_a_board_is_found_by_its_name_first(tmp_path, choose):
    league = tmp_path / "league.yaml"
    league.write_text(LEAGUE)
    assert [choose(word, league).name for word in ("Short", "hanamikoji")] == [
        "short",
        "hanamikoji",
    ]
    with pytest.raises(InputError, match="did you mean 'short'"):
        choose("shrot", league)
    with pytest.raises(InputError, match="has no board of three_little_pigs"):
        choose("three little pigs", league)
