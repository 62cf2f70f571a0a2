"""The pages in Chromium. `visiting` fails on a console error or a request to another host."""

import re

from playwright.sync_api import expect

from arena_tournament.web.report import write_report
from support.web_leagues import MARKUP_MESSAGE, MARKUP_NAME, running_league
from support.websites import serving, visiting

SETTLED = ".stage:not([aria-busy])"


def test_three_clicks_lead_from_the_leaderboard_to_a_lost_matchs_last_move(browser, league):
    with serving(league) as site, visiting(browser, site) as page:
        page.goto(site)
        page.locator(".ratings").get_by_role("link", name="ada").click()
        page.locator("#losses").get_by_role("link", name="Replay").first.click()
        page.wait_for_selector(SETTLED)
        expect(page.locator("[data-viewer][aria-current]")).to_have_text("ada")
        page.get_by_role("button", name="Last move").click()
        last = page.locator("#position").get_attribute("max")
        expect(page).to_have_url(re.compile(rf"\?move={last}&seat=\d$"))
        expect(page.locator("#moves li:last-child a")).to_have_attribute("aria-current", "step")
        expect(page.locator(".standing tr", has_text="ada")).to_contain_text("2nd")


def test_a_phone_and_a_keyboard_reach_the_matches_of_a_cell(browser, league):
    def fits():
        return page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

    phone = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}
    with serving(league) as site, visiting(browser, site, **phone) as page:
        page.goto(site)
        assert fits()
        names = page.locator(".ratings .name").all_inner_texts()
        page.get_by_role("button", name="Place").press("Enter")
        assert page.locator(".ratings .name").all_inner_texts() == names[::-1]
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
    folder = tmp_path / "not made yet"
    with serving(folder) as site, visiting(browser, site) as page:
        page.goto(site)
        expect(page.locator("h1")).to_have_text("No results yet")
        with running_league(folder, deals=2) as store_deal:
            store_deal()
            expect(page.locator(".progress")).to_contain_text(re.compile(r"Live\s+2 of 4"))
            page.get_by_role("button", name="Bot").click()
            page.keyboard.press("Enter")
            store_deal()
        expect(page.locator(".progress")).to_contain_text(re.compile(r"Final\s+4 matches"))
        assert page.locator(".ratings .name").all_inner_texts() == ["bob", "ada"]
        expect(page.get_by_role("button", name="Bot")).to_be_focused()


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
        expect(page).to_have_url(re.compile(r"\.html\?move=0&seat=2$"))
        page.get_by_role("link", name="Overview").click()
        expect(page.locator(".boards h2")).to_have_text(["Hanamikoji", "pigs/<hostile>"])
        assert not page.locator("hostile, [hostile]").count()
