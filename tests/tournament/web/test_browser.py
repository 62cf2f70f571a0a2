"""The pages in Chromium. `visiting` fails on a console error or a request to another host."""

import random
import re

import pytest
from playwright.sync_api import expect

from arena_games import registry
from arena_tournament.launch.runtime import sdk_packages
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.setup import games_on_offer
from arena_tournament.web.report import write_report
from support.kuhn import import_kuhn
from support.stores import conditions_for, make_store
from support.web_leagues import MARKUP_MESSAGE, MARKUP_NAME, running_league
from support.websites import chromium, serving, visiting

SETTLED = ".stage:not([aria-busy])"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def card_backs(page):
    return page.locator('.picture > svg > g > use[href="#card-back"]').count()


def test_three_clicks_lead_from_the_leaderboard_to_a_lost_matchs_last_move(browser, league):
    with serving(league) as site, visiting(browser, site) as page:
        page.goto(site)
        page.locator(".ratings").get_by_role("link", name="ada").click()
        page.locator("#losses").get_by_role("link", name="Replay").first.click()
        page.wait_for_selector(SETTLED)
        page.get_by_role("button", name="Last move").click()
        last = page.locator("#position").get_attribute("max")
        expect(page).to_have_url(re.compile(rf"\?move={last}$"))
        expect(page.locator("#moves li:last-child a")).to_have_attribute("aria-current", "step")
        expect(page.locator(".standing tr", has_text="ada")).to_contain_text("2nd")

        for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        seen_by_referee = card_backs(page)
        page.keyboard.press("v")
        expect(page).to_have_url(re.compile(r"\?move=1&seat=0$"))
        expect(page.locator("[data-viewer='0']")).to_have_attribute("aria-current", "true")
        # The opponent's hand, the top of the pile and the removed card.
        assert card_backs(page) == seen_by_referee + 6 + 1 + 1
        picture = page.locator(".picture").inner_html()
        page.reload()
        page.wait_for_selector(SETTLED)
        assert page.locator(".picture").inner_html() == picture

        page.locator("#position").fill(str(int(last) - 2))
        page.locator("#pace").select_option(label="Fast")
        page.get_by_role("button", name="Autoplay").click()
        expect(page.locator("#counter")).to_have_text(f"{last} / {last}")


def test_a_phone_and_a_keyboard_reach_the_matches_of_a_cell(browser, league):
    def fits():
        return page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

    phone = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}
    with serving(league) as site, visiting(browser, site, **phone) as page:
        page.goto(site)
        assert fits()
        names = page.locator(".ratings tbody th").all_inner_texts()
        page.get_by_role("button", name="Place").press("Enter")
        assert page.locator(".ratings tbody th").all_inner_texts() == names[::-1]
        page.locator(".cross a[tabindex='0']").press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator("[name=bot]")).to_have_value(names[0])
        expect(page.locator("[name=opponent]")).to_have_value(names[2])
        assert fits()
        page.locator("[name=bot]").select_option(MARKUP_NAME)
        page.locator("[name=opponent]").select_option("")
        page.locator("[name=fault]").select_option("error")
        page.get_by_role("button", name="Show").press("Enter")
        page.wait_for_url(re.compile("fault=error"))
        page.locator("#matches th a").first.click()
        page.wait_for_selector(SETTLED)
        page.keyboard.press("End")
        expect(page.locator(".caption")).to_contain_text(MARKUP_MESSAGE)
        assert fits() and not page.locator("hostile, [hostile]").count()


def test_the_leaderboard_follows_a_running_league(browser, tmp_path):
    with serving(tmp_path) as site, visiting(browser, site) as page:
        page.goto(site)
        expect(page.locator("h1")).to_have_text("No results yet")
        with running_league(tmp_path, deals=2) as store_deal:
            store_deal()
            expect(page.locator(".progress")).to_contain_text(re.compile(r"Live\s+2 of 4"))
            page.get_by_role("button", name="Bot").click()
            page.keyboard.press("Enter")
            store_deal()
        expect(page.locator(".progress")).to_contain_text(re.compile(r"Final\s+4 matches"))
        assert page.locator(".ratings tbody th").all_inner_texts() == ["bob", "ada"]
        expect(page.get_by_role("button", name="Bot")).to_be_focused()


