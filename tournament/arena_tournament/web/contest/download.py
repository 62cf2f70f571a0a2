"""A team's package, as a zip file."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from arena_tournament.launch.temporary import files_root, temporary_folder
from arena_tournament.model.contest import Team
from arena_tournament.store.logs import file_stem
from arena_tournament.web.contest.site import database_of, team_of
from arena_tournament.web.package import write_package
from arena_tournament.web.rate_limit import RateLimit

DOWNLOADS_AN_HOUR = 10


class Downloads:
    def __init__(self) -> None:
        self._limit = RateLimit(DOWNLOADS_AN_HOUR, 3600)
        # A package reads all of a team's matches. One at a time leaves room for the pages.
        self._turn = asyncio.Lock()

    async def answer(self, request: Request) -> Response:
        team = await run_in_threadpool(team_of, request)
        self._limit.check(
            team.id, f"a team may download its matches {DOWNLOADS_AN_HOUR} times in an hour"
        )
        stem = f"{file_stem(team.name).partition('.')[0]}-matches"
        async with self._turn:
            archive = await run_in_threadpool(_zipped, database_of(request).folder, team, stem)
        headers = {
            "Content-Disposition": f"attachment; filename*=utf-8''{quote(stem)}.zip",
            # This keeps the middleware from compressing it again.
            "Content-Encoding": "identity",
            "Content-Length": str(archive.tell()),
        }
        return StreamingResponse(_chunks(archive), headers=headers, media_type="application/zip")


def _zipped(folder: Path, team: Team, stem: str) -> IO[bytes]:
    """Returns a file without a name, which leaves nothing behind however the download ends."""
    with temporary_folder() as draft, ExitStack() as on_failure:
        write_package(folder, team, draft / stem)
        archive = on_failure.enter_context(tempfile.TemporaryFile(dir=files_root()))
        with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            for file in sorted(draft.rglob("*")):
                zipped.write(file, file.relative_to(draft))
        on_failure.pop_all()
    return archive


def _chunks(archive: IO[bytes]) -> Iterator[bytes]:
    with archive:
        archive.seek(0)
        while chunk := archive.read(2**18):
            yield chunk
