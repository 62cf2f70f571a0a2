"""Quotas, memory limits and physical cores.

A file in `machines` is what `tail -n +1` prints for a machine's files. That of the virtual machine
is recorded; the others are written in the same formats, with each system's layout.
"""

import os
import re
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from testbed.processes import busy_processes, wait_for

from arena_tournament.cluster.placement import Placement
from arena_tournament.launch import cores, linux
from arena_tournament.launch.core_times import busy_shares
from arena_tournament.launch.cores import CoreClaim, Sharing

pytestmark = pytest.mark.skipif(not linux.is_linux(), reason="needs Linux")

MB, GB = 2**20, 2**30
EIGHT = frozenset(range(8))


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Lays out a machine's files, and stands in for the calls that pin, claim and watch."""
    state = SimpleNamespace(root=tmp_path, affinity=EIGHT, claimed=set(), busy=set(), now=0.0)

    def claim_cores(count, among):
        free = [core for core in among if core not in state.claimed][:count]
        if len(free) < count:
            return []
        state.claimed.update(free)
        state.affinity = frozenset(free)
        return [SimpleNamespace(close=partial(state.claimed.remove, core)) for core in free]

    def load(name, affinity=EIGHT):
        text = Path(__file__).with_name("machines").joinpath(f"{name}.txt").read_text()
        _, *parts = re.split(r"^==> /(.*) <==\n", text, flags=re.MULTILINE)
        for path, content in zip(parts[::2], parts[1::2], strict=True):
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content.strip() + "\n")
        state.affinity = affinity
        return state

    memory = SimpleNamespace(available=48 * GB, total=64 * GB)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(state.affinity))
    monkeypatch.setattr(linux, "pin", lambda allowed: setattr(state, "affinity", allowed))
    monkeypatch.setattr(linux, "claim_cores", claim_cores)
    monkeypatch.setattr(linux, "usable_cores", partial(linux.usable_cores, tmp_path))
    monkeypatch.setattr(linux, "free_memory", partial(linux.free_memory, tmp_path))
    monkeypatch.setattr(cores, "busy_shares", lambda _: dict.fromkeys(state.busy, 1.0))
    monkeypatch.setattr(cores, "time", SimpleNamespace(monotonic=lambda: state.now))
    return load


@pytest.mark.parametrize(
    ("name", "affinity", "usable", "memory", "workers"),
    [
        ("docker-v2", EIGHT, 2, (800 * MB, GB), 2),
        ("docker-v1", EIGHT, 3, (700 * MB, 800 * MB), 2),
        ("systemd", EIGHT, 2, (124 * MB, 512 * MB), 1),
        ("slurm", {0, 1, 4, 5, 6}, 3, (424 * MB, GB), 3),
        ("half-a-core", EIGHT, 1, (48 * GB, 64 * GB), 1),
        ("laptop", EIGHT, 6, (48 * GB, 64 * GB), 6),
        ("virtual-machine", {0, 1}, 2, (48 * GB, 64 * GB), 2),
    ],
)
def test_the_tightest_limit_counts_at_any_level(machine, name, affinity, usable, memory, workers):
    machine(name, affinity)
    assert (linux.usable_cores(), linux.free_memory()) == (usable, memory)
    assert Placement().local_workers == workers
    assert Placement(9).local_workers == 9


def test_without_those_files_each_thread_is_a_core_and_nothing_is_limited(machine):
    assert (linux.usable_cores(), linux.free_memory()) == (8, (48 * GB, 64 * GB))


def claim(state, count=1):
    """Claims as a new process would."""
    state.affinity = EIGHT
    return CoreClaim(count, state.root).__enter__()


def test_workers_get_sibling_threads_only_when_the_cores_run_out_and_then_say_so(machine):
    state = machine("laptop")
    claims = [claim(state) for _ in range(9)]
    assert [sorted(one.cores) for one in claims] == [[0], [2], [4], [5], [6], [7], [1], [3], []]
    assert [one.sharing for one in claims] == [Sharing.NOBODY] * 6 + [Sharing.WORKERS] * 3


def test_a_bot_with_two_threads_gets_two_cores_which_are_given_back(machine):
    state = machine("laptop")
    with CoreClaim(2, state.root) as two:
        assert two.cores == state.affinity == {0, 2}
    assert (state.affinity, state.claimed) == (EIGHT, set())


def test_a_container_avoids_the_cores_that_others_use_even_by_a_sibling(machine):
    state = machine("docker-v2")
    state.busy = {0, 5, 3}
    assert claim(state).cores == {2}


def test_containers_that_start_together_do_not_all_choose_alike(machine):
    state, chosen = machine("docker-v2"), set()
    for _ in range(40):
        state.claimed.clear()
        chosen.add(claim(state).cores)
    assert len(chosen) > 1


def reviews(state, worker, count):
    moves = []
    for _ in range(count):
        state.now += 60
        moves.append(worker.review())
    return moves


def test_a_worker_leaves_a_core_that_stays_busy_but_not_for_a_moments_use(machine):
    state = machine("slurm")
    worker = claim(state)
    state.busy = {4, 1, 2}
    assert reviews(state, worker, 1) == [False]
    state.busy = set()
    assert reviews(state, worker, 1) == [False]
    state.busy = {4, 1, 2}
    assert reviews(state, worker, 3) == [False, True, False]
    assert (worker.cores, state.claimed, worker.sharing) == ({3}, {3}, Sharing.NOBODY)


def test_with_no_idle_core_it_stays_and_reports_the_sharing(machine):
    state = machine("slurm")
    worker, state.busy = claim(state), EIGHT
    assert reviews(state, worker, 2) == [False, False]
    assert (worker.cores, worker.sharing) == ({0}, Sharing.OTHER_PROGRAMS)


def test_a_worker_without_a_core_takes_one_that_another_has_given_back(machine):
    state = machine("laptop")
    *others, last = (claim(state) for _ in range(7))
    assert reviews(state, last, 1) == [False]
    others[2].__exit__()
    assert reviews(state, last, 2) == [True, False]
    assert (last.cores, last.sharing, 1 in state.claimed) == ({4}, Sharing.NOBODY, False)


def test_a_process_that_spins_on_a_real_core_is_seen():
    core = max(os.sched_getaffinity(0))
    with busy_processes(1) as (spinner,):
        os.sched_setaffinity(spinner, {core})
        wait_for(lambda: busy_shares(0.05).get(core, 0) > 0.9, "the core to look busy", 30)
    assert all(0 <= share <= 1 for share in busy_shares(0.05).values())
