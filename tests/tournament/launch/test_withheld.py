"""A failure is put down to `include` or `lend_builtins` when they are its cause, and only then."""

import pytest

from arena_tournament.launch.lending import NOT_LENT
from arena_tournament.launch.withheld import withheld_note
from arena_tournament.league.bot_file import read_bot
from arena_tournament.model.league import Program
from support.command import tournament
from support.hosting import sdk_bot
from support.leagues import leaderboard, run, write_league
from support.toolchains import require_sandbox

FILES = ("bot.py", "bot.yaml", "lib/think.py", "book.json", "data/a.py", "data/net.bin", "tool.js")


@pytest.mark.parametrize(
    ("said", "missed"),
    [
        ("ModuleNotFoundError: No module named 'lib'", "lib/"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'book.json'", "book.json"),
        ("FileNotFoundError: [Errno 2] No such file: '/bot/data/net.bin'", "data/net.bin"),
        ("Error: ENOENT: no such file or directory, open './lib/x.txt'", "lib/"),
        ("Error: Cannot find module './tool'", "tool.js"),
        ("tool.js is not among its files. Check `command` and `include` in bot.yaml", "tool.js"),
        ("ModuleNotFoundError: No module named 'torch'", None),
        ("/usr/lib/libblas.so: cannot open shared object file: No such file or directory", None),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'notebook.json'", None),
        ("read book.json\nZeroDivisionError: division by zero", None),
    ],
)
def test_only_what_the_bot_missed_is_named(tmp_path, said, missed):
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    program = Program(tmp_path, ("python", "bot.py"), include=("*.py", "data/*.py"))
    expected = f"`include` in its bot.yaml left out {missed}" if missed else ""
    assert withheld_note(program, True, "exited with status 1", said) == expected


def test_a_single_file_is_not_told_of_an_include_that_it_lacks(tmp_path):
    for name in ("ada.py", "cards.py"):
        (tmp_path / name).touch()
    note = withheld_note(read_bot(tmp_path / "ada.py").program, True, "", "No module named 'cards'")
    assert note == "a single .py file comes without its neighbours, such as cards.py"


def test_reading_a_builtins_file_is_put_down_to_the_league(tmp_path):
    said = "FileNotFoundError: No such file: '/x/arena_bots/builtin/hanamikoji/weights.npz'"
    program = Program(tmp_path, ("python", "bot.py"))
    assert withheld_note(program, False, said, "") == NOT_LENT
    assert withheld_note(program, True, said, "") == ""


REASONS = {
    "ada": "`include` in its bot.yaml left out brain/",
    "ben": "`include` in its bot.yaml left out openings.txt",
    "eve": "`lend_builtins: false`",
}


@pytest.fixture
def contest(tmp_path):
    require_sandbox()
    sources = {
        "ada": sdk_bot(setup="import brain.plan"),
        "ben": sdk_bot("open('openings.txt')"),
        "eve": sdk_bot(setup="import arena_bots.builtin.hanamikoji.expert"),
    }
    for name, source in sources.items():
        (tmp_path / name / "brain").mkdir(parents=True)
        (tmp_path / name / "brain/plan.py").touch()
        (tmp_path / name / "openings.txt").touch()
        (tmp_path / name / "bot.py").write_text(source)
        (tmp_path / name / "bot.yaml").write_text("command: python bot.py\ninclude: ['*.py']")
    write_league(tmp_path, [*sources, "random", "greedy"], lend_builtins=False)
    return tmp_path


@pytest.mark.parametrize(
    "bot", ["ada", *(pytest.param(b, marks=pytest.mark.slow) for b in ("ben", "eve"))]
)
def test_check_gives_the_reason_and_no_advice_to_install(contest, bot):
    shown = tournament("check", bot, "--league", "league.yaml", cwd=contest, status=1).stdout
    assert REASONS[bot] in shown
    assert "`include` leaves out brain/, openings.txt" in shown
    assert "Install" not in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["compare {} builtin:random", "serve --listen 127.0.0.1:0 --opponent {}"]
)
@pytest.mark.parametrize("bot", ["ada", "eve"])
def test_the_other_commands_give_it_too(contest, command, bot):
    arguments = [*command.format(bot).split(), "--league", "league.yaml"]
    assert (
        REASONS[bot] in tournament(*arguments, cwd=contest, status=1).stderr.partition("\n  |")[0]
    )


@pytest.mark.slow
def test_a_withdrawal_gives_the_reason(contest):
    run(contest, "--workers", "1", status=None)
    (board,) = leaderboard(contest)["boards"]
    reasons = {withdrawal["bot"]: withdrawal["reason"] for withdrawal in board["withdrawn"]}
    assert reasons.keys() == REASONS.keys()
    for bot, reason in REASONS.items():
        assert reason in reasons[bot]
    assert board["matches"] == 6
