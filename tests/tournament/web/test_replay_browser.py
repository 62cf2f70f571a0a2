"""Replays in Chromium. `visiting` fails on a console error or a request to another host."""

import re

import pytest
from playwright.sync_api import expect

from arena_games import registry
from arena_games.hanamikoji import Hanamikoji
from arena_tournament import read_matches
from arena_tournament.reporting.transcript import transcript
from arena_tournament.web.report import write_report
from support.playing import SETTLED
from support.stores import conditions_for, make_store
from support.websites import serving, visiting

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    boards = [
        conditions_for("hanamikoji"),
        conditions_for("three_little_pigs", 3, {"advanced": True}),
    ]
    return make_store(tmp_path_factory.mktemp("replays"), ["ada", "bob", "cy"], boards, deals=1)


@pytest.fixture(scope="module")
def site(folder):
    with serving(folder) as address:
        yield address


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as opened:
        yield opened


def matches_of(folder, game):
    return [match for match in read_matches(folder) if match.conditions.game == game]


def open_replay(page, site, match, query=""):
    page.goto(f"{site}/matches/{match.id}{query}")
    page.wait_for_selector(SETTLED)


def card_backs(page):
    return page.locator('.picture > svg > g > use[href="#card-back"]').count()


def test_keys_step_through_a_match_and_the_address_follows(page, site, folder):
    match = matches_of(folder, "hanamikoji")[0]
    open_replay(page, site, match)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    seen_by_referee = card_backs(page)
    page.keyboard.press("v")
    expect(page).to_have_url(re.compile(r"\?move=1&seat=0$"))
    expect(page.locator("[data-viewer='0']")).to_have_attribute("aria-current", "true")
    # The opponent's hand, the top of the pile and the removed card.
    assert card_backs(page) == seen_by_referee + 6 + 1 + 1
    texts = page.locator("#moves code").all_inner_texts()
    assert texts == [
        text
        for seat, text in match.record.moves
        if seat == 0 or text.startswith(("gift", "compete", "take"))
    ]
    picture = page.locator(".picture").inner_html()
    page.reload()
    page.wait_for_selector(SETTLED)
    assert page.locator(".picture").inner_html() == picture

    page.locator("#position").fill(str(len(match.record.moves) - 2))
    page.locator("#pace").select_option(label="Fast")
    page.get_by_role("button", name="Autoplay").click()
    expect(page.locator("#counter")).to_have_text("The end")


@pytest.mark.parametrize("game", ["hanamikoji", "three_little_pigs"])
def test_the_page_numbers_and_ends_a_match_as_the_terminal_does(page, site, folder, game):
    match = matches_of(folder, game)[0]
    printed = "\n".join(transcript(match, None, positions=False))
    open_replay(page, site, match, "?move=5")
    numbers = page.locator("#moves .move-number").all_inner_texts()
    texts = page.locator("#moves code").all_inner_texts()
    assert list(zip(numbers, texts, strict=True)) == re.findall(
        r"(?m)^ +(\d+)  .*  \[(.*)\]$", printed
    )
    # A released link counts the moves that have been made.
    expect(page.locator(".caption code")).to_have_text(match.record.moves[4][1])
    expect(page.locator("#counter")).to_have_text("Before move 5")
    sentence = page.locator("#sentence").inner_text()
    assert " wins with " in sentence and f"\n{sentence}\n" in printed
    sums = page.locator(".standing .sum").all_inner_texts()
    added = [sum(map(int, re.findall(r"(\d+) for", text))) for text in sums]
    assert added == [score for score in match.record.scores if score]


def test_advanced_pigs_draws_and_tells_the_three_point_cards(page, site, folder):
    match = matches_of(folder, "three_little_pigs")[0]
    open_replay(page, site, match, "?move=last")
    cards, held = page.get_by_role("group", name="Reward cards").text_content(), 0
    for bot in match.bots:
        parts = page.locator(f".standing tr:has-text('{bot.name}') + .sum").all_inner_texts()
        for card in re.findall(
            r"3 for (most flower pots|most houses|the tallest house)", str(parts)
        ):
            assert re.search(rf"(?i){card.removeprefix('the ')} \(\d+\)\s*{bot.name}", cards)
            last_told = page.locator("#moves .remark", has_text=f"card for {card}").last
            expect(last_told).to_contain_text(f"goes to {bot.name}")
            held += 1
    assert held


def test_space_plays_after_a_click_but_presses_a_button_reached_by_tab(page, site, folder):
    open_replay(page, site, matches_of(folder, "three_little_pigs")[0])
    autoplay = page.locator("#autoplay")
    for labels in (["Next move"], ["Switch between light and dark"], ["How to play", "Close"]):
        for label in labels:
            page.get_by_role("button", name=label).click()
        look = page.locator("html").get_attribute("data-theme")
        for playing in ("true", "false"):
            page.keyboard.press("Space")
            expect(autoplay).to_have_attribute("aria-pressed", playing)
            assert page.locator("html").get_attribute("data-theme") == look
    page.get_by_role("button", name="Next move").click()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#counter")).to_have_text("The end")


def test_a_view_that_cannot_be_loaded_leaves_the_replay_working(browser, site, folder):
    page = browser.new_page()
    open_replay(page, site, matches_of(folder, "hanamikoji")[0])
    page.route("**/positions*", lambda route: route.fulfill(status=502, body="<h1>Bad"), times=1)
    page.locator("[data-viewer='1']").click()
    expect(page.locator(".caption")).to_contain_text("the server does not answer")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"\?move=2$"))
    page.locator("[data-viewer='1']").click()
    expect(page).to_have_url(re.compile(r"\?move=2&seat=1$"))
    page.close()


def test_a_loss_opens_in_its_bots_view(page, site):
    page.goto(f"{site}/bot?name=ada&board=hanamikoji")
    page.locator("#losses").get_by_role("link", name="Replay").first.click()
    page.wait_for_selector(SETTLED)
    expect(page.locator(".viewers [aria-current]")).to_have_text("ada")


@pytest.mark.parametrize("cause", ["rules version", "not installed"])
def test_a_match_without_its_rules_stays_readable(page, site, folder, monkeypatch, cause):
    match = matches_of(folder, "hanamikoji")[0]
    if cause == "rules version":
        monkeypatch.setattr(Hanamikoji, "rules_version", 99)
    else:
        monkeypatch.setattr(registry, "game_locations", dict)
        registry.game_class.cache_clear()
    open_replay(page, site, match, "?move=last")
    expect(page.locator(".banner")).to_contain_text(cause)
    assert page.locator("#moves code").all_inner_texts() == [text for _, text in match.record.moves]
    expect(page.locator(".picture")).to_contain_text(match.record.moves[-1][1])
    expect(page.locator("#sentence")).to_contain_text("wins")
    page.keyboard.press("v")
    own = [text for seat, text in match.record.moves if seat == 0]
    expect(page.locator("#moves code")).to_have_text(own)


def test_a_reports_replay_explains_the_game_and_the_end(browser, folder, tmp_path):
    write_report(folder, tmp_path, 2, logs=False)
    with visiting(browser, tmp_path.as_uri()) as page:
        page.goto(min(tmp_path.glob("matches/*.html")).as_uri() + "?move=last&seat=1")
        page.wait_for_selector(SETTLED)
        expect(page.locator("[data-viewer='1']")).to_have_attribute("aria-current", "true")
        expect(page.locator("#sentence")).to_contain_text("wins with")
        page.get_by_role("button", name="How to play").click()
        expect(page.locator("#rules").get_by_text("The end", exact=True)).to_be_visible()
