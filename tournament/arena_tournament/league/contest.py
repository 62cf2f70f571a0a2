"""The `contest` of a league file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena_tournament.league.document import Document
from arena_tournament.league.paths import existing_path
from arena_tournament.league.schema import ContestSection
from arena_tournament.league.spelling import quoted
from arena_tournament.model.league import Contest, Entry


def contest_of(section: ContestSection, base: Path) -> Contest:
    """Makes the contest. Its roster need not exist, since authors have the league file without."""
    contest = Contest(**{key: getattr(section, key) for key in section.model_fields_set})
    if section.roster is None:
        return contest
    roster = existing_path(base, section.roster) or base / section.roster
    return replace(contest, roster=roster.absolute())


def with_teams(
    house: Sequence[Entry], teams: Sequence[Entry], document: Document
) -> tuple[Entry, ...]:
    """Adds the teams' entries to those of the league file."""
    names = {entry.name for entry in house}
    for team in teams:
        if team.name in names:
            document.complain(
                ("bots",),
                f"a team is called {quoted(team.name)} too: give this bot another `name`, or "
                "rename the team with `tournament teams rename`",
            )
    return (*house, *teams)
