"""Times each page of `tournament web` on a results folder.

Requests go through the whole application, compression included, but not through a socket. The time
is the processor's, so that a busy machine does not count.
"""

import time
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from starlette.testclient import TestClient

from arena_games.match import Match
from arena_games.record import FaultKind
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from arena_tournament.web.app import make_site
from arena_tournament.web.links import query

LIMIT = 0.3
_REPEATS = 3
_FAULTY_DEALS = 5


def measure(folder: Path) -> bool:
    """Prints each page's slowest time. Returns whether all are within the limit."""
    app = make_site(folder, logs=True, human_matches=None)
    with TestClient(app, base_url="http://localhost") as client:
        seconds, _ = _fetch(client, "/api/status")
        board = client.get("/api/leaderboard").json()["boards"][0]
        print(f"{board['matches']:,} matches of {board['game']}, {len(board['ratings'])} bots")
        print(f"{'reading and rating, once':<34}{seconds * 1000:6.0f} ms")
        opponent, bot = (
            row["bot"] for row in sorted(board["ratings"], key=itemgetter("faults"))[-2:]
        )
        match = client.get("/api/matches?fault=none").json()["matches"][0]["match"]
        pages = {
            "overview": "/overview",
            "leaderboard": "/",
            "the bot with most faults": "/bot" + query(name=bot),
            "matches": "/matches",
            "matches, the last page": "/matches" + query(page=10**9),
            "matches, with every filter": "/matches"
            + query(bot=bot, opponent=opponent, result="loss", fault="none"),
            "matches, behind an opponent": "/matches"
            + query(bot=bot, opponent=opponent, result="behind"),
            "replay": f"/matches/{match}",
            "replay, another seat's positions": f"/api/matches/{match}/positions?seat=1",
            "leaderboard as JSON": "/api/leaderboard",
            "status": "/api/status",
        }
        slowest = 0.0
        for name, address in pages.items():
            seconds, size = max(_fetch(client, address) for _ in range(_REPEATS))
            print(f"{name:<34}{seconds * 1000:6.0f} ms{size / 1000:7.0f} kB")
            slowest = max(slowest, seconds)
    return slowest < LIMIT


def add_faults(folder: Path) -> None:
    """Adds a few deals at one table, all lost by one bot's crash: its page reads each of them."""
    with Results(folder) as results:
        [board] = results.plan.boards
        plan = replace(results.plan, boards=(replace(board, deals=board.deals + _FAULTY_DEALS),))
        tables = results.current_tables(board.name)
    players, matches = board.conditions.players, []
    for number in range(_FAULTY_DEALS * players):
        match = Match(board.conditions.rules(), b"key")
        match.charge(FaultKind.CRASH, "exited with status 1", "Traceback\n" * 20)
        while not match.over:
            match.play(0)
        seats = tuple(PlayedSeat(slot, 1, 0.001, 0) for slot in range(players))
        matches.append(
            PlayedMatch(f"{number:016x}", f"{number // players:016x}", seats, match.record())
        )
    with StoreWriter(folder, plan.name) as writer:
        table = writer.set_plan(plan, {board.name: tables})[board.name][tables[0]]
        writer.add_blocks([(table, board.deals * players, True, pack(matches))])


def _fetch(client: TestClient, address: str) -> tuple[float, int]:
    started = time.process_time()
    response = client.get(address)
    seconds = time.process_time() - started
    response.raise_for_status()
    return seconds, response.num_bytes_downloaded
