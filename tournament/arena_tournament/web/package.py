"""A team's package: its results on one page, the matches of all its versions, and its files."""

import os
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

from arena_games.record import Fault
from arena_tournament.contest.grades import Grade, read_grades
from arena_tournament.model.contest import Submission, Team
from arena_tournament.model.errors import InputError
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import PlanKind
from arena_tournament.reporting.export import write_jsonl
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.reporting.ladder import LadderBoard, LadderReader
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.logs import file_stem
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.web.access import Access
from arena_tournament.web.links import ReportLinks
from arena_tournament.web.pages import STATIC_FILES, Pages

_FAULTS_SHOWN = 20
#: In characters, of which each may take four of a file name's 255 bytes.
_LONGEST_NAME = 60


def write_packages(folder: Path, out: Path) -> int:
    """Writes a folder for each team, and returns their number."""
    with _new_folder(out) as draft, ExitStack() as opened:
        packages = _Packages(folder, opened)
        for grade in packages.grades.grades:
            packages.write(grade, draft / file_stem(grade.team.name))
    return len(packages.grades.grades)


def write_package(folder: Path, team: Team, out: Path) -> None:
    """Leaves out the submissions, which may be gigabytes and have links of their own."""
    with _new_folder(out) as draft, ExitStack() as opened:
        packages = _Packages(folder, opened)
        grade = next(grade for grade in packages.grades.grades if grade.team.id == team.id)
        packages.write(grade, draft, with_files=False)


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    """Gives a folder to fill, whose contents reach `out` only once all are written."""
    if os.path.lexists(out) and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is in the way: give --out a new or empty folder")
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", dir=out.resolve().parent) as draft:
        yield Path(draft)
        out.mkdir(exist_ok=True)
        for part in Path(draft).iterdir():
            shutil.move(part, out)


class _Packages:
    """What all the packages of a folder are made from."""

    def __init__(self, folder: Path, opened: ExitStack) -> None:
        self.grades = read_grades(folder)
        self._contest = ContestDatabase(folder)
        self._submissions = Submissions(self._contest)
        #: By the name of its folder in a package. The latest comes last.
        self._results: dict[str, Results] = {}
        for ladder in (True, False):
            with suppress(NoResultsError):
                results = opened.enter_context(Results(folder, untouched=True, ladder=ladder))
                self._results["ladder" if results.plan.kind is PlanKind.LADDER else "final"] = (
                    results
                )
        self._latest = next(reversed(self._results.values()), None)
        self._ladder: Sequence[LadderBoard] = (
            LadderReader().read(self._latest) if self._latest else ()
        )

    def write(self, grade: Grade, out: Path, with_files: bool = True) -> None:
        team = grade.team
        out.mkdir(exist_ok=True)
        access = Access(contest=self._contest).for_team(team)
        matches = {}
        for part, results in self._results.items():
            if name := _name_in(results, team):
                matches[part] = extract_bot(results, name, out / part)
        faulted: list[StoredMatch] = []
        with open(out / "matches.jsonl", "w", encoding="utf-8") as file:
            write_jsonl(self._matches(access, faulted), file, with_versions=True)
        submissions = self._submissions.of_team(team.id)
        if with_files:
            self._copy_files(submissions, out / "submissions")
        page = Pages(ReportLinks("", set()), access).render(
            "package",
            None,
            contest=self._latest.plan.name if self._latest else "",
            style=(STATIC_FILES / "base.css").read_text(encoding="utf-8"),
            grade=grade,
            source=self.grades.source,
            submissions=submissions,
            has_files=(out / "submissions").exists(),
            ladder={
                b.name: b.versions[team.identity]
                for b in self._ladder
                if team.identity in b.versions
            },
            matches=matches,
            most_faults=_FAULTS_SHOWN,
            faults=list(islice(_own_faults(reversed(faulted), team), _FAULTS_SHOWN)),
        )
        (out / "index.html").write_bytes(page.encode(errors="replace"))

    def _copy_files(self, submissions: Sequence[Submission], out: Path) -> None:
        for number, submission in enumerate(submissions, 1):
            # The organiser may have deleted a large one.
            if (kept := self._submissions.handed_in(submission)).is_file():
                out.mkdir(exist_ok=True)
                shutil.copyfile(kept, out / _file_name(number, submission, kept))

    def _matches(self, access: Access, faulted: list[StoredMatch]) -> Iterator[StoredMatch]:
        """Yields every stored match of the team, and adds those with its faults to `faulted`."""
        assert access.team
        if self._latest and (name := self._latest.name_of(access.team.identity)):
            for match in map(access.match, self._latest.matches(outdated=True, bot=name)):
                if any(_own_faults([match], access.team)):
                    faulted[:] = [*faulted[-_FAULTS_SHOWN:], match]
                yield match


def _file_name(number: int, submission: Submission, kept: Path) -> str:
    name = re.sub(r"[^\w.-]+", "_", submission.file)[-_LONGEST_NAME:]
    # A folder is kept as a tar file.
    was_folder = not re.search(r"(?i)\.t(ar|gz|bz|xz)", name) and tarfile.is_tarfile(kept)
    return f"{number}-{name}{'.tar' * was_folder}"


def _name_in(results: Results, team: Team) -> str | None:
    """Finds the team on the boards, where it may still have a former name."""
    names = {version.name for board in results.plan.boards for version in board.entrants}
    names |= {gone.bot for board in results.plan.boards for gone in board.withdrawn}
    return next((name for name in (team.name, *team.former_names) if name in names), None)


def _own_faults(matches: Iterable[StoredMatch], team: Team) -> Iterator[tuple[StoredMatch, Fault]]:
    for match in matches:
        for fault in match.record.faults:
            if match.bots[fault.seat].identity == team.identity:
                yield match, fault
