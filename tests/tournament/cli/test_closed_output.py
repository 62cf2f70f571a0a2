"""A command whose output nobody reads ends quietly."""

import os
import subprocess

import pytest

from arena_tournament import read_matches
from support.command import TOURNAMENT
from support.stores import conditions_for, make_store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_store(tmp_path_factory.mktemp("store"), "abc", [conditions_for("hanamikoji")], 10)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def run(*arguments, **streams):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    streams = {"stderr": subprocess.PIPE} | streams
    done = subprocess.run([TOURNAMENT, *arguments], env=buffered, text=True, **streams)
    return done.returncode, done.stderr


def slow(words):
    return pytest.param(words, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "words",
    [
        "export {store}",
        "verify {store}",
        slow("export {store} --format csv"),
        slow("replay {store} {match} --positions"),
        slow("leaderboard {store}"),
        slow("report {store} --out {new} --replays 1"),
        slow("run --help"),
        slow("--version"),
    ],
)
def test_a_closed_pipe_is_no_error(store, closed_pipe, tmp_path, words):
    values = {"store": store, "match": next(read_matches(store)).id, "new": tmp_path}
    assert run(*(word.format(**values) for word in words.split()), stdout=closed_pipe) == (0, "")


@pytest.mark.slow
def test_a_check_that_is_cut_short_does_not_pass(closed_pipe):
    assert run("check", "builtin:random", "--game", "hanamikoji", stdout=closed_pipe) == (141, "")


def test_an_error_keeps_its_status_when_nobody_reads_it(closed_pipe, tmp_path):
    assert run("export", tmp_path, stderr=closed_pipe)[0] == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["verify", slow("export")])
def test_output_that_is_lost_is_an_error(store, command):
    with open("/dev/full", "w") as full:
        status, notices = run(command, store, stdout=full)
    assert (status, notices.count("\n")) == (1, 1)
    assert "No space left" in notices
