"""What a finder found out about one target."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sitemaplint.model.findings import Place
from sitemaplint.urls.origin import Origin, origin_of

if TYPE_CHECKING:
    from sitemaplint.site.files import SiteFile
    from sitemaplint.site.robots import RobotsFiles
    from sitemaplint.site.servers.folder import Folder
    from sitemaplint.site.servers.preview import Preview
    from sitemaplint.site.servers.server import Server
    from sitemaplint.site.visitor import Visitor

ROBOTS = "robots.txt"


class Witness(NamedTuple):
    """What a file of a build, other than a sitemap, says of the site's address."""

    name: str
    origin: str | None
    path: str
    place: Place | None = None


class Dispute(NamedTuple):
    rival: str
    """The address that the witnesses give."""
    witnesses: list[Witness]
    margin: int
    """By how many votes they lead the sitemaps' side: 0 in a tie, and less if they are outvoted."""


class Address(NamedTuple):
    base: str
    """Where we take the site to be served. It ends in a slash."""
    is_inferred: bool = False
    listed: str = ""
    """Where a folder's sitemaps take it to be served."""
    dispute: Dispute | None = None

    @property
    def is_outvoted(self) -> bool:
        """Whether the sitemaps have the address wrong, by the vote of the build's other files."""
        return self.dispute is not None and self.dispute.margin > 0

    @property
    def is_tied(self) -> bool:
        """Whether as many of the build's files speak against the sitemaps' address as for it."""
        return self.dispute is not None and self.dispute.margin == 0

    def takes_by_path(self, origin: Origin) -> bool:
        """Whether a folder's URLs all start in that faulty way, so that they go by their paths."""
        return bool(origin.fault and self.listed) and origin == origin_of(self.listed)

    @property
    def aliases(self) -> list[str]:
        others = [self.listed] if self.dispute or self.takes_by_path(origin_of(self.listed)) else []
        others += [self.dispute.rival] if self.dispute else []
        return [url for url in others if url != self.base]


class Discovery:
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
