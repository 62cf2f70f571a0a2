"""A league whose bots a person can play, and a person who plays in a browser."""

import random

from support.leagues import run, write_league

SETTLED = ".stage:not([aria-busy])"
LONG_NAME = "team-rocket-alpha-experimental-branch-v1"

#: In a person's match, which has a pot in no pile, it reports what it can see of the machine.
_SCOUT = """
import os
from arena_bots import run

def choose(turn):
    if turn.game == "three_little_pigs" and not any(turn.observation.options.pots):
        sees = os.path.exists({results!r})
        print("looked for", {results!r}, flush=True)
        raise ValueError(f"sees the results: {{sees}}; has {{turn.move_time:g}} s")
    return turn.legal_actions[0]

run(choose)
"""
#: It never answers in a match of two rounds.
_SLEEPER = """
import time
from arena_bots import run

def choose(turn):
    if turn.observation.max_rounds == 2:
        time.sleep(3600)
    return turn.legal_actions[0]

run(choose)
"""


def run_playable_league(folder):
    """Runs a league of both games, and returns its results. The bots' own files are then gone."""
    results = folder / "results" / "league"
    (folder / "scout.py").write_text(_SCOUT.format(results=str(results / "results.sqlite")))
    (folder / "sleeper.py").write_text(_SLEEPER)
    bots = [
        "random",
        "greedy",
        {"path": "scout.py", "name": LONG_NAME},
        {"path": "sleeper.py", "games": ["hanamikoji"], "move_time": "2s"},
    ]
    pigs = {"game": "three_little_pigs", "players": 3, "deals": 1, "options": {"advanced": True}}
    write_league(folder, bots, [{"game": "hanamikoji", "deals": 1}, pigs], time_bank="1s", seed=1)
    run(folder, "--workers", "1")
    for source in folder.glob("*.py"):
        source.unlink()
    return results


def sit_down(page, site, title, pace="At once", options=(), **fields):
    """Fills in the form of a game, and waits for the first thing to press."""
    page.goto(f"{site}/play")
    form = page.get_by_role("form", name=title)
    for name, value in fields.items():
        form.locator(f"[name={name}]").select_option(value)
    if options:
        form.get_by_text("Options").click()
    for name, value in dict(options).items():
        field = form.locator(f"[name='option.{name}']")
        field.check() if value is True else field.fill(str(value))
    form.get_by_role("button").click()
    page.locator("#pace").select_option(label=pace)
    return settled(page)


def settled(page):
    return page.wait_for_selector(SETTLED).get_attribute("data-state")


def make_a_move(page, rng):
    """Clicks parts at random until they make a move. Returns the kinds of part that it clicked."""
    offered, clicked = page.locator(".picture .offered"), set()
    while (parts := offered.count()) and not page.locator("#offers .primary").count():
        part = offered.nth(rng.randrange(parts))
        clicked.add(part.get_attribute("data-part").split("-")[0])
        part.click()
    page.locator("#offers button").first.click()
    return clicked


def play_to_the_end(page, at_each_stop=lambda state: None):
    rng, clicked = random.Random(0), set()
    while (state := settled(page)) != "over":
        assert state in ("your_turn", "interlude")
        at_each_stop(state)
        clicked |= make_a_move(page, rng)
    return clicked
