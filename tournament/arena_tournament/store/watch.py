"""Stops a run whose results folder goes away, however long its blocks take."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arena_server.tasks import task_group
from arena_tournament.store.writer import StoreWriter

_SECONDS_BETWEEN_CHECKS = 0.2


@asynccontextmanager
async def watching_folder(store: StoreWriter) -> AsyncIterator[None]:
    """Cancels the body and raises `FolderGoneError` once the folder has gone or moved."""

    async def watch() -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            store.check_folder()

    store.check_folder()
    async with task_group() as group:
        watcher = group.create_task(watch())
        yield
        watcher.cancel()
