import os
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena_games.registry import game_class
from arena_tournament.building.batch import build_league
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Board, Entry, Grants, Settings

GAMES = "games:\n  - game: hanamikoji\n"
BOTS = "bots:\n  - builtin: random\n  - builtin: greedy\n"
SMALL = GAMES + BOTS


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        path = tmp_path / "autumn.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_league(path.relative_to(tmp_path))

    return read


def many_bots(count):
    return "bots:\n" + "".join(f"- {{name: b{n}, builtin: random}}\n" for n in range(count))


def test_defaults(read):
    league = read(SMALL)
    assert (league.name, league.seed, league.settings) == ("autumn", None, Settings())
    assert league.boards == (Board("hanamikoji", "hanamikoji", ("random", "greedy")),)
    assert league.entries == (Entry("random", "random"), Entry("greedy", "greedy"))


def test_every_key(read, tmp_path):
    league = read(
        """
        name: Autumn league
        seed: 007
        move_time: 500ms
        time_bank: 0
        start_time: 1m30s
        remote_wait: 2 h
        batch: 8
        paired: no
        memory: 1.5 GB
        sandbox: none
        anchor: {random: 1000}
        games:
          - {game: Hanamikoji, deals: 1_000, gauntlet: ada, bots: [ada, ben], anchor: {ben: -5.5}}
          - game: The Three-Little-Pigs
            name: pigs
            players: 3
            tables: 1
            options: {advanced: yes, max_turns: 90}
        bots:
          - builtin:random
          - {builtin: greedy}
          - {name: ben, remote: true, move_time: 3}
          - {path: entry, mounts: weights, network: true, env: [PATH], memory: 4g, threads: 2}
        """,
        {"entry/bot.yaml": "{name: ada, command: ./bot, games: hanamikoji}", "weights/w": ""},
    )
    assert (league.name, league.seed) == ("Autumn league", "007")
    assert league.settings == Settings(0.5, 0, 90, 8, False, 3 * 2**29, "none", 7200)
    options = {"advanced": True, "max_turns": 90}
    pigs = ("random", "greedy", "ben")
    assert league.boards == (
        Board(
            "hanamikoji", "hanamikoji", ("ada", "ben"), 2, 1000, {}, None, ("ada",), ("ben", -5.5)
        ),
        Board("pigs", "three_little_pigs", pigs, 3, 100, options, 1, (), ("random", 1000)),
    )
    ben, ada = league.entries[2:]
    assert ben == Entry("ben", remote=True, grants=Grants(move_time=3))
    assert ada.grants == Grants(None, (str(tmp_path / "weights"),), True, ("PATH",), 2**32, 2)


def test_a_required_sandbox_deals_afresh_unless_told(read):
    assert not read(SMALL + "sandbox: required").settings.paired
    assert read(SMALL + "sandbox: required\npaired: true").settings.paired


@pytest.mark.parametrize("word", ["", "none", "null", "~"])
def test_no_seed_is_not_a_guessable_seed(read, word):
    assert read(f"{SMALL}seed: {word}").seed is None


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_as_editors_save_it(read, encoding, line_end):
    text = SMALL + "name: 秋 🐷\n"
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)
    with pytest.raises(InputError, match=r"autumn\.yaml:7: bach"):
        read((text + "bach: 1").replace("\n", line_end).encode(encoding))


def test_as_pasted_from_a_web_page(read):
    assert read(SMALL.replace(" ", "\xa0")) == read(SMALL)
    assert read(SMALL.replace("hanamikoji", "ｈａｎａｍｉｋｏｊｉ")) == read(SMALL)
    assert read(SMALL + "name: Autumn\xa0league").name == "Autumn league"


@pytest.mark.parametrize(
    "name", ["no", "007", "1e3", "null", "2027-01-01", "Зоя 花", "می\u200cرود"]
)
def test_names_stay_text(read, name):
    league = read(f"{GAMES}    bots: [{name}, random]\n{BOTS}  - {{name: {name}, builtin: random}}")
    assert league.boards[0].bots == (name, "random")


def test_paths_from_other_systems(read):
    stored = unicodedata.normalize("NFD", "my bots [1]/Zoé.py")
    league = read(SMALL + "  - path: my bots [1]\\Zoé.py", {stored: ""})
    assert league.entries[2].name == "Zoé"


