"""Which listed pages the page rules speak of."""

from collections.abc import Sequence

from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.not_pages import not_page_rows
from sitemaplint.site.site import ListedPage, Site, once_per_site


@once_per_site
def real_pages(site: Site) -> list[ListedPage]:
    """Leaves out error pages, favicons and the like, which have a finding of their own."""
    others = {file: file.fact(not_page_rows) for file in site.page_lists}
    return [page for page in site.pages if page.row not in others[page.file]]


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
