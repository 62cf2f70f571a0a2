"""Measures an upload to a ladder of 60 quick Python bots, and the site's pages meanwhile."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from testbed.processes import short_folder, wait_for
from testbed.served_ladder import ServedLadder

_BOT = """
from arena_bots import run
from arena_bots.builtin.hanamikoji.greedy import choose

run(lambda t: choose(t) if t.rng.random() < {care} else t.rng.choice(t.legal_actions))
"""
_TEAM = "newcomer"
_PAGES = ("/", "/team", "/ladder/bot?name=bot-00", "/matches", "/bot?name=bot-00", "/api/ladder")


def measure(ladder: ServedLadder, care: float) -> tuple[float, float, dict[str, list[float]]]:
    """Returns the seconds until an upload is accepted and is rated to ±50, and each page's."""
    pages: dict[str, list[float]] = defaultdict(list)

    def seconds_until(condition: Callable[[], object]) -> float:
        def browse() -> object:
            page, asked = min(_PAGES, key=lambda page: len(pages[page])), time.perf_counter()
            ladder.get(page, _TEAM)
            pages[page].append(time.perf_counter() - asked)
            return condition()

        wait_for(browse, "the upload")
        return time.perf_counter() - started

    def is_rated() -> bool:
        row = ladder.row(_TEAM)
        return row.get("version") == version and (row["error"] or 999) <= 50

    started = time.perf_counter()
    key = ladder.upload(_TEAM, _BOT.format(care=care)).json()["id"]
    accepted = seconds_until(lambda: ladder.submission(_TEAM, key)["status"] == "accepted")
    version = ladder.submission(_TEAM, key)["version"]
    return accepted, seconds_until(is_rated), pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--until-rest", action="store_true", help="also upload to a ladder at rest")
    asked = parser.parse_args()
    keys = {"lend_builtins": True, "bots": [{"path": "bots/*"}]}
    with short_folder() as folder, short_folder() as temporary:
        (folder / "bots").mkdir()
        for number in range(asked.bots):
            (folder / f"bots/bot-{number:02}.py").write_text(_BOT.format(care=number / asked.bots))
        with ServedLadder(folder, temporary, [_TEAM], keys) as ladder:
            ladder.start()
            moments: dict[str, Callable[[], object]] = {
                "all the others are new": lambda: ladder.board().get("matches"),
                "the others are being settled": lambda: True,
            }
            if asked.until_rest:
                moments["it rests"] = lambda: ladder.board()["state"] == "resting"
            print("| An upload while | Accepted | Rated to ±50 | Pages, median | Slowest page |")
            print("|---|--:|--:|--:|---|")
            for number, (moment, has_come) in enumerate(moments.items()):
                wait_for(has_come, moment, 1200)
                accepted, rated, pages = measure(ladder, 0.5 + number / 10)
                usual = median(seconds for times in pages.values() for seconds in times)
                slowest, page = max((max(times), page) for page, times in pages.items())
                times = f"{accepted:.1f} s | {rated:.1f} s | {usual * 1000:.0f} ms"
                print(f"| {moment} | {times} | {slowest * 1000:.0f} ms, `{page}` |", flush=True)


if __name__ == "__main__":
    main()
