import pytest

from arena_tournament.league.bot_file import read_bot, resolve_bot
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, Program


def bot(tmp_path, text):
    (tmp_path / "bot.yaml").write_text(text)
    return read_bot(tmp_path)


def test_every_key(tmp_path):
    entry = bot(
        tmp_path,
        """
        name: 007
        command: python 'my bot.py' --depth 3 "a|b"
        games: [Hanamikoji]
        build: [make, -j, 2]
        include: ['*.py', data]
        protocol: stdio
        """,
    )
    command = ("python", "my bot.py", "--depth", "3", "a|b")
    program = Program(tmp_path, command, ("make", "-j", "2"), ("*.py", "data"), "stdio")
    assert entry == Entry("007", program=program, games=("hanamikoji",))


def test_a_build_may_be_a_line_of_shell(tmp_path):
    entry = bot(tmp_path, "command: ./bot\nbuild: npm ci && npm run build")
    assert entry.program.build == ("sh", "-ec", "npm ci && npm run build")


def test_a_bot_is_named_by_its_folder_however_it_is_reached(tmp_path, monkeypatch):
    entry = bot(tmp_path, "command: ./bot")
    monkeypatch.chdir(tmp_path)
    assert entry.name == tmp_path.name
    assert resolve_bot(".") == resolve_bot("bot.yaml") == entry


def test_a_builtin():
    assert resolve_bot("builtin:Greedy") == Entry("greedy", "greedy")
    with pytest.raises(InputError, match="did you mean 'greedy'"):
        resolve_bot("builtin:gredy")
    with pytest.raises(InputError, match="write builtin:greedy"):
        resolve_bot("greedy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: ada", "1: command: this key is required"),
        ("comand: ./bot", "1: comand: unknown key; did you mean 'command'?"),
        ("command: []", "1: command: cannot be empty"),
        ("command: python 'bot.py", "1: command: cannot split"),
        ("command: cd src && ./bot", "1: command: 'cd src && ./bot' needs a shell"),
        ("command: DEPTH=3 ./bot", "1: command: 'DEPTH=3 ./bot' needs a shell"),
        ('command: ["a\\0"]', "1: command: 'a\\x00' holds a null"),
        ("command: ./bot\nnetwork: true", "2: network: only the league can give this"),
        ("command: ./bot\nmove_time: 9s", "2: move_time: only the league can give this"),
        ("command: ./bot\ngame: hanamikoji", "2: game: unknown key; did you mean 'games'?"),
        ("command: ./bot\ninclude: [../ben]", "2: include: '../ben' reaches outside"),
        ("command: ./bot\ninclude: /etc", "2: include: '/etc' reaches outside"),
        ("command: ./bot\nprotocol: stdin", "2: protocol: unknown value 'stdin'; did you mean"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_key(tmp_path, text, message):
    with pytest.raises(InputError) as caught:
        bot(tmp_path, text)
    assert f"bot.yaml:{message}" in str(caught.value)


@pytest.mark.parametrize(
    ("file", "advice"), [("bot.yaml.txt", "rename bot.yaml.txt"), ("ada/bot.yaml", "a level down")]
)
def test_a_misplaced_bot_file_is_pointed_out(tmp_path, file, advice):
    (tmp_path / "ada").mkdir()
    (tmp_path / file).write_text("command: ./bot")
    with pytest.raises(InputError, match=advice):
        read_bot(tmp_path)
