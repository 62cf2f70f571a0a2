"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from arena_tournament.model.errors import InputError
from arena_tournament.text.encoding import line_of, unicode_encoding, with_line_feeds
from arena_tournament.text.terminal import notify

_SEPARATORS = ",;\t|"
_MOST_LINES_ABOVE_THE_HEADER = 100
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive; save its sheet as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook; save its sheet as CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"SQLite format": "a database; `tournament leaderboard` takes a results folder",
    b'{"match"': "JSON; use `tournament export --format csv`",
}


class Sheet:
    """A CSV file with a header.

    `headings` gives the headings that each column may have, the preferred one first.
    """

    def __init__(
        self,
        path: Path,
        headings: Mapping[str, Sequence[str]],
        required: Sequence[str],
        encoding: str | None = None,
    ) -> None:
        self.name = "standard input" if str(path) == "-" else str(path)
        self._headings, self._required = headings, required
        self._text = self._decode(self._read(path), encoding)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and its cells in the order of the headings. Absent ones are empty."""
        lines = io.StringIO(self._text)
        header_line, separator, header = self._find_header(lines)
        columns = self._columns(header)
        for column in columns.values():
            if header.count(header[column]) > 1:
                raise self.error(header_line, f"two columns are headed {header[column]!r}")
        places = [columns.get(name, -1) for name in self._headings]
        last_required = columns[self._required[-1]]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        line = next_line = header_line + 1
        try:
            for row in reader:
                line, next_line = next_line, header_line + reader.line_num + 1
                if not "".join(row).strip() or _is_comment(row):
                    continue
                if "".join(row[len(header) :]).strip():
                    raise self.error(
                        line,
                        f"the row has {len(row)} cells and the header {len(header)}; a cell that "
                        f"holds {separator!r} needs double quotes around it",
                    )
                row += [""] * (len(header) + 1 - len(row))
                # Files that were joined end to end repeat their header.
                if _heading(row[last_required]) != header[last_required]:
                    yield line, [row[place].strip() for place in places]
        except csv.Error as error:
            raise self.error(next_line, f"{error}; is a double quote left open?") from None

    def _find_header(self, lines: Iterator[str]) -> tuple[int, str, list[str]]:
        nearest: tuple[int, int, list[str]] = (0, 0, [])
        for number, line in enumerate(islice(lines, _MOST_LINES_ABOVE_THE_HEADER), 1):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line[:50_000]], delimiter=separator), [])
                header = [_heading(cell) for cell in cells]
                missing = [name for name in self._required if name not in self._columns(header)]
                if not missing:
                    return number, separator, header
                if len(self._required) - len(missing) > nearest[0]:
                    nearest = (len(self._required) - len(missing), number, missing)
        wanted = f"the header must name the columns {', '.join(self._required)}"
        if nearest[0]:
            raise self.error(nearest[1], f"no column is headed {nearest[2][0]!r}; {wanted}")
        problem = "has no header" if self._text.strip() else "is empty"
        raise InputError(f"{self.name} {problem}; {wanted}")

    def _columns(self, header: list[str]) -> dict[str, int]:
        return {
            name: header.index(found[0])
            for name, headings in self._headings.items()
            if (found := [heading for heading in headings if heading in header])
        }

    def _read(self, path: Path) -> bytes:
        if path.is_dir():
            raise InputError(f"{path} is a folder; `tournament leaderboard` rates a results folder")
        try:
            data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from None
        for start, what in _OTHER_FORMATS.items():
            if data.startswith(start):
                raise InputError(f"{self.name} is not CSV but {what}")
        return data

    def _decode(self, data: bytes, given: str | None) -> str:
        encoding = given or unicode_encoding(data)
        try:
            text = data.decode(encoding)
        except LookupError:
            raise InputError(f"unknown encoding {given!r}") from None
        except UnicodeDecodeError as error:
            line = line_of(error, data, encoding)
            if given or encoding != "utf-8" or not data[: error.start].isascii():
                raise self.error(
                    line, f"this is not {encoding} text; name the encoding with --encoding"
                ) from None
            # Latin-1 stands in for the five bytes that Windows leaves out, so no two names merge.
            windows = {byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(128, 160)}
            text = data.decode("latin-1").translate({b: c for b, c in windows.items() if c})
            notify(
                f"{self.name} is not UTF-8 (line {line}), so it was read as Windows-1252. If names "
                "look wrong, name the encoding with --encoding."
            )
        return with_line_feeds(text.replace("\ufeff", "").rstrip("\x1a\0"))


def _heading(cell: str) -> str:
    return cell if cell.isdigit() else re.sub(r"[\W_]+", "", cell.casefold())


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith(("#", "```")) and not "".join(row[1:]).strip()
