"""Connections are aimed only at these tests' own servers. Other addresses meet the bare rule."""

import asyncio
import base64
import json
import os
import socket
from ipaddress import ip_address
from unittest import mock

import pytest

from arena_tournament.building import registries, routes
from arena_tournament.building.addresses import is_public, may_be_a_mirror
from arena_tournament.building.batch import build_league
from arena_tournament.building.guard import Guard
from arena_tournament.building.registries import Destination, default_registries, read_registries
from arena_tournament.building.routes import is_listed
from arena_tournament.building.settings import environment, furnish
from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.league.league_file import read_league
from support.submissions import index_server, without_own_settings, write
from support.toolchains import require_sandbox


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    without_own_settings(monkeypatch, tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def server():
    with index_server({"page": b"the page"}) as server:
        yield server


def ask(request):
    with (
        temporary_folder() as folder,
        Guard(folder, read_registries()) as guard,
        socket.socket(socket.AF_UNIX) as client,
    ):
        client.connect(str(folder / str(guard.port)))
        client.sendall(request.encode())
        with client.makefile("rb") as answer:
            return answer.read().decode()


def test_the_address_rule():
    own = [ip_address("8.8.4.4"), ip_address("2606:4700::2")]
    private = """0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1
        169.254.169.254 100.100.100.200 192.0.0.192 168.63.129.16 224.0.0.1 255.255.255.255 8.8.4.4
        :: ::1 fe80::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:8.8.4.4 ::10.0.0.1
        64:ff9b::a9fe:a9fe 2002:a00:1:: 2001::1 2606:4700::2"""
    public = "8.8.8.8 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808"
    allowed = [text for text in f"{private} {public}".split() if is_public(ip_address(text), own)]
    assert allowed == public.split()


def test_no_name_vouches_for_this_machine_or_a_link_local_address():
    never = "0.0.0.0 127.0.0.1 :: ::1 ::ffff:127.0.0.1 169.254.169.254 fe80::1 224.0.0.1 10.0.0.2"
    texts, own = f"{never} 10.0.0.1 fd00::1".split(), [ip_address("10.0.0.2")]
    assert [t for t in texts if may_be_a_mirror(ip_address(t), own)] == ["10.0.0.1", "fd00::1"]


@pytest.mark.slow
def test_pip_is_asked_for_its_default_registry(monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(registries, "_output_of", registries._output_of.__wrapped__)
    ((registry, address),) = default_registries()
    assert address == f"https://{registry.host}/simple"


def test_no_proxy_lists_names_domains_and_networks():
    hosts = ["a.example", "x.a.example", "xa.example", "b.example", "10.1.2.3", "11.1.2.3"]
    listed = [
        h for h in hosts if is_listed(Destination(h, 443), ".a.example, b.example:80,10.0.0.0/8")
    ]
    assert listed == ["a.example", "x.a.example", "10.1.2.3"]


def test_the_organisers_settings_name_registries_and_a_proxy_that_builds_do_not_see(
    home, monkeypatch
):
    usual = set(read_registries().addresses)
    monkeypatch.setenv("GOPROXY", "http://go.example:81|https://other.example,direct")
    maven = """<settings xmlns="http://schema.example"><!-- <url>http://old.example</url> -->
        <mirror><url>http://0.0.0.0/</url></mirror><mirror><url>https://m.example/x</url></mirror>
        </settings>"""
    npm = (
        "registry=https://n.example\n; http://old.example\nhttps-proxy=http://u:s3cret@p.example:8"
    )
    pip = "[global]\nindex-url = https://ada:hunter%32@pip.example/simple"
    write(home, {".m2/settings.xml": maven, ".npmrc": npm, ".config/pip/pip.conf": pip})
    found = read_registries()
    assert sorted(map(str, set(found.addresses) - usual)) == [
        "go.example:81",
        *(f"{name}.example:443" for name in ("m", "n", "other", "pip")),
    ]
    assert found.proxies["https"].hostname == "p.example"
    assert found.secrets >= {"s3cret", "hunter2", "hunter%32"}
    monkeypatch.setenv("https_proxy", "http://u:s3cret@p.example:8")
    furnish(home / "copy", 3128)
    assert "s3cret" not in (home / "copy/.npmrc").read_text() + str(environment(3128))
    assert (
        "<port>3128</port></proxy></proxies></settings>"
        in (home / "copy/.m2/settings.xml").read_text()
    )


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433"])
@pytest.mark.parametrize("form", ["CONNECT {} HTTP/1.1", "GET http://{}/page HTTP/1.1"])
def test_this_machine_is_refused_however_it_is_spelt(server, monkeypatch, host, form):
    monkeypatch.setattr(routes, "WEB_PORTS", [server.server_port])
    assert " 403 " in ask(form.format(f"{host}:{server.server_port}") + "\r\n\r\n")
    assert not server.requests


def test_a_public_address_is_reached_on_the_webs_ports_only(server, monkeypatch):
    monkeypatch.setattr(routes, "is_public", lambda address, own: True)
    request = f"CONNECT 127.1:{server.server_port} HTTP/1.1\r\n\r\nGET /page HTTP/1.0\r\n\r\n"
    assert " 403 " in ask(request)
    monkeypatch.setattr(routes, "WEB_PORTS", [server.server_port])
    assert ask(request).endswith("the page")


def test_a_name_that_leads_to_a_registrys_address_and_port_is_reached(server, monkeypatch):
    port = server.server_port
    request = f"CONNECT 127.1:{port} HTTP/1.1\r\n\r\nGET /page HTTP/1.0\r\n\r\n"

    def answer_if_the_registry_is(*place):
        monkeypatch.setattr(routes, "default_registries", lambda: [(Destination(*place), "")])
        return ask(request)

    monkeypatch.setattr(routes, "WEB_PORTS", [port])
    assert " 403 " in answer_if_the_registry_is("127.0.0.1", port)
    monkeypatch.setattr(routes, "may_be_a_mirror", lambda address, own: True)
    assert " 403 " in answer_if_the_registry_is("127.0.0.2", port)
    assert " 403 " in answer_if_the_registry_is("127.0.0.1", port + 1)
    assert answer_if_the_registry_is("127.0.0.1", port).endswith("the page")


@pytest.mark.parametrize(
    ("host", "error", "certain"),
    [
        ("registry.invalid", socket.EAI_NONAME, True),
        ("files.invalid", socket.EAI_AGAIN, False),
        ("typo.invalid", socket.EAI_NONAME, None),
    ],
)
def test_who_is_to_blame_for_a_name_that_is_not_found(monkeypatch, host, error, certain):
    known = [(Destination("registry.invalid", 443), "https://registry.invalid")]
    monkeypatch.setattr(routes, "default_registries", lambda: known)
    monkeypatch.setattr(socket, "getaddrinfo", mock.Mock(side_effect=socket.gaierror(error, "no")))
    ways = routes.Routes(read_registries())
    with pytest.raises(socket.gaierror):
        asyncio.run(ways.open(Destination(host, 443), tunnel=True))
    assert getattr(ways.outage(), "certain", None) is certain


def test_the_organisers_proxy_gets_one_checked_request_and_its_password(server, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "http://mirror.invalid/simple")
    for scheme in ("http", "https"):
        monkeypatch.setenv(f"{scheme}_proxy", f"http://ada:hunter2@{server.address}")
    second = f"GET http://{server.address}/second HTTP/1.1\r\n\r\n"
    first = f"GET http://mirror.invalid/page HTTP/1.1\r\nHost: x\r\nA: b\n\n{second}"
    assert ask(first + second).endswith("the page")
    assert " 200 " in ask("CONNECT mirror.invalid:80 HTTP/1.1\r\n\r\n")
    assert " 403 " in ask(f"CONNECT {server.address} HTTP/1.1\r\n\r\n")
    password = "Basic " + base64.b64encode(b"ada:hunter2").decode()
    assert [(line, h["Host"], h["Proxy-Authorization"]) for line, h in server.requests] == [
        ("GET http://mirror.invalid/page HTTP/1.1", "mirror.invalid", password),
        ("CONNECT mirror.invalid:80 HTTP/1.1", "mirror.invalid:80", password),
    ]


def test_only_a_domain_name_is_left_for_the_proxy_to_look_up(server, monkeypatch):
    monkeypatch.setenv("https_proxy", f"http://{server.address}")
    monkeypatch.setattr(routes, "_look_up", mock.Mock(side_effect=socket.gaierror))
    for host in ("127.0.0.1.", "intranet", "files.invalid"):
        ask(f"CONNECT {host}:443 HTTP/1.1\r\n\r\n")
    assert [line for line, _ in server.requests] == ["CONNECT files.invalid:443 HTTP/1.1"]


FETCH = """
import os, sys, urllib.request as web
for address in sys.argv[1:]:
    for proxies in ({}, {"http": os.environ.get("http_proxy", "")}):
        try:
            web.build_opener(web.ProxyHandler(proxies)).open(f"http://{address}/page")
        except OSError:
            pass
sys.exit(1)
"""


@pytest.mark.parametrize("granted", [False, True])
def test_a_build_reaches_the_registry_and_no_other_port(
    tmp_path, server, monkeypatch, capsys, granted
):
    require_sandbox()
    with index_server() as other:
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{server.address}/simple")
        settings = {
            "command": "./x",
            "build": ["python", "-c", FETCH, server.address, other.address],
        }
        write(tmp_path / "ada/bot.yaml", json.dumps(settings))
        bots = [{"path": "ada", "network": granted}, {"builtin": "random"}]
        league = {"games": [{"game": "hanamikoji"}], "bots": bots}
        list(build_league(read_league(write(tmp_path / "league.yaml", json.dumps(league)))))
    assert bool(other.requests) == granted
    assert (f"{other.address} was refused" in capsys.readouterr().err) != granted
    assert granted or [line for line, _ in server.requests].count("GET /page HTTP/1.1") == 2
