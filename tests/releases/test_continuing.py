"""The current code continues a release's folder as the release itself does."""

import json
import re
import shutil

import pytest

from releases.folders import (
    COMPARED_MATCHES,
    KILLED_MATCHES,
    comparison,
    contents,
    write_unseeded_league,
)
from releases.readings import rows_of_grids, without_additions
from support.command import tournament

pytestmark = pytest.mark.slow


def export(command, results, *flags):
    return command("export", results, *flags).stdout.splitlines()


def played(done):
    counts = re.findall(r"Played ([\d,]+) match", done.stderr)
    return sum(int(count.replace(",", "")) for count in counts)


def continue_both(release, folder, arguments, tmp_path):
    """Continues a copy under each code, and checks that they end with the same matches.

    Returns the release's process, the current code's, and how many matches each added.
    """
    before, theirs, ours = (folder.copy_results(tmp_path / n) for n in ("before", "then", "now"))
    then = release.tournament(*arguments, "--out", theirs)
    now = tournament(*arguments, "--out", ours)
    for flags in ([], ["--outdated"]):
        assert export(tournament, ours, *flags) == export(release.tournament, theirs, *flags)
    # A row holds measured seconds, which would differ if its match had been played again.
    rows = "--format", "csv", "--outdated"
    assert set(export(release.tournament, before, *rows)) <= set(export(tournament, ours, *rows))
    tournament("verify", ours)
    return then, now, len(export(tournament, ours)) - len(export(release.tournament, before))


def test_run_plays_what_a_killed_league_lacks(release, written, tmp_path):
    killed = written("killed")
    missing = KILLED_MATCHES - len(export(release.tournament, killed.copy_results(tmp_path)))
    _, now, added = continue_both(release, killed, ["run", killed.league], tmp_path)
    assert played(now) == added == missing
    assert "Trying each new bot" not in now.stderr


def test_run_deals_from_the_key_of_an_unseeded_league(release, written, tmp_path):
    unseeded, league = written("unseeded"), tmp_path / "league"
    league.mkdir()
    shutil.copy(unseeded.folder / "ada.py", league)
    write_unseeded_league(league, deals=5)
    _, now, added = continue_both(release, unseeded, ["run", league / "league.yaml"], tmp_path)
    # Two more deals, at three tables of two seats and at one of three.
    assert played(now) == added == 2 * (3 * 2 + 3)
    assert "Trying each new bot" not in now.stderr


def test_run_plays_nothing_in_a_complete_league(release, written, tmp_path):
    example = written("example")
    then, now, added = continue_both(release, example, ["run", example.league], tmp_path)
    assert played(now) == added == 0
    rows_then, rows_now = (rows_of_grids(done.stdout.splitlines()) for done in (then, now))
    assert rows_then
    assert rows_now == rows_then
    assert now.stdout.splitlines()[0] == then.stdout.splitlines()[0]


def test_compare_continues_a_comparison(release, written, tmp_path):
    compared = written("comparison")
    arguments = comparison(compared.folder, COMPARED_MATCHES + 10)
    then, now, added = continue_both(release, compared, arguments, tmp_path)
    assert added == 10
    assert f"already holds {COMPARED_MATCHES} of these" in now.stderr
    verdict = json.loads(then.stdout)
    assert without_additions(json.loads(now.stdout), verdict) == verdict

    again = tournament(*arguments, "--out", tmp_path / "now/results")
    assert f"already holds {COMPARED_MATCHES + 10} of these" in again.stderr


@pytest.mark.parametrize("kind", ["finished", "unseeded", "authors"])
def test_compare_refuses_a_leagues_folder(written, tmp_path, kind):
    results = written(kind).copy_results(tmp_path)
    refused = tournament(*comparison(written("comparison").folder, 2), "--out", results, status=2)
    assert "holds a league's results" in refused.stderr
    assert contents(results) == contents(written(kind).results)


def test_compare_refuses_a_leagues_folder_that_run_has_continued(written, tmp_path):
    results = written("example").copy_results(tmp_path)
    tournament("run", written("example").league, "--out", results)
    refused = tournament(*comparison(written("comparison").folder, 2), "--out", results, status=2)
    assert "holds a league's results" in refused.stderr
