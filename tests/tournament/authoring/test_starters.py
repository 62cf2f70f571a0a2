"""The starters, made and built with their real toolchains from an installed wheel."""

# ruff: noqa: F811

import json
import os
import runpy
import shlex
import shutil
import socket
import subprocess
import tarfile
import time
from functools import cache
from pathlib import Path
from unittest import mock

import grpc
import pytest

from arena_bots import Turn
from arena_games.kernel.positions import KernelPosition, QuickLuck
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from arena_tournament.authoring.new_bot import LANGUAGES, TEMPLATES
from arena_tournament.building.commands import stale_build
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.league.bot_file import read_bot
from support.command import tournament
from support.kernels import required_kernel
from support.kuhn import install_kuhn
from support.reference import CHECKOUT
from support.scripted_referee import (
    PATIENCE,
    client,
    loopback_identity,
    random_turns,
    scripted_referee,
)
from support.starters import GAMES, installed, workshop  # noqa: F401
from support.toolchains import require_sandbox, require_toolchain

pytestmark = [pytest.mark.toolchain, pytest.mark.timeout(1800)]

PLAYERS = {"hanamikoji": 2, "three_little_pigs": 4}
WITH_KERNELS = ("go", "rust", "cpp")
#: For each parameter with a range, a value that is not its default.
OTHER_VALUES = {"lead_weight": 1.5, "lead_worth": 1.5, "roof_bonus": -2.5}
PROBES = Path(__file__).with_name("kernel_probes")
each_language = pytest.mark.parametrize("language", LANGUAGES)
each_language_with_kernels = pytest.mark.parametrize("language", WITH_KERNELS)


def position_of(turn, seed):
    rules, decision = game_class(turn.game)(PLAYERS[turn.game]), turn.decision.value
    return KernelPosition.of_decision(required_kernel(turn.game), rules, decision, QuickLuck(seed))


