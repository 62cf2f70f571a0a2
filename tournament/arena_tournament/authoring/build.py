"""Builds a bot before a command runs it: with `--league`, as that league would."""

from pathlib import Path

from arena_tournament.building.batch import LEAGUE_TIME_LIMIT
from arena_tournament.building.commands import build_bot, build_to_play
from arena_tournament.building.running import Terms, run_step
from arena_tournament.building.sandbox import run_confined
from arena_tournament.building.steps import Step
from arena_tournament.launch.confinement import for_author, why_unconfined, worth_a_warning
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, League, Settings
from arena_tournament.text.terminal import notify


def build_for(entry: Entry, settings: Settings, league: Path | None) -> str | None:
    """Builds a bot that has changed. Without a league, the bot is taken to be the user's own.

    Returns why its requirements are not installed, if they are not.
    """
    if league is None or entry.program is None:
        return build_bot(entry)

    def run(step: Step) -> None:
        unconfined, terms = why_unconfined(for_author(settings.sandbox)), Terms(LEAGUE_TIME_LIMIT)
        if worth_a_warning(unconfined):
            notify(f"warning: {entry.name}'s build can read all your files: {unconfined}.")
        if unconfined:
            run_step(step, terms)
        else:
            run_confined(_league_at(league, settings), entry, step, terms)

    return build_to_play(entry, entry.program, run)


def _league_at(path: Path, settings: Settings) -> League:
    """Reads the league for what to hide from a build. Its entries may not be on this machine."""
    try:
        return read_league(path)
    except InputError:
        return League(path.stem, (), (), settings, path=path)
