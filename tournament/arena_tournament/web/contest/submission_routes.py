"""A team's submissions: uploading one, reading it, and going back to it."""

import math
import shutil
from collections import Counter
from datetime import UTC, datetime

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Route

from arena_tournament.contest.receiving import TooManyUploadsError, incoming, receive
from arena_tournament.model.contest import Status, Submission, Team
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.store.submissions import DAY, Submissions
from arena_tournament.store.terms import Terms, recall_terms
from arena_tournament.text.terminal import notify
from arena_tournament.web.contest.data import submission_data
from arena_tournament.web.contest.site import ContestSite, database_of, team_of
from arena_tournament.web.contest.upload import Upload
from arena_tournament.web.errors import NotFoundError, TooOftenError
from arena_tournament.web.rate_limit import RateLimit
from arena_tournament.web.responses import json_of, wants_json

UPLOADS_AT_ONCE = 8
RETURNS_AN_HOUR = 20


class SubmissionRoutes:
    def __init__(self, site: ContestSite) -> None:
        self._site = site
        #: By team. Each holds room on the disk before the daily limit has counted it.
        self._under_way: Counter[int] = Counter()
        self._returns = RateLimit(RETURNS_AN_HOUR, 3600)
        self.routes = [
            Route("/api/submissions", self._list),
            Route("/api/submissions/{id}", self._one),
            *(
                Route(f"{prefix}/submissions{path}", handler, methods=[method])
                for prefix in ("", "/api")
                for path, handler, method in (
                    ("", self._upload, "POST"),
                    ("/{id}/file", self._file, "GET"),
                    ("/{id}/play", self._go_back, "POST"),
                )
            ),
        ]

    async def _upload(self, request: Request) -> Response:
        upload = Upload(request)
        try:
            submission = await self._receive(request, upload)
        except TooManyUploadsError as error:
            wait = (error.next_allowed - datetime.now(UTC)).total_seconds()
            raise TooOftenError(str(error), max(1, math.ceil(wait))) from error
        except OSError as error:
            notify(f"warning: an upload could not be kept: {error}")
            raise ArenaError(
                f"the server could not keep the file ({error.strerror}); tell the organiser"
            ) from error
        finally:
            await upload.discard()
        if not wants_json(request):
            return RedirectResponse("/team", 303)
        place = {"Location": f"/api/submissions/{submission.id}"}
        return json_of(submission_data(submission), 202, place)

    async def _receive(self, request: Request, upload: Upload) -> Submission:
        team, terms = await run_in_threadpool(self._admit, request)
        if self._under_way[team.id] >= UPLOADS_AT_ONCE:
            raise TooOftenError(f"{UPLOADS_AT_ONCE} of your uploads are under way already", 5)
        self._under_way[team.id] += 1
        try:
            async with upload.file(terms.submission_size) as file:
                return await run_in_threadpool(self._keep, request, file, terms, datetime.now(UTC))
        finally:
            self._under_way[team.id] -= 1

    def _admit(self, request: Request) -> tuple[Team, Terms]:
        """Refuses what can be refused before the file is read."""
        team, contest = self._site.acting_team(request), database_of(request)
        terms = recall_terms(contest)
        times = Submissions(contest).uploads_since(team.id, datetime.now(UTC) - DAY)
        if len(times) >= (a_day := terms.submissions_a_day):
            raise TooManyUploadsError(a_day, times[-a_day] + DAY)
        return team, terms

    def _keep(self, request: Request, file: UploadFile, terms: Terms, now: datetime) -> Submission:
        # The time is that of the last byte, or a request could be held open past the deadline.
        team, contest = self._site.acting_team(request, now), database_of(request)
        with incoming(contest) as path:
            with open(path, "wb") as copy:
                shutil.copyfileobj(file.file, copy)
            name, a_day = file.filename or "", terms.submissions_a_day
            return receive(contest, team, path, name, True, now, a_day)

    def _list(self, request: Request) -> Response:
        own = Submissions(database_of(request)).of_team(team_of(request).id)
        return json_of({"submissions": [submission_data(one) for one in reversed(own)]})

    def _one(self, request: Request) -> Response:
        return json_of(submission_data(_own_submission(request)))

    def _file(self, request: Request) -> Response:
        submission = _own_submission(request)
        file = Submissions(database_of(request)).handed_in(submission)
        if not file.is_file():
            raise NotFoundError("the organiser no longer has this submission's file")
        return FileResponse(file, media_type="application/octet-stream", filename=submission.file)

    def _go_back(self, request: Request) -> Response:
        submission, team = _own_submission(request), self._site.acting_team(request)
        if submission.status is not Status.ACCEPTED:
            raise InputError(
                f"only an accepted submission can play, and this is {submission.status}"
            )
        self._returns.check(team.id, f"a team may go back {RETURNS_AN_HOUR} times in an hour")
        Submissions(database_of(request)).go_back_to(submission)
        if wants_json(request):
            return json_of(submission_data(submission))
        return RedirectResponse("/team", 303)


def _own_submission(request: Request) -> Submission:
    """Answers for another team's submission just as for one that does not exist."""
    team, key = team_of(request), request.path_params["id"]
    is_number = key.isascii() and key.isdigit() and len(key) < 19
    found = Submissions(database_of(request)).by_id(int(key)) if is_number else None
    if found is None or found.team != team.id:
        raise NotFoundError("your team has no such submission")
    return found
