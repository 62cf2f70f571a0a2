"""What differs between a bot's versions, and how the earlier ones did."""

import math

import numpy as np
import pytest

from arena_tournament.ratings.performance import performance
from support.web_leagues import make_league_of_versions, running_league


@pytest.fixture
def folder(tmp_path):
    return make_league_of_versions(tmp_path)


def versions_of_ada(client):
    return client.get("/api/bot?name=ada").json()["versions"]


def test_an_earlier_version_is_measured_against_the_present_ratings(folder, client_for):
    client = client_for(folder)
    current, first = (version["results"] for version in versions_of_ada(client))
    ada, bob = client.get("/api/leaderboard").json()["boards"][0]["ratings"]
    assert current["elo"] == pytest.approx(ada["elo"], abs=0.001)
    assert (first["matches"], first["wins"], first["faults"]) == (8, 2, 6)
    assert first["elo"] == pytest.approx(bob["elo"] - 400 * math.log10(3), abs=0.1)
    assert first["lower"] < first["elo"] < first["upper"]


def test_a_performance_expects_the_score_against_unequal_opponents():
    elo = performance(0.7, opponents := np.array([1000.0, 1000, 1800]))
    assert np.mean(1 / (1 + 10 ** ((opponents - elo) / 400))) == pytest.approx(0.7, abs=1e-4)
    assert performance(1, opponents) is None


def test_files_are_named_only_where_logs_are_shown(folder, client_for):
    [added, *_] = versions_of_ada(client_for(folder))[0]["changes"]["files"]
    assert added == {"how": "added", "count": 1, "names": ["book.json"]}
    public = client_for(folder, logs=False)
    assert "1 file added" in public.get("/bot?name=ada").text
    assert all("book" not in public.get(f"{api}/bot?name=ada").text for api in ("", "/api"))


def test_a_missing_or_damaged_snapshot_costs_only_the_comparison(folder, client_for):
    damaged, *_ = folder.glob("snapshots/*.tar")
    damaged.write_bytes(b"no archive")
    assert versions_of_ada(client_for(folder))[0]["changes"]["files"] is None
    damaged.unlink()
    assert "no files to compare" in client_for(folder).get("/bot?name=ada").text


def test_a_version_that_was_given_something_else_says_so(tmp_path, client_for):
    for version in ("v1", "v1#2"):
        with running_league(tmp_path, 1, version) as store_deal:
            store_deal()
    changes = versions_of_ada(client_for(tmp_path))[0]["changes"]
    assert changes == {"files": [], "command": False, "grants": [], "given": True, "params": False}
