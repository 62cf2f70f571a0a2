"""Every decoder takes whatever protobuf allows."""

import random

import pytest
from google.protobuf.message import DecodeError

from arena_games.conformance.encodings import check_decoders, reencoded
from arena_games.hanamikoji import Hanamikoji
from arena_games.match import Match
from arena_games.recall import GrowingLists, remembered
from arena_games.three_little_pigs import ThreeLittlePigs
from support.kuhn import import_kuhn

KUHN = import_kuhn().KuhnPoker()
GAMES = [Hanamikoji(), ThreeLittlePigs(3, {"advanced": True, "max_turns": 9}), KUHN]
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
UNKNOWN = 77


def positions(game, count):
    rng, found = random.Random(count), []
    while len(found) < count:
        match = Match(game, rng.randbytes(16))
        while not match.over:
            found.append((match.state, match.seat))
            match.play(rng.randrange(len(match.legal_actions)))
        found += [(match.state, 0), (game.start(), 1)]
    return found[:count]


def decision_at(game, moves):
    """A view, its legal actions, and both as a message."""
    state, seat = positions(game, moves + 1)[-1]
    view, actions = game.view(state, seat), game.legal_actions(state)
    data = game.codec.encode_decision(view, actions)
    return view, actions, game.codec.schema.Decision.FromString(data)


@each_game
def test_any_encoding_gives_the_same_view_and_actions(game):
    rng = random.Random(1)
    for state, seat in positions(game, 120):
        check_decoders(game, state, seat, rng)


@each_game
def test_the_other_encodings_differ_and_hold_the_same_message(game):
    decision, rng = decision_at(game, 1)[2], random.Random(2)
    encodings = {reencoded(decision, rng) for _ in range(100)}
    assert len(encodings) > 30
    for data in encodings:
        again = type(decision).FromString(data)
        again.DiscardUnknownFields()
        assert again == decision


@each_game
def test_the_usual_encoding_needs_no_second_reading(game, monkeypatch):
    """Holds the shortcut to its job: a slip there would only make bots slower."""
    views = [game.view(state, seat) for state, seat in positions(game, 150)]
    encoded = list(map(game.codec.encode_observation, views))
    assert list(map(game.codec.decode_observation, encoded)) == views
    if game is not KUHN:
        monkeypatch.setattr(game.codec.schema, "Observation", None)
        assert list(map(game.codec.decode_observation, encoded)) == views


@pytest.mark.parametrize("game", GAMES[:2], ids=lambda game: game.name)
def test_changed_bytes_mean_what_protobuf_says_they_mean(game):
    """Whatever a changed observation holds, an unknown field before it changes nothing."""

    def reading(data):
        try:
            return game.codec.decode_observation(data)
        except (DecodeError, ValueError):
            return None

    rng, readable = random.Random(3), 0
    for state, seat in positions(game, 60) * 15:
        data = bytearray(game.codec.encode_observation(game.view(state, seat)))
        data[rng.randrange(len(data))] = rng.choice((rng.randrange(8), rng.choice(data)))
        view = reading(bytes(data))
        assert view == reading(b"\xf8\x07\x01" + data), data
        readable += view is not None
    assert readable > 200


@each_game
def test_a_decision_that_is_cut_short_is_refused(game):
    decision = decision_at(game, 1)[2]
    data = decision.SerializeToString()[: decision.observation.ByteSize()]
    for decode in (game.codec.observation_of, game.codec.legal_actions_of):
        with pytest.raises(DecodeError):
            decode(data)


def test_hanamikoji_leaves_out_what_is_of_an_unknown_kind():
    game = GAMES[0]
    view, _, decision = decision_at(game, 0)
    decision.observation.unused.append(UNKNOWN)
    decision.observation.history.add(kind=UNKNOWN, cards=[1])
    decision.observation.offer.kind = UNKNOWN
    assert game.codec.observation_of(decision.SerializeToString()) == view


def test_pigs_leaves_out_unknown_events_and_calls_unknown_values_unspecified():
    game = GAMES[1]
    view, _, decision = decision_at(game, 20)
    observation = decision.observation
    observation.history.add(spin=UNKNOWN)
    observation.history.add(seat=1)
    observation.history.add().roll.dice.extend([UNKNOWN] * 5)
    observation.history.add().action.build.material = UNKNOWN
    observation.pending.SetInParent()
    observation.phase = observation.piles[0].part = UNKNOWN
    piles = (view.piles[0]._replace(part="unspecified"), *view.piles[1:])
    decoded = game.codec.observation_of(decision.SerializeToString())
    assert decoded == view._replace(phase="unspecified", piles=piles)
    assert decoded.history == view.history


def test_kuhn_leaves_out_unknown_cards_and_plays():
    view, _, decision = decision_at(KUHN, 0)
    decision.observation.shown = UNKNOWN
    decision.observation.history.add(play=UNKNOWN)
    assert KUHN.codec.observation_of(decision.SerializeToString()) == view


@each_game
def test_an_unknown_legal_action_is_named_and_spares_the_observation(game):
    view, _, decision = decision_at(game, 0)
    decision.legal_actions.add()
    assert game.codec.observation_of(decision.SerializeToString()) == view
    with pytest.raises(ValueError, match="know"):
        game.codec.legal_actions_of(decision.SerializeToString())


def test_what_is_remembered_is_bounded():
    decoded = []
    decode = remembered(decoded.append, most=2)
    for piece in (b"a", b"b", b"a", b"c", b"a"):
        decode(piece)
    assert decoded == [b"a", b"b", b"c", b"a"]


def test_a_growing_list_is_decoded_once_unless_it_is_long_forgotten(monkeypatch):
    monkeypatch.setattr(GrowingLists, "_MOST_BYTES", 1000)
    decoded = []
    lists = GrowingLists(lambda data: decoded.append(data) or tuple(data))
    first, rival = b"a" * 100, b"a" * 90 + b"z" * 20
    for data in (first, first + b"b", first + b"b", first + b"bc", rival):
        assert lists.decode(data) == tuple(data)
    assert b"".join(decoded) == first + b"bc" + rival
    for number in range(30):
        lists.decode(bytes([number]) * 100)
    lists.decode(rival + b"z")
    assert decoded[-1] == rival + b"z"
