"""Asks Ray for as many workers as there is work for, and gives back those that are idle."""

import asyncio
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from time import monotonic
from typing import Any, Self

import ray
from ray.exceptions import RayError

from arena_tournament.cluster.actor import HostActor, our_version
from arena_tournament.cluster.free_workers import FreeWorkers
from arena_tournament.cluster.nodes import Nodes, selector_without
from arena_tournament.cluster.ray_worker import RayWorker, cause_of
from arena_tournament.cluster.session import RayStartError
from arena_tournament.cluster.shipping import Shipping
from arena_tournament.hosting.host import HostSettings
from arena_tournament.launch.cores import Sharing
from arena_tournament.launch.linux import usable_cores
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.schedule.warmth import Warmth
from arena_tournament.text.terminal import notify

#: On a cluster, a worker that has had nothing to do for so long is given back.
IDLE_SECONDS = 30.0
_SURVEY_INTERVAL = 0.5
#: A request is withdrawn only after so long, since demand drops for a moment between two rounds.
_SURPLUS_SECONDS = 3.0
#: With no `most`, it asks for up to twice what the cluster holds, or for so many if that is more.
_FIRST_REQUEST = 4
_FIRST_WORKER_SECONDS = 300.0
_FIRST_NOTICE, _NEXT_NOTICE = 15.0, 600.0
_SHARING = {
    Sharing.WORKERS: "A worker has no core to itself, so its bots may be slowed by other workers'.",
    Sharing.OTHER_PROGRAMS: "A worker shares its core with another program or container, "
    "and no core is idle, so its bots may be slowed.",
}


