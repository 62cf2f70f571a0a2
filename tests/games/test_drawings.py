"""What every drawing must do, at each position of some matches of random play."""

import random
from collections import Counter
from xml.etree import ElementTree

import pytest

from arena_games.hanamikoji import Hanamikoji
from arena_games.match import Match, replay
from arena_games.three_little_pigs import ThreeLittlePigs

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
