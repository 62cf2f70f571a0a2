"""What a cost is, and what it may depend on."""

import math
import random
from itertools import islice
from statistics import fmean, stdev

import pytest
from testbed.analysis import GAMES, analysed, find_blunders, store_matches

from arena_bots.builtin import Builtin, builtin_strategy
from arena_bots.builtin.hanamikoji import judge as hanamikoji_judge
from arena_bots.builtin.three_little_pigs import judge as pigs_judge
from arena_bots.judge import Judge, Verdict, measured
from arena_bots.local import play_match
from arena_bots.turn import Turn
from arena_games import registry
from arena_games.hanamikoji import Kind
from arena_games.match import replay
from arena_tournament import read_matches
from arena_tournament.model.errors import ArenaError
from arena_tournament.reporting.analysis import judges
from arena_tournament.reporting.analysis.moves import judge_seat
from arena_tournament.reporting.decisions import decisions_of
from support.kuhn import import_kuhn
from support.stores import conditions_for, make_store


def stored(folder, game, players=2, options=None):
    names = ["ada", "bob", "cy"][:players]
    return next(
        read_matches(make_store(folder, names, [conditions_for(game, players, options)], 1))
    )


def with_moves(match, moves):
    """The match with other moves, and with other ids and seeds too."""
    seats = tuple(seat._replace(seed=seat.seed + 1) for seat in match.seats)
    record = match.record._replace(moves=moves)
    return match._replace(id="0" * 16, deal="1" * 16, seats=seats, record=record)


def test_other_hidden_cards_change_no_cost(tmp_path):
    match = stored(tmp_path, "hanamikoji", options={"max_rounds": 1})
    game = match.conditions.rules()

    def discard_first(turn):
        discards = [action for action in turn.legal_actions if action.kind is Kind.DISCARD]
        return (discards or turn.legal_actions)[0]

    moves = play_match(game.name, ["random", discard_first], seed=2, options=game.options).moves
    place = next(n for n, (seat, text) in enumerate(moves) if seat == 1 and "discard" in text)
    deal, (gone, kept) = game.parse_action(moves[0][1]), game.parse_action(moves[place][1]).cards
    assert gone != deal.removed
    # The removed card changes places with one that seat 1 discards.
    hand = [*deal.hands[1], deal.removed]
    hand.remove(gone)
    other = [*moves]
    other[0] = None, deal._replace(removed=gone, hands=(deal.hands[0], tuple(sorted(hand)))).text
    other[place] = 1, "discard {}{}".format(*sorted((deal.removed, kept)))

    match = match._replace(record=match.record._replace(moves=moves))
    judged = judge_seat(match, 0)
    assert any(move.cost for move in judged)
    assert judge_seat(with_moves(match, other), 0) == judged


def test_other_hidden_tiles_change_no_cost(tmp_path):
    match = stored(tmp_path, "three_little_pigs", options={"max_turns": 12})
    game, (first, *moves) = match.conditions.rules(), match.record.moves
    *_, end = replay(game, match.record)
    stacks = [
        stack[: 5 - pile.tiles_left] + stack[5 - pile.tiles_left :][::-1]
        for stack, pile in zip(first[1].split()[1:], end.view(0).piles, strict=True)
    ]
    other = None, " ".join(["piles", *stacks])
    judged = judge_seat(match, 0)
    assert other != first and any(move.cost for move in judged)
    assert judge_seat(with_moves(match, [other, *moves]), 0) == judged


@pytest.mark.parametrize(("players", "options"), [(2, {}), (3, {"advanced": True})])
def test_the_judge_of_pigs_values_every_action_and_agrees_with_expert(tmp_path, players, options):
    match = stored(tmp_path, "three_little_pigs", players, options)
    expert, phases = builtin_strategy("expert", "three_little_pigs"), set()
    for decision in decisions_of(match):
        turn = Turn.at(decision.game, decision.state)
        phases.add(turn.observation.phase)
        verdict = pigs_judge.verdict(turn, decision.action)
        assert 0 <= verdict.cost <= verdict.chance <= 1
        assert (verdict.best == decision.action) == (verdict.cost == 0) == (verdict.error == 0)
        # It also plays for its place, and builds in one order only.
        assert pigs_judge.verdict(turn, expert(turn)).cost < 0.02
    assert phases == {"reroll", "build", "blow"}


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"best": "fold"}, "'fold', which is not a legal action"),
        ({"chance": 55}, "the chance 55.0"),
        ({"cost": math.nan}, "the cost nan"),
        ({"error": math.inf}, "the error inf"),
    ],
)
def test_a_verdict_that_cannot_be_right_is_refused(tmp_path, monkeypatch, wrong, said):
    judge = Judge(lambda turn, played: Verdict(played, 0.5)._replace(**wrong))
    monkeypatch.setattr(
        "arena_tournament.reporting.analysis.moves.judge_of",
        lambda game: judges.GameJudge("expert", judge),
    )
    with pytest.raises(ValueError, match=said):
        judge_seat(stored(tmp_path, "hanamikoji"), 0)


