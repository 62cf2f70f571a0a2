"""Each game here is Kuhn poker with one mistake, which the suite must name."""

import random
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import pytest

from arena_games.chance import shuffled
from arena_games.conformance import ConformanceError, check_game
from arena_games.conformance.scripted_luck import can_draw
from arena_games.drawing import Drawing
from arena_games.game import CHANCE, OVER, Result
from support.kuhn import import_kuhn

kuhn = import_kuhn()
Card, Deal, Play, State, View = kuhn.Card, kuhn.Deal, kuhn.Play, kuhn.State, kuhn.View
Kuhn, SOUND = kuhn.KuhnPoker, kuhn.KuhnPoker()
KuhnCodec = type(Kuhn.codec)

BROKEN = []
COUNTER = count()


def caught_as(message):
    def register(game_class):
        BROKEN.append(pytest.param(game_class, message, id=game_class.__name__))
        return game_class

    return register


@caught_as("`name` must be lower-case")
class DottedName(Kuhn):
    name = "kuhn.poker"


@caught_as("must take any encoding")
class RefusesAnUnknownField(Kuhn):
    class Codec(KuhnCodec):
        def decode_observation(self, data):
            view = super().decode_observation(data)
            if self.encode_observation(view) != data:
                raise ValueError("not an observation")
            return view

    codec = Codec()


@caught_as("`sample_chance` must draw only on the luck")
class DealsFromItsOwnGenerator(Kuhn):
    generator = random.Random(0)

    def sample_chance(self, state, luck):
        return super().sample_chance(state, self.generator)


@caught_as("`chance_allows` must accept")
class RefusesSomeDeals(Kuhn):
    def chance_allows(self, state, action):
        return super().chance_allows(state, action) and action.cards[0] != Card.KING


@caught_as("`chance_allows` must refuse")
class AllowsAnything(Kuhn):
    def chance_allows(self, state, action):
        return True


@caught_as("`chance_place` must be unique")
class RedealsInTheSamePlace(Kuhn):
    def actor(self, state):
        return CHANCE if state.history == (Play.BET, Play.CALL) else super().actor(state)


@caught_as("`actor` must be a seat")
class CountsSeatsFromOne(Kuhn):
    def actor(self, state):
        return 2 if super().actor(state) == 1 else super().actor(state)


@caught_as("`legal_actions` must be distinct")
class RepeatsAnAction(Kuhn):
    def legal_actions(self, state):
        return super().legal_actions(state) * 2


@caught_as("`legal_actions` must be a tuple")
class ListsItsActions(Kuhn):
    def legal_actions(self, state):
        return list(super().legal_actions(state))


@caught_as("`legal_actions` must be deterministic")
class ShufflesItsActions(Kuhn):
    def legal_actions(self, state):
        return super().legal_actions(state)[:: (-1) ** next(COUNTER)]


@caught_as("`legal_actions` must not depend on what seat . cannot see")
class OrdersActionsByTheWinner(Kuhn):
    def legal_actions(self, state):
        return super().legal_actions(state)[:: 1 if state.cards[0] > state.cards[1] else -1]


@dataclass
class MutableState:
    cards: tuple = ()
    history: tuple = ()


@caught_as("`apply` must return a new state")
class ChangesItsState(Kuhn):
    def start(self):
        return MutableState()

    def apply(self, state, action):
        state.cards, state.history = super().apply(state, action)
        return state


class StampedState(NamedTuple):
    cards: tuple
    history: tuple
    stamp: int


@caught_as("`apply` must be a pure function")
class CountsItsCalls(Kuhn):
    def apply(self, state, action):
        return StampedState(*super().apply(state, action), next(COUNTER))


@caught_as("random play must end")
class NeverEnds(Kuhn):
    def apply(self, state, action):
        return State(state.cards) if state.cards else super().apply(state, action)


@caught_as("`parse_action` must invert")
class LosesTheOrderOfTheDeal(Kuhn):
    def parse_action(self, text):
        action = super().parse_action(text)
        return Deal(tuple(sorted(action.cards))) if isinstance(action, Deal) else action


