"""Chooses what an author's bots play, from `--game` and `--league`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena_games.registry import game_class, game_names
from arena_tournament.league.bot_file import plays
from arena_tournament.league.spelling import known_word
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Grants, Settings


class BoardChoice(NamedTuple):
    settings: Settings
    #: At least one, and each is played by all the bots.
    boards: list[Board]
    #: The board that has the very name that was given, if any. It is the first of `boards`.
    named: Board | None
    #: What the league gives the bot that was asked about.
    grants: Grants


def choose_boards(
    entries: Sequence[Entry], game: str | None, league: Path | None, grants_for: Entry | None = None
) -> BoardChoice:
    """Finds the boards that fit `game`, which is a game or one of the league's boards.

    Without a league, each game has one board, at its smallest table.
    """
    if league is None:
        settings, grants = Settings(), Grants()
        boards = [Board(g, g, (), min(game_class(g).player_counts)) for g in game_names()]
    else:
        terms = read_terms(league, grants_for)
        settings, boards, grants = terms.settings, list(terms.boards), terms.grants
    word = None if game is None else _known(game, boards, league)
    if word is not None:
        boards = [board for board in boards if word in (board.name, board.game)]
        boards.sort(key=lambda board: board.name != word)
        if not boards:
            raise InputError(f"--game: {league} has no board of {word}")
    playable = [board for board in boards if all(plays(entry, board.game) for entry in entries)]
    if not playable:
        raise InputError(_why_none(entries, boards, league if word is None else None))
    named = playable[0] if playable[0].name == word else None
    return BoardChoice(settings, playable, named, grants)


def _known(written: str, boards: Sequence[Board], league: Path | None) -> str:
    words = dict.fromkeys([*(board.name for board in boards), *game_names()])
    try:
        return known_word(written, words, "game or board" if league else "game")
    except ValueError as error:
        raise InputError(f"--game: {error}") from None


def _why_none(entries: Sequence[Entry], boards: Sequence[Board], league: Path | None) -> str:
    games = list(dict.fromkeys(board.game for board in boards))
    for entry in entries:
        if not any(plays(entry, game) for game in games):
            problem, own = f"{entry.name} does not play {' or '.join(games)}", entry.games
            if league:
                return f"{problem}: {league} has no board of {' or '.join(own) or 'its games'}"
            return f"{problem}: its bot.yaml lists only {', '.join(own)}" if own else problem
    names = " and ".join(entry.name for entry in entries)
    return f"{names} have no game in common{f' in {league}' if league else ''}"
