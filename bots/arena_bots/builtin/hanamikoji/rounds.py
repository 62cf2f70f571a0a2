"""Many rounds played in step, a column of one array each: the rules again, for numpy."""

from __future__ import annotations

from itertools import product

import numpy as np

from arena_bots.builtin.hanamikoji import choices
from arena_bots.builtin.hanamikoji.choices import NUMBERS, PASS, Array, Choice
from arena_games.hanamikoji import CHARM, DECK, GEISHAS, Kind, View
from arena_games.hanamikoji.cards import counted
from arena_games.hanamikoji.rules import ALL_ACTIONS, WINNING_CHARM, WINNING_GEISHAS

#: Each of the eight turns is a play and then an answer, which is `PASS` if nothing was offered.
STEPS = 16
COPIES = np.array(CHARM, np.int16)[:, None]

_ROWS = 95
_DECK = np.array(DECK)
_COPY_NUMBERS = np.array([copy for copies in CHARM for copy in range(copies)])[:, None]
_GEISHAS = np.array(GEISHAS)[:, None]

#: Every position of the markers, a column each: 1 for side 0, -1 for side 1, 0 for neither.
MARKERS = np.array(list(product((-1, 0, 1), repeat=len(GEISHAS)))).T


def marker_numbers(markers: Array) -> Array:
    """The columns of `MARKERS` that hold these."""
    numbers: Array = 3 ** np.arange(len(GEISHAS))[::-1] @ (markers + 1)
    return numbers


def _standing(held: Array) -> tuple[Array, Array]:
    charm, geishas = (held * COPIES).sum(0), held.sum(0)
    wins = (charm >= WINNING_CHARM) | (geishas >= WINNING_GEISHAS)
    return wins, 1000 * (charm >= WINNING_CHARM) + 100 * geishas + charm


(_FIRST_WINS, _FIRST), (_SECOND_WINS, _SECOND) = _standing(MARKERS > 0), _standing(MARKERS < 0)
#: By markers: whether they end the match, and side 0's result (1, 0 or -1) if it does end.
DECISIVE = _FIRST_WINS | _SECOND_WINS
RESULTS = np.sign(_FIRST - _SECOND)


