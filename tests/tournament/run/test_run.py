"""Whole leagues, through the command and on Ray."""

import csv
import io
import json
import shutil
import sqlite3

import pytest

from support.command import tournament
from support.hosting import raw_bot, sdk_bot
from support.leagues import bots_of, exported, leaderboard, run, write_league

SOUND = ["random", "greedy", "sound.py"]
GAMES = [
    {"game": "hanamikoji", "deals": 3},
    {"game": "three_little_pigs", "players": 3, "deals": 2, "options": {"advanced": True}},
]
RARELY = "if turn.seed % 37 == 0: "


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league")
    (folder / "sound.py").write_text(sdk_bot(setup="print('ready')"))
    write_league(folder, SOUND, GAMES, seed=5)
    (folder / "stdout").write_text(run(folder, "--workers", 2).stdout)
    return folder


def test_every_table_plays_every_deal_in_every_rotation(league):
    deals = {}
    for match in exported(league):
        deals.setdefault((match["board"], match["deal"]), []).append(match)
    assert len(deals) == 3 * 3 + 2
    for rotations in deals.values():
        assert len({match["moves"][0]["action"] for match in rotations}) == 1
        assert {match["seats"][0]["bot"] for match in rotations} == bots_of(rotations[0])
    assert len({rotations[0]["moves"][0]["action"] for rotations in deals.values()}) == len(deals)


def test_the_export_and_the_leaderboard_keep_their_contract(league):
    match = exported(league)[-1]
    assert list(match) == ["match", "board", "game", "options", "deal", "seats", "moves"]
    assert list(match["seats"][0]) == ["bot", "rank", "score", "fault"]
    assert (match["options"], match["moves"][0]["seat"]) == ({"advanced": True}, None)
    text = tournament("export", "results/league", "--format", "csv", cwd=league).stdout
    rows = list(csv.reader(io.StringIO(text)))
    assert rows[0][:5] == ["match", "player", "rank", "deal", "board"]
    assert len(rows) == 1 + 18 * 2 + 6 * 3
    summary = leaderboard(league)
    assert summary["complete"] is True
    assert [board["matches"] for board in summary["boards"]] == [18, 6]
    assert "Elo" in (league / "stdout").read_text()
    assert "ready" in (league / "results/league/logs/sound.log").read_text()


@pytest.mark.slow
def test_a_seed_gives_the_same_matches_whatever_the_workers_and_batches(league, tmp_path):
    shutil.copy(league / "sound.py", tmp_path)
    write_league(tmp_path, SOUND, GAMES, seed=5, batch=1, sandbox="none")
    run(tmp_path, "--workers", 1)
    assert exported(tmp_path) == exported(league)


def test_a_finished_league_has_nothing_to_play(league):
    assert "Nothing to play" in run(league, "--dry-run").stdout
    again = run(league)
    assert again.stdout == (league / "stdout").read_text()
    assert "Played" not in again.stderr


def test_a_replay_shows_a_seat_only_what_it_saw(league):
    match = exported(league)[0]
    hidden = [move["action"] for move in match["moves"] if move["seat"] != 0]
    whole, seen = (
        tournament("replay", "results/league", match["match"][:9], *flags, cwd=league).stdout
        for flags in ([], ["--seat", 0, "--positions"])
    )
    assert all(f"[{action}]" in whole for action in hidden)
    assert hidden[0].split()[-1] not in seen
    assert seen.count("[") == sum(move["seat"] == 0 for move in match["moves"])
    for wrong in (["ffffffffffff"], ["x"], [match["match"], "--seat", 2]):
        assert (
            "error: " in tournament("replay", "results/league", *wrong, cwd=league, status=2).stderr
        )


def test_verify_finds_a_result_that_was_changed(league, tmp_path):
    assert "All 24 matches" in tournament("verify", league / "results/league").stdout
    shutil.copytree(league / "results/league", tmp_path / "copy")
    with sqlite3.connect(tmp_path / "copy/results.sqlite") as database:
        seats = bytearray(database.execute("SELECT seats FROM blocks WHERE id = 1").fetchone()[0])
        seats[1] += 1
        database.execute("UPDATE blocks SET seats = ? WHERE id = 1", (seats,))
    report = tournament("verify", tmp_path / "copy", status=1).stdout
    assert "the stored ranks are" in report
    assert "1 of 24 matches are wrong" in report


