"""The pages as HTML, the same for the server and a report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

import jinja2
import numpy as np
from markupsafe import Markup

from arena_server.evidence import evidence_text
from arena_tournament.model.match import StoredMatch
from arena_tournament.reporting import leaderboard_words
from arena_tournament.reporting.analysis.sample import Listing
from arena_tournament.reporting.cups import words as cup_words
from arena_tournament.text.amounts import counted, duration_text, percent_text, span_text
from arena_tournament.text.terminal import printable
from arena_tournament.web import charts
from arena_tournament.web.access import Access
from arena_tournament.web.bot_profile import BotProfile
from arena_tournament.web.contest.review import ContestReview
from arena_tournament.web.cups.bracket import layout_of
from arena_tournament.web.cups.shown import ShownCup, ShownTie
from arena_tournament.web.cups.slides import Presentation
from arena_tournament.web.data import encode
from arena_tournament.web.links import Links, query
from arena_tournament.web.match_list import FAULTS, SIDES, Filter, MatchPage, list_rows
from arena_tournament.web.policy import REPORT_POLICY
from arena_tournament.web.replay import replay_of
from arena_tournament.web.review import BoardReview, Review, game_title

STATIC_FILES = Path(__file__).with_name("static")


@dataclass(frozen=True)
class Pages:
    """The pages as one visitor sees them."""

    links: Links
    logs: bool | Access = False
    play: bool = False
    #: Gives the folder's contest, if it has one.
    contest: Callable[[], ContestReview | None] = lambda: None

    def __post_init__(self) -> None:
        # So that no visitor waits for the templates to be compiled.
        _environment()

    @property
    def access(self) -> Access:
        return Access.of(self.logs)

    def seen_by(self, access: Access) -> "Pages":
        return replace(self, logs=access)

    def render(self, template: str, review: Review | None, /, **values: object) -> str:
        page = _environment().get_template(f"{template}.html")
        shared = {"links": self.links, "access": self.access, "play": self.play, "board": None}
        return page.render(shared | {"contest": self.contest()} | values, review=review)

    def notice(self, heading: str, message: str, revision: str | None = None) -> str:
        """Renders a page with one message.

        With a revision, the page gives way to the right one when the folder changes.
        """
        return self.render("notice", None, heading=heading, message=message, revision=revision)

    def overview(self, review: Review) -> str:
        return self.render("overview", review)

    def leaderboard(self, review: Review, board: str | None = None) -> str:
        shown = review.board(board) if review.boards or board else None
        return self.render("leaderboard", review, board=shown)

    def bot(self, review: Review, profile: BotProfile, costliest: Listing | None = None) -> str:
        profile, board = self.access.profile(profile), review.board(profile.board)
        return self.render("bot", review, board=board, profile=profile, costliest=costliest)

    def matches(self, review: Review, board: BoardReview, wanted: Filter, found: MatchPage) -> str:
        return self.render("matches", review, board=board, wanted=asdict(wanted), found=found)

    def tie(self, review: Review, board: BoardReview, tie: ShownTie) -> str:
        return self.render("tie", review, board=board, one=tie)

    def presentation(self, review: Review, board: BoardReview, cup: ShownCup) -> str:
        return self.render("presentation", review, board=board, show=Presentation(cup))

    def replay(
        self,
        review: Review,
        match: StoredMatch,
        viewers: Sequence[int | None] = (None,),
        move: int | None = None,
        analysis: object = None,
    ) -> str:
        """Opens as the first viewer saw it after so many moves, or else at the first decision."""
        match = self.access.match(match)
        replays = {viewer: replay_of(match, viewer) for viewer in viewers}
        moves = match.record.moves
        if move is None:
            move = next((n for n, (seat, _) in enumerate(moves) if seat is not None), len(moves))
        board = next((b for b in review.boards if b.name == match.conditions.board), None)
        return self.render(
            "replay",
            review,
            board=board,
            match=match,
            replays=replays,
            analysis=analysis,
            viewer=viewers[0],
            position=min(move, len(moves)),
            rotations=list_rows(board, _other_rotations(board, match)) if board else [],
        )


def _other_rotations(board: BoardReview, match: StoredMatch) -> Iterable[int]:
    rows = np.flatnonzero(board.outcomes.deal == np.uint64(int(match.deal, 16))).tolist()
    return [row for row in rows if f"{board.outcomes.match[row]:016x}" != match.id]


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def _tamed(value: object) -> object:
    """Escapes the marks that reverse the direction of text, which would garble what follows."""
    return printable(value) if type(value) is str and not value.isprintable() else value


def _ordinal(number: int) -> str:
    suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


def _date(iso: str) -> Markup:
    moment = datetime.fromisoformat(iso)
    return Markup('<time datetime="{}">{} {} UTC</time>').format(
        iso, moment.day, f"{moment:%b %Y, %H:%M}"
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("arena_tournament.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_tamed,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        counted=counted,
        date=_date,
        duration=duration_text,
        evidence=evidence_text,
        game_title=game_title,
        number="{:,}".format,
        ordinal=_ordinal,
        percent=percent_text,
        script_json=lambda data: Markup(encode(data).replace("<", "\\u003c")),
        sentence=sentence,
        span=span_text,
    )
    environment.globals.update(
        FAULTS=FAULTS,
        REPORT_POLICY=REPORT_POLICY,
        SIDES=SIDES,
        bracket_layout=layout_of,
        charts=charts,
        cup_words=cup_words,
        query=query,
        show=None,
        words=leaderboard_words,
    )
    for template in environment.list_templates():
        environment.get_template(template)
    return environment