def test_an_error_covers_the_true_cost_19_times_in_20():
    rng = random.Random(1)
    verdicts = [
        measured(None, *([rng.random() < chance for _ in range(128)] for chance in (0.6, 0.5)))
        for _ in range(400)
    ]
    assert 0.92 < fmean(abs(one.cost - 0.1) <= one.error for one in verdicts) < 0.98


def test_playouts_vary_about_as_their_error_says_where_the_opponents_play_tells_much():
    game = registry.game_class("hanamikoji")()
    state = game.start()
    moves = (
        "deal 6 013566 344556 62310254, gift 666, take 6, secret 2, secret 5, discard 13, "
        "compete 00|33, take 00, gift 244, take 2, discard 15, compete 46|55, take 55, "
        "deal 6 012466 334556 45035621, discard 45, secret 5, gift 456, take 6, gift 266, take 2, "
        "secret 5"
    )
    for text in moves.split(", "):
        state = game.apply(state, game.parse_action(text))
    actions = [game.parse_action(text) for text in ("discard 06", "compete 06|14")]
    batches = islice(hanamikoji_judge.playouts(Turn.at(game, state), actions), 30)
    verdicts = [measured(None, *wins.tolist()) for wins in batches]
    assert stdev(one.cost for one in verdicts) < fmean(one.error for one in verdicts)


@pytest.fixture
def kuhn(monkeypatch):
    """Makes the turn of the seat that is to move after some texts."""
    game = import_kuhn().KuhnPoker()
    monkeypatch.setitem(registry.game_locations(), "kuhn_poker", "kuhn_poker:KuhnPoker")
    monkeypatch.setattr(judges, "_MOST_PLAYOUTS", 128)

    def turn_after(*texts, seed=0):
        state = game.start()
        for text in texts:
            state = game.apply(state, game.parse_action(text))
        return Turn.at(game, state, seed=seed * 2654435761 % 2**32)

    yield turn_after
    registry.game_class.cache_clear()
    judges.judge_of.cache_clear()


def test_playouts_blame_a_bad_move_but_not_bad_luck(kuhn):
    name, judge, _ = judges.judge_of("kuhn_poker")
    assert name == "random playouts"
    assert judge.verdict(kuhn("deal J K", "bet"), "fold")[:3] == ("call", 1, 1)
    # The queen loses to this king, but for all it knows it wins half the time.
    best, chance, cost, _ = judge.verdict(kuhn("deal K Q", "bet"), "call")
    assert (best, cost) == ("call", 0) and 0.3 < chance < 0.7


def test_choosing_among_equal_actions_does_not_raise_the_cost(kuhn, monkeypatch):
    def noise(self, actions, count):
        self._simulator.moves = 1
        return [[self._turn.rng.random() < 0.5 for _ in range(count)] for _ in actions]

    monkeypatch.setattr(judges.Playouts, "wins", noise)
    judge = judges.judge_of("kuhn_poker").judge
    costs = [judge.verdict(kuhn("deal J K", seed=seed), "check").cost for seed in range(400)]
    # The better of two such estimates would be 0.035 ahead.
    assert abs(fmean(costs)) < 0.01 < max(costs)


def always_call(turn):
    return "call" if "call" in turn.legal_actions else "check"


def test_a_games_expert_plays_the_playouts_unless_it_names_a_judge(kuhn, monkeypatch):
    def judge_with(location):
        expert = Builtin(lambda effort: always_call, judge=location)
        monkeypatch.setattr(judges, "builtin_location", lambda name, game: "somewhere")
        monkeypatch.setattr(judges, "load_builtin", lambda location: expert)
        judges.judge_of.cache_clear()
        return judges.judge_of("kuhn_poker").judge

    # At random, the other seat would fold half the time.
    assert judge_with(None).verdict(kuhn("deal J K"), "bet")[1:3] == (0, 0)
    assert judge_with("arena_bots.builtin.three_little_pigs.judge:JUDGE") is pigs_judge.JUDGE
    with pytest.raises(ArenaError, match="the judge of kuhn_poker cannot be loaded"):
        judge_with("arena_bots:no_such_judge")


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_worst_moves_of_a_careless_expert_are_its_random_ones(tmp_path, game):
    """`python -m benchmarks.judges` has as many, as one move in 20 of more matches."""
    assert find_blunders(tmp_path / "results", game, 20, careless=1 / 4).listed >= 16


@pytest.mark.slow
@pytest.mark.parametrize(("game", "matches"), [("hanamikoji", 8), ("three_little_pigs", 40)])
def test_mean_cost_orders_the_built_in_bots(tmp_path, game, matches):
    """Against `expert`. A weaker opponent keeps `greedy` in the match, where moves cost more."""
    means = []
    for bot in ("expert", "greedy", "random"):
        store_matches(tmp_path / bot, game, bot, matches)
        means.append(analysed(tmp_path / bot)["mean_cost"])
    assert means[0] < 0.01 < means[1] < means[2]
