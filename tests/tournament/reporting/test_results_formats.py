"""Other people's files. Each holds the same four games: Ash scores 2.5, and Yew 1.5."""

import bz2
import gzip
import io
import json
import lzma
import tracemalloc
import zipfile

import pytest

from arena_tournament.model.errors import InputError
from arena_tournament.ratings.elo import MOST_IN_A_SQUARE
from arena_tournament.reporting.leaderboard_file import rate_file
from arena_tournament.reporting.leaderboard_formats import as_json
from arena_tournament.reporting.leaderboard_grids import as_table
from arena_tournament.reporting.results_file import read_results
from arena_tournament.reporting.results_formats import source
from support.command import tournament

PAIRS = [("Ash", "Yew"), ("Yew", "Ash"), ("Ash", "Yew"), ("Yew", "Ash")]
CHESS = ("1-0", "1/2-1/2", "0-1", "0-1")
GOALS = [(10, 9), (1, 1), (0, 2), (2, 3)]
RIGHT = {"Ash": 1544, "Yew": 1456}


def by_game(header, *outcomes):
    rows = (f"{a},{b},{outcome}" for (a, b), outcome in zip(PAIRS, outcomes, strict=True))
    return "\n".join([header, *rows, ""])


def by_player(header, *outcomes):
    seats = [(match, name) for match, pair in enumerate(PAIRS) for name in pair]
    rows = (f"{m},{name},{outcome}" for (m, name), outcome in zip(seats, outcomes, strict=True))
    return "\n".join([header, *rows, ""])


def pgn(moves="\n1. d4 d5 {result}\n\n", tags='[Event "Cup"]\n{players}[Result "{result}"]\n'):
    return "".join(
        (tags + moves).format(players=f'[White "{a}"]\n[Black "{b}"]\n', result=result)
        for (a, b), result in zip(PAIRS, CHESS, strict=True)
    )


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


