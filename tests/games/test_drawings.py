"""What every drawing must do, at each position of some matches of random play."""

import random
from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from arena_games.drawing import name_text
from arena_games.hanamikoji import Hanamikoji
from arena_games.hanamikoji.cards import NAMES as GEISHA_NAMES
from arena_games.hanamikoji.drawing_words import spoken
from arena_games.match import Match, replay
from arena_games.three_little_pigs import ThreeLittlePigs
from support.pigs import Position

NAMES = ['"><hostile/>', "b&b", "名前" * 20, "d", "e"]
GAMES = [Hanamikoji(), ThreeLittlePigs(2), ThreeLittlePigs(5, {"advanced": True, "max_turns": 30})]
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.players}")


def positions(game, seed=0):
    """Each state, chance's too, with the action that follows it."""
    rng, match = random.Random(seed), Match(game, bytes([seed]))
    while not match.over:
        match.play(rng.randrange(len(match.legal_actions)))
    actions = [*(game.parse_action(text) for _, text in match.moves), None]
    return list(zip([step.state for step in replay(game, match.record())], actions, strict=True))


def parsed(picture):
    return ElementTree.fromstring(f"<picture>{picture}</picture>")


@each_game
def test_pictures_are_sound_svg_that_the_pages_policy_allows(game):
    drawing, names = game.drawing(), NAMES[: game.players]
    for state, _ in positions(game):
        elements = list(parsed(drawing.draw_state(state, names)).iter())
        defined = {f"#{element.get('id')}" for element in elements}
        assert {element.get("href") for element in elements} - {None} <= defined
        assert not any(element.tag == "hostile" or element.get("style") for element in elements)


@each_game
def test_every_legal_action_can_be_clicked_and_told_from_the_others(game):
    drawing, names = game.drawing(), NAMES[: game.players]
    for state, _ in positions(game):
        if (seat := game.actor(state)) >= 0:
            view, actions = game.view(state, seat), game.legal_actions(state)
            drawn = Counter(
                e.get("data-part") for e in parsed(drawing.draw_view(view, names)).iter()
            )
            assert all(Counter(drawing.parts(view, action)) <= drawn for action in actions)
            buttons = {(drawing.parts(view, a), drawing.caption(view, a, names)) for a in actions}
            assert len(buttons) == len(actions)


@each_game
def test_a_seat_is_shown_the_same_in_every_world_that_it_cannot_tell_apart(game):
    drawing, names, luck = game.drawing(), NAMES[: game.players], random.Random(0)
    referee_saw_more = False
    for state, action in positions(game):
        view = game.view(state, 0)
        other = game.sample_state(view, luck)
        # A new drawing, so that nothing it remembers of earlier positions can matter.
        assert game.drawing().draw_view(game.view(other, 0), names) == drawing.draw_view(
            view, names
        )
        referee_saw_more |= drawing.draw_state(other, names) != drawing.draw_state(state, names)
        if game.actor(state) == 1:
            after = game.view(game.apply(state, action), 0)
            alike = [
                a for a in game.legal_actions(other) if game.view(game.apply(other, a), 0) == after
            ]
            told = {drawing.narrate(other, twin, 0, names) for twin in alike}
            assert told <= {drawing.narrate(state, action, 0, names)}
    assert referee_saw_more


@pytest.mark.parametrize("seat", [0, 1])
def test_hanamikojis_interlude_shows_the_geishas_as_they_were_scored(seat):
    def geishas(picture):
        return [title.text for title in parsed(picture)[2].iter("title")]

    game, scorings = Hanamikoji(), 0
    drawing = game.drawing()
    for seed in range(12):
        before = scored = None
        for state, _ in positions(game, seed)[1:]:
            view = game.view(state, seat)
            if state.actor < 0:
                scored = drawing.draw_view(view, NAMES)
            elif state.actor == seat:
                interlude = before and drawing.draw_interlude(before, view, NAMES)
                assert (interlude and geishas(interlude)) == (scored and geishas(scored))
                scorings += scored is not None
                before, scored = view, None
    assert scorings > 3


@each_game
def test_every_kind_of_action_is_explained_and_its_tile_is_drawn(game):
    drawing, names = game.drawing(), NAMES[: game.players]
    assert drawing.tell_goal() and drawing.tell_rules()
    assert {option.name for option in drawing.offer_options()} == set(game.option_names)
    for state, _ in positions(game):
        if (seat := game.actor(state)) >= 0:
            view = game.view(state, seat)
            picture = drawing.draw_view(view, names)
            for kind in {drawing.explain_action(view, a) for a in game.legal_actions(state)}:
                assert kind.words and (kind.part is None or f'data-part="{kind.part}"' in picture)


@each_game
def test_an_action_is_public_only_if_the_other_seats_can_tell_it_from_all_others(game):
    drawing, public = game.drawing(), 0
    for state, action in positions(game)[:-1]:
        if game.actor(state) == 1 and drawing.is_public(action):
            views = [game.view(game.apply(state, a), 0) for a in game.legal_actions(state)]
            assert views.count(game.view(game.apply(state, action), 0)) == 1
            public += 1
    assert public and not drawing.is_public(positions(game)[0][1])


def test_a_scored_round_shows_the_secrets_and_tells_where_each_geisha_went():
    game, names = Hanamikoji(), ["ada", "bob"]
    drawing = game.drawing()
    for seed in range(8):
        states = [state for state, _ in positions(game, seed)]
        for before, state in pairwise(states):
            views = game.view(before, 0), game.view(state, 0)
            told = drawing.tell_consequences(*views, names)
            assert bool(told) == (state.actor < 0)
            if not told:
                continue
            secrets = [event.cards for event in state.history[-2:]]
            assert told[0].endswith(f"{spoken(secrets[0])} for ada, {spoken(secrets[1])} for bob.")
            titles = [
                title.text for title in parsed(drawing.draw_view(views[1], names)).iter("title")
            ]
            shown = [title for title in titles if title.startswith("Secret")]
            assert shown == [f"Secret: used, {spoken(secret)}" for secret in reversed(secrets)]
            for geisha, holder in zip(GEISHA_NAMES, state.favour, strict=True):
                [sentence] = [sentence for sentence in told if geisha in sentence]
                assert sentence.endswith(f" {'nobody' if holder is None else names[holder]}.")


@pytest.mark.parametrize(
    ("houses", "moves", "told"),
    [
        ([[], []], ["roll DWXRR", "stop"], ["These dice buy nothing"]),
        ([[], []], ["roll XXDDD"], ["finds no house"]),
        ([[], ["sD"]], ["roll XXDDD"], ["no building for ada"]),
        (
            [["wD wR"], ["sD* sW sR"]],
            ["roll XXDDD", "blow 1 0", "spin straw"],
            [
                "most flower pots goes back",
                "most houses goes to ada",
                "tallest house goes to ada",
                "6 points more for ada, making 12",
                "12 points fewer for bob, making 0",
            ],
        ),
    ],
)
def test_pigs_tells_what_followed_from_a_move(houses, moves, told):
    position = Position(*houses, advanced=True).play(*moves[:-1])
    before, after = position.view, position.play(moves[-1]).view
    sentences = position.game.drawing().tell_consequences(before, after, ["ada", "bob"])
    assert all(words in sentence for words, sentence in zip(told, sentences, strict=True))


def test_long_names_that_differ_at_the_end_are_drawn_differently():
    first, second = (name_text(0, 0, f"team-rocket-alpha-experimental-v{n}", 160) for n in (1, 2))
    assert "…" in first and first != second
