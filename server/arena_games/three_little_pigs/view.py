"""What a seat knows: everything but the order of the tiles beneath each pile's top."""

from typing import Literal, NamedTuple

from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.history import Event, read_log
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import (
    PILE_NUMBER,
    Dice,
    House,
    Material,
    Part,
    Pile,
    Player,
)

#: What happens next. A bot is asked in "reroll", "build" and "blow".
Phase = Literal["shuffle", "roll", "reroll", "build", "blow", "spin", "over"]


class View(NamedTuple):
    options: Options
    #: Straw door, window, roof; then wood; then brick.
    piles: tuple[Pile, ...]
    #: By seat.
    players: tuple[Player, ...]
    #: The seat that sees this.
    seat: int
    #: Whose turn it is.
    active_seat: int
    #: By all players together. A turn is the rolls and what is done with them.
    turns_played: int
    phase: Phase
    #: Three black dice, then two white. Empty before a turn's first roll.
    dice: Dice
    rerolls_left: int
    #: While building, the dice not spent yet.
    unspent: Dice
    #: The reroll or blow whose outcome chance has yet to decide.
    pending: Action | None
    #: `history`, still encoded.
    log: bytes

    @property
    def history(self) -> tuple[Event, ...]:
        """Every roll, spin and action so far, oldest first."""
        return read_log(self.log)

    @property
    def houses(self) -> tuple[House, ...]:
        """The seat's own."""
        return self.players[self.seat].houses

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat, if the match ended now."""
        return tuple(player.score for player in self.players)

    @property
    def empty_piles(self) -> int:
        return sum(not pile.tiles_left for pile in self.piles)

    def pile(self, material: Material, part: Part) -> Pile:
        return self.piles[PILE_NUMBER[material, part]]

    def __str__(self) -> str:
        from arena_games.three_little_pigs.text import describe_view

        return describe_view(self)

    def __repr__(self) -> str:
        fields = [f"{name}={value!r}" for name, value in self._asdict().items() if name != "log"]
        return f"View({', '.join(fields)}, history=<{len(self.history)} events>)"
