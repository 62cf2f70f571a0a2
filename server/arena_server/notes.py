"""What bots say of their moves, within the caps."""

from collections import Counter
from collections.abc import Sequence

from arena_games.messages import LONGEST_NOTE

#: For one seat in one match, in UTF-8.
MOST_NOTE_BYTES = 4096


def cleaned_note(text: str) -> str:
    """Makes a note one short line that is safe to print."""
    text = text[:LONGEST_NOTE]
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return text.strip()


class Notes:
    """A match's notes. One that no longer fits within its seat's cap is dropped."""

    def __init__(self) -> None:
        self._by_decision: dict[tuple[int, int], str] = {}
        self._bytes: Counter[int] = Counter()

    def add(self, seat: int, decision: int, text: str) -> None:
        """Keeps a note on the seat's decision of this number, from 0."""
        text = cleaned_note(text)
        size = self._bytes[seat] + len(text.encode())
        if text and size <= MOST_NOTE_BYTES:
            self._by_decision[seat, decision], self._bytes[seat] = text, size

    def by_move(self, moves: Sequence[tuple[int | None, str]]) -> dict[int, str]:
        """Returns the notes by their moves' places in the match's record."""
        notes, decisions = {}, Counter[int]()
        for place, (seat, _) in enumerate(moves):
            if seat is not None:
                if text := self._by_decision.get((seat, decisions[seat])):
                    notes[place] = text
                decisions[seat] += 1
        return notes
