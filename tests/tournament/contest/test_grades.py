"""The example contest, from its submissions to grades and packages."""

import csv
import io
import json
import shutil
from functools import partial
from unittest.mock import patch

import pytest

from arena_tournament import read_leaderboard, read_matches, run_league
from arena_tournament.cluster.placement import with_workers
from arena_tournament.run import league_run
from support.command import tournament
from support.reference import CHECKOUT

pytestmark = pytest.mark.slow

FOLDER = "results/league"
#: It passes its trial, and later fails with words that only its team may read.
TALKER = """
from arena_bots import run
turns = 0
def choose(turn):
    global turns
    turns += 1
    print("elm's secret")
    if turns % 90 == 0:
        raise ValueError("elm's secret")
    return turn.legal_actions[-1]
run(choose)
"""


def play(folder):
    with patch.object(league_run, "with_workers", partial(with_workers, in_process=True)):
        return run_league(folder / "league.yaml", folder / FOLDER, workers=1)


def grades(folder):
    text = tournament("grades", FOLDER, cwd=folder).stdout
    return {row["team"]: row for row in csv.DictReader(io.StringIO(text))}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "contest"
    shutil.copytree(CHECKOUT / "examples/contest", folder, ignore=shutil.ignore_patterns("results"))
    with open(folder / "league.yaml", "a") as league:
        league.write("sandbox: auto\nmove_time: 20s\nstart_time: 120s\n")
    with open(folder / "teams.csv", "a") as roster:
        roster.write("fir,B,fir@example.org\n")
    files = sorted((folder / "submissions").iterdir())
    done = tournament("import", "league.yaml", *files, cwd=folder, status=1)
    assert "2 accepted, 1 rejected" in done.stdout
    (folder / "elm.py").write_text(TALKER)
    tournament("import", "league.yaml", "elm.py", cwd=folder)
    play(folder)
    return folder


@pytest.fixture
def contest(played, tmp_path):
    """A copy at another path, as a backup is."""
    return shutil.copytree(played, tmp_path / "restored", symlinks=True)


def test_every_team_has_its_row_and_house_bots_take_no_place(played):
    rows, (board,) = grades(played), read_leaderboard(played / FOLDER).boards
    assert list(rows) == ["alder", "birch", "cedar", "elm", "fir"]
    assert (rows["birch"]["class"], rows["birch"]["email"]) == ("A", "birch@example.org")
    assert board.ratings[0].bot == "greedy"
    teams = [row for row in board.ratings if row.bot in rows]
    for row in teams:
        place = 1 + sum(other.elo > row.elo + 1e-6 for other in teams)
        assert (rows[row.bot]["place"], rows[row.bot]["elo"]) == (str(place), f"{row.elo:.0f}")
        own = board.ratings.index(row)
        assert float(rows[row.bot]["vs greedy"]) == round(board.cross_table.score(own, 0), 3)
    assert rows["alder"]["version"] == "1" and rows["alder"]["submitted"].endswith("+00:00")
    assert "No module named 'strategy'" in rows["cedar"]["note"]
    assert (rows["fir"]["place"], rows["fir"]["note"]) == ("", "no submission")


def test_a_renamed_team_keeps_its_matches_and_its_log(contest):
    def seats(name):
        return {
            match.id: ([bot.name == name for bot in match.bots], match.record.ranks)
            for match in read_matches(contest / FOLDER, bot=name)
        }

    before, row = seats("elm"), grades(contest)["elm"]
    tournament("teams", "rename", "league.yaml", "elm", "Aspen", cwd=contest)
    assert seats("Aspen") == before
    assert play(contest).complete
    assert seats("Aspen") == before
    assert len(list(read_matches(contest / FOLDER, outdated=True))) == 1000
    assert grades(contest)["Aspen"] == row | {"team": "Aspen"}
    (log,) = (contest / FOLDER / "logs").glob("Aspen*")
    assert "elm's secret" in log.read_text()


def test_a_withdrawn_team_loses_its_place_until_it_is_restored(contest):
    before = grades(contest)
    best = next(team for team, row in before.items() if row["place"] == "1")
    tournament("teams", "withdraw", "league.yaml", best, "Copied", cwd=contest)
    rows = grades(contest)
    assert (rows[best]["place"], rows[best]["note"]) == ("", "withdrawn: Copied")
    assert "1" in [row["place"] for row in rows.values()]
    assert [(w.bot, w.reason) for w in play(contest).boards[0].withdrawn] == [(best, "Copied")]
    tournament("teams", "restore", "league.yaml", best, cwd=contest)
    play(contest)
    assert grades(contest) == before


def test_a_package_has_earlier_versions_and_nothing_of_other_teams(contest):
    shutil.copy(contest / "submissions/alder.py", contest / "copied.py")
    tournament("import", "league.yaml", "copied.py", "--team", "birch", cwd=contest)
    row = grades(contest)["birch"]
    assert row["version"] == "1"
    assert row["note"] == "its version 2 has not played here; the same files as alder"
    play(contest)
    assert grades(contest)["birch"]["version"] == "2"
    tournament("packages", FOLDER, "--out", "packages", cwd=contest)
    birch = contest / "packages/birch"
    lines = list(map(json.loads, (birch / "matches.jsonl").read_text().splitlines()))
    assert sorted(line["current"] for line in lines) == [False] * 400 + [True] * 400
    assert read_leaderboard(birch / "final").boards[0].matches == 400
    assert {file.name for file in (birch / "submissions").iterdir()} == {
        "1-birch.tar",
        "2-copied.py",
    }
    assert "secret" in (contest / "packages/elm/index.html").read_text()
    assert any(seat["fault"] for line in lines for seat in line["seats"])
    written = b"".join(file.read_bytes() for file in birch.rglob("*") if file.is_file())
    written += repr(list(read_matches(birch / "final"))).encode()
    for private in ("s secret", "@example.org", "same files", str(contest)):
        assert private.encode() not in written
    again = tournament("packages", FOLDER, "--out", "packages", cwd=contest, status=2)
    assert "packages is in the way" in again.stderr


def test_a_submission_whose_file_was_deleted_stops_no_package(contest):
    (contest / FOLDER / "contest/submissions/1/handed-in").unlink()
    tournament("packages", FOLDER, "--out", "packages", cwd=contest)
    assert "alder.py" in (contest / "packages/alder/index.html").read_text()
    assert not (contest / "packages/alder/submissions").exists()
    assert (contest / "packages/birch/submissions/1-birch.tar").exists()
