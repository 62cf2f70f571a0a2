"""What is to be compared: two bots, and the terms that they play under."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena_games.game import OptionError
from arena_games.registry import game_class, game_names
from arena_tournament.authoring.compare.git_ref import read_bot_at, split_ref
from arena_tournament.league.bot_file import plays, resolve_bot
from arena_tournament.league.spelling import known_word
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
    """`game` may also name one of the league's boards. Old commits are copied into `scratch`."""
    first, second = (_entry(bot, league, scratch / f"bot-{n}") for n, bot in enumerate(bots))
    if first.name == second.name:
        first = replace(first, name=f"{first.name} (A)")
        second = replace(second, name=f"{second.name} (B)")
    if league is None:
        settings, boards = Settings(), tuple(Board(name, name, ()) for name in game_names())
    else:
        settings, boards, _ = read_terms(league)
    board = _choose_board(boards, game, (first, second), league)
    try:
        game_class(board.game)(2, board.options)
    except OptionError as error:
        raise InputError(f"two bots cannot be compared on {board.name}: {error}") from None
    if board.players != 2:
        notify(f"{board.name} seats {board.players}, but the two bots will play it alone.")
    # A contest's `required` must not stop an author whose laptop has no sandbox.
    sandbox = "auto" if settings.sandbox == "required" else settings.sandbox
    settings = replace(settings, paired=paired, sandbox=sandbox)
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


def _choose_board(
    boards: Sequence[Board], written: str | None, entries: Sequence[Entry], league: Path | None
) -> Board:
    if written is not None:
        words = dict.fromkeys([*(b.name for b in boards), *(b.game for b in boards)])
        try:
            word = known_word(written, words, "game or board" if league else "game")
        except ValueError as error:
            raise InputError(f"--game: {error}{f' in {league}' if league else ''}") from None
        boards = [b for b in boards if b.name == word] or [b for b in boards if b.game == word]
        for entry in entries:
            if not plays(entry, boards[0].game):
                raise InputError(f"{entry.name} does not play {boards[0].game}")
    boards = [board for board in boards if all(plays(entry, board.game) for entry in entries)]
    if not boards:
        where = f" in {league}" if league else ""
        raise InputError(f"{entries[0].name} and {entries[1].name} have no game in common{where}")
    if len({board.game for board in boards}) == 1:
        boards = [board for board in boards if board.players == 2] or boards
    if len(boards) > 1:
        raise InputError(f"say what to play with --game ({', '.join(b.name for b in boards)})")
    return boards[0]
