"""Compares the kernels with the Python rules, at random table sizes and options."""

from collections.abc import Callable
from random import Random
from typing import Any

from arena_games.conformance.kernel import KernelCheck
from arena_games.game import AnyGame
from arena_games.kernel.library import Kernel, kernel_of
from arena_games.registry import game_class

_MATCHES_A_TABLE = 10
_OPTIONS: dict[str, dict[str, Callable[[Random], Any]]] = {
    "hanamikoji": {"max_rounds": lambda rng: rng.choice((1, 2, 3, 4, 200, 1_000_000))},
    "three_little_pigs": {
        "advanced": lambda rng: True,
        "pots": lambda rng: [rng.randrange(5) for _ in range(9)],
        "piles_to_end": lambda rng: rng.randint(1, 9 if rng.random() < 0.2 else 5),
        "max_turns": lambda rng: rng.choice((1, 2, 7, 40, 130, 5000)),
    },
}
GAMES = tuple(_OPTIONS)


def random_game(name: str, rng: Random) -> AnyGame:
    """The game at any of its table sizes, with about half of its options set."""
    rules = game_class(name)
    options = {key: draw(rng) for key, draw in _OPTIONS[name].items() if rng.random() < 0.5}
    return rules(rng.choice(rules.player_counts), options)


def loaded_kernel(name: str) -> Kernel:
    kernel = kernel_of(game_class(name))
    if kernel is None:
        raise RuntimeError(f"the kernel of {name} is not in use")
    return kernel


def compare_with_rules(name: str, matches: int, seed: int, searched_share: float = 0.02) -> int:
    """Raises `ConformanceError` at the first difference. Returns the number of turns compared."""
    rng, kernel, turns = Random(seed), loaded_kernel(name), 0
    for done in range(0, matches, _MATCHES_A_TABLE):
        check = KernelCheck(random_game(name, rng), kernel, rng, searched_share)
        turns += sum(check.check_match() for _ in range(min(_MATCHES_A_TABLE, matches - done)))
    return turns
