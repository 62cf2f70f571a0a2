"""The rules, as pure functions of a `State`."""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any, Final, NamedTuple

from arena_games.chance import Luck, shuffled
from arena_games.game import CHANCE, OVER, Result, rank_by
from arena_games.hanamikoji.actions import (
    CARDS_SPENT,
    COMPETE,
    DEAL,
    DISCARD,
    REVEAL,
    SECRET,
    TAKE,
    Action,
    Deal,
    Event,
    Kind,
)
from arena_games.hanamikoji.cards import (
    CHARM,
    DECK,
    GEISHAS,
    NO_CARDS,
    Cards,
    Counts,
    Favour,
    counted,
    without,
)

WINNING_CHARM: Final = 11
WINNING_GEISHAS: Final = 4
ALL_ACTIONS: Final = tuple(CARDS_SPENT)

#: `build(Side, fields)` is `Side(*fields)` in half the time. For code that runs at every decision.
build: Callable[[type, tuple[Any, ...]], Any] = tuple.__new__


class Side(NamedTuple):
    """One seat's cards in this round."""

    hand: Cards = ()
    #: Scoring moves it to `placed`.
    secret: int | None = None
    discards: Cards = ()
    #: Face up, by geisha.
    placed: Counts = NO_CARDS
    unused: tuple[Kind, ...] = ALL_ACTIONS


class State(NamedTuple):
    """The whole position. Of earlier rounds it keeps only what both seats saw.

    `drawn` is there for the views. No rule depends on it, so it takes no part in equality: a
    position is the same one in whatever order its cards came.
    """

    #: A seat, `CHANCE` or `OVER`. A seat whose turn it is has already drawn its card.
    actor: int = CHANCE
    #: From 1. It is 0 before the first deal.
    round: int = 0
    sides: tuple[Side, Side] = (Side(), Side())
    #: From the top.
    pile: Cards = ()
    removed: int | None = None
    #: The gift or competition from which the actor must take.
    offer: Action | None = None
    favour: Favour = (None,) * len(GEISHAS)
    history: tuple[Event, ...] = ()
    #: By seat, the cards that it has drawn from the pile this round, in order.
    drawn: tuple[Cards, Cards] = ((), ())

    def __eq__(self, other: object) -> bool:
        return self[:-1] == (other[:-1] if isinstance(other, State) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self[:-1])


def shuffle_and_deal(luck: Luck) -> Deal:
    cards = shuffled(DECK, luck)
    return Deal(cards[0], (tuple(sorted(cards[1:7])), tuple(sorted(cards[7:13]))), (*cards[13:],))


def is_whole_deck(deal: Deal) -> bool:
    first, second = deal.hands
    return (
        len(first) == len(second) == 6
        and all(list(hand) == sorted(hand) for hand in deal.hands)
        and tuple(sorted((deal.removed, *first, *second, *deal.pile))) == DECK
    )


@cache
def turn_actions(hand: Cards, unused: tuple[Kind, ...]) -> tuple[Action, ...]:
    """All that a seat can do with this hand, sorted by kind and then by cards."""
    return sum((_actions_of_kind(hand, kind) for kind in unused), ())


@cache
def _actions_of_kind(hand: Cards, kind: Kind) -> tuple[Action, ...]:
    choices = set(combinations(hand, CARDS_SPENT[kind]))
    if kind is COMPETE:
        # The lowest card is paired with each of the others in turn.
        choices = {
            min(pair + rest, rest + pair)
            for a, b, c, d in choices
            for pair, rest in (((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c)))
        }
    return tuple([Action(kind, cards) for cards in sorted(choices)])


@cache
def takes(offer: Action) -> tuple[Action, ...]:
    """The answers to a gift or a competition, in the order of its `splits`."""
    return tuple(Action(TAKE, taken) for taken, _ in offer.splits)


