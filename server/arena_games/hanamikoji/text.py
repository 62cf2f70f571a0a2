"""Actions from text, and actions and positions in words."""

import re
from collections.abc import Iterable, Sequence

from arena_games.game import CHANCE, OVER, MalformedActionError
from arena_games.hanamikoji.actions import COMPETE, DISCARD, GIFT, SECRET, Action, Deal, Kind
from arena_games.hanamikoji.cards import CHARM, GEISHAS, Cards, Counts, Favour, digits, without
from arena_games.hanamikoji.rules import State, charm_of, start_round
from arena_games.hanamikoji.view import View

_DEAL = re.compile(r"deal ([0-6]) ([0-6]{6}) ([0-6]{6}) ([0-6]{8})")


def parse_action(text: str) -> Action | Deal:
    if deal := _DEAL.fullmatch(text):
        [removed], first, second, pile = (tuple(map(int, cards)) for cards in deal.groups())
        return Deal(removed, (first, second), pile)
    kind, _, cards = text.partition(" ")
    try:
        action = Action(Kind(kind), map(int, cards.replace("|", "")))
    except ValueError:
        raise MalformedActionError(f"{text!r} is not an action of Hanamikoji") from None
    if action.text != text:
        raise MalformedActionError(f"{text!r} must be written {action.text!r}")
    return action


def narrate(state: State, action: Action | Deal, viewer: int | None) -> str:
    if isinstance(action, Deal):
        return _narrate_deal(start_round(state, action), action, viewer)
    cards, visible = action.cards, viewer in (None, state.actor)
    if action.kind is SECRET:
        return f"keeps {digits(cards) if visible else 'a card'} as a secret"
    if action.kind is DISCARD:
        return f"discards {digits(cards) if visible else 'two cards'}"
    if action.kind is GIFT:
        return f"offers a gift of {digits(cards)}"
    if action.kind is COMPETE:
        return f"offers a competition of {digits(cards[:2])} against {digits(cards[2:])}"
    assert state.offer is not None
    return f"takes {digits(cards)} and leaves {digits(without(state.offer.cards, cards))}"


def _narrate_deal(after: State, deal: Deal, viewer: int | None) -> str:
    if viewer is not None:
        hand = digits(after.sides[viewer].hand)
        return f"round {after.round} is dealt: seat {viewer} holds {hand}"
    first, second = map(digits, deal.hands)
    return (
        f"round {after.round} is dealt: seat 0 gets {first}, seat 1 gets {second}, "
        f"the pile is {digits(deal.pile)} and {deal.removed} is removed"
    )


def describe_view(view: View) -> str:
    placed = [view.placed, view.opponent_placed]
    hidden = f"{_number_of_cards(view.opponent_hand_size)} in hand"
    sides = [
        f"seat {view.seat} (you): {_own_cards(view.hand, view.secret, view.discards)}"
        f"; {_unused(view.unused)}",
        f"seat {view.opponent}: {hidden}; {_unused(view.opponent_unused)}",
    ]
    order = -1 if view.seat else 1
    return "\n".join(
        [
            _heading(view.round, view.actor, view.offer),
            *_geishas(placed[::order], view.favour),
            *sides[::order],
            f"pile: {_number_of_cards(view.pile_size)}",
        ]
    )


def describe_state(state: State) -> str:
    removed = "none" if state.removed is None else state.removed
    return "\n".join(
        [
            _heading(state.round, state.actor, state.offer),
            *_geishas([side.placed for side in state.sides], state.favour),
            *(
                f"seat {seat}: {_own_cards(side.hand, side.secret, side.discards)}"
                f"; {_unused(side.unused)}"
                for seat, side in enumerate(state.sides)
            ),
            f"pile: {digits(state.pile) or 'empty'}; removed: {removed}",
        ]
    )


def _heading(round_number: int, actor: int, offer: Action | None) -> str:
    if actor == OVER:
        return f"the match is over after round {round_number}"
    if actor == CHANCE:
        return f"round {round_number + 1} is to be dealt"
    task = f"take from {offer}" if offer else "play"
    return f"round {round_number}: seat {actor} to {task}"


def _geishas(placed: Sequence[Counts], favour: Favour) -> list[str]:
    def row(label: str, cells: Iterable[object]) -> str:
        return f"{label:<7}" + "".join(f" {cell!s:<2}" for cell in cells)

    rows = [row("geisha", GEISHAS).rstrip(), row("charm", CHARM).rstrip()]
    for seat, counts in enumerate(placed):
        cells = (f"{counts[g] or '.'}{'*' * (favour[g] == seat)}" for g in GEISHAS)
        standing = f"favour (*): {favour.count(seat)}, worth {charm_of(favour, seat)}"
        rows.append(f"{row(f'seat {seat}', cells)}  {standing}")
    return rows


def _own_cards(hand: Cards, secret: int | None, discards: Cards) -> str:
    parts = [f"hand {digits(hand) or 'empty'}"]
    if secret is not None:
        parts.append(f"secret {secret}")
    if discards:
        parts.append(f"discards {digits(discards)}")
    return ", ".join(parts)


def _unused(kinds: Sequence[Kind]) -> str:
    return f"unused: {', '.join(kinds) or 'none'}"


def _number_of_cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
