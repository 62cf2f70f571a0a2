import json
import re
import runpy

import pytest

from arena_bots.local import play_match
from arena_games.kernel.library import kernel_folder
from arena_games.registry import game_class
from arena_tournament.authoring.new_bot import LANGUAGES, write_starter
from arena_tournament.launch.snapshot_files import list_files
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.errors import InputError
from support.command import tournament
from support.kuhn import install_kuhn
from support.reference import CHECKOUT

GAMES = ("hanamikoji", "three_little_pigs")


def texts(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_is_whole_and_stands_alone(tmp_path, language, game):
    strategy_file = write_starter(tmp_path / "ada", language, game)
    assert "choose" in strategy_file.read_text()
    entry = read_bot(tmp_path / "ada")
    assert entry.games == (game,)
    # What is built leaves large folders behind, which must stay out of the snapshot.
    assert bool(entry.program.include) == bool(entry.program.build)
    files = texts(tmp_path / "ada")
    assert {"README.md", ".gitignore"} <= set(files)
    for schema in ("arena_proto/v1/arena.proto", f"arena_proto/{game}/v1/{game}.proto"):
        assert files[f"proto/{schema}"] == (CHECKOUT / "proto" / schema).read_text()
    (other_game,) = set(GAMES) - {game}
    for name, text in files.items():
        assert not re.search(r"\{\{[#^/]?\w+\}\}|https?://\w", text), name
        assert str(CHECKOUT) not in text
        assert name.endswith("/arena.proto") or other_game not in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_a_language_that_calls_c_gets_the_kernel(tmp_path, language):
    write_starter(tmp_path, language, "hanamikoji")
    files, calls_c = texts(tmp_path), language in ("cpp", "go", "rust")
    rules = (kernel_folder(game_class("hanamikoji")) / "rules.c").read_text()
    assert files.get("kernel/rules.c") == (rules if calls_c else None)
    assert ("`kernel/`" in files["README.md"]) == calls_c
    assert not calls_c or LANGUAGES[language].wrapper_file in files


@pytest.mark.parametrize("kernel", [None, "not_shipped"])
@pytest.mark.parametrize("language", ["cpp", "go", "rust"])
def test_a_starter_without_a_kernel_names_none(tmp_path, monkeypatch, language, kernel):
    monkeypatch.setattr(game_class("hanamikoji"), "kernel", kernel)
    write_starter(tmp_path, language, "hanamikoji")
    assert not [name for name, text in texts(tmp_path).items() if "kernel" in name + text]


def test_only_python_does_without_the_games_proto_file(tmp_path, monkeypatch):
    schema = game_class("hanamikoji").codec.schema
    monkeypatch.setattr(schema, "__file__", str(tmp_path / "hanamikoji_pb2.py"))
    with pytest.raises(InputError, match="no go starter for hanamikoji"):
        write_starter(tmp_path / "go", "go", "hanamikoji")
    assert write_starter(tmp_path / "python", "python", "hanamikoji").exists()


@pytest.mark.parametrize("game", GAMES)
def test_the_starters_strategy_beats_random(tmp_path, game):
    choose = runpy.run_path(str(write_starter(tmp_path, "python", game)))["choose"]
    ranks = [play_match(game, [choose, "random"], seed=seed).ranks for seed in range(200)]
    assert ranks.count((1, 2)) > 120


@pytest.mark.parametrize(
    ("language", "game"),
    [
        *((language, game) for language in LANGUAGES for game in GAMES),
        *((language, "other") for language in ("python", "cpp", "go", "rust")),
    ],
)
def test_a_strategy_reads_what_is_declared_with_the_same_defaults(
    tmp_path, monkeypatch, language, game
):
    if game == "other":
        monkeypatch.setattr(game_class(GAMES[0]), "kernel", None)
        monkeypatch.setattr(game_class(GAMES[0]), "name", game)
    source = write_starter(tmp_path, language, GAMES[0] if game == "other" else game).read_text()
    # Its first line may name a game that is not installed.
    (tmp_path / "bot.yaml").write_text((tmp_path / "bot.yaml").read_text().partition("\n")[2])
    declared = read_bot(tmp_path).params
    read = re.findall(r'(?:param|get)\("(\w+)", ([\w.]+)\)', source)
    fallbacks = {name: json.loads(text.lower()) for name, text in read}
    assert fallbacks == {parameter.name: parameter.default for parameter in declared}
    assert sum(parameter.has_range for parameter in declared) == 1


def test_the_python_starters_snapshot_has_its_subfolders_and_data(tmp_path):
    write_starter(tmp_path, "python", "hanamikoji")
    needed, left_out = {"lib/deep/search.py", "weights.npz", "data/openings.json"}, ".venv/a.py"
    for name in (*needed, left_out):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    members = set(list_files(tmp_path, read_bot(tmp_path).program.include).members)
    assert members >= {"bot.py", *needed}
    assert left_out not in members


def test_a_folders_name_cannot_break_the_source(tmp_path):
    bot = write_starter(tmp_path / 'Zoë\'s "bot" {{game}}\\', "python", "hanamikoji")
    assert 'name="Zo-s-bot-game"' in bot.read_text()


@pytest.mark.parametrize("name", ["bot.py", "notes.txt", ".gitignore"])
def test_nothing_is_overwritten_or_mixed_in(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"not empty.*{name}"):
        write_starter(tmp_path, "python", "hanamikoji")
    for path in (tmp_path / name, tmp_path / name / "bot"):
        with pytest.raises(InputError, match="not a folder"):
            write_starter(path, "python", "hanamikoji")
    assert texts(tmp_path) == {name: "mine"}


def test_new_writes_into_a_fresh_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    done = tournament("new", ".", "--language", "Go", "--game", "hanamikoji", cwd=tmp_path)
    assert "tournament check . --game hanamikoji" in done.stdout
    assert (tmp_path / "strategy.go").exists()


@pytest.mark.parametrize(
    ("language", "game", "advice"),
    [("cobol", "hanamikoji", "protocol: stdio"), ("go", "hanamikoj", "hanamikoji")],
)
def test_new_names_a_wrong_argument(tmp_path, language, game, advice):
    done = tournament("new", tmp_path / "ada", "--language", language, "--game", game, status=2)
    assert advice in done.stderr
    assert not (tmp_path / "ada").exists()


def test_another_packages_game_has_a_python_starter(tmp_path):
    options = {"cwd": tmp_path, "env": install_kuhn(tmp_path / "site-packages")}
    refused = tournament("new", "ada", "--language=java", "--game=kuhn_poker", status=2, **options)
    assert "--language python" in refused.stderr
    tournament("new", "ada", "--game", "kuhn_poker", **options)
    assert "message Decision" in (tmp_path / "ada/proto/kuhn_poker/v1/kuhn_poker.proto").read_text()
    tournament("check", "ada", "--game", "kuhn_poker", **options)
