import re
import threading
from datetime import timedelta

import pytest
from testbed.processes import wait_for

from arena_tournament.store.challenges import MOST_WAITING, Challenges
from arena_tournament.web.contest.download import DOWNLOADS_AN_HOUR
from arena_tournament.web.contest.history_chart import Timeline
from arena_tournament.web.contest.review import ContestReader
from arena_tournament.web.report import write_report
from support.contest_sites import StoredContest, links_in, make_contest_of_secrets
from support.web_leagues import MARKUP_LOG, MARKUP_MESSAGE, MARKUP_NAME, ODD_NAME


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    return make_contest_of_secrets(tmp_path_factory.mktemp("contest"))


def words_of(page):
    return " ".join(re.sub("<[^>]*>", "", page).split())


def test_the_ladder_has_each_teams_current_version_and_its_movement(contest):
    client = contest.client()
    [board] = client.get("/api/ladder").json()["boards"]
    rows = [(r["bot"], r["version"], r["place"], r["places_gained"]) for r in board["ratings"]]
    assert rows == [("ada", 2, 1, 2), ("bob", 1, 2, -1), ("greedy", None, 3, -1)]
    page = words_of(client.get("/").text)
    assert "ada v2 provisional ▲up 2" in page and "greedy house" in page and "Paused" in page
    history = client.get("/api/ladder/bot?name=ada").json()["history"]
    assert [period["version"] for period in history] == [1, 2]


def test_the_pages_of_any_league_fit_a_ladder(tmp_path):
    contest = StoredContest(tmp_path)
    with contest.ladder() as ladder:
        contest.enter("bob", 1500)
        for _ in range(4):
            contest.now += timedelta(minutes=1)
            contest.enter("ada", 1500)
            contest.play_all(1)
        ladder.store_plan()
        status = contest.client().get("/api/status").json()
    assert (status["state"], status["seconds_left"]) == ("running", None)
    assert "Version 4 current" in words_of(contest.client().get("/bot?name=ada").text)


def test_a_team_is_told_whether_it_improved(contest):
    page = words_of(contest.client("ada").get("/team").text)
    assert "Your bot improved: version 2 is stronger than version 1." in page
    assert "bad.py was rejected. Version 2 still plays." in page
    [board] = contest.client("ada").get("/api/team").json()["boards"]
    gain = board["rating"]["gain"]
    assert gain["over"] == 1 and 0 < gain["lower"] < 500 < gain["upper"]
    assert "Welcome" in contest.client("eve").get("/team").text


@pytest.mark.parametrize(
    ("elo", "told"), [(900, "is weaker than version 1"), (1500, "are too close to call")]
)
def test_a_team_is_not_told_so_when_it_did_not(tmp_path, elo, told):
    contest = StoredContest(tmp_path)
    with contest.ladder():
        contest.enter("bob", 1500)
        for strength in (1500, elo):
            contest.enter("ada", strength)
            contest.play_all(20)
    page = words_of(contest.client("ada").get("/team").text)
    assert told in page and "improved" not in page


def test_after_the_final_the_site_and_a_report_show_both(tmp_path):
    contest = make_contest_of_secrets(tmp_path, final=True)
    client = contest.client("ada")
    first, ladder = client.get("/").text, client.get("/ladder").text
    assert "Stronger<br>than next" in first and 'href="/ladder"' in first
    assert "Ratings over time" in ladder and "See the final" in ladder and "Paused" not in ladder
    page = client.get("/team").text
    assert 'id="upload"' not in page and "The contest closed on 1 Jan 2020" in page
    assert {client.get(address).status_code for address in links_in(page)} == {200}
    write_report(contest.folder, tmp_path / "report", 0, logs=False)
    assert 'href="ladder.html"' in (tmp_path / "report/index.html").read_text()


def test_a_contest_has_its_pages_before_any_match(tmp_path):
    client = StoredContest(tmp_path, closes="2099-03-01 18:00 +01:00").client()
    assert "The ladder has not begun" in client.get("/").text
    rules = words_of(client.get("/rules").text)
    assert "Closes on 1 Mar 2099, 17:00 UTC" in rules and "50 MB at most" in rules
    assert "tournament submit mybot --to http://localhost" in rules and "geisha" in rules
    assert client.get("/api/rules").json()["closes"] == "2099-03-01T18:00:00+01:00"


