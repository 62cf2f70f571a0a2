"""What the form for a new match offers."""

import json
import random
from functools import cache
from typing import NamedTuple

from arena_games.drawing import Option
from arena_games.game import AnyGame
from arena_games.match import Match
from arena_games.registry import game_class, game_names
from arena_tournament.web.pictures import drawing_of
from arena_tournament.web.play.opponents import Opponents
from arena_tournament.web.play.setup import PERSON


class GameOnOffer(NamedTuple):
    name: str
    title: str
    player_counts: list[int]
    options: list[Option]
    goal: str
    picture: str


class Preset(NamedTuple):
    """A bot of the league, with the table size and options of its board."""

    bot: str
    board: str
    game: str
    players: int
    #: As the form holds them.
    options: dict[str, str]


@cache
def games_on_offer() -> list[GameOnOffer]:
    return [_on_offer(game_class(name)) for name in game_names()]


def preset_for(opponents: Opponents, bot: str, board: str | None) -> Preset:
    """Fills the form in for a bot, or raises `InputError` with the reason why it cannot play."""
    conditions = opponents.board_of(bot, board).conditions
    opponents.from_league(bot, conditions.game, conditions.board)
    options = {name: json.dumps(value) for name, value in conditions.options.items()}
    return Preset(bot, conditions.board, conditions.game, conditions.players, options)


def _on_offer(rules: type[AnyGame]) -> GameOnOffer:
    counts = sorted(rules.player_counts)
    game = rules(counts[0])
    drawing = drawing_of(game)
    options = {option.name: option for option in drawing.offer_options()}
    options |= {name: Option(name, name) for name in game.option_names if name not in options}
    goal, picture = drawing.tell_goal(), _sample_picture(game)
    return GameOnOffer(game.name, game.title, counts, [*options.values()], goal, picture)


def _sample_picture(game: AnyGame) -> str:
    """Draws a position late in a match of random play, when there is something on the table."""
    match, luck, views = Match(game, b"sample"), random.Random(0), []
    while not match.over:
        views.append(match.view(0))
        match.play(luck.randrange(len(match.legal_actions)))
    names = [PERSON, *["A bot"] * (game.players - 1)]
    return drawing_of(game).draw_view(views[len(views) * 4 // 5], names)
