"""Reads actions from text, and puts actions and positions into words."""

import re

from arena_games.game import MalformedActionError
from arena_games.hanamikoji.actions import COMPETE, DISCARD, GIFT, SECRET, Action, Deal, Kind
from arena_games.hanamikoji.cards import digits, without
from arena_games.hanamikoji.position_text import geisha_rows, heading, own_cards, unused_kinds
from arena_games.hanamikoji.rules import State, start_round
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
    return str(view)


def describe_state(state: State) -> str:
    removed = "none" if state.removed is None else state.removed
    return "\n".join(
        [
            heading(state.round, state.actor, state.offer),
            *geisha_rows([side.placed for side in state.sides], state.favour),
            *(
                f"seat {seat}: {own_cards(side.hand, side.secret, side.discards)}"
                f"; {unused_kinds(side.unused)}"
                for seat, side in enumerate(state.sides)
            ),
            f"pile: {digits(state.pile) or 'empty'}; removed: {removed}",
        ]
    )
