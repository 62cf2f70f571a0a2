"""Folders that are empty, unfinished, changing or damaged."""

import itertools
import shutil
import sqlite3
import time
from contextlib import closing

from arena_tournament.store.writer import StoreWriter
from arena_tournament.web import review_cache
from support.web_leagues import amend, running_league


def test_an_empty_folder_says_so_and_is_left_empty(tmp_path, client_for):
    client = client_for(tmp_path)
    assert "No results yet" in client.get("/").text
    assert client.get("/api/leaderboard").status_code == 404
    assert client.get("/api/status").json()["state"] == "empty"
    assert list(tmp_path.iterdir()) == []


def test_a_league_says_how_far_it_has_got(tmp_path, client_for):
    client = client_for(tmp_path)
    with StoreWriter(tmp_path, "Early"):
        assert "trial matches" in client.get("/").text
    assert "stopped before its first match" in client.get("/").text
    with running_league(tmp_path, deals=3) as store_deal:
        assert "0 of 6 matches" in client.get("/").text
        assert "has not finished a match yet" in client.get("/bot?name=ada").text
        assert "no matches here" in client.get("/matches").text
        store_deal()
    page = client.get("/").text
    assert "2 of 6 matches" in page and "This league is unfinished" in page


def test_a_damaged_file_says_so_until_it_is_mended(league, tmp_path, client_for):
    (tmp_path / "results.sqlite").write_bytes(b"not a database" * 100)
    client = client_for(tmp_path)
    for address in ("/", "/matches", "/bot?name=ada", "/api/leaderboard"):
        response = client.get(address)
        assert response.status_code == 500 and "is damaged" in response.text
    assert client.get("/api/status").json()["state"] == "unreadable"
    shutil.copy(league / "results.sqlite", tmp_path)
    assert client.get("/").status_code == 200


def test_damaged_moves_cost_only_the_replays(league, tmp_path, client_for):
    shutil.copy(league / "results.sqlite", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute("UPDATE moves SET moves = x'00'")
    client = client_for(tmp_path)
    match = client.get("/api/matches").json()["matches"][0]["match"]
    assert "is damaged" in client.get(f"/matches/{match}").text


def test_an_outdated_match_is_hidden_while_its_deal_may_be_played_again(tmp_path, client_for):
    client = client_for(tmp_path)
    with running_league(tmp_path, deals=1) as store_deal:
        old = store_deal()[0].id
    with running_league(tmp_path, deals=1, version="v2") as store_deal:
        for address in (f"/matches/{old}", f"/api/matches/{old}", f"/api/matches/{old}/positions"):
            assert client.get(address).status_code == 404
        store_deal()
    assert "no longer counts" in client.get(f"/matches/{old}").text
    versions = client.get("/api/bot?name=ada").json()["versions"]
    assert [(v["version"], v["current"]) for v in versions] == [("v2", True), ("v1", False)]


def test_ratings_are_read_once_a_revision_and_rest_during_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(review_cache, "_SHORTEST_REST", 3600)
    cache = review_cache.ReviewCache(tmp_path)
    with running_league(tmp_path, deals=2) as store_deal:
        store_deal()
        first = cache.current()
        store_deal()
        assert cache.current() is first
    final = cache.current()
    assert (final.state, final.boards[0].rated.matches) == ("complete", 4)
    assert cache.current() is final


def test_a_running_league_is_read_again_after_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(review_cache, "_SHORTEST_REST", 0)
    cache = review_cache.ReviewCache(tmp_path)
    with running_league(tmp_path, deals=2) as store_deal:
        assert cache.current().boards[0].rated.matches == 0
        store_deal()
        while cache.current().boards[0].rated.matches == 0:
            time.sleep(0.02)
        assert cache.current().boards[0].rated.matches == 2


def test_a_new_run_in_a_new_folder_never_gets_the_old_review(tmp_path, monkeypatch):
    monkeypatch.setattr(review_cache, "_SHORTEST_REST", 3600)
    cache = review_cache.ReviewCache(tmp_path / "results")
    for loser, winner in (("ada", "bob"), ("bob", "ada")):
        with running_league(tmp_path / "results", deals=2) as store_deal:
            store_deal(loser=loser)
            assert cache.current().boards[0].rated.ratings[0].bot == winner
        shutil.rmtree(tmp_path / "results")


def test_the_time_left_leaves_out_a_pause_and_needs_a_run(tmp_path, client_for):
    client = client_for(tmp_path)
    with running_league(tmp_path, deals=16) as store_deal:
        for day, minute in itertools.product((1, 2), range(3)):
            store_deal(f"2027-03-0{day} 18:0{minute}")
        status = client.get("/api/status").json()
    assert status["seconds_left"] == 10 * 60
    assert status["boards"][0]["first_played"] == "2027-03-01T18:00:00Z"
    assert client.get("/api/status").json()["seconds_left"] is None
    times = [match["ended"] for match in client.get("/api/matches").json()["matches"]]
    assert times[:3] == ["2027-03-02T18:02:00Z"] * 2 + ["2027-03-02T18:01:00Z"]


def test_matches_without_a_time_have_no_date(tmp_path, client_for):
    with running_league(tmp_path, deals=2) as store_deal:
        store_deal(ended=None)
        for address in ("/", "/overview", "/matches"):
            assert "<time" not in client_for(tmp_path).get(address).raise_for_status().text


def test_a_bot_on_trial_keeps_the_league_unfinished(league, tmp_path, client_for):
    shutil.copy(league / "results.sqlite", tmp_path)
    client = client_for(amend(tmp_path, untried=("cy",)))
    assert client.get("/api/status").json()["state"] == "unfinished"
    for address in ("/", "/overview", "/bot?name=cy"):
        page = client.get(address).text
        assert "has not finished its trial" in page and ">Final<" not in page