class Rounds:
    """Many rounds at the same step, a column each.

    Side 0 starts the round. Cards are counts, indexed [side, geisha, column].
    """

    def __init__(self, cells: Array, step: int) -> None:
        self.cells, self.step = cells, step
        self.size: int = cells.shape[1]
        #: `shown` is all that a side has put into offers.
        self.hands, self.secrets, self.discards, self.placed, self.shown = cells[:70].reshape(
            5, 2, len(GEISHAS), -1
        )
        self.unused = cells[70:78].reshape(2, len(ALL_ACTIONS), -1)
        #: The card drawn on each turn.
        self.draws = cells[78:86]
        self.markers = cells[86:93]
        #: The play that awaits an answer, or `PASS`; and whether no round may follow this one.
        self.offer, self.is_last = cells[93:]

    @classmethod
    def dealt(cls, markers: Array, is_last: Array, rng: np.random.Generator) -> Rounds:
        rounds = cls(np.zeros((_ROWS, len(is_last)), np.int16), 0)
        rounds.markers[:], rounds.is_last[:], rounds.unused[:] = markers, is_last, 1
        cards = _DECK[rng.random((len(DECK), rounds.size)).argsort(0)]
        rounds.draws[:] = cards[:8]
        rounds.hands[:] = count_cards(cards[8:14]), count_cards(cards[14:20])
        rounds._draw()
        return rounds

    @classmethod
    def seen_in(cls, view: View) -> Rounds:
        """The round as one column, for the seat to move. What it cannot see is left empty."""
        turn = 7 - view.pile_size
        rounds = cls(np.zeros((_ROWS, 1), np.int16), 2 * turn + bool(view.offer))
        us, them = rounds.side, 1 - rounds.side
        rounds.hands[us, :, 0] = counted(view.hand)
        rounds.secrets[us, :, 0] = counted(() if view.secret is None else (view.secret,))
        rounds.discards[us, :, 0] = counted(view.discards)
        rounds.placed[us, :, 0], rounds.placed[them, :, 0] = view.placed, view.opponent_placed
        for side, unused in (us, view.unused), (them, view.opponent_unused):
            rounds.unused[side, :, 0] = [kind in unused for kind in ALL_ACTIONS]
        for event in view.this_round:
            if event.kind in (Kind.GIFT, Kind.COMPETE):
                rounds.shown[us if event.seat == view.seat else them, :, 0] += counted(event.cards)
        starter = (view.round - 1) % 2
        rounds.markers[:, 0] = [0 if s is None else 1 if s == starter else -1 for s in view.favour]
        rounds.offer[0], rounds.is_last[0] = (
            NUMBERS[Choice(view.offer)],
            view.round == view.max_rounds,
        )
        return rounds

    @property
    def side(self) -> int:
        """The side that chooses at this step."""
        return (self.step + 1) // 2 % 2

    @property
    def answering(self) -> bool:
        return self.step % 2 == 1

    @property
    def next_turn(self) -> int:
        """The first turn whose card is still in the pile."""
        return self.step // 2 + 1

    def columns(self, columns: Array) -> Rounds:
        """A copy of these columns, which may repeat."""
        return Rounds(self.cells.take(columns, 1), self.step)

    def options(self) -> tuple[Array, Array]:
        """Every legal choice, as its column (ascending) and its number."""
        if self.answering:
            answers = choices.ANSWERS[self.offer]
            return (answers >= 0).nonzero()[0], answers[answers >= 0]
        lacking = ~choices.resource_bits(self.hands[self.side], self.unused[self.side])
        legal = np.flatnonzero(lacking[:, None] & choices.NEEDED == 0)
        return np.divmod(legal, len(choices.NEEDED))

    def advance(self, chosen: Array) -> None:
        side = self.side
        if self.answering:
            self.placed[side] += choices.TAKEN.take(chosen, 1)
            self.placed[1 - side] += choices.LEFT.take(chosen, 1)
            self.offer[:] = PASS
        else:
            spent, used = choices.SPENT.take(chosen, 1), choices.USED.take(chosen, 1)
            secret, discard, gift, compete = used
            self.hands[side] -= spent
            self.unused[side] -= used
            self.secrets[side] += spent * secret
            self.discards[side] += spent * discard
            self.shown[side] += spent * (gift + compete)
            self.offer[:] = chosen * (gift + compete)
        self.step += 1
        if not self.answering and self.step < STEPS:
            self._draw()

    def _draw(self) -> None:
        self.hands[self.side] += self.draws[self.step // 2] == _GEISHAS

    def unseen(self) -> Array:
        """The cards that the choosing side cannot see."""
        us = self.side
        own = self.hands[us] + self.secrets[us] + self.discards[us]
        unseen: Array = COPIES - own - self.shown[0] - self.shown[1]
        return unseen

    def redeal(self, rng: np.random.Generator) -> None:
        """Shuffles all that the choosing side cannot see."""
        them, pile = 1 - self.side, 8 - self.next_turn
        is_seen = self.unseen()[_DECK] <= _COPY_NUMBERS
        cards = _DECK[(rng.random(is_seen.shape, np.float32) + 2 * is_seen).argsort(0)]
        self.draws[self.next_turn :] = cards[:pile]
        # With a card as a 1 in its geisha's four bits, a run of cards is a difference of two sums.
        sums = (1 << 4 * cards[pile:]).cumsum(0)
        secret_end = 1 - self.unused[them, 0]  # The first card is the removed one.
        discards_end = secret_end + 2 * (1 - self.unused[them, 1])
        hand_end = len(DECK) - is_seen.sum(0) - pile - 1
        ends = np.stack([0 * hand_end, secret_end, discards_end, hand_end])
        runs = np.diff(np.take_along_axis(sums, ends, 0), axis=0)
        self.secrets[them], self.discards[them], self.hands[them] = (
            runs[:, None] >> 4 * _GEISHAS & 15
        )

    def scored_markers(self) -> Array:
        cards = self.placed + self.secrets
        markers: Array = np.sign(2 * (cards[0] - cards[1]) + self.markers)
        return markers

    def results(self, prospects: Array) -> Array:
        """Side 0's result once the round is over, given what markers are worth to a starter."""
        markers = self.scored_markers()
        numbers = marker_numbers(markers)
        ends = DECISIVE[numbers] | (self.is_last > 0)
        return np.where(ends, RESULTS[numbers], -prospects[marker_numbers(-markers)])


def count_cards(cards: Array) -> Array:
    """Turns cards [place, column] into counts [geisha, column]."""
    counts: Array = (cards[:, None] == _GEISHAS).sum(0, np.int16)
    return counts
