"""Opens a build's connections: only those that it may have, and by the organiser's proxy if any."""

import asyncio
import base64
import re
import socket
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from ipaddress import ip_network
from itertools import chain
from typing import NamedTuple
from urllib.parse import SplitResult, unquote

from arena_tournament.building.addresses import (
    WEB_PORTS,
    address_of,
    is_loopback,
    is_public,
    may_be_a_mirror,
    own_addresses,
)
from arena_tournament.building.failures import RegistryError
from arena_tournament.building.registries import (
    Destination,
    Registries,
    default_registries,
    destination_of,
)

_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER = 15, 10
_OUT_OF_SERVICE = (429, 500, 502, 503, 504)
_NO_SUCH_NAME = (socket.EAI_NONAME, socket.EAI_NODATA)
_MOST_NOTED = 100
#: Its last part starts with a letter, so no proxy takes it for an address.
_DOMAIN_NAME = re.compile(r"([\w-]+\.)+[a-z][\w-]*\.?")


class RefusedError(Exception):
    """A build may not reach this destination."""


class Connection(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    #: The headers for a proxy that is to be asked for a plain HTTP page. None if it is not one.
    for_proxy: str | None = None


class Routes:
    """Serves one build, and remembers how the registries have done in it."""

    def __init__(self, registries: Registries) -> None:
        self._registries, self._own = registries, own_addresses()
        #: What it has asked for and may have, each with the error of the latest try.
        self._tried: dict[Destination, OSError | None] = {}

    async def open(self, destination: Destination, tunnel: bool) -> Connection:
        """Raises `RefusedError` or OSError."""
        is_named = destination in self._registries.addresses
        proxy = self._proxy_for(destination, "https" if tunnel else "http")
        try:
            hosts = [destination.host] if is_named else await self._checked(destination, proxy)
            if proxy:
                connection = await _through(proxy, destination, tunnel)
            else:
                connection = await _first_to_answer(hosts, destination.port)
        except OSError as error:
            self._note(destination, error)
            raise
        self._note(destination, None)
        return connection

    def outage(self) -> RegistryError | None:
        """Looks for a cause of a failed build among the places that it has asked for."""
        tried, doubtful = self._tried.copy(), None
        for place, error in tried.items():
            address = next((url for one, url in self._known() if one == place), None)
            unreached = f"cannot reach {place.host}: {str(error) or 'it does not answer'}"
            if error and address:
                return RegistryError(unreached, True)
            # A registry keeps its files at other hosts, but a name that nobody has is a typo.
            if error and not (isinstance(error, socket.gaierror) and error.errno in _NO_SUCH_NAME):
                doubtful = RegistryError(unreached, False)
            # What a registry said to the build is encrypted, and pip reports an outage as a typo.
            elif address and (status := self._status_of(place, address)) in _OUT_OF_SERVICE:
                doubtful = RegistryError(f"the registry {place.host} answers with {status}", False)
        return doubtful

    def _note(self, destination: Destination, error: OSError | None) -> None:
        if destination in self._tried or len(self._tried) < _MOST_NOTED:
            self._tried[destination] = error

    def _known(self) -> Iterator[tuple[Destination, str]]:
        return chain(self._registries.addresses.items(), default_registries())

    async def _checked(self, destination: Destination, proxy: SplitResult | None) -> list[str]:
        """Returns the addresses to use, since a name may lead elsewhere when asked again."""
        if destination.port not in WEB_PORTS or is_loopback(destination.host):
            raise RefusedError
        try:
            hosts = await asyncio.to_thread(_look_up, destination)
        except socket.gaierror:
            # Behind a proxy, often only the proxy can look up public names.
            if proxy and _DOMAIN_NAME.fullmatch(destination.host):
                return []
            raise
        private = {host for host in hosts if not is_public(address_of(host), self._own)}
        if private and not await asyncio.to_thread(self._are_mirrors, private, destination.port):
            raise RefusedError
        return hosts

    def _are_mirrors(self, hosts: set[str], port: int) -> bool:
        """Says whether the organiser's DNS leads registries to these addresses and this port."""
        if not all(may_be_a_mirror(address_of(host), self._own) for host in hosts):
            return False
        for registry, _ in self._known():
            with suppress(OSError, UnicodeError):
                if registry.port == port and not (hosts := hosts - set(_look_up(registry))):
                    return True
        return False

    def _proxy_for(self, destination: Destination, scheme: str) -> SplitResult | None:
        if is_loopback(destination.host) or is_listed(destination, self._registries.direct):
            return None
        return self._registries.proxies.get(scheme)

    def _status_of(self, registry: Destination, address: str) -> int | None:
        # One package's page, since the address itself may list every package that there is.
        address = f"{address.rstrip('/')}/pip/"
        scheme = address.partition(":")[0]
        proxy = self._proxy_for(registry, scheme)
        proxies = urllib.request.ProxyHandler({scheme: proxy.geturl()} if proxy else {})
        try:
            urllib.request.build_opener(proxies).open(address, timeout=_SECONDS_TO_ANSWER).close()
        except urllib.error.HTTPError as error:
            with error:
                return error.code
        except (OSError, HTTPException):
            pass
        return None


def is_listed(destination: Destination, no_proxy: str) -> bool:
    """Says whether a host is among the names, domains and networks of NO_PROXY."""
    for written in no_proxy.lower().replace(",", " ").split():
        name = written.removesuffix(f":{destination.port}").lstrip("*.").strip("[]")
        if written == "*" or f".{destination.host}".endswith(f".{name}"):
            return True
        with suppress(ValueError):
            if address_of(destination.host) in ip_network(name, strict=False):
                return True
    return False


def _look_up(destination: Destination) -> list[str]:
    found = socket.getaddrinfo(*destination, type=socket.SOCK_STREAM)
    return [str(place[0]) for *_, place in found]


async def _first_to_answer(hosts: list[str], port: int, tls: bool = False) -> Connection:
    for host in hosts[:-1]:
        with suppress(OSError):
            return await _first_to_answer([host], port, tls)
    async with asyncio.timeout(_SECONDS_TO_CONNECT):
        opened = asyncio.open_connection(hosts[-1], port, ssl=tls or None, happy_eyeballs_delay=0.3)
        return Connection(*await opened)


async def _through(proxy: SplitResult, destination: Destination, tunnel: bool) -> Connection:
    if proxy.scheme not in ("http", "https"):
        raise OSError(f"a confined build needs an HTTP proxy, not {proxy.scheme}")
    host, port = destination_of(proxy)
    reader, writer, _ = await _first_to_answer([host], port, proxy.scheme == "https")
    headers = ""
    if proxy.username:
        user = unquote(f"{proxy.username}:{proxy.password or ''}").encode()
        headers = f"Proxy-Authorization: Basic {base64.b64encode(user).decode()}\r\n"
    if not tunnel:
        return Connection(reader, writer, headers)
    writer.write(f"CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n{headers}\r\n".encode())
    status = "nothing"
    with suppress(OSError, EOFError, IndexError, asyncio.LimitOverrunError):
        async with asyncio.timeout(2 * _SECONDS_TO_CONNECT):
            status = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode("latin-1")
    if status != "200":
        writer.close()
        raise OSError(f"the proxy answers with {status}")
    return Connection(reader, writer)
