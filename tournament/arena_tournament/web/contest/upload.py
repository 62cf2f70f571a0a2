"""Takes the file out of an upload's request, and stops reading at its limit."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from arena_tournament.model.errors import InputError
from arena_tournament.text.amounts import size_text
from arena_tournament.web.errors import TooLargeError

#: In bytes, for the form's boundaries and headers.
_ROOM_FOR_FORM = 16 * 2**10
#: In seconds. An upload that sends nothing for so long is given up.
_PATIENCE = 60
_EXPECTED = "send the bot as multipart/form-data, as one file in the field `file`"


@asynccontextmanager
async def uploaded_file(request: Request, most_bytes: int) -> AsyncIterator[UploadFile]:
    """Lends the request's field `file`, once all of it has come."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise InputError(_EXPECTED)
    if int(request.headers.get("content-length", 0)) > most_bytes + _ROOM_FOR_FORM:
        raise _too_large(most_bytes)
    parser = MultiPartParser(request.headers, _body(request, most_bytes), max_files=1, max_fields=8)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise InputError(f"{_EXPECTED} ({error.message.rstrip('.')})") from error
    try:
        file = form.get("file")
        if not isinstance(file, UploadFile) or not file.filename:
            raise InputError(f"no file came: {_EXPECTED}")
        if (file.size or 0) > most_bytes:
            raise _too_large(most_bytes)
        yield file
    finally:
        await form.close()


async def _body(request: Request, most_bytes: int) -> AsyncGenerator[bytes]:
    chunks, size = request.stream(), 0
    try:
        while chunk := await asyncio.wait_for(anext(chunks), _PATIENCE):
            if (size := size + len(chunk)) > most_bytes + _ROOM_FOR_FORM:
                raise _too_large(most_bytes)
            yield chunk
    except (ClientDisconnect, TimeoutError) as error:
        raise InputError("the upload was cut short") from error


def _too_large(most_bytes: int) -> TooLargeError:
    return TooLargeError(f"a submission may be {size_text(most_bytes)} at most")
