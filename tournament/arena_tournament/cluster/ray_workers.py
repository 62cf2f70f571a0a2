"""Keeps a worker on every free core of the cluster, as nodes join and die."""

import asyncio
import secrets
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, Self

import ray
from ray.exceptions import RayActorError, RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from arena_tournament.cluster.actor import HostActor, our_version
from arena_tournament.cluster.workers import WorkerError, failure_text
from arena_tournament.hosting.host import HostSettings
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.text.terminal import notify

_SURVEY_INTERVAL = 0.5
_MOST_FAILED_STARTS = 3
_NOTICE_AFTER, _GIVE_UP_AFTER = 30.0, 600.0
_STOP_TIME, _DISMISSAL_TIME = 2.0, 40.0
_PIECE_BYTES = 4 * 2**20


class RayWorker:
    def __init__(self, actor: Any, node: str, archives: Path, shipping: asyncio.Lock) -> None:
        self.actor, self.node = actor, node
        self.started = self.broken = False
        self._archives, self._shipping = archives, shipping
        self._snapshots: set[str | None] = {None}

    async def play(self, block: Block) -> BlockResult:
        try:
            for bot in block.bots:
                if bot.snapshot not in self._snapshots:
                    await self._ship(str(bot.snapshot))
            result: BlockResult = await self.actor.play.remote(block)
        except RayError as error:
            self.broken = True
            raise WorkerError(_cause_of(error)) from error
        return result

    async def _ship(self, snapshot: str) -> None:
        # The lock is the node's, so that its other workers find the snapshot already there.
        async with self._shipping:
            if not await self.actor.has_snapshot.remote(snapshot):
                with (self._archives / f"{snapshot}.tar").open("rb") as archive:
                    while piece := archive.read(_PIECE_BYTES):
                        await self.actor.receive_snapshot.remote(snapshot, piece, False)
                await self.actor.receive_snapshot.remote(snapshot, b"", True)
        self._snapshots.add(snapshot)


class RayWorkers:
    """Workers on Ray, for `async with`: at most `most` (None: all that fit), of `cores` each."""

    def __init__(
        self, settings: HostSettings, archives: Path, most: int | None, cores: int, embedded: bool
    ) -> None:
        self._settings, self._archives = settings, archives
        self._most, self._cores, self._embedded = most, cores, embedded
        self._run_id = secrets.token_hex(6)
        self._workers: set[RayWorker] = set()
        self._idle: asyncio.Queue[RayWorker | Exception] = asyncio.Queue()
        self._shipping: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failed_starts: Counter[str] = Counter()
        self._last_failure = ""
        self._tasks: set[asyncio.Task[None]] = set()
        self._told_of_sharing = False

    async def __aenter__(self) -> Self:
        self._spawn(self._survey_forever())
        return self

    async def __aexit__(self, *exception: object) -> None:
        for task in self._tasks:
            task.cancel()
        stops = [worker.actor.stop.remote() for worker in self._workers if worker.started]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*stops, return_exceptions=True), _STOP_TIME)
        for worker in self._workers:
            ray.kill(worker.actor)

    def __len__(self) -> int:
        return max(1, len(self._workers))

    async def acquire(self) -> RayWorker:
        while True:
            worker = await self._idle.get()
            if isinstance(worker, Exception):
                raise worker
            if worker in self._workers:
                return worker

    def release(self, worker: RayWorker) -> None:
        if worker.broken:
            self._drop(worker)
        else:
            self._idle.put_nowait(worker)

    async def dismiss_bots(self) -> list[dict[str, str]]:
        """Ends the bots gently, and returns what they wrote last on each worker that answers."""
        started = [worker for worker in self._workers if worker.started]
        calls = [asyncio.wait_for(w.actor.dismiss_bots.remote(), _DISMISSAL_TIME) for w in started]
        outputs = await asyncio.gather(*calls, return_exceptions=True)
        return [output for output in outputs if isinstance(output, dict)]

    def _spawn(self, work: Any) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _drop(self, worker: RayWorker) -> None:
        self._workers.discard(worker)
        ray.kill(worker.actor)

    async def _survey_forever(self) -> None:
        staffed_at, noticed = monotonic(), False
        try:
            while True:
                self._survey()
                if any(worker.started for worker in self._workers):
                    staffed_at, noticed = monotonic(), False
                elif monotonic() - staffed_at > _GIVE_UP_AFTER:
                    raise ArenaError(f"the cluster had no free CPU for {_GIVE_UP_AFTER:.0f} s")
                elif monotonic() - staffed_at > _NOTICE_AFTER and not noticed:
                    notify(f"Waiting for a node with {self._cores} free CPU.")
                    noticed = True
                await asyncio.sleep(_SURVEY_INTERVAL)
        except ArenaError as error:
            self._idle.put_nowait(error)
        except Exception as error:
            self._idle.put_nowait(ArenaError(f"Ray cannot be reached: {_cause_of(error)}"))

    def _survey(self) -> None:
        room = {
            node["NodeID"]: int(node["Resources"].get("CPU", 0) // self._cores)
            for node in ray.nodes()  # type: ignore[no-untyped-call]
            if node["Alive"]
        }
        if self._embedded and not room:
            raise ArenaError("Ray has died; run the same command again to continue")
        for worker in [worker for worker in self._workers if worker.node not in room]:
            self._drop(worker)
        fit = [node for node, places in room.items() if places]
        usable = [node for node in fit if self._failed_starts[node] < _MOST_FAILED_STARTS]
        if fit and not usable:
            raise ArenaError(f"no node can run a worker: {self._last_failure}")
        taken = Counter(worker.node for worker in self._workers)
        for node in usable:
            for _ in range(room[node] - taken[node]):
                if self._most is None or len(self._workers) < self._most:
                    self._add_worker(node)

    def _add_worker(self, node: str) -> None:
        placement = NodeAffinitySchedulingStrategy(node, soft=False)
        actor = ray.remote(HostActor).options(num_cpus=self._cores, scheduling_strategy=placement)
        worker = RayWorker(actor.remote(), node, self._archives, self._shipping[node])
        self._workers.add(worker)
        self._spawn(self._start(worker))

    async def _start(self, worker: RayWorker) -> None:
        shared_name = f"arena-{self._run_id}-{worker.node[:8]}"
        # A lone worker has no neighbour to disturb, and its messages go faster over several cores.
        cores = 0 if self._embedded and self._most == 1 else self._cores
        try:
            pinned = await worker.actor.start.remote(
                self._settings, shared_name, cores, our_version()
            )
        except RayError as error:
            self._drop(worker)
            self._last_failure = _cause_of(error)
            self._failed_starts[worker.node] += 1
            if self._failed_starts[worker.node] == _MOST_FAILED_STARTS:
                notify(f"Node {worker.node[:8]} is left out: {self._last_failure}")
            return
        if not pinned and not self._told_of_sharing:
            self._told_of_sharing = True
            notify("A worker has no core to itself, so its bots may be slowed by other workers'.")
        self._failed_starts[worker.node] = 0
        worker.started = True
        self._idle.put_nowait(worker)


def _cause_of(error: Exception) -> str:
    if isinstance(error, RayTaskError):
        return failure_text(error.cause)
    lines = str(error).strip().splitlines() or [type(error).__name__]
    otherwise = "its process or its node died" if isinstance(error, RayActorError) else lines[0]
    return next((line.strip() for line in lines if "ModuleNotFoundError" in line), otherwise)
