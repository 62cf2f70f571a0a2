import socket
import stat
from datetime import timedelta

import pytest
from cryptography import x509

from arena_tournament.cli.run import run
from arena_tournament.cli.serve import serve
from arena_tournament.model.errors import InputError
from arena_tournament.remote import certificates
from arena_tournament.remote.certificates import identity_of
from arena_tournament.remote.endpoint import read_endpoint

BEYOND = ["0.0.0.0:7050", "[::]:7050", "192.0.2.1:7050", "arena.example:7050", "0:7050"]


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    """These tests name addresses that nothing may bind."""
    monkeypatch.delattr(socket, "socket")


@pytest.mark.parametrize("listen", ["127.0.0.1:0", "127.8.0.1:9", "[::1]:7050", "LocalHost:7050"])
def test_loopback_needs_nothing(listen, capsys):
    assert read_endpoint(listen, tokens=False).listen.loopback
    assert not capsys.readouterr().err


@pytest.mark.parametrize("listen", BEYOND)
def test_beyond_loopback_needs_tls_and_tokens_or_the_flag(listen, capsys):
    with pytest.raises(InputError, match=r"needs TLS and a token: .*--insecure"):
        read_endpoint(listen, tokens=False)
    with pytest.raises(InputError, match="needs TLS: add --tls"):
        read_endpoint(listen)
    with pytest.raises(InputError, match="needs a token: add --token"):
        read_endpoint(listen, tls=True, tokens=False)
    assert read_endpoint(listen, tls=True).self_signed and not capsys.readouterr().err
    read_endpoint(listen, insecure=True)
    assert "without TLS" in capsys.readouterr().err


def test_both_commands_refuse_before_they_bind_or_write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    league = tmp_path / "league.yaml"
    league.write_text(
        "games: [{game: hanamikoji}]\nbots: [{builtin: random}, {name: b, remote: true}]"
    )
    with pytest.raises(InputError, match="needs TLS: "):
        run(league, listen=BEYOND[0], tokens_out=tmp_path / "tokens")
    with pytest.raises(InputError, match="needs TLS: "):
        serve(listen=BEYOND[0], token_file=tmp_path / "token")
    with pytest.raises(InputError, match="needs a token: "):
        serve(listen=BEYOND[0], tls=True)
    assert list(tmp_path.iterdir()) == [league]


@pytest.mark.parametrize(
    "listen", ["", "7050", ":7050", "localhost", "a:99999", "a:x", "::1:5", "http://a:1", "a b:1"]
)
def test_a_malformed_address_is_refused(listen):
    with pytest.raises(InputError, match="--listen needs HOST:PORT"):
        read_endpoint(listen, insecure=True)


def test_bots_are_told_an_address_that_they_can_dial():
    def dialled(listen, public=None):
        return str(read_endpoint(listen, public, tls=True).dialled(81))

    assert dialled("0.0.0.0:0") == f"{socket.gethostname()}:81"
    assert dialled("[::1]:0") == "[::1]:81"
    assert dialled("0.0.0.0:81", "arena.example") == "arena.example:81"
    assert dialled("127.0.0.1:81", "arena.example:443") == "arena.example:443"


def self_signed(folder, public=None):
    return identity_of(read_endpoint("127.0.0.1:0", public, tls=True), folder)


def own(certificate, key, public=None):
    endpoint = read_endpoint("127.0.0.1:0", public, tls_cert=certificate, tls_key=key)
    return identity_of(endpoint, certificate.parent / "unused")


def test_a_self_signed_certificate_lasts_until_a_new_name_is_needed(tmp_path, capsys):
    first = self_signed(tmp_path, "arena.example")
    assert self_signed(tmp_path) == first and not capsys.readouterr().err
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}
    second = x509.load_pem_x509_certificate(self_signed(tmp_path, "192.0.2.1").chain)
    assert "Give the bots the new one" in capsys.readouterr().err
    names = second.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {"arena.example", "192.0.2.1", "localhost"} < {str(name.value) for name in names}
    assert not second.extensions.get_extension_for_class(x509.BasicConstraints).value.ca


def test_the_organisers_files_are_checked(tmp_path, capsys, monkeypatch):
    made = self_signed(tmp_path / "a")
    monkeypatch.setattr(certificates, "_LIFETIME", timedelta(hours=1))
    with pytest.raises(InputError, match="expired on"):
        self_signed(tmp_path / "old")
    certificate, key = tmp_path / "a/certificate.pem", tmp_path / "a/key.pem"
    assert own(certificate, key) == made and not capsys.readouterr().err
    own(certificate, key, "arena.example")
    assert "bots that dial arena.example will refuse it" in capsys.readouterr().err
    for files, complaint in [
        ((certificate, None), "go together"),
        ((certificate, tmp_path / "none"), "cannot read"),
        ((key, key), "holds no certificate"),
        ((certificate, certificate), "holds no private key"),
        ((certificate, tmp_path / "old/key.pem"), "is not the key of"),
    ]:
        with pytest.raises(InputError, match=complaint):
            own(*files)
