"""Who may use the server, and the command that starts it."""

import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.web.play.human_matches import HumanMatches
from arena_tournament.web.server import serve
from support.command import TOURNAMENT


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("Arena.Example", 200),
        ("other.example", 400),
        ("localhost.other.example", 400),
        ("127.0.0.1.other.example", 400),
        ("[", 400),
        ("", 400),
    ],
)
def test_the_host_header_is_checked(league, client_for, host, status):
    client = client_for(league, hosts=["arena.example"])
    assert client.get("/api/status", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"origin": "http://localhost:9"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://localhost"}, 303),
        ({"sec-fetch-site": "same-origin"}, 303),
    ],
)
def test_other_sites_cannot_post(league, client_for, headers, status):
    client = client_for(league, human_matches=HumanMatches())
    response = client.post("/play/any/leave", headers=headers, follow_redirects=False)
    assert response.status_code == status


def test_with_play_off_nobody_can_begin_a_match(client):
    assert "Play" not in client.get("/").text
    assert (
        client.post("/play", data={"game": "hanamikoji", "opponent": "random"}).status_code == 404
    )


@pytest.mark.parametrize("address", ["/", "/nowhere", "/api/status", "/static/icon.svg"])
def test_every_response_has_a_strict_policy(client, address):
    policy = client.get(address).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


@contextmanager
def command(*arguments):
    line = [TOURNAMENT, "web", "--listen", "127.0.0.1:0", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as web:
        try:
            address = web.stdout.readline().strip()
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client
        finally:
            web.send_signal(signal.SIGINT)
        assert "Traceback" not in web.stderr.read()
    assert web.returncode == 130


@pytest.mark.parametrize(
    ("options", "logs", "play"),
    [
        ([], True, True),
        (["--allow-host", "arena.example", "--play"], False, True),
    ],
)
def test_logs_and_play_are_off_when_others_can_come_in(league, options, logs, play):
    before = {file: file.read_bytes() for file in league.iterdir()}
    with command(league, *options) as client:
        assert ("private log" in client.get("/").text) == logs
        assert client.get("/play").status_code == (200 if play else 404)
    assert {file: file.read_bytes() for file in league.iterdir()} == before


def test_the_server_starts_before_its_folder_exists_and_does_not_make_it(tmp_path):
    with command(tmp_path / "results") as client:
        assert "No results yet" in client.get("/").text
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("listen", ["8000", ":8000", "localhost:http", "localhost:70000", "a/b:1"])
def test_a_malformed_address_is_refused(league, listen):
    with pytest.raises(InputError, match="--listen needs HOST:PORT"):
        serve(league, listen, [], None, None)


def test_a_file_for_a_folder_and_a_taken_port_are_explained(league):
    with pytest.raises(InputError, match="is not a folder"):
        serve(league / "results.sqlite", "127.0.0.1:0", [], None, None)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ArenaError, match="in use"):
        serve(league, f"127.0.0.1:{taken.getsockname()[1]}", [], None, None)
