import random
from functools import cache
from itertools import product

import numpy as np
import pytest
from testbed import pigs_training

from arena_bots.builtin.three_little_pigs import expert
from arena_bots.builtin.three_little_pigs.dice import HANDS, Rolling
from arena_bots.builtin.three_little_pigs.endings import build_endings, unchanged
from arena_bots.builtin.three_little_pigs.features import features
from arena_bots.builtin.three_little_pigs.network import WIN, Network
from arena_bots.local import play_match
from arena_games.three_little_pigs import DICE, ThreeLittlePigs
from arena_games.three_little_pigs.choices import rerolls
from support.pigs import SETUPS, Position, random_states

GAME = "three_little_pigs"


def test_the_dice_are_solved_as_brute_force_solves_them():
    worths = np.random.default_rng(0).random((len(HANDS), 1), np.float32)
    rolling = Rolling(worths, np.float32([0.3]))

    def worth_of(dice, left):
        if dice.count("wolf") > 1:
            return 0.3
        return best(tuple(sorted(dice[:3]) + sorted(dice[3:])), left)

    @cache
    def best(hand, left):
        actions = rerolls(hand) if left else ["stop"]
        return max(after(hand, action, left) for action in actions)

    def after(dice, action, left):
        if action == "stop":
            return float(worths[HANDS.index(tuple(sorted(dice[:3]) + sorted(dice[3:]))), 0])
        return thrown(
            tuple(DICE[n] if n in action.dice else (dice[n],) for n in range(5)), left - 1
        )

    @cache
    def thrown(sides, left):
        return sum(
            worth_of(dice, left)
            * np.prod([s.count(f) / len(s) for s, f in zip(sides, dice, strict=True)])
            for dice in product(*map(set, sides))
        )

    assert rolling.expected[0] == pytest.approx(thrown(DICE, 2), abs=1e-5)
    for hand, left in product(HANDS, (1, 2)):
        dice = hand[2::-1] + hand[:2:-1]
        chosen = after(dice, rolling.choose(dice, left), left)
        assert chosen == pytest.approx(best(hand, left), abs=1e-5)


def estate(houses, rewards):
    return tuple(sorted(tuple(sorted(house.tiles)) for house in houses)), tuple(sorted(rewards))


def reachable(game, state, seat):
    player = state.village.players[seat]
    yield estate(player.houses, player.rewards)
    if state.step.phase == "build":
        for action in game.legal_actions(state):
            yield from reachable(game, game.apply(state, action), seat)


@pytest.mark.parametrize("advanced", [False, True])
def test_the_endings_are_all_that_the_rules_allow(advanced):
    # With the pots all or none, the tile beneath a top is known.
    game = ThreeLittlePigs(3, {"advanced": advanced, "pots": [0, 4, 0, 4, 0, 4, 0, 4, 0]})
    states = [
        s for seed in range(8) for s, _ in random_states(game, seed) if s.step.phase == "build"
    ]
    assert len(states) > 100
    for state in states:
        view = game.view(state, state.active_seat)
        planned = {estate(e.houses, e.rewards) for e in build_endings(view, view.unspent)}
        assert planned == set(reachable(game, state, view.seat))


def test_an_ending_includes_the_card_that_it_wins():
    view = Position(["sD"], [], advanced=True).keep("WWRRD").view
    carded = [ending.builds for ending in build_endings(view, view.unspent) if ending.rewards]
    assert carded == [("build straw window 0", "build straw roof 0")]


@pytest.mark.parametrize(("players", "options"), SETUPS)
def test_the_features_agree_with_the_rules_on_leads_and_on_the_end(players, options):
    game = ThreeLittlePigs(players, options)
    for state, _ in random_states(game, 3):
        view = game.view(state, 0)
        if view.phase in ("roll", "over"):
            table, over = features(view, [unchanged(view)], view.turns_played)
            assert over[0] == (view.phase == "over")
            assert 10 * table[0, 0, 0] == pytest.approx(
                view.scores[0] - max(view.scores[1:]), abs=1e-4
            )


def test_it_ends_the_match_when_ahead_and_not_when_behind():
    piles = {"sW": "", "sD": "0"}
    ahead = Position(["wD wR"], ["bD bW"], piles=piles).keep("DDDWR")
    assert expert.choose(ahead.turn).startswith("build straw door")
    behind = Position([], ["wD wR"], piles=piles).keep("DDXWR")
    assert expert.choose(behind.turn) == "done"


def test_on_the_last_turn_it_blows_where_it_can_still_win():
    position = Position(["bD bR"], ["sD sR", "bD bW bR"], max_turns=1).play("roll XXDDD")
    assert expert.choose(position.turn) == "blow 1 1"


def test_when_it_cannot_win_it_plays_for_second_place():
    estates = ["sD sR"], ["bD bW bR", "bD bW bR"], ["wD sR"]
    assert expert.choose(Position(*estates, max_turns=1).play("roll XXDDD").turn) == "blow 2 0"


@pytest.mark.parametrize(("players", "options"), SETUPS)
def test_it_finishes_matches_against_itself_and_repeats_them(players, options):
    record = play_match(GAME, ["expert"] * players, options=options)
    assert len(record.moves) < 1000
    expert._solve.cache_clear()
    assert play_match(GAME, ["expert"] * players, options=options) == record


@pytest.mark.parametrize("advanced", [False, True])
@pytest.mark.parametrize(("players", "share"), [(2, 0.58), (4, 0.32)])
def test_it_beats_greedy(players, share, advanced):
    wins = []
    for seed, seat in product(range(32 // players), range(players)):
        seats = ["expert" if place == seat else "greedy" for place in range(players)]
        ranks = play_match(GAME, seats, seed=seed, options={"advanced": advanced}).ranks
        wins.append(ranks[seat] == 1 and ranks.count(1) == 1)
    assert np.mean(wins) >= share


def test_training_makes_weights_of_the_shipped_shape(monkeypatch):
    for name, small in {"TURNS": {2: 1, 5: 1}, "STEPS": 2, "BATCH": 4}.items():
        monkeypatch.setattr(pigs_training, name, small)
    [(network, _)] = pigs_training.train(pigs_training.new_network(0), generations=1, seed=0)
    assert [weights.shape for weights in network] == [weights.shape for weights in Network.load()]
    assert all(np.isfinite(weights).all() for weights in network)


def test_training_follows_the_slope_of_its_loss():
    network = Network(*(weights.astype(float) for weights in Network.load()))
    table, targets = pigs_training.play_match(Network.load(), 3, 0.5, random.Random(0))
    table, targets = table.astype(float), targets[::-1].astype(float)
    targets[..., WIN] /= targets[..., WIN].sum(axis=1, keepdims=True)

    def loss(candidate):
        prospects = candidate.run(table).prospects
        missed = (1 - targets) * np.log(1 - prospects)
        return -(targets * np.log(prospects)).sum() - np.delete(missed, WIN, axis=2).sum()

    slopes = pigs_training.gradients(network, pigs_training.Lessons(table, targets))
    for name, slope in zip(Network._fields, slopes, strict=True):
        step = 1e-7 * slope / np.linalg.norm(slope)
        moved = network._replace(**{name: getattr(network, name) + step})
        assert loss(moved) - loss(network) == pytest.approx((step * slope).sum(), rel=0.01)
