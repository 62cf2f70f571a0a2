"""The table that an organiser grades from: a row for every team."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena_tournament.contest.placings import Placing, placings, scores_against
from arena_tournament.contest.same_files import same_files
from arena_tournament.model.contest import Status, Submission, Team
from arena_tournament.model.plan import BoardPlan, PlanKind
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.leaderboard import RatedBoard, build_leaderboard
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.text.paths import without_paths

Cell = str | int | float | None


@dataclass
class Grade:
    """One team's results."""

    team: Team
    #: The one that was played, or else the one that would be.
    submission: Submission | None
    #: By board.
    placings: dict[str, Placing] = field(default_factory=dict)
    #: By board and house bot, its share of the points.
    scores: dict[tuple[str, str], float] = field(default_factory=dict)
    #: What its team may be told, a phrase each.
    notes: list[str] = field(default_factory=list)
    #: The other teams that handed in the same files.
    twins: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grades:
    grades: list[Grade]
    #: By board, its house bots.
    boards: dict[str, list[str]]
    #: Says which results these are.
    source: str

    def rows(self) -> Iterator[Sequence[Cell]]:
        """Yields the headings, and then the teams in the roster's order."""
        own = [heading for heading, _ in self._cells(Grade(Team(0, ""), None))]
        roster = list(dict.fromkeys(h for grade in self.grades for h in grade.team.columns or ()))
        taken = {heading.casefold() for heading in own}
        yield ["team", *(f"roster {h}" if h.casefold() in taken else h for h in roster), *own]
        for grade in self.grades:
            columns = grade.team.columns or {}
            cells = (cell for _, cell in self._cells(grade))
            yield [grade.team.name, *(columns.get(heading) for heading in roster), *cells]

    def _cells(self, grade: Grade) -> Iterator[tuple[str, Cell]]:
        prefixes = {board: f"{board} " * (len(self.boards) > 1) for board in self.boards}
        for board, prefix in prefixes.items() or [("", "")]:
            placing = grade.placings.get(board)
            yield f"{prefix}place", placing.place if placing else None
            elo = placing.elo if placing else None
            yield f"{prefix}elo", None if elo is None else round(elo)
            yield f"{prefix}error", round(placing.error) if placing and placing.error else None
            yield f"{prefix}matches", placing.matches if placing else None
            yield f"{prefix}faults", placing.faults if placing else None
        submission = grade.submission
        yield "version", submission.version if submission else None
        yield "submitted", submission.received.isoformat(timespec="seconds") if submission else None
        for board, house in self.boards.items():
            for bot in house:
                score = grade.scores.get((board, bot))
                yield f"{prefixes[board]}vs {bot}", score and round(score, 3)
        twins = [f"the same files as {', '.join(grade.twins)}"] if grade.twins else []
        yield "note", "; ".join(grade.notes + twins)


def read_grades(folder: Path, ladder: bool = False) -> Grades:
    """Grades by the final, or by the ladder if there is no final or `ladder` asks for it."""
    contest = ContestDatabase(folder)
    submissions = Submissions(contest)
    playing = submissions.playing()
    grades = [Grade(team, playing.get(team.id)) for team in Teams(contest).all()]
    boards: dict[str, list[str]] = {}
    try:
        results = Results(folder, untouched=True, ladder=ladder)
    except NoResultsError:
        if ladder:
            raise
        source = "No match has been played yet."
    else:
        with results:
            source = _source(results)
            rated = build_leaderboard(results).boards
            for plan, board in zip(results.plan.boards, rated, strict=True):
                boards[plan.name] = _add_board(grades, results, plan, board)
    twins = same_files(contest)
    for grade in grades:
        _add_submissions(grade, submissions.of_team(grade.team.id))
        groups = (group for group in twins if grade.team in group)
        grade.twins = [team.name for group in groups for team in group if team != grade.team]
    return Grades(grades, boards, source)


def _source(results: Results) -> str:
    if results.plan.kind is PlanKind.LADDER:
        return f"These are the ladder's results{'' if results.complete else ' so far'}."
    return f"These are the final's results{'' if results.complete else ', and it is incomplete'}."


def _add_board(
    grades: Sequence[Grade], results: Results, plan: BoardPlan, board: RatedBoard
) -> list[str]:
    """Adds a board's results to the grades, and returns its house bots."""
    teams = {grade.team.identity for grade in grades if not grade.team.withdrawn}
    house = [version.name for version in plan.entrants if version.identity == version.name]
    placed = placings(plan, board, teams)
    scores = {bot: scores_against(results, plan, bot) for bot in house}
    for grade in grades:
        team = grade.team
        if team.withdrawn:
            continue
        if team.identity in placed:
            grade.placings[plan.name] = placed[team.identity]
            if len(board.pools) > 1 and not board.cup:
                grade.notes.append(f"its place on {plan.name} is only among the teams linked to it")
        for bot in house:
            if team.identity in scores[bot]:
                grade.scores[plan.name, bot] = scores[bot][team.identity]
        for gone in plan.withdrawn:
            if gone.bot in (team.name, *team.former_names):
                grade.notes.append(f"withdrawn from {plan.name}: {without_paths(gone.reason)}")
    return house


def _add_submissions(grade: Grade, submissions: Sequence[Submission]) -> None:
    """Finds the submission that was played, and notes what has happened to the others."""
    playing = grade.submission
    played = next((placing.version for placing in grade.placings.values()), None)
    if playing and played and not _is_version(playing, played):
        grade.submission = next((s for s in reversed(submissions) if _is_version(s, played)), None)
        grade.notes.append(f"its version {playing.version} has not played here")
    if grade.team.withdrawn:
        grade.notes.append(f"withdrawn: {grade.team.withdrawn}")
    if not submissions:
        grade.notes.append("no submission")
    elif submissions[-1].status is Status.REJECTED:
        reason = submissions[-1].reason.partition("\n")[0]
        grade.notes.append(f"its latest submission was rejected: {reason}")
    elif submissions[-1].status is not Status.ACCEPTED:
        grade.notes.append("its latest submission is not judged yet")


def _is_version(submission: Submission, version: BotVersion) -> bool:
    return submission.snapshot == version.version.partition("#")[0]
