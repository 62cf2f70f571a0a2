"""The release's own code wrote the folders, and they hold what the other tests rely on."""

import json

import pytest

from releases.folders import AUTHOR, KILLED_MATCHES
from support.toolchains import require_sandbox

pytestmark = pytest.mark.slow

WITNESSED = ("host: ", "python: ", "sdk: ")


def exported(release, results, *flags):
    return list(map(json.loads, release.tournament("export", results, *flags).stdout.splitlines()))


def test_the_releases_workers_and_sandboxed_bots_run_its_code(release, written):
    """A Ray worker lends a bot its own interpreter, and the SDK that it has imported itself."""
    require_sandbox()
    (log,) = (written("finished").results / "logs").glob(f"{AUTHOR}*")
    told = {line for line in log.read_text().splitlines() if line.startswith(WITNESSED)}
    assert told == {
        "host: arena",
        f"python: {release.python}",
        f"sdk: {release.site_packages / 'arena_bots'}",
    }


def test_the_finished_league_has_every_fault_at_some_tables_of_five(release, written):
    matches = exported(release, written("finished").results)
    tables = [match["seats"] for match in matches if len(match["seats"]) == 5]
    assert len({frozenset(seat["bot"] for seat in seats) for seats in tables}) == 3
    faults = {(s["bot"], s["fault"]["kind"]) for seats in tables for s in seats if s["fault"]}
    assert faults == {
        (AUTHOR, "error"),
        ("crasher", "crash"),
        ("cheater", "illegal_move"),
        ("sleeper", "timeout"),
    }


def test_the_killed_league_has_its_matches_only_in_the_write_ahead_log(release, written, tmp_path):
    results = written("killed").copy_results(tmp_path / "whole")
    assert (results / "results.sqlite-shm").exists()
    assert 0 < len(exported(release, results)) < KILLED_MATCHES

    without_log = written("killed").copy_results(tmp_path / "part")
    (without_log / "results.sqlite-wal").unlink()
    assert not release.tournament("export", without_log, status=None).stdout


def test_the_unseeded_league_has_a_key_and_outdated_matches(release, written):
    results = written("unseeded").results
    assert (results / "secret.key").exists()
    assert {match["current"] for match in exported(release, results, "--outdated")} == {True, False}
