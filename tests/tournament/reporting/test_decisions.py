"""`export --format decisions`, and notes in the terminal's replay."""

import io
import json
import zlib

import pytest

from arena_games.record import FaultKind
from arena_tournament import read_matches
from arena_tournament.reporting.decisions import write_decisions
from arena_tournament.reporting.transcript import transcript
from support.command import tournament
from support.leagues import run, write_league
from support.stores import conditions_for, make_store

_SCRIBE = """
import json, sys, zlib

for line in sys.stdin:
    turn = json.loads(line)
    for name in ("match_id", "move_time_ms", "time_bank_ms"):
        del turn[name]
    note = str(zlib.crc32(json.dumps(turn, sort_keys=True).encode()))
    print(json.dumps({"action": turn["seed"] % turn["action_count"], "note": note}), flush=True)
"""
_OWN_FIELDS = "match board move bot version choice action rank score ranks scores faulted"


@pytest.mark.slow
def test_a_line_holds_what_a_stdio_bot_was_sent_and_what_it_answered(tmp_path):
    (tmp_path / "scribe").mkdir()
    (tmp_path / "scribe/bot.py").write_text(_SCRIBE)
    (tmp_path / "scribe/bot.yaml").write_text("command: python bot.py\nprotocol: stdio\n")
    games = [{"game": game, "deals": 1} for game in ("hanamikoji", "three_little_pigs")]
    write_league(tmp_path, ["random", {"path": "scribe"}], games)
    run(tmp_path, "--workers", "1")
    folder = tmp_path / "results/league"
    matches = {match.id: match for match in read_matches(folder)}
    done = tournament("export", folder, "--format", "decisions", "--bot", "scribe")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(lines) == sum(len(match.notes) for match in matches.values()) > 0
    for line in lines:
        sent = {name: value for name, value in line.items() if name not in _OWN_FIELDS.split()}
        digest = zlib.crc32(json.dumps(sent, sort_keys=True).encode())
        assert matches[line["match"]].notes[line["move"]] == str(digest)
        assert line["choice"] == line["seed"] % line["action_count"]
    assert f"note: {digest}" in tournament("replay", folder, line["match"]).stdout


def test_the_lines_are_the_bots_own_moves_with_the_outcome(tmp_path):
    def fault(name):
        return (FaultKind.CRASH, "gone") if name == "cy" else None

    board = conditions_for("three_little_pigs", 3, {"max_turns": 6})
    matches = list(read_matches(make_store(tmp_path, ["ada", "bob", "cy"], [board], 1, fault)))
    write_decisions(matches, out := io.StringIO())
    lines = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [(line["match"], line["move"], line["action"], line["rank"]) for line in lines] == [
        (match.id, place, action, match.record.ranks[seat])
        for match in matches
        for place, (seat, action) in enumerate(match.record.moves)
        if seat is not None and match.bots[seat].name != "cy"
    ]
    assert all(line["action_texts"][line["choice"]] == line["action"] for line in lines)
    assert all(len(line["faulted"]) == 1 for line in lines)


def test_a_note_is_told_to_the_referee_and_to_its_own_seat_only(tmp_path):
    match, *_ = read_matches(make_store(tmp_path, ["a", "b"], [conditions_for("hanamikoji")], 1))
    match = match._replace(notes={1: "I hold 66"})
    told = {viewer: "\n".join(transcript(match, viewer, False)) for viewer in (None, 0, 1)}
    assert [viewer for viewer, text in told.items() if "note: I hold 66" in text] == [None, 0]
