import json
import math

import pytest

from arena_tournament.model.errors import InputError
from arena_tournament.reporting.leaderboard_file import rate_file
from arena_tournament.reporting.leaderboard_formats import as_json
from arena_tournament.reporting.results_file import MOST_PLAYERS
from support.command import tournament
from support.reference import reference_file

HEADER = "match,player,rank\n"
ROWS = "1,Zoë,1\n1,Al B,2\n2,Zoë,1\n2,Al B,2\n2,cy,2\n3,cy,1\n3,Zoë,2\n"
PLAIN = HEADER + ROWS


@pytest.fixture
def rated(tmp_path):
    def rated(content, **options):
        path = tmp_path / "results.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rate_file(path, **options)

    return rated


def published(name, *options):
    expected = json.loads(reference_file("ratings/expected.json").read_text())[name]
    done = tournament("rate", reference_file(f"ratings/{name}.csv"), "--format", "json", *options)
    (board,) = json.loads(done.stdout)["boards"]
    return expected, {rating["bot"]: rating for rating in board["ratings"]}


def test_baseball_1987():
    expected, ratings = published("baseball_1987", "--prior", 0, "--anchor", "Baltimore=0")
    strengths = {team: rating["elo"] * math.log(10) / 400 for team, rating in ratings.items()}
    assert strengths == pytest.approx(expected["log_strength"], abs=expected["tolerance"])


def test_ice_hockey_2009():
    expected, ratings = published("icehockey_2009_10", "--prior", 0)
    best = expected["krach"]["Denver"]
    for team, krach in expected["krach"].items():
        ours = best * 10 ** ((ratings[team]["elo"] - ratings["Denver"]["elo"]) / 400)
        assert ours == pytest.approx(krach, rel=expected["relative_tolerance"]), team


def test_paired_chess_games():
    expected, ratings = published("cinder_pairs_2025", "--anchor", "base=0")
    assert (ratings["dev"]["elo"], ratings["dev"]["error"]) == pytest.approx(
        (expected["elo"], expected["elo_error_95"]), abs=expected["tolerance"]
    )


def test_the_command_reads_standard_input():
    done = tournament("rate", "-", "--format", "json", input=PLAIN, encoding="utf-8")
    ratings = json.loads(done.stdout)["boards"][0]["ratings"]
    counts = [(rating["bot"], rating["matches"], rating["wins"]) for rating in ratings]
    assert counts == [("Zoë", 3, 2), ("cy", 2, 1), ("Al B", 2, 0)]


FORMS = {
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "a separator line": "sep=;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n"),
    "carriage returns": PLAIN.replace("\n", "\r"),
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "other headings": '"Match ID", PLAYER ,Place\n' + ROWS,
    "a title": 'Spring cup; "final, ranked\n,,\n\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "spaces": PLAIN.replace(",", " , ").replace("Al B", "Al\xa0B", 1),
    "a separate accent": PLAIN.replace("ë", "e\u0308", 1),
    "decimal commas": PLAIN.replace(",", ";").replace("2\n", "2,5\n"),
    "ordinals": PLAIN.replace("1\n", "1st\n").replace("2\n", "10.0\n"),
    "joined files": PLAIN.replace("3,cy", "\ufeff" + HEADER + "# second day\n3,cy"),
    "sorted by player": HEADER + "".join(sorted(ROWS.splitlines(True), key=lambda row: row[2:])),
    "no deals": "match,player,rank,deal\n" + ROWS.replace("\n", ",NA\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_reads_the_same_however_it_was_saved(rated, form):
    assert as_json(rated(FORMS[form])) == as_json(rated(PLAIN))


def test_an_encoding_can_be_named(rated):
    (board,) = rated(f"{HEADER}1,Юля,1\n1,b,2".encode("cp1251"), encoding="cp1251").boards
    assert board.ratings[0].bot == "Юля"


def test_boards_are_rated_apart_with_their_names_and_faults(rated):
    rows = ["1,'=a,1,d,'+x,pigs,", "1,b,2,d,'+x,pigs,timeout", "1,b,1,d,y,,", "1,c,2,d,y,,"]
    first, second = rated("\n".join(["match,player,rank,deal,board,game,fault", *rows])).boards
    assert (first.name, first.game, second.name, second.game) == ("+x", "pigs", "y", None)
    assert [(row.bot, row.faults) for row in first.ratings] == [("=a", 0), ("b", 1)]
    assert [(row.bot, row.faults) for row in second.ratings] == [("b", 0), ("c", 0)]


def test_names_that_look_alike_are_pointed_out(rated, capsys):
    assert len(rated(PLAIN.replace("3,cy", "3,Cy")).boards[0].ratings) == 4
    assert "'cy' and 'Cy' are rated as two players" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "4,cy,1\n", "line 9: match '4' has only one player"),
        ("Title\n\n" + PLAIN + "3,di,one\n", "line 11: the rank 'one' is not a number"),
        (PLAIN + "3,di,nan\n", "line 9: the rank 'nan' is not a number"),
        (HEADER + '1,"two\nlines",1\n1,b,\n', "line 4: the rank is missing"),
        (PLAIN + "3,,1\n", "line 9: the player is missing"),
        (PLAIN + "3,di,1,5\n", "line 9: the row has 4 cells"),
        (HEADER + "1.2E+15,a,1\n1.2E+15,a,2\n", "rounded the ids"),
        ("match,player,rank,deal\n1,a,1,x\n1,b,2,y\n", "line 3: match '1' is in two deals"),
        ("match,player,time\n" + ROWS, "line 1: .* rank or score. .* 'match', 'player', 'time'"),
        ("match,player,rank,Rank\n" + ROWS, "line 1: two columns are headed 'rank'"),
        (HEADER + '1,"a,1\n' + ROWS * 3000, "line 2: .* double quote left open"),
        (PLAIN.encode() + b"3,\xff,1", "line 9: this is not utf-8 text"),
        (ROWS, "has no header"),
        (HEADER, "no results"),
        ("", "is empty"),
        (b"PK\x03\x04", "save its sheet as CSV"),
        (HEADER + "".join(f"1,{n},1\n" for n in range(MOST_PLAYERS + 1)), "at most 3,000 players"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else None,
)
def test_a_wrong_file_gets_its_line_and_cause(rated, content, message):
    with pytest.raises(InputError, match=message):
        rated(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": -1}, "virtual draws"),
        ({"prior": math.nan}, "virtual draws"),
        ({"anchor": ("nobody", 0)}, "not among the players"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_wrong_options_are_refused(rated, options, message):
    with pytest.raises(InputError, match=message):
        rated(PLAIN, **options)