SCORED = [f"{a},{b}" for a, b in GOALS]
GAMES = list(zip(PAIRS, GOALS, strict=True))
VOTES = [
    {"model_a": a, "model_b": b, "winner": winner, "turns": [{"text": "]"}]}
    for (a, b), winner in zip(
        PAIRS, ("model_a", "tie (bothbad)", "model_b", "model_b"), strict=True
    )
]
EPISODES = [
    {"id": 5, "agents": [{"submissionId": n, "reward": r} for n, r in zip(*game, strict=True)]}
    for game in GAMES
]
TABLES = {
    "chess": by_game("White,Black,Result", *CHESS),
    "chess with halves": by_game("white,black,result", "1:0", "½–½", "0 - 1", "'0-1"),
    "chess with 1-0 as a date": by_game("white,black,result", "Jan-00", *CHESS[1:]),
    "chess by table": by_game("white,black,result,board", *(f"{r},{len(r)}" for r in CHESS)),
    "lichess": by_game("white_id,black_id,winner", "white", "draw", "black", "black"),
    "points": by_game("player1,player2,result", "1.0", 0.5, 0, 0),
    "words": by_game("player_a,player_b,outcome", "Win", "Draw", "Loss", "L"),
    "goals": by_game("home_team,away_team,home_score,away_score", *SCORED),
    "betting": by_game("HomeTeam,AwayTeam,FTR", *"HDAA"),
    "short goals": by_game("Home,Away,HG,AG", *SCORED),
    "scorelines": by_game("Team 1,Team 2,FT", "10-9", "1-1 (aet)", "0-2", "2-3"),
    "away first": by_game("away,home,result", *"ADHH"),
    "named winner": by_game("team1,team2,winner", "Ash", "tie", "yew", "Ash"),
    "no winner of a draw": by_game("p1,p2,winner,score1,score2", "1,,", ",3,3", "2,,", "Ash,,"),
    "votes": by_game("model_a,model_b,winner", "model_a", "both_bad", "B", "model_b"),
    "left and right": by_game("left,right,winner", "left", "tie", "right", "right"),
    "a column for each vote": by_game(
        "model_a,model_b,winner_model_a,winner_model_b", "1,0", "0,0", "0,1", "0,1"
    ),
    "winners": "winner_name,loser_name,draw\nAsh,Yew,0\nYew,Ash,1\nYew,Ash,\nAsh,Yew,FALSE\n",
    "episodes": by_player("EpisodeId,SubmissionId,Reward", 10, 9, 0, 0, "", -5, -1.5, "1e3"),
    "races": by_player("Race,Driver,Pos", 1, "NC", "T1", "=1", "DQ", 1, "Ret", 7),
    "own results": by_player("game,player,result", *"WLDDLWLW"),
    "ranks of laps": by_player(
        "raceId,driverId,position,positionOrder,rank",
        *(f"{place},1,{lap}" for lap, place in enumerate((1, 2, 3, 3, 2, 1, "\\N", 1))),
    ),
}
OTHERS = {
    "PGN": pgn(),
    "PGN without moves": pgn(""),
    "PGN without empty lines": pgn("1. e4 {result}\n"),
    "PGN without result tags": pgn(tags="{players}"),
    "PGN with tags in comments": pgn('\n1. e4 {{ as in\n[White "Elm"]\n[%clk 1] }} ; {{\ne5 *\n'),
    "PGN with a comment left open": pgn("\n1. e4 {{ oh\ne5 {result}\n\n"),
    "PGN with a preface": "% made by hand\nSpring cup, all games\n\n" + pgn(),
    "PGN on one line": pgn("\n", '{players}[Result "{result}"]').replace("]\n[", "] ["),
    "PGN in two encodings": pgn("\n{{é}} *\n").encode().replace(b"Cup", b"Caf\xe9"),
    "PGN from Windows": pgn().replace("\n", "\r\n").encode("utf-16"),
    "PGN in cells": by_game(
        "white,black,result,pgn", *(f'{r},"[Event ""x""]\n[White ""y""]\n"' for r in CHESS)
    ),
    "long cells": by_game("white,black,result,talk", *(f"{r},{'x' * 200_000}" for r in CHESS)),
    "JSON lines": "\n".join(map(json.dumps, VOTES)),
    "pasted JSON": f"// votes\n```json\n{json.dumps(VOTES)}\n```\n",
    "a score that was not recorded": TABLES["goals"] + "Ash,Yew,1,\nAsh,Yew,NA,NA\n",
    "an agent that failed": by_game("agent_0,agent_1,reward_0,reward_1", "0,", "1,1", ",0", "1,2"),
    "a JSON list": json.dumps(VOTES, indent=1),
    "a list of episodes": json.dumps({"result": {"teams": [{"id": 1}], "episodes": EPISODES}}),
    "replays": "".join(json.dumps({"info": {"TeamNames": p}, "rewards": g}) for p, g in GAMES),
    "a season": json.dumps(
        {"matches": [{"team1": a, "team2": b, "score": {"ft": g}} for (a, b), g in GAMES]}
    ),
    "gzip": gzip.compress(pgn().encode()),
    "bzip2": bz2.compress(TABLES["votes"].encode("utf-16")),
    "xz": lzma.compress(json.dumps(VOTES).encode()),
    "zip": zipped(games=pgn()),
}
SAVED = {
    "plainly": str.encode,
    "by Excel": lambda text: (
        text.replace(",", ";").replace(".5", ",5").replace("\n", ";;\r\n") + ";;;;\r\n"
    ).encode("utf-8-sig"),
    "as Unicode text": lambda text: ("Our cup\n\n" + text.replace(",", "\t")).encode("utf-16"),
}


@pytest.fixture
def file(tmp_path):
    def file(content):
        path = tmp_path / "results"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return file


@pytest.fixture
def elos(file):
    def elos(content, **columns):
        (board,) = rate_file(file(content), prior=0, columns=columns).boards
        return {row.bot: round(row.elo) for row in board.ratings}

    return elos


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", TABLES)
def test_usual_headings_are_recognised(elos, kind, saved):
    assert elos(SAVED[saved](TABLES[kind])) == RIGHT


@pytest.mark.parametrize("kind", OTHERS)
def test_other_formats_are_read(elos, kind):
    assert elos(OTHERS[kind]) == RIGHT


