"""How far an analysis has come: one line that changes on a terminal, and a few lines elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from rich.console import Console

from arena_tournament.text.terminal import notify

_SECONDS_BETWEEN_LINES = 10.0


@contextmanager
def analysis_progress(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how many are done, and of how many."""
    last_line = monotonic()
    spinner = Console(stderr=True).status("Analysing") if sys.stderr.isatty() else None

    def update(done: int, total: int) -> None:
        nonlocal last_line
        line = f"Analysed {done:,} of {total:,} {unit}"
        if spinner:
            spinner.update(line)
        elif monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = monotonic()
            notify(line)

    with spinner or nullcontext():
        yield update
