"""What a person may choose to play."""

import random
import secrets
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from arena_bots.builtin import builtin_location, builtin_names
from arena_games.game import AnyGame, OptionError
from arena_games.match import Match
from arena_games.registry import UnknownGameError, game_class, game_names
from arena_tournament.model.errors import InputError
from arena_tournament.web.parameters import whole_number
from arena_tournament.web.pictures import drawing_of

PERSON = "You"


class Setup(NamedTuple):
    game: AnyGame
    #: The built-in bot that takes all the other seats.
    opponent: str
    seat: int
    #: Whether the seat was asked for, and not drawn.
    chose_seat: bool

    @property
    def names(self) -> list[str]:
        """The players' names, by seat."""
        others = self.game.players - 1
        names = [f"{self.opponent} {n + 1}" if others > 1 else self.opponent for n in range(others)]
        names.insert(self.seat, PERSON)
        return names

    @property
    def fields(self) -> dict[str, str | int]:
        """What `read_setup` makes such a match of."""
        return {
            "game": self.game.name,
            "opponent": self.opponent,
            "players": self.game.players,
            "seat": self.seat if self.chose_seat else "",
        }


class GameOnOffer(NamedTuple):
    name: str
    title: str
    player_counts: list[int]
    opponents: list[str]
    picture: str


def read_setup(fields: Mapping[str, str]) -> Setup:
    try:
        rules = game_class(fields.get("game", ""))
        players = whole_number(fields, "players")
        game = rules(min(rules.player_counts) if players is None else players)
    except (UnknownGameError, OptionError) as error:
        raise InputError(str(error)) from error
    opponent, playing = fields.get("opponent", ""), _opponents(game.name)
    if opponent not in playing:
        raise InputError(f"the opponent must be one of {', '.join(playing)}, not {opponent!r}")
    seat = whole_number(fields, "seat")
    if seat is None:
        return Setup(game, opponent, secrets.randbelow(game.players), chose_seat=False)
    if seat >= game.players:
        raise InputError(f"the seats are 0 to {game.players - 1}, not {seat}")
    return Setup(game, opponent, seat, chose_seat=True)


@cache
def games_on_offer() -> list[GameOnOffer]:
    return [
        GameOnOffer(name, rules.title, counts, _opponents(name), _sample_picture(rules(counts[0])))
        for name in game_names()
        for rules in [game_class(name)]
        for counts in [sorted(rules.player_counts)]
    ]


def _opponents(game: str) -> list[str]:
    return [name for name in builtin_names() if builtin_location(name, game)]


def _sample_picture(game: AnyGame) -> str:
    """Draws a position late in a match of random play, when there is something on the table."""
    match, luck, views = Match(game, b"sample"), random.Random(0), []
    while not match.over:
        views.append(match.view(0))
        match.play(luck.randrange(len(match.legal_actions)))
    names = [PERSON, *["A bot"] * (game.players - 1)]
    return drawing_of(game).draw_view(views[len(views) * 4 // 5], names)
