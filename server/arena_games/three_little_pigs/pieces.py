"""What is in the box, and the houses built from it."""

from typing import Final, Literal, NamedTuple

Material = Literal["straw", "wood", "brick"]
Part = Literal["door", "window", "roof"]
Face = Literal["door", "window", "roof", "wolf"]
Dice = tuple[Face, ...]

#: `new(Tile, (a, b, c))` is `Tile(a, b, c)` in half the time, for code that runs at every move.
new: Final = tuple.__new__

MATERIALS: Final[tuple[Material, ...]] = ("straw", "wood", "brick")
PARTS: Final[tuple[Part, ...]] = ("door", "window", "roof")
#: The dice that a tile costs, which are also the points that it scores.
COST: Final[dict[Material, int]] = {"straw": 2, "wood": 3, "brick": 4}

#: The kind of tile in each pile, in pile order.
PILE_KINDS: Final = tuple((material, part) for material in MATERIALS for part in PARTS)
PILE_NUMBER: Final = {kind: number for number, kind in enumerate(PILE_KINDS)}
PILE_SIZE: Final = 4

_BLACK_DIE: Final[Dice] = ("door", "door", "window", "window", "roof", "wolf")
_WHITE_DIE: Final[Dice] = ("door", "door", "window", "window", "roof", "roof")
#: The six sides of each of the five dice.
DICE: Final = (_BLACK_DIE,) * 3 + (_WHITE_DIE,) * 2
#: The six equal sectors of the wolf's spinner.
SPINNER: Final[tuple[Material, ...]] = ("straw", "straw", "straw", "wood", "wood", "brick")


class Tile(NamedTuple):
    material: Material
    part: Part
    has_pot: bool = False

    def __str__(self) -> str:
        return f"{self.material} {self.part}{'*' if self.has_pot else ''}"


class Pile(NamedTuple):
    """What everyone knows of a pile."""

    material: Material
    part: Part
    tiles_left: int
    #: Among the tiles left, the top one included.
    pots_left: int
    top_has_pot: bool

    @property
    def top(self) -> Tile | None:
        """The tile that a buyer would get."""
        return Tile(self.material, self.part, self.top_has_pot) if self.tiles_left else None


class House(NamedTuple):
    #: From the ground up: at most one door, any windows, at most one roof.
    tiles: tuple[Tile, ...]

    @property
    def finished(self) -> bool:
        return self.tiles[-1].part == "roof"

    @property
    def has_door(self) -> bool:
        return self.tiles[0].part == "door"

    @property
    def value(self) -> int:
        """The points of its tiles, without any bonus. They count only once it is finished."""
        return sum([COST[tile.material] for tile in self.tiles])

    @property
    def pots(self) -> int:
        return sum([tile.has_pot for tile in self.tiles])

    def with_tile(self, tile: Tile) -> "House":
        """The house with one more tile: a door goes underneath, anything else on top."""
        tiles = (tile, *self.tiles) if tile.part == "door" else (*self.tiles, tile)
        return new(House, (tiles,))

    def without(self, material: Material) -> "House | None":
        """What still stands when the wolf has blown this material away."""
        standing = tuple([tile for tile in self.tiles if tile.material != material])
        return House(standing) if standing and standing[0].part != "roof" else None

    def __str__(self) -> str:
        return " + ".join(map(str, self.tiles))


class Player(NamedTuple):
    #: Oldest first. Actions name a house by its place here.
    houses: tuple[House, ...] = ()
    #: The materials whose reward card the player has won, in the order won.
    rewards: tuple[Material, ...] = ()
    #: The player's score if the match ended now.
    score: int = 0
