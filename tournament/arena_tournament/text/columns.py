"""Rows of text as columns for a terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from arena_tournament.text.terminal import printable


def in_columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yields each row with its cells aligned on the left. No cell is cut."""
    shown = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        cells = zip(row, widths, strict=True)
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip()
