"""Matches whose rules are not installed stay readable, and hinder no others."""

import io
import json
import sqlite3
from contextlib import closing

import pytest

from arena_games.registry import game_class, game_locations
from arena_tournament import read_matches
from arena_tournament.reporting.export import write_jsonl
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.reporting.transcript import transcript
from arena_tournament.reporting.verify import Verification
from arena_tournament.store.reader import Results
from support.command import tournament
from support.stores import conditions_for, make_store

OLD = conditions_for("hanamikoji")
each_loss = pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rules_version": 0}, "under rules version 0"),
        ({"game": "gone"}, "'gone' is not installed"),
        ({"game": "broken"}, "No module named"),
        ({"options": {"dropped": 1}}, "dropped"),
    ],
)


@pytest.fixture(autouse=True)
def broken_game(monkeypatch):
    monkeypatch.setitem(game_locations(), "broken", "no_such_package:Game")


def store_with(folder, change, others=("three_little_pigs",)):
    make_store(folder, "ab", [OLD, *map(conditions_for, others)])
    changed = type(OLD)(**vars(OLD) | change)
    with closing(sqlite3.connect(folder / "results.sqlite")) as database, database:
        update = "UPDATE conditions SET identity = ?, json = ? WHERE id = 1"
        database.execute(update, (changed.identity, changed.to_json()))
        plan = json.loads(database.execute("SELECT json FROM plan").fetchone()[0])
        plan["boards"][0]["conditions"] |= change
        database.execute("UPDATE plan SET json = ?", [json.dumps(plan)])
    return folder


@each_loss
def test_the_other_game_is_checked_and_all_is_exported(tmp_path, change, reason):
    found, text = Verification(), io.StringIO()
    with Results(store_with(tmp_path / "all", change)) as results:
        assert not list(found.flaws(results.matches()))
        write_jsonl(results.matches(), text)
        assert extract_bot(results, "a", tmp_path / "a") == len(text.getvalue().splitlines()) == 8
    ((told, unchecked),) = found.unchecked.items()
    assert (found.checked, unchecked) == (4, 4) and reason in told


@each_loss
def test_the_moves_are_shown_as_recorded_and_a_seat_sees_only_its_own(tmp_path, change, reason):
    match, *_ = read_matches(store_with(tmp_path, change))
    for viewer in (None, 1):
        lines = list(transcript(match, viewer, positions=True))
        shown = [line.partition("  [")[2][:-1] for line in lines if line.endswith("]")]
        assert shown == [text for seat, text in match.record.moves if viewer in (None, seat)]
        assert reason in lines[2] and any(line.startswith("Rank 1") for line in lines)


def test_verify_says_what_it_could_not_check(tmp_path):
    assert tournament("verify", store_with(tmp_path, {"rules_version": 0})).stdout.splitlines() == [
        "4 matches cannot be checked: these matches of hanamikoji were played under rules version "
        f"0, but version {game_class('hanamikoji').rules_version} is installed.",
        "The other 4 matches replay to their stored results.",
    ]


@pytest.mark.slow
def test_what_needs_the_rules_fails_with_the_reason(tmp_path):
    match, *_ = read_matches(store_with(tmp_path, {"options": {"dropped": 1}}, others=()))
    assert "cannot be checked" in tournament("verify", tmp_path, status=1).stdout
    into = "--into", "builtin:random", "--seat", "0"
    assert "dropped" in tournament("replay", tmp_path, match.id, *into, status=1).stderr
