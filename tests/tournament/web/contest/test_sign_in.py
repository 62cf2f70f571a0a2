from datetime import UTC, datetime, timedelta

import pytest
from starlette.testclient import TestClient

from arena_server.tickets import hash_token
from arena_tournament.store.sessions import MOST_SESSIONS, Sessions
from arena_tournament.web.errors import TooOftenError
from arena_tournament.web.rate_limit import RateLimit
from arena_tournament.web.visitors import FAILURES_A_MINUTE, SESSION_LENGTH
from support.contest_sites import StoredContest


@pytest.fixture
def contest(tmp_path):
    return StoredContest(tmp_path)


def team_at(client, **options):
    return client.get("/api/team", **options).json().get("team")


def cookie_from(client, token, **options):
    response = client.post("/join", data={"token": token}, follow_redirects=False, **options)
    return response.headers["set-cookie"]


def test_a_whole_link_signs_in_and_only_hashes_are_stored(contest):
    client, token = contest.client(), contest.tokens["ada"]
    assert client.get("/team").url.path == "/join"
    cookie = cookie_from(client, f" http://localhost/join#{token}\n")
    assert team_at(client) == "ada"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and token not in cookie
    stored = b"".join(path.read_bytes() for path in contest.folder.rglob("*") if path.is_file())
    assert token.encode() not in stored and client.cookies["arena-session"].encode() not in stored


def test_over_tls_only_a_cookie_that_no_other_host_can_set_counts(contest):
    client = contest.client(url="https://localhost")
    cookie = cookie_from(client, contest.tokens["ada"])
    assert cookie.startswith("__Host-") and "Secure" in cookie and team_at(client) == "ada"
    value = client.cookies["__Host-arena-session"]
    client.cookies.clear()
    assert team_at(client, headers={"Cookie": f"arena-session={value}"}) is None


def test_the_cookie_is_secure_behind_a_proxy_that_does_not_tell_of_its_tls(contest):
    headers = {"Origin": "https://localhost"}
    assert "Secure" in cookie_from(contest.client(), contest.tokens["ada"], headers=headers)


def test_signing_out_ends_the_session_on_the_server(contest):
    client = contest.client("ada")
    copied = {"Cookie": f"arena-session={client.cookies['arena-session']}"}
    assert team_at(contest.client(), headers=copied) == "ada"
    client.post("/leave")
    assert not client.cookies and team_at(client, headers=copied) is None


def test_a_new_token_ends_the_old_one_and_its_sessions(contest):
    client = contest.client("ada")
    contest.teams.set_token_hashes({contest.teams.named("ada").id: hash_token("new")})
    assert client.get("/api/team").status_code == 401
    assert client.get("/api/team", headers=contest.bearer("ada")).status_code == 401
    assert team_at(client, headers={"Authorization": "bearer new"}) == "ada"


def test_sessions_expire_and_the_oldest_gives_way(contest):
    sessions, now = Sessions(contest.database), datetime.now(UTC)
    for number in range(MOST_SESSIONS + 1):
        sessions.begin(str(number), "token", now + SESSION_LENGTH + timedelta(seconds=number))
    assert [sessions.token_hash_of(key, now) for key in "01"] == [None, "token"]
    assert sessions.token_hash_of("1", now + 2 * SESSION_LENGTH) is None


def test_another_teams_link_needs_a_yes(contest):
    client, fields = contest.client("ada"), {"token": contest.tokens["bob"]}
    assert "Change teams?" in client.post("/join", data=fields).text
    assert team_at(client) == "ada"
    client.post("/join", data=fields | {"switch": "yes"})
    assert team_at(client) == "bob"


def test_a_proxys_own_password_does_not_end_a_session(contest):
    assert team_at(contest.client("ada"), headers={"Authorization": "Basic YTpi"}) == "ada"


def test_wrong_tokens_are_limited_by_address_and_lock_no_team_out(contest):
    client, wrong = contest.client(), {"Authorization": "Bearer wrong"}
    for _ in range(FAILURES_A_MINUTE // 2):
        assert client.post("/join", data={"token": "wrong"}).status_code == 401
        assert client.get("/api/team", headers=wrong).status_code == 401
    for refused in (client.post("/join", data={}), client.get("/api/team", headers=wrong)):
        assert refused.status_code == 429 and 0 < int(refused.headers["retry-after"]) <= 60
    assert team_at(client, headers=contest.bearer("ada")) == "ada"
    other = TestClient(client.app, "http://localhost", client=("192.0.2.1", 1))
    assert other.get("/api/team", headers=wrong).status_code == 401


def test_a_limit_lets_a_use_through_once_the_oldest_is_out_of_its_span():
    times = iter([0, 10, 59, 60, 61])
    limit = RateLimit(2, 60, lambda: next(times))
    for wait in (None, None, 1, None, 9):
        if wait is None:
            limit.check("ada", "twice a minute")
        else:
            with pytest.raises(TooOftenError, match=f"twice a minute; try again in {wait} s"):
                limit.check("ada", "twice a minute")


@pytest.mark.parametrize(
    "headers",
    [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}],
)
def test_other_sites_can_post_nothing(contest, headers):
    client = contest.client("ada")
    for address in ("/join", "/leave", "/api/submissions", "/submissions/1/play", "/challenges"):
        assert client.post(address, headers=headers, files={"file": b"x"}).status_code == 403
    assert team_at(client) == "ada" and not contest.submissions.all()


def test_a_plain_league_has_no_contest_pages(client):
    for address in ("/join", "/team", "/ladder", "/rules", "/api/submissions/1"):
        assert client.get(address).status_code == 404
    assert "Sign in" not in client.get("/").text
