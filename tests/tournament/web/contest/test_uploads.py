import asyncio
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from arena_tournament.model.contest import Status
from arena_tournament.web.contest.submission_routes import RETURNS_AN_HOUR, UPLOADS_AT_ONCE
from support.contest_sites import StoredContest

LIMIT = 100 * 2**10
FORM = {"Content-Type": "multipart/form-data; boundary=x"}
START = b'--x\r\nContent-Disposition: form-data; name="file"; filename="bot.py"\r\n\r\n'
END = b"\r\n--x--\r\n"


@pytest.fixture
def contest(tmp_path):
    return StoredContest(tmp_path, submission_size="100KB", submissions_a_day=3)


def upload(contest, team="ada", content=b"print()", name="bot.py", **options):
    files, headers = {"file": (name, content)}, contest.bearer(team) if team else {}
    return contest.client(**options).post("/api/submissions", files=files, headers=headers)


def streamed(contest, *bodies):
    """Sends each body, an async generator, as an upload of unknown length, all at once."""

    async def send():
        transport, headers = httpx.ASGITransport(contest.client().app), FORM | contest.bearer("ada")
        async with httpx.AsyncClient(transport=transport, headers=headers) as client:
            address = "http://localhost/api/submissions"
            return await asyncio.gather(*(client.post(address, content=body) for body in bodies))

    return asyncio.run(send())


def test_an_upload_is_kept_and_only_its_team_can_read_it(contest):
    response = upload(contest, content=b"\0" * LIMIT, name="../../名前.zip")
    assert response.status_code == 202
    client, address = contest.client(), f"/api/submissions/{response.json()['id']}"
    own = client.get(address, headers=contest.bearer("ada")).json()
    assert (own["status"], own["reason"], own["log"], own["file"]) == ("queued", "", "", "名前.zip")
    assert client.get(f"{address}/file", headers=contest.bearer("ada")).content == b"\0" * LIMIT
    assert client.get(address).status_code == 401
    answers = [
        client.get(other, headers=contest.bearer("bob"))
        for other in (address, f"{address}/file", f"{address}{'9' * 30}", "/api/submissions/²")
    ]
    assert {(answer.status_code, answer.text) for answer in answers} == {(404, answers[0].text)}


def test_the_form_works_without_scripts(contest):
    page = contest.client("ada").post("/submissions", files={"file": ("mine.py", b"print()")})
    assert page.url.path == "/team" and "is in the queue" in page.text
    assert "2 of 3 uploads left" in page.text


def test_each_refusal_has_its_status_and_keeps_nothing(contest):
    def refusal(response):
        return response.status_code, response.json()["error"]

    assert upload(contest, team=None).status_code == 401
    for size in (LIMIT + 1, 5 * LIMIT):
        too_large = refusal(upload(contest, content=b"x" * size))
        assert too_large == (413, "a submission may be 100 KB at most")
    assert upload(contest, uploads=False).status_code == 403
    contest.teams.set_withdrawn(contest.teams.named("bob"), "Copied")
    assert refusal(upload(contest, "bob")) == (403, "the organiser has withdrawn your team: Copied")
    contest.set_terms(closes="2020-03-01 18:00 +01:00")
    assert refusal(upload(contest)) == (403, "the contest closed on 1 Mar 2020 at 17:00 UTC")
    assert not contest.submissions.all()


@pytest.mark.parametrize(
    "request_",
    [
        {"json": {"file": "x"}},
        {"files": {"other": ("bot.py", b"x")}},
        {"files": [("file", ("a.py", b"x")), ("file", ("b.py", b"x"))]},
        {"files": {"file": (None, b"x")}},
        {"content": b"rubbish", "headers": FORM},
        {"content": START + b"cut short", "headers": FORM},
        {"content": START + END, "headers": {"Content-Type": "multipart/form-data"}},
    ],
)
def test_a_malformed_upload_is_told_what_to_send(contest, request_):
    response = contest.client("ada").post("/api/submissions", **request_)
    assert response.status_code == 400 and "field `file`" in response.json()["error"]
    assert not contest.submissions.all()


def test_the_daily_limit_is_each_teams_own(contest):
    assert [upload(contest).status_code for _ in range(3)] == [202] * 3
    refused = upload(contest)
    assert refused.status_code == 429 and 80_000 < int(refused.headers["retry-after"]) <= 86_400
    assert upload(contest, "bob").status_code == 202


def test_an_upload_without_end_is_cut_off(contest):
    async def endless():
        yield START
        while True:
            yield b"x" * 2**20

    assert streamed(contest, endless())[0].status_code == 413


def test_an_upload_counts_by_its_last_byte(contest):
    async def held_open():
        yield START
        contest.set_terms(
            closes=(datetime.now(UTC) - timedelta(seconds=1)).isoformat(" ", "seconds")
        )
        yield b"written after the deadline" + END

    assert streamed(contest, held_open())[0].status_code == 403


def test_uploads_at_once_pass_neither_limit(contest):
    all_are_sending = asyncio.Barrier(UPLOADS_AT_ONCE + 1)

    async def slow():
        yield START
        await all_are_sending.wait()
        yield END

    responses = streamed(contest, *(slow() for _ in range(UPLOADS_AT_ONCE + 1)))
    assert sorted(one.status_code for one in responses) == [202] * 3 + [429] * (UPLOADS_AT_ONCE - 2)
    assert sum("under way" in one.text for one in responses) == 1


def test_a_team_goes_back_to_an_accepted_submission_of_its_own(contest):
    first, second, others = (
        contest.judged(team, "bot.py", status=Status.ACCEPTED) for team in ("ada", "ada", "bob")
    )
    rejected = contest.judged("ada", "bot.py", status=Status.REJECTED)
    client = contest.client("ada")

    def go_back(submission):
        return client.post(f"/api/submissions/{submission.id}/play").status_code

    assert (go_back(rejected), go_back(others)) == (400, 404)
    assert client.get("/api/team").json()["playing"] == second.id
    assert [go_back(first) for _ in range(RETURNS_AN_HOUR)] == [200] * RETURNS_AN_HOUR
    assert go_back(second) == 429
    contest.set_terms(closes="2020-03-01 18:00 +01:00")
    assert go_back(second) == 403
    assert client.get("/api/team").json()["playing"] == first.id
