"""A small text file, in whichever form of Unicode an editor saved it."""

import os
import stat
from pathlib import Path

from arena_tournament.model.errors import InputError
from arena_tournament.text.encoding import line_of, unicode_encoding, with_line_feeds


def read_text(path: Path, shown: str, most_bytes: int) -> str:
    """The file's text, with line feeds for line ends. Messages call the file `shown`."""
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            mode = os.fstat(descriptor).st_mode
            if not stat.S_ISREG(mode):
                kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
                raise InputError(f"{shown} is {kind}, not a YAML file")
            with open(descriptor, "rb", closefd=False) as file:
                data = file.read(most_bytes + 1)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(f"cannot read {shown}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise InputError(f"{shown} is larger than the limit of {most_bytes // 1024:,} KB")
    encoding = unicode_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = line_of(error, data, encoding)
        raise InputError(
            f"{shown}:{line}: this line is not {encoding.upper()} text; save the file as UTF-8"
        ) from None
    return with_line_feeds(text.lstrip("\ufeff").rstrip("\x1a"))
