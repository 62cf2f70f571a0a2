"""Leagues written for a test, and run as an organiser runs them."""

import json
import os
import subprocess
from contextlib import contextmanager

from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from support.command import TOURNAMENT, tournament


def write_league(folder, bots, games=None, **settings):
    """`bots` are built-ins' names, paths or whole entries. JSON is also YAML."""

    def as_entry(bot):
        if isinstance(bot, dict):
            return bot
        return {"builtin": bot} if bot in ("random", "greedy") else {"path": bot}

    league = {
        "move_time": "20s",
        "start_time": "120s",
        **settings,
        "games": games or [{"game": "hanamikoji", "deals": 3}],
        "bots": list(map(as_entry, bots)),
    }
    (folder / "league.yaml").write_text(json.dumps(league, indent=1))


def run(folder, *flags, **options):
    return tournament("run", "league.yaml", *flags, cwd=folder, **options)


def exported(folder, *flags, out="results/league"):
    lines = tournament("export", out, *flags, cwd=folder).stdout.splitlines()
    return list(map(json.loads, lines))


def leaderboard(folder):
    done = tournament("leaderboard", "results/league", "--format", "json", cwd=folder)
    return json.loads(done.stdout)


def bots_of(match):
    return {seat["bot"] for seat in match["seats"]}


def matches_stored(folder):
    try:
        with Results(folder / "results" / "league") as results:
            return sum(progress.played for progress in results.progress.values())
    except NoResultsError:
        return 0


@contextmanager
def running(folder, temporary, *flags, prefix=(), environment=None):
    """A run in the background, in its own process group as a shell would start it."""
    with subprocess.Popen(
        [*prefix, TOURNAMENT, "run", "league.yaml", *flags],
        cwd=folder,
        env={**os.environ, **(environment or {}), "TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
