"""A stored match as text: whole, or as one seat saw it."""

from collections.abc import Iterator
from textwrap import indent

from arena_games.game import IllegalActionError, MalformedActionError
from arena_games.match import replay
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.model.match import StoredMatch

_MARGIN = " " * 8


def transcript(stored: StoredMatch, viewer: int | None, positions: bool) -> Iterator[str]:
    """With `positions`, the position is shown before each decision (of the viewer, if any)."""
    game, record = stored.conditions.rules(), stored.record
    names = [bot.name for bot in stored.bots]
    if viewer is not None and not 0 <= viewer < len(names):
        raise InputError(f"match {stored.id} has seats 0 to {len(names) - 1}, not {viewer}")
    seen_by = "" if viewer is None else f", as seat {viewer} saw it"
    yield f"Match {stored.id} on {stored.conditions.board}{seen_by}"
    yield ", ".join(f"seat {seat}: {name}" for seat, name in enumerate(names)) + "\n"

    def position(state: object) -> str:
        if viewer is None:
            return "\n" + indent(game.describe_state(state), _MARGIN) + "\n"
        return "\n" + indent(game.describe_view(game.view(state, viewer)), _MARGIN) + "\n"

    try:
        for place, match in enumerate(replay(game, record)):
            for fault in record.faults:
                if fault.move == place:
                    shown = viewer in (None, fault.seat)
                    detail = f": {fault.message}" if shown else ""
                    yield f"{place:5}  {names[fault.seat]} faults ({fault.kind}){detail}"
                    if shown and fault.log:
                        yield indent(fault.log, f"{_MARGIN}| ")
            if place == len(record.moves):
                yield position(match.state)
                break
            seat, text = record.moves[place]
            if positions and seat is not None and viewer in (None, seat):
                yield position(match.state)
            words = game.narrate(match.state, game.parse_action(text), viewer)
            if seat is not None:
                standing_in = any(fault.seat == seat for fault in match.faults)
                words = f"{'the stand-in for ' * standing_in}{names[seat]} {words}"
            # The action's own text may hold cards that the viewer did not see.
            known = viewer is None or viewer == seat
            yield f"{place:5}  {words}" + (f"  [{text}]" if known else "")
    except (IllegalActionError, MalformedActionError) as error:
        raise ArenaError(f"match {stored.id} is damaged: {error}") from error
    for seat in sorted(range(len(names)), key=record.ranks.__getitem__):
        score = "" if record.scores is None else f", score {record.scores[seat]}"
        yield f"Rank {record.ranks[seat]}: {names[seat]} (seat {seat}){score}"
