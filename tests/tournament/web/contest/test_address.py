import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from arena_tournament.model.errors import InputError
from arena_tournament.web.contest.address import read_site_address
from arena_tournament.web.proxy import BehindProxies

URL = "https://arena.example.org"


@pytest.mark.parametrize(
    ("listen", "flags", "opened"),
    [
        ("localhost:8000", {}, "http://127.0.0.1:8000"),
        ("[::1]:8000", {"tls": True}, "https://[::1]:8000"),
        ("127.0.0.1:8000", {"url": "HTTPS://Arena.example.org/"}, URL),
        ("0.0.0.0:8000", {"url": URL, "tls": True}, URL),
        ("192.0.2.1:8000", {"url": URL, "proxy": ["192.0.2.0/24"]}, URL),
    ],
)
def test_a_protected_site_needs_no_more(listen, flags, opened, capsys):
    assert read_site_address(listen, **flags).opened_at(8000) == opened
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("listen", "flags"),
    [
        ("0.0.0.0:8000", {}),
        ("0.0.0.0:8000", {"url": URL}),
        ("0.0.0.0:8000", {"url": "http://arena.example.org", "proxy": ["192.0.2.1"]}),
        ("127.0.0.1:8000", {"url": "http://arena.example.org"}),
        ("127.0.0.1:8000", {"allow_host": ["arena.example.org"]}),
    ],
)
def test_tokens_cross_a_network_in_the_clear_only_with_the_flag(listen, flags, capsys):
    with pytest.raises(InputError, match=r"without TLS.*--insecure"):
        read_site_address(listen, **flags)
    read_site_address(listen, insecure=True, **flags)
    assert "without TLS" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ({"url": "arena.example.org"}, "--url needs an address"),
        ({"url": "https://[oops"}, "--url needs an address"),
        ({"url": "https://a..b"}, "--url has no host"),
        ({"url": f"{URL}/course"}, "root of its host"),
        ({"url": "http://localhost", "tls": True}, "must start with https"),
        ({"url": URL, "proxy": ["nginx"]}, "--proxy needs a numeric address"),
        ({"proxy": ["192.0.2.1"]}, "--proxy needs --url"),
        ({"allow_host": ["a/b"]}, "--allow-host needs"),
    ],
)
def test_a_wrong_flag_is_named(flags, named):
    with pytest.raises(InputError, match=named):
        read_site_address("127.0.0.1:8000", **flags)


@pytest.mark.parametrize(
    ("proxies", "peer", "answer"),
    [
        ([], "127.0.0.1", "https 203.0.113.7"),
        ([], "192.0.2.9", "http 192.0.2.9"),
        (["192.0.2.0/29"], "192.0.2.1", "https 203.0.113.7"),
        (["192.0.2.0/29"], "192.0.2.9", "This server answers only its proxy. See --proxy.\n"),
    ],
)
def test_only_a_proxy_is_believed(proxies, peer, answer):
    async def tell_sender(scope, receive, send):
        await PlainTextResponse(f"{scope['scheme']} {scope['client'][0]}")(scope, receive, send)

    client = TestClient(BehindProxies(tell_sender, proxies), client=(peer, 1))
    headers = {"X-Forwarded-For": "198.51.100.1, 203.0.113.7", "X-Forwarded-Proto": "https"}
    assert client.get("/", headers=headers).text == answer
