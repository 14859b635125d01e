"""Sends one HTTP request, keeps it from private addresses, and says why a connection failed."""

import asyncio
import os
import socket
import ssl
from functools import cached_property
from sys import platform
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import truststore
from yarl import URL

from sitemaplint.model.version import VERSION
from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers.replies import SNIFFED_BYTES, Replies, Unusable
from sitemaplint.site.servers.server import TIMED_OUT, Answer, Request, Want
from sitemaplint.urls import hosts
from sitemaplint.urls.identity import sent_form
from sitemaplint.urls.origin import Origin, origin_of

PRIVATE = Unchecked(Why.GUARDED, "it leads to a private address, which we do not follow from here")
_NOT_HTTP = Unchecked(Why.GUARDED, "it leads to something that is not an http URL")
_OWN_HEADERS = {
    "user-agent": f"sitemaplint/{VERSION} (sitemap checker)",
    "accept-encoding": "gzip, deflate, br",
}
_PAGE_TYPES = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_NO_MATTER_OF_TRUST = (9, 10, 62, 64)  # OpenSSL's codes for a wrong date or name
_HOW_TO_TRUST = (
    "; the server must send its intermediate certificate, "
    "and a private authority's PEM file must be named in SSL_CERT_FILE"
)


class _PrivateAddress(OSError):
    """We refused to connect."""


def public_socket(address_info: Any) -> socket.socket:
    """A socket factory, which sees the address really used, whatever DNS said earlier."""
    family, kind, protocol, _, address = address_info
    if hosts.is_private_address(address[0]):
        raise _PrivateAddress("leads to a private address")
    return socket.socket(family, kind, protocol)


async def addresses(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(
            host.strip("[]"), None, type=socket.SOCK_STREAM
        )
    except (OSError, UnicodeError):
        return []
    return [str(info[4][0]) for info in found]


def is_own_network(found: list[str]) -> bool:
    """Whether all the addresses are private, and none may be a cloud's metadata service."""
    return bool(found) and all(
        hosts.is_private_address(a) and not hosts.is_link_local(a) for a in found
    )


class Client:
    """Must be used inside one event loop."""

    def __init__(self, timeout: float, headers: dict[str, dict[str, str]]) -> None:
        """`headers` holds the extra ones for each origin, with their names in lower case."""
        self._headers, self._replies, self._proxies = headers, Replies(), getproxies()
        self._page_timeout = aiohttp.ClientTimeout(timeout)
        self._file_timeout = aiohttp.ClientTimeout(  # a sitemap may be 50 MB
            6 * timeout, sock_read=timeout, sock_connect=timeout
        )
        self._ways: dict[tuple[str, bool], tuple[str | None, bool] | None] = {}
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def send(self, request: Request) -> Answer:
        url, want, origin = request.url, request.want, origin_of(request.url)
        if origin.scheme not in ("http", "https"):
            return Answer(url, unchecked=_NOT_HTTP)
        if (key := (origin.key, request.may_be_private)) not in self._ways:
            self._ways[key] = await self._way_to(origin, request.may_be_private)
        if not (way := self._ways[key]):
            return Answer(url, unchecked=PRIVATE)
        proxy, is_private = way
        headers = self._headers.get(origin.key, {})
        if want is Want.MEDIA:
            # Servers refuse HEAD too often. A few bytes also keep the connection open.
            headers = {**headers, "range": f"bytes=0-{SNIFFED_BYTES - 1}"}
        elif not want.is_file:
            headers = {"accept": _PAGE_TYPES, **headers}
        try:
            async with self._session(is_guarded=not (is_private or proxy)).get(
                URL(sent_form(url), encoded=True),
                headers=headers,
                allow_redirects=False,
                proxy=proxy,
                ssl=self._trust if origin.scheme == "https" else True,
                timeout=self._file_timeout if want.is_file else self._page_timeout,
            ) as response:
                return await self._replies.read(request, response, is_private)
        except (aiohttp.ClientError, OSError, ValueError, Unusable) as error:
            return _failure(url, error)

    async def _way_to(self, origin: Origin, may_be_private: bool) -> tuple[str | None, bool] | None:
        """The proxy, and whether the origin is on the user's own network; None if it is barred."""
        proxy = self._proxies.get(origin.scheme)
        if proxy and proxy_bypass(origin.key.partition("://")[2]):
            proxy = None
        found = await addresses(origin.host) if may_be_private or proxy else []
        is_own = may_be_private and is_own_network(found)
        if is_own or not proxy:
            return None, is_own
        # Behind a proxy our socket goes to the proxy, so the name is all that we can judge.
        if any(map(hosts.is_private_address, found)):
            return None
        return proxy if "://" in proxy else f"http://{proxy}", False  # as curl reads it

    def _session(self, *, is_guarded: bool) -> aiohttp.ClientSession:
        if is_guarded not in self._sessions:
            factory = public_socket if is_guarded else None
            self._sessions[is_guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, socket_factory=factory),
                headers=_OWN_HEADERS,
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,  # aiohttp accepts a stream that is cut short
                max_field_size=65_536,
                max_line_size=65_536,
                max_headers=2_000,
            )
        return self._sessions[is_guarded]

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        """The system's authorities and SSL_CERT_FILE's, without Python 3.13's stricter checks."""
        # On Linux truststore reads OpenSSL's file anew for each connection, which takes 20 ms.
        is_plain = platform == "linux" and ssl.get_default_verify_paths().cafile
        context = (ssl.SSLContext if is_plain else truststore.SSLContext)(ssl.PROTOCOL_TLS_CLIENT)
        if is_plain:
            context.load_default_certs()
        if file := os.environ.get("SSL_CERT_FILE"):
            try:
                context.load_verify_locations(file)
            except OSError:
                raise Unusable("SSL_CERT_FILE does not name a PEM file of certificates") from None
        return context


def _failure(url: str, error: Exception) -> Answer:
    """Says why a request failed in our own words, since a library's may quote its headers."""
    cause, may_pass = getattr(error, "os_error", error), False
    if isinstance(cause, _PrivateAddress):
        return Answer(url, unchecked=PRIVATE)
    if isinstance(error, TimeoutError):
        return Answer(url, unchecked=TIMED_OUT, may_pass=True)
    if isinstance(error, Unusable):
        reason = str(error)
    elif isinstance(cause, ssl.SSLCertVerificationError):
        reason = f"the TLS certificate of {origin_of(url).host} was refused: {cause.verify_message}"
        reason += "" if cause.verify_code in _NO_MATTER_OF_TRUST else _HOW_TO_TRUST
    elif isinstance(cause, ssl.SSLError):
        reason = "the TLS handshake failed"
    elif isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        reason = "the proxy did not connect us"
    elif isinstance(error, aiohttp.ClientConnectorDNSError):
        reason = f"the name {error.host} was not found"
    elif isinstance(error, ValueError):
        reason = "the URL, or the proxy's, cannot be requested"
    elif isinstance(error, aiohttp.ClientConnectorError):
        outcome = "was refused" if isinstance(cause, ConnectionRefusedError) else "failed"
        reason, may_pass = f"the connection to {error.host}:{error.port} {outcome}", True
    elif isinstance(error, OSError | aiohttp.ServerDisconnectedError):
        reason, may_pass = "the server closed or reset the connection", True
    else:
        reason, may_pass = "the reply was cut off or corrupt", True
    return Answer(url, unchecked=Unchecked(Why.REFUSED, reason), may_pass=may_pass)
