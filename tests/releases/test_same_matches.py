"""A seeded league gives the matches that it gave under the release."""

import json

import pytest

from releases.readings import without_additions
from support.command import tournament

pytestmark = pytest.mark.slow


def matches_of(export):
    return list(map(json.loads, export.stdout.splitlines()))


@pytest.mark.parametrize("kind", ["example", "finished"])
def test_a_seeded_league_exports_the_same_matches(release, written, tmp_path, kind):
    league = written(kind)
    tournament("run", league.league, "--out", tmp_path / "results")
    then = matches_of(release.tournament("export", league.results))
    now = matches_of(tournament("export", tmp_path / "results"))
    assert then
    assert without_additions(now, then) == then
