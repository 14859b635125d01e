"""A linted file as site rules see it: the facts that they asked for, and not the file itself."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from sitemaplint.model.columns import Strings, join
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Cause, Hit, Obstacle, Place
from sitemaplint.model.kind import Kind
from sitemaplint.model.visit import Why
from sitemaplint.read.document import read
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import ROBOTS_SITEMAP, Sitemap
from sitemaplint.read.source import Source
from sitemaplint.urls.identity import first_url, unwrapped

T = TypeVar("T")
Fact = Callable[[Any], Any]
"""A function of a file or a page, whose result outlives what it was taken from."""
_ROLE_FIELDS = {"news": "news:title", "video": "video:title", "image": "image:loc"}


class FactFailed(Exception):
    """Raised in the rule that asks for a fact, so that the rule is named."""


def gathered(facts: Iterable[Fact], subject: object) -> dict[Fact, Any]:
    values = {}
    for fact in facts:
        try:
            values[fact] = fact(subject)
        except (SitemaplintError, MemoryError):
            raise
        except Exception as error:
            values[fact] = FactFailed(f"{fact.__name__} raised {error!r}")
    return values


def value_of(fact: Callable[[Any], T], values: Mapping[Fact, Any]) -> T:
    if fact not in values:
        raise FactFailed(f"{fact.__name__} is not among the rule's page_facts")
    value: T = values[fact]
    if isinstance(value, FactFailed):
        raise value
    return value


def named_sitemaps(sitemap: Sitemap) -> list[str]:
    """The sitemaps that an index or robots.txt names."""
    if sitemap.kind is Kind.ROBOTS:
        return list(map(meant_url, sitemap.column(ROBOTS_SITEMAP)))
    return sitemap.locs.values if sitemap.kind is Kind.INDEX else []


def meant_url(line: str) -> str:
    """The URL in a `Sitemap:` line, without any brackets or second URL."""
    return unwrapped(first_url(line))


def listed_urls(sitemap: Sitemap) -> Strings:
    return Strings(sitemap.locs.joined)  # one string crosses to another process fastest


def listed_lastmods(sitemap: Sitemap) -> Strings:
    """The `<lastmod>` of each listed URL, or "" where it has none."""
    locs, lastmods = sitemap.locs, sitemap.column("lastmod")
    if len(lastmods) == len(locs) == sitemap.entry_count:
        return Strings(lastmods.joined)
    by_entry = dict(zip(lastmods.entries, lastmods, strict=True))
    return Strings(join([by_entry.get(entry, "") for entry in locs.entries]))


def loc_rows(sitemap: Sitemap, field: str) -> Sequence[int]:
    """For each value of a field, the row of its entry's `<loc>`, or -1."""
    entries = sitemap.column(field).entries
    if not entries or len(sitemap.locs) == sitemap.entry_count:
        return entries
    row_of = {entry: row for row, entry in enumerate(sitemap.locs.entries)}
    return [row_of.get(entry, -1) for entry in entries]


def lastmod_rows(sitemap: Sitemap) -> dict[int, int]:
    """For the row of each `<loc>` that has one, the row of its `<lastmod>`."""
    return {loc_row: row for row, loc_row in enumerate(loc_rows(sitemap, "lastmod"))}


def news_rows(sitemap: Sitemap) -> frozenset[int]:
    return frozenset(loc_rows(sitemap, "news:title"))


def role(sitemap: Sitemap) -> str:
    """The data that a sitemap adds to pages listed elsewhere: "news", "video", "image" or ""."""
    name = sitemap.source.name.replace("\\", "/").rpartition("/")[2].lower()
    for role, field in _ROLE_FIELDS.items():
        column = sitemap.column(field)
        if column and (role in name or len(set(column.each_entry())) == sitemap.entry_count):
            return role
    return ""


class DeadEnd(NamedTuple):
    """A child sitemap that we did not read."""

    reason: str
    """The rest of a sentence that starts with its URL."""
    why: Why | None = None
    """None if it is certainly not there."""


class SiteFile:
    """What is kept of a file once it has been linted. A worker process can send it."""

    def __init__(self, source: Source, sitemap: Sitemap, facts: Iterable[Fact] | None) -> None:
        """With no `facts` to go by, the whole file is kept."""
        self.source, self.path, self.kind = source, source.name, sitemap.kind
        self.entries, self.size = sitemap.entry_count, sitemap.size
        self.complete, self.is_broken = sitemap.complete, sitemap.is_broken
        self.lists_pages = self.kind not in (Kind.INDEX, Kind.ROBOTS, Kind.UNKNOWN)
        self.checksum = crc32(sitemap.locs.joined.encode(errors="replace"))
        self.named = named_sitemaps(sitemap)
        self.children: list[SiteFile | DeadEnd | None] = []
        """For each of `named`; None where the URL has a finding of its own."""
        self.whole = sitemap if facts is None else None
        self._facts = gathered(facts or (), sitemap)
        self._profile, self._now = sitemap.profile, sitemap.now

    def read_again(self) -> Reading:
        reading = read(self.source, self._profile, self._now)
        if reading.sitemap.entry_count != self.entries:
            raise SitemaplintError(f"{self.path} changed while it was being checked")
        return reading

    def read(self) -> Sitemap:
        return self.whole or self.read_again().sitemap

    def fact(self, fact: Callable[[Sitemap], T]) -> T:
        """A fact that no rule declared costs a second reading of the file."""
        if fact not in self._facts:
            self._facts |= gathered([fact], self.read())
        return value_of(fact, self._facts)

    @property
    def urls(self) -> list[str]:
        """Every `<loc>`, by row."""
        return self.fact(listed_urls).values

    def hit(self, hit: Hit, cause: Cause | None = None) -> "SiteHit":
        return SiteHit(self, hit, cause)

    @property
    def unchecked_children(self) -> list[tuple[int, DeadEnd]]:
        return [
            (row, child)
            for row, child in enumerate(self.children)
            if isinstance(child, DeadEnd) and child.why
        ]

    @property
    def is_partial(self) -> bool:
        """Whether it holds, or leads to, URLs that we have not seen."""
        return not self.complete or bool(self.unchecked_children)


class SiteHit(NamedTuple):
    """What a site rule yields."""

    where: SiteFile | Place
    hit: Hit
    cause: Cause | None = None
    url: str | None = None
    """The page concerned, where that is not the entry's own."""
    obstacle: Obstacle | None = None
    """Is set where this hit is the reason why the entry's URL cannot be indexed."""
    remedy: str | None = None


def without_twins(files: Collection[SiteFile]) -> list[SiteFile]:
    """Leaves out `sitemap.xml.gz` where `sitemap.xml` lists the same."""
    plain = {(f"{file.path}.gz", file.checksum) for file in files}
    return [file for file in files if (file.path, file.checksum) not in plain]


def page_lists(files: Iterable[SiteFile]) -> list[SiteFile]:
    return without_twins([file for file in files if file.lists_pages])
