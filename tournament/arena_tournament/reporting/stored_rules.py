"""The rules that stored matches were played by, if this installation still has them."""

from arena_games.game import AnyGame, OptionError
from arena_games.registry import UnknownGameError
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.errors import ArenaError


class RulesMissingError(ArenaError):
    """The matches are sound, but they can be read only as their recorded text."""


def stored_rules(conditions: Conditions) -> AnyGame:
    try:
        return conditions.rules()
    except (ArenaError, UnknownGameError) as error:
        raise RulesMissingError(str(error)) from error
    except (OptionError, ImportError, AttributeError) as error:
        raise RulesMissingError(
            f"the installed {conditions.game} cannot be set up for these matches: {error}"
        ) from error
