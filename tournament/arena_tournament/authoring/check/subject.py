"""What is to be checked: a bot, its games and table sizes, and the terms that it plays under."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.registry import game_class, game_names
from arena_tournament.authoring.boards import choose_boards
from arena_tournament.league.bot_file import resolve_bot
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
    if game is None and league is None and not entry.games:
        raise InputError(
            f"say which game to check with --game ({', '.join(game_names())}), "
            "or list the bot's `games` in its bot.yaml"
        )
    settings, chosen, _, grants = choose_boards([entry], game, league, grants_for=entry)
    if league is None:
        by_game = {board.game: board for board in chosen}
        chosen = [
            replace(by_game[name], players=players)
            for name in (by_game if game else entry.games)
            for players in game_class(name).player_counts
        ]
    boards: dict[str, list[Board]] = {}
    for board in chosen:
        boards.setdefault(board.game, []).append(board)
    return Subject(replace(entry, grants=grants), settings, boards, league)
