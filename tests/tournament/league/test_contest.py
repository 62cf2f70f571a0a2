from datetime import UTC, datetime

import pytest

from arena_tournament.league.league_file import read_league
from arena_tournament.league.moments import parse_moment
from arena_tournament.league.terms import read_terms
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Contest, Entry


def league_of(folder, text, submitted=None):
    (folder / "league.yaml").write_text(f"games: [hanamikoji]\n{text}\n")
    return read_league(folder / "league.yaml", submitted)


@pytest.mark.parametrize("text", ["contest:", "contest: {}", "contest: true", "contest:\nbots:"])
def test_a_contest_needs_no_keys_and_no_bots_and_is_strict_by_default(tmp_path, text):
    league = league_of(tmp_path, text)
    assert league.contest == Contest()
    settings = league.settings
    assert (settings.sandbox, settings.lend_builtins, settings.paired) == ("required", False, False)
    assert read_terms(tmp_path / "league.yaml").settings == settings


def test_the_file_overrides_a_contests_defaults(tmp_path):
    settings = league_of(tmp_path, "contest:\nsandbox: auto\nlend_builtins: true").settings
    assert (settings.sandbox, settings.lend_builtins, settings.paired) == ("auto", True, True)


def test_each_key_is_read(tmp_path):
    league = league_of(
        tmp_path,
        "contest:\n  roster: teams.csv\n  closes: 2027-03-01 18:00 +01:00\n"
        "  submissions_a_day: 3\n  submission_size: 2MB",
    )
    closes = datetime(2027, 3, 1, 17, tzinfo=UTC)
    assert league.contest == Contest(tmp_path / "teams.csv", closes, 3, 2 * 2**20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("contest: false", "bots: this key is required"),
        ("contest:\n  close: x", ":3: contest.close: unknown key; did you mean 'closes'"),
        ("contest:\nroster: teams.csv", ":3: roster: this key belongs under `contest`"),
        ("contest:\n  sandbox: none", "belongs at the top level"),
        ("contest: {submission_size: 50}", "from 1KB to 1GB, with its unit"),
        ("contest: {closes: 2027-03-01}", "needs the time of day"),
        ("contest: {closes: 2027-03-01 18:00}", "needs its time zone"),
        ("contest: {closes: 2027-03-01 18:00 CET}", "'CET' is no time zone"),
        ("contest: {closes: 2027-03-01 18:00 ../x}", "is no time zone"),
        ("contest: {closes: 2027-02-30 18:00 UTC}", "is no real date"),
        ("contest: {closes: 01/03/2027 18:00 UTC}", "is not a date and time"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        league_of(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01T23:00:00Z",
        "2027-03-01 24:00 +01",
        "2027-03-02 4:30 +0530",
        "2027/3/1, 6:00 PM UTC-5",
        "2027-03-02 12:00am Europe/Berlin",
        "2027-03-01 18:00 America/New_York",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_moment(text) == datetime(2027, 3, 1, 23, tzinfo=UTC)


def test_teams_join_the_house_bots_and_may_be_named_before_they_come(tmp_path):
    text = "contest:\nbots: [builtin:random]\nanchor: {ada: 1000}"
    assert league_of(tmp_path, text).boards[0].bots == ("random",)
    board = league_of(tmp_path, text, lambda: [Entry("ada", builtin="greedy")]).boards[0]
    assert (board.bots, board.anchor) == (("random", "ada"), ("ada", 1000))
    with pytest.raises(InputError, match="a team is called 'random' too"):
        league_of(tmp_path, text, lambda: [Entry("random", builtin="greedy")])
