"""Text that came from strangers, made safe to show."""

import re
import sys

# Control characters but tab and line feed, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with whatever a terminal would obey written out as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def notify(text: str) -> None:
    """Prints a notice on standard error, so that standard output holds only results."""
    print(printable(text), file=sys.stderr, flush=True)
