"""What is to be tuned: a bot, some of its parameters, and the opponent and terms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_tournament.authoring.compare.duel import board_for_two, find_bot
from arena_tournament.authoring.tuning.rounds import OPPONENT, START
from arena_tournament.authoring.tuning.spsa import Values
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Settings

_EXAMPLE = "`params: {greed: {default: 0.5, min: 0, max: 2}}`"
#: Any wider, and a range's arithmetic would leave the numbers that a float can hold.
_WIDEST = 1e300


class Subject(NamedTuple):
    entry: Entry
    #: The parameters to search, at the values that the bot has now.
    start: Values
    #: None: the bot itself, as it is now.
    opponent: Entry | None
    board: Board
    settings: Settings

    @property
    def entries(self) -> list[Entry]:
        return [self.entry, *filter(None, [self.opponent])]

    @property
    def title(self) -> str:
        return f"Tuning: {self.entry.name}"

    def name_of(self, bot: str) -> str:
        """Names a bot of a round, as its logs and matches do."""
        if bot == OPPONENT:
            assert self.opponent is not None
            is_taken = self.opponent.name.startswith(self.entry.name)
            return self.opponent.name + " (opponent)" * is_taken
        if bot == START:
            return self.entry.name
        return f"{self.entry.name} ({'variant ' * bot.isdigit()}{bot})"

    def with_values(self, values: Values) -> Entry:
        changed = {parameter.name: parameter for parameter in values}
        return replace(self.entry, params=tuple(changed.get(p.name, p) for p in self.entry.params))


def find_subject(
    bot: str,
    against: str | None,
    only: Sequence[str],
    game: str | None,
    league: Path | None,
    scratch: Path,
) -> Subject:
    """Reads the arguments of `tune`. Old commits are copied into `scratch`."""
    entry = find_bot(bot, league, scratch / "bot")
    start = _searched(entry, only)
    opponent = None if against is None else find_bot(against, league, scratch / "opponent")
    board, settings = board_for_two([entry, *filter(None, [opponent])], game, league, paired=True)
    return Subject(entry, start, opponent, board, settings)


def _searched(entry: Entry, only: Sequence[str]) -> Values:
    ranged = {parameter.name: parameter for parameter in entry.params if parameter.has_range}
    if not ranged:
        raise InputError(
            f"{entry.name} has no parameter with a range to search. A bot declares one in its "
            f"bot.yaml, as in {_EXAMPLE}"
        )
    for name in only:
        if name not in ranged:
            raise InputError(
                f"--only: {entry.name} has no parameter {quoted(name)} with a min and a "
                f"max{suggestion(name, ranged)}"
            )
    chosen = tuple(parameter for name, parameter in ranged.items() if not only or name in only)
    for parameter in chosen:
        if not (parameter.most or 0) - (parameter.least or 0) < _WIDEST:
            raise InputError(f"the range of {entry.name}'s {parameter.name} is too wide to search")
    return chosen