def test_anchors_and_merges(read):
    league = read("games:\n- &a {game: hanamikoji, deals: 3}\n- {<<: *a, name: again}\n" + BOTS)
    assert [(b.name, b.deals) for b in league.boards] == [("hanamikoji", 3), ("again", 3)]


def test_a_granted_python_keeps_its_environment(read, tmp_path):
    (tmp_path / "env/bin").mkdir(parents=True)
    (tmp_path / "env/bin/python").symlink_to("/bin/sh")
    for written in ("env", "env/bin/python"):
        league = read(f"{SMALL}  - {{path: a.py, python: {written}}}", {"a.py": ""})
        assert league.entries[2].grants.python == str(tmp_path / "env/bin/python")


def test_a_bot_that_plays_no_board_is_pointed_out(read, capsys):
    league = read(SMALL + "  - {name: ben, remote: true, games: three_little_pigs}")
    assert league.boards[0].bots == ("random", "greedy")
    assert "autumn.yaml:6: bots: 'ben': it plays none" in capsys.readouterr().err


PIGS = "games:\n  - game: three_little_pigs\n"
MISTAKES = [
    ("", "1: games: this key is required"),
    (f"```yaml\n{SMALL}```", "1: '```yaml' is not valid YAML"),
    ("- a", "1: expected `key: value` pairs, found a list"),
    (SMALL + "move-time: 1s", "6: move-time: unknown key; did you mean 'move_time'?"),
    (SMALL + "deals: 5", "6: deals: this key belongs on a board"),
    (SMALL + "move_time: fast", "6: move_time: 'fast' is not a duration"),
    (SMALL + "move_time: 0", "6: move_time: must be from 1ms to 24h"),
    (SMALL + "move_time: [1]", "6: move_time: expected a single value, found a list"),
    (SMALL + "memory: 512", "6: memory: must be from 32MB to 4TB, with its unit"),
    (SMALL + "batch: 1.5", "6: batch: '1.5' is not a whole number"),
    (SMALL + "paired: ture", "6: paired: unknown value 'ture'; did you mean 'true'?"),
    (SMALL + "sandbox: requird", "6: sandbox: unknown value 'requird'; did you mean 'required'?"),
    (SMALL + "anchor: {randm: 1}", "6: anchor: no bot is called 'randm'; did you mean 'random'?"),
    (SMALL + "anchor: {random: .nan}", "6: anchor.random: '.nan' is not a rating"),
    (SMALL + "games: []", "6: duplicate key 'games': it is also on line 1"),
    (SMALL + "---\nseed: 1", "7: a second document"),
    (SMALL + "seed: !!python/name:os.system x", "6: the YAML tag"),
    (SMALL + "seed: \x1b", "6: the control character '\\x1b'"),
    (SMALL + "\t- builtin: search", "6: '- builtin: search' is not valid YAML"),
    (SMALL + "  - {builtin: search\nseed: 1", "6: '- {builtin: search' is not valid YAML"),
    (SMALL + "  - path: *.py", "6: '*.py' is a YAML alias with no anchor"),
    (SMALL + "  - builtin: gredy", "6: bots.builtin: unknown built-in bot 'gredy'; did you mean"),
    (SMALL + "  - builtin: random", "6: bots.name: duplicate name 'random': the bot on line 4"),
    (SMALL + "  - greedy", "6: bots.path: 'greedy' does not exist; for the built-in bot"),
    (SMALL + "  - name: ada", "6: bots: an entry needs one of"),
    (SMALL + "  - remote: true", "6: bots.name: a remote bot needs a name"),
    (SMALL + "  - {name: b, remote: true, threads: 2}", "6: bots.threads: a remote bot can be"),
    (SMALL + "  - {name: b, builtin: random, effort: 2}", "6: bots.effort: random has no effort"),
    (SMALL + '  - {name: "a\\e[2J", remote: true}', "6: bots.name: the name 'a\\x1b[2J' holds"),
    (SMALL + f"  - {{name: {'a' * 65}, remote: true}}", "6: bots.name: a name has at most 64"),
    (SMALL + "  - path: entires/ada.py", "6: bots.path: 'entires/ada.py' does not exist; did you"),
    (SMALL + "  - path: entries/*.js", "6: bots.path: the pattern 'entries/*.js' matches no bot"),
    (SMALL + "  - path: entries", "6: bots.path: entries has no bot.yaml"),
    (SMALL + "  - {path: entries/*, name: x}", "6: bots.name: a pattern names each bot"),
    (SMALL + "  - {path: entries/*, mounts: [.]}", "6: bots.mounts: '.' holds the league's folder"),
    (SMALL + "  - {path: entries/*, env: [A=1]}", "6: bots.env: list only the names"),
    (SMALL + "  - {path: entries/*, python: entries}", "6: bots.python: 'entries' is neither"),
    (BOTS + "games: [hanamikoj]", "4: games.game: unknown game 'hanamikoj'; did you mean"),
    (BOTS + "games: []", "4: games: list from 1 to 100 boards"),
    (BOTS + "games:\n- hanamikoji\n- hanamikoji", "6: games.name: duplicate name 'hanamikoji'"),
    (BOTS + GAMES + "    players: 3", "6: games.players: hanamikoji is for 2 players, not 3"),
    (BOTS + GAMES + "    bots: [random, random]", "6: games.bots: 'random' is listed twice"),
    (BOTS + GAMES + "    bots:\n    - random\n    - gredy", "8: games.bots: no bot is called"),
    (BOTS + GAMES + "    gauntlet: [gredy]", "6: games.gauntlet: no bot is called 'gredy'; did"),
    (BOTS + PIGS + "    players: 3", "6: games.players: too few bots: a table of three_little"),
    (BOTS + PIGS + "    options:\n      advnced: 1", "7: games.options.advnced: three_little"),
    (
        BOTS + PIGS + "    options: {advnced: 1}",
        "6: games.options.advnced: three_little_pigs has no such option; did you mean 'advanced'?",
    ),
    (BOTS + PIGS + "    options:\n      max_turns: lots", "7: games.options.max_turns: "),
    (SMALL.encode() + b"name: Zo\xe9\n", "6: this line is not UTF-8 text; save the file as UTF-8"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[m for _, m in MISTAKES])
def test_a_mistake_is_named_with_its_line_and_key(read, text, message):
    with pytest.raises(InputError) as caught:
        read(text, {"entries/ada.py": ""})
    assert f"autumn.yaml:{message}" in str(caught.value)


def test_several_mistakes_come_at_once_and_each_once(read):
    with pytest.raises(InputError) as caught:
        read("gams: [hanamikoji]\nbatch: 0\nbots: [{builtin: gredy}]")
    heading, *problems = str(caught.value).splitlines()
    assert heading == "autumn.yaml has 3 problems:"
    assert [problem.split(": ")[1] for problem in problems] == ["gams", "batch", "bots.builtin"]


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * (2**20 + 1), "limit of 1,024 KB"),
        (LAUGHS, "limit of 100,000 values"),
        ("a: " + "[" * 300, "limit of 20 levels"),
        ("a: &a [*a]", "no anchor"),
        (
            PIGS + "    players: 5\n    deals: 1\n" + many_bots(60),
            "5,461,512 tables and 27,307,560 matches.*set `tables: N`",
        ),
        (GAMES + "    deals: 20000000\n" + BOTS, "limit is 25,000,000 matches"),
    ],
    ids=["size", "aliases", "depth", "loop", "tables", "matches"],
)
def test_limits(read, text, limit):
    with pytest.raises(InputError, match=limit):
        read(text)