@pytest.mark.parametrize("text", [OTHERS["JSON lines"], OTHERS["a JSON list"], TABLES["goals"]])
def test_the_size_of_the_parts_changes_nothing(elos, monkeypatch, text):
    monkeypatch.setattr(source, "_PART_SIZE", 7)
    assert elos(text) == RIGHT


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (by_player("Track,Driver,Position", 1, 2, 1, 1, 2, 1, 2, 1), {"match": "track"}),
        (by_player("match,player,Score", 68, 70, 1, 1, 72, 71, 9, 8), {"rank": "Score"}),
        (by_player("match,player,rank,VP", *(f"1,{n}" for g in GOALS for n in g)), {"score": "VP"}),
        (by_game("Us,Them,Result", *"WDLL"), {"player1": "Us", "player2": "Them"}),
        (by_game("white,black,+,#", *SCORED), {"score1": "+", "score2": "#"}),
        (
            by_game("Heim,Gast,Sieger", "Heim", "X", "Gast", "Ash"),
            {"player1": "Heim", "player2": "Gast", "winner": "Sieger"},
        ),
        (
            by_player("Day,Name,Rank,Heat", *(f"{-n},a" for g in GOALS for n in g))
            .replace("\n1,", "\n0,").replace("-1,a", "-1,b"),
            {"match": "Day+Heat"},
        ),
        (pgn().replace("[White", "[WhiteTeam"), {"player1": "WhiteTeam", "player2": "Black"}),
    ],
)  # fmt: skip
def test_columns_name_the_rest(elos, text, columns):
    assert elos(text, **columns) == RIGHT


def test_the_command_says_how_it_read_and_what_it_skipped():
    text = by_game('"Us, at home",Them,result', *CHESS) + "Ash,Ash,1-0\nElm,Ash,*\nElm,Ash,\n"
    columns = "player1=Us, at home, player2=Them"
    done = tournament(
        "rate", "-", "--prior", 0, "--format", "json", "--columns", columns, input=text
    )
    (board,) = json.loads(done.stdout)["boards"]
    assert {row["bot"]: round(row["elo"]) for row in board["ratings"]} == RIGHT
    assert board["unrated"] == []
    assert "player1=Us, at home,player2=Them,result=result" in done.stderr
    assert "Skipped 2 unfinished matches (the first is on line 7)" in done.stderr
    assert "Skipped 1 match of self-play" in done.stderr


def test_unplaced_players_tie_for_last(file, capsys):
    text = "match,player,rank\n1,a,NC\n1,b,17\n1,c,dnf\n2,a,DNS\n2,b,DNS\n3,a,1\n3,a,2\n3,d,3\n"
    (board,) = rate_file(file(text)).boards
    assert [(row.bot, row.place) for row in board.ratings] == [("b", 1), ("a", 2), ("c", 2)]
    notices = capsys.readouterr().err
    assert "Ranked last: 2 results" in notices
    assert "1 unfinished match (match '2', on line 5)" in notices
    assert "self-play, with one player in it twice (match '3', on line 7)" in notices


def test_a_race_of_another_year_is_another_match(file):
    rows = "".join(f"{year},Spa,a,1\n{year},Spa,b,2\n" for year in (2001, 2002))
    assert rate_file(file("season,race,driver,position\n" + rows)).boards[0].matches == 2


def test_unknown_players_are_not_one_player(file, capsys):
    unknown = '[White "?"]\n[Black "Ash"]\n[Result "1-0"]\n'
    assert list(read_results(file(pgn() + unknown))[0].players) == ["Ash", "Yew"]
    assert "a player who has no name" in capsys.readouterr().err


def test_players_named_like_the_sides_win_by_name(file):
    (board,) = rate_file(file("model_a,model_b,winner\nB,A,A\nA,B,A\n")).boards
    assert (board.ratings[0].bot, board.ratings[0].wins) == ("A", 2)


