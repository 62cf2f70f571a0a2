"""Names that stay text when a spreadsheet opens a CSV file, or a terminal shows it."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

from arena_tournament.text.terminal import printable

# A cell that starts so would run as a formula. One that has apostrophes before that gets one more,
# so that every name can be had back.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def spreadsheet_text(text: str) -> str:
    """Makes the text printable, and adds an apostrophe if it would be taken for a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text


def original_text(cell: str) -> str:
    """Takes off the apostrophe that `spreadsheet_text` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Writes CSV in which text stays text."""
    csv.writer(file, lineterminator="\n").writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    file.flush()
