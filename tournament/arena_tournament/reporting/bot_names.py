"""Finds a stored bot by the name that somebody typed."""

from arena_tournament.league.spelling import quoted, repaired_name, suggestion
from arena_tournament.model.errors import InputError
from arena_tournament.store.reader import Results


def entered_name(results: Results, written: str) -> str:
    """The name of a bot on one of the boards, also if it is withdrawn or awaits its trial."""
    names = {version.name for board in results.plan.boards for version in board.entrants}
    names |= {withdrawal.bot for board in results.plan.boards for withdrawal in board.withdrawn}
    names |= {name for board in results.plan.boards for name in board.untried}
    if (name := repaired_name(written)) not in names:
        hint = suggestion(name, sorted(names))
        raise InputError(f"{results.folder} has no bot called {quoted(written)}{hint}")
    return name
