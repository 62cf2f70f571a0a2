import subprocess
from pathlib import Path

import pytest

from arena_tournament.authoring.compare.duel import set_up_duel
from arena_tournament.model.errors import InputError


def git(*words):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@b", *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def duel(tmp_path, monkeypatch):
    """In a repository whose files said "old" at the tag v@1, and say "new" now."""
    repository = tmp_path / "my bots"
    (repository / "a@b").mkdir(parents=True)
    monkeypatch.chdir(repository)
    Path("a@b/bot.yaml").write_text("command: ./go\nbuild: make\ngames: [hanamikoji]\n")
    for name in ("a@b/go", "one.py", "gone.py"):
        Path(name).write_text("old")
    Path("a@b/go").chmod(0o755)
    git("init")
    git("add", ".")
    git("commit", "-m", "first")
    git("tag", "v@1")
    Path("gone.py").unlink()
    for name in ("a@b/go", "one.py", "added.py"):
        Path(name).write_text("new")
    git("add", "one.py")
    return lambda first, second, game=None, league=None: set_up_duel(
        (first, second), game, league, True, tmp_path
    )


def test_a_folder_at_a_ref_where_both_hold_an_at_sign(duel):
    status = git("status", "--porcelain")
    (new, old), board, _ = duel("a@b", "a@b@v@1")
    assert (new.name, old.name, board.game) == ("a@b", "a@b@v@1", "hanamikoji")
    assert (new.program.folder / "go").read_text() == "new"
    assert (old.program.folder / "go").read_text() == "old"
    assert (old.program.folder / "go").stat().st_mode & 0o100
    assert (old.program.folder / "../one.py").read_text() == "old"
    assert git("status", "--porcelain") == status


def test_single_files_at_a_ref_even_if_deleted_since(duel):
    for entry in duel("one.py@HEAD", "gone.py@HEAD", "Hanamikoji").entries:
        assert (entry.program.folder / entry.program.command[1]).read_text() == "old"


def test_an_old_commit_has_the_grants_of_the_bot_at_its_path(duel):
    league = Path("league.yaml")
    league.write_text("games: [{game: hanamikoji}]\nbots: [{path: one.py, move_time: 9s}]\n")
    old, other = duel("one.py@HEAD", "added.py", league=league).entries
    assert (old.grants.move_time, other.grants.move_time) == (9, None)


@pytest.mark.parametrize(
    ("bot", "game", "message"),
    [
        ("one.py@nowhere", "hanamikoji", "'nowhere' is not a commit"),
        ("one.py@", "hanamikoji", "'' is not a commit"),
        ("one.py@--all", "hanamikoji", "'--all' is not a commit"),
        ("added.py@HEAD", "hanamikoji", "added.py was not committed at HEAD"),
        ("/@HEAD", "hanamikoji", "no git repository"),
        ("greedy", "hanamikoji", "write builtin:greedy"),
        ("one.py", None, "say what to play with --game"),
        ("one.py", "hanamikoi", "did you mean 'hanamikoji'"),
        ("a@b", "three_little_pigs", "does not play three_little_pigs"),
    ],
)
def test_a_wrong_argument_is_named(duel, bot, game, message):
    with pytest.raises(InputError, match=message):
        duel(bot, "builtin:random", game)
