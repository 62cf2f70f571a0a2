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
from arena_tournament.league.bot_file import missing_bot, resolve_bot
from arena_tournament.league.parameters import split_values, with_values
from arena_tournament.league.paths import existing_path
from arena_tournament.league.schema import BUILTIN_PREFIX
from arena_tournament.league.terms import find_entry, read_terms
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Settings
from arena_tournament.text.terminal import notify


class Duel(NamedTuple):
    #: The bot on test, and the one that it is measured against.
    entries: tuple[Entry, Entry]
    board: Board
    settings: Settings


def set_up_duel(
    bots: tuple[str, str],
    game: str | None,
    league: Path | None,
    paired: bool,
    scratch: Path,
    in_order: bool = False,
) -> Duel:
    """Finds the two bots and their board. Old commits are copied into `scratch`.

    `in_order` gives the first bot the first slot, whatever they are called.
    """
    first, second = (find_bot(bot, league, scratch / f"bot-{n}") for n, bot in enumerate(bots))
    if first.name == second.name:
        first = replace(first, name=f"{first.name} (A)")
        second = replace(second, name=f"{second.name} (B)")
    first, second = (
        replace(entry, identity=f"{mark}: {entry.name}" if in_order else "")
        for mark, entry in zip("AB", (first, second), strict=True)
    )
    return Duel((first, second), *board_for_two((first, second), game, league, paired))


def board_for_two(
    entries: Sequence[Entry], game: str | None, league: Path | None, paired: bool
) -> tuple[Board, Settings]:
    """Chooses the board that these bots play, with two seats, and its terms."""
    settings, boards, named, _ = choose_boards(entries, game, league)
    board = named or _only_board(boards)
    try:
        game_class(board.game)(2, board.options)
    except OptionError as error:
        raise InputError(f"two bots cannot be compared on {board.name}: {error}") from None
    if league and board.players != 2:
        notify(f"{board.name} seats {board.players}, but the two bots will play it alone.")
    settings = replace(settings, paired=paired, sandbox=for_author(settings.sandbox))
    return replace(board, players=2), settings


def find_bot(argument: str, league: Path | None, scratch: Path) -> Entry:
    """Reads a path, `PATH@git-ref`, `builtin:NAME` or an entry's name, and any `:NAME=VALUE`."""
    bot, values = split_values(argument)
    entry = league and _by_name(bot, league)
    return with_values(entry or _by_path(bot, league, scratch), values)


def _by_name(bot: str, league: Path) -> Entry | None:
    """Finds the entry that is meant, if one is. A path to another bot comes first."""
    if bot.startswith(BUILTIN_PREFIX):
        return None
    path, ref = split_ref(bot)
    if existing_path(Path(), path) is None:
        try:
            return find_entry(league, bot)
        except InputError as error:
            if ref is not None:
                return None
            raise InputError(f"{missing_bot(Path(), bot, BUILTIN_PREFIX)}\n{error}") from None
    with suppress(InputError):
        own = resolve_bot(bot)
        if own.params and (entry := find_entry(league, bot)).program == own.program:
            return entry
    return None


def _by_path(argument: str, league: Path | None, scratch: Path) -> Entry:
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
