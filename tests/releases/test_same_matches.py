"""A seeded league gives the matches that it gave under the release."""

import json

import pytest

from releases.readings import without_additions
from support.command import tournament

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["example", "finished"])
def test_a_seeded_league_exports_the_same_matches(release, written, tmp_path, kind):
    league = written(kind)
    tournament("run", league.league, "--out", tmp_path / "results")
    then = release.tournament("export", league.results).stdout.splitlines()
    now = tournament("export", tmp_path / "results").stdout.splitlines()
    assert then
    for line_now, line_then in zip(now, then, strict=True):
        match = json.loads(line_then)
        # Only a fault has gained fields.
        if any(seat["fault"] for seat in match["seats"]):
            assert without_additions(json.loads(line_now), match) == match
        else:
            assert line_now == line_then