@caught_as("must raise MalformedActionError .* raised IndexError")
class TripsOverShortText(Kuhn):
    def parse_action(self, text):
        if text.startswith("deal"):
            text = f"deal {text[5]} {text[7]}"
        return super().parse_action(text)


@caught_as("ranks must start at 1")
class RanksFromZero(Kuhn):
    def result(self, state):
        ranks, scores = super().result(state)
        return Result(tuple(rank - 1 for rank in ranks), scores)


@caught_as("scores must be 32-bit integers")
class ScoresInHalves(Kuhn):
    def result(self, state):
        ranks, scores = super().result(state)
        return Result(ranks, tuple(score / 2 for score in scores))


@caught_as("a record must replay to the same result")
class ScoresByInstance(Kuhn):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.bonus = next(COUNTER)

    def result(self, state):
        return super().result(state)._replace(scores=(self.bonus, 0))


class Stakes(Kuhn):
    option_names = ("stake",)

    def result(self, state):
        ranks, scores = super().result(state)
        return Result(ranks, tuple(self.options.get("stake", 1) * score for score in scores))


@caught_as("`decode_observation` must invert")
class ForgetsTheShowdown(Kuhn):
    class Codec(KuhnCodec):
        def decode_observation(self, data):
            return super().decode_observation(data)._replace(shown=None)

    codec = Codec()


@caught_as("`decode_action` must invert")
class ConfusesCallAndBet(Kuhn):
    class Codec(KuhnCodec):
        def encode_action(self, action):
            return super().encode_action(Play.BET if action == Play.CALL else action)

    codec = Codec()


@caught_as("bytes must be the schema's Observation")
class SendsAnUndeclaredField(Kuhn):
    class Codec(KuhnCodec):
        def encode_observation(self, view):
            return super().encode_observation(view) + b"\x78\x01"

    codec = Codec()


@caught_as("must give back its view; seat .'s may hold a secret")
class ViewShowsTheWinner(Kuhn):
    def view(self, state, seat):
        return super().view(state, seat)._replace(shown=max(state.cards, default=None))

    def sample_state(self, view, luck):
        return super().sample_state(view._replace(shown=None), luck)


@caught_as("every view gave away the whole state")
class PlaysFaceUp(Kuhn):
    def view(self, state, seat):
        return (
            super()
            .view(state, seat)
            ._replace(shown=(state.cards and state.cards[1 - seat]) or None)
        )


@dataclass(frozen=True)
class ViewWithStowaway:
    seat: int
    card: object
    history: tuple
    shown: object
    cards: tuple = field(default=(), compare=False)


class CarriesAStowaway(Kuhn):
    class Codec(KuhnCodec):
        def decode_observation(self, data):
            return ViewWithStowaway(*super().decode_observation(data))

    codec = Codec()

    def view(self, state, seat):
        return ViewWithStowaway(*super().view(state, seat), state.cards)


@caught_as("the encoded observation must not depend on what seat . cannot see")
class BytesGiveAwayTheWinner(CarriesAStowaway):
    class Codec(CarriesAStowaway.Codec):
        def encode_observation(self, view):
            repeats = f"\x08{chr(view.seat)}" * max(view.cards, default=0)
            return super().encode_observation(view) + repeats.encode()

    codec = Codec()


@caught_as("`describe_view` must not depend")
class DescribesTheStowaway(CarriesAStowaway):
    def describe_view(self, view):
        return str(view.cards)


class Sketch(Drawing):
    def __init__(self, text):
        self.text = text

    def draw_view(self, view, names):
        return f"<svg><text>{self.text(view, names)}</text></svg>"

    def draw_state(self, state, names):
        return "<svg/>"


@caught_as("`draw_view` must not depend")
class DrawsTheStowaway(CarriesAStowaway):
    def drawing(self):
        return Sketch(lambda view, names: sum(view.cards))


