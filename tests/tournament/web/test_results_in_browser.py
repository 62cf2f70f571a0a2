"""What the overview, the leaderboard, a bot's page and the matches tell a reader, in Chromium."""

import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from arena_games.record import FaultKind
from arena_tournament.model.league import About
from arena_tournament.model.plan import BoardPlan, Plan, Withdrawal
from arena_tournament.model.version import BotVersion
from arena_tournament.store.writer import StoreWriter
from arena_tournament.web.links import query
from arena_tournament.web.play.human_matches import HumanMatches
from support.stores import conditions_for, make_store
from support.web_leagues import MARKUP_NAME, amend, make_league_of_versions, running_league
from support.websites import serving, visiting

pytestmark = pytest.mark.slow


def test_each_count_against_an_opponent_leads_to_just_those_matches(browser, league):
    with serving(league) as site, visiting(browser, site) as page:
        counts = {}
        for place, side in enumerate(("ahead", "level", "behind")):
            page.goto(f"{site}/bot{query(board='pigs/<hostile>', name=MARKUP_NAME)}")
            cell = page.locator("#opponents tr", has_text="ada").locator("td").nth(3 + place)
            counts[side] = int(cell.inner_text())
            cell.get_by_role("link").click()
            expect(page.locator("#matches tbody tr")).to_have_count(counts[side])
            expect(page.locator(f"#matches .tag.{side}")).to_have_count(counts[side])
            ranks, names = (
                page.locator(f"#matches .{c}").all_inner_texts() for c in ("rank", "name")
            )
            assert len(ranks) == len(names) == 3 * counts[side]
            for row in range(0, len(ranks), 3):
                ours, theirs = (ranks[names.index(name, row)] for name in (MARKUP_NAME, "ada"))
                assert side == (
                    "ahead" if ours < theirs else "behind" if ours > theirs else "level"
                )

        page.locator("[name=result]").select_option("loss")
        page.get_by_role("button", name="Show").click()
        expect(page.locator(".asked")).to_contain_text("did not come first, with ada at the table")
        expect(page.locator("#matches .tag.behind")).to_have_count(counts["behind"])
        expect(page.locator("#matches .tag:is(.ahead, .level)").first).to_be_visible()
        page.locator(".asked a").click()
        expect(page.locator("#matches tbody tr")).to_have_count(counts["behind"])


def test_a_league_that_is_deleted_and_played_again_shows_its_new_winner(browser, tmp_path):
    def play(folder, loser):
        with running_league(folder, deals=8) as store_deal:
            for _ in range(8):
                store_deal(loser=loser)

    play(tmp_path / "results", loser="bob")
    play(tmp_path / "again", loser="ada")
    with serving(tmp_path / "results") as site, visiting(browser, site) as page:
        page.goto(site)
        winner = page.locator(".podium li:has(.place-1) .name")
        expect(winner).to_have_text("ada")
        # In one step, so that the server never sees the folder empty.
        (tmp_path / "again/results.sqlite").replace(tmp_path / "results/results.sqlite")
        expect(winner).to_have_text("bob")
        page.reload()
        assert winner.inner_text() == "bob"
        shutil.rmtree(tmp_path / "results")
        expect(page.locator("h1")).to_have_text("No results yet")


def test_equal_bots_share_the_gold_and_scores_have_intervals(browser, tmp_path):
    def fault(name):
        return (FaultKind.CRASH, "gone") if name == "weak" else None

    make_store(tmp_path, ["twin-1", "twin-2", "weak"], [conditions_for("hanamikoji")], 10, fault)
    with serving(tmp_path) as site, visiting(browser, site) as page:
        page.goto(site)
        expect(page.locator(".podium .medal")).to_have_text(["=1", "3"])
        expect(page.locator(".ratings .medal")).to_have_text(["=1", "=1", "3"])
        gold = page.locator(".podium li").first
        assert sorted(gold.locator(".name").all_inner_texts()) == ["twin-1", "twin-2"]
        expect(gold).to_contain_text("Too close to call")
        likelihoods = [re.compile(r"^\d\d% too close to call$"), ">99%", ""]
        expect(page.locator(".ratings td.next")).to_have_text(likelihoods)
        expect(page.locator(".cross tbody tr").first.locator("a").last).to_have_text("100 68–100")
        page.locator(".ratings .name").first.click()
        expect(page.locator(".figures")).to_contain_text("the next: too close to call")
        expect(page.locator("#opponents tr", has_text="weak")).to_contain_text("100% 68–100%")


