"""Positions of The Three Little Pigs, written briefly."""

import random

from arena_bots.turn import Turn
from arena_games.game import CHANCE, OVER
from arena_games.match import Match
from arena_games.three_little_pigs import MATERIALS, PARTS, House, Player, ThreeLittlePigs, Tile
from arena_games.three_little_pigs.pieces import PILE_NUMBER
from arena_games.three_little_pigs.scoring import rescored

_MATERIALS = {material[0]: material for material in MATERIALS}
_PARTS = {part[0].upper(): part for part in PARTS}

#: Every table size under both scorings, then each other option.
SETUPS = [
    (players, {"advanced": advanced}) for players in (2, 3, 4, 5) for advanced in (False, True)
]
SETUPS += [(3, {"pots": [0, 1, 2, 3, 4, 3, 2, 1, 0], "piles_to_end": 7}), (2, {"max_turns": 5})]


def house(text):
    """ "sD wW* bR" is a straw door, a wood window with a flower pot, and a brick roof."""
    return House(tuple(Tile(_MATERIALS[t[0]], _PARTS[t[1]], "*" in t) for t in text.split()))


class Position:
    """Seat 0 is about to roll. There is a list of houses for each seat.

    `piles` gives some piles from the top, {"sD": "10"}; the rest are "0001".
    """

    def __init__(self, *estates, piles=None, **options):
        self.game = game = ThreeLittlePigs(len(estates), options)
        self.match = Match(game, None)
        self.play("piles" + " 0001" * 9)
        view = self.view
        shown = list(view.piles)
        stacks = list(self.match.state.village.stacks)
        for name, stack in (piles or {}).items():
            number = PILE_NUMBER[_MATERIALS[name[0]], _PARTS[name[1]]]
            stacks[number] = stack
            shown[number] = shown[number]._replace(
                tiles_left=len(stack), pots_left=stack.count("1"), top_has_pot=stack[:1] == "1"
            )
        players = [Player(tuple(map(house, estate))) for estate in estates]
        for seat in range(len(players)):
            players = rescored(players, seat, view.options.advanced)
        state = self.match.state
        village = state.village._replace(piles=tuple(shown), players=players, stacks=tuple(stacks))
        self.match.state = state._replace(village=village)

    def play(self, *texts):
        for text in texts:
            self.match.play_text(None if self.match.seat == CHANCE else self.match.seat, text)
        return self

    def keep(self, faces):
        return self.play(f"roll {faces}", "stop")

    def houses(self, seat):
        return list(self.view.players[seat].houses)

    @property
    def view(self):
        return self.match.view(0)

    @property
    def legal(self):
        return list(self.match.legal_actions)

    @property
    def turn(self):
        return Turn.at(self.game, self.match.state)

    @property
    def result(self):
        return self.game.result(self.match.state)


def random_states(game, seed):
    """Each position of a random match with the action played in it; at the end, with None."""
    rng, state = random.Random(seed), game.start()
    while (seat := game.actor(state)) != OVER:
        if seat == CHANCE:
            action = game.sample_chance(state, rng)
        else:
            action = rng.choice(game.legal_actions(state))
        yield state, action
        state = game.apply(state, action)
    yield state, None