@caught_as("`draw_view` must return well-formed SVG")
class DrawsNamesUnescaped(Kuhn):
    def drawing(self):
        return Sketch(lambda view, names: names[0])


@caught_as("`result` must not depend")
class ScoreShowsAFoldedCard(Kuhn):
    def result(self, state):
        return super().result(state)._replace(scores=tuple(map(int, state.cards)))


@caught_as("`narrate` must not tell seat")
class NarratesTheWholeDeal(Kuhn):
    def narrate(self, state, action, viewer):
        return super().narrate(state, action, None)


@caught_as("`narrate` must not tell seat")
class NarratesBluffs(Kuhn):
    def narrate(self, state, action, viewer):
        if action == Play.BET and state.cards[self.actor(state)] == Card.JACK:
            return "bluffs"
        return super().narrate(state, action, viewer)


@caught_as("`sample_state` must depend only on the view and the luck")
class SamplesFromItsOwnGenerator(Kuhn):
    generator = random.Random(0)

    def sample_state(self, view, luck):
        return super().sample_state(view, self.generator)


@caught_as("must be able to draw the true state")
class AlwaysGuessesLow(Kuhn):
    def sample_state(self, view, luck):
        return super().sample_state(view, random.Random(1))


@caught_as("the game raised IndexError.*\nbefore the first move")
class HasNoViewBeforeTheDeal(Kuhn):
    def view(self, state, seat):
        return super().view(state, seat)._replace(card=state.cards[seat])


@pytest.mark.parametrize(("game_class", "message"), BROKEN)
def test_a_mistake_is_named(game_class, message):
    with pytest.raises(ConformanceError, match=message):
        check_game(game_class(), matches=30)


@pytest.mark.parametrize("game_class", [Kuhn, Stakes, CarriesAStowaway])
def test_the_games_that_the_mistakes_are_made_in_pass(game_class):
    report = check_game(game_class(), matches=30)
    assert report.twins > 0
    assert report.true_states_drawn == report.true_states_sought > 0


def test_chance_and_seats_may_share_an_action():
    class DealsWithACheck(Kuhn):
        def sample_chance(self, state, luck):
            return Play.CHECK if luck.randrange(2) else super().sample_chance(state, luck)

        def chance_allows(self, state, action):
            return action == Play.CHECK or super().chance_allows(state, action)

        def apply(self, state, action):
            is_deal = not state.cards and action == Play.CHECK
            return super().apply(state, Deal((Card.JACK, Card.KING)) if is_deal else action)

        def narrate(self, state, action, viewer):
            return "something happens"

    assert check_game(DealsWithACheck()).moves


def test_options_that_from_view_loses_are_noticed():
    with pytest.raises(ConformanceError, match="`from_view` makes must have the same options"):
        check_game(Stakes(2, {"stake": 5}))


def test_a_game_may_declare_that_it_hides_nothing():
    assert check_game(PlaysFaceUp(), hidden_information=False).twins == 0


def test_a_failure_names_the_moves_that_lead_to_it():
    with pytest.raises(ConformanceError, match=r"^RanksFromZero\(players=2") as failure:
        check_game(RanksFromZero())
    state = SOUND.start()
    for text in str(failure.value).rpartition("after: ")[2].split("; "):
        state = SOUND.apply(state, SOUND.parse_action(text))
    assert SOUND.actor(state) == OVER


def test_checking_no_matches_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        check_game(SOUND, matches=0)


def test_one_shuffle_among_billions_is_found():
    wanted = tuple(shuffled(range(14), random.Random(5)))
    assert can_draw(lambda luck: tuple(shuffled(range(14), luck)), wanted, random.Random(0), 2000)


@pytest.mark.parametrize(("cards", "answer"), [(4, False), (14, None)])
def test_a_search_gives_up_without_accusing_unless_it_tried_all_luck(cards, answer):
    def first_card_never_moves(luck):
        return (0, *shuffled(range(1, cards), luck))

    wanted = tuple(reversed(range(cards)))
    assert can_draw(first_card_never_moves, wanted, random.Random(0), 200) is answer
