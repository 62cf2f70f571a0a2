"""The roster: the organiser's spreadsheet of teams."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from arena_tournament.league.spelling import checked_name, quoted
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import League
from arena_tournament.reporting.results_formats.headings import plain
from arena_tournament.reporting.results_formats.source import Source
from arena_tournament.reporting.sheet import Sheet, possible_sheets
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.teams import Teams, folded
from arena_tournament.store.terms import remember_terms
from arena_tournament.text.spreadsheet import original_text

_TEAM_HEADINGS = ("team", "teamname", "teams")


def open_contest(league: League, folder: Path) -> ContestDatabase:
    """Opens or creates the league's contest in its results folder, and takes the roster in."""
    if league.contest is None:
        name = league.path.name if league.path else league.name
        raise InputError(f"{name} holds no contest: add the line `contest:` to it")
    rows = read_roster(league.contest.roster) if league.contest.roster else {}
    for name in rows:
        check_name_is_free(league, name)
    contest = ContestDatabase(folder, create=True)
    Teams(contest).set_roster(rows)
    remember_terms(contest, league)
    return contest


def check_name_is_free(league: League, name: str) -> None:
    """Refuses a team's name that a house bot has."""
    if any(folded(entry.name) == folded(name) for entry in league.entries if not entry.identity):
        raise InputError(
            f"a team cannot be called {quoted(name)}, since a bot of the league file is; give one "
            "of them another name"
        )


def read_roster(path: Path) -> dict[str, dict[str, str]]:
    """Gives each team's other cells, by heading. A team may have a row for each of its members."""
    if not path.is_file():
        raise InputError(f"the roster {path} {'is no file' if path.exists() else 'does not exist'}")
    spellings: dict[str, str] = {}
    members: dict[str, list[dict[str, str]]] = {}
    with closing(Source(path, encoding_advice="save the file as CSV UTF-8")) as source:
        for name, cells in _rows(source):
            members.setdefault(spellings.setdefault(folded(name), name), []).append(cells)
    return {name: _joined(rows) for name, rows in members.items()}


def _rows(source: Source) -> Iterator[tuple[str, dict[str, str]]]:
    sheet, team = _with_team_column(source)
    headings = {at: text.strip() for at, text in enumerate(sheet.headings) if text.strip()}
    places = [team, *(at for at in headings if at != team)]
    # A team may well be called "#1".
    for line, row in sheet.rows(places, comment_marks=("# ", "```"), known_by=team):
        written, *cells = map(original_text, row)
        try:
            name = checked_name(written)
        except ValueError as problem:
            raise source.error(line, str(problem) if written else "this row has no team") from None
        yield name, {headings[at]: cell for at, cell in zip(places[1:], cells, strict=True)}


def _with_team_column(source: Source) -> tuple[Sheet, int]:
    sheets = possible_sheets(source)
    # A title such as "Teams" may stand above the header, so the plainest heading is tried first.
    for wanted in _TEAM_HEADINGS:
        for sheet in sheets:
            headings = list(map(plain, sheet.headings))
            if wanted in headings:
                widest = max(
                    (other for other in sheets if other.line == sheet.line),
                    key=lambda other: len(other.headings) * (wanted in map(plain, other.headings)),
                )
                return widest, list(map(plain, widest.headings)).index(wanted)
    if not sheets:
        raise InputError(f"the roster {source.name} is empty; its first line must hold `team`")
    first = quoted(sheets[0].separator.join(sheets[0].headings))
    raise source.error(sheets[0].line, f"the roster needs a column headed `team`, not only {first}")


def _joined(rows: list[dict[str, str]]) -> dict[str, str]:
    """Lists the members' cells in one order under every heading, unless all are the same."""
    columns = {heading: [row[heading] for row in rows] for heading in rows[0]}
    return {
        heading: cells[0] if len(set(cells)) == 1 else "; ".join(cells)
        for heading, cells in columns.items()
    }
