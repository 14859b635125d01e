"""What kind of place a host name or an IP address stands for."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ipaddress import IPv4Address, IPv6Address

_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_RESERVED_DOMAINS = r"(?:^|\.)example\.(?:com|net|org)$|\.(?:example|test|invalid)$"
_STARTER_DOMAINS = (
    r"(?:^|\.)(?:your-?(?:own-?)?(?:docusaurus-(?:test-)?)?(?:web-?)?"
    r"(?:site|domain|url|company|blog|app|user|project)(?:-?name|-?url|-?here)?"
    r"|my-?(?:web-?)?(?:site|domain)|example-?site|change-?me)\.(?:com|org|net|tld|[a-z]+\.io)$"
    r"|^(?:user-?name|user|example)\.git(?:hub|lab)\.io$|^gatsbystarter\w+\.gatsbyjs\.io$|\.tld$"
)


def ip_of(host: str) -> "IPv4Address | IPv6Address | None":
    if not (host[-1:].isdigit() or ":" in host):
        return None
    from ipaddress import IPv4Address, ip_address, ip_network

    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    # `is_global` does not look inside an IPv6 address that only wraps an IPv4 one.
    if any(address in ip_network(wrapper) for wrapper in ("64:ff9b::/96", "::/96")):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def is_private_address(host: str) -> bool:
    address = ip_of(host)
    return address is not None and (not address.is_global or address.is_multicast)


def is_link_local(host: str) -> bool:
    address = ip_of(host)
    return address is not None and address.is_link_local


def is_local(host: str) -> bool:
    """Whether only the machine or network that built the site can reach the host."""
    if ip_of(host):
        return is_private_address(host)
    return "." not in host or host.endswith(_LOCAL_SUFFIXES)


def is_placeholder(host: str) -> bool:
    return bool(re.search(f"{_RESERVED_DOMAINS}|{_STARTER_DOMAINS}", host))
