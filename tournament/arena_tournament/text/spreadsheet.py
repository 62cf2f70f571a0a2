"""Names that stay text when a spreadsheet opens a CSV file."""

import re

# A cell that starts so would run as a formula. One that has apostrophes before that gets one more,
# so that every name can be had back.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def spreadsheet_text(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def original_text(cell: str) -> str:
    """Undoes `spreadsheet_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
