"""The rows of a CSV file, however a spreadsheet saved it."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from arena_tournament.reporting.results_formats.headings import plain
from arena_tournament.reporting.results_formats.source import Source

_SEPARATORS = ",;\t|"
_MOST_LINES_ABOVE_THE_HEADER = 100
#: Votes between models come with whole conversations.
_LONGEST_CELL = 2**24


@dataclass(frozen=True)
class Sheet:
    """A CSV file, with one of its first lines taken for the header."""

    source: Source
    line: int
    separator: str
    headings: list[str]
    #: The lines below the header.
    _lines: Iterator[str]

    def rows(
        self,
        places: Sequence[int],
        comment_marks: tuple[str, ...] = ("#", "```"),
        known_by: int | None = None,
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and its cells under the headings at these places.

        `known_by` is the column whose heading, met again, marks a repeated header.
        """
        header, width = [plain(heading) for heading in self.headings], len(self.headings)
        written = [heading.strip() for heading in self.headings]
        for place in places:
            # A heading such as "#" has no plain form.
            same = header if header[place] else written
            if same.count(same[place]) > 1:
                raise self.source.error(self.line, f"two columns are headed {same[place]!r}")
        outcome = places[:3][-1] if known_by is None else known_by
        telling = header[outcome] and not header[outcome].isdigit()
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        lines = _Lines(self._lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = next_line = self.line + 1
        try:
            for row in reader:
                line, next_line = next_line, self.line + reader.line_num + 1
                if lines.ended and "\n" in row[-1].strip():
                    raise self.source.error(
                        line, "the row never ends; is a double quote left open?"
                    )
                if not "".join(row).strip() or _is_comment(row, comment_marks):
                    continue
                if "".join(row[width:]).strip():
                    raise self.source.error(
                        line,
                        f"the row has {len(row)} cells and the header {width}; a cell that "
                        f"holds {self.separator!r} needs double quotes around it",
                    )
                row += [""] * (width - len(row))
                # Files that were joined end to end repeat their header.
                if not (telling and plain(row[outcome]) == header[outcome]):
                    yield line, [row[place].strip() for place in places]
        except csv.Error as error:
            raise self.source.error(next_line, f"{error}; is a double quote left open?") from None


def possible_sheets(source: Source) -> list[Sheet]:
    """The file with each line and separator that may be its header's. Only one can be read."""
    lines = source.lines()
    first = list(islice(lines, _MOST_LINES_ABOVE_THE_HEADER))
    return [
        Sheet(source, number, separator, cells, chain(first[number:], lines))
        for number, line in enumerate(first, 1)
        for separator in _SEPARATORS
        if (cells := next(csv.reader([line[:50_000]], delimiter=separator), []))
        if "".join(cells).strip()
    ]


class _Lines:
    """Lines that know when they have ended. Within a row, only an open quote reads that far."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self.ended = lines, False

    def __iter__(self) -> Iterator[str]:
        yield from self._lines
        self.ended = True


def _is_comment(row: list[str], marks: tuple[str, ...]) -> bool:
    return row[0].startswith(marks) and not "".join(row[1:]).strip()
