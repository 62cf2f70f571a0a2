import pytest

from arena_tournament.contest.intake.downloads import split
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.contest.intake.matching import match_team
from arena_tournament.model.contest import Team
from support.submissions import BOT, write, zip_bytes

ROSTER = {
    "Red Fox": {"Members": "Ada Lovelace; Alan Turing", "Email": "al@x.example; at@x.example"},
    "Lärche": {"First name": "Emmy", "Last name": "Noether", "ID": "4711", "Section": "west"},
    "team 1": {"Student": "Smith, John", "Identifier": "Participant 9"},
    "team 2": {"Student": "Smith, John", "ID": "77"},
    "1-12": {},
    "11-2": {},
}
TEAMS = [
    Team(number, name, ("Old Fox",) * (not number), columns)
    for number, (name, columns) in enumerate(ROSTER.items())
]
ZIP = zip_bytes({"bot.py": BOT})


@pytest.mark.parametrize(
    ("name", "user", "team"),
    [
        *[(name, "", "Red Fox") for name in ("redfox", "RED_FOX", "oldfox", "turingalan", "at")],
        *[(name, "", "Lärche") for name in ("larche", "la\u0308rche", "noetheremmy")],
        ("married", "4711", "Lärche"),
        ("smithjohn", "77", "team 2"),
        ("John Smith", "Participant 9", "team 1"),
        ("Team1", "", "team 1"),
        ("11_2", "", "11-2"),
        *[(name, "", None) for name in ("west", "stranger", "team 12", "4", "???")],
    ],
)
def test_a_name_finds_its_team(name, user, team):
    match = match_team(name, TEAMS, user)
    assert (match and match.team.name) == team


@pytest.mark.parametrize(
    ("name", "choices"),
    [("smithjohn", "'team 1' or 'team 2'"), ("red fox final", "'Red Fox'"), ("redfx", "'Red Fox'")],
)
def test_a_doubt_is_never_guessed(name, choices):
    with pytest.raises(RejectionError, match=f"{choices}.*--team"):
        match_team(name, TEAMS)


def test_a_name_and_a_number_of_two_teams_are_a_doubt():
    with pytest.raises(RejectionError, match="'Red Fox' or 'team 2'"):
        match_team("redfox", TEAMS, "77")


def test_only_their_numbers_tell_namesakes_apart():
    assert match_team("team 1", TEAMS, "77", has_namesake=True).team.name == "team 2"
    with pytest.raises(RejectionError, match="column ID, with '78'"):
        match_team("team 1", TEAMS, "78", has_namesake=True)


def pieces(tmp_path, content, name):
    (tmp_path / "scratch").mkdir()
    path = write(tmp_path / name, content)
    return split([path], tmp_path / "scratch", {"ada", "ben", "x_1_2_y"}.__contains__)


@pytest.mark.parametrize(
    ("name", "who"),
    [
        ("ada_LATE_101_501_hw_1_2_b.zip", "ada"),
        ("team_7_101_501_bot.tar.gz", "team_7"),
        ("eve_1_2_bot.py", "eve"),
        ("x_1_2_y.zip", "x_1_2_y"),
        ("Ada Lovelace_123_assignsubmission_file_bot.zip", "Ada Lovelace"),
        ("eve.v2.TAR.GZ", "eve.v2"),
        ("eve (1).zip", "eve"),
    ],
)
def test_a_files_name_says_whose_it_is(tmp_path, name, who):
    assert [(piece.who, piece.file) for piece in pieces(tmp_path, ZIP, name)] == [(who, name)]


@pytest.mark.parametrize("pack", [zip_bytes, dict])
@pytest.mark.parametrize(
    ("files", "whose"),
    [
        ({"eve_101_501_a.zip": ZIP, "eve_101_502_report.pdf": "", "f_102_503_b.py": BOT}, "eve f"),
        ({"eve_101_501_a.zip": ZIP}, "eve"),
        ({"eve_101_501_a.zip": ZIP, "f_102_503_essay.pdf": "", "__MACOSX/x": ""}, "eve f"),
        (
            {
                "Eve_1_assignsubmission_file_/bot.zip": ZIP,
                "Eve_1_assignsubmission_onlinetext_/onlinetext.html": "",
                "Fay_2_assignsubmission_file/bot.py": BOT,
            },
            "Eve Fay",
        ),
        (
            {
                f"{who}_{number}_assignsubmission_file_bot.zip": ZIP
                for number, who in enumerate(["ada-Eve", "ada-Fay-Li", "ben-Hur"])
            },
            "ada ada ben-Hur",
        ),
        ({"eve.zip": ZIP, "fay.zip": ZIP, "marks.csv": ""}, "eve fay"),
        ({"ada/bot.py": BOT, "ben/bot.py": BOT, "eve/bot.py": BOT}, "ada ben eve"),
        ({"v1/bot.py": BOT, "v2/bot.py": BOT}, "all"),
        ({"bot.py": BOT, "net_100_200_a.npy": "", "net_100_200_b.npy": ""}, "all"),
    ],
)
def test_a_whole_download_is_split(tmp_path, pack, files, whose):
    found = pieces(tmp_path, pack(files), "all.zip" if pack is zip_bytes else "all")
    assert " ".join(piece.who for piece in found) == whose


def test_a_students_loose_files_are_one_bot_and_later_archives_come_later(tmp_path):
    files = {"top/eve_101_501_bot.py": "old", "top/eve_101_502_lib.py": "lib"}
    files |= {
        "top/eve_101_503_bot-1.py": "new",
        "top/f_102_1000_b.zip": ZIP,
        "top/f_102_999_a.zip": ZIP,
    }
    eve, *later = pieces(tmp_path, zip_bytes(files), "all.zip")
    assert {f.name: f.read_text() for f in eve.path.iterdir()} == {"bot.py": "new", "lib.py": "lib"}
    assert [piece.file for piece in later] == ["f_102_999_a.zip", "f_102_1000_b.zip"]
