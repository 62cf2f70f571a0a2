"""Named values, as PGN and JSON have them, seen as rows under headings."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

#: The line on which a record starts, and its values by name.
Record = tuple[int, dict[str, str]]

#: The first records name the headings. A value that a record lacks is an empty cell.
_SAMPLED = 1000


class Records:
    def __init__(self, records: Iterator[Record], always: Sequence[str] = ()) -> None:
        sample = list(islice(records, _SAMPLED))
        self._records = chain(sample, records)
        self.line = sample[0][0] if sample else 1
        self.headings = list(dict.fromkeys(chain(always, *(values for _, values in sample))))

    def rows(self, places: Sequence[int]) -> Iterator[tuple[int, list[str]]]:
        """Each record's line, and its cells under the headings at these places."""
        names = [self.headings[place] for place in places]
        for line, values in self._records:
            yield line, [values.get(name, "").strip() for name in names]
