"""The bracket and the presentation, in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from arena_tournament import read_leaderboard
from arena_tournament.model.stage import Format, Stage
from arena_tournament.reporting.cups.tie_matches import deciding_id
from arena_tournament.reporting.cups.words import score_text
from arena_tournament.web.report import write_report
from support.cup_stores import make_cup
from support.web_leagues import LONG_NAMES, MARKUP_NAME
from support.websites import serving, text_problems, visiting

pytestmark = pytest.mark.slow

KNOCKOUT = Stage(Format.KNOCKOUT, 3, third_place=True)
PHONE, PROJECTOR = {"width": 390, "height": 844}, {"width": 1920, "height": 1080}
OVERFLOW = "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"
TYPE_SIZE = "box => parseFloat(box.style.fontSize)"


def names(count):
    return [f"entrant-{number}" for number in range(count)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    stages = [Stage(Format.ROUND_ROBIN, 2, 2, 2), KNOCKOUT]
    return make_cup(tmp_path_factory.mktemp("cup"), [MARKUP_NAME, *names(5)], stages)


@pytest.fixture(params=["server", "report"])
def opened(request, browser, folder, tmp_path):
    """The board's page, and how its stages stand."""

    @contextmanager
    def from_disk(folder):
        write_report(folder, tmp_path / "report", 10, False)
        yield (tmp_path / "report").as_uri()

    is_served = request.param == "server"
    with (serving if is_served else from_disk)(folder) as site, visiting(browser, site) as page:
        page.goto(site + ("/" if is_served else "/index.html"))
        yield page, read_leaderboard(folder).boards[0].cup


def test_the_bracket_leads_to_a_tie_and_on_to_its_replay(opened):
    page, cup = opened
    final = cup.stages[1].rounds[-1][0]
    expect(page.locator(".podium li:has(.place-1) .name")).to_have_text(cup.champion)
    page.locator(".final > .tie-card").click()
    expect(page.locator("h1")).to_have_text("Final")
    expect(page.locator(".scoreboard")).to_contain_text(score_text(final))
    expect(page.locator(".deals li > :not(small)")).to_have_count(final.matches)
    page.get_by_role("link", name="Watch the deciding match").click()
    expect(page.locator(".stage:not([aria-busy]) .picture svg").first).to_be_visible()
    assert deciding_id(cup, final) in page.url
    assert sorted(page.locator("h1 .name").all_inner_texts()) == sorted(final.bots)


def test_the_presentation_reveals_one_tie_on_each_key_and_plays_the_deciding_match(opened):
    page, cup = opened
    page.get_by_role("link", name="Present").click()
    expect(page.locator("#announced")).to_contain_text("next tie")
    scores, slide = page.locator(".points:visible"), page.locator(".slide:visible")
    for group in "AB":
        expect(slide.locator("h1")).to_have_text(f"Group {group}")
        for revealed in range(4):
            expect(scores).to_have_count(2 * revealed)
            expect(slide.locator("table")).to_be_hidden()
            page.keyboard.press("Space")
        expect(slide.locator(".advanced:visible")).to_have_count(2)
        page.keyboard.press("PageDown")

    semis, (final, third) = cup.stages[1].rounds
    expect(slide.locator(".name:visible")).to_have_count(4)
    assert slide.locator(".won").first.evaluate("row => getComputedStyle(row).boxShadow") == "none"
    for revealed, tie in enumerate([*semis, third, final]):
        expect(scores).to_have_count(2 * revealed)
        expect(slide.locator(".winner")).to_be_hidden()
        page.keyboard.press("ArrowRight")
        expect(page.locator("#announced .score")).to_have_text(score_text(tie))
    page.reload()
    expect(slide.locator(".winner .name")).to_have_text(cup.champion)

    page.keyboard.press("r")
    caption = page.locator("#replay .caption")
    expect(page.locator("#replay .picture svg").first).to_be_visible()
    expect(caption).not_to_have_text(caption.inner_text())
    page.keyboard.press("End")
    expect(caption).to_contain_text("win")
    page.keyboard.press("Escape")
    page.keyboard.press("Space")
    expect(slide.locator("h1")).to_have_text(cup.champion)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(scores).to_have_count(6)
    assert page.locator("hostile").count() == 0


@pytest.mark.parametrize("bots", [5, 16, 64])
def test_a_bracket_fits_a_projector_and_a_phone(browser, tmp_path, bots):
    make_cup(tmp_path, names(bots), [KNOCKOUT])
    with serving(tmp_path) as site, visiting(browser, site, viewport=PROJECTOR) as page:
        page.goto(site)
        assert page.locator(".bracket-scroll").evaluate(OVERFLOW) == [0, 0]
        page.set_viewport_size(PHONE)
        page.locator(".round-tabs").get_by_role("button", name="Final", exact=True).click()
        expect(page.locator(".round-tabs [aria-current]")).to_have_text("Final")
        assert page.locator("html").evaluate(OVERFLOW)[0] == 0
        assert page.locator(".bracket").bounding_box()["height"] < PHONE["height"]
        final = page.locator(".final > .tie-card").bounding_box()
        assert 0 < final["x"] < final["x"] + final["width"] < PHONE["width"]

        page.set_viewport_size(PROJECTOR)
        page.goto(f"{site}/present")
        for _ in range((bots - 1).bit_length()):
            page.keyboard.press("ArrowDown")
            assert page.locator(".room").evaluate(OVERFLOW) == [0, 0]
            expect(page.locator(".latest")).to_be_in_viewport(ratio=1)
            assert page.locator(".fitted").evaluate(TYPE_SIZE) > 20


def test_a_long_table_has_its_own_slide_and_leaves_the_ties_legible(browser, tmp_path):
    make_cup(tmp_path, names(16), [Stage(Format.SWISS, 1, rounds=1)])
    with serving(tmp_path) as site, visiting(browser, site, viewport=PROJECTOR) as page:
        page.goto(f"{site}/present")
        slide = page.locator(".slide:visible")
        for title, rows in (("Swiss round 1", 0), ("Swiss round 1: standings", 16)):
            page.keyboard.press("ArrowDown")
            expect(slide.locator("h1")).to_have_text(title)
            expect(slide.locator("tbody tr:visible")).to_have_count(rows)
            assert slide.locator(".room").evaluate(OVERFLOW) == [0, 0]
            assert slide.locator(".fitted").evaluate(TYPE_SIZE) > 20


def test_long_names_are_never_cut(browser, tmp_path):
    make_cup(tmp_path, LONG_NAMES, [Stage(Format.SWISS, 1, rounds=1), KNOCKOUT])
    with serving(tmp_path) as site, visiting(browser, site) as page:
        for address in ("/", "/tie?stage=2&round=3&number=1", "/bot?name=al", "/present"):
            page.goto(site + address)
            assert text_problems(page) == []
