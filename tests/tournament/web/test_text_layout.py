"""No page cuts its text or lays it on other text, at three widths and with the longest names."""

import pytest
from testbed.large_store import write_large_store

from arena_tournament.store.reader import Results
from arena_tournament.web.links import query
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.report import write_report
from support.web_leagues import LONG_NAMES, amend, make_league_of_versions, make_long_named_league
from support.websites import serving, text_problems, visiting

pytestmark = pytest.mark.slow

SETTLED = "main:not(:has([aria-busy]))"


@pytest.fixture(scope="module")
def long_named(tmp_path_factory):
    return make_long_named_league(tmp_path_factory.mktemp("long"))


def boards_of(folder):
    with Results(folder) as results:
        return [board.name for board in results.plan.boards]


def problems_on(page, addresses):
    problems = []
    for address in addresses:
        assert page.goto(address).ok
        page.wait_for_selector(SETTLED)
        page.evaluate("() => document.querySelectorAll('details').forEach((d) => (d.open = true))")
        problems += text_problems(page)
    return problems


@pytest.mark.parametrize(
    ("style", "problem"),
    [
        ("width: 3em; overflow: hidden; text-overflow: ellipsis", '"first words" is cut'),
        ("width: 3em; overflow: auto", '"first words" is cut'),
        ("height: 0.5em; overflow: hidden", '"first words" is cut above or below'),
        ("height: 0.2em", '"first words" overlaps "second"'),
        ("margin-left: 320px", '"first words" leaves the screen'),
    ],
)
def test_the_check_finds_each_kind_of_problem(browser, style, problem):
    with visiting(browser, "about:") as page:
        page.set_content(f'<div style="white-space: nowrap; {style}">first words</div>second')
        assert f"about:blank at 360: {problem}" in text_problems(page)


def test_the_check_reads_the_text_of_pictures(browser):
    with visiting(browser, "about:") as page:
        page.set_content(
            '<svg width="60"><text y="20">first words</text><text y="22">x</text></svg>'
        )
        found = "".join(text_problems(page, widths=[360]))
        assert '"first words" is cut' in found and '"first words" overlaps "x"' in found


def test_the_pages_of_results(browser, long_named):
    bot, other = LONG_NAMES[0], LONG_NAMES[2]
    addresses = ["/overview", "/bot" + query(name="withdrawn_" * 6)]
    for board in boards_of(long_named):
        addresses += [
            "/" + query(board=board),
            "/bot" + query(board=board, name=bot),
            "/matches" + query(board=board, bot=bot, opponent=other, result="behind"),
        ]
    with serving(long_named, human_matches=HumanMatches()) as site, visiting(browser, site) as page:
        assert problems_on(page, [site + address for address in addresses]) == []
        page.goto(site)
        assert sorted(page.locator(".ratings .name").all_inner_texts()) == sorted(LONG_NAMES)


def test_versions_and_notices(browser, tmp_path):
    folder = tmp_path / ("results" * 9)
    with serving(folder) as site, visiting(browser, site) as page:
        assert problems_on(page, [site]) == []
        make_league_of_versions(tmp_path).rename(folder)
        assert problems_on(page, [f"{site}/bot?name=ada"]) == []


@pytest.mark.parametrize(("bots", "names"), [(8, ["M" * 16]), (14, LONG_NAMES), (46, [])])
def test_large_fields_and_large_counts(browser, tmp_path, bots, names):
    amend(write_large_store(tmp_path, 30_000, bots), names=names)
    with serving(tmp_path) as site, visiting(browser, site) as page:
        assert problems_on(page, [f"{site}/bot?name=bot-0007", site]) == []
        page.set_viewport_size({"width": 360, "height": 800})
        page.get_by_text("Scroll sideways").wait_for()
        for distance in (50, 10_000):
            page.locator(".crossing .scroll").evaluate("(box, x) => box.scrollTo(x, 0)", distance)
            assert text_problems(page, widths=[360]) == []


def test_replays(browser, long_named):
    with Results(long_named) as results:
        faulty = {m.conditions.game: m.id for m in results.matches() if m.record.faults}
    views = ("move=12", "move=last&seat=1")
    with serving(long_named) as site, visiting(browser, site) as page:
        addresses = [f"{site}/matches/{id}?{view}" for id in faulty.values() for view in views]
        assert problems_on(page, addresses) == []


def test_play(browser, long_named):
    human_matches = HumanMatches(new_deal_key=lambda: b"the same deal", league_bots=True)
    with serving(long_named, human_matches=human_matches) as site, visiting(browser, site) as page:
        problems = []
        for board, bot in zip(boards_of(long_named), LONG_NAMES[2::-2], strict=True):
            problems += problems_on(page, [f"{site}/play{query(board=board, bot=bot)}"])
            form = page.locator(".games form").first
            form.locator("[name=seat]").select_option("1")
            form.get_by_role("button", name="Play").click()
            page.wait_for_selector(".stage")
            problems += problems_on(page, [page.url])
            assert bot in page.locator("main").inner_text()
        assert problems == []


def test_a_report(browser, long_named, tmp_path):
    write_report(long_named, tmp_path, 2, logs=True)
    files = [tmp_path / "overview.html", *tmp_path.glob("board-*/matches.html")]
    with visiting(browser, tmp_path.as_uri()) as page:
        assert problems_on(page, [file.as_uri() for file in files]) == []
