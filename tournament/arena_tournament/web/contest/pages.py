"""A contest's pages as HTML. The public ones are the same for the server and a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC

from arena_games.registry import UnknownGameError, game_class
from arena_tournament.model import ladder
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting.ladder import LadderBoard
from arena_tournament.store import challenges
from arena_tournament.store.terms import BoardTerms
from arena_tournament.text.amounts import size_text
from arena_tournament.web.contest import history_chart, words
from arena_tournament.web.contest.review import ContestReview
from arena_tournament.web.contest.team_review import TeamReview
from arena_tournament.web.pages import Pages
from arena_tournament.web.pictures import Lesson, lesson_of

_SUBMISSIONS_A_PAGE = 8


@dataclass(frozen=True)
class ContestPages:
    pages: Pages
    contest: ContestReview

    def ladder(self, board: LadderBoard | None) -> str:
        return self._render("ladder", ladder=board, table=board and self._table(board))

    def bot(self, board: LadderBoard, identity: str, matches: Sequence[StoredMatch]) -> str:
        return self._render("bot", ladder=board, identity=identity, matches=matches)

    def rules(self, site: str | None) -> str:
        lessons = {board.game: _lesson(board) for board in self.contest.terms.boards}
        return self._render("rules", lessons=lessons, site=site, limits=challenges)

    def join(self, problem: str = "", switch: tuple[str, str] | None = None) -> str:
        """`switch` is the name and the token of a team other than the one that is signed in."""
        return self._render("join", problem=problem, switch=switch)

    def team(
        self,
        own: TeamReview,
        board: LadderBoard | None,
        page: int,
        refusal: str | None,
        site: str,
        opponent: str | None,
    ) -> str:
        """`refusal` says why the team can change nothing now. `opponent` is offered first."""
        pages = max(1, -(-len(own.submissions) // _SUBMISSIONS_A_PAGE))
        page = min(page, pages)
        return self._render(
            "team",
            own=own,
            ladder=board,
            listed=own.submissions[(page - 1) * _SUBMISSIONS_A_PAGE : page * _SUBMISSIONS_A_PAGE],
            page=page,
            pages=pages,
            refusal=refusal,
            site=site,
            opponent=opponent,
        )

    def _table(self, board: LadderBoard) -> str:
        # A report's pages lie at two depths, so their links differ.
        kept = self.contest.tables if self.pages.links.served else {}
        if board.name not in kept:
            for_everyone = ContestPages(Pages(self.pages.links), self.contest)
            kept[board.name] = for_everyone._render("ladder_table", ladder=board)
        return kept[board.name]

    def _render(self, template: str, **values: object) -> str:
        closes = self.contest.terms.closes
        return self.pages.render(
            f"contest/{template}",
            None,
            contest=self.contest,
            closes=closes and closes.astimezone(UTC).isoformat(),
            history=history_chart,
            figures=ladder,
            says=words,
            size_text=size_text,
            UTC=UTC,
            **values,
        )


def _lesson(board: BoardTerms) -> Lesson | None:
    try:
        return lesson_of(game_class(board.game)(board.players, board.options))
    except (UnknownGameError, ImportError):
        return None
