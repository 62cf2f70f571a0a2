"""A bot's versions: what changed from each to the next, and how each did on a board."""

from dataclasses import dataclass

import numpy as np

from arena_tournament.hosting.given import Given, unnumbered
from arena_tournament.launch.snapshot_changes import file_changes
from arena_tournament.model.version import BotVersion, without_params
from arena_tournament.ratings.head_to_head import score_interval
from arena_tournament.ratings.matches import Matches
from arena_tournament.ratings.performance import performance
from arena_tournament.reporting.ladder import LadderBoard
from arena_tournament.store.history import History
from arena_tournament.web.review import BoardReview

#: Each costs a reading of its snapshot and its matches, so earlier ones are only listed.
_MOST_DESCRIBED = 10
_MOST_FILES_NAMED = 8


@dataclass(frozen=True)
class ChangedFiles:
    #: "added", "changed" or "removed".
    how: str
    count: int
    #: Of the first few.
    names: list[str]


@dataclass(frozen=True)
class VersionChanges:
    """What differs from the version that entered before."""

    #: None if they cannot be compared, as for a built-in bot or without the snapshots.
    files: list[ChangedFiles] | None
    #: Whether the same files are started in another way.
    command: bool
    #: The names of the grants that differ. Their values are the organiser's.
    grants: list[str]
    #: Whether what it is given differs: a mount's files, a variable's value, or its packages.
    given: bool
    #: Whether the same files have other values for their parameters.
    params: bool = False


@dataclass(frozen=True)
class VersionResults:
    """A version's results under the board's present conditions."""

    matches: int
    wins: int
    faults: int
    #: An earlier version is measured against those of its opponents that are still rated.
    elo: float | None
    lower: float | None
    upper: float | None


@dataclass(frozen=True)
class ListedVersion:
    version: str
    entered: str
    #: On all boards.
    matches: int
    current: bool
    changes: VersionChanges | None = None
    results: VersionResults | None = None


def list_versions(history: History, board: BoardReview, bot: str) -> list[ListedVersion]:
    """Lists the versions that have entered, the latest first."""
    stored = history.versions(bot)[::-1]
    listed = []
    for place, (version, entered, matches, current) in enumerate(stored):
        changes = results = None
        if place < _MOST_DESCRIBED and place + 1 < len(stored):
            changes = _changes(history, stored[place + 1].entrant, version)
        if ladder := board.rated.ladder:
            results = _ladder_results(ladder, version)
        elif version in board.plan.entrants:
            results = _current_results(board, bot)
        elif place < _MOST_DESCRIBED:
            results = _earlier_results(history, board, version)
        listed.append(ListedVersion(version.version, entered, matches, current, changes, results))
    return listed


def _changes(history: History, earlier: BotVersion, later: BotVersion) -> VersionChanges:
    names = sorted(earlier.grants.keys() | later.grants.keys())
    grants = [name for name in names if earlier.grants.get(name) != later.grants.get(name)]
    before, after = (unnumbered(version).version for version in (earlier, later))
    if states := history.plan.given:
        given = not grants and bool(Given(history.folder, states, ()).changes(earlier, later))
    else:
        given = before == after and earlier.version != later.version
    params = before != after
    before, after = without_params(before), without_params(after)
    if before == after:
        return VersionChanges([], False, grants, given, params)
    found = file_changes(*(history.folder / "snapshots" / f"{v}.tar" for v in (before, after)))
    if found is None:
        return VersionChanges(None, False, grants, given)
    files = [
        ChangedFiles(how, len(files), files[:_MOST_FILES_NAMED])
        for how, files in vars(found).items()
        if files
    ]
    return VersionChanges(files, not files, grants, given)


def _current_results(board: BoardReview, bot: str) -> VersionResults | None:
    if (row := board.standings.get(bot)) is None:
        return None
    return VersionResults(row.matches, row.wins, row.faults, row.elo, row.lower, row.upper)


def _ladder_results(ladder: LadderBoard, version: BotVersion) -> VersionResults | None:
    for one in ladder.versions.get(version.identity, ()):
        if one.version == version and one.matches:
            return VersionResults(one.matches, one.wins, one.faults, one.elo, one.lower, one.upper)
    return None


def _earlier_results(
    history: History, board: BoardReview, version: BotVersion
) -> VersionResults | None:
    versions, outcomes = history.outcomes_of(version, board.plan)
    if not len(outcomes):
        return None
    own = outcomes.bot == versions.index(version)
    wins = Matches(outcomes.bot, outcomes.rank, outcomes.deal).sole_winners()[own].sum()
    counts = len(outcomes), int(wins), int(np.count_nonzero(outcomes.fault[own]))
    elos = np.array([_elo_of(board, other, version.name) for other in versions])[outcomes.bot]
    rows, seats = np.nonzero(~np.isnan(elos))
    if not len(rows):
        return VersionResults(*counts, None, None, None)
    ours, theirs = outcomes.rank[own][rows], outcomes.rank[rows, seats]
    scores = (ours < theirs) + (ours == theirs) / 2
    shares = float(scores.mean()), *score_interval(outcomes.deal[rows], scores)
    elo, lower, upper = (performance(share, elos[rows, seats]) for share in shares)
    return VersionResults(*counts, elo, lower, upper)


def _elo_of(board: BoardReview, opponent: BotVersion, bot: str) -> float:
    """The opponent's rating, or NaN unless it is of this very version and in the bot's pool."""
    row, own = board.standings.get(opponent.name), board.standings.get(bot)
    if row is None or row is own or row.pool != (own.pool if own else 0):
        return np.nan
    return row.elo if opponent in board.plan.entrants else np.nan
