"""A league's terms of play without its entries, which are rarely on a bot author's machine."""

from pathlib import Path
from typing import NamedTuple

from arena_tournament.league import patterns
from arena_tournament.league.boards import board_of, check_games
from arena_tournament.league.bot_file import read_bot
from arena_tournament.league.entries import MOST_BOTS, read_entries
from arena_tournament.league.grants import read_grants
from arena_tournament.league.league_file import open_league, settings_of
from arena_tournament.league.paths import existing_path
from arena_tournament.league.schema import EntrySection
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Grants, Settings


class Terms(NamedTuple):
    settings: Settings
    #: They have no bots.
    boards: tuple[Board, ...]
    #: What the league gives the bot that was asked about.
    grants: Grants


def read_terms(path: Path, bot: Entry | None = None) -> Terms:
    """Reads a league's terms. `bot` has grants if one of its entries leads to the bot's files."""
    document, league = open_league(path)
    check_games(league.games, document)
    grants = Grants()
    # An entry of its own comes before a pattern.
    for index, section in sorted(
        enumerate(league.bots), key=lambda item: patterns.is_pattern(item[1].path or "")
    ):
        if bot is not None and _leads_to(section, path.parent, bot):
            grants = read_grants(section, path.parent, document, ("bots", index))
            break
    document.raise_problems()
    return Terms(settings_of(league), tuple(map(board_of, league.games)), grants)


def find_entry(path: Path, name: str) -> Entry:
    """The league's entry of this name. The other entries need not be on this machine."""
    document, league = open_league(path)
    games = [board.game for board in league.games]
    entries = {e.name: e for e in read_entries(league.bots, games, path.parent, document)}
    if name not in entries:
        document.raise_problems()
        raise InputError(f"{path} has no entry called {quoted(name)}{suggestion(name, entries)}")
    entry = entries[name]
    if entry.remote:
        raise InputError(f"{name} is a remote bot, which only its owner can start")
    if entry.defect:
        raise InputError(f"{name} is withdrawn from {path}: {entry.defect}")
    # This says what is wrong with its grants.
    read_terms(path, entry)
    return entry


def _leads_to(section: EntrySection, base: Path, bot: Entry) -> bool:
    if section.path is None or bot.program is None:
        return False
    if path := existing_path(base, section.path):
        try:
            return read_bot(path).program == bot.program
        except InputError:
            return False
    folder = bot.program.folder
    return patterns.is_pattern(section.path) and any(
        patterns.read_found(found).program == bot.program
        for found in patterns.find_bots(base, section.path, MOST_BOTS)
        if folder in (found.path, found.path.parent)
    )
