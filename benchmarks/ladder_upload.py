"""Measures an upload to a ladder of 60 quick Python bots, and the site's pages while it plays.

Exits with 1 if a figure is over its limit.
"""

import argparse
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from statistics import median
from typing import NamedTuple

from testbed.pages import LIMIT
from testbed.processes import short_folder, wait_for
from testbed.served_ladder import ServedLadder

from arena_tournament.model.ladder import PROVISIONAL_ERROR

_BOT = """
from arena_bots import run
from arena_bots.builtin.hanamikoji.greedy import choose

run(lambda t: choose(t) if t.rng.random() < {care} else t.rng.choice(t.legal_actions))
"""
_TEAM = "newcomer"
_PAGES = (
    *("/", "/team", "/rules", "/ladder/bot?name=bot-00", "/matches", "/bot?name=bot-00"),
    "/api/ladder",
)
_SECONDS_BETWEEN_PAGES = 0.25
_MOST_TO_ACCEPT, _MOST_TO_RATE = 10, 60
_LONGEST_WAIT = 1800


class Figures(NamedTuple):
    #: In seconds from the upload's start.
    accepted: float
    rated: float
    #: Those that the version had by then.
    matches: int
    #: Each request's seconds, with its page.
    pages: list[tuple[float, str]]

    @property
    def are_within_limits(self) -> bool:
        is_quick = self.accepted <= _MOST_TO_ACCEPT and self.rated <= _MOST_TO_RATE
        return is_quick and max(self.pages)[0] < LIMIT

    def __str__(self) -> str:
        usual, (slowest, page) = median(seconds for seconds, _ in self.pages), max(self.pages)
        return (
            f"{self.accepted:.1f} s | {self.rated:.1f} s | {self.matches} | {len(self.pages)} | "
            f"{usual * 1000:.0f} ms | {slowest * 1000:.0f} ms, `{page}`"
        )


@contextmanager
def browsing(ladder: ServedLadder) -> Iterator[list[tuple[float, str]]]:
    """Asks for the pages in turn meanwhile. Yields the list of their times, which grows."""
    times, done = list[tuple[float, str]](), threading.Event()

    def browse() -> None:
        for page in cycle(_PAGES):
            times.append((ladder.get(page, _TEAM).elapsed.total_seconds(), page))
            if done.wait(_SECONDS_BETWEEN_PAGES):
                return

    with ThreadPoolExecutor(1) as thread:
        visitor = thread.submit(browse)
        try:
            yield times
        finally:
            done.set()
        visitor.result()


def measure(ladder: ServedLadder, care: float) -> Figures:
    def is_accepted() -> bool:
        found = ladder.submission(_TEAM, key)
        assert found["status"] != "rejected", found["reason"]
        return bool(found["status"] == "accepted")

    def is_rated() -> bool:
        row = ladder.row(_TEAM)
        return row.get("version") == version and 0 < (row["error"] or 0) <= PROVISIONAL_ERROR

    with browsing(ladder) as pages:
        started = time.perf_counter()
        key = ladder.upload(_TEAM, _BOT.format(care=care)).json()["id"]
        wait_for(is_accepted, "a verdict")
        accepted, version = time.perf_counter() - started, ladder.submission(_TEAM, key)["version"]
        wait_for(is_rated, "a rating", _LONGEST_WAIT)
        rated = time.perf_counter() - started
    return Figures(accepted, rated, ladder.row(_TEAM)["matches"], pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--until-rest", action="store_true", help="also upload to a ladder at rest")
    asked, is_met = parser.parse_args(), True
    keys = {"lend_builtins": True, "bots": [{"path": "bots/*"}]}
    with short_folder() as folder, short_folder() as temporary:
        (folder / "bots").mkdir()
        for number in range(asked.bots):
            (folder / f"bots/bot-{number:02}.py").write_text(_BOT.format(care=number / asked.bots))
        with ServedLadder(folder, temporary, [_TEAM], keys) as ladder:
            ladder.start()
            moments: dict[str, Callable[[], object]] = {
                "all the others are new": lambda: ladder.row("bot-00").get("matches"),
                "the others are being settled": lambda: True,
            }
            if asked.until_rest:
                moments["it rests"] = lambda: ladder.board()["state"] == "resting"
            print(
                f"| An upload while | Accepted | Rated to ±{PROVISIONAL_ERROR} | Its matches "
                "| Pages | Median | Slowest |\n|---|--:|--:|--:|--:|--:|---|"
            )
            for number, (moment, has_come) in enumerate(moments.items()):
                wait_for(has_come, moment, _LONGEST_WAIT)
                figures = measure(ladder, 0.5 + number / 10)
                print(f"| {moment} | {figures} |", flush=True)
                is_met &= figures.are_within_limits
    if not is_met:
        sys.exit(
            f"The limits are {_MOST_TO_ACCEPT} s to accept, {_MOST_TO_RATE} s to rate, and "
            f"{LIMIT * 1000:.0f} ms for a page."
        )


if __name__ == "__main__":
    main()