def test_the_overview_follows_a_run_and_is_not_live_once_its_server_has_gone(browser, tmp_path):
    page = browser.new_page()
    with running_league(tmp_path, deals=100) as store_deal, ExitStack() as server:
        for minute in range(10):
            store_deal(f"2027-03-01 18:{minute:02}", loser="bob")
        site = server.enter_context(serving(tmp_path))
        page.goto(site)
        page.get_by_role("link", name="Overview").click()
        main, live = page.locator("main"), page.get_by_text("Live", exact=True).first
        for words in ("20 of 200 matches", "about 1.5 h left", "ada leads.", "1 Mar 2027, 18:09"):
            expect(main).to_contain_text(words)
        expect(page.locator(".dates")).to_contain_text("First match1 Mar 2027, 18:00 UTC")
        expect(live).to_be_visible()

        page.route("**/api/status", lambda route: route.fulfill(status=502, body="{}"))
        expect(live).to_be_hidden()
        page.unroute("**/api/status")
        expect(live).to_be_visible()
        server.close()
        expect(page.get_by_text("The server does not answer")).to_be_in_viewport()
        assert not re.search(r"\bLive\b(?! league)|left", main.inner_text())
    page.close()


def test_the_overview_has_every_boards_outcome(browser, tmp_path):
    ada, eve = BotVersion("ada", "1"), Withdrawal("eve", "it cannot start")
    boards = (
        BoardPlan(conditions_for("hanamikoji"), (ada,), 1, 0, (eve,), failed_builds=("ada",)),
        BoardPlan(conditions_for("three_little_pigs"), (), 1, 0, (eve,)),
    )
    with StoreWriter(tmp_path, "League") as writer:
        writer.set_plan(Plan("League", boards), {board.name: [] for board in boards})
    why = "too few bots are left to fill a table of 2."
    with serving(tmp_path) as site, visiting(browser, site) as page:
        page.goto(f"{site}/overview")
        outcomes = [f"ada wins by walkover: {why}", f"There is no winner: {why}"]
        expect(page.locator(".verdict")).to_have_text(outcomes)
        for link in ("Overview", "Hanamikoji", "ada"):
            page.get_by_role("link", name=link).first.click()
            expect(page.locator(".verdict").first).to_have_text(outcomes[0])
            expect(page.locator("main")).to_contain_text("latest build failed, so an earlier")
            assert "nfinished" not in page.locator("main").inner_text()


def test_a_bots_page_has_its_authors_its_versions_and_a_seat_against_it(browser, tmp_path):
    about = About(("Ada L.", "<hostile>"), "Counts the cards.", "https://example.org/ada")
    folder = amend(make_league_of_versions(tmp_path), about={"ada": about})
    with serving(folder, human_matches=HumanMatches()) as site, visiting(browser, site) as page:
        page.goto(site)
        expect(page.locator("[data-bot=ada]")).to_contain_text("Ada L., <hostile>")
        page.locator("[data-bot=ada] .name").click()
        expect(page.locator(".heading")).to_contain_text("By Ada L., <hostile>")
        expect(page.locator(".about")).to_contain_text(about.description)
        expect(page.locator(".about a")).to_have_attribute("href", about.url)
        play = page.get_by_role("link", name="Play this bot")
        expect(play).to_have_attribute("href", "/play?board=hanamikoji&bot=ada")
        current, first = page.locator("#versions tbody tr").all()
        changes = ["1 file added: book.json", "1 file changed: bot.py", "1 file removed: old.py"]
        expect(current.locator("li")).to_have_text(changes)
        expect(current.locator("td")).to_have_text([re.compile("or more"), "100%", "8", "0"])
        expect(first.locator("td")).to_have_text([re.compile(r"\d to \d"), "25%", "8", "6"])
