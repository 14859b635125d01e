"""The same page listed more than once in a file."""

from collections.abc import Iterator

from sitemaplint.model.findings import Fix, Hit, Severity, Topic
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.urls.column import Urls
from sitemaplint.urls.identity import without_dot_segments


@rule("loc-duplicate", Severity.WARNING, keyed_on_page=True, remedy="drop the repeat")
def loc_duplicate(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL is listed twice.

    The copy adds nothing, and if the entries differ a search engine may go by either. It can also
    mean that two pages were given the same address.

    Spellings that make the same request count as one: a host's letter case, a default port, the
    home page's slash, and percent-encoding. The unsafe fix drops the later entry, unless it has
    images, videos, news or links of its own.

    Bad:  <url><loc>https://acme.net/</loc></url><url><loc>https://acme.net</loc></url>
    Good: <url><loc>https://acme.net/</loc></url>
    """
    urls = sitemap.loc_urls
    if not (repeats := urls.repeated_pages and _unexplained(urls, urls.repeats(urls.keys))):
        return
    entries, lines = sitemap.locs.entries, sitemap.entry_lines
    with_extensions = {
        entry
        for field, column in sitemap.columns.items()
        if ":" in field
        for entry in column.entries
    }
    for row, first in repeats:
        entry, earlier = entries[row], entries[first]
        is_bare = entry not in with_extensions
        is_copy = is_bare or sitemap.entry_text(entry) == sitemap.entry_text(earlier)
        removal = sitemap.removal(entry) if is_copy else None
        place = f"on line {lines[earlier]}" if lines[earlier] > 2 else f"entry {earlier + 1:,}"
        help = f"the first is {place}" + ("" if is_copy else "; merge the two")
        yield Hit(
            "loc", row, "URL is already listed", fix=removal and Fix.UNSAFE, help=help, edit=removal
        )


@rule("loc-near-duplicate", Severity.WARNING, topic=Topic.TRAILING_SLASH, keyed_on_page=True)
def loc_near_duplicate(sitemap: Sitemap) -> Iterator[Hit]:
    """Two URLs differ only in a trailing slash or `index.html`.

    One is nearly always a redirect or a copy of the other. List the canonical one.

    Bad:  <url><loc>https://acme.net/tea/</loc></url><url><loc>https://acme.net/tea</loc></url>
    Good: <url><loc>https://acme.net/tea/</loc></url>
    """
    urls = sitemap.loc_urls
    if urls.repeated_pages and sitemap.kind is not Kind.INDEX:
        exact = dict(urls.repeats(urls.keys))
        message = "URL repeats an earlier one, but for a trailing slash or index page"
        for row, first in _unexplained(urls, urls.repeated_pages):
            if row not in exact:
                yield Hit("loc", row, message, help=f"the other is {sitemap.locs[first]}; keep one")


def _unexplained(urls: Urls, repeats: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Drops the pairs that only a dot segment makes alike, which is a fault of its own."""
    dotted = {
        row for row, tail in urls.tails.containing("/.") if without_dot_segments(tail) != tail
    }
    return [
        (row, first)
        for row, first in repeats
        if dotted.isdisjoint((row, first)) or urls.column[row] == urls.column[first]
    ]
