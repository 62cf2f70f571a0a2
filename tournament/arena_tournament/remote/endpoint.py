"""Where bots dial in, and how that is protected."""

import re
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.text.address import address_text, split_address
from arena_tournament.text.terminal import notify

_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return address_text(self.host, self.port)

    @property
    def loopback(self) -> bool:
        """Whether the host is a loopback address. A name does not count: it could lead anywhere."""
        return is_ip(self.host) and ip_address(self.host).is_loopback


@dataclass(frozen=True)
class Endpoint:
    listen: Address
    #: What bots dial, if that is not `listen`. Port 0: the same port.
    public: Address | None = None
    self_signed: bool = False
    #: The organiser's own certificate and key.
    tls_files: tuple[Path, Path] | None = None

    @property
    def public_host(self) -> str:
        host = (self.public or self.listen).host
        return socket.gethostname() if is_ip(host) and ip_address(host).is_unspecified else host

    def dialled(self, bound_port: int) -> Address:
        return Address(self.public_host, (self.public and self.public.port) or bound_port)

    def check_free(self) -> None:
        """Raises if the port cannot be had.

        gRPC does not say why it cannot listen, and would say so only after the slow starts.
        """
        family = socket.AF_INET6 if ":" in self.listen.host else socket.AF_INET
        try:
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(self.listen)
        except OSError as error:
            raise self.cannot_listen(error.strerror) from error

    def cannot_listen(self, reason: str | None) -> ArenaError:
        return ArenaError(
            f"cannot listen on {self.listen}: {reason}. Choose another address with --listen."
        )


def read_endpoint(
    listen: str,
    public_address: str | None = None,
    tls: bool = False,
    tls_cert: Path | None = None,
    tls_key: Path | None = None,
    insecure: bool = False,
    tokens: bool = True,
    protected: bool = False,
) -> Endpoint:
    """Reads the flags of these names. It refuses to leave a port beyond loopback unprotected.

    `protected` says that the caller sees to that itself.
    """
    address = _address(listen, "--listen", needs_port=True)
    if address.host == "localhost":
        address = address._replace(host="127.0.0.1")
    public = None if public_address is None else _address(public_address, "--public-address")
    if (tls_cert is None) != (tls_key is None):
        raise InputError("--tls-cert and --tls-key go together: give both")
    files = (tls_cert, tls_key) if tls_cert and tls_key else None
    lacking = {
        **({} if tls or files else {"TLS": "--tls (or --tls-cert and --tls-key)"}),
        **({} if tokens else {"a token": "--token (or --token-file)"}),
    }
    if lacking and not address.loopback and not protected:
        if not insecure:
            raise InputError(
                f"other machines can reach {address}, so it needs {' and '.join(lacking)}: add "
                f"{' and '.join(lacking.values())}. On a network that you trust, add --insecure."
            )
        notify(f"warning: other machines can reach {address} without {' or '.join(lacking)}.")
    return Endpoint(address, public, tls and not files, files)


def is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _address(text: str, flag: str, needs_port: bool = False) -> Address:
    host, port = split_address(text) or ("", None)
    if (is_ip(host) or _HOST_NAME.fullmatch(host)) and (port is not None or not needs_port):
        return Address(host, port or 0)
    form = "HOST:PORT, such as 127.0.0.1:7050" if needs_port else "HOST or HOST:PORT"
    raise InputError(f"{flag} needs {form}, not {text!r}")
