"""Takes in the files that an organiser has collected."""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena_tournament.contest.intake.claims import importing_alone
from arena_tournament.contest.intake.downloads import Piece, is_of_several, split
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.contest.intake.matching import IMPORT_IT_ALONE, match_team
from arena_tournament.contest.judging import judge_waiting
from arena_tournament.contest.packing import pack_folder
from arena_tournament.contest.receiving import digest_of, receive
from arena_tournament.contest.roster import check_name_is_free
from arena_tournament.launch.confinement import why_unconfined
from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.league.paths import missing_path
from arena_tournament.league.spelling import checked_name
from arena_tournament.model.contest import Status, Submission, Team
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import League
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams, folded
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify


class Imported(NamedTuple):
    """What became of one file."""

    #: None if there is a doubt.
    team: str | None
    file: str
    status: Status
    reason: str = ""
    version: int | None = None
    assumed: tuple[str, ...] = ()
    #: None if nothing was kept.
    id: int | None = None
    #: False if the team had already handed in this very file.
    new: bool = False
    #: The team's version that now plays.
    playing: int | None = None


def import_files(
    league: League,
    contest: ContestDatabase,
    paths: Sequence[Path],
    team: str | None = None,
    again: bool = False,
) -> list[Imported]:
    """Queues what is new and waits for the verdicts. With `again`, what was rejected is new too."""
    paths = [_checked(path, contest.folder) for path in paths]
    if team is not None:
        team = _checked_team(league, team)
    why_unconfined(league.settings.sandbox)
    queue = _Queue(league, contest, team, again)
    with importing_alone(contest), temporary_folder() as scratch:
        for path in paths if team else ():
            # That team could then read everyone's files.
            if is_of_several(path, scratch, queue.is_team):
                raise InputError(
                    f"{path} holds several teams' submissions; unpack it, and give --team only "
                    "that team's file"
                )
        results = queue.add_all(split(paths, scratch, queue.is_team), scratch)
    submissions, ours = Submissions(contest), {one.id for one in results}
    if waiting := [one.id for one in submissions.waiting() if one.id in ours]:
        notify(f"Judging {counted(len(waiting), 'submission')}.")
        judge_waiting(league, contest, lambda one: notify(f"{one.file}: {one.status}"), waiting)
    stored = {submission.id: submission for submission in submissions.all()}
    playing = submissions.playing()
    return [
        one if one.id is None else _with_verdict(one, stored[one.id], playing) for one in results
    ]


def _checked(path: Path, results: Path) -> Path:
    if not (path.is_file() or path.is_dir()):
        problem = f"{path} is not a file or a folder"
        raise InputError(problem if path.exists() else missing_path(Path(), str(path)))
    if not os.access(path, os.R_OK):
        raise InputError(f"cannot read {path}: Permission denied")
    if results.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{path} holds the contest's own results; name the submissions in it")
    path = Path(os.path.abspath(path))
    return path.parent if path.name.lower() in BOT_FILES else path


def _checked_team(league: League, name: str) -> str:
    try:
        name = checked_name(name)
    except ValueError as problem:
        raise InputError(f"that is no name for a team: {problem}") from None
    check_name_is_free(league, name)
    return name


def _with_verdict(
    imported: Imported, submission: Submission, playing: dict[int, Submission]
) -> Imported:
    return imported._replace(
        playing=playing[submission.team].version if submission.team in playing else None,
        status=submission.status,
        reason=submission.reason,
        version=submission.version,
        assumed=(*imported.assumed, *submission.assumed),
    )


def _decoded(name: str) -> str:
    """Makes text of a file's name that is not UTF-8, as unzip leaves those from Windows."""
    return os.fsencode(name).decode(errors="replace")


def _as_a_file(piece: Piece, scratch: Path) -> Path:
    if not piece.path.is_dir():
        return piece.path
    pack_folder(piece.path, file := scratch / "folder.tar", compressed=False)
    return file


class _Queue:
    """Gives each piece its team, and queues it unless that team has handed it in before."""

    def __init__(
        self, league: League, contest: ContestDatabase, team: str | None, again: bool
    ) -> None:
        self._league, self._contest, self._team, self._again = league, contest, team, again
        self._teams = Teams(contest)
        self._names = {folded(n) for t in self._teams.all() for n in (t.name, *t.former_names)}
        self._imported = [one for one in Submissions(contest).all() if not one.uploaded]

    def is_team(self, name: str) -> bool:
        return folded(name) in self._names

    def add_all(self, pieces: list[Piece], scratch: Path) -> list[Imported]:
        """Queues them in their order, but by the platform's own where it has one.

        Two members of a team may each have handed in, and the later one must play.
        """
        pieces = [p._replace(who=_decoded(p.who), file=_decoded(p.file)) for p in pieces]
        students = Counter(who for who, _ in {(p.who, p.user) for p in pieces if p.user})
        by_upload = iter(sorted((p.upload, at) for at, p in enumerate(pieces) if p.upload))
        results = {}
        for at in [next(by_upload)[1] if p.upload else at for at, p in enumerate(pieces)]:
            piece = pieces[at]
            results[at] = self._add(piece, scratch, bool(piece.user) and students[piece.who] > 1)
        return [results[at] for at in sorted(results)]

    def _add(self, piece: Piece, scratch: Path, has_namesake: bool) -> Imported:
        name, assumed = None, list[str]()
        try:
            name = (
                self._team
                or self._name_given_before(piece, scratch)
                or self._name_by_file(piece, has_namesake, assumed)
            )
            file, team = _as_a_file(piece, scratch), self._teams.enter(name)
            if self._league.contest and self._league.contest.roster and team.columns is None:
                assumed.append(f"{name} is not in the roster, and is entered as a team of its own.")
            earlier = self._earlier(team, digest_of(file))
            submission = earlier or receive(
                self._contest, team, file, piece.file, False, datetime.now(UTC)
            )
        except RejectionError as error:
            return Imported(name, piece.file, Status.REJECTED, str(error))
        except PermissionError as error:
            if not Path(error.filename or "").is_relative_to(piece.path):
                raise
            return Imported(name, piece.file, Status.REJECTED, f"cannot read {error.filename}")
        kept = Imported(team.name, piece.file, submission.status, assumed=tuple(assumed))
        return kept._replace(id=submission.id, new=earlier is None)

    def _name_given_before(self, piece: Piece, scratch: Path) -> str | None:
        """Finds the team that last got this very file, which `--team` may have chosen."""
        teams = {one.digest: one.team for one in self._imported if one.file == piece.file}
        team = teams.get(digest_of(_as_a_file(piece, scratch))) if teams else None
        return self._teams.by_id(team).name if team else None

    def _name_by_file(self, piece: Piece, has_namesake: bool, assumed: list[str]) -> str:
        if match := match_team(piece.who, self._teams.all(), piece.user, has_namesake):
            if match.column:
                assumed.append(f"The team is found by the roster's column {match.column}.")
            return match.team.name
        try:
            return _checked_team(self._league, piece.who)
        except InputError as error:
            raise RejectionError(f"{error}; {IMPORT_IT_ALONE}") from None

    def _earlier(self, team: Team, digest: str) -> Submission | None:
        same = [s for s in Submissions(self._contest).of_team(team.id) if s.digest == digest]
        if not same or (self._again and same[-1].status is Status.REJECTED):
            return None
        return same[-1]