def test_a_thousand_bots_and_twenty_million_matches_are_allowed(read):
    league = read(PIGS + "    players: 5\n    tables: 40000\n" + many_bots(1000))
    assert len(league.boards[0].bots) == 1000


def test_what_is_not_a_file_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    for name, cause in [("pipe.yaml", "a pipe"), (".", "a folder"), ("pip.yaml", "did you mean")]:
        with pytest.raises(InputError, match=cause):
            read_league(tmp_path / name)


PIECES = [
    *"[]{}:,-&*!|>'\"%#?\n\t\\ ",
    ": ",
    "- ",
    "\n  ",
    "<<: ",
    "~",
    "games",
    "bots",
    "path",
    "\\U",
]


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(st.integers(0, len(SMALL)), st.sampled_from(PIECES)), max_size=4))
def test_any_slip_of_the_hand_gives_a_league_or_a_message(read, edits):
    text = SMALL
    for at, piece in edits:
        text = text[:at] + piece + text[at:]
    try:
        assert read(text).boards
    except InputError as error:
        assert str(error).startswith("autumn.yaml")


@pytest.mark.parametrize("seed", ["no", "Off", "'null'", "random", "yes", "' none'"])
def test_a_seed_that_looks_like_a_switch_stays_a_seed_with_a_warning(read, capsys, seed):
    assert read(f"{SMALL}seed: {seed}").seed == seed.strip("'")
    assert "autumn.yaml:6: seed: " in (said := capsys.readouterr().err)
    assert "anyone can guess every deal" in said


