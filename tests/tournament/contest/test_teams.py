import csv
import io
import json

import pytest

from arena_server.tickets import hash_token
from arena_tournament.contest.teams import Organiser
from arena_tournament.model.errors import InputError
from support.command import tournament


@pytest.fixture
def organiser(tmp_path):
    (tmp_path / "teams.csv").write_text("team,mail\nash,a@example.org\n=elm,e@example.org\n")
    league = "contest: {roster: teams.csv}\ngames: [hanamikoji]\nbots: [builtin:random]"
    (tmp_path / "league.yaml").write_text(league)
    return lambda: Organiser(tmp_path / "league.yaml", tmp_path / "results" / "league")


def invited(organiser, *names, url=None):
    shown = []
    organiser.invite(names, url, shown.extend)
    return {one.team: one for one in shown}


def test_the_commands_print_tokens_once_and_store_only_their_hashes(organiser, tmp_path):
    def teams(command, *arguments):
        return tournament("teams", command, "league.yaml", *arguments, cwd=tmp_path).stdout

    ash, elm = csv.DictReader(io.StringIO(teams("invite", "--url", "https://arena.example.org/")))
    assert ash["link"] == f"https://arena.example.org/join#{ash['token']}"
    assert (ash["team"], elm["team"]) == ("ash", "'=elm")
    assert organiser().teams.with_token_hash(hash_token(ash["token"])).name == "ash"
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert ash["token"].encode() not in stored
    teams("withdraw", "ash", "Copied")
    listed = json.loads(teams("list", "--format", "json"))["teams"]
    assert [(one["team"], one["invited"], one["withdrawn"]) for one in listed] == [
        ("ash", True, "Copied"),
        ("=elm", True, None),
    ]


def test_only_a_named_team_has_its_token_replaced(organiser, tmp_path):
    first = invited(organiser())
    with open(tmp_path / "teams.csv", "a") as roster:
        roster.write("fir,f@example.org\n")
    assert list(invited(organiser())) == ["fir"]
    again, teams = invited(organiser(), "ASH"), organiser().teams
    assert teams.with_token_hash(hash_token(first["ash"].token)) is None
    assert teams.with_token_hash(hash_token(again["ash"].token)).name == "ash"
    assert teams.with_token_hash(hash_token(first["=elm"].token)).name == "=elm"


def test_a_token_that_could_not_be_shown_replaces_nothing(organiser):
    token = invited(organiser())["ash"].token

    def fail(invitations):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        organiser().invite(["ash"], None, fail)
    assert organiser().teams.with_token_hash(hash_token(token))


def test_without_a_roster_an_invitation_makes_the_team(organiser, tmp_path):
    (tmp_path / "league.yaml").write_text("contest:\ngames: [hanamikoji]")
    assert list(invited(organiser(), "yew", "Yew")) == ["yew"]


def test_a_renamed_team_keeps_its_row_of_the_roster(organiser):
    before = organiser().team("ash")
    organiser().rename("ash", "rowan")
    after, _ = organiser().teams.all()
    assert (after.name, after.identity, after.columns) == ("rowan", before.identity, before.columns)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda o: invited(o, "asj"), "no team is called 'asj'; did you mean 'ash'"),
        (lambda o: invited(o, url="arena.example.org"), "--url: .* is not a web address"),
        (lambda o: o.rename("ash", "=ELM"), "another team has, or once had, the name"),
        (lambda o: o.rename("ash", "random"), "a bot of the league file"),
        (lambda o: o.rename("ash", " "), "a name cannot be empty"),
        (lambda o: o.withdraw("ash", " "), "the reason cannot be empty"),
        (lambda o: o.restore("ash"), "ash is not withdrawn"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(organiser, act, message):
    before = organiser().teams.all()
    with pytest.raises(InputError, match=message):
        act(organiser())
    assert organiser().teams.all() == before


def test_a_league_without_a_contest_is_refused_before_anything_is_written(organiser, tmp_path):
    (tmp_path / "league.yaml").write_text(
        "games: [hanamikoji]\nbots: [builtin:random, builtin:greedy]"
    )
    with pytest.raises(InputError, match="add the line `contest:`"):
        organiser()
    assert not (tmp_path / "results").exists()
