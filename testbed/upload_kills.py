"""Kills a ladder at random moments while teams upload, and checks that nothing is lost."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import httpx
import psutil

from arena_tournament.reporting.ladder import LadderReader
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from testbed.processes import command_of, short_folder, wait_for
from testbed.served_ladder import ServedLadder

_SOUND = "from arena_bots import run\nrun(lambda turn: turn.rng.choice(turn.legal_actions))\n"
_BROKEN = "import a_module_that_nobody_has\n"
_TEAMS = tuple(f"team-{number}" for number in range(8))
_KEYS = {
    "contest": {"submissions_a_day": 1000},
    "move_time": "20s",
    "start_time": "120s",
    "bots": [{"builtin": "random"}],
}


class Upload(NamedTuple):
    team: str
    source: str


def soak_uploads(uploads: int, kills: int, sandbox: str = "auto", seed: int = 0) -> str:
    """Makes so many uploads that are answered with 202, among so many kills.

    Raises `AssertionError` if one is lost, stuck or misjudged, or a process is left behind.
    """
    rng, answered = random.Random(seed), dict[int, Upload]()
    found_waiting = Counter[str]()
    with (
        short_folder() as folder,
        short_folder() as temporary,
        ServedLadder(folder, temporary, _TEAMS, _KEYS | {"sandbox": sandbox}) as ladder,
        ThreadPoolExecutor(1) as teams,
    ):
        submissions = Submissions(ContestDatabase(ladder.results))
        for kill in range(1, kills + 1):
            ladder.start("--workers", "2")
            # One life in four ends as it starts. The others end amid judging and play.
            if kill % 4 != 2:
                _upload_until(len(answered) + 1, ladder, answered, rng, threading.Event())
                wait_for(lambda: not submissions.waiting(), "the queue to empty", 600)
            dead, wanted = threading.Event(), uploads * kill // kills
            uploading = teams.submit(_upload_until, wanted, ladder, answered, rng, dead)
            last = rng.randint(min(len(answered) + 1, wanted), wanted)
            wait_for(lambda: len(answered) >= last or uploading.done(), "uploads")  # noqa: B023
            time.sleep(rng.uniform(0, 0.2))
            if kill % 2:
                _kill_site(ladder)
            ladder.kill()
            dead.set()
            uploading.result()
            found_waiting.update(submission.status for submission in submissions.waiting())
        ladder.start("--workers", "2")
        _upload_until(uploads, ladder, answered, rng, threading.Event())
        wait_for(lambda: not submissions.waiting(), "every verdict", 600)
        _check(ladder, submissions, answered)
        unanswered = len(submissions.all()) - len(answered)
        ladder.kill()
        verdict = ladder.command("verify", str(ladder.results)).strip()
    return (
        f"{kills} kills found {found_waiting['queued']} submissions queued and "
        f"{found_waiting['building']} building. All {len(answered)} that were answered with 202 "
        f"were kept and rightly judged, and {unanswered} were kept without an answer. {verdict}"
    )


def _upload_until(
    wanted: int,
    ladder: ServedLadder,
    answered: dict[int, Upload],
    rng: random.Random,
    dead: threading.Event,
) -> None:
    while len(answered) < wanted and not dead.is_set():
        source = rng.choices((_SOUND, _BROKEN), (4, 1))[0] + f"# {rng.random()}\n"
        upload = Upload(rng.choice(_TEAMS), source)
        with suppress(httpx.TransportError):
            response = ladder.upload(*upload)
            assert response.status_code == 202, response.text
            assert answered.setdefault(response.json()["id"], upload) is upload, "an id came twice"
        time.sleep(rng.uniform(0, 0.3))


def _kill_site(ladder: ServedLadder) -> None:
    """Kills the site's process too, which would otherwise finish the requests that it has."""
    assert ladder.process
    for child in psutil.Process(ladder.process.pid).children():
        if "web.contest.serving" in command_of(child):
            child.kill()


def _check(ladder: ServedLadder, submissions: Submissions, answered: dict[int, Upload]) -> None:
    for key, (team, source) in answered.items():
        found = ladder.submission(team, key)
        assert found["status"] == ("accepted" if source.startswith(_SOUND) else "rejected"), found
        assert ladder.get(f"/api/submissions/{key}/file", team).text == source
    latest = {one.team: one.snapshot for one in submissions.all() if one.status == "accepted"}

    def are_rated() -> bool:
        with Results(ladder.results) as results:
            rows = [row for board in LadderReader().read(results) for row in board.rows]
        rated = {row.rating.snapshot for row in rows if row.place and not row.house}
        return rated == set(latest.values())

    wait_for(are_rated, "each team's latest accepted submission to be rated")
