"""Hanamikoji as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement

from arena_bots.training.encoding import Encoding, Part
from arena_games.hanamikoji import CHARM, GEISHAS, Action, Cards, Kind, View
from arena_games.hanamikoji.cards import counted, digits

_KINDS = (Kind.SECRET, Kind.DISCARD, Kind.GIFT, Kind.COMPETE)
_ROUNDS_AHEAD = 3


def _at_most(cards: int) -> list[int]:
    return [min(cards, copies) for copies in CHARM]


_PARTS = (
    Part("hand", CHARM),
    Part("secret", _at_most(1)),
    Part("discards", _at_most(2)),
    Part("placed", CHARM),
    Part("opponent_placed", CHARM),
    Part("unseen", CHARM),
    Part("favour", _at_most(1)),
    Part("opponent_favour", _at_most(1)),
    Part("gift", _at_most(3)),
    Part("first_pair", _at_most(2)),
    Part("second_pair", _at_most(2)),
    Part("unused", [1] * len(_KINDS)),
    Part("opponent_unused", [1] * len(_KINDS)),
    Part("pile_size", [7]),
    Part("opponent_hand_size", [7]),
    Part("to_move", [1]),
    Part("started_round", [1]),
    Part("rounds_left", [_ROUNDS_AHEAD]),
)


def _in_the_deck(cards: Cards) -> bool:
    return all(cards.count(geisha) <= CHARM[geisha] for geisha in cards)


def _choices(size: int) -> list[Cards]:
    return list(filter(_in_the_deck, combinations_with_replacement(GEISHAS, size)))


def _action_names() -> Iterator[str]:
    for kind, size in ((Kind.SECRET, 1), (Kind.DISCARD, 2), (Kind.GIFT, 3)):
        yield from (f"{kind} {digits(cards)}" for cards in _choices(size))
    for lower, higher in combinations_with_replacement(_choices(2), 2):
        if _in_the_deck(lower + higher):
            yield Action(Kind.COMPETE, lower + higher).text
    yield from (f"{Kind.TAKE} {digits(cards)}" for cards in _choices(1) + _choices(2))


class HanamikojiEncoding(Encoding[View, Action]):
    def __init__(self, players: int) -> None:
        super().__init__(_PARTS, list(_action_names()))

    def values(self, view: View) -> Mapping[str, Sequence[float]]:
        gift = view.offer.cards if view.offer and view.offer.kind is Kind.GIFT else ()
        pairs = view.offer.cards if view.offer and view.offer.kind is Kind.COMPETE else ()
        return {
            "hand": counted(view.hand),
            "secret": [geisha == view.secret for geisha in GEISHAS],
            "discards": counted(view.discards),
            "placed": view.placed,
            "opponent_placed": view.opponent_placed,
            "unseen": counted(view.unseen),
            "favour": [holder == view.seat for holder in view.favour],
            "opponent_favour": [holder == view.opponent for holder in view.favour],
            "gift": counted(gift),
            "first_pair": counted(pairs[:2]),
            "second_pair": counted(pairs[2:]),
            "unused": [kind in view.unused for kind in _KINDS],
            "opponent_unused": [kind in view.opponent_unused for kind in _KINDS],
            "pile_size": [view.pile_size],
            "opponent_hand_size": [view.opponent_hand_size],
            "to_move": [view.actor == view.seat],
            "started_round": [(view.round - 1) % 2 == view.seat],
            "rounds_left": [min(view.max_rounds - view.round, _ROUNDS_AHEAD)],
        }

    def action_name(self, view: View, action: Action) -> str:
        return action.text