def click_on(page, locator):
    """With the mouse, but without Playwright's waits, which would cost several frames a click."""
    box = locator.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def play_to_the_end(page):
    """Clicks parts at random until they make a move. Returns the kinds of part that it clicked."""
    rng, clicked = random.Random(0), set()
    offered, offers = page.locator(".picture .offered"), page.locator("#offers button")
    while (state := page.wait_for_selector(SETTLED).get_attribute("data-state")) != "over":
        assert state in ("your_turn", "interlude")
        while (parts := offered.count()) and not page.locator("#offers .primary").count():
            part = offered.nth(rng.randrange(parts))
            clicked.add(part.get_attribute("data-part").split("-")[0])
            click_on(page, part)
        click_on(page, offers.first)
    expect(page.locator("#headline")).to_have_text(re.compile("win|tie"))
    expect(page.get_by_role("button", name="Play again")).to_be_visible()
    return clicked


@pytest.mark.parametrize(
    ("title", "parts"),
    [("Hanamikoji", {"hand", "offer"}), ("The Three Little Pigs", {"die", "pile", "plot"})],
)
def test_a_person_plays_to_the_end_by_clicking(browser, tmp_path, title, parts):
    human_matches = HumanMatches(new_deal_key=lambda: b"the same deal")
    with serving(tmp_path, human_matches=human_matches) as site, visiting(browser, site) as page:
        page.goto(f"{site}/play")
        form = page.get_by_role("form", name=title)
        form.locator("[name=seat]").select_option("1")
        form.get_by_role("button").click()
        assert play_to_the_end(page) >= parts
        expect(page.locator("#moves")).to_contain_text("greedy")


@pytest.fixture
def kuhn_installed(monkeypatch):
    """Known to this process in the way that a launched bot knows its games."""
    import_kuhn()
    monkeypatch.setenv(registry.GAMES_VARIABLE, "kuhn_poker=kuhn_poker:KuhnPoker")
    caches = (registry.game_locations, registry.game_class, games_on_offer, sdk_packages)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def test_a_game_without_a_drawing_has_text_and_buttons(browser, tmp_path, kuhn_installed):
    make_store(tmp_path, ["ada", MARKUP_NAME], [conditions_for("kuhn_poker")])
    with serving(tmp_path, human_matches=HumanMatches()) as site, visiting(browser, site) as page:
        page.goto(f"{site}/matches")
        page.locator("#matches th a").first.click()
        page.wait_for_selector(SETTLED)
        expect(page.locator(".picture pre")).to_contain_text(MARKUP_NAME)
        page.get_by_role("link", name="Play").click()
        page.locator("[name=opponent]").select_option("random")
        page.locator("[name=seat]").select_option("0")
        page.get_by_role("button", name="Play").click()
        assert play_to_the_end(page) == set()
        assert "fault" not in page.locator("#prompt").inner_text()


def test_a_report_opens_from_disk(browser, league, tmp_path):
    write_report(league, tmp_path, 3, logs=True)
    with visiting(browser, tmp_path.as_uri()) as page:
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("link", name="pigs/<hostile>").click()
        page.locator(".ratings").get_by_role("link", name=MARKUP_NAME).click()
        page.get_by_role("link", name="See the position").first.click()
        expect(page.locator(".caption")).to_contain_text(MARKUP_MESSAGE)
        page.keyboard.press("v")
        page.keyboard.press("Home")
        expect(page).to_have_url(re.compile(r"\.html\?move=0&seat=0$"))
        assert not page.locator("hostile, [hostile]").count()
