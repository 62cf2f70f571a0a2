"""Runs blocking work beside the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Outcome = TypeVar("Outcome")


async def in_thread(
    work: Callable[..., Outcome], *arguments: Any, stop: Callable[[], None] = lambda: None
) -> Outcome:
    """Gives the work a thread of its own, since a build would hold one of the loop's for minutes.

    A cancellation calls `stop` and waits for the work, so that nothing is written after it.
    """
    thread = ThreadPoolExecutor(1)
    future = asyncio.wrap_future(thread.submit(work, *arguments))
    thread.shutdown(wait=False)
    try:
        return await asyncio.shield(future)
    except asyncio.CancelledError:
        stop()
        await asyncio.gather(future, return_exceptions=True)
        raise
