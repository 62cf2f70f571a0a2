"""The pages and their JSON, against what the store itself says."""

import itertools
import json
import operator
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import urljoin

import pytest
from testbed.large_store import write_large_store
from testbed.pages import add_faults, measure

from arena_tournament.reporting.export import match_as_json
from arena_tournament.store.reader import Results
from support.command import tournament
from support.web_leagues import MARKUP_LOG, MARKUP_MESSAGE, MARKUP_NAME, NAMES

BOARDS = ["hanamikoji", "pigs/<hostile>"]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.names, self.links, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}
        if tag == "a":
            self.links.append(dict(attributes)["href"])

    def handle_data(self, data):
        self.text += data


def crawl(client):
    """Each page that links lead to, but of the replays only a few and those of faults."""
    pages, queue = {}, ["/"]
    while queue:
        address = queue.pop().partition("#")[0]
        if address.startswith("/matches/"):
            address, _, asked = address.partition("?")
            if "move=" not in asked and not address.startswith("/matches/0"):
                continue
        # The lists by seat are many, and differ from the others only in their rows.
        if address not in pages and "&seat=" not in address.removesuffix("loss&seat=0"):
            response = pages[address] = client.get(address)
            assert response.status_code == 200, address
            if not address.startswith("/api/"):
                queue += [urljoin(address, link) for link in Page(response.text).links]
    return pages


def stored(league, board):
    with Results(league) as results:
        return [match for match in results.matches() if match.conditions.board == board]


def result_of(match, seat):
    ranks = match.record.ranks
    return "loss" if ranks[seat] > 1 else "draw" if ranks.count(1) > 1 else "win"


def test_every_link_leads_somewhere_and_markup_stays_text(client):
    crawled = crawl(client)
    pages = {key: Page(got.text) for key, got in crawled.items() if not key.startswith("/api/")}
    assert sum(address.startswith("/matches/") for address in pages) > 5
    for address, page in pages.items():
        assert not {"hostile", "style"} & page.names, address
    for kind in ("/?", "/bot?", "/matches/"):
        text = "".join(page.text for address, page in pages.items() if address.startswith(kind))
        assert all(words in text for words in (*NAMES, MARKUP_MESSAGE, MARKUP_LOG))


@pytest.mark.slow
def test_without_logs_no_page_or_json_holds_one(league, client_for):
    for address, response in crawl(client_for(league, logs=False)).items():
        assert "private log" not in response.text, address


@pytest.mark.parametrize("board", BOARDS)
def test_filters_find_just_the_matches_that_fit(league, client, board):
    matches, sizes = stored(league, board), set()
    for bot, opponent, result, fault in itertools.product(
        ["", MARKUP_NAME], ["", "ada"], ["", "win", "draw", "loss"], ["", "none", "error", "crash"]
    ):
        expected = set()
        for match in matches:
            names = [entrant.name for entrant in match.bots]
            seats = [seat for seat, name in enumerate(names) if bot in ("", name)]
            kinds = {f.kind for f in match.record.faults if f.seat in seats} or {"none"}
            if (
                any(result in ("", result_of(match, seat)) for seat in seats)
                and opponent in ("", *names)
                and fault in ("", *kinds)
            ):
                expected.add(match.id)
        asked = {"board": board, "bot": bot, "opponent": opponent, "result": result, "fault": fault}
        pages = [client.get("/api/matches", params=asked).json()]
        if pages[0]["pages"] > 1:
            pages.append(client.get("/api/matches", params=asked | {"page": 2}).json())
        found = [match["match"] for page in pages for match in page["matches"]]
        assert sorted(found) == sorted(expected), asked
        sizes.add(len(found))
    assert len(sizes) > 4


@pytest.mark.parametrize("board", BOARDS)
def test_filters_find_the_matches_ahead_of_level_with_and_behind_an_opponent(league, client, board):
    matches, sizes = stored(league, board), set()
    sides = {"ahead": operator.lt, "level": operator.eq, "behind": operator.gt}
    for bot, opponent, side, seat in itertools.product(
        ["", "ada"], ["", MARKUP_NAME], sides, ["", 1]
    ):
        expected = {
            match.id
            for match in matches
            for ours, theirs in itertools.permutations(range(len(match.bots)), 2)
            if bot in ("", match.bots[ours].name)
            and opponent in ("", match.bots[theirs].name)
            and seat in ("", ours)
            and sides[side](match.record.ranks[ours], match.record.ranks[theirs])
        }
        asked = {"board": board, "bot": bot, "opponent": opponent, "result": side, "seat": seat}
        found = client.get("/api/matches", params=asked).json()
        assert found["total"] == len(expected), asked
        assert {match["match"] for match in found["matches"]} <= expected
        sizes.add(found["total"])
    assert len(sizes) > 4


