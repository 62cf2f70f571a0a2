"""What a contest's routes share: its review, and who may do what."""

from dataclasses import dataclass
from datetime import UTC, datetime

from starlette.requests import Request

from arena_tournament.model.contest import Team
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.terms import recall_terms
from arena_tournament.web.contest.pages import ContestPages
from arena_tournament.web.contest.review_cache import ContestCache
from arena_tournament.web.errors import NotFoundError, RefusedError, SignInError
from arena_tournament.web.pages import Pages
from arena_tournament.web.visitors import access_of


@dataclass(frozen=True)
class ContestSite:
    """Its methods read the store, so call them off the event loop."""

    cache: ContestCache
    pages: Pages
    #: Whether a ladder serves it, and so takes up what teams ask for.
    uploads: bool

    def pages_for(self, request: Request) -> ContestPages:
        database_of(request)
        return ContestPages(self.pages.seen_by(access_of(request)), self.cache.current())

    def address(self, request: Request) -> str:
        known = database_of(request).recall("address") if self.uploads else None
        return known or str(request.base_url).rstrip("/")

    def refusal(self, request: Request, now: datetime | None = None) -> str | None:
        """Says why the team can change nothing, if that is so."""
        team, terms = team_of(request), recall_terms(database_of(request))
        if terms.closes and terms.is_closed(now or datetime.now(UTC)):
            closes = terms.closes.astimezone(UTC)
            return f"the contest closed on {closes.day} {closes:%b %Y at %H:%M} UTC"
        if team.withdrawn is not None:
            return f"the organiser has withdrawn your team: {team.withdrawn}"
        return None if self.uploads else "this server only shows results, and takes no uploads"

    def acting_team(self, request: Request, now: datetime | None = None) -> Team:
        """Gives the team that is signed in, or raises unless it may change things."""
        if refusal := self.refusal(request, now):
            raise RefusedError(refusal)
        return team_of(request)


def database_of(request: Request) -> ContestDatabase:
    if (contest := access_of(request).contest) is None:
        raise NotFoundError("these results are a league's, and have no contest")
    return contest


def team_of(request: Request) -> Team:
    database_of(request)
    if (team := access_of(request).team) is None:
        raise SignInError(
            "this needs a team: open your invitation link, or send `Authorization: Bearer TOKEN`"
        )
    return team
