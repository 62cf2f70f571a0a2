"""How a finished match is told: who came first, by which rule, and what the scores are made of."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena_games.drawing import ScorePart, listed
from arena_games.game import AnyGame
from arena_games.record import FaultKind, Record

_FORFEITED_BY = {
    FaultKind.TIMEOUT: "ran out of time",
    FaultKind.CRASH: "crashed",
    FaultKind.ILLEGAL_MOVE: "made an illegal move",
    FaultKind.ERROR: "reported an error",
}


class Ending(NamedTuple):
    sentence: str
    #: By seat. A seat has none if the match was cut short, or if the game names none.
    parts: tuple[tuple[ScorePart, ...], ...]

    def sum_text(self, seat: int) -> str:
        """Writes a seat's parts as a sum: "2 for Ayane + 5 for Ruri"."""
        return " + ".join(f"{points} for {source}" for points, source in self.parts[seat])


def ending_of(
    game: AnyGame | None,
    state: Any,
    record: Record,
    names: Sequence[str],
    person: int | None = None,
) -> Ending:
    """Tells the end of a match, whose last position is `state`, with nothing that a seat may not
    know. Without a game it tells what the record does. The seat `person` is spoken to.
    """
    seats = range(len(names))
    first = [seat for seat in seats if record.ranks[seat] == 1]
    verb = "share first place" if len(first) > 1 else "win" if first == [person] else "wins"
    claim = f"{listed([names[seat] for seat in first])} {verb}"
    faults = listed([f"{names[fault.seat]} {_FORFEITED_BY[fault.kind]}" for fault in record.faults])
    parts: tuple[tuple[ScorePart, ...], ...] = ((),) * len(names)
    if record.scores is None:
        return Ending(f"{claim} by forfeit: {faults}.", parts)
    contenders = [seat for seat in seats if all(fault.seat != seat for fault in record.faults)]
    reason = None
    if game and (drawing := game.drawing()):
        view = game.view(state, 0)
        reason = drawing.tell_why_first(view, contenders)
        parts = tuple(tuple(drawing.score_parts(view, seat)) for seat in seats)
    reason = reason or _by_score(record.scores, first, contenders)
    sentence = f"{claim} {reason}".rstrip()
    return Ending(f"{sentence}; {faults} and so forfeited." if faults else f"{sentence}.", parts)


def _by_score(scores: Sequence[int], first: Sequence[int], contenders: Sequence[int]) -> str:
    """Gives the scores as the reason, if they alone bear the ranks out."""
    best, second, *_ = sorted((scores[seat] for seat in contenders), reverse=True)
    if [seat for seat in contenders if scores[seat] == best] != first:
        return ""
    if best == second:
        return f"with a score of {best} each"
    return f"with the highest score, {best} to {second}"
