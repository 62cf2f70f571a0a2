"""What a seat knows: everything but the order of the tiles beneath each pile's top."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena_games.three_little_pigs.actions import Action
from arena_games.three_little_pigs.history import Event, read_log
from arena_games.three_little_pigs.options import Options
from arena_games.three_little_pigs.pieces import (
    MATERIALS,
    PARTS,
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
        """The seat's own houses."""
        return self.players[self.seat].houses

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score, if the match ended now."""
        return tuple(player.score for player in self.players)

    @property
    def empty_piles(self) -> int:
        return sum(not pile.tiles_left for pile in self.piles)

    def pile(self, material: Material, part: Part) -> Pile:
        return self.piles[PILE_NUMBER[material, part]]

    def __str__(self) -> str:
        cells = [describe_pile(pile) for pile in self.piles]
        return "\n".join(position_lines(self, cells, self.seat))

    def __repr__(self) -> str:
        fields = [f"{name}={value!r}" for name, value in self._asdict().items() if name != "log"]
        return f"View({', '.join(fields)}, history=<{len(self.history)} events>)"


def describe_pile(pile: Pile) -> str:
    return f"{pile.tiles_left}{'*' if pile.top_has_pot else ''}"


def position_lines(view: View, pile_cells: Sequence[str], viewer: int | None) -> Iterator[str]:
    yield _headline(view)
    if view.dice:
        unspent = f" (unspent: {', '.join(view.unspent)})" if view.unspent else ""
        yield f"Dice: {', '.join(view.dice)}{unspent}"
    ending = f"{view.empty_piles} empty, {view.options.piles_to_end} to end"
    yield f"Piles ({ending}; * is a flower pot):"
    for material in MATERIALS:
        cells = [f"{part} {pile_cells[PILE_NUMBER[material, part]]:<3}" for part in PARTS]
        yield f"  {material:<6} {' '.join(cells)}".rstrip()
    for seat, player in enumerate(view.players):
        cards = f", cards: {', '.join(player.rewards)}" if player.rewards else ""
        yield f"Seat {seat}{' (you)' if seat == viewer else ''}: {player.score} points{cards}"
        for place, house in enumerate(player.houses):
            yield f"  house {place}: {house}{'' if house.finished else ' (unfinished)'}"


def _headline(view: View) -> str:
    if view.phase == "shuffle":
        return "The piles are about to be shuffled"
    if view.phase == "over":
        return f"The match is over after turn {view.turns_played}"
    doing = {
        "roll": "rolls",
        "reroll": f"may reroll {'once more' if view.rerolls_left == 1 else 'twice'}",
        "build": "may build",
        "blow": "is the wolf",
        "spin": f"spins ({view.pending})",
    }
    return f"Turn {view.turns_played + 1}: seat {view.active_seat} {doing[view.phase]}"
