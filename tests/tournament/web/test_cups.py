"""The pages of a board with stages, and their files in a report."""

import html
import re
from urllib.parse import urldefrag

import pytest

from arena_tournament.model.stage import Format, Stage
from arena_tournament.web.report import write_report
from support.cup_stores import make_cup
from support.web_leagues import MARKUP_NAME, ODD_NAME

NAMES = [MARKUP_NAME, ODD_NAME, "ada", "bob", "cy", "di"]
STAGES = [
    Stage(Format.ROUND_ROBIN, 1, 3, 2),
    Stage(Format.SWISS, 1, 5, rounds=1),
    Stage(Format.KNOCKOUT, 1, third_place=True),
]


def links_in(page):
    return [
        html.unescape(link) for link in re.findall(r'(?:href|data-replay)="([^"#][^"]*)"', page)
    ]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    return make_cup(tmp_path_factory.mktemp("cup"), NAMES, STAGES)


@pytest.mark.parametrize(("players", "rounds"), [(2, 0), (2, 3), (2, 99), (3, 99)])
def test_every_tie_has_a_page_and_markup_stays_text(tmp_path, client_for, players, rounds):
    client = client_for(make_cup(tmp_path, NAMES, STAGES, players, rounds=rounds))
    (board,) = client.get("/api/leaderboard").json()["boards"]
    ties = [t for s in board["stages"] for ties in s["rounds"] for t in ties if len(t["bots"]) > 1]
    links = {link for link in links_in(client.get("/").text) if link.startswith("/tie")}
    assert len(links) == len(ties) > 0
    for address in ["/", "/overview", "/present", "/bot?name=ada", *links]:
        page = client.get(address)
        assert page.status_code == 200
        assert "<hostile" not in page.text
    assert ("No champion yet" in client.get("/overview").text) == (rounds < 99)


@pytest.mark.parametrize("gone", [["ada"], ["ada", "bob"], ["ada", "bob", "cy"]])
def test_no_link_breaks_when_bots_are_withdrawn_after_the_final(tmp_path, client_for, gone):
    names, stages = ["ada", "bob", "cy", "di"], STAGES[2:]
    client = client_for(make_cup(tmp_path, names, stages, apart=9000, gone=gone))
    waiting, seen = {"/", "/present"}, set()
    while waiting:
        seen.add(address := waiting.pop())
        page = client.get(address)
        assert page.status_code == 200, address
        followed = ("/tie", "/bot", "/api/matches/")
        waiting |= {link for link in links_in(page.text) if link.startswith(followed)} - seen
    (board,) = client.get("/api/leaderboard").json()["boards"]
    assert {row["bot"] for row in board["places"]} == set(names) - set(gone)


def test_a_ties_json_lists_its_matches(cup, client_for):
    client = client_for(cup)
    tie = client.get("/api/tie?stage=3&round=3&number=1").json()
    assert tie["deciding_match"] in tie["match_ids"]
    assert len(tie["match_ids"]) == tie["matches"] > 0
    for match in (client.get(f"/api/matches/{one}").json() for one in tie["match_ids"]):
        assert (match["stage"], match["round"]) == (3, 3)
        assert {seat["bot"] for seat in match["seats"]} == set(tie["bots"])


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("stage=1", 400, "say which tie"),
        ("stage=0&round=1&number=1", 404, "stage 0, round 1 has no tie 1"),
        ("stage=1&round=1&number=99", 404, "has no tie 99"),
        ("board=other&stage=1&round=1&number=1", 404, "no board named 'other'"),
    ],
)
def test_a_wrong_address_of_a_tie_names_the_cause(cup, client_for, query, status, cause):
    answer = client_for(cup).get(f"/api/tie?{query}")
    assert answer.status_code == status
    assert cause in answer.json()["error"]


def test_a_league_without_stages_has_no_presentation(client):
    assert "has no stages" in client.get("/present").text
    assert "/present" not in client.get("/").text


def test_a_report_has_the_ties_and_spends_its_replays_on_the_last(cup, tmp_path):
    review = write_report(cup, tmp_path / "report", 1, False)
    for page in (tmp_path / "report").rglob("*.html"):
        for link in links_in(page.read_text()):
            assert link[0] == "?" or (page.parent / urldefrag(link).url.split("?")[0]).is_file()
    final = review.boards[0].cup.stages[2].rounds[2][0]
    assert {file.stem for file in (tmp_path / "report/matches").iterdir()} == {final.deciding_match}
    assert "Champion" in (tmp_path / "report/index.html").read_text()
