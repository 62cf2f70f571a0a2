"""Checks a stored match against the rules."""

from arena_games.game import AnyGame, IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_games.record import Record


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
