"""Play in Chromium, against real bots. `visiting` fails on a console error."""

import random
import re

import httpx
import pytest
from playwright.sync_api import expect

from arena_games import registry
from arena_tournament.launch.runtime import sdk_packages
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.play.offer import games_on_offer
from support.kuhn import import_kuhn
from support.playing import (
    LONG_NAME,
    SETTLED,
    make_a_move,
    play_to_the_end,
    run_playable_league,
    settled,
    sit_down,
)
from support.stores import conditions_for, make_store
from support.toolchains import require_sandbox
from support.web_leagues import MARKUP_NAME
from support.websites import PATIENCE_MS, serving, visiting

pytestmark = pytest.mark.slow

PIGS = "The Three Little Pigs"
PHONE = {"viewport": {"width": 375, "height": 664}, "has_touch": True, "reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_playable_league(tmp_path_factory.mktemp("playable"))


@pytest.fixture
def tables():
    return HumanMatches(new_deal_key=lambda: b"the same deal", league_bots=True)


@pytest.fixture
def site(league, tables):
    with serving(league, human_matches=tables) as address:
        yield address


@pytest.fixture
def league_site(results, tables):
    """Serves a league that has really been run, so that its bots can be played."""
    with serving(results, human_matches=tables) as address:
        yield address


@pytest.fixture
def league_page(browser, league_site):
    with visiting(browser, league_site) as opened:
        yield opened


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as opened:
        yield opened


def scene_of(page):
    return page.request.get(page.url.replace("/play/", "/api/play/")).json()


def own_moves(page):
    scene = scene_of(page)
    return [entry["text"] for entry in scene["replay"]["entries"] if entry["seat"] == scene["seat"]]


def middle_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_the_end_is_explained(page):
    scores = scene_of(page)["scores"]
    expect(page.locator("#headline")).to_have_text(
        re.compile(r"(wins?|first place) (with|at|a tie)")
    )
    shown = [int(text) for text in page.locator("#places b").all_inner_texts()]
    sums = page.locator("#places .sum").all_inner_texts()
    assert shown == [sum(map(int, re.findall(r"(\d+) for", text))) for text in sums]
    assert sorted(shown) == sorted(scores)


def test_a_newcomer_is_taught_hanamikoji_and_understands_its_end(league_page, league_site):
    page = league_page
    sit_down(page, league_site, "Hanamikoji", seat="0", opponent=f"league:{LONG_NAME}")
    expect(page.locator("#goal")).to_contain_text("Four geishas, or 11 charm")
    expect(page.locator("#kinds b")).to_have_text(["Secret", "Discard", "Gift", "Compete"])
    page.get_by_role("button", name="How to play").click()
    expect(page.locator("#rules").get_by_text("Scoring a round")).to_be_visible()
    page.keyboard.press("Escape")

    page.locator("[data-part=action-gift]").click()
    expect(page.locator("#kinds .meant")).to_contain_text("Your opponent takes 1")
    for lacking in ("3", "2 more", "1 more"):
        expect(page.locator("#prompt")).to_contain_text(f"Pick {lacking} of")
        assert not page.locator("#offers button").count()
        page.locator(".offered[data-part^=hand]").first.press("Space")
    page.get_by_role("button", name="Offer").press("Enter")

    scorings = []

    def look(state):
        if state == "interlude":
            scorings.append(page.locator(".caption").inner_text())
            expect(page.locator(".picture")).to_contain_text(re.compile(r"won \d.\d"))

    assert play_to_the_end(page, look) >= {"hand", "offer", "action"}
    assert own_moves(page)[0].startswith("gift")
    assert scorings and all("secrets are turned up" in told for told in scorings)
    assert_the_end_is_explained(page)

    sentence = page.locator("#headline").inner_text()
    page.get_by_role("link", name="Watch the replay").click()
    page.wait_for_selector(SETTLED)
    expect(page.locator("#sentence")).to_have_text(sentence)
    expect(page.locator("#moves code").first).to_contain_text("deal")
    page.keyboard.press("v")
    expect(page.locator(".viewers [aria-current]")).to_have_text("You")


KEEP_CAPTIONS = """window.captions = [];
new MutationObserver(() => {
  const words = document.querySelector(".caption")?.textContent;
  if (words && captions.at(-1) !== words) captions.push(words);
}).observe(document, { childList: true, subtree: true });"""


def test_pigs_shows_every_move_of_mixed_opponents(league_page, league_site):
    page, site = league_page, league_site
    options = {"advanced": True, "max_turns": 15}
    page.add_init_script(KEEP_CAPTIONS)
    chosen = {"players": "3", "seat": "2", "opponent": "greedy", "opponent2": f"league:{LONG_NAME}"}
    sit_down(page, site, PIGS, "Fast", options, **chosen)
    assert scene_of(page)["names"] == ["greedy", LONG_NAME, "You"]
    expect(page.locator("#kinds")).to_contain_text("2 equal dice buy a straw tile")
    expect(page.get_by_role("group", name="Reward cards")).to_be_visible()
    # Several seconds of the bots' moves would pass between any two of ours.
    page.locator("#pace").evaluate("pace => (pace.selectedOptions[0].value = 10)")
    page.get_by_role("button", name="Show again").click()
    assert settled(page) == "your_turn"
    first = page.evaluate("captions.splice(0, captions.length / 2)")
    assert first == page.evaluate("captions") and len(first) > 4
    assert play_to_the_end(page) >= {"die", "pile"}
    assert_the_end_is_explained(page)

    captions, entries = page.evaluate("captions"), scene_of(page)["replay"]["entries"]
    assert [int(re.match(r"\d+", told)[0]) for told in captions] == list(range(len(entries)))
    for words in ("The spinner stops on", "buy nothing", "greedy starts a house", "match ends"):
        assert any(words in told for told in captions), words


def test_a_bot_of_the_league_is_confined_as_it_was_there(league_page, league_site):
    page, site = league_page, league_site
    require_sandbox()
    page.goto(f"{site}/bot?board=three_little_pigs&name={LONG_NAME}")
    page.get_by_role("link", name="Play this bot").click()
    form = page.get_by_role("form", name=PIGS)
    expect(form.locator("[name=opponent]")).to_have_value(f"league:{LONG_NAME}")
    expect(form.locator("[name='option.advanced']")).to_be_checked()
    expect(form.locator("[name=seat] option:enabled")).to_have_count(1 + 3)
    form.locator("[name=players]").select_option("5")
    expect(form.locator("[name=seat] option:enabled")).to_have_count(1 + 5)
    form.locator("[name=seat]").select_option("4")
    form.locator("[name='option.pots']").fill(str([0] * 9))
    form.get_by_role("button").click()
    page.locator("#pace").select_option(label="At once")
    play_to_the_end(page)
    expect(page.locator("#headline")).to_contain_text(f"You win by forfeit: {LONG_NAME} 1 reported")
    assert "sees the results" not in str(scene_of(page))
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator("#moves")).to_contain_text("sees the results: False; has 20 s")
    expect(page.locator(".standing")).to_contain_text("looked for …/results.sqlite")


