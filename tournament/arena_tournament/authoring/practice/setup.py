"""What the practice server offers: its games, their terms and its own bot."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.game import OptionError
from arena_games.registry import game_class, game_names
from arena_server.clock import Clocks
from arena_tournament.league.bot_file import plays, resolve_bot
from arena_tournament.league.spelling import known_word
from arena_tournament.league.terms import read_terms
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


def set_up_practice(
    opponent: str | None,
    game: str | None,
    players: int | None,
    league: Path | None,
    clocks: bool,
    matches: int | None,
) -> Practice:
    """`game` may also name one of the league's boards."""
    entry = None if opponent is None else resolve_bot(opponent)
    if league is None:
        settings = Settings()
        boards = [
            Board(name, name, (), min(game_class(name).player_counts)) for name in game_names()
        ]
    else:
        settings, league_boards, grants = read_terms(league, entry)
        boards, entry = list(league_boards), entry and replace(entry, grants=grants)
    if game is not None:
        boards = _named(boards, game, league)
    if entry is not None:
        offered = " or ".join(dict.fromkeys(board.game for board in boards))
        if not (boards := [board for board in boards if plays(entry, board.game)]):
            raise InputError(f"{entry.name} does not play {offered}")
    if players is not None:
        boards = _seating(boards, players)
    firsts: dict[str, Board] = {}
    for board in boards:
        firsts.setdefault(board.game, board)
    times = Clocks(settings.move_time, settings.time_bank) if clocks else Clocks(None)
    return Practice(list(firsts.values()), settings, times, entry, matches)


def _named(boards: list[Board], written: str, league: Path | None) -> list[Board]:
    words = dict.fromkeys([*(board.name for board in boards), *(board.game for board in boards)])
    try:
        word = known_word(written, words, "game or board" if league else "game")
    except ValueError as error:
        raise InputError(f"--game: {error}") from None
    named = [board for board in boards if word in (board.name, board.game)]
    return sorted(named, key=lambda board: board.name != word)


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
