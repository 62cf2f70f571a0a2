"""Takes the file out of an upload's request, and stops reading at its limit."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress

from python_multipart.exceptions import FormParserError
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
#: Bytes and seconds, for the rest of an upload that is refused.
_MOST_DISCARDED, _DISCARDING_TIME = 256 * 2**20, 30
_EXPECTED = "send the bot as multipart/form-data, as one file in the field `file`"


class Upload:
    def __init__(self, request: Request) -> None:
        self._headers, self._chunks = request.headers, request.stream()
        # Such a sender waits to be asked for its file.
        self._is_sending = "expect" not in request.headers

    @asynccontextmanager
    async def file(self, most_bytes: int) -> AsyncIterator[UploadFile]:
        """Lends the request's field `file`, once all of it has come."""
        if not self._headers.get("content-type", "").lower().startswith("multipart/form-data"):
            raise InputError(_EXPECTED)
        if int(self._headers.get("content-length", 0)) > most_bytes + _ROOM_FOR_FORM:
            raise _too_large(most_bytes)
        parser = MultiPartParser(self._headers, self._body(most_bytes), max_files=1, max_fields=8)
        try:
            form = await parser.parse()
        except MultiPartException as error:
            raise InputError(f"{_EXPECTED} ({error.message.rstrip('.')})") from error
        except FormParserError as error:
            # Older versions of Starlette let this through.
            raise InputError(f"{_EXPECTED} (the form is malformed)") from error
        try:
            file = form.get("file")
            if not isinstance(file, UploadFile) or not file.filename:
                raise InputError(f"no file came: {_EXPECTED}")
            if (file.size or 0) > most_bytes:
                raise _too_large(most_bytes)
            yield file
        finally:
            await form.close()

    async def discard(self) -> None:
        """Reads what is left. A sender that is cut off sees a broken connection, not the reason."""
        size = 0
        with suppress(ClientDisconnect, TimeoutError):
            async with asyncio.timeout(_DISCARDING_TIME):
                while self._is_sending and size < _MOST_DISCARDED:
                    size += len(chunk := await anext(self._chunks, b""))
                    self._is_sending = bool(chunk)

    async def _body(self, most_bytes: int) -> AsyncGenerator[bytes]:
        size, self._is_sending = 0, True
        try:
            while chunk := await asyncio.wait_for(anext(self._chunks), _PATIENCE):
                if (size := size + len(chunk)) > most_bytes + _ROOM_FOR_FORM:
                    raise _too_large(most_bytes)
                yield chunk
        except (ClientDisconnect, TimeoutError) as error:
            raise InputError("the upload was cut short") from error


def _too_large(most_bytes: int) -> TooLargeError:
    return TooLargeError(f"a submission may be {size_text(most_bytes)} at most")
