import json
import random

import pytest
from starlette.testclient import TestClient

from arena_games.record import FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import BoardPlan, Plan, Withdrawal
from arena_tournament.model.table import Round, TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.store.logs import append_log, log_path
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from arena_tournament.web.app import make_site
from support.command import tournament
from support.stores import conditions_for, make_store, random_deal

NAMES = ("Zoé / 1", "ben", "cy", "dee")
OWN = NAMES[0]


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("league"), random.Random(1)

    def fault(name):
        if rng.random() < 0.02:
            return FaultKind.ERROR, f"private error of {name}", f"private log of {name}"
        return None

    boards = [conditions_for("hanamikoji"), conditions_for("three_little_pigs", 3)]
    withdrawn = (Withdrawal("eve", "private reason of eve", "private log of eve"),)
    make_store(folder, NAMES, boards, deals=3, fault=fault, withdrawn=withdrawn)
    (folder / "key").write_text("private key")
    for name in (*NAMES, "eve"):
        append_log(folder, name, f"private output of {name}")
    return folder


@pytest.fixture(scope="module")
def extract(league, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extracts") / "for" / "zoe"
    tournament("export", league, "--bot", OWN, "--out", folder)
    return folder


def without_texts(match):
    faults = [fault[:3] for fault in match.record.faults]
    return match._replace(record=match.record._replace(faults=faults))


def test_it_holds_the_bots_matches_and_no_others(league, extract):
    with Results(league) as whole, Results(extract) as part:
        own = [without_texts(match) for match in whole.matches(bot=OWN)]
        assert [without_texts(match) for match in part.matches(outdated=True)] == own
        assert len(own) == 3 * 3 * 2 + 3 * 3 * 3
        assert part.complete


def test_it_holds_nothing_private_to_anyone_else(extract):
    with Results(extract) as results:
        faults = [(m.bots[f.seat].name, f) for m in results.matches() for f in m.record.faults]
        assert "private" not in results.plan.to_json()
    assert {name for name, _ in faults} == set(NAMES)
    for name, fault in faults:
        assert ("private" in fault.message, "private" in fault.log) == (name == OWN,) * 2
    files = [path for path in extract.rglob("*") if path.is_file()]
    assert [path for path in files if b"private" in path.read_bytes()] == [log_path(extract, OWN)]
    assert log_path(extract, OWN).read_text() == f"private output of {OWN}"


def test_the_other_commands_open_it(extract):
    tournament("verify", extract)
    board = json.loads(tournament("leaderboard", extract, "--format", "json").stdout)["boards"][0]
    assert {row["bot"]: row["matches"] for row in board["ratings"]}[OWN] == 18
    with Results(extract) as results:
        match = next(results.matches())
    assert OWN in tournament("replay", extract, match.id).stdout
    browser = TestClient(
        make_site(extract, logs=True, human_matches=None), base_url="http://localhost"
    )
    for page in ("/", f"/matches/{match.id}"):
        assert OWN in browser.get(page).raise_for_status().text


def test_without_a_folder_the_bots_matches_are_printed(league):
    lines = tournament("export", league, "--bot", "ben").stdout.splitlines()
    assert len(lines) == 45
    assert all("ben" in [seat["bot"] for seat in json.loads(line)["seats"]] for line in lines)


def test_a_withdrawn_bot_gets_its_reason_and_its_log(league, tmp_path):
    with Results(league) as results:
        assert extract_bot(results, "eve", tmp_path) == 0
    assert "private reason of eve" in tournament("leaderboard", tmp_path, status=None).stdout
    assert log_path(tmp_path, "eve").exists()


@pytest.mark.parametrize("bot", [OWN, "eve"])
def test_it_names_no_winner(league, tmp_path, bot):
    tournament("export", league, "--bot", bot, "--out", tmp_path)
    for board in json.loads(tournament("leaderboard", tmp_path, "--format", "json").stdout)[
        "boards"
    ]:
        assert (board["leaders"], board["why_unplayed"], board["walkover"]) == ([], None, None)
    site = make_site(tmp_path, logs=True, human_matches=None)
    browser = TestClient(site, base_url="http://localhost")
    for page in ("/", "/overview"):
        assert "do not tell who won" in browser.get(page).text
    assert "do not tell who won" in tournament("leaderboard", tmp_path).stdout


def test_mistakes_lose_nothing(league, tmp_path):
    with Results(league) as results:
        with pytest.raises(InputError, match="did you mean 'ben'"):
            extract_bot(results, "benn", tmp_path / "new")
        with pytest.raises(InputError, match="is in the way"):
            extract_bot(results, "ben", league)
    assert not list(tmp_path.iterdir())
    assert "--bot" in tournament("export", league, "--out", tmp_path, status=2).stderr


def test_it_keeps_rounds_and_only_the_bots_own_notes_and_diagnoses(tmp_path):
    conditions, key = conditions_for("hanamikoji"), TableInRound(("ada", "ben"), Round("final", 2))
    board = BoardPlan(conditions, (BotVersion("ada", "v1"), BotVersion("ben", "v1")), 1, 1)
    late = Diagnosis(Cause.LATE, True, {})
    played = [
        match._replace(notes={1: "seat 0", 2: "seat 1"}, diagnoses={0: late, 1: late})
        for match in random_deal(conditions, random.Random(1))
    ]
    with StoreWriter(tmp_path / "cup", "cup") as writer:
        table = writer.set_plan(Plan("cup", (board,)), {board.name: [key]})[board.name][key]
        writer.add_blocks([(table, 0, True, pack(played))], "2020-01-02T03:04:05Z")
    with Results(tmp_path / "cup") as results:
        extract_bot(results, "ada", tmp_path / "ada")
    with Results(tmp_path / "ada") as results:
        assert [match[-4:] for match in results.matches()] == [
            (key.round, "2020-01-02T03:04:05Z", {0: late}, {1: "seat 0"}),
            (key.round, "2020-01-02T03:04:05Z", {1: late}, {2: "seat 1"}),
        ]
