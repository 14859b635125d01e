"""Where a site is taken to be served, and what speaks against that."""

from collections.abc import Sequence
from typing import NamedTuple

from sitemaplint.model.findings import Place
from sitemaplint.urls.origin import Origin, origin_of

ROBOTS = "robots.txt"


class Witness(NamedTuple):
    """What a file of a build, other than a sitemap, says of the site's address."""

    name: str
    origin: str | None
    path: str
    place: Place | None = None


class Address(NamedTuple):
    base: str
    """Where we take the site to be served. It ends in a slash."""
    is_inferred: bool = False
    listed: str = ""
    """Where a folder's sitemaps take it to be served."""
    rival: str = ""
    """Where the `witnesses` take it to be served, if any dispute that."""
    witnesses: Sequence[Witness] = ()
    margin: int = -1
    """By how many votes they lead the sitemaps' side: 0 in a tie, and less if they are outvoted."""

    @property
    def is_outvoted(self) -> bool:
        """Whether the sitemaps have the address wrong, by the vote of the build's other files."""
        return self.margin > 0

    @property
    def is_tied(self) -> bool:
        """Whether as many of the build's files speak against the sitemaps' address as for it."""
        return self.margin == 0

    def takes_by_path(self, origin: Origin) -> bool:
        """Whether a folder's URLs all start in that faulty way, so that they go by their paths."""
        return bool(origin.fault and self.listed) and origin == origin_of(self.listed)

    @property
    def aliases(self) -> list[str]:
        is_misplaced = self.rival or self.takes_by_path(origin_of(self.listed))
        others = (self.listed, self.rival) if is_misplaced else ()
        return [url for url in others if url and url != self.base]