def test_every_link_leads_on_and_no_text_becomes_markup(tmp_path):
    contest = StoredContest(tmp_path)
    for team, name in (("ada", MARKUP_NAME), ("bob", ODD_NAME)):
        contest.teams.rename(contest.teams.named(team), name)
    with contest.ladder():
        contest.enter(MARKUP_NAME, 1500, "<hostile>.py", log=MARKUP_LOG, assumed=(MARKUP_MESSAGE,))
        contest.enter(ODD_NAME, 1500)
        contest.play_all(1)
        contest.play_faults(MARKUP_NAME, ODD_NAME, challenge=True)
    client = contest.client("ada")
    pages = [client.get(address).text for address in ("/", "/team", "/rules")]
    for address in sorted(set().union(*map(links_in, pages))):
        response = client.get(address)
        assert response.status_code == 200, address
        pages += [response.text] * response.headers["content-type"].startswith("text/html")
    assert len(pages) > 10
    assert not [page for page in pages if "<hostile>" in page]
    # A quote is harmless in a replay's embedded JSON.
    markup = [re.sub('<script type="application/json".*', "", page) for page in pages]
    assert not [page for page in markup if "' hostile=1" in page]


def test_challenges_are_checked_and_limited(tmp_path):
    contest = make_contest_of_secrets(tmp_path)
    client = contest.client("bob")

    def challenge(opponent, client=client):
        return client.post("/api/challenges", data={"opponent": opponent}).status_code

    assert [challenge(name) for name in ("", "bob", "nobody", "eve")] == [400, 400, 404, 404]
    assert (challenge("ada", contest.client("eve")), challenge("ada", contest.client())) == (
        400,
        401,
    )
    assert [challenge("greedy") for _ in range(MOST_WAITING + 1)] == [202] * MOST_WAITING + [429]
    assert {one.opponent for one in Challenges(contest.database).waiting()} == {"greedy"}
    assert client.get("/api/team").json()["challenges"][0]["status"] == "waiting"
    contest.set_terms(closes="2020-03-01 18:00 +01:00")
    assert challenge("ada") == 403


def test_downloads_are_limited(tmp_path):
    client = StoredContest(tmp_path).client("ada")
    statuses = [client.get("/team/matches.zip").status_code for _ in range(DOWNLOADS_AN_HOUR + 1)]
    assert statuses == [200] * DOWNLOADS_AN_HOUR + [429]


def test_no_page_waits_for_a_refit_and_the_next_has_its_result(tmp_path, monkeypatch):
    contest, began, may_end = StoredContest(tmp_path), threading.Event(), threading.Event()
    read = ContestReader.read

    def held(reader):
        began.set()
        may_end.wait()
        return read(reader)

    def matches():
        return client.get("/api/ladder").json()["boards"][0]["matches"]

    with contest.ladder():
        for team in ("ada", "bob"):
            contest.enter(team, 1500)
        contest.play_all(1)
        contest.made_up.store_plan()
        client = contest.client("ada")
        revision = client.get("/api/team/status").json()
        monkeypatch.setattr(ContestReader, "read", held)
        contest.play_all(1)
        try:
            wait_for(lambda: matches() == 2 and began.is_set(), "the refit")
            assert {client.get(page).status_code for page in ("/", "/team", "/rules")} == {200}
        finally:
            may_end.set()
        wait_for(lambda: matches() == 4, "the new ratings")
        assert client.get("/api/team/status").json() != revision


@pytest.mark.parametrize("span", [1, 7, 100, 4000, 90_000, 3 * 10**6, 10**8])
def test_a_timeline_has_a_few_distinct_ticks_within_it(span):
    ticks = list(Timeline(1_800_000_001, 1_800_000_001 + span).ticks)
    assert len(ticks) <= 6 and (len(ticks) >= 2 or span < 10)
    assert all(0 <= place <= 100 for place, _ in ticks)