@pytest.mark.slow
def test_a_dozen_broken_bots_change_nothing_for_the_sound_ones(league, tmp_path):
    shutil.copy(league / "sound.py", tmp_path)
    sometimes = {
        "raises": (sdk_bot(RARELY + "1 / 0"), "error"),
        "exits": (sdk_bot(RARELY + "os._exit(1)"), "crash"),
        "segfaults": (sdk_bot(RARELY + "os.kill(os.getpid(), signal.SIGSEGV)"), "crash"),
        "hangs": (sdk_bot(RARELY + "time.sleep(999)"), "timeout"),
        "hoards": (sdk_bot(RARELY + "x = b'x' * 300_000_000; time.sleep(99)"), "crash"),
        "miscounts": (raw_bot(RARELY + "move.action_index = turn.action_count"), "illegal_move"),
        "mumbles": (raw_bot(RARELY + "move.ClearField('answer')"), "illegal_move"),
    }
    never = {
        "misspelt": ("import nump", "No module named 'nump'"),
        "unfinished": ("def choose(:", "exited with status 1 before saying Hello"),
        "hopeless": (sdk_bot("1 / 0"), "faulted in all 4 trial matches, first by error"),
        "lost": (sdk_bot().replace("(choose)", "(choose, games=['chess'])"), "offers chess"),
    }
    (tmp_path / "entries/malformed").mkdir(parents=True)
    (tmp_path / "entries/malformed/bot.yaml").write_text("command: [")
    for name, (source, _) in {**sometimes, **never}.items():
        (tmp_path / ("entries" if name != "hangs" else "") / f"{name}.py").write_text(source)
    hangs = {"path": "hangs.py", "move_time": "1.5s", "time_bank": 0}
    board = {**GAMES[0], "gauntlet": ["random", "greedy"]}
    write_league(tmp_path, [*SOUND, hangs, "entries/*"], [board], seed=5, memory="200MB")
    shown = run(tmp_path).stdout

    matches = exported(tmp_path)
    faults = {(s["bot"], s["fault"]["kind"]) for m in matches for s in m["seats"] if s["fault"]}
    assert faults == {(name, kind) for name, (_, kind) in sometimes.items()}
    reasons = {bot["bot"]: bot["reason"] for bot in leaderboard(tmp_path)["boards"][0]["withdrawn"]}
    assert set(reasons) == {*never, "malformed"}
    assert all(cause in reasons[name] for name, (_, cause) in never.items()), reasons
    assert "SyntaxError" in shown
    among_sound = [match for match in matches if bots_of(match) <= {"random", "greedy", "sound"}]
    assert among_sound == exported(league)[:18]


@pytest.mark.slow
def test_only_what_is_missing_is_played_and_versions_are_never_mixed(tmp_path):
    for name in "abcde":
        (tmp_path / f"{name}.py").write_text(sdk_bot())
    games = [{"game": "hanamikoji", "deals": 1}]
    write_league(tmp_path, ["?.py"], games)
    assert "20 matches to play" in run(tmp_path, "--dry-run").stdout
    assert not (tmp_path / "results").exists()
    run(tmp_path)
    before = exported(tmp_path)

    (tmp_path / "c.py").write_text(sdk_bot("pass  # edited"))
    forecast = run(tmp_path, "--dry-run").stdout
    assert "8 matches to play at 4 of 10 tables; 12 already stored" in forecast
    assert "on trial first: c\nAt worst" in forecast
    assert "Played 8 matches" in run(tmp_path).stderr
    after = exported(tmp_path)
    for old, new in zip(before, after, strict=True):
        assert (old["moves"][0] != new["moves"][0]) if "c" in bots_of(old) else (old == new)
    assert len(exported(tmp_path, "--outdated")) == 28
    assert leaderboard(tmp_path)["boards"][0]["matches"] == 20

    def to_play(bots, deals=1, **settings):
        write_league(tmp_path, bots, [{"game": "hanamikoji", "deals": deals}], **settings)
        return int(run(tmp_path, "--dry-run").stdout.split()[1])

    assert to_play(["?.py", "random"]) == 10
    assert to_play(["?.py"], deals=3) == 40
    assert to_play(["?.py"], move_time="3s") == 20
    assert to_play(["?.py"], batch=2) == 0


@pytest.mark.slow
def test_with_a_seed_an_edited_bot_meets_the_same_deals(league, tmp_path):
    shutil.copytree(league, tmp_path, dirs_exist_ok=True)
    (tmp_path / "sound.py").write_text(sdk_bot("return turn.legal_actions[0]"))
    assert "Played 18 matches" in run(tmp_path).stderr
    before, after = exported(league), exported(tmp_path)
    assert before != after
    assert [(m["match"], m["moves"][0]) for m in before] == [
        (m["match"], m["moves"][0]) for m in after
    ]
    shown = tournament("replay", "results/league", after[-1]["match"], cwd=tmp_path).stdout
    assert shown.count("  [") == len(after[-1]["moves"])


def test_running_without_the_sandbox_is_said_once_and_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_PORTABLE", "1")
    write_league(tmp_path, ["random", "greedy"], sandbox="required")
    assert "the sandbox needs Linux" in run(tmp_path, status=1).stderr
    assert not (tmp_path / "results").exists()
    write_league(tmp_path, ["random", "greedy"])
    assert run(tmp_path).stderr.count("WITHOUT the sandbox") == 1
    assert "sandbox" in tournament("leaderboard", "results/league", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--time-limit", "soon"], "--time-limit"),
        (["--out", "league.yaml"], "cannot write results"),
    ],
)
def test_a_wrong_flag_is_named(tmp_path, flags, cause):
    write_league(tmp_path, ["random", "greedy"])
    assert cause in run(tmp_path, *flags, status=2).stderr


def test_a_wrong_league_file_is_refused_before_anything_starts(tmp_path):
    (tmp_path / "league.yaml").write_text(
        json.dumps({"games": ["hanamikoji"], "bot": []}, indent=1)
    )
    assert "bots" in run(tmp_path, status=2).stderr
    assert not (tmp_path / "results").exists()