@pytest.mark.parametrize("line", ["seed: none", "seed: false", "seed: 0", "lend_builtins: no"])
def test_plain_settings_get_no_warning(read, capsys, line):
    read(SMALL + line)
    assert capsys.readouterr().err == ""


def test_keeping_the_builtins_without_a_sandbox_gets_a_warning(read, capsys):
    assert not read(SMALL + "sandbox: none\nlend_builtins: false").settings.lend_builtins
    assert "entries can still load the built-in bots" in capsys.readouterr().err


@pytest.mark.parametrize(("entry", "own"), [(", games: []", ""), ("", "games: []")])
def test_an_empty_list_of_games_gets_a_warning(read, capsys, entry, own):
    league = read(f"{SMALL}  - {{path: ada{entry}}}", {"ada/bot.yaml": f"command: x\n{own}"})
    assert "ada" in league.boards[0].bots
    assert "games: an empty list does not keep the bot out" in capsys.readouterr().err


ENTRIES = {
    "all/ada/bot.yaml": "command: x",
    "all/eve/bot.yaml": "command: x\nname: ada",
    "all/broken/bot.yaml": "[",
    "all/late-1.py": "",
    "own/bot.yaml": "command: x\nname: mine",
}


@pytest.mark.parametrize(
    ("entry", "name", "reason"),
    [
        ("{path: all/eve, withdrawn: Copied another entry}", "eve", "Copied another entry"),
        ("{path: all/broken/bot.yaml, withdrawn: yes}", "broken", "the league file withdraws it"),
        ("{path: all/late-*, withdrawn: Late}", "late-1", "Late"),
        ("{path: own, withdrawn: Late, mounts: [gone]}", "mine", "Late"),
        ("{path: deleted, name: ben, withdrawn: Late}", "ben", "Late"),
        ("{remote: true, name: far, withdrawn: Late}", "far", "Late"),
        ("{builtin: search, withdrawn: no}", "search", None),
    ],
)
def test_a_withdrawn_bot_keeps_its_name_and_its_place(read, entry, name, reason):
    league = read(f"{SMALL}  - all/*\n  - {entry}", ENTRIES)
    by_name = {entry.name: entry for entry in league.entries}
    assert by_name.keys() == {"random", "greedy", "ada", "eve", "broken", "late-1", name}
    assert (by_name[name].defect, by_name[name].benched) == (reason, bool(reason))
    assert not by_name[name].remote
    assert name in league.boards[0].bots
    assert by_name["ada"].defect is None
    if reason:
        benched = replace(league, entries=(by_name[name],))
        assert [outcome for _, outcome in build_league(benched)] == ["withdrawn"]


def test_a_misspelt_path_withdraws_nobody_silently(read):
    with pytest.raises(InputError, match="'all/eva' does not exist; did you mean 'eve'"):
        read(f"{SMALL}  - all/*\n  - {{path: all/eva, withdrawn: Late}}", ENTRIES)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("url: javascript:alert(1)", "url: .* is not a web address"),
        ("url: //example.org", "url: .* is not a web address"),
        ("url: https://", "url: .* is not a web address"),
        ('description: "\\e[2J"', "description: .* cannot be shown"),
        ("authors: " + "x" * 201, "authors: may have 200 characters"),
    ],
)
def test_credits_are_plain_text_and_a_web_address(read, line, problem):
    with pytest.raises(InputError, match=problem):
        read(f"{SMALL}  - ada", {"ada/bot.yaml": f"command: x\n{line}"})


def test_more_seats_than_a_stored_match_has_are_refused(read, monkeypatch):
    monkeypatch.setattr(game_class("three_little_pigs"), "player_counts", range(2, 300))
    league = many_bots(256) + "games: [{game: three_little_pigs, tables: 1, players: %d, %s}]"
    options = "options: {piles_to_end: 3}"
    assert read(league % (255, options)).boards[0].players == 255
    with pytest.raises(InputError, match="players: a table has at most 255 seats, not 256"):
        read(league % (256, options))
