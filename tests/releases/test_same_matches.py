"""A seeded league gives the matches that it gave under the release."""

import pytest

from support.command import tournament

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["example", "finished"])
def test_a_seeded_league_exports_the_same_bytes(release, written, tmp_path, kind):
    league = written(kind)
    tournament("run", league.league, "--out", tmp_path / "results")
    then = release.tournament("export", league.results).stdout
    now = tournament("export", tmp_path / "results").stdout
    assert then
    assert now.split("\n") == then.split("\n")
