"""From a target to its sitemaps: files on their own, a build folder, or a served site."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.kind import Kind
from sitemaplint.read.source import Source
from sitemaplint.site.discovery import Discovery
from sitemaplint.site.files import DeadEnd, SiteFile
from sitemaplint.urls.identity import folder_of
from sitemaplint.urls.origin import origin_of

Child = Source | DeadEnd | None
_FILE_NAME = r"[-.\w]+\.(?:xml|gz|txt)"


class NoSitemap(SitemaplintError):
    """A served site has no sitemap. The HTML of its home page may show what should make one."""

    markup = ""


class Finder(Discovery, ABC):
    """Is told of each file as it is linted, and ends as all that was found."""

    @abstractmethod
    def rounds(self) -> Iterator[list[Source]]:
        """The files to start from. Each round is followed to its end before the next begins."""

    @abstractmethod
    def follow(self, parent: SiteFile) -> list[Child]:
        """What each sitemap that an index or robots.txt names leads to."""

    def has_sitemap(self) -> bool:
        return any(not file.source.is_robots for file in self.files)


def indexes_first(sources: list[Source]) -> list[list[Source]]:
    """Sorts files into indexes, robots.txt and the rest, so that a child is linted as a child."""
    if len(sources) == 1:
        return [sources]
    from sitemaplint.site.survey import kind_of

    rounds: dict[Kind, list[Source]] = {Kind.INDEX: [], Kind.ROBOTS: [], Kind.URLSET: []}
    for source in sources:
        rounds.get(kind_of(source), rounds[Kind.URLSET]).append(source)
    return list(rounds.values())


def child_urls(parent: SiteFile) -> list[str]:
    """The sitemaps that a file names. A bare path has its finding, but is followed too."""
    return [_in_full(url, parent.source.address or "") for url in parent.named]


def _in_full(url: str, address: str) -> str:
    if not (origin := origin_of(address).key):
        return url
    if re.fullmatch(_FILE_NAME, url):
        return folder_of(address) + url
    return origin + url if re.match("/[^/]", url) else url


def lineage(parent: SiteFile, address: str | None) -> tuple[str, ...]:
    """The `indexes` of a child of `parent`, which is served at `address`."""
    source = parent.source
    if source.is_robots or not address:
        return ()
    return (*source.indexes, address, *filter(None, [source.redirected_to]))
