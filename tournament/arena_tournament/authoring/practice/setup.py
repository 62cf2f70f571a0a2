"""What the practice server offers: its games, their terms and its own bot."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.game import OptionError
from arena_games.registry import game_class
from arena_server.clock import Clocks
from arena_tournament.authoring.boards import choose_boards
from arena_tournament.league.bot_file import resolve_bot
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Settings


class Practice(NamedTuple):
    #: One for each game.
    boards: list[Board]
    settings: Settings
    clocks: Clocks
    opponent: Entry | None
    #: For each connection. None: until it leaves.
    matches: int | None
    league: Path | None = None


def set_up_practice(
    opponent: str | None,
    game: str | None,
    players: int | None,
    league: Path | None,
    clocks: bool,
    matches: int | None,
) -> Practice:
    """Reads the flags of `serve`. `game` may also name one of the league's boards."""
    entry = None if opponent is None else resolve_bot(opponent)
    settings, boards, _, grants = choose_boards([entry] if entry else [], game, league, entry)
    if players is not None:
        boards = _seating(boards, players)
    firsts: dict[str, Board] = {}
    for board in boards:
        firsts.setdefault(board.game, board)
    times = Clocks(settings.move_time, settings.time_bank) if clocks else Clocks(None)
    granted = entry and replace(entry, grants=grants)
    return Practice(list(firsts.values()), settings, times, granted, matches, league)


def _seating(boards: list[Board], players: int) -> list[Board]:
    """The boards that can seat so many, those that already do first."""
    fitting, problems = [], []
    for board in sorted(boards, key=lambda board: board.players != players):
        try:
            game_class(board.game)(players, board.options)
        except OptionError as error:
            problems.append(str(error))
        else:
            fitting.append(replace(board, players=players))
    if not fitting:
        raise InputError(f"--players: {'; '.join(dict.fromkeys(problems))}")
    return fitting
