"""Which addresses a stranger's build may reach, apart from the organiser's own registries."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import psutil

Address = IPv4Address | IPv6Address

WEB_PORTS = (80, 443)
#: All of IPv6 that is routed in public.
_GLOBAL_UNICAST = ip_network("2000::/3")
_TRANSLATED = ip_network("64:ff9b::/96")
#: Older Pythons take some of these for public. The last is Azure's service for its own machines.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "2001::/23", "168.63.129.16/32")))


def is_public(address: Address, own: Collection[Address] = ()) -> bool:
    """Says whether an address is on the internet, and not one of this machine's `own`."""
    if address in own or any(address in network for network in _NOT_PUBLIC):
        return False
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if address in _TRANSLATED:
        return is_public(IPv4Address(address.packed[-4:]), own)
    if within := address.ipv4_mapped or address.sixtofour:
        return is_public(within, own)
    return address.is_global and address in _GLOBAL_UNICAST


def may_be_a_mirror(address: Address, own: Collection[Address] = ()) -> bool:
    """Says whether a registry's name may vouch for an address that is not public.

    A filter in the organiser's DNS may lead that name to this machine, just to block it.
    """
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    is_here = address in own or address.is_loopback or address.is_unspecified
    return not (is_here or address.is_link_local or address.is_multicast)


def address_of(text: str) -> Address:
    """Raises ValueError for a name."""
    return ip_address(text.partition("%")[0])


def own_addresses() -> set[Address]:
    addresses = set()
    for interface in psutil.net_if_addrs().values():
        for assigned in interface:
            with suppress(ValueError):
                addresses.add(address_of(assigned.address))
    return addresses


def is_loopback(host: str) -> bool:
    """Goes by the spelling alone."""
    try:
        return address_of(host).is_loopback
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
