"""The game's page in the docs says what the code does."""

import re

from arena_bots.builtin.hanamikoji import expert
from arena_games.hanamikoji import Hanamikoji, View
from arena_games.match import Match
from arena_proto.hanamikoji.v1 import hanamikoji_pb2 as schema
from support.hanamikoji import share_won
from support.reference import CHECKOUT

PAGE = (CHECKOUT / "docs" / "games" / "hanamikoji.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", PAGE, re.DOTALL)


def test_the_sample_match_replays_as_shown():
    moves, view, end = blocks("text")
    game = Hanamikoji()
    match, views = Match(game, None), []
    for line in moves.splitlines():
        mover, text, words = re.split(r"  +", line)
        assert game.narrate(match.state, game.parse_action(text), 1) == words
        match.play_text(None if mover == "chance" else int(mover[-1]), text)
        views.append(str(match.view(1)))
    assert view in views
    assert game.describe_state(match.state) == end
    assert match.over
    assert (match.record().ranks, match.record().scores) == ((1, 2), (15, 6))


def test_the_sample_bot_plays_and_beats_random():
    [program] = blocks("python")
    names = {"__name__": "sample"}
    exec(program, names)
    assert share_won(names["choose"], "random", deals=100) > 0.5


def test_every_field_of_an_observation_and_the_experts_effort_are_described():
    properties = [name for name, value in vars(View).items() if isinstance(value, property)]
    for name in (*schema.Observation.DESCRIPTOR.fields_by_name, *View._fields, *properties):
        assert f"`{name}`" in PAGE
    assert f"{expert.BOT.effort} by default" in PAGE
