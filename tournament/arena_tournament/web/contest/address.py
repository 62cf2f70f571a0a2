"""Where a contest's site listens, where its teams find it, and what protects their tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import urlsplit

from arena_tournament.model.errors import InputError
from arena_tournament.remote.endpoint import Address, Endpoint, read_endpoint
from arena_tournament.text.address import split_address
from arena_tournament.text.terminal import notify


@dataclass(frozen=True)
class SiteAddress:
    endpoint: Endpoint
    #: What teams open, without a final slash. None: the endpoint itself.
    url: str | None = None
    #: The addresses or networks of proxies on other machines, which are then the only way in.
    proxies: tuple[str, ...] = ()
    #: The names that the site answers to, besides localhost.
    hosts: tuple[str, ...] = ()

    def opened_at(self, bound_port: int) -> str:
        scheme = "https" if self.endpoint.self_signed or self.endpoint.tls_files else "http"
        return self.url or f"{scheme}://{self.endpoint.dialled(bound_port)}"


def read_site_address(
    listen: str,
    url: str | None = None,
    proxy: Sequence[str] | None = None,
    allow_host: Sequence[str] | None = None,
    tls: bool = False,
    tls_cert: Path | None = None,
    tls_key: Path | None = None,
    insecure: bool = False,
) -> SiteAddress:
    """Reads the flags of these names. It refuses to let tokens cross a network in the clear."""
    scheme, public = _scheme_and_host(url) if url is not None else ("", None)
    proxies = tuple(map(_network, proxy or ()))
    own_tls = tls or tls_cert is not None
    if scheme == "http" and own_tls:
        raise InputError("with TLS, --url must start with https://")
    if proxies and not url:
        raise InputError("--proxy needs --url, the address that teams open")
    endpoint = read_endpoint(listen, public, tls, tls_cert, tls_key, protected=True)
    hosts = endpoint.public_host, endpoint.listen.host, *map(_host, allow_host or ())
    address = SiteAddress(endpoint, public and f"{scheme}://{public}", proxies, hosts)
    if not own_tls and (exposure := _exposure(address)):
        if not insecure:
            raise InputError(f"{': '.join(exposure)}. On a network that you trust, add --insecure.")
        notify(f"warning: {exposure[0]}.")
    return address


def _exposure(address: SiteAddress) -> tuple[str, str] | None:
    """Says how tokens would be exposed without the site's own TLS, and what to do about it."""
    listen, by_tls = address.endpoint.listen, (address.url or "").startswith("https:")
    if not listen.loopback and not (by_tls and address.proxies):
        return (
            f"other machines can reach {listen} without TLS, and so read teams' tokens",
            "add --tls-cert and --tls-key, or --tls. Behind a proxy that has TLS, listen on "
            "127.0.0.1 or name it with --proxy, and give --url https://…",
        )
    others = [
        host for host in address.hosts if host != "localhost" and not Address(host, 0).loopback
    ]
    if others and not by_tls:
        return (
            f"teams would send their tokens to {others[0]} without TLS",
            "give the proxy a certificate, and its address as --url https://…",
        )
    return None


def _scheme_and_host(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not split_address(parts.netloc):
        raise InputError(f"--url needs an address such as https://arena.example.org, not {url!r}")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise InputError(f"the site must be at the root of its host, so --url cannot be {url!r}")
    try:
        return parts.scheme, parts.netloc.encode("idna").decode().lower()
    except UnicodeError:
        raise InputError(f"--url has no host's name in {url!r}") from None


def _network(text: str) -> str:
    try:
        return str(ip_network(text, strict=False))
    except ValueError:
        raise InputError(
            f"--proxy needs a numeric address or network, such as 10.0.0.2, not {text!r}"
        ) from None


def _host(text: str) -> str:
    if address := split_address(text):
        return address[0]
    raise InputError(f"--allow-host needs a host's name, not {text!r}")
