"""Values from a query or a form. An empty one, as a form sends it, counts as left out."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request

from arena_tournament.model.errors import InputError

_LONGEST_BODY = 4096


def whole_number(fields: Mapping[str, str], key: str) -> int | None:
    text = fields.get(key)
    if not text:
        return None
    if not re.fullmatch("[0-9]{1,12}", text):
        raise InputError(f"{key} must be a whole number, not {text!r}")
    return int(text)


async def posted_fields(request: Request) -> dict[str, str]:
    return dict(parse_qsl(await posted_text(request)))


async def posted_text(request: Request) -> str:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_BODY:
                raise InputError(f"the request is longer than {_LONGEST_BODY} bytes")
    except ClientDisconnect as error:
        raise InputError("the request was cut short") from error
    return body.decode(errors="replace")
