"""The robots.txt of each origin that a site names, fetched when it is first wanted."""

import re
from functools import cached_property

from sitemaplint.model.visit import Visit, Why
from sitemaplint.read.load import stored_bytes
from sitemaplint.read.source import Source
from sitemaplint.site.servers.server import BOT_WALL, Request, Want
from sitemaplint.site.survey import looks_like_html, survey
from sitemaplint.site.visitor import Visitor

_MAX_ORIGINS = 20  # whose robots.txt one site can make us ask for


class RobotsFile:
    def __init__(self, name: str, data: bytes = b"", trouble: str | None = None) -> None:
        """`data` is empty where there are no rules; `trouble` says why we could not read them."""
        self.name, self.data, self.trouble = name, data, trouble

    @cached_property
    def sitemaps(self) -> list[str]:
        return survey([Source(self.name, data=self.data, is_robots=True)]).sitemaps


class RobotsFiles:
    def __init__(self, visitor: Visitor | None) -> None:
        self._visitor = visitor
        self.known: dict[str, RobotsFile] = {}

    def __bool__(self) -> bool:
        return bool(self._visitor or self.known)

    def add(self, origin: str, source: Source) -> None:
        """Takes a file on disk for the origin's, unless the live site is to be asked."""
        if not self._visitor:
            self.known.setdefault(origin, RobotsFile(source.name, stored_bytes(source)))

    def of(self, origin: str, *, may_be_private: bool) -> RobotsFile:
        url = f"{origin}/robots.txt"
        if origin not in self.known and self._visitor and len(self.known) < _MAX_ORIGINS:
            visit = self._visitor.visit_one(Request(url, Want.ROBOTS, may_be_private))
            self.known[origin] = _fetched(url, visit)
        return self.known.get(origin) or RobotsFile(url)


def _fetched(url: str, visit: Visit) -> RobotsFile:
    status, unchecked = visit.status, visit.unchecked
    # RFC 9309: a refusal with a 4xx status means that there are no rules.
    is_refusal = status in (401, 403, 406, 407, 408) and unchecked != BOT_WALL
    if status >= 500 or (unchecked and unchecked.why is not Why.SKIPPED and not is_refusal):
        trouble = unchecked.reason if unchecked else f"HTTP {status}"
        return RobotsFile(url, trouble=trouble)
    # Google takes rules even from HTML, but an app's catch-all page has none.
    has_rules = re.search(rb"(?im)^\W*(?:user-agent|sitemap)", visit.body)
    is_read = visit.is_alive and (has_rules or not looks_like_html(visit.body))
    return RobotsFile(url, visit.body if is_read else b"")
