"""What leaves the organiser holds a fault's evidence, and nothing of the organiser's machine."""

import io
import random

import pytest

from arena_games.record import FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_server.evidence import evidence_text
from arena_tournament import read_matches
from arena_tournament.model.plan import BoardPlan, Launching, Plan, Withdrawal
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.export import match_as_json, write_csv
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.reporting.transcript import transcript
from arena_tournament.store.logs import append_log, read_log
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.stores import conditions_for, random_deal

PATH = "/home/organiser/cup/weights.bin"
EVIDENCE = {"at": 1.8e9, "seconds": 6.5, "time_bank": 5.0, "processor": 0.25, "waiting": 0.5}
GRANTS = {"mounts": [PATH], "python": PATH, "env": ["ORGANISER_KEY"], "memory": 77, "move_time": 2}
RIVAL = "ben\x1b[2J"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Ada times out in both matches."""
    folder, conditions = tmp_path_factory.mktemp("league"), conditions_for("hanamikoji")
    versions = tuple(BotVersion(name, "v1", GRANTS) for name in ("ada", RIVAL))
    board = BoardPlan(conditions, versions, 1, 1, (Withdrawal("eve", f"no {PATH}", PATH),))
    plan = Plan("cup", (board,), launching=Launching("auto", (PATH,), {}))
    fault = FaultKind.TIMEOUT, f"late with {PATH}", f"reading {PATH}"
    played = [
        match._replace(diagnoses={seat: Diagnosis(Cause.LATE, True, EVIDENCE)})
        for match in random_deal(conditions, random.Random(1), lambda slot: slot == 0 and fault)
        for seat in [match.record.faults[0].seat]
    ]
    with StoreWriter(folder, "cup") as writer:
        writer.set_plan(plan, {board.name: [("ada", RIVAL)]})
        writer.add_blocks([(1, 0, True, pack(played))])
    append_log(folder, "ada", f"loaded {PATH}\n")
    return folder


def extracted(league, bot, folder):
    with Results(league) as results:
        extract_bot(results, bot, folder)
    return folder


@pytest.mark.parametrize("viewer", [None, 0, 1])
def test_a_transcript_has_the_evidence(league, viewer):
    match, _ = read_matches(league)
    assert evidence_text(EVIDENCE) in "\n".join(transcript(match, viewer, positions=False))


def test_the_export_and_the_authors_folder_have_the_cause_and_the_evidence(league, tmp_path):
    for folder in (league, extracted(league, "ada", tmp_path)):
        match, _ = read_matches(folder)
        assert match_as_json(match)["seats"][0]["fault"] == {
            "kind": "timeout",
            "move": match.record.faults[0].move,
            "message": "late with …/weights.bin",
            "cause": "late",
            "evidence": EVIDENCE,
        }


@pytest.mark.parametrize("bot", ["ada", "eve"])
def test_an_authors_folder_holds_no_path_or_variable(league, tmp_path, bot):
    files = [file for file in extracted(league, bot, tmp_path).rglob("*") if file.is_file()]
    assert not [file for file in files if b"organiser" in file.read_bytes().lower()]
    with Results(tmp_path) as results:
        assert "organiser" not in repr(list(results.matches())).lower()


def test_an_author_gets_the_names_of_grants_and_only_its_own_caps(league, tmp_path):
    with Results(extracted(league, "ada", tmp_path)) as results:
        own, rival = (version.grants for version in results.plan.boards[0].entrants)
    assert rival == dict.fromkeys(GRANTS, True) | {"move_time": 2}
    assert own == rival | {"memory": 77}
    assert read_log(tmp_path, "ada") == "loaded …/weights.bin\n"


def test_csv_passes_no_escape_on(league):
    text = io.StringIO()
    write_csv(read_matches(league), text)
    assert "\x1b" not in text.getvalue() and r"ben\x1b[2J" in text.getvalue()
