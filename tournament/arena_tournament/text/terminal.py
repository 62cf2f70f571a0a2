"""Text that came from strangers, made safe to show."""

import os
import re
import sys
from typing import TextIO

# Control characters but tab and line feed, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with whatever a terminal would obey written out as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def notify(text: str) -> None:
    """Prints a notice on standard error, so that standard output holds only results."""
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except BrokenPipeError:
        # The work goes on although nobody reads its notices.
        discard_output(sys.stderr)


def discard_output(stream: TextIO) -> None:
    """Sends what the stream holds, and all that follows, nowhere."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
