"""Bots on a release's SDK play against the current server."""

import os
import random
import re
import shutil
import subprocess

import pytest

from arena_games.match import Match
from arena_games.registry import game_class
from support.command import TOURNAMENT
from support.leagues import exported, run, write_league
from support.release import SDK_PACKAGES

pytestmark = pytest.mark.slow

BOT = """
import sys
from pathlib import Path

from arena_bots import per_match, run


def check_imports():
    ours = [module for name, module in sys.modules.items() if name.startswith("arena_")]
    assert {{module.__name__ for module in ours}} >= set({packages})
    for module in ours:
        assert Path(module.__file__).is_relative_to({folder}), module.__file__


class Player:
    def choose(self, turn):
        assert str(turn.observation) and len(turn.legal_actions) == turn.message.action_count
        action = turn.rng.choice(turn.legal_actions)
        check_imports()
        return action

    def end(self, match):
        print("ended with scores", match.scores)


run(per_match(Player))
"""
DECODES = """
import sys
from arena_games.registry import game_class

for line in sys.stdin:
    view = game_class(sys.argv[1]).codec.decode_observation(bytes.fromhex(line))
    print(len(view), tuple(view))
"""


def bot_source(folder):
    """A bot that faults unless its whole SDK comes from `folder`, which is an expression."""
    return BOT.format(packages=SDK_PACKAGES, folder=folder)


@pytest.mark.parametrize("name", ["hanamikoji", "three_little_pigs"])
def test_it_reads_the_fields_that_it_knows_as_this_sdk_does(release, name):
    game, rng, views = game_class(name)(2), random.Random(0), []
    while len(views) < 300:
        match = Match(game, rng.randbytes(16))
        while not match.over:
            match.play(rng.randrange(len(match.legal_actions)))
            views += match.view(0), match.view(1)
    sent = "\n".join(game.codec.encode_observation(view).hex() for view in views)
    lines = subprocess.check_output([release.python, "-c", DECODES, name], input=sent, text=True)
    for view, line in zip(views, lines.splitlines(), strict=True):
        fields, read = line.split(" ", 1)
        assert read == str(view[: int(fields)])


def test_a_bot_that_brings_the_sdk_plays_both_games_in_a_league(release, tmp_path):
    bot = tmp_path / "old"
    # The script's own folder comes before the SDK that a league lends.
    for package in SDK_PACKAGES:
        shutil.copytree(release.site_packages / package, bot / package)
    (bot / "bot.py").write_text(bot_source("Path(__file__).parent"))
    (bot / "bot.yaml").write_text("command: python bot.py")
    pigs = {"game": "three_little_pigs", "players": 3, "deals": 4, "options": {"advanced": True}}
    write_league(tmp_path, ["old", "random", "greedy"], [{"game": "hanamikoji", "deals": 10}, pigs])
    run(tmp_path, "--workers", 1)

    matches = exported(tmp_path, "--bot", "old")
    games = [match["game"] for match in matches]
    assert (games.count("hanamikoji"), games.count("three_little_pigs")) == (40, 12)
    assert [seat for match in matches for seat in match["seats"] if seat["fault"]] == []


@pytest.mark.parametrize("game", ["hanamikoji", "three_little_pigs"])
def test_a_bot_started_by_hand_plays_on_the_practice_server(release, tmp_path, game):
    (tmp_path / "bot.py").write_text(bot_source(repr(str(release.site_packages))))
    command = [TOURNAMENT, "serve", "--listen", "127.0.0.1:0", "--game", game, "--no-clocks"]
    command += ["--opponent", "builtin:random", "--matches", "4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            bot = subprocess.run(
                [release.python, tmp_path / "bot.py"],
                env=os.environ | {"ARENA_ADDRESS": address},
                capture_output=True,
                text=True,
                timeout=500,
            )
        finally:
            server.terminate()
    assert bot.returncode == 0 and "Traceback" not in bot.stderr, bot.stderr
    # A match that a fault cut short has no scores.
    assert len(re.findall(r"(?m)^ended with scores \(\d+, \d+\)$", bot.stdout)) == 4, bot.stdout
