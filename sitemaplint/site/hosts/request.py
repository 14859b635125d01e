"""A request as a crawler sends it to a host, and what the host does with it."""

import re
from typing import NamedTuple
from urllib.parse import quote

from sitemaplint.model.findings import Place
from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers.server import Answer
from sitemaplint.urls.identity import file_path, rooted, without_dot_segments

_PLAIN_PATH = re.compile(r"(?:/(?![./])[-\w.]*+)++", re.ASCII)


MISSING = Answer(status=404)


class HostRequest(NamedTuple):
    origin: str
    path: str
    """Still encoded."""
    decoded: str
    query: str = ""
    """With its question mark."""

    @property
    def host(self) -> str:
        return self.origin.partition("://")[2].partition(":")[0]

    def rewritten_to(self, target: str) -> "HostRequest":
        return request_for(self.origin, f"/{target.lstrip('/')}")

    def respelt(self, path: str, status: int, place: Place | None = None) -> Answer:
        """A redirect to another spelling of the path."""
        return Answer(status=status, location=f"/{path.lstrip('/')}{self.query}", place=place)

    def redirected(self, target: str, status: int, place: Place) -> Answer:
        """A rule's redirect, which keeps the request's query unless it has its own."""
        if not target.startswith(("/", "http://", "https://")):
            target = without_dot_segments(f"{self.path.rpartition('/')[0]}/{target}")
        location, mark, fragment = encoded(target).partition("#")
        query = "" if "?" in location else self.query
        return Answer(status=status, location=location + query + mark + fragment, place=place)


def request_for(origin: str, tail: str) -> HostRequest:
    if _PLAIN_PATH.fullmatch(tail):
        return HostRequest(origin, tail, tail)
    path, _, query = encoded(tail.partition("#")[0]).partition("?")
    path = without_dot_segments(rooted(path))  # a crawler does this before it asks
    return HostRequest(origin, path, file_path(path), query and f"?{query}")


def encoded(text: str) -> str:
    """Escapes what a URL cannot hold, and leaves its escapes as they are."""
    return quote(text, safe="!$&'()*+,;=:@/?#%[]", errors="surrogateescape")


def is_url(target: str) -> bool:
    return target.startswith(("http://", "https://", "//"))


def served(file: str | None) -> Answer:
    return Answer(status=200, file=file) if file else MISSING


def unchecked(reason: str, place: Place | None) -> Answer:
    """The reason is a clause that can follow "the URL was not checked, since"."""
    return Answer(unchecked=Unchecked(Why.DYNAMIC, reason), place=place)
