"""What a person has chosen to play."""

import json
import secrets
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from arena_games.drawing import listed
from arena_games.game import AnyGame, OptionError
from arena_games.registry import UnknownGameError, game_class
from arena_tournament.hosting.host import HostSettings
from arena_tournament.model.errors import InputError
from arena_tournament.model.version import BotVersion
from arena_tournament.text.terminal import printable
from arena_tournament.web.access import Access
from arena_tournament.web.parameters import whole_number
from arena_tournament.web.play.opponents import Opponent, Opponents

PERSON = "You"
_OPTION = "option."


class Setup(NamedTuple):
    game: AnyGame
    #: For the other seats, in order.
    opponents: list[Opponent]
    seat: int
    #: The form that asks for such a match again.
    fields: Mapping[str, str]
    #: What the person may see of the bots.
    access: Access = Access()

    @property
    def names(self) -> list[str]:
        """The players' names, by seat. Those that would be alike are numbered."""
        own = [printable(other.name) for other in self.opponents]
        counts, names = Counter([PERSON, *own]), list[str]()
        for name in own:
            numbered = (f"{name} {number}" for number in range(1, 2 * len(own) + 1))
            free = (one for one in numbered if one not in counts and one not in names)
            names.append(next(free) if counts[name] > 1 else name)
        names.insert(self.seat, PERSON)
        return names

    @property
    def players(self) -> tuple[BotVersion, ...]:
        identities = [other.identity for other in self.opponents]
        identities.insert(self.seat, "")
        seats = zip(self.names, identities, strict=True)
        return tuple(BotVersion(name, "", identity=identity) for name, identity in seats)

    @property
    def against(self) -> str:
        return listed([*dict.fromkeys(printable(other.name) for other in self.opponents)])

    @property
    def host_settings(self) -> HostSettings:
        """The league's confinement, if one of its bots plays."""
        bot = next((other.bot for other in self.opponents if other.in_league), None)
        return HostSettings(bot.sandbox, bot.hidden) if bot else HostSettings()


def read_setup(fields: Mapping[str, str], opponents: Opponents | None = None) -> Setup:
    """Reads a form. Without `opponents`, only the built-in bots may be chosen."""
    opponents = opponents or Opponents(None, league_bots=False)
    options = {
        key.removeprefix(_OPTION): _option_value(text)
        for key, text in fields.items()
        if key.startswith(_OPTION) and text.strip()
    }
    try:
        rules = game_class(fields.get("game", ""))
        players = whole_number(fields, "players")
        game = rules(min(rules.player_counts) if players is None else players, options)
    except (UnknownGameError, OptionError) as error:
        raise InputError(str(error)) from error
    first = fields.get("opponent", "")
    choices = [first, *(fields.get(f"opponent{n}") or first for n in range(2, game.players))]
    chosen = [opponents.find(choice, game.name, fields.get("board")) for choice in choices]
    seat = whole_number(fields, "seat")
    if seat is not None and seat >= game.players:
        raise InputError(f"the seats are 0 to {game.players - 1}, not {seat}")
    return Setup(game, chosen, secrets.randbelow(game.players) if seat is None else seat, fields)


def _option_value(text: str) -> object:
    """Reads JSON. Anything else stays text, and the game says what it wants instead."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text.strip()
