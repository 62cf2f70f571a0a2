"""The pieces of text from which a view's description and a state's are both made."""

from collections.abc import Iterable, Sequence

from arena_games.game import CHANCE, OVER
from arena_games.hanamikoji.actions import Action, Kind
from arena_games.hanamikoji.cards import CHARM, GEISHAS, Cards, Counts, Favour, digits
from arena_games.hanamikoji.rules import charm_of


def heading(round_number: int, actor: int, offer: Action | None) -> str:
    if actor == OVER:
        return f"the match is over after round {round_number}"
    if actor == CHANCE:
        return f"round {round_number + 1} is to be dealt"
    task = f"take from {offer}" if offer else "play"
    return f"round {round_number}: seat {actor} to {task}"


def geisha_rows(placed: Sequence[Counts], favour: Favour) -> list[str]:
    def row(label: str, cells: Iterable[object]) -> str:
        return f"{label:<7}" + "".join(f" {cell!s:<2}" for cell in cells)

    rows = [row("geisha", GEISHAS).rstrip(), row("charm", CHARM).rstrip()]
    for seat, counts in enumerate(placed):
        cells = (f"{counts[g] or '.'}{'*' * (favour[g] == seat)}" for g in GEISHAS)
        standing = f"favour (*): {favour.count(seat)}, worth {charm_of(favour, seat)}"
        rows.append(f"{row(f'seat {seat}', cells)}  {standing}")
    return rows


def own_cards(hand: Cards, secret: int | None, discards: Cards) -> str:
    parts = [f"hand {digits(hand) or 'empty'}"]
    if secret is not None:
        parts.append(f"secret {secret}")
    if discards:
        parts.append(f"discards {digits(discards)}")
    return ", ".join(parts)


def unused_kinds(kinds: Sequence[Kind]) -> str:
    return f"unused: {', '.join(kinds) or 'none'}"


def number_of_cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
