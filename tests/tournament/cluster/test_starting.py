"""A private Ray that starts, that does not, or that is not there."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from testbed.processes import command_of, processes_in, short_folder, wait_for

from arena_tournament.cluster import placement, session
from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.hosting.host import HostSettings
from arena_tournament.model.errors import ArenaError
from support.command import tournament
from support.leagues import exported, matches_stored, running, write_league
from support.reference import CHECKOUT

JOB = {session.JOB_VARIABLE: '{"runtime_env": {}, "metadata": {}}'}
#: Python treats such a module as one that is not installed.
WITHOUT_RAY = "sys.modules['ray'] = None"
#: The raylet is a program that fails, so many times.
FAILING_RAYLET = """
from arena_tournament.cluster import ray_processes
real, failing = ray_processes._without_agents, [["sh", "-c", "exit 7"]] * {}
ray_processes._without_agents = lambda command: failing.pop() if failing else real(command)
"""


def run_after(setup, *arguments, **options):
    source = f"import sys\n{setup}\nfrom arena_tournament.cli.app import main\nmain()"
    command = [sys.executable, "-P", "-c", source, "run", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


async def kind_of(workers):
    return type(workers)


@pytest.fixture
def without_ray(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    for name in (session.ADDRESS_VARIABLE, session.JOB_VARIABLE):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("given", "environment", "joined"),
    [
        (None, {"RAY_ADDRESS": "head:1"}, None),
        (None, {"RAY_ADDRESS": "head:1", **JOB}, "head:1"),
        ("other:2", {"RAY_ADDRESS": "head:1", **JOB}, "other:2"),
        ("local", {"RAY_ADDRESS": "head:1", **JOB}, None),
        (None, {"RAY_ADDRESS": "local", **JOB}, None),
        (None, JOB, None),
    ],
)
def test_only_an_address_or_a_job_names_a_cluster(
    without_ray, monkeypatch, given, environment, joined
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert Placement(ray_address=given).cluster == joined


def test_without_ray_this_process_plays_and_says_so(without_ray, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("RAY_ADDRESS", "head:1")
    assert with_workers(Placement(4), HostSettings("none"), tmp_path, kind_of) is LocalWorkers
    assert capsys.readouterr().err.splitlines() == [
        "RAY_ADDRESS is ignored. To play on that cluster, give --ray-address.",
        "Ray is not installed, so this process plays, one table at a time.",
    ]


@pytest.mark.parametrize(
    ("module", "name", "value", "reason"),
    [
        (session, "_installed_version", "2.49.2", "Ray 2.49.2 is installed, and a private Ray"),
        (placement, "free_memory", (2**27, 2**28), "of memory is too little for Ray"),
    ],
)
def test_a_ray_that_would_not_do_is_not_started(
    without_ray, monkeypatch, tmp_path, capsys, module, name, value, reason
):
    monkeypatch.setattr(module, name, lambda: value)
    assert with_workers(Placement(), HostSettings("none"), tmp_path, kind_of) is LocalWorkers
    assert reason in capsys.readouterr().err


def test_a_cluster_is_never_replaced_by_this_process(without_ray, monkeypatch, tmp_path, capsys):
    for name, value in {"RAY_ADDRESS": "head:1", **JOB}.items():
        monkeypatch.setenv(name, value)
    archives = tmp_path / "runtime_resources/working_dir_files/_ray_pkg_1/results/snapshots"
    with pytest.raises(ArenaError, match="cluster at head:1: Ray is not installed"):
        with_workers(Placement(), HostSettings("none"), archives, kind_of)
    assert "Choose a lasting folder with --out" in capsys.readouterr().err


def test_a_plain_league_imports_nothing_that_only_contests_stages_or_the_web_need(tmp_path):
    write_league(tmp_path, ["random", "greedy"])
    # The league's start is what counts, so it stops where the workers would start.
    stopping = (
        "from arena_tournament.cluster import placement\n"
        "placement.with_workers = lambda *_: sys.exit(print(*sys.modules, file=sys.stderr))"
    )
    modules = set(run_after(stopping, "league.yaml", cwd=tmp_path).split())
    rooms = ("web", "reporting", "contest.judging", "contest.intake", "schedule.stages.cup")
    assert "arena_tournament.run.league_run" in modules
    assert not modules & {"numpy", "jinja2", *(f"arena_tournament.{room}" for room in rooms)}


@pytest.mark.slow
def test_the_example_league_gives_the_same_export_without_ray(tmp_path):
    exports = []
    for name, setup in {"with": "", "without": WITHOUT_RAY}.items():
        notices = run_after(setup, CHECKOUT / "league.yaml", "--out", tmp_path / name)
        assert ("this process plays" in notices) == bool(setup)
        exports.append(tournament("export", tmp_path / name).stdout)
    assert exports[0] == exports[1]
    assert len(exports[0].splitlines()) == 1290


@pytest.mark.slow
@pytest.mark.parametrize("failures", [1, 2])
def test_a_failed_start_keeps_its_log_and_is_tried_once_more(tmp_path, failures):
    write_league(tmp_path, ["random", "greedy"])
    with short_folder() as temporary:
        environment = {**os.environ, "TMPDIR": str(temporary)}
        setup = FAILING_RAYLET.format(failures)
        notices = run_after(setup, "league.yaml", cwd=tmp_path, env=environment)
        logs = re.findall(r"its raylet exited with status 7; its log is (\S+)\)", notices)
        assert len(logs) == failures
        assert sorted(temporary.iterdir()) == sorted(map(Path, logs))
        assert "==> gcs_server.out <==" in Path(logs[0]).read_text()
        assert processes_in(temporary) == []
    assert ("this process plays" in notices) == (failures == 2)
    assert len(exported(tmp_path)) == 6


@pytest.mark.slow
def test_ray_has_no_agent_or_memory_monitor_and_goes_with_a_killed_run(tmp_path):
    write_league(tmp_path, ["random", "greedy"], [{"game": "hanamikoji", "deals": 1_000_000}])
    with short_folder() as temporary, running(tmp_path, temporary, "--workers", "1") as process:
        wait_for(lambda: matches_stored(tmp_path), "the first block")
        family = {command_of(member): member for member in processes_in(temporary)}
        assert not [command for command in family if re.search(r"ray::\w*Agent|agent\.py", command)]
        (raylet,) = (one for command, one in family.items() if "--raylet_socket_name" in command)
        assert raylet.environ()["RAY_memory_monitor_refresh_ms"] == "0"
        (referee,) = (one for command, one in family.items() if "ray::HostActor" in command)
        scores = [Path(f"/proc/{pid}/oom_score_adj").read_text() for pid in (referee.pid, "self")]
        assert scores[0] == scores[1]
        process.kill()
        wait_for(lambda: not processes_in(temporary), "Ray's processes to end", 45)


@pytest.mark.slow
def test_a_short_soak_starts_ray_beside_a_busy_process():
    command = [sys.executable, "-m", "benchmarks.starts", "1", "--busy", "1"]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert done.stdout.startswith("1 of 1 starts succeeded"), done.stdout + done.stderr
