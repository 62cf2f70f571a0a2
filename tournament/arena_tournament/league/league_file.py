"""Reads league.yaml."""

import os
from dataclasses import fields
from pathlib import Path

from arena_tournament.league.boards import check_games, read_boards
from arena_tournament.league.document import Document
from arena_tournament.league.entries import read_entries
from arena_tournament.league.paths import missing_path
from arena_tournament.league.schema import LeagueSection, validated
from arena_tournament.league.spelling import repaired_name
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import League, Settings

MOST_BYTES = 2**20


def read_league(path: Path) -> League:
    """The league, with its bots found and read. An InputError names each problem's line and key."""
    document, section = open_league(path)
    check_games(section.games, document)
    games = list(dict.fromkeys(board.game for board in section.games))
    entries = read_entries(section.bots, games, path.parent, document)
    # An entry that could not be read would make the boards look short of bots.
    document.raise_problems()
    boards = read_boards(section, entries, document)
    document.raise_problems()
    return League(
        name=section.name or repaired_name(path.stem),
        boards=boards,
        entries=entries,
        settings=settings_of(section),
        # Whoever writes `seed: none` wants secret deals, not those of a seed that all can guess.
        seed=None if (section.seed or "none").lower() in ("none", "false") else section.seed,
        path=path.absolute(),
    )


def open_league(path: Path) -> tuple[Document, LeagueSection]:
    if not os.path.exists(path):
        raise InputError(f"the league file {missing_path(Path(), str(path))}")
    document = Document(path, str(path), MOST_BYTES)
    return document, validated(document, LeagueSection)


def settings_of(section: LeagueSection) -> Settings:
    given = {
        field.name: getattr(section, field.name)
        for field in fields(Settings)
        if field.name in section.model_fields_set
    }
    # Twin processes can signal to each other on purpose, so a contest deals afresh for each match.
    given.setdefault("paired", section.sandbox != "required")
    return Settings(**given)