@pytest.mark.parametrize(
    ("separator", "more", "less", "doubtful"),
    [
        (",", '"1,234"', "987", True),
        (",", '"1,234.5"', "1234", False),
        (";", "1.234,5", "1 234", False),
        (";", "2", "1,234", True),
        (",", "2", "1.234", False),
    ],
)
def test_marks_in_scores(file, capsys, separator, more, less, doubtful):
    text = "game|name|score\n1|a|{}\n1|b|{}\n".replace("|", separator).format(less, more)
    assert rate_file(file(text)).boards[0].ratings[0].bot == "b"
    assert ("and its like are read as" in capsys.readouterr().err) == doubtful


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("Cup\nTrack,Position,Driver\nSpa,1,a\n", {}, "line 2: .* match. .* 'Track', 'Position'"),
        ("Heim;Gast;Tore\na;b;1:0\n", {}, "headings are 'Heim', 'Gast', 'Tore'"),
        ("race,horse,rank,position\n", {}, "could have .*rank=rank.*, or .*rank=position"),
        ("white,black,player1,player2,result\n", {}, "could have .*=white.*, or .*=player1"),
        (TABLES["chess"], {"player1": "Whyte"}, "no column is headed 'Whyte'. .* 'White'"),
        (TABLES["chess"], {"colour": "White"}, "no role 'colour'"),
        (TABLES["chess"], {"match": "White", "loser": "Black"}, "do not go together"),
        (TABLES["goals"], {"player1": "away_team", "player2": "home_team"}, "hold the result"),
        (TABLES["chess"] + "a,b,2-Jan\n", {}, "line 6: .* import that column as text"),
        (TABLES["points"] + "a,b,2\n", {}, "line 6: the result '2' is not"),
        (TABLES["points"] + "a,b,-1\n", {}, "line 6: the result '-1' is not"),
        (TABLES["votes"] + "a,b,Ash\n", {}, "line 6: the winner 'Ash' is not"),
        ("p1,p2,winner\n2,1,1\n3,4,1\n", {}, "line 3: .* a player of that name or a side"),
        (TABLES["goals"] + "a,b,1,x\n", {}, "line 6: the score 'x' is not a number"),
        (TABLES["own results"] + "9,a,2\n", {}, "line 10: .* ranks or scores"),
        ('white,black,result,note\na,b,1-0,"oh\nb,a,1-0,\n', {}, "line 2: .* quote left open"),
        ("white,black,result\na,b,*\n", {}, "no match that can be rated"),
        (OTHERS["JSON lines"] + '\n{"model_a": }\n', {}, "line 5: this is not JSON"),
        (OTHERS["a JSON list"][:-20], {}, "this is not JSON"),
        (OTHERS["gzip"][:-20], {}, "cannot read"),
        (zipped(a="", b=""), {}, "holds 2 files"),
        (zipped(mimetype="", content=""), {}, "save its sheet as CSV"),
        (b"\x28\xb5\x2f\xfd", {}, "zstd -dc"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "",
)
def test_what_is_unclear_is_refused_with_its_cause(elos, content, columns, message):
    with pytest.raises(InputError, match=message):
        elos(content, **columns)


def test_a_pgn_is_not_held_in_memory(file, monkeypatch):
    monkeypatch.setattr(source, "_PART_SIZE", 2**14)
    path = file(pgn("\n" + "1. e4 e5 " * 1000 + "{result}\n\n") * 250)
    tracemalloc.start()
    try:
        (board,) = read_results(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(board.groups()[0].deal) == 1000
    assert peak < path.stat().st_size / 4


def test_our_own_json_export_is_rated_like_its_csv(file):
    seats = [
        {"bot": "Ash", "rank": 1, "score": 0, "fault": None},
        {"bot": "Yew", "rank": 2, "score": 9, "fault": {"kind": "timeout", "move": 3}},
    ]
    match = {"board": "pigs", "game": "pigs", "deal": "d", "seats": seats, "moves": [{"seat": 0}]}
    (board,) = rate_file(file("\n".join(json.dumps({"match": m} | match) for m in "ab"))).boards
    assert (board.name, board.game, board.matches) == ("pigs", "pigs", 2)
    assert [(r.bot, r.faults, r.error) for r in board.ratings] == [
        ("Ash", 0, None),
        ("Yew", 2, None),
    ]


def test_more_players_than_a_cross_table_holds(file):
    games = "".join(f"p{n},p{n // 2},{CHESS[n % 3]}\n" for n in range(1, MOST_IN_A_SQUARE + 1))
    leaderboard = rate_file(file("white,black,result\n" + games + "a,b,1-0\nb,c,1-0\n"))
    (board,) = as_json(leaderboard)["boards"]
    assert (len(board["ratings"]), board["cross_table"]) == (MOST_IN_A_SQUARE + 4, [])
    assert "Pool 2 of 2" in as_table(leaderboard, cross_table=True)
