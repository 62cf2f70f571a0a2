"""How a failed check is reported."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from arena_games.game import AnyGame

_MOVES_SHOWN = 40


class ConformanceError(AssertionError):
    """A game breaks a promise of the interface. The message says which, and in what position."""


def require(holds: object, promise: str, *evidence: object) -> None:
    if not holds:
        raise ConformanceError(promise + "".join(f"\n    {item!r}" for item in evidence))


def require_equal(first: object, second: object, promise: str) -> None:
    require(first == second, promise, first, second)


@contextmanager
def located(game: AnyGame, moves: Sequence[str]) -> Iterator[None]:
    """Names the game and the position in any failure, an exception of the game's own included."""
    try:
        yield
    except Exception as error:
        is_ours = isinstance(error, ConformanceError)
        problem = str(error) if is_ours else f"the game raised {error!r}"
        shown = ["..."] * (len(moves) > _MOVES_SHOWN) + list(moves[-_MOVES_SHOWN:])
        raise ConformanceError(
            f"{type(game).__name__}(players={game.players}, options={game.options}): {problem}\n"
            + (f"after: {'; '.join(shown)}" if moves else "before the first move")
        ) from (None if is_ours else error)
