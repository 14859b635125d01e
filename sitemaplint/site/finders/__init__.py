"""From a target to its sitemaps: files on their own, a build folder, or a served site."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sitemaplint.model.kind import Kind
from sitemaplint.read.source import Source
from sitemaplint.site.address import Address
from sitemaplint.site.files import DeadEnd, SiteFile
from sitemaplint.urls.identity import folder_of
from sitemaplint.urls.origin import Origin, origin_of

if TYPE_CHECKING:
    from sitemaplint.site.robots import RobotsFiles
    from sitemaplint.site.servers.folder import Folder
    from sitemaplint.site.servers.preview import Preview
    from sitemaplint.site.servers.server import Server
    from sitemaplint.site.visitor import Visitor

Child = Source | DeadEnd | None
_FILE_NAME = r"[-.\w]+\.(?:xml|gz|txt)"


class Finder(ABC):
    """Is told of each file as it is linted, and ends as all that was found of one target."""

    address: Address | None = None
    server: "Server | None" = None
    """Where the sitemaps came from. None for files that were named one by one."""
    folder: "Folder | None" = None
    preview: "Preview | None" = None
    """The server again, where it is a folder or a preview."""
    file_visitor: "Visitor | None" = None
    """Asks for sitemaps and robots.txt."""
    is_private: bool = False
    """The target is an address on the user's own network."""
    is_address: bool = False
    """The target is a served site's address or its robots.txt, and not one sitemap's URL."""
    foreign_origin: str | None = None
    """The site that the sitemaps list, where that is not the target's own."""
    assumption: str | None = None

    def __init__(self, name: str) -> None:
        self.name = name
        self.files: list[SiteFile] = []
        """The engine adds each file once that has been linted."""
        self.orphans: list[SiteFile] = []
        """The sitemaps that nothing leads to, which are not among `files`."""

    @abstractmethod
    def rounds(self) -> Iterator[list[Source]]:
        """The files to start from. Each round is followed to its end before the next begins."""

    @abstractmethod
    def follow(self, parent: SiteFile) -> list[Child]:
        """What each sitemap that an index or robots.txt names leads to."""

    def has_sitemap(self) -> bool:
        return any(not file.source.is_robots for file in self.files)

    @cached_property
    def robots(self) -> "RobotsFiles":
        """A lone sitemap has none, and should start fast."""
        from sitemaplint.site.robots import RobotsFiles

        return RobotsFiles(None if self.folder else self.file_visitor)

    def can_look_up(self, origin: Origin) -> bool:
        """A URL with a fault in its scheme or host has its finding, and leads nowhere.

        But a folder whose URLs all have that fault is asked by path, so that it hides no other.
        """
        return not origin.fault or bool(self.address and self.address.takes_by_path(origin))

    @property
    def is_trusted(self) -> bool:
        """Whether no sitemap came from the internet, so that they may name private addresses."""
        return not any(file.source.is_public for file in self.files)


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
