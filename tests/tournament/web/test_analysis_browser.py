"""The graph, the mistakes and a bot's costliest moves in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from arena_tournament import read_matches
from arena_tournament.reporting.analysis.moves import judge_seat
from arena_tournament.web.report import write_report
from support.noted_league import NOTES, make_noted_league
from support.websites import serving, text_problems, visiting

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_noted_league(tmp_path_factory.mktemp("noted"))


def walk_through_the_mistakes(page, match):
    by_seat = [[move for move in judge_seat(match, seat) if move.is_mistake] for seat in (0, 1)]
    assert all(by_seat)
    for viewer, mistakes in ("", sorted(by_seat[0] + by_seat[1])), ("1", by_seat[1]):
        page.locator(f'[data-viewer="{viewer}"]').click()
        expect(page.locator("#analysis polyline")).to_have_count(1 if viewer else 2)
        expect(page.locator("#analysis circle")).to_have_count(len(mistakes))
        expect(page.locator("#moves .mistake")).to_have_count(len(mistakes))
        page.keyboard.press("Home")
        for mistake in [*mistakes, mistakes[0]]:
            page.keyboard.press("m")
            expect(page.locator("#counter")).to_have_text(f"Before move {mistake.move}")
            expect(page.locator("#analysis samp")).to_have_text([mistake.played, mistake.best])
        notes = set(page.locator("#moves q").all_text_contents())
        assert notes == {"seat 1 reads …/book.txt", *[NOTES[0]] * (not viewer)}
    page.locator("#analysis circle").last.click()
    expect(page.locator("#counter")).to_have_text(f"Before move {mistakes[-1].move}")
    assert text_problems(page) == []


def test_a_bots_page_leads_to_its_costliest_move_and_a_replay_to_each_mistake(browser, folder):
    with serving(folder) as site, visiting(browser, site) as page:
        page.goto(f"{site}/bot?name=ada")
        costliest = page.locator("#costliest li:has(a)").first
        moves = [costliest.locator("code").nth(place).text_content() for place in (0, 1)]
        assert text_problems(page) == []
        costliest.get_by_role("link").click()
        expect(page.locator("#analysis samp")).to_have_text(moves)
        match_id = re.search(r"/matches/(\w+)", page.url)[1]
        walk_through_the_mistakes(page, next(m for m in read_matches(folder) if m.id == match_id))


def test_a_report_has_the_same_on_disk(browser, folder, tmp_path):
    write_report(folder, tmp_path, 4, logs=True, analyse=True)
    match = next(read_matches(folder))
    with visiting(browser, tmp_path.as_uri()) as page:
        page.goto(f"{tmp_path.as_uri()}/matches/{match.id}.html")
        walk_through_the_mistakes(page, match)
