"""The starters, made and built with their real toolchains from an installed wheel."""

import json
import runpy
import shlex
import shutil
import socket
import subprocess
import tarfile
import time
from functools import cache

import grpc
import pytest

from arena_bots import Turn
from arena_proto.v1 import arena_pb2
from arena_tournament.authoring.new_bot import LANGUAGES, TEMPLATES
from arena_tournament.building.commands import stale_build
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.league.bot_file import read_bot
from support.reference import CHECKOUT
from support.scripted_referee import (
    PATIENCE,
    client,
    loopback_identity,
    random_turns,
    scripted_referee,
)
from support.toolchains import require_sandbox, require_toolchain
from support.wheel import installed  # noqa: F401

pytestmark = [pytest.mark.toolchain, pytest.mark.timeout(1800)]

GAMES = ("hanamikoji", "three_little_pigs")
each_language = pytest.mark.parametrize("language", LANGUAGES)


class Workshop:
    """An empty folder in which each starter is made and built once, when first wanted."""

    def __init__(self, installation, folder):
        self.installation, self.folder = installation, folder
        self.built = cache(self._build)

    def tournament(self, *arguments, **options):
        return self.installation.tournament(*arguments, cwd=self.folder, **options)

    def _build(self, language, game):
        require_toolchain(language)
        name = f"{language}-{game}"
        self.tournament("new", name, "--language", language, "--game", game)
        if language == "rust" and game != GAMES[0]:
            # The same crates would take minutes to compile again.
            target = self.built(language, GAMES[0]) / "target"
            only_crates = shutil.ignore_patterns("bot", "bot-*")
            shutil.copytree(target, self.folder / name / "target", ignore=only_crates)
        self.tournament("build", name)
        return self.folder / name

    def start(self, language, game=GAMES[0], **variables):
        folder = self.built(language, game)
        variables = self.installation.environment(**variables)
        return client(read_bot(folder).program.command, folder, **variables)


@pytest.fixture(scope="module")
def workshop(installed, tmp_path_factory):  # noqa: F811
    with pytest.MonkeyPatch.context() as patch:
        # Optimising Rust's crates would take a tenth of the whole suite's time.
        patch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
        yield Workshop(installed, tmp_path_factory.mktemp("starters"))


def expected_answers(turns):
    """Every language's strategy is the Python one, so any field decoded wrongly shows."""
    choose = runpy.run_path(str(TEMPLATES / "python" / turns[0].game / "bot.py"))["choose"]
    return [turn.legal_actions.index(choose(turn)) for turn in map(Turn, turns)]


@pytest.mark.parametrize("game", GAMES)
@each_language
def test_new_build_and_check_pass(workshop, tmp_path, language, game):
    folder = workshop.built(language, game)
    assert stale_build(read_bot(folder)) is None
    done = workshop.tournament("check", folder.name, "--game", game)
    assert "Building" not in done.stderr
    with tarfile.open(take_snapshot(read_bot(folder).program, tmp_path)) as snapshot:
        assert 1 <= len(snapshot.getnames()) <= 2


@pytest.mark.parametrize("game", GAMES)
@each_language
def test_batches_errors_and_a_clean_exit(workshop, language, game):
    turns = random_turns(game, 300, players=2 if game == "hanamikoji" else 4)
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
            assert answers == expected_answers(turns)
            referee.end_stream()
            assert bot.wait(PATIENCE) == 0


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
    "go": "go mod download google.golang.org/protobuf && go list -deps errors",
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
