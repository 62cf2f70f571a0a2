"""What one seat knows, and the states that agree with it."""

from typing import NamedTuple

from arena_games.chance import Luck, shuffled
from arena_games.hanamikoji.actions import DEAL, DISCARD, REVEAL, SECRET, TAKE, Action, Event, Kind
from arena_games.hanamikoji.cards import CHARM, GEISHAS, Cards, Counts, Favour, counted
from arena_games.hanamikoji.position_text import (
    geisha_rows,
    heading,
    number_of_cards,
    own_cards,
    unused_kinds,
)
from arena_games.hanamikoji.rules import Side, State, build, charm_of

_PILE_DEALT = 8


class View(NamedTuple):
    """The match as one seat sees it. A card is the number of its geisha, 0 to 6."""

    seat: int
    #: The seat that must decide, `CHANCE` between rounds, or `OVER`.
    actor: int
    #: From 1. Seat 0 starts the odd rounds.
    round: int
    max_rounds: int
    pile_size: int
    opponent_hand_size: int
    #: Which of the four actions the seat has yet to use this round.
    unused: tuple[Kind, ...]
    opponent_unused: tuple[Kind, ...]
    #: Ascending, with the card just drawn.
    hand: Cards
    #: The seat's face-down card. Scoring moves it to `placed`.
    secret: int | None
    discards: Cards
    #: The gift or competition from which the actor must take.
    offer: Action | None
    #: For each geisha, the number of her cards face up on the seat's side.
    placed: Counts
    opponent_placed: Counts
    #: For each geisha, the seat that holds her marker, or None.
    favour: Favour
    #: Every public event of the match, oldest first.
    history: tuple[Event, ...]
    #: The cards that the seat has drawn from the pile this round, in order.
    drawn: Cards = ()

    @property
    def opponent(self) -> int:
        return 1 - self.seat

    @property
    def score(self) -> int:
        """The charm of the markers that the seat holds."""
        return charm_of(self.favour, self.seat)

    @property
    def opponent_score(self) -> int:
        return charm_of(self.favour, self.opponent)

    @property
    def secured(self) -> Counts:
        """The cards that will count for the seat, by geisha: `placed` and the secret."""
        return self.placed if self.secret is None else counted((self.secret,), self.placed)

    @property
    def unseen(self) -> Cards:
        """The cards in the pile, removed, or in the opponent's hand, secret and discards."""
        if not self.round:
            return ()
        offered = self.offer.cards if self.offer else ()
        ours = counted(self.hand + self.discards + offered, self.secured)
        cards: list[int] = []
        for geisha in GEISHAS:
            cards += [geisha] * (CHARM[geisha] - ours[geisha] - self.opponent_placed[geisha])
        return tuple(cards)

    @property
    def this_round(self) -> tuple[Event, ...]:
        """The events since the last deal."""
        start = len(self.history)
        while start and self.history[start - 1].kind is not DEAL:
            start -= 1
        return self.history[start:]

    def __str__(self) -> str:
        placed = [self.placed, self.opponent_placed]
        hidden = f"{number_of_cards(self.opponent_hand_size)} in hand"
        sides = [
            f"seat {self.seat} (you): {own_cards(self.hand, self.secret, self.discards)}"
            f"; {unused_kinds(self.unused)}",
            f"seat {self.opponent}: {hidden}; {unused_kinds(self.opponent_unused)}",
        ]
        order = -1 if self.seat else 1
        return "\n".join(
            [
                heading(self.round, self.actor, self.offer),
                *geisha_rows(placed[::order], self.favour),
                *sides[::order],
                f"pile: {number_of_cards(self.pile_size)}",
            ]
        )


def view_of(state: State, seat: int, max_rounds: int) -> View:
    actor, round_number, sides, pile, _, offer, favour, history, drawn = state
    hand, secret, discards, placed, unused = sides[seat]
    opponent = sides[1 - seat]
    view: View = build(
        View,
        (
            seat,
            actor,
            round_number,
            max_rounds,
            len(pile),
            len(opponent.hand),
            unused,
            opponent.unused,
            hand,
            secret,
            discards,
            offer,
            placed,
            opponent.placed,
            favour,
            history,
            drawn[seat],
        ),
    )
    return view


def sample_state(view: View, luck: Luck) -> State:
    """Deals the unseen cards at random among the places that the seat cannot see."""
    if not view.round:
        return State()
    cards = shuffled(view.unseen, luck)
    removed = cards.pop()
    has_secret = view.actor >= 0 and SECRET not in view.opponent_unused
    secret = cards.pop() if has_secret else None
    discards = () if DISCARD in view.opponent_unused else sorted((cards.pop(), cards.pop()))
    pile, hand = tuple(cards[: view.pile_size]), cards[view.pile_size :]
    theirs = Side(
        tuple(sorted(hand)), secret, tuple(discards), view.opponent_placed, view.opponent_unused
    )
    ours = Side(view.hand, view.secret, view.discards, view.placed, view.unused)
    sides = (theirs, ours) if view.seat else (ours, theirs)
    their_draws = _guess_draws(view, theirs, hand)
    drawn = (their_draws, view.drawn) if view.seat else (view.drawn, their_draws)
    return State(
        view.actor, view.round, sides, pile, removed, view.offer, view.favour, view.history, drawn
    )


def _guess_draws(view: View, theirs: Side, hand: list[int]) -> Cards:
    """Takes the opponent to have got its cards in the order that it spends them, which is always
    possible. Its draws bear on no rule, so the guess uses up no luck.
    """
    has_started = view.seat == view.round % 2
    count = (_PILE_DEALT - view.pile_size + has_started) // 2
    cards: Cards = tuple(hand)
    secret: Cards = () if theirs.secret is None else (theirs.secret,)
    for event in reversed(view.history):
        if len(cards) >= count:
            break
        if event.seat == view.seat or (kind := event.kind) is TAKE:
            continue
        if kind is REVEAL:
            secret = event.cards
        elif kind is SECRET:
            cards = secret + cards
        else:
            cards = (theirs.discards if kind is DISCARD else event.cards) + cards
    return cards[-count:] if count else ()
