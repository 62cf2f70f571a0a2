"""The Three Little Pigs, for 2 to 5 players. See docs/games/three_little_pigs.md."""

from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.game import ThreeLittlePigs
from arena_games.three_little_pigs.history import Event
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import (
    COST,
    DICE,
    MATERIALS,
    PARTS,
    SPINNER,
    Face,
    House,
    Material,
    Part,
    Pile,
    Player,
    Tile,
)
from arena_games.three_little_pigs.rules import State
from arena_games.three_little_pigs.view import Phase, View

__all__ = [
    "COST",
    "DICE",
    "MATERIALS",
    "PARTS",
    "SPINNER",
    "Action",
    "Event",
    "Face",
    "House",
    "Material",
    "Options",
    "Part",
    "Phase",
    "Pile",
    "Player",
    "State",
    "ThreeLittlePigs",
    "Tile",
    "View",
]
