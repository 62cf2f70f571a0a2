"""The game's options, checked and with their defaults."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from arena_games.game import OptionError
from arena_games.three_little_pigs.pieces import PILE_KINDS, PILE_SIZE

#: Every observation holds the whole history, and this keeps the longest under half a megabyte.
MOST_TURNS: Final = 5000


class Options(NamedTuple):
    #: Reward cards, in place of the points for each house and each flower pot.
    advanced: bool
    #: How many tiles of each full pile show a flower pot, in pile order.
    pots: tuple[int, ...]
    piles_to_end: int
    max_turns: int


def read_options(given: Mapping[str, Any], players: int) -> Options:
    advanced = given.get("advanced", False)
    if not isinstance(advanced, bool):
        raise OptionError("advanced", f"advanced must be true or false, not {advanced!r}")
    return Options(
        advanced,
        _read_pots(given.get("pots", (1,) * len(PILE_KINDS))),
        _read_count("piles_to_end", given.get("piles_to_end", players), len(PILE_KINDS)),
        _read_count("max_turns", given.get("max_turns", 500), MOST_TURNS),
    )


def _read_pots(pots: Any) -> tuple[int, ...]:
    if (
        not isinstance(pots, list | tuple)
        or len(pots) != len(PILE_KINDS)
        or not all(_is_between(count, 0, PILE_SIZE) for count in pots)
    ):
        raise OptionError(
            "pots",
            f"pots must be a list of {len(PILE_KINDS)} whole numbers from 0 to {PILE_SIZE}, "
            f"one for each pile, not {pots!r}",
        )
    return tuple(map(int, pots))


def _read_count(key: str, count: Any, most: int) -> int:
    if not _is_between(count, 1, most):
        raise OptionError(key, f"{key} must be a whole number from 1 to {most}, not {count!r}")
    return int(count)


def _is_between(number: Any, least: int, most: int) -> bool:
    return isinstance(number, int) and not isinstance(number, bool) and least <= number <= most
