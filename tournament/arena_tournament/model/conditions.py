"""The conditions under which matches are played."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from arena_games.game import AnyGame
from arena_games.registry import game_class
from arena_tournament.model.errors import ArenaError

#: A name added here would outdate every stored match. A new field that makes results differ must
#: join the identity only where it is not at its default.
_IDENTIFYING = (
    *("board", "game", "rules_version", "players", "options", "move_time", "time_bank", "memory"),
    *("paired", "sandbox_required", "key_id"),
)


@dataclass(frozen=True)
class Conditions:
    """All that makes results comparable, apart from the bots. Other conditions are never mixed."""

    board: str
    game: str
    rules_version: int
    players: int
    options: dict[str, Any]
    move_time: float
    time_bank: float
    memory: int
    paired: bool
    sandbox_required: bool
    #: Tells one source of deals from another, and nothing about the key.
    key_id: str

    @property
    def identity(self) -> str:
        """The text that stored matches are filed under, and that enters secret deals' keys."""
        return json.dumps({name: getattr(self, name) for name in _IDENTIFYING}, sort_keys=True)

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def rules(self) -> AnyGame:
        """The game that can replay these matches."""
        rules = game_class(self.game)
        if rules.rules_version != self.rules_version:
            raise ArenaError(
                f"these matches of {self.game} were played under rules version "
                f"{self.rules_version}, but version {rules.rules_version} is installed"
            )
        return rules(self.players, self.options)
