"""Runs of a league with the worker in this process, for tests of what a run counts and says."""

from functools import partial
from unittest.mock import patch

from arena_tournament import read_leaderboard, read_league
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.run import league_run
from arena_tournament.run.forecast import forecast
from arena_tournament.run.lineup import line_up, plan_of
from arena_tournament.run.private_paths import private_paths
from arena_tournament.run.recall import begin_run
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter

FIRST_ACTION = "from arena_bots import run\nrun(lambda turn: turn.legal_actions[0])\n"


def results_of(folder):
    return folder / "results" / "league"


def play(folder, time_limit=None):
    league = read_league(folder / "league.yaml")
    with patch.object(league_run, "with_workers", partial(with_workers, in_process=True)):
        league_run.play_league(league, results_of(folder), Placement(1), time_limit)
    return read_leaderboard(results_of(folder))


def plan_only(folder):
    """Stores the plan of a run whose bots all pass their trial, and launches nothing."""
    league, out = read_league(folder / "league.yaml"), results_of(folder)
    with StoreWriter(out, league.name) as store:
        private = private_paths(league, out)
        lineups = line_up(league, out / "snapshots", private)
        given = begin_run(lineups, store, private)
        for lineup in lineups:
            lineup.thinking = dict.fromkeys(lineup.bots, 0.0)
            lineup.plan_league_tables(None)
        tables = {lineup.board.name: lineup.tables for lineup in lineups}
        store.set_plan(plan_of(league, out, lineups, given), tables)
    return stored_plan(folder)


def stored_plan(folder):
    with Results(results_of(folder)) as results:
        return results.plan


def dry_run(folder):
    league = read_league(folder / "league.yaml")
    return "\n".join(forecast(league, results_of(folder), Placement(1)))