def test_a_timeout_is_shown_with_its_evidence(league_page, league_site):
    page, site = league_page, league_site
    options = {"max_rounds": 2}
    assert (
        sit_down(page, site, "Hanamikoji", options=options, seat="1", opponent="league:sleeper")
        == "over"
    )
    expect(page.locator("#headline")).to_have_text("You win by forfeit: sleeper ran out of time.")
    evidence = re.compile(r"took [\d.]+ s, had 1.00 s in its bank")
    expect(page.locator("#places")).to_contain_text(evidence)
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".standing")).to_contain_text(evidence)
    expect(page.locator("#moves .fault")).to_contain_text(evidence)


@pytest.mark.parametrize(
    ("league_bots", "opponent", "cause"),
    [
        (False, "league:sleeper", "--play-league-bots"),
        (True, "league:../../sleeper.py", "No bot named"),
        (True, "sleeper.py", "must be one of"),
    ],
)
def test_only_a_bot_that_is_on_offer_is_started(league_site, tables, league_bots, opponent, cause):
    tables.league_bots = league_bots
    with httpx.Client(base_url=league_site, trust_env=False, timeout=120) as client:
        assert ("sleeper" in client.get("/play").text) == league_bots
        response = client.post("/play", data={"game": "hanamikoji", "opponent": opponent})
    assert response.status_code == 400 and cause in response.text


