"""One reading of a contest's folder, from which its public pages are made."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from arena_tournament.model.ladder import LadderState
from arena_tournament.model.plan import Plan, PlanKind
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.ladder import LadderBoard, LadderReader, LadderRow
from arena_tournament.store.contest_database import CONTEST_FILE, ContestDatabase
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.store.terms import Terms, recall_terms
from arena_tournament.web.errors import NotFoundError
from arena_tournament.web.review import game_title

_COARSEST_FILE_TIME = 2


@dataclass(frozen=True)
class ContestReview:
    """It holds nothing private but its boards' withdrawals, which go through `Access`."""

    #: Changes whenever a page would.
    revision: str
    terms: Terms
    closed: bool
    #: There are none without a ladder.
    boards: tuple[LadderBoard, ...]
    #: Whether a ladder holds the folder now.
    running: bool
    #: Whether the latest run was `tournament run`.
    has_final: bool
    #: By identity, the teams' names as they are now.
    names: Mapping[str, str]
    #: By identity and snapshot, the numbers that teams know their versions by.
    numbers: Mapping[tuple[str, str], int]
    #: By board, the dearest part of its page, which is the same for everyone.
    tables: dict[str, str] = field(default_factory=dict, compare=False)

    def board(self, name: str | None = None) -> LadderBoard | None:
        """Gives the board of that name, or else the first. Raises if there is no such name."""
        for board in self.boards:
            if name in (None, board.name):
                return board
        if self.boards:
            raise NotFoundError(f"the ladder has no board named {name!r}")
        return None

    def title_of(self, board: LadderBoard) -> str:
        return game_title(board.name) if board.name == board.plan.conditions.game else board.name

    def state_of(self, board: LadderBoard) -> str:
        """Gives the ladder's own state, or "stopped" if it could go on but is not running."""
        if self.running or board.state is LadderState.CLOSED:
            return board.state
        return LadderState.CLOSED if self.closed else "stopped"

    def name_of(self, version: BotVersion) -> str:
        return self.names.get(version.identity, version.name)

    def number_of(self, version: BotVersion) -> int | None:
        """Gives None for a house bot."""
        return self.numbers.get((version.identity, version.version.partition("#")[0]))

    def number_by_name(self, bot: str, version: str) -> int | None:
        identity = next((key for key, name in self.names.items() if name == bot), "")
        return self.number_of(BotVersion(bot, version, identity=identity))

    def row_of(self, board: LadderBoard, identity: str) -> LadderRow | None:
        return self._rows[board.name].get(identity)

    def identity_of(self, board: LadderBoard, name: str) -> str:
        """Finds a bot that plays on the board, or once did."""
        for identity, versions in board.versions.items():
            if self.name_of(versions[-1].version) == name:
                return identity
        raise NotFoundError(f"the ladder has no bot named {name!r}")

    @cached_property
    def _rows(self) -> dict[str, dict[str, LadderRow]]:
        return {board.name: {row.identity: row for row in board.rows} for board in self.boards}


class ContestReader:
    """Reads a folder's contest again and again, each part when it changes. For one thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ladder = LadderReader()
        self._boards: tuple[LadderBoard, ...] = ()
        #: What the boards were read from.
        self._source: tuple[Plan | None, int] | None = None
        self._file_state: object = None
        self._names: dict[str, str] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self._latest: ContestReview | None = None

    def read(self) -> ContestReview:
        # Results first: a version that they hold is then sure to have its number.
        running, has_final, played = self._read_results()
        contest = ContestDatabase(self._folder)
        self._read_teams(contest)
        terms = recall_terms(contest)
        closed = terms.is_closed(datetime.now(UTC))
        shown = terms, closed, played, running, has_final, self._names, self._numbers
        revision = sha256(repr(shown).encode()).hexdigest()[:16]
        if self._latest is None or self._latest.revision != revision:
            self._latest = ContestReview(
                revision, terms, closed, self._boards, running, has_final, *shown[-2:]
            )
        return self._latest

    def _read_results(self) -> tuple[bool, bool, object]:
        try:
            results = Results(self._folder, untouched=True)
        except NoResultsError:
            self._boards, self._source = (), None
            return False, False, None
        with results:
            is_ladder = results.plan.kind is PlanKind.LADDER
            # A final's blocks change nothing on the ladder.
            source = results.ladder_plan, results.revision[0] if is_ladder else -1
            if source != self._source:
                self._boards, self._source = self._ladder.read(results), source
            # A folder is made, and locked, a moment before its ladder is planned.
            has_final = not is_ladder and bool(results.plan.boards)
            return is_ladder and results.running, has_final, source

    def _read_teams(self, contest: ContestDatabase) -> None:
        status = (self._folder / CONTEST_FILE).stat()
        if (state := (status.st_ino, status.st_mtime_ns)) == self._file_state:
            return
        submissions = Submissions(contest)
        # Of two submissions with the same files, the one that plays gives the number.
        listed = [*submissions.all(), *submissions.playing().values()]
        teams = {team.id: team for team in Teams(contest).all()}
        self._names = {team.identity: team.name for team in teams.values()}
        self._numbers = {
            (teams[one.team].identity, one.snapshot): one.version
            for one in listed
            if one.snapshot and one.version
        }
        # A second write within one tick of the file system's clock leaves the time as it is.
        self._file_state = state if time.time() - status.st_mtime > _COARSEST_FILE_TIME else None
