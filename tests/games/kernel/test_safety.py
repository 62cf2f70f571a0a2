"""Wrong bytes, and the kernels' memory."""

import subprocess
from contextlib import suppress
from random import Random

import pytest
from testbed.fuzzing import SANITIZERS, fuzz_decoder
from testbed.kernels import GAMES

from arena_games.kernel.positions import KernelPosition, QuickLuck
from arena_games.match import Match
from arena_games.registry import game_class
from support.kernels import GamesCopy, required_kernel
from support.toolchains import require_program

UNDER_SANITIZERS = (
    "tests/games/kernel/test_matches.py",
    "tests/games/kernel/test_safety.py",
    "tests/bots/test_vector_env.py",
    "tests/bots/test_simulator.py",
)


def decision_of(name, players=2):
    match = Match(game_class(name)(players), b"deal")
    for _ in range(7):
        match.play(len(match.legal_actions) // 2)
    return match.game, match.game.codec.encode_decision(match.view(match.seat), match.legal_actions)


def read(game, data):
    return KernelPosition.of_decision(required_kernel(game.name), game, data, QuickLuck(0))


@pytest.mark.parametrize("name", GAMES)
def test_what_is_not_a_decision_of_the_game_is_refused(name):
    game, data = decision_of(name)
    others = [decision_of(other, 3 if other != GAMES[0] else 2)[1] for other in GAMES]
    cut = [data[:size] for size in range(len(data))]
    for wrong in {*cut, *others, data + b"\x12\x00", data + b"\xff", b"\xff" * 99} - {data}:
        with pytest.raises(ValueError, match=f"not a possible Decision of {name}"):
            read(game, wrong)
    for wrong in (None, 5, "text"):
        with pytest.raises(TypeError):
            read(game, wrong)


@pytest.mark.parametrize("name", GAMES)
def test_changed_bytes_are_refused_or_can_be_played_out(name):
    (game, data), rng, played = decision_of(name), Random(1), 0
    for _ in range(2000):
        changed = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            changed[rng.randrange(len(changed))] = rng.getrandbits(rng.choice((2, 3, 8)))
        with suppress(ValueError):
            played += 1 in read(game, bytes(changed)).guess().play_out().ranks
    assert 100 < played < 1900


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_the_decoder_stands_a_little_fuzzing(name, tmp_path):
    require_program("clang")
    assert fuzz_decoder(name, tmp_path, "-runs=30000") == 30000


@pytest.mark.slow
def test_the_kernels_pass_their_tests_under_the_sanitizers(tmp_path):
    require_program("gcc")
    games = GamesCopy(tmp_path)
    games.python("-m", "arena_games.kernel", CC="gcc", CFLAGS=" ".join(SANITIZERS))
    assert all(b"__asan_init" in file.read_bytes() for file in games.package.glob("*/*/*.so"))
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    # Python's own allocator would hide the ends of the buffers that it hands to a kernel.
    variables = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    where = games.python("-c", "import arena_games; print(arena_games.__file__)", **variables)
    assert where.stdout.startswith(str(games.package))
    chosen = "not python and not mean_reward and not true_state"
    options = ("-q", "--capture=no", "-p", "no:cacheprovider", "-m", "not slow", "-k", chosen)
    done = games.python("-m", "pytest", *options, *UNDER_SANITIZERS, **variables)
    assert " passed" in done.stdout and "skipped" not in done.stdout
