"""`tournament submit`, against the site's own process. The tests give the verdicts."""

import os
import socket
import subprocess
import tarfile
from dataclasses import replace

import psutil
import pytest
from testbed.processes import command_of, wait_for

from arena_tournament.contest.site_client import SiteClient, UnreachableError
from arena_tournament.contest.submitting import hand_in, read_token
from arena_tournament.model.contest import Status
from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.web.contest.address import read_site_address
from arena_tournament.web.contest.process import serving_site
from support.command import TOURNAMENT
from support.contest_sites import StoredContest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    contest = StoredContest(tmp_path_factory.mktemp("contest"), submission_size="20MB")
    with serving_site(contest.folder, read_site_address("127.0.0.1:0", tls=True)) as contest.url:
        contest.certificate = contest.folder / "contest/tls/certificate.pem"
        yield contest


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "mine/.git").mkdir(parents=True)
    for name in ("bot.py", "bot.yaml", ".git/config"):
        (tmp_path / "mine" / name).write_text("")
    return tmp_path / "mine"


def site_for(contest, team):
    return SiteClient(contest.url, contest.tokens.get(team, team), contest.certificate, False)


@pytest.mark.parametrize(
    ("verdict", "status", "printed"),
    [
        ({"status": Status.ACCEPTED, "assumed": ("It plays bot.py.",)}, 0, "accepted as version 1"),
        (
            {"status": Status.REJECTED, "reason": "no", "log": "\x1b[2J"},
            1,
            "rejected: no\n\\x1b[2J",
        ),
    ],
)
def test_the_command_waits_for_the_verdict(contest, bot, verdict, status, printed):
    link = f"{contest.url}/join#{contest.tokens['bob']}"
    command = [TOURNAMENT, "submit", bot, "--to", link, "--ca", contest.certificate]
    options = {"env": os.environ | {"ARENA_TEAM_TOKEN": link}, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        key = int(process.stdout.readline().split()[-1].rstrip("."))
        contest.submissions.record(replace(contest.submissions.by_id(key), **verdict))
        output = process.stdout.read()
    assert process.returncode == status and printed in output
    assert contest.tokens["bob"] not in output


@pytest.mark.parametrize("within", ["", "bot.yaml"])
def test_a_folder_is_packed_without_its_clutter(contest, bot, within):
    sent = contest.submissions.by_id(hand_in(bot / within, site_for(contest, "ada"))["id"])
    with tarfile.open(contest.submissions.handed_in(sent)) as archive:
        assert (sent.file, archive.getnames()) == ("mine.tar.gz", ["bot.py", "bot.yaml"])
    assert contest.database.recall("address") == contest.url


def test_a_refusal_of_a_large_file_arrives_with_its_reason(contest, tmp_path):
    contest.teams.set_withdrawn(contest.teams.named("eve"), "Copied")
    (large := tmp_path / "bot.zip").write_bytes(bytes(19 * 2**20))
    with pytest.raises(ArenaError, match="has withdrawn your team"):
        hand_in(large, site_for(contest, "eve"))
    large.write_bytes(bytes(21 * 2**20))
    with pytest.raises(ArenaError, match="over this contest's limit of 20 MB"):
        hand_in(large, site_for(contest, "ada"))


def test_each_mistake_is_named(contest, bot):
    with pytest.raises(InputError, match="set ARENA_TEAM_TOKEN"):
        read_token({})
    with pytest.raises(InputError, match="ARENA_TEAM_TOKEN: this token is no team's"):
        hand_in(bot, site_for(contest, "wrong"))
    with pytest.raises(InputError, match="does not exist"):
        hand_in(bot / "gone", site_for(contest, "ada"))
    with pytest.raises(ArenaError, match="give it to --ca"):
        hand_in(bot, SiteClient(contest.url, "token", None, False))
    with pytest.raises(InputError, match=r"has no TLS.*--insecure"):
        SiteClient("http://arena.example.org", "token", None, False)
    with pytest.raises(InputError, match=r"not 'ftp://x/join'$"):
        SiteClient("ftp://x/join#token", "token", None, False)
    with socket.socket() as silent, pytest.raises(UnreachableError, match="refused"):
        silent.bind(("127.0.0.1", 0))
        hand_in(bot, SiteClient(f"http://127.0.0.1:{silent.getsockname()[1]}", "t", None, False))


def test_a_site_that_dies_is_started_again_and_ends_with_its_block(tmp_path):
    contest = StoredContest(tmp_path)

    def sites():
        return [one for one in psutil.Process().children() if str(tmp_path) in command_of(one)]

    with serving_site(contest.folder, read_site_address("127.0.0.1:0")) as url:
        wait_for(sites, "the site")
        sites()[0].kill()
        assert SiteClient(url, contest.tokens["ada"], None, False).get("/api/team")["team"] == "ada"
    assert not sites()