@pytest.mark.parametrize("board", BOARDS)
def test_a_match_lists_the_other_rotations_of_its_deal(league, client, board):
    matches = stored(league, board)
    for listed in client.get("/api/matches", params={"board": board}).json()["matches"]:
        whole_deal = {match.id for match in matches if match.deal == listed["deal"]}
        assert set(listed["rotations"]) == whole_deal - {listed["match"]} != set()


@pytest.mark.parametrize("board", BOARDS)
def test_a_bots_figures_add_up_from_its_matches(league, client, board):
    against, by_seat, faults = Counter(), Counter(), 0
    for match in stored(league, board):
        names, ranks = [entrant.name for entrant in match.bots], match.record.ranks
        if MARKUP_NAME in names:
            seat = names.index(MARKUP_NAME)
            by_seat[seat, result_of(match, seat)] += 1
            faults += len(match.record.faults)
            for name, rank in zip(names, ranks, strict=True):
                against[name, (rank > ranks[seat]) - (rank < ranks[seat])] += 1
    profile = client.get("/api/bot", params={"board": board, "name": MARKUP_NAME}).json()
    assert {
        met["opponent"]: [met["ahead"], met["level"], met["behind"]] for met in profile["opponents"]
    } == {
        name: [against[name, side] for side in (1, 0, -1)] for name in NAMES if name != MARKUP_NAME
    }
    for row in profile["seats"]:
        expected = [by_seat[row["seat"], result] for result in ("win", "draw", "loss")]
        assert [row["wins"], row["draws"], row["losses"]] == expected
    assert profile["fault_counts"] == {"error": faults}
    assert profile["latest_faults"][0]["log"] == MARKUP_LOG
    assert profile["move_times"]["mean"] == pytest.approx(0.001)
    assert sum(profile["move_times"]["counts"]) == by_seat.total()


def test_the_json_is_that_of_the_commands(league, client):
    printed = tournament("leaderboard", league, "--format", "json").stdout
    assert client.get("/api/leaderboard").json() == json.loads(printed)
    match = stored(league, "hanamikoji")[0]
    assert client.get(f"/api/matches/{match.id[:8]}").json() == match_as_json(match)


def test_a_faults_message_is_told_only_to_its_own_seat_and_the_referee(league, client):
    match = next(match for match in stored(league, "hanamikoji") if match.record.faults)
    culprit = match.record.faults[0].seat
    for seat, told in (("", True), (culprit, True), (1 - culprit, False)):
        replay = client.get(f"/api/matches/{match.id}/positions?seat={seat}").json()
        assert len(replay["positions"]) == len(match.record.moves) + 1
        assert replay["entries"][-1]["fault"]
        assert (MARKUP_MESSAGE in replay["entries"][-1]["words"]) == told


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/bot", 400, "which bot"),
        ("/bot?name=nobody", 404, "nobody"),
        ("/bot?name=ada&board=chess", 404, "chess"),
        ("/matches?opponent=nobody", 404, "nobody"),
        ("/matches?result=maybe", 400, "maybe"),
        ("/matches?seat=2", 400, "seats 0 to 1"),
        ("/matches?page=-1", 400, "whole number"),
        ("/matches/0123456789abcdef", 404, "0123456789abcdef"),
        ("/matches/<hostile>", 404, "<hostile>"),
        ("/nowhere", 404, "nothing"),
    ],
)
def test_a_wrong_address_names_the_cause(client, address, status, cause):
    page, data = client.get(address), client.get(f"/api{address}")
    assert page.status_code == data.status_code == status
    assert cause in Page(page.text).text and cause in data.json()["error"]


def test_a_seat_must_exist_and_a_move_beyond_the_end_is_the_last(league, client):
    match = stored(league, "hanamikoji")[0]
    assert "seats 0 to 1" in client.get(f"/matches/{match.id}?seat=2").text
    last = len(match.record.moves)
    page = client.get(f"/matches/{match.id}?move=9999").text
    assert f'value="{last}" aria-label="Moves made"' in page


def test_the_benchmark_reaches_every_page(tmp_path, capsys):
    add_faults(write_large_store(tmp_path, 100, 4))
    measure(tmp_path)
    assert capsys.readouterr().out.count(" kB") == 11


def test_a_large_field_has_every_rating_and_a_bounded_cross_table(tmp_path, client_for):
    page = client_for(write_large_store(tmp_path, 2000, 70)).get("/").text
    assert page.count("<tr data-bot=") == 70
    assert "the first 64 of 70 bots" in page
