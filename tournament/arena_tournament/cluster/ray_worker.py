"""One worker on Ray, as the driver sees it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

import ray
from ray.exceptions import RayActorError, RayError, RayTaskError

from arena_tournament.cluster.actor import Condition
from arena_tournament.cluster.shipping import Shipping
from arena_tournament.cluster.workers import WorkerError, failure_text
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.schedule.warmth import Warmth

_STOP_TIME, _DISMISSAL_TIME = 2.0, 40.0


class RayWorker:
    """An actor from the time that it is asked for. `on_played` may add to each result."""

    def __init__(
        self,
        actor: Any,
        avoids: frozenset[str],
        shipping: Shipping,
        warmth: Warmth,
        on_played: Callable[["RayWorker", BlockResult], None],
    ) -> None:
        self.actor, self.warmth = actor, warmth
        #: The nodes on which Ray was told not to place it.
        self.avoids = avoids
        #: Empty until Ray has placed it.
        self.node = ""
        self.started = self.broken = self.is_here = False
        self.condition = Condition()
        #: When it last had something to do.
        self.used_at = monotonic()
        self._shipping, self._on_played = shipping, on_played
        self._snapshots: set[str] = set()

    @property
    def cores(self) -> frozenset[int]:
        return self.condition.cores if self.is_here else frozenset()

    async def play(self, block: Block) -> BlockResult:
        try:
            if new := {bot.snapshot for bot in block.bots if bot.snapshot} - self._snapshots:
                await self._shipping.ship(new, self.actor, self.node)
                self._snapshots |= new
            played: tuple[BlockResult, Condition] = await self.actor.play.remote(block)
        except RayError as error:
            self.broken = True
            raise WorkerError(cause_of(error)) from error
        except OSError as error:
            raise WorkerError(f"a snapshot cannot be read: {error}") from error
        finally:
            self.used_at = monotonic()
        result, self.condition = played
        self.warmth.keep(self.condition.warm_processes)
        self._on_played(self, result)
        return result

    async def dismiss_bots(self) -> dict[str, str]:
        """Ends its bots gently, and returns what they wrote last, if it answers."""
        self.warmth.keep(0)
        with suppress(RayError, TimeoutError):
            return dict(await asyncio.wait_for(self.actor.dismiss_bots.remote(), _DISMISSAL_TIME))
        return {}

    async def stop(self) -> None:
        try:
            if self.started:
                with suppress(RayError, TimeoutError):
                    await asyncio.wait_for(self.actor.stop.remote(), _STOP_TIME)
        finally:
            ray.kill(self.actor)

    def last_node(self) -> str:
        """Returns the node on which it ran, even if it could not say so itself."""
        if not self.node:
            from ray._private.state import actors

            with suppress(Exception):
                return str(actors(self.actor._actor_id.hex())["Address"]["NodeID"])
        return self.node


def cause_of(error: Exception) -> str:
    if isinstance(error, RayTaskError):
        return failure_text(error.cause)
    lines = str(error).strip().splitlines() or [type(error).__name__]
    otherwise = "its process or its node died" if isinstance(error, RayActorError) else lines[0]
    return next((line.strip() for line in lines if "ModuleNotFoundError" in line), otherwise)
