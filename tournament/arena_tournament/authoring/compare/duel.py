"""What is to be compared: two bots, and the terms that they play under."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.game import OptionError
from arena_games.registry import game_class
from arena_tournament.authoring.boards import choose_boards
from arena_tournament.authoring.compare.git_ref import read_bot_at, split_ref
from arena_tournament.launch.confinement import for_author
from arena_tournament.league.bot_file import resolve_bot
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Settings
from arena_tournament.text.terminal import notify


class Duel(NamedTuple):
    #: The bot on test, and the one that it is measured against.
    entries: tuple[Entry, Entry]
    board: Board
    settings: Settings


def set_up_duel(
    bots: tuple[str, str], game: str | None, league: Path | None, paired: bool, scratch: Path
) -> Duel:
    """Finds the two bots and their board. Old commits are copied into `scratch`."""
    first, second = (_entry(bot, league, scratch / f"bot-{n}") for n, bot in enumerate(bots))
    if first.name == second.name:
        first = replace(first, name=f"{first.name} (A)")
        second = replace(second, name=f"{second.name} (B)")
    settings, boards, named, _ = choose_boards((first, second), game, league)
    board = named or _only_board(boards)
    try:
        game_class(board.game)(2, board.options)
    except OptionError as error:
        raise InputError(f"two bots cannot be compared on {board.name}: {error}") from None
    if league and board.players != 2:
        notify(f"{board.name} seats {board.players}, but the two bots will play it alone.")
    settings = replace(settings, paired=paired, sandbox=for_author(settings.sandbox))
    return Duel((first, second), replace(board, players=2), settings)


def _entry(argument: str, league: Path | None, scratch: Path) -> Entry:
    path, ref = split_ref(argument)
    entry = as_entered = resolve_bot(path) if ref is None else read_bot_at(path, ref, scratch)
    if league is None:
        return entry
    # An old commit gets what the league grants the bot at that path today, if there still is one.
    with suppress(InputError):
        as_entered = resolve_bot(path)
    return replace(entry, grants=read_terms(league, as_entered).grants)


def _only_board(boards: Sequence[Board]) -> Board:
    if len({board.game for board in boards}) == 1:
        boards = [board for board in boards if board.players == 2] or boards
    if len(boards) > 1:
        raise InputError(f"say what to play with --game ({', '.join(b.name for b in boards)})")
    return boards[0]
