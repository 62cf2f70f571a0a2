"""What is to be checked: a bot, its games and table sizes, and the terms that it plays under."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.registry import game_class, game_names
from arena_tournament.league.bot_file import plays, resolve_bot
from arena_tournament.league.spelling import known_game
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Settings


class Subject(NamedTuple):
    entry: Entry
    settings: Settings
    #: By game, a board for each table size and set of options.
    boards: dict[str, list[Board]]
    league: Path | None


def find_subject(bot: str, game: str | None, league: Path | None) -> Subject:
    entry = resolve_bot(bot)
    games = entry.games if game is None else (_played_game(entry, game),)
    if league is None:
        if not games:
            raise InputError(
                f"say which game to check with --game ({', '.join(game_names())}), "
                "or list the bot's `games` in its bot.yaml"
            )
        sizes = {
            name: [Board(name, name, (), players) for players in game_class(name).player_counts]
            for name in games
        }
        return Subject(entry, Settings(), sizes, None)
    terms = read_terms(league, entry)
    boards: dict[str, list[Board]] = {}
    for board in terms.boards:
        if plays(entry, board.game) and (not games or board.game in games):
            boards.setdefault(board.game, []).append(board)
    if not boards:
        raise InputError(f"{league} has no board of {' or '.join(games) or 'a game that it plays'}")
    return Subject(replace(entry, grants=terms.grants), terms.settings, boards, league)


def _played_game(entry: Entry, written: str) -> str:
    try:
        game = known_game(written)
    except ValueError as error:
        raise InputError(f"--game: {error}") from None
    if not plays(entry, game):
        listed = f": its bot.yaml lists only {', '.join(entry.games)}" if entry.games else ""
        raise InputError(f"{entry.name} does not play {game}{listed}")
    return game
