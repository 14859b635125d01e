"""One file as the rules see it."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from itertools import accumulate, pairwise

from sitemaplint.model.columns import Column
from sitemaplint.model.findings import ENTRY, Edit, Hit, Span
from sitemaplint.model.kind import Kind
from sitemaplint.model.profile import Profile
from sitemaplint.read.source import Source
from sitemaplint.urls.column import Urls

ENTRY_TAGS = {Kind.URLSET: "url", Kind.INDEX: "sitemap"}

HREFLANG = "xhtml:link@hreflang"
HREFLANG_HREF = "xhtml:link@href"
HREFLANG_REL = "xhtml:link@rel"
# Links with no hreflang, media or type have columns of their own, so the three above line up.
BARE_HREF = "xhtml:link/bare@href"
BARE_REL = "xhtml:link/bare@rel"
ROBOTS_SITEMAP = "Sitemap"
STYLESHEET = "xml-stylesheet@href"

URL_FIELDS = (
    "loc",
    "image:loc",
    "video:thumbnail_loc",
    "video:content_loc",
    "video:player_loc",
    "video:uploader@info",
    HREFLANG_HREF,
)


class Sitemap:
    """A sitemap, index, feed or robots.txt, read into columns."""

    def __init__(self, source: Source, profile: Profile, now: datetime) -> None:
        self.source = source
        self.profile = profile
        self.now = now
        self.kind = Kind.UNKNOWN
        self.size: int | None = None
        """Bytes before compression."""
        self.compressed = False
        self.encoding = "utf-8"
        self.text = ""
        """The file as the user has it, decompressed and without a byte order mark."""
        self.root_start = 0
        self.entry_count = 0
        self.columns: dict[str, Column] = {}
        self.namespaces: set[str] = set()
        """The URIs that the root element declares."""
        self.complete = False
        """Whether we could read all of it."""
        self.is_broken = False
        """An error costs the whole file. It is known once the file rules have run."""
        self.entry_spans: Callable[[], list[Span]] = list
        self._urls: dict[str, Urls] = {}

    def column(self, field: str) -> Column:
        """The values of a field such as `lastmod`, `image:loc` or `xhtml:link@hreflang`."""
        return self.columns[field] if field in self.columns else Column(field, [])

    @property
    def locs(self) -> Column:
        return self.column("loc")

    def urls_in(self, field: str) -> Urls:
        if field not in self._urls:
            self._urls[field] = Urls(self.column(field))
        return self._urls[field]

    @property
    def loc_urls(self) -> Urls:
        return self.urls_in("loc")

    @property
    def urls(self) -> list[Urls]:
        """Every column of addresses that the file has: pages, images, videos and alternates."""
        return [self.urls_in(field) for field in URL_FIELDS if field in self.columns]

    @cached_property
    def loc_of_entry(self) -> dict[int, str]:
        return dict(zip(self.locs.entries, self.locs, strict=True))

    @property
    def link_targets(self) -> list[str]:
        """The href of each hreflang link, as a key (see `Urls.keys`)."""
        return self.urls_in(HREFLANG_HREF).keys if HREFLANG_HREF in self.columns else []

    @cached_property
    def linking_pages(self) -> list[str | None]:
        """The URL of the entry that holds each hreflang link, as a key."""
        if HREFLANG_HREF not in self.columns:
            return []
        page_of_entry = dict(zip(self.locs.entries, self.loc_urls.keys, strict=True))
        return list(map(page_of_entry.get, self.columns[HREFLANG_HREF].entries))

    @cached_property
    def pages_with_broken_links(self) -> set[str | None]:
        """Pages with an hreflang link that is no URL, and may well be the one that seems absent."""
        links = zip(self.linking_pages, self.link_targets, strict=True)
        return {page for page, target in links if not target.startswith("http")}

    def entry_hit(self, entry: int, message: str, *, help: str | None = None) -> Hit:
        """A hit on the start tag of an entry, for a fault that lies in none of its values."""
        return Hit(ENTRY, entry, message, help=help, value=self.loc_of_entry.get(entry))

    def entry_text(self, entry: int) -> str:
        return self.text[slice(*self.entry_spans()[entry])]

    @cached_property
    def entry_lines(self) -> list[int]:
        """The line on which each entry starts."""
        line_end = "\n" if "\n" in self.text else "\r"
        gaps = pairwise([0, *(start for start, _ in self.entry_spans())])
        return list(accumulate((self.text.count(line_end, *gap) for gap in gaps), initial=1))[1:]

    def removal(self, entry: int) -> Edit | None:
        """The edit that deletes an entry, and its line if it has one to itself.

        None where more would go with it: a feed's item is content, and an entry may hold another.
        """
        spans = self.entry_spans()
        start, end = spans[entry]
        holds_next = entry + 1 < len(spans) and spans[entry + 1][0] < end
        if holds_next or self.kind in (Kind.RSS, Kind.ATOM):
            return None
        lead = self.text[max(0, start - 200) : start]
        bare = lead.rstrip(" \t")
        if bare.endswith(("\n", "\r")) and self.text[end : end + 1] in "\r\n":
            start -= len(lead) - len(bare) + (2 if bare.endswith("\r\n") else 1)
        return Edit(start, end, "")
