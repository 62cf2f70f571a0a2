"""Kills the driver, a worker or a node at random moments, and compares with an unbroken league."""

import os
import random
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import psutil

from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from testbed.processes import TOURNAMENT, command_of, processes_in, short_folder, wait_for
from testbed.two_nodes import TwoNodes, two_nodes

VICTIMS = ("driver", "worker", "node")
_DEALS_A_ROUND = 12
_LEAGUE = """
seed: 1
move_time: 10s
start_time: 120s
sandbox: {sandbox}
games: [{{game: hanamikoji, deals: {deals}}}]
bots: [{{builtin: random}}, {{builtin: greedy}}, {{path: dawdler.py}}]
"""
# It dawdles so that there is something to interrupt. The unbroken league needs no such delay.
_BOT = """
import time
from arena_bots import run
run(lambda turn: time.sleep({seconds}) or turn.rng.choice(turn.legal_actions))
"""


class Soak:
    def __init__(self, folder: Path, temporary: Path, sandbox: str, rng: random.Random) -> None:
        self._folder, self._temporary, self._sandbox, self._rng = folder, temporary, sandbox, rng
        self.deals = 0

    def start(self, out: str, cluster: TwoNodes | None = None) -> subprocess.Popen[str]:
        league = _LEAGUE.format(sandbox=self._sandbox, deals=self.deals)
        (self._folder / "league.yaml").write_text(league)
        (self._folder / "dawdler.py").write_text(_BOT.format(seconds=0.01 * (out == "broken")))
        place = ["--ray-address", cluster.address] if cluster else ["--workers", "2"]
        environment = cluster.environment if cluster else {}
        return subprocess.Popen(
            [TOURNAMENT, "run", "league.yaml", "--out", out, *place],
            cwd=self._folder,
            env={**os.environ, **environment, "TMPDIR": str(self._temporary)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, run: subprocess.Popen[str]) -> str:
        _, notices = run.communicate()
        assert run.returncode == 0, notices
        return notices

    def export(self, out: str) -> str:
        return subprocess.check_output([TOURNAMENT, "export", out], cwd=self._folder, text=True)

    def interrupt(self, victim: str, cluster: TwoNodes | None) -> str:
        """Adds deals, runs the league, and kills the victim once the run has planned them."""
        self.deals += _DEALS_A_ROUND
        run = self.start("broken", cluster)
        wait_for(lambda: self._planned() or run.poll() is not None, "the plan")
        wait_for(lambda: self._workers(run) or cluster or run.poll() is not None, "a worker")
        time.sleep(self._rng.uniform(0.5, 3))
        assert run.poll() is None, f"the run ended before the kill: {self.finish(run)}"
        if victim == "driver":
            run.kill()
            run.communicate()
            notices = ""
        elif cluster is not None:
            cluster.kill_node()
            cluster.add_node()
            notices = self.finish(run)
        else:
            self._rng.choice(self._workers(run)).kill()
            notices = self.finish(run)
        wait_for(lambda: not processes_in(self._temporary), "the run's processes to end", 60)
        assert not os.listdir(self._temporary), "a temporary folder was left behind"
        return notices

    def _planned(self) -> bool:
        try:
            with Results(self._folder / "broken") as results:
                return any(board.deals == self.deals for board in results.plan.boards)
        except NoResultsError:
            return False

    def _workers(self, run: subprocess.Popen[str]) -> list[psutil.Process]:
        family = psutil.Process(run.pid).children(recursive=True)
        return [member for member in family if command_of(member).startswith("ray::HostActor")]


def soak(victims: Sequence[str], sandbox: str = "auto", seed: int = 0) -> str:
    """Kills the victims in turn as a league runs.

    Raises `AssertionError` if anything is lost, charged or left behind.
    """
    with ExitStack() as resources:
        folder, temporary, nodes = (resources.enter_context(short_folder()) for _ in range(3))
        runs = Soak(folder, temporary, sandbox, random.Random(seed))
        cluster = resources.enter_context(two_nodes(nodes)) if "node" in victims else None
        retried = 0
        for victim in victims:
            notices = runs.interrupt(victim, cluster if victim == "node" else None)
            retried += notices.count("will be played again")
            wait_for(
                lambda: not any("ARENA_TOKEN" in p.environ() for p in processes_in(nodes)),
                "the nodes' bots to end",
                60,
            )
        runs.finish(runs.start("broken"))
        runs.finish(runs.start("unbroken"))
        broken = runs.export("broken")
        assert broken == runs.export("unbroken"), "the exports differ"
        assert '"fault": {' not in broken, "a bot was charged with a fault"
    return (
        f"{len(victims)} kills, {retried} blocks played again: the same "
        f"{len(broken.splitlines())} matches, with no fault and no process left"
    )
