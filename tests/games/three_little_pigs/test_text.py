import re

import pytest

from arena_games.match import Match
from arena_games.three_little_pigs import Action, ThreeLittlePigs
from support.pigs import Position
from support.reference import CHECKOUT

PAGE = (CHECKOUT / "docs/games/three_little_pigs.md").read_text()


def blocks(heading, language):
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)\n```", section, re.DOTALL)


def test_the_sample_match_is_played_as_its_page_says():
    moves, last_view = blocks("A sample match", "text")
    game = ThreeLittlePigs(2, {"max_turns": 5})
    match = Match(game, None)
    for line in moves.splitlines():
        mover, text, *words = re.split(r"\s{2,}", line)
        if not text.startswith("piles"):
            assert [game.narrate(match.state, Action(text), 0)] == words
        match.play_text(None if mover == "chance" else int(mover[-1]), text)
    assert match.over
    assert str(match.view(0)) == last_view


def test_the_bot_on_the_page_finishes_a_match(monkeypatch):
    from arena_bots.local import play_match

    strategies = []
    monkeypatch.setattr("arena_bots.run", strategies.append)
    exec(blocks("Observation", "python")[0], {})
    record = play_match("three_little_pigs", strategies * 2, seed=1)
    assert max(record.scores) > 0


def test_only_the_referee_is_told_the_order_of_the_piles():
    game, shuffle = ThreeLittlePigs(), Action("piles 1000" + " 0010" * 8)
    assert game.narrate(game.start(), shuffle, 1).endswith("pots on top: straw door")
    assert "1000 0010" in game.narrate(game.start(), shuffle, None)
    assert "door 4* [1000]" in game.describe_state(game.apply(game.start(), shuffle))


@pytest.mark.parametrize(
    ("spin", "outcome"),
    [("straw", "is blown away"), ("wood", "loses 1 tile"), ("brick", "stands firm")],
)
def test_a_spin_tells_what_it_does(spin, outcome):
    position = Position([], ["sD sW wR"]).play("roll XXDDD", "blow 1 0")
    assert position.game.narrate(position.match.state, Action(f"spin {spin}"), 0).endswith(outcome)


def test_a_card_is_announced():
    position = Position(["sD sW"], [], advanced=True).keep("RRXWD")
    told = position.game.narrate(position.match.state, Action("build straw roof 0"), 0)
    assert told == "finishes house 0 with a straw roof and wins the straw card"


def test_a_view_does_not_print_its_encoded_history():
    assert repr(Position([], []).play("roll DDWWR").view).endswith("history=<1 events>)")