def start_round(state: State, deal: Deal) -> State:
    starter = state.round % 2
    hands = list(deal.hands)
    hands[starter] = tuple(sorted((*hands[starter], deal.pile[0])))
    return State(
        starter,
        state.round + 1,
        (Side(hands[0]), Side(hands[1])),
        deal.pile[1:],
        deal.removed,
        None,
        state.favour,
        (*state.history, Event(starter, DEAL)),
        ((), deal.pile[:1]) if starter else (deal.pile[:1], ()),
    )


def play(state: State, action: Action, max_rounds: int) -> State:
    """Applies a seat's action and all that follows by itself: the next draw, or scoring."""
    seat, round_number, sides, pile, removed, offer, favour, history, drawn = state
    history += (action.events[seat],)
    kind, cards = action.kind, action.cards

    # `waiting` is the side whose turn this is or was; the seat `actor` decides next.
    if offer is None:
        hand, secret, discards, placed, unused = sides[seat]
        if kind is SECRET:
            secret = cards[0]
        elif kind is DISCARD:
            discards = cards
        else:
            offer = action
        hand, unused = without(hand, cards), _after_using(unused, kind)
        waiting = build(Side, (hand, secret, discards, placed, unused))
        actor = 1 - seat
        hand, secret, discards, placed, unused = sides[actor]
    else:
        hand, secret, discards, placed, unused = sides[1 - seat]
        placed = counted(_left_to_giver(offer, action), placed)
        waiting = build(Side, (hand, secret, discards, placed, unused))
        actor, offer = seat, None
        hand, secret, discards, placed, unused = sides[actor]
        placed = counted(cards, placed)

    round_is_over = offer is None and not pile
    if offer is None and pile:
        drawn = (drawn[0], drawn[1] + pile[:1]) if actor else (drawn[0] + pile[:1], drawn[1])
        hand, pile = _after_drawing(hand, pile[0]), pile[1:]
    acting = build(Side, (hand, secret, discards, placed, unused))
    sides = (waiting, acting) if actor else (acting, waiting)
    state = build(State, (actor, round_number, sides, pile, removed, offer, favour, history, drawn))
    return _score_round(state, max_rounds) if round_is_over else state


@cache
def _after_using(unused: tuple[Kind, ...], kind: Kind) -> tuple[Kind, ...]:
    return tuple(other for other in unused if other is not kind)


@cache
def _after_drawing(hand: Cards, card: int) -> Cards:
    return tuple(sorted((*hand, card)))


@cache
def _left_to_giver(offer: Action, take: Action) -> Cards:
    return without(offer.cards, take.cards)


def _score_round(state: State, max_rounds: int) -> State:
    history, sides = state.history, []
    for seat, (_, secret, discards, placed, _) in enumerate(state.sides):
        assert secret is not None
        history += (Event(seat, REVEAL, (secret,)),)
        sides.append(build(Side, ((), None, discards, counted((secret,), placed), ())))
    first, second = sides
    favour = favour_after(state.favour, first.placed, second.placed)
    actor = OVER if _is_won(favour) or state.round >= max_rounds else CHANCE
    return State(
        actor, state.round, (first, second), (), state.removed, None, favour, history, state.drawn
    )


def favour_after(favour: Favour, first: Counts, second: Counts) -> Favour:
    """Where scoring leaves the markers, given the cards of seat 0 and of seat 1."""
    return tuple(
        [
            0 if ours > theirs else 1 if theirs > ours else holder
            for holder, ours, theirs in zip(favour, first, second, strict=True)
        ]
    )


def charm_of(favour: Favour, seat: int) -> int:
    return sum(charm for charm, holder in zip(CHARM, favour, strict=True) if holder == seat)


@cache
def _is_won(favour: Favour) -> bool:
    return any(
        charm_of(favour, seat) >= WINNING_CHARM or favour.count(seat) >= WINNING_GEISHAS
        for seat in (0, 1)
    )


@cache
def result_of(favour: Favour) -> Result:
    """Ranks the seats. Winning charm beats any number of geishas; short of it, they count first."""
    charms = charm_of(favour, 0), charm_of(favour, 1)
    standings = [
        (charm >= WINNING_CHARM, favour.count(seat), charm) for seat, charm in enumerate(charms)
    ]
    return Result(rank_by(standings), charms)
