import pytest

from arena_tournament.contest.roster import read_roster
from arena_tournament.model.errors import InputError

ROSTER = {"Lärche": {"Mail": "l@example.org"}, "oak, the old": {"Mail": "o@example.org"}}
PLAIN = 'team,Mail\nLärche,l@example.org\n"oak, the old",o@example.org\n'


def roster_of(folder, content):
    file = folder / "teams.csv"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(file)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        "sep=;\nMail;Team Name;;\nl@example.org; Lärche ;;\n;;;\no@example.org;oak, the old;;\n",
        "Teams\t\n\t\nTEAM\tMail\nLa\u0308rche\tl@example.org\noak, the old\to@example.org\n",
    ],
    ids=["plain", "marked", "windows", "utf-16", "semicolons", "title"],
)
def test_it_is_read_as_spreadsheets_save_it(tmp_path, content):
    assert roster_of(tmp_path, content) == ROSTER


def test_a_teams_members_may_have_a_row_each(tmp_path):
    rows = roster_of(tmp_path, "team,name,class\nAsh,Ada,7\nelm,Bo,7\nash,Cy,7\n")
    assert rows == {"Ash": {"name": "Ada; Cy", "class": "7"}, "elm": {"name": "Bo", "class": "7"}}


def test_a_cell_may_equal_its_heading(tmp_path):
    rows = roster_of(tmp_path, "team,mail,late\nash,a,late\nteam,mail,late\n")
    assert rows == {"ash": {"mail": "a", "late": "late"}}


def test_odd_names_are_kept(tmp_path):
    assert list(roster_of(tmp_path, "team\n#1\n007\n'=sum\n# a remark\n")) == ["#1", "007", "=sum"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,mail\nada,a\n", "line 1: the roster needs a column headed `team`"),
        ("team,mail\nash,a\n,b\n", "line 3: this row has no team"),
        ("team,mail,Mail\nash,a,b\n", "two columns are headed 'mail'"),
        (f"team\n{'a' * 65}\n", "line 2: a name has at most 64"),
        (b"\xd0\xcf\x11\xe0", "is a workbook; save its sheet as CSV"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        roster_of(tmp_path, content)
