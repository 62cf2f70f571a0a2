"""Every starter, started by a person, outlasts a broken line as the Python SDK does."""

# ruff: noqa: F811

import socket
from contextlib import ExitStack, contextmanager

import grpc
import pytest

from arena_tournament.authoring.new_bot import LANGUAGES
from support.relay import relayed
from support.scripted_referee import PATIENCE, loopback_identity, random_turns, scripted_referee
from support.starters import GAMES, installed, workshop  # noqa: F401

pytestmark = [pytest.mark.toolchain, pytest.mark.timeout(1800)]

Status = grpc.StatusCode
each_language = pytest.mark.parametrize("language", LANGUAGES)


@contextmanager
def on_a_line(workshop, language, silent_at_first=False):
    with scripted_referee() as referee, relayed(referee.address, silent_at_first) as line:
        try:
            with workshop.start(language, ARENA_ADDRESS=line.address) as bot:
                yield referee, line, bot
        finally:
            # The call on the broken line is still waiting too.
            referee.end_stream()


def plays(referee):
    referee.hello()
    [answer] = referee.ask(random_turns(GAMES[0], 1))
    return isinstance(answer, int)


def ending_of(bot):
    output = bot.communicate(timeout=PATIENCE)[0]
    return bot.returncode, output


def test_a_line_that_goes_silent_or_never_answers_is_dialled_again(workshop):
    """All at once, since each waits a minute for a ping's answer."""
    for language in LANGUAGES:
        workshop.built(language, GAMES[0])
    with ExitStack() as stack:
        referees = {}
        for language in LANGUAGES:
            for at_first in (True, False):
                referee, line, _ = stack.enter_context(on_a_line(workshop, language, at_first))
                referees[language, at_first] = referee
                if not at_first:
                    assert plays(referee)
                    line.go_silent()
        for case, referee in referees.items():
            print(case)
            assert referee.hello().games == [GAMES[0]]


@each_language
def test_a_cut_line_is_dialled_again(workshop, language):
    with on_a_line(workshop, language) as (referee, line, _):
        assert plays(referee)
        line.cut()
        assert referee.hello().games == [GAMES[0]]


@each_language
def test_it_dials_until_its_own_dead_line_is_dropped_and_says_so_once(workshop, language):
    with on_a_line(workshop, language) as (referee, _, bot):
        assert plays(referee)
        referee.refuse(Status.UNAVAILABLE, "Gone.")
        referee.hello()
        referee.refuse(Status.ALREADY_EXISTS, "In use.")
        assert plays(referee)
        referee.end_stream()
        status, output = ending_of(bot)
    assert (status, output.count("Trying for 300 s.")) == (0, 1), output


@each_language
@pytest.mark.parametrize(
    ("refusal", "variables"),
    [(Status.ALREADY_EXISTS, {}), (Status.UNAVAILABLE, {"ARENA_OWNER": "a referee"})],
)
def test_a_refusal_or_a_launched_bots_break_ends_it(workshop, language, refusal, variables):
    with (
        scripted_referee() as referee,
        workshop.start(language, ARENA_ADDRESS=referee.address, **variables) as bot,
    ):
        referee.refuse(refusal, "Not so.")
        status, output = ending_of(bot)
    assert status == 1 and "Not so." in output and "Trying" not in output, output


@each_language
@pytest.mark.parametrize(
    ("seconds", "said"), [("0.5", "Trying for 0.5 s."), ("-1", "must be a number of seconds")]
)
def test_it_gives_up_when_its_patience_ends(workshop, language, seconds, said):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with workshop.start(language, ARENA_ADDRESS=address, ARENA_RECONNECT=seconds) as bot:
            status, output = ending_of(bot)
    assert status == 1 and said in output, output


@each_language
@pytest.mark.parametrize("server_has_tls", [True, False])
def test_a_wrong_setting_of_tls_ends_it_at_once(workshop, tmp_path, language, server_has_tls):
    identity = loopback_identity()
    (tmp_path / "ca.pem").write_bytes(identity[1])
    with scripted_referee(identity=identity if server_has_tls else None) as referee:
        other_name = referee.address.replace("127.0.0.1", "localhost")
        settings = {"ARENA_CA": tmp_path / "ca.pem", "ARENA_RECONNECT": "3"}
        with workshop.start(language, ARENA_ADDRESS=other_name, **settings) as bot:
            status, output = ending_of(bot)
    assert status == 1 and "Trying" not in output, output
