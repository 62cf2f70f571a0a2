"""Runs the code of the pages for bot authors."""

import ast
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from arena_bots import Turn
from arena_bots.local import play_match
from arena_bots.stdio import turn_line
from support.command import tournament
from support.reference import CHECKOUT
from support.scripted_referee import random_turns


def code_blocks(page, *languages):
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (CHECKOUT / "docs" / page).read_text())
    return [code for language, code in blocks if language in languages]


def apply_change(diff, file):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.slow
def test_the_tutorial_leads_to_a_bot_that_beats_random_and_then_to_a_better_one(tmp_path):
    """Its league also holds the client that is written from the protocol alone."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    printed, changes = "", code_blocks("tutorial.md", "diff")
    for code in code_blocks("tutorial.md", "sh", "python", "yaml", "diff"):
        if code in changes:
            apply_change(code, tmp_path / "ada/bot.py")
            continue
        if named := re.match(r"# (\S+)\n", code):
            if named[1] == "league.yaml":
                code += f"  - path: {json.dumps(str(CHECKOUT / 'examples/raw_grpc'))}\nseed: 1\n"
            (tmp_path / named[1]).write_text(code)
            continue
        code = code.replace("tournament tune", "tournament tune --seed 1")
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-ec", code], **options)
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout
    assert "Legal: secret" in printed
    assert printed.count("ada is stronger") == 2
    means = dict(re.findall(r"(?m)^(take|discard|gift|compete|secret) +\d+ +([\d.]+)%", printed))
    assert "discard" in sorted(means, key=lambda kind: float(means[kind]))[-2:]
    assert "These values are better than the defaults" in printed

    done = tournament("leaderboard", tmp_path / "results/league", "--format", "json")
    ratings = {row["bot"]: row for row in json.loads(done.stdout)["boards"][0]["ratings"]}
    assert {name: (row["matches"], row["faults"]) for name, row in ratings.items()} == (
        dict.fromkeys(("ada", "greedy", "random", "raw_grpc"), (120, 0))
    )
    assert ratings["ada"]["elo"] > ratings["random"]["elo"] + 150


def test_the_raw_client_uses_no_sdk():
    tree = ast.parse((CHECKOUT / "examples/raw_grpc/bot.py").read_text())
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in ast.walk(tree) if isinstance(node, ast.Import)}
    packages = {module.partition(".")[0] for module in modules}
    assert packages - sys.stdlib_module_names == {"grpc", "arena_proto"}


@pytest.mark.parametrize("number", range(len(code_blocks("sdk.md", "python"))))
def test_each_program_of_the_sdk_page_plays_a_match(tmp_path, monkeypatch, capsys, number):
    def run(bot, games=()):
        print(play_match("hanamikoji", [bot, "random"]).ranks)

    monkeypatch.setattr("arena_bots.run", run)
    (tmp_path / "bot.py").write_text(code_blocks("sdk.md", "python")[number])
    runpy.run_path(str(tmp_path / "bot.py"))
    assert re.search(r"(?m)^\(\d, \d", capsys.readouterr().out)


def test_the_protocol_pages_stdio_bot_passes_check(tmp_path):
    (tmp_path / "bot.yaml").write_text(*code_blocks("protocol.md", "yaml"))
    tournament("check", tmp_path, "--game", "hanamikoji")


def test_the_protocol_page_shows_every_field_of_a_stdio_turn():
    shown = json.loads(*code_blocks("protocol.md", "json"))
    assert list(shown) == list(json.loads(turn_line(Turn(*random_turns("hanamikoji", 1)))))
