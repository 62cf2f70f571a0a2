"""Real clusters of two nodes, which others use too, or which grow."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from testbed.processes import short_folder, wait_for

from arena_tournament.cluster.session import ADDRESS_VARIABLE, JOB_VARIABLE
from arena_tournament.launch.linux import usable_cores
from support.clusters import cluster_of
from support.leagues import exported, matches_stored, running, write_league
from support.reference import CHECKOUT

pytestmark = pytest.mark.slow

ENDLESS = [{"game": "hanamikoji", "deals": 1_000_000}]
#: A scheduler that rests, as a standing ladder does. It prints each step, and awaits a line.
RESTING = """
import asyncio, sys
from pathlib import Path
from arena_tournament.cluster import ray_workers
from arena_tournament.cluster.driver import Driver
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.hosting.host import HostSettings
from arena_tournament.schedule.scheduler import NoBlock, Scheduler
from support.hosting import RANDOM, block_on, entry, sdk_bot

ray_workers.IDLE_SECONDS = 1.0
folder, blocks, results = Path.cwd(), [], asyncio.Queue()

class Resting(Scheduler):
    def next_block(self, workers):
        return blocks.pop() if blocks else NoBlock.NOTHING_YET

class Nowhere:
    def add_snapshot(self, archive): ...

async def step(text):
    print(text, flush=True)
    await asyncio.to_thread(sys.stdin.readline)

async def work(workers):
    async def wake_often():
        while True:
            driver.wake()
            await asyncio.sleep(0.1)

    async def play(name):
        source = sdk_bot(setup="import atexit; atexit.register(print, 'goodbye')")
        blocks.append(block_on(Nowhere(), folder, [entry(folder, name, source), RANDOM]))
        result = await results.get()
        await step(f"{result.packed.matches} {result.faults} {result.logs.get('a', '').split()}")

    driver = Driver(Resting(), workers, lambda _, r: results.put_nowait(r), on_idle=lambda: None)
    tasks = [asyncio.create_task(one) for one in (driver.run(), wake_often())]
    await play("a")
    await play("b")
    held = await workers.acquire()
    await asyncio.sleep(3 * ray_workers.IDLE_SECONDS)
    await step("held")
    workers.release(held)
    await step("released")
    for task in tasks:
        task.cancel()

with_workers(Placement(2, sys.argv[1]), HostSettings(), folder / "snapshots", work)
"""
#: It asks for one worker more than there is room for, and then loses one.
REPLACING = """
import asyncio, sys
from pathlib import Path
from arena_tournament.cluster.placement import Placement, with_workers
from arena_tournament.hosting.host import HostSettings

async def work(workers):
    held = [await workers.acquire() for _ in range(int(sys.argv[2]))]
    extra = asyncio.create_task(workers.acquire())
    while not any(held[0].node in one.avoids and not one.node for one in workers._workers):
        await asyncio.sleep(0.1)
    held[0].broken = True
    workers.release(held[0])
    assert (await extra).node == held[0].node

with_workers(Placement(None, sys.argv[1]), HostSettings("none"), Path.cwd(), work)
"""


@contextmanager
def running_on(cluster, folder, *flags, **environment):
    environment |= cluster.environment
    with short_folder() as own, running(folder, own, *flags, environment=environment) as process:
        yield process


def test_a_job_plays_on_the_idle_node_while_another_program_has_the_other(tmp_path):
    write_league(tmp_path, ["random", "greedy"])
    with cluster_of(4, 1) as cluster:
        cluster.occupy_head()
        job = {ADDRESS_VARIABLE: cluster.address, JOB_VARIABLE: '{"runtime_env": {}}'}
        with running_on(cluster, tmp_path, "--workers", "4", **job) as process:
            wait_for(cluster.workers, "a worker on the cluster")
            _, notices = process.communicate()
        assert process.returncode == 0, notices
        assert f"plays on the job's cluster at {cluster.address}" in notices
        wait_for(lambda: (cluster.free_cpus(), cluster.pending_cpus()) == (1, 0), "the CPU back")
    assert len(exported(tmp_path)) == 6


def test_a_head_without_cpus_reports_our_demand_and_plays_when_a_node_joins(tmp_path):
    write_league(tmp_path, ["random", "greedy"], ENDLESS)
    with (
        cluster_of(0) as cluster,
        running_on(cluster, tmp_path, "--ray-address", cluster.address, "--workers", "5") as run,
    ):
        wait_for(lambda: cluster.pending_cpus() == 2, "a request for each trial")
        assert not matches_stored(tmp_path)
        cluster.add_node()
        wait_for(lambda: matches_stored(tmp_path), "the first block")
        wait_for(lambda: cluster.pending_cpus() == 4, "a request for the other workers")
        run.terminate()
        assert run.wait() == 130
        wait_for(lambda: not cluster.pending_cpus(), "the requests to go")


def test_a_node_gets_no_more_workers_than_it_has_cores_and_a_broken_one_gets_none(tmp_path):
    write_league(tmp_path, ["random", "greedy"], ENDLESS)
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/sitecustomize.py").write_text("import sys; sys.modules['grpc'] = None")
    room = usable_cores()
    if room > 4:
        pytest.skip("it starts a worker for each core, and more")
    flags = ("--workers", str(room + 1))
    with cluster_of(0) as cluster:
        cluster.add_node(1, PYTHONPATH=str(tmp_path / "broken"))
        cluster.add_node(room + 1)
        with running_on(cluster, tmp_path, "--ray-address", cluster.address, *flags) as run:
            assert any("is left out" in line and "grpc" in line for line in run.stderr)
            wait_for(lambda: matches_stored(tmp_path), "the first block")
            wait_for(
                lambda: (len(cluster.workers()), cluster.free_cpus()) == (room, 2),
                "a worker on each core, and no other",
            )
            assert run.poll() is None


def test_a_request_that_avoided_a_full_node_is_served_there_once_it_has_room(tmp_path):
    room = usable_cores()
    if room > 4:
        pytest.skip("it starts a worker for each core, and more")
    with cluster_of(room + 1) as cluster:
        command = [sys.executable, "-c", REPLACING, cluster.address, str(room)]
        environment = {**os.environ, **cluster.environment}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=200)


def test_idle_workers_are_given_back_and_return_for_a_new_bot_or_a_build(tmp_path):
    with cluster_of(0, 1) as cluster:
        environment = {**os.environ, **cluster.environment, "PYTHONPATH": str(CHECKOUT / "tests")}
        command = [sys.executable, "-c", RESTING, cluster.address]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as script:
            try:
                last_words = "4 0 ['goodbye', 'goodbye']"
                for said, free in (("4 0 []", 1), (last_words, 1), ("held", 0), ("released", 1)):
                    assert script.stdout.readline().strip() == said
                    wait_for(lambda free=free: cluster.free_cpus() == free, f"{free} free", 60)
                    print(file=script.stdin, flush=True)
                assert script.wait() == 0
            finally:
                script.kill()
