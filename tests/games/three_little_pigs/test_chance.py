import random
from collections import Counter
from itertools import product
from math import comb, prod

from arena_games.chance import KeyedLuck
from arena_games.match import Match
from arena_games.three_little_pigs import ThreeLittlePigs
from support.pigs import SETUPS, Position, random_states

BLACK = {"D": 2 / 6, "W": 2 / 6, "R": 1 / 6, "X": 1 / 6}
WHITE = {"D": 2 / 6, "W": 2 / 6, "R": 2 / 6}


def draws(game, state, count):
    place = game.chance_place(state)
    return [game.sample_chance(state, KeyedLuck(b"deal %d" % n, place)) for n in range(count)]


def assert_fits(outcomes, chances):
    """Pearson's test, at about one in a million by the Wilson-Hilferty approximation."""
    seen, freedom = Counter(outcomes), len(chances) - 1
    assert set(seen) <= set(chances)
    expected = {outcome: chance * seen.total() for outcome, chance in chances.items()}
    statistic = sum((seen[outcome] - mean) ** 2 / mean for outcome, mean in expected.items())
    spread = 2 / (9 * freedom)
    assert statistic < freedom * (1 - spread + 4.75 * spread**0.5) ** 3


def jointly(*dice):
    rows = product(*(die.items() for die in dice))
    return {"".join(face for face, _ in row): prod(chance for _, chance in row) for row in rows}


def test_the_five_dice_are_fair_and_independent():
    position = Position([], [])
    rolls = [action[5:] for action in draws(position.game, position.match.state, 20_000)]
    assert_fits(rolls, jointly(BLACK, BLACK, BLACK, WHITE, WHITE))


def test_a_reroll_throws_only_the_chosen_dice():
    position = Position([], []).play("roll XDWRD", "reroll 13")
    rolls = [action[5:] for action in draws(position.game, position.match.state, 5000)]
    assert_fits(rolls, jointly({"X": 1}, BLACK, {"W": 1}, WHITE, {"D": 1}))


def test_the_spinner():
    position = Position([], ["sD"]).play("roll XXDDD", "blow 1 0")
    spins = draws(position.game, position.match.state, 5000)
    assert_fits(spins, {"spin straw": 3 / 6, "spin wood": 2 / 6, "spin brick": 1 / 6})


def test_piles_are_shuffled_fairly_and_independently():
    pots = [1, 1, 2, 3, 1, 2, 1, 0, 4]
    game = ThreeLittlePigs(2, {"pots": pots})
    shuffles = [action.stacks for action in draws(game, game.start(), 4000)]
    orders = ["".join(row) for row in product("01", repeat=4)]
    piles = [{o: 1 / comb(4, count) for o in orders if o.count("1") == count} for count in pots]
    for pile in range(7):
        pairs = [stacks[pile] + stacks[pile + 1] for stacks in shuffles]
        assert_fits(pairs, jointly(piles[pile], piles[pile + 1]))
    assert {stacks[8] for stacks in shuffles} == {"1111"}


def test_no_two_events_of_a_match_share_a_place():
    for seed, setup in enumerate(SETUPS):
        game = ThreeLittlePigs(*setup)
        states = [state for state, _ in random_states(game, seed) if game.actor(state) == -1]
        assert len({game.chance_place(state) for state in states}) == len(states)


def luck_seen(key, choices):
    """What each die that was thrown, and the spinner, showed: by turn and by roll."""
    match = Match(ThreeLittlePigs(3), key)
    while not match.over:
        match.play(choices.randrange(len(match.legal_actions)))
    seen, turn, roll, thrown, seat = {"piles": match.moves[0][1]}, 0, 0, range(5), 0
    for event in match.view(0).history:
        if event.seat != seat:
            turn, roll, thrown, seat = turn + 1, 0, range(5), event.seat
        if event.action.kind == "reroll":
            roll, thrown = roll + 1, event.action.dice
        elif event.action.kind == "roll":
            seen |= {(turn, roll, die): event.action.faces[die] for die in thrown}
        elif event.action.kind == "spin":
            seen[turn] = event.action.material
    return seen


def test_choices_shift_nobodys_luck():
    for deal in range(10):
        first, second = (luck_seen(b"deal %d" % deal, random.Random(seed)) for seed in (1, 2))
        both = first.keys() & second.keys()
        assert len(both) > 50
        assert first.keys() != second.keys()
        assert {place: first[place] for place in both} == {place: second[place] for place in both}
