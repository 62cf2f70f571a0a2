"""What the scoring of a round did, and why a match was won, in words."""

from collections.abc import Iterator, Sequence

from arena_games.drawing import ScorePart, in_words, listed
from arena_games.game import CHANCE
from arena_games.hanamikoji.actions import REVEAL, Event
from arena_games.hanamikoji.cards import CHARM, GEISHAS, NAMES, Cards, Favour
from arena_games.hanamikoji.drawing_words import spoken
from arena_games.hanamikoji.rules import WINNING_CHARM, WINNING_GEISHAS, charm_of
from arena_games.hanamikoji.view import View


def turned_up(history: Sequence[Event], seat: int) -> Cards:
    """The seat's secret, if the last thing that happened was a round's scoring."""
    return next((e.cards for e in history[-2:] if e.kind is REVEAL and e.seat == seat), ())


def tell_scoring(view: View, names: Sequence[str]) -> Iterator[str]:
    """Tells the round that has just been scored."""
    secrets = (f"{spoken(turned_up(view.history, seat))} for {names[seat]}" for seat in (0, 1))
    yield f"The secrets are turned up: {', '.join(secrets)}."
    placed = {view.seat: view.placed, view.opponent: view.opponent_placed}
    for seat in (0, 1):
        own, other = placed[seat], placed[1 - seat]
        won = [f"{NAMES[g]} ({own[g]}\N{EN DASH}{other[g]})" for g in GEISHAS if own[g] > other[g]]
        if won:
            yield f"{listed(won)} {'go' if len(won) > 1 else 'goes'} to {names[seat]}."
    tied = [g for g in GEISHAS if view.placed[g] == view.opponent_placed[g]]
    for holder, name in ((0, names[0]), (1, names[1]), (None, "nobody")):
        if staying := [NAMES[geisha] for geisha in tied if view.favour[geisha] == holder]:
            yield f"On a tie, {listed(staying)} {'stay' if staying[1:] else 'stays'} with {name}."
    if view.actor == CHANCE:
        yield "Nobody has four geishas or 11 charm, so another round is played."


def why_first(view: View) -> str:
    (charm, geishas), (other_charm, other_geishas) = sorted(
        ((charm_of(view.favour, seat), view.favour.count(seat)) for seat in (0, 1)),
        key=lambda standing: (standing[0] >= WINNING_CHARM, standing[1], standing[0]),
        reverse=True,
    )
    if charm >= WINNING_CHARM:
        beaten = other_geishas >= WINNING_GEISHAS
        return f"with {charm} charm" + f", which beats {in_words(other_geishas)} geishas" * beaten
    if geishas >= WINNING_GEISHAS:
        puzzling = charm <= other_charm
        return f"with {in_words(geishas)} geishas" + ", as nobody has 11 charm" * puzzling
    if geishas > other_geishas:
        return f"at the round limit with more geishas, {geishas} to {other_geishas}"
    if charm > other_charm:
        return f"at the round limit with as many geishas but more charm, {charm} to {other_charm}"
    return "at the round limit with equal geishas and equal charm"


def charm_parts(favour: Favour, seat: int) -> list[ScorePart]:
    return [ScorePart(CHARM[geisha], NAMES[geisha]) for geisha in GEISHAS if favour[geisha] == seat]
