"""Builds a bot before a command runs it: with `--league`, as that league would."""

from pathlib import Path

from arena_tournament.building.batch import LEAGUE_TIME_LIMIT
from arena_tournament.building.commands import build_bot, run_build
from arena_tournament.building.sandbox import build_confined
from arena_tournament.building.state import unchanged_since_build
from arena_tournament.launch.confinement import for_author, why_unconfined, worth_a_warning
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, League, Settings
from arena_tournament.text.terminal import notify


def build_for(entry: Entry, settings: Settings, league: Path | None) -> None:
    """Builds a bot that has changed. Without a league, the bot is taken to be the user's own."""
    program = entry.program
    if league is None or program is None or not program.build:
        build_bot(entry)
    elif not unchanged_since_build(program):
        unconfined = why_unconfined(for_author(settings.sandbox))
        if worth_a_warning(unconfined):
            notify(f"warning: {entry.name}'s build can read all your files: {unconfined}.")
        if unconfined:
            run_build(entry, program, time_limit=LEAGUE_TIME_LIMIT)
        else:
            build_confined(_league_at(league, settings), entry, program, LEAGUE_TIME_LIMIT)


def _league_at(path: Path, settings: Settings) -> League:
    """Reads the league for what to hide from a build. Its entries may not be on this machine."""
    try:
        return read_league(path)
    except InputError:
        return League(path.stem, (), (), settings, path=path)