class RayWorkers:
    """Workers on Ray, for `async with`: at most `most` (None: any number), of `cores` each.

    An `embedded` Ray is ours alone, so it has all its workers from start to end.
    """

    def __init__(
        self, settings: HostSettings, archives: Path, most: int | None, cores: int, embedded: bool
    ) -> None:
        self._settings, self._shipping = settings, Shipping(archives, ray.put)
        self._most, self._cores, self._embedded = most, cores, embedded
        self._run_id, self._nodes = secrets.token_hex(6), Nodes(cores)
        #: All that are asked for, the oldest first.
        self._workers: list[RayWorker] = []
        self._queue = FreeWorkers[RayWorker]()
        self._held: set[RayWorker] = set()
        self._warm: defaultdict[str, Counter[str]] = defaultdict(Counter)
        #: What the bots of workers that were given back wrote last.
        self._last_words: defaultdict[str, str] = defaultdict(str)
        self._tasks: set[asyncio.Task[None]] = set()
        self._needed, self._told = asyncio.Event(), {Sharing.NOBODY}
        self._all_wanted_at = monotonic()
        self._actor_class = ray.remote(HostActor)

    async def __aenter__(self) -> Self:
        self._spawn(self._survey_forever())
        if self._embedded:
            try:
                await self._await_first_worker()
            except BaseException:
                await self.__aexit__()
                raise
            if len(self._workers) * self._cores > usable_cores():
                self._tell_of(Sharing.WORKERS)
        return self

    async def __aexit__(self, *exception: object) -> None:
        tasks = [task for task in self._tasks if task.cancel()]
        await asyncio.gather(*tasks, *(one.stop() for one in self._workers), return_exceptions=True)

    def __len__(self) -> int:
        return max(1, sum(w.started or (self._embedded and not w.avoids) for w in self._workers))

    def any_free(self) -> bool:
        return bool(self._queue.free)

    async def acquire(self) -> RayWorker:
        self._held.add(worker := await self.first_of(lambda: 1))
        return worker

    async def first_of(self, wanted: Callable[[], int]) -> RayWorker:
        if not self._workers:
            self._needed.set()
        while True:
            # The one used last, so that those which are not needed stay idle and are given back.
            worker = await self._queue.take(wanted, attrgetter("used_at"))
            if not worker.broken:
                return worker
            self.release(worker)

    def release(self, worker: RayWorker) -> None:
        if worker in self._held:
            self._held.remove(worker)
            worker.used_at = monotonic()
        if worker.broken:
            self._drop(worker)
        else:
            self._queue.put(worker)

    def warmth_of(self, worker: RayWorker) -> Warmth:
        return worker.warmth

    def warmest(self, worker: RayWorker, block: Block) -> RayWorker:
        best = min([worker, *self._queue.free], key=lambda one: one.warmth.cost_of(block).starts)
        if best is not worker:
            self._queue.free[self._queue.free.index(best)] = worker
        best.warmth.add(block)
        return best

    async def dismiss_bots(self) -> list[dict[str, str]]:
        """Ends the bots gently, and returns what they wrote last on each worker that answers."""
        outputs = await asyncio.gather(*(w.dismiss_bots() for w in self._workers if w.started))
        earlier, self._last_words = dict(self._last_words), defaultdict(str)
        return [earlier, *outputs]

    async def _await_first_worker(self) -> None:
        try:
            self.release(await asyncio.wait_for(self.acquire(), _FIRST_WORKER_SECONDS))
        except TimeoutError:
            raise RayStartError(f"it had no worker after {_FIRST_WORKER_SECONDS:.0f} s") from None
        except ArenaError as error:
            raise RayStartError(str(error)) from error

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _survey_forever(self) -> None:
        waiting_since, patience = monotonic(), _FIRST_NOTICE
        try:
            while True:
                self._needed.clear()
                if self._embedded or self._workers or self._queue.wanted:
                    self._survey()
                if self._embedded or not self._workers or any(w.node for w in self._workers):
                    waiting_since, patience = monotonic(), _FIRST_NOTICE
                elif monotonic() - waiting_since > patience:
                    notify(f"Waiting for a node with {self._cores} free CPU.")
                    patience += _NEXT_NOTICE
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SURVEY_INTERVAL):
                        await self._needed.wait()
        except ArenaError as error:
            self._queue.fail(error)
        except Exception as error:
            self._queue.fail(ArenaError(f"Ray cannot be reached: {cause_of(error)}"))

    def _survey(self) -> None:
        self._nodes.survey(ray.nodes(), monotonic())  # type: ignore[no-untyped-call]
        alive = self._nodes.places
        if self._embedded and not alive:
            raise ArenaError("Ray has died; run the same command again to continue")
        for worker in [one for one in self._workers if one.started and one.node not in alive]:
            self._drop(worker)
        self._nodes.tell_of_failures({worker.node for worker in self._workers if worker.started})
        if not any(worker.node for worker in self._workers):
            self._nodes.require_usable()
        places = sum(alive.values())
        if self._embedded:
            wanted = self._most or places
        else:
            for worker in [w for w in self._queue.free if monotonic() - w.used_at > IDLE_SECONDS]:
                self._forget(worker)
                self._spawn(self._give_back(worker))
            wanted = sum(worker.started for worker in self._workers) + self._queue.wanted
            wanted = min(wanted, self._most or max(2 * places, _FIRST_REQUEST))
        self._ask_for(wanted)

    def _ask_for(self, wanted: int) -> None:
        if wanted >= len(self._workers):
            self._all_wanted_at = monotonic()
        elif monotonic() - self._all_wanted_at > _SURPLUS_SECONDS:
            unplaced = [worker for worker in reversed(self._workers) if not worker.node]
            for worker in unplaced[: len(self._workers) - wanted]:
                self._drop(worker)
        avoids = self._nodes.ruled_out(worker.node for worker in self._workers)
        # A request cannot be changed, and would wait for ever beside a node that has room again.
        welcoming = self._nodes.places.keys() - avoids
        for worker in [one for one in self._workers if not one.node and one.avoids & welcoming]:
            self._drop(worker)
        labels = selector_without(avoids)
        for _ in range(wanted - len(self._workers)):
            actor = self._actor_class.options(num_cpus=self._cores, label_selector=labels).remote()
            worker = RayWorker(actor, avoids, self._shipping, Warmth(self._warm), self._on_played)
            self._workers.append(worker)
            self._spawn(self._start(worker))

    async def _start(self, worker: RayWorker) -> None:
        try:
            worker.node, room = await worker.actor.site.remote(self._cores)
            if not self._embedded:
                self._nodes.room[worker.node] = room
                if sum(one.node == worker.node for one in self._workers) > room:
                    self._drop(worker)
                    return
            shared_name = f"arena-{self._run_id}-{worker.node[:8]}"
            lone = self._embedded and self._most == 1
            worker.condition = await worker.actor.start.remote(
                self._settings, shared_name, self._cores, our_version(), lone
            )
        except RayError as error:
            if worker in self._workers:
                self._nodes.note_failure(worker.last_node(), cause_of(error), monotonic())
                self._drop(worker)
            return
        self._nodes.note_start(worker.node)
        self._tell_of(worker.condition.sharing)
        worker.is_here = worker.node == ray.get_runtime_context().get_node_id()
        worker.started, worker.used_at = True, monotonic()
        self.release(worker)

    def _on_played(self, worker: RayWorker, result: BlockResult) -> None:
        self._tell_of(worker.condition.sharing)
        while self._last_words:
            name, text = self._last_words.popitem()
            result.logs[name] = text + result.logs.get(name, "")

    def _tell_of(self, sharing: Sharing) -> None:
        if sharing not in self._told:
            self._told.add(sharing)
            notify(_SHARING[sharing])

    async def _give_back(self, worker: RayWorker) -> None:
        try:
            for name, text in (await worker.dismiss_bots()).items():
                self._last_words[name] += text
        finally:
            await worker.stop()

    def _drop(self, worker: RayWorker) -> None:
        self._forget(worker)
        ray.kill(worker.actor)

    def _forget(self, worker: RayWorker) -> None:
        worker.broken = True
        worker.warmth.keep(0)
        for group in (self._workers, self._queue.free):
            if worker in group:
                group.remove(worker)
