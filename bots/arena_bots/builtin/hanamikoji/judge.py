"""The judge: `expert` picks the best action, and fresh playouts measure what another gives up."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from arena_bots.builtin.hanamikoji.choices import NUMBERS, Array, Choice
from arena_bots.builtin.hanamikoji.expert import BOT, choose
from arena_bots.builtin.hanamikoji.playouts import guess_cards, play_out
from arena_bots.builtin.hanamikoji.policy import Model, Policy
from arena_bots.builtin.hanamikoji.rounds import STEPS, Rounds
from arena_bots.judge import Judge, Verdict, measured
from arena_bots.turn import Turn
from arena_games.hanamikoji import Action, View

_GUESSES_A_BATCH = 96
#: Where the opponent's play says much, a few deals of a smaller pool would be guessed again and
#: again, and a cost would be far less sure than its error says.
_DEALS_A_GUESS = 16
#: Batches times the steps left in the round. Early playouts are long, so there are fewer.
_EFFORT, _MOST_BATCHES = 32, 8
#: For the chance of winning alone, which is only drawn.
_CHANCE_BATCHES = 2
#: A cost with this error needs no more playouts.
_PRECISION = 0.03
_TURNS = ("first", "second", "third", "last")

_model = cache(Model.load)


def verdict(turn: Turn[View, Action], played: Action) -> Verdict:
    best = choose(turn, _model(), BOT.effort)
    if best == played:
        return Verdict(best, float(np.mean(list(islice(playouts(turn, [best]), _CHANCE_BATCHES)))))
    wins, steps_left = np.zeros((2, 0)), STEPS - Rounds.seen_in(turn.observation).step
    for batch in islice(playouts(turn, [best, played]), min(_EFFORT // steps_left, _MOST_BATCHES)):
        wins = np.hstack([wins, batch])
        found = measured(best, wins[0].tolist(), wins[1].tolist())
        if found.error < _PRECISION:
            break
    return found


def playouts(turn: Turn[View, Action], actions: list[Action]) -> Iterator[Array]:
    """Batches of the seat's shares of the win [action, guess]. The network plays both sides."""
    model, view = _model(), turn.observation
    rng = np.random.default_rng(turn.rng.getrandbits(64))
    seen = Rounds.seen_in(view)
    policy = Policy(model, seen)
    options = np.array([NUMBERS[Choice(action, view.offer)] for action in actions])
    while True:
        guesses = guess_cards(seen, policy, _GUESSES_A_BATCH, rng, _DEALS_A_GUESS)
        yield (play_out(model, guesses, options, rng) + 1) / 2


def phase(view: View) -> str:
    """Names each side's turn of the round. An answer belongs to the turn of the offer."""
    return f"{_TURNS[-1 - view.pile_size // 2]} turn of a round"


JUDGE = Judge(verdict, phase)
