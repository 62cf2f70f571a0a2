import pytest
from starlette.routing import Route

from arena_tournament.model.version import BotVersion
from arena_tournament.store.reader import Results
from arena_tournament.web.access import Access
from arena_tournament.web.analyser import Analyser
from arena_tournament.web.report import write_report
from support.contest_sites import make_contest_of_secrets, secrets_in, text_of_download

OF_A_TEAM = {
    "assumed",
    "build",
    "evidence",
    "filename",
    "log",
    "message",
    "note",
    "reason",
    "source",
}


@pytest.fixture(scope="module", params=["ladder", pytest.param("final", marks=pytest.mark.slow)])
def contest(request, tmp_path_factory):
    return make_contest_of_secrets(tmp_path_factory.mktemp("contest"), request.param == "final")


@pytest.fixture(autouse=True)
def no_judge(monkeypatch):
    """Its process is dear, and tells only of moves, which are public."""
    monkeypatch.setattr(Analyser, "ask", lambda *arguments: None)


def addresses_of(contest):
    """Every route, for every bot, submission and match that has a secret."""
    with Results(contest.folder) as results:
        matches = [match for match in results.matches(outdated=True) if match.record.faults]
    # One match of each series for each of the bots that fault.
    ids = {(m.round.series, m.bots[m.record.faults[0].seat].name): m.id for m in matches}.values()
    pages = [
        *("/ladder", "/rules", "/team", "/matches?fault=any", "/team/matches.zip"),
        "/tie?stage=1&round=1&number=1",
        *(f"{page}?name={bot}" for page in ("/bot", "/ladder/bot") for bot in contest.tokens),
        *(f"/matches/{match}" for match in ids),
        *(f"/submissions/{one.id}/file" for one in contest.submissions.all()),
    ]
    return [
        *("/", "/overview", "/present", "/join", "/play", "/api/leaderboard", "/api/submissions"),
        *("/api/status", "/api/ladder/status", "/api/team/status", "/api/bot/analysis?name=ada"),
        *(f"/api/matches/{match}/analysis" for match in ids),
        *(prefix + page for page in pages for prefix in ("", "/api")),
        *(f"/api/matches/{match}/positions{seat}" for match in ids for seat in ("", "?seat=1")),
        *(f"/api/submissions/{one.id}" for one in contest.submissions.all()),
    ]


def secrets_seen(client, addresses, scratch, **options):
    responses = [client.get(address, **options) for address in addresses]
    assert not [response.url for response in responses if response.status_code >= 500]
    return secrets_in(" ".join(text_of_download(one.content, scratch) for one in responses))


def test_no_route_escapes_these_tests(contest):
    paths = {address.partition("?")[0] for address in addresses_of(contest)}
    routes = [route for route in contest.client().app.routes if isinstance(route, Route)]
    unasked = [route for route in routes if not any(map(route.path_regex.match, paths))]
    assert [route.path for route in unasked if "GET" in route.methods] == []


def test_a_team_sees_its_own_secrets_and_nobody_sees_more(contest, tmp_path):
    # One site serves them in turn, so that each would get whatever a cache kept of the one before.
    client, addresses = contest.client(), addresses_of(contest)
    for team in ("ada", "bob"):
        seen = secrets_seen(client, addresses, tmp_path, headers=contest.bearer(team))
        assert {owner for owner, _ in seen} == {team}
        # Only ada has a second version, whose changes name its files.
        assert {kind for _, kind in seen} >= OF_A_TEAM | ({"member"} if team == "ada" else set())
    assert secrets_seen(client, addresses, tmp_path) == set()


def test_a_report_has_the_ladder_and_no_secret(contest, tmp_path):
    write_report(contest.folder, tmp_path, 8, logs=False)
    texts = {path: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert secrets_in(" ".join(texts.values())) == set()
    assert any("timeout" in text for path, text in texts.items() if path.parent.name == "matches")
    assert "Ratings over time" in texts[tmp_path / "ladder.html"]
    assert not [path for path, text in texts.items() if 'href="/' in text]


def test_the_organiser_can_show_logs_but_never_the_roster_or_submissions(contest, tmp_path):
    client = contest.client(uploads=False, logs=True)
    seen = secrets_seen(client, ["/bot?name=ada", "/api/submissions", "/api/team"], tmp_path)
    assert seen == {("ada", kind) for kind in ("log", "message", "evidence", "member")}


def test_a_contest_is_never_in_this_machines_own_use(contest):
    assert secrets_in(contest.client(uploads=False, logs=None).get("/bot?name=ada").text) == set()


def test_no_cache_may_keep_what_is_made_for_a_team(contest):
    client = contest.client("ada")
    for address in ("/", "/team", "/api/bot?name=ada", "/submissions/1/file", "/nowhere"):
        assert client.get(address).headers["cache-control"] == "private, no-store"


def test_only_the_organisers_reason_for_a_withdrawal_is_public(tmp_path):
    contest = make_contest_of_secrets(tmp_path, final=True)

    def reason(**options):
        board = contest.client().get("/api/leaderboard", **options).json()["boards"][0]
        return board["withdrawn"][0]["reason"]

    assert reason() == "it cannot play, and only its team sees why"
    assert reason(headers=contest.bearer("eve")) == "secret-eve-trial"
    contest.teams.set_withdrawn(contest.teams.named("eve"), "Copied another entry")
    assert reason() == "Copied another entry"


def test_a_bot_is_not_a_teams_own_for_having_its_name(contest):
    with Results(contest.folder) as results:
        match = next(one for one in results.matches(outdated=True) if one.record.faults)
    access = Access(contest=contest.database).for_team(contest.teams.named("eve"))
    namesakes = match._replace(bots=(BotVersion("eve", "1"),) * 2)
    assert secrets_in(repr(namesakes)) and not secrets_in(repr(access.match(namesakes)))


@pytest.mark.slow
def test_a_person_who_plays_a_teams_bot_is_not_told_why_it_faulted(tmp_path):
    contest = make_contest_of_secrets(tmp_path, final=True)
    with contest.client(uploads=False, play=True) as client:
        form = {"game": "hanamikoji", "opponent": "league:ada", "seat": "1"}
        table = client.post("/play", data=form).url.path
        while client.get(f"/api{table}").json()["state"] == "waiting":
            pass
        after = [f"{table}/replay", f"/api{table}/positions"]
        for address in (*after, table, f"/api{table}", f"/api{table}/analysis", "/play?bot=ada"):
            for headers in ({}, contest.bearer("bob")):
                text = client.get(address, headers=headers).raise_for_status().text
                assert "Measured" not in text and not secrets_in(text), address
        assert "runs out of time" in client.get(f"/api{table}").text
        own = client.post("/play", data=form, headers=contest.bearer("ada")).url.path
        while (scene := client.get(f"/api{own}")).json()["state"] == "waiting":
            pass
        assert "Measured" in scene.text
        for address in after:
            assert "Measured" in client.get(address, headers=contest.bearer("ada")).text


def test_a_renamed_team_keeps_its_logs_and_its_place(tmp_path):
    contest = make_contest_of_secrets(tmp_path)
    contest.teams.rename(contest.teams.named("ada"), "Lovelace")
    client = contest.client("ada")
    assert ("ada", "log") in secrets_in(client.get("/bot?name=ada").text)
    assert client.get("/api/ladder").json()["boards"][0]["ratings"][0]["bot"] == "Lovelace"
    assert client.get("/ladder/bot?name=Lovelace").status_code == 200