def choose_by_playouts(turn, lead_weight=0.25, playouts=2000):
    position, values = position_of(turn, turn.seed), [0.0] * turn.action_count
    candidates, rounds = list(range(turn.action_count)), (turn.action_count - 1).bit_length()
    for _ in range(rounds):
        outcomes = position.playouts(max(1, playouts // rounds // len(candidates)), candidates)
        for index, (reward, lead) in zip(candidates, outcomes, strict=True):
            values[index] = values[index] / 2 + reward + lead_weight * lead
        candidates.sort(key=values.__getitem__, reverse=True)
        del candidates[(len(candidates) + 1) // 2 :]
    return candidates[0]


@cache
def turns_and_answers(game, by_playouts, **params):
    """Each strategy has its twin in Python, so any field or number that is read wrongly shows."""
    turns = random_turns(game, 300, PLAYERS[game])
    if by_playouts:
        return turns, [choose_by_playouts(turn, **params) for turn in turns]
    with mock.patch.dict(os.environ, ARENA_PARAMS=json.dumps(params)):
        choose = runpy.run_path(str(TEMPLATES / "python" / game / "bot.py"))["choose"]
    return turns, [turn.legal_actions.index(choose(turn)) for turn in map(Turn, turns)]


@pytest.mark.parametrize("game", GAMES)
@each_language
def test_new_build_and_check_pass(workshop, tmp_path, language, game):
    folder = workshop.built(language, game)
    assert stale_build(read_bot(folder)) is None
    done = workshop.tournament("check", folder, "--game", game)
    assert "Building" not in done.stderr
    with tarfile.open(take_snapshot(read_bot(folder).program, tmp_path)) as snapshot:
        names = snapshot.getnames()
    # The Python starter is not built, so its whole folder goes.
    assert "bot.py" in names if language == "python" else 1 <= len(names) <= 2


@pytest.mark.parametrize("game", GAMES)
@each_language
def test_batches_errors_and_a_clean_exit(workshop, language, game):
    turns, expected = turns_and_answers(game, language in WITH_KERNELS)
    broken = arena_pb2.Turn(turn_id=999, game=game, action_count=1)
    broken.decision.type_url, broken.decision.value = turns[0].decision.type_url, b"\n\x7f\xff"
    with socket.socket() as no_proxy, scripted_referee() as referee:
        no_proxy.bind(("127.0.0.1", 0))
        names = ("grpc_proxy", "http_proxy", "https_proxy", "HTTPS_PROXY")
        proxies = dict.fromkeys(names, f"http://127.0.0.1:{no_proxy.getsockname()[1]}")
        settings = {"ARENA_ADDRESS": referee.address, "ARENA_TOKEN": "secret", "no_proxy": ""}
        with workshop.start(language, game, **settings, **proxies) as bot:
            hello = referee.hello()
            assert (hello.name, hello.token, hello.games) == (
                f"{language}-{game}",
                "secret",
                [game],
            )
            assert hello.max_batch > len(turns)
            assert referee.ask(ended=[arena_pb2.MatchEnd(match_id="m", game=game)]) == []
            error, *answers = referee.ask([broken, *turns])
            assert isinstance(error, str)
            assert answers == expected
            referee.end_stream()
            assert bot.wait(PATIENCE) == 0


@pytest.mark.parametrize("game", GAMES)
@each_language
def test_parameters_change_its_play_and_notes_go_with_their_moves(workshop, language, game):
    by_playouts = language in WITH_KERNELS
    fewer = {"playouts": 100} if by_playouts else {}
    declared = read_bot(workshop.built(language, game)).params
    [tunable] = [parameter.name for parameter in declared if parameter.has_range]
    params = {tunable: OTHER_VALUES[tunable], **fewer}
    turns, expected = turns_and_answers(game, by_playouts, **params)
    assert expected != turns_and_answers(game, by_playouts, **fewer)[1]
    broken = arena_pb2.Turn(turn_id=999, game=game, action_count=1)
    broken.decision.type_url, broken.decision.value = turns[0].decision.type_url, b"\n\x7f\xff"
    with scripted_referee() as referee:
        settings = {"ARENA_PARAMS": json.dumps({**params, "notes": True}), "ARENA_OWNER": "test"}
        with workshop.start(language, game, ARENA_ADDRESS=referee.address, **settings):
            *moves, error = referee.moves([*turns, broken])
    assert [move.action_index for move in moves] == expected
    assert all(move.note.startswith("value ") for move in moves)
    assert error.error and not error.note


@each_language
def test_parameters_that_are_no_json_object_end_it(workshop, language):
    with scripted_referee() as referee:
        referee.send(random_turns(GAMES[0], 5))
        settings = {"ARENA_ADDRESS": referee.address, "ARENA_PARAMS": "notes=true"}
        with workshop.start(language, **settings) as bot:
            assert "ARENA_PARAMS" in bot.communicate(timeout=PATIENCE)[0]
            assert bot.returncode == 1


def probed(turn):
    """Yields the lines that the programs in `kernel_probes` print for a turn."""
    first, rules = position_of(turn, 2**64 - 2), game_class(turn.game)(PLAYERS[turn.game])
    for reward, lead in first.playouts(7, [first.action_count - 1, 0]):
        yield f"{reward:.9f} {lead:.9f}"
    position = first.guess()
    while not position.over:
        index = first.luck.randrange(position.action_count)
        text = rules.action_text(position.legal_actions[index])
        yield f"{position.seat} {position.action_count} {text}"
        position = position.play(index)
    for ranks, scores in (position.play_out(), first.play_out()):
        yield from map("{} {}".format, ranks, scores)
    yield from ["0", *["refused"] * 8]


def probe_commands(language, folder, scratch):
    """Commands that link a probe with the kernel that the starter's own build compiled."""
    output = ["-o", scratch / "probe"]
    if language == "go":
        return [["env", "CGO_ENABLED=1", "CC=cc", "go", "build", *output, PROBES / "probe.go"]]
    (library,) = folder.rglob("libkernel.a")
    if language == "cpp":
        return [["c++", "-std=c++20", "-Isrc", "-Ikernel", PROBES / "probe.cc", library, *output]]
    rustc = ["rustc", "--edition=2024", "--deny=warnings"]
    wrapper = ["--crate-type=lib", "src/kernel.rs", "-L", library.parent, "-lstatic=kernel"]
    return [
        [*rustc, *wrapper, "--out-dir", scratch],
        [*rustc, PROBES / "probe.rs", "-L", scratch, "--extern=kernel", *output],
    ]


@pytest.mark.parametrize("game", GAMES)
@each_language_with_kernels
def test_a_wrapper_gives_pythons_numbers_and_refuses_misuse(workshop, tmp_path, language, game):
    folder, turns = workshop.built(language, game), random_turns(game, 200, PLAYERS[game])[::7]
    for command in probe_commands(language, folder, tmp_path):
        subprocess.run(command, cwd=folder, check=True)
    files = [tmp_path / str(turn.turn_id) for turn in turns]
    for file, turn in zip(files, turns, strict=True):
        file.write_bytes(turn.decision.value)
    printed = subprocess.check_output([tmp_path / "probe", *files], text=True)
    assert printed.splitlines() == [line for turn in turns for line in probed(turn)]


@pytest.mark.parametrize("game", GAMES)
@each_language_with_kernels
def test_playouts_beat_greedy(workshop, language, game):
    bots = workshop.built(language, game), "builtin:greedy"
    test = ["--elo0=0", "--elo1=100", "--alpha=0.01", "--seed=1", "--format=json"]
    result = json.loads(workshop.tournament("compare", *bots, *test).stdout)
    assert result["llr"] >= result["bounds"][1], result
    assert result["faults"] == [0, 0]


@pytest.fixture(scope="module")
def with_kuhn(workshop, tmp_path_factory):
    """The workshop's environment, with Kuhn poker installed."""
    return install_kuhn(tmp_path_factory.mktemp("kuhn"))


@each_language_with_kernels
def test_a_game_with_no_kernel_has_a_starter_that_works(workshop, with_kuhn, tmp_path, language):
    require_toolchain(language)
    options = {"cwd": tmp_path, "env": with_kuhn}
    tournament("new", "ada", "--language", language, "--game", "kuhn_poker", **options)
    if language == "rust":
        workshop.lend_crates(tmp_path / "ada")
    tournament("check", "ada", "--game", "kuhn_poker", **options)
    test = "ada:first_chance=1,notes=true", "ada", "--max-matches=2", "--format=json"
    assert json.loads(tournament("compare", *test, status=None, **options).stdout)["faults"] == [
        0,
        0,
    ]


@each_language
def test_tls_trusts_the_given_certificate_and_shows_a_refusal(workshop, tmp_path, language):
    identity = loopback_identity()
    (tmp_path / "ca.pem").write_bytes(identity[1])
    with scripted_referee(identity=identity) as referee:
        settings = {"ARENA_ADDRESS": referee.address, "ARENA_CA": tmp_path / "ca.pem"}
        with workshop.start(language, **settings) as bot:
            referee.hello()
            referee.refuse(grpc.StatusCode.UNAUTHENTICATED, "The token is wrong.")
            assert "The token is wrong." in bot.communicate(timeout=PATIENCE)[0]
            assert bot.returncode == 1


@each_language
def test_tls_trusts_the_systems_roots_and_no_others(workshop, tmp_path, language):
    identity, roots = loopback_identity(), tmp_path / "roots.pem"
    roots.write_bytes(identity[1])
    trust = dict.fromkeys(("SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"), roots)
    if language == "java":
        require_toolchain(language)
        store = ["-keystore", tmp_path / "roots.p12", "-storepass", "public"]
        subprocess.run(["keytool", "-importcert", "-noprompt", "-file", roots, *store], check=True)
        option = "-Djavax.net.ssl.trustStore"
        trust["JAVA_TOOL_OPTIONS"] = f"{option}={store[1]} {option}Password=public"
    with scripted_referee(identity=identity) as referee:
        settings = {"ARENA_ADDRESS": referee.address, "ARENA_TLS": "1"}
        with workshop.start(language, **settings) as bot:
            assert bot.wait(PATIENCE) == 1
        with workshop.start(language, **settings, **trust):
            assert referee.hello().games == [GAMES[0]]


def test_one_sandboxed_league_holds_them_all_and_a_remote_bot_over_tls(workshop, tmp_path):
    require_sandbox()
    require_toolchain("perl")
    folders = [workshop.built(language, game) for language in LANGUAGES for game in GAMES]
    folders.append(shutil.copytree(CHECKOUT / "examples/stdio_perl", tmp_path / "stdio_perl"))
    remote = {"name": "remote", "remote": True}
    local = [folder.name for folder in folders if folder.name.endswith(GAMES[1])]
    league = {
        "sandbox": "required",
        "move_time": "10s",
        "start_time": "2m",
        "games": [
            {"game": GAMES[0], "deals": 2},
            {"game": GAMES[1], "deals": 2, "players": 3, "tables": 4, "bots": local},
        ],
        "bots": [*({"path": str(folder)} for folder in folders), remote],
    }
    (tmp_path / "league.yaml").write_text(json.dumps(league))
    run = ["tournament", "run", "league.yaml", "--listen", "127.0.0.1:0", "--tls"]
    tokens, environment = tmp_path / "tokens", workshop.installation.environment()
    with client([*run, "--tokens-out", tokens], tmp_path, **environment) as organiser:
        while not (tokens.exists() and tokens.read_text().endswith("\n")):
            assert organiser.poll() is None, organiser.stdout.read()
            time.sleep(0.1)
        words = shlex.split(tokens.read_text(), comments=True)
        settings = dict(word.split("=", 1) for word in words)
        settings["ARENA_CA"] = tmp_path / settings["ARENA_CA"]
        # Of the six, Rust's TLS is the strictest about certificates.
        with workshop.start("rust", **settings) as remote_bot:
            output = organiser.communicate()[0]
            assert organiser.returncode == 0, output
            assert remote_bot.wait(PATIENCE) == 0, remote_bot.stdout.read()

    done = workshop.tournament("leaderboard", tmp_path / "results/league", "--format", "json")
    rows = [row for board in json.loads(done.stdout)["boards"] for row in board["ratings"]]
    assert {row["bot"] for row in rows} == {"remote", *(folder.name for folder in folders)}
    assert all(row["matches"] and not row["faults"] for row in rows), output


#: For each language, as much of its build as needs the registry and all parts of the toolchain.
FIRST_STEPS = {
    "typescript": "npm run --silent build",
    "go": "go mod download google.golang.org/protobuf && go list -deps errors"
    " && CGO_ENABLED=1 CC=cc go build ./kernel",
    "rust": "cargo fetch && rustc --crate-type lib - < /dev/null",
    "java": "mvn --batch-mode --quiet generate-sources && test -d ~/.m2/repository",
    "cpp": "cmake --preset release",
}


@pytest.mark.parametrize("language", FIRST_STEPS)
def test_a_confined_build_has_its_toolchain_and_registry(workshop, tmp_path, language):
    require_toolchain(language)
    require_sandbox()
    workshop.tournament("new", tmp_path / "ada", "--language", language, "--game", GAMES[0])
    settings = {"command": "true", "build": ["sh", "-c", FIRST_STEPS[language]]}
    (tmp_path / "ada/bot.yaml").write_text(json.dumps(settings))
    bots = [{"path": "ada"}, {"builtin": "random"}]
    league = {"games": [{"game": GAMES[0]}], "bots": bots, "sandbox": "required"}
    (tmp_path / "league.yaml").write_text(json.dumps(league))
    assert "ada: built" in workshop.tournament("build", tmp_path / "league.yaml").stdout
