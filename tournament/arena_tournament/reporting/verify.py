"""Checks stored matches against the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arena_games.game import AnyGame, IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_games.record import Record
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.stored_rules import RulesMissingError, stored_rules


class Verification:
    """Counts the matches that were checked, and those whose rules are not installed."""

    def __init__(self) -> None:
        self.checked = self.flawed = 0
        #: By the reason why.
        self.unchecked: Counter[str] = Counter()

    def flaws(self, matches: Iterable[StoredMatch]) -> Iterator[str]:
        """Checks the matches, and yields a line for each that is wrong."""
        conditions, game, reason = None, None, ""
        for match in matches:
            if match.conditions is not conditions:
                conditions = match.conditions
                try:
                    game = stored_rules(conditions)
                except RulesMissingError as error:
                    game, reason = None, str(error)
            if game is None:
                self.unchecked[reason] += 1
                continue
            self.checked += 1
            if flaw := flaw_in(game, match.record):
                self.flawed += 1
                yield f"match {match.id}: {flaw}"


def flaw_in(game: AnyGame, record: Record) -> str | None:
    """Replays a record, and says how it breaks the rules or misstates its result."""
    place = 0
    try:
        for match in replay(game, record):
            place = len(match.moves)
    except (IllegalActionError, MalformedActionError) as error:
        return f"move {place}: {error}"
    if not match.over:
        return "the moves stop before the match is over"
    replayed = match.record()
    for part in ("ranks", "scores", "faults"):
        stored, found = getattr(record, part), getattr(replayed, part)
        if stored != found:
            return f"the stored {part} are {stored}, but the moves give {found}"
    return None
