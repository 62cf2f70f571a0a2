import pytest
from testbed.kernels import GAMES

from arena_games.conformance import check_game
from arena_games.hanamikoji import Hanamikoji
from arena_games.kernel.library import IN_USE, kernel_environment, kernel_of, kernel_statuses
from support.kernels import GamesCopy, required_kernel
from support.toolchains import require_program

SEARCH_BOTH_GAMES = """
from arena_bots.builtin import builtin_strategy
from arena_bots.local import play_match
from arena_games.kernel.library import kernel_environment, kernel_statuses
for game, options in ("hanamikoji", {"max_rounds": 1}), ("three_little_pigs", {"max_turns": 3}):
    print(play_match(game, [builtin_strategy("search", game, 10), "random"], options=options))
print(kernel_statuses()["hanamikoji"], kernel_environment("hanamikoji"))
"""


@pytest.fixture
def games(tmp_path):
    for game in GAMES:
        required_kernel(game)
    return GamesCopy(tmp_path)


def test_a_variable_switches_the_kernels_off(monkeypatch):
    required_kernel("hanamikoji")
    assert check_game(Hanamikoji(2, {"max_rounds": 1}), matches=1).kernel_turns
    assert kernel_environment("hanamikoji") == {}
    monkeypatch.setenv("ARENA_KERNELS", "0")
    assert kernel_of(Hanamikoji) is None
    assert kernel_statuses()["hanamikoji"] == "switched off by ARENA_KERNELS"
    assert kernel_environment("hanamikoji") == {"ARENA_KERNELS": "0"}


def test_a_variant_does_not_inherit_the_kernel(caplog):
    class Variant(Hanamikoji):
        pass

    assert kernel_of(Variant) is None
    assert not caplog.records


@pytest.mark.slow
def test_without_a_good_library_python_plays_alike_and_says_so_once(games):
    def status_after_playing():
        done = games.python("-c", SEARCH_BOTH_GAMES)
        *played, status = done.stdout.splitlines()
        assert played == expected
        [notice] = done.stderr.splitlines()
        assert "python -m arena_games.kernel" in notice
        assert status.endswith("{'ARENA_KERNELS': '0'}")
        return status

    sound = games.python("-c", SEARCH_BOTH_GAMES)
    *expected, status = sound.stdout.splitlines()
    assert (status, sound.stderr) == (f"{IN_USE} {{}}", "")
    libraries = list(games.package.glob("*/kernel/*.so"))
    for library in libraries:
        library.write_bytes(b"made for another machine")
    assert status_after_playing().startswith("not loadable")
    games.edit("kernel/kernel.h", "#include <stdint.h>", "#include <stdint.h> // changed")
    assert status_after_playing().startswith("older than its sources")
    for library in libraries:
        library.unlink()
    assert status_after_playing().startswith("not compiled")
    assert games.python("-c", SEARCH_BOTH_GAMES, ARENA_KERNELS="0").stderr == ""


@pytest.mark.slow
def test_the_command_compiles_what_it_can_and_shows_the_compilers_words(games):
    require_program("cc")
    games.edit("kernel/kernel.h", "#include <stdint.h>", "#include <stdint.h> // changed")
    games.edit("three_little_pigs/kernel/rules.c", "SIDES = 6", "SIDES = six")
    done = games.python("-m", "arena_games.kernel", status=1, CFLAGS="-O0")
    assert "three_little_pigs: " in done.stderr and "six" in done.stderr
    [library] = games.package.glob("hanamikoji/kernel/*.so")
    assert done.stdout == f"hanamikoji: {library}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "promise"),
    [
        ("rules.c", "WINNING_GEISHAS = 4", "WINNING_GEISHAS = 5", "as the rules do"),
        ("codec.c", '"discard "', '"drop "', "is not an action"),
        ("codec.c", "DISCARDS, ours->discards", "DISCARDS, theirs->discards", "byte for byte"),
        ("rules.c", "count--; // The removed card.", "count--, cards++;", "same luck"),
        ("codec.c", "->round = view->round;", "->round = view->round + 2;", "Decision"),
    ],
)
def test_the_conformance_suite_catches_a_wrong_kernel(games, file, old, new, promise):
    require_program("cc")
    games.edit(f"hanamikoji/kernel/{file}", old, new)
    games.compile("hanamikoji", CFLAGS="-O0")
    check = (
        "from random import Random; from arena_games.hanamikoji import Hanamikoji\n"
        "from arena_games.conformance.suite import KernelCheck, kernel_of\n"
        "check = KernelCheck(Hanamikoji(2, {'max_rounds': 3}), kernel_of(Hanamikoji), Random(0))\n"
        "for _ in range(50): check.check_match()"
    )
    failure = games.python("-c", check, status=1).stderr.partition("ConformanceError: ")[2]
    assert promise in failure
