"""Reads league.yaml."""

import os
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path

from arena_tournament.league.boards import check_games, read_boards
from arena_tournament.league.contest import contest_of, with_teams
from arena_tournament.league.document import Document
from arena_tournament.league.entries import read_entries
from arena_tournament.league.paths import missing_path
from arena_tournament.league.schema import LeagueSection, validated
from arena_tournament.league.spelling import quoted, repaired_name
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, League, Settings

MOST_BYTES = 2**20
#: Words that look like a choice between secret and repeatable deals. They stay seeds, since stored
#: matches were dealt by them.
_MISLEADING_SEEDS = frozenset(
    {"no", "n", "off", "none", "false", "null", "nil", "~", "-", "disable", "disabled", "unset"}
    | {"random", "secret", "auto", "default", "yes", "y", "on", "true"}
)


def read_league(path: Path, submitted: Callable[[], Sequence[Entry]] | None = None) -> League:
    """The league, with its bots found and read. An InputError names each problem's line and key.

    `submitted` gives a contest's teams. Without it, a contest's boards have only the file's bots,
    however few, and may name bots that are still to come.
    """
    document, section = open_league(path)
    check_games(section.games, document)
    games = list(dict.fromkeys(board.game for board in section.games))
    entries = read_entries(section.bots, games, path.parent, document)
    if section.contest and submitted:
        entries = with_teams(entries, submitted(), document)
    # An entry that could not be read would make the boards look short of bots.
    document.raise_problems()
    boards = read_boards(section, entries, document, bool(section.contest and not submitted))
    document.raise_problems()
    if section.sandbox == "none" and section.lend_builtins is False:
        document.warn(
            ("lend_builtins",), "without the sandbox, entries can still load the built-in bots"
        )
    return League(
        name=section.name or repaired_name(path.stem),
        boards=boards,
        entries=entries,
        settings=settings_of(section),
        seed=_seed(section, document),
        path=path.absolute(),
        contest=contest_of(section.contest, path.parent) if section.contest else None,
    )


def _seed(section: LeagueSection, document: Document) -> str | None:
    # Whoever writes `seed: none` wants secret deals, not those of a seed that all can guess.
    if section.seed is None or section.seed.lower() in ("none", "false"):
        return None
    if section.seed.strip().lower() in _MISLEADING_SEEDS:
        document.warn(
            ("seed",),
            f"{quoted(section.seed)} is taken as the seed itself, so anyone can guess every deal; "
            "for secret deals, leave `seed` out",
        )
    return section.seed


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
    if section.contest:
        given = {"sandbox": "required", "lend_builtins": False} | given
    # Twin processes can signal to each other on purpose, so a contest deals afresh for each match.
    given.setdefault("paired", given.get("sandbox") != "required")
    return Settings(**given)
