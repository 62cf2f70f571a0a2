"""Measures a ladder's pages by the wall clock, while matches are stored and ratings fitted again.

python -m benchmarks.ladder_pages [--teams N] [--versions N] [--seconds N] [--folder DIR]

The matches are made up, and a busy process stands in for the bots. Exits with 1 if a page's
median is over the limit.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import httpx
from testbed.large_ladder import write_large_ladder
from testbed.large_store import MadeUpBlocks
from testbed.pages import LIMIT
from testbed.processes import busy_processes

from arena_server.tickets import hash_token
from arena_tournament.contest.receiving import receive
from arena_tournament.model.contest import Status
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.ladder import LADDER
from arena_tournament.model.table import Round
from arena_tournament.store.contest_database import ContestDatabase, has_contest
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.web.contest.address import read_site_address
from arena_tournament.web.contest.process import serving_site

_TEAM, _TOKEN = "team-001", "token"
_BUILD_LOG = "Collecting a package\n" * 100


def add_teams(folder: Path) -> None:
    """Gives each version of a made-up ladder its team and its submission."""
    with Results(folder) as results:
        versions = results.ladder_versions(results.plan.boards[0])
    contest = ContestDatabase(folder, create=True)
    # The made-up identities count from 0 and teams from 1, so the first bot is no team's.
    for version in (versions[key] for key in sorted(versions) if versions[key].name != "team-000"):
        team = Teams(contest).enter(version.name)
        kept = receive(contest, team, Path(__file__), "bot.py", True, datetime.now(UTC))
        verdict = replace(kept, status=Status.ACCEPTED, snapshot=version.version, log=_BUILD_LOG)
        Submissions(contest).record(verdict)
    Teams(contest).set_token_hashes({Teams(contest).enter(_TEAM).id: hash_token(_TOKEN)})


def measure(folder: Path, seconds: float) -> bool:
    """Prints each page's median and slowest time. Returns whether the medians are in time."""
    with Results(folder) as results:
        [board] = results.plan.boards
        match = next(results.matches()).id
    pages = {
        "ladder": "/",
        "ladder as JSON": "/api/ladder",
        "a bot on the ladder": f"/ladder/bot?name={_TEAM}",
        "a team's page": "/team",
        "a team's status": "/api/team/status",
        "rules": "/rules",
        "a bot by opponent": f"/bot?name={_TEAM}",
        "matches": f"/matches?bot={_TEAM}",
        "replay": f"/matches/{match}",
    }
    times, fits = defaultdict(list), set()
    with (
        LadderWriter(folder, "Made-up ladder") as writer,
        serving_site(folder, read_site_address("127.0.0.1:0")) as url,
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {_TOKEN}"}) as client,
        busy_processes(1),
    ):
        client.timeout = httpx.Timeout(120)
        started = time.monotonic()
        for address in pages.values():
            client.get(address).raise_for_status()
        print(f"The site was ready after {time.monotonic() - started:.1f} s.")
        versions = writer.version_ids(board.entrants)
        blocks = MadeUpBlocks(board.conditions, dict.fromkeys(map(str, versions), 0.0))
        ends = time.monotonic() + seconds
        while time.monotonic() < ends:
            for name, address in pages.items():
                slots = random.sample(versions, 2)
                round = Round(LADDER, time.time_ns())
                table = writer.table_id(board.conditions, slots, round)
                writer.add_blocks([(table, 0, True, blocks.make(tuple(map(str, slots)), 4))])
                times[name].append(client.get(address).raise_for_status().elapsed.total_seconds())
                time.sleep(0.1)
            fits.add(matches := client.get("/api/ladder").json()["boards"][0]["matches"])
        download = client.get("/team/matches.zip").raise_for_status().elapsed.total_seconds()
    print(f"{len(versions)} bots, {matches:,} matches, and {len(fits) - 1} refits meanwhile")
    print(f"A team's download of its matches took {download:.1f} s.\n")
    print("| Page | Median | Slowest |\n|---|--:|--:|")
    for name, taken in times.items():
        print(f"| {name} | {statistics.median(taken) * 1000:.0f} ms | {max(taken) * 1000:.0f} ms |")
    return max(map(statistics.median, times.values())) < LIMIT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--versions", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=45)
    parser.add_argument("--folder", type=Path, help="keep the made-up ladder here, or reuse it")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.folder or Path(scratch)
        if not (folder / RESULTS_FILE).exists():
            write_large_ladder(folder, asked.teams, asked.versions)
        if not has_contest(folder):
            add_teams(folder)
        if not measure(folder, asked.seconds):
            sys.exit(f"A page usually took more than {LIMIT * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
