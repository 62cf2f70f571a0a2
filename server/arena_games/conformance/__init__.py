"""The checks that every game must pass, for game authors' own tests.

from arena_games.conformance import check_game
check_game(MyGame(players=3))
"""

from arena_games.conformance.error import ConformanceError
from arena_games.conformance.suite import Report, check_game

__all__ = ["ConformanceError", "Report", "check_game"]