#: Presses what is at a place as soon as the page has answered the press before. The page's clock
#: stands still meanwhile, so that this is a double tap however slow the machine is.
TAP_TWICE = """async ([x, y]) => {
  const now = performance.now();
  performance.now = () => now;
  document.elementFromPoint(x, y).click();
  const stage = document.querySelector(".stage");
  while (stage.dataset.state === "waiting") await new Promise(requestAnimationFrame);
  for (const button of document.querySelectorAll("#offers button, #again button")) button.click();
  delete performance.now;
}"""


def test_a_double_tap_plays_one_move_and_starts_no_match(page, site):
    sit_down(page, site, PIGS, seat="0", options={"max_turns": 1})
    address = page.url
    for moves in (1, 2):
        page.evaluate(TAP_TWICE, middle_of(page.locator("#offers button").last))
        state = settled(page)
        assert page.url == address and len(own_moves(page)) == moves
    assert state == "over" and own_moves(page) == ["stop", "done"]


def test_every_legal_move_has_a_button_of_its_own(page, site):
    sit_down(page, site, PIGS, seat="0")
    page.get_by_text("All legal moves").click()
    buttons = page.locator("#every-move button").all_inner_texts()
    assert len(set(buttons)) == len(scene_of(page)["actions"])
    assert {"black", "white"} <= set(" ".join(buttons).split())


def test_leaving_asks_and_other_pages_lead_back(page, site):
    sit_down(page, site, "Hanamikoji", seat="0")
    address = page.url
    page.get_by_role("button", name="Leave the table").click()
    page.get_by_role("button", name="Stay").click()
    page.get_by_role("link", name="Matches").click()
    page.get_by_role("link", name="Back to your match: Hanamikoji against greedy").click()
    assert settled(page) == "your_turn" and page.url == address
    page.get_by_role("button", name="Leave the table").click()
    with page.expect_response("**/api/play?*") as asked:
        page.get_by_role("button", name="End the match").click()
    assert asked.value.json() == {"open": []}


def test_a_phone_starts_with_ones_own_houses_and_the_dice_in_sight(browser, site):
    with visiting(browser, site, **PHONE) as page:
        sit_down(page, site, PIGS, players="4", seat="3")
        covered = page.locator(".choice").bounding_box()["y"]
        for name in ("The houses of You", "The dice"):
            box = page.get_by_role("group", name=name).bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= covered, name


def lose_the_answer(route):
    route.fetch()
    route.abort()


@pytest.mark.parametrize(
    "fail",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=502, body="<h1>"),
        lose_the_answer,
    ],
    ids=["cut", "502", "lost answer"],
)
def test_a_match_goes_on_after_the_network_fails(browser, site, fail):
    # Not `visiting`: Chromium logs the failed requests.
    page = browser.new_page()
    page.set_default_timeout(PATIENCE_MS)
    sit_down(page, site, "Hanamikoji", seat="0")
    page.route("**/api/play/*", fail)
    make_a_move(page, random.Random(0))
    expect(page.locator("#headline")).to_have_text("Reconnecting…")
    expect(page.get_by_role("button", name="Play again")).to_be_hidden()
    page.unroute_all(behavior="wait")
    assert settled(page) == "your_turn" and len(own_moves(page)) == 1
    page.close()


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
        sit_down(page, site, "Kuhn poker", seat="0", opponent="random")
        assert play_to_the_end(page) == set()
        expect(page.locator("#headline")).to_contain_text("with the highest score")
        expect(page.locator("#moves")).to_contain_text("You check")
