"""Values from a query or a form. An empty one, as a form sends it, counts as left out."""

import re
from collections.abc import Mapping

from arena_tournament.model.errors import InputError


def whole_number(fields: Mapping[str, str], key: str) -> int | None:
    text = fields.get(key)
    if not text:
        return None
    if not re.fullmatch("[0-9]{1,12}", text):
        raise InputError(f"{key} must be a whole number, not {text!r}")
    return int(text)
