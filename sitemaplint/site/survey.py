"""Which files are sitemaps and what they list, for planning a run before they are linted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from heapq import nsmallest
from typing import NamedTuple

from xxhash import xxh64_intdigest

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.kind import Kind
from sitemaplint.model.profile import Profile
from sitemaplint.read.document import read
from sitemaplint.read.faults import Refused
from sitemaplint.read.load import peek
from sitemaplint.read.sniff import sniff
from sitemaplint.read.source import Source
from sitemaplint.site.files import named_sitemaps
from sitemaplint.site.tree import Tree
from sitemaplint.urls.origin import origin_of

# What we try on a live site, in order.
USUAL_NAMES = (
    "sitemap.xml",
    "sitemap_index.xml",
    "sitemap-index.xml",
    "wp-sitemap.xml",
    "sitemap.xml.gz",
    "sitemap/sitemap-index.xml",
    "sitemap.txt",
)
_SAMPLE_SIZE = 1_000
_DEEPEST = 4  # robots.txt, an index, a nested index, and its children


def sitemap_names(tree: Tree) -> Iterator[str]:
    """The files in a folder that are named as generators name sitemaps."""
    for name, is_folder in sorted(tree.listing("").items()):
        if not is_folder:
            if re.fullmatch(r"(?i)(?:.*[-_.])?sitemap.*\.(?:xml|txt)(?:\.gz)?", name):
                # Next.js writes the data of a page called /sitemap to sitemap.txt.
                is_data_of_page = name.endswith(".txt") and tree.file(name[:-3] + "html")
                if not is_data_of_page or "://" in peek(Source(name, tree.on_disk(name)), 12):
                    yield name
        elif name in ("sitemap", "sitemaps"):
            yield from _files_like(tree, r".*\.xml(?:\.gz)?|sitemap.*\.txt", f"{name}/")
        elif re.fullmatch(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?", name):  # a language
            yield from _files_like(tree, r"sitemap.*\.xml(?:\.gz)?", f"{name}/")


def _files_like(tree: Tree, pattern: str, folder: str) -> Iterator[str]:
    for name, is_folder in sorted(tree.listing(folder).items()):
        if not is_folder and re.fullmatch(pattern, name):
            yield folder + name


def kind_of(source: Source) -> Kind:
    if source.is_robots:
        return Kind.ROBOTS
    try:
        kind, _ = sniff(peek(source, 4096).removeprefix("\ufeff"), source.name)
    except Refused:
        return Kind.UNKNOWN
    return kind


def looks_like_html(body: bytes) -> bool:
    """Goes by the content, since sitemaps and images are often served as `text/html`."""
    return bool(re.search(rb"(?i)<(?:!doctype html|html|head|body)[\s>]", body[:1024]))


class Survey(NamedTuple):
    pages: list[str]
    """A sorted sample of the listed pages. It is the same whatever their order."""
    sitemaps: list[str]
    """The URLs that robots.txt and the indexes name."""


def survey(
    sources: Iterable[Source], open_urls: Callable[[list[str]], Iterable[Source]] = lambda _: ()
) -> Survey:
    """Reads the files to their ends, and those that `open_urls` finds for what they name."""
    pages, sitemaps, seen = list[str](), list[str](), set[str]()
    for _ in range(_DEEPEST):
        known = len(sitemaps)
        for source in (source for source in sources if source.name not in seen):
            seen.add(source.name)
            with suppress(SitemaplintError):  # that is reported when the file is linted
                sitemap = read(source, Profile(), datetime.now(UTC)).sitemap
                sitemaps += (named := named_sitemaps(sitemap))
                pages = pages if named else drawn([*pages, *sitemap.locs], _SAMPLE_SIZE)
        sources = open_urls(sitemaps[known:])
    return Survey(sorted(pages), sitemaps)


def main_origin(urls: Iterable[str]) -> str | None:
    """The origin that most of the URLs have. The alphabet settles a tie, with https first."""
    uses = Counter(key for url in urls if (key := origin_of(url).key))
    return max(uses, key=lambda key: (uses[key], key), default=None)


def drawn(urls: Iterable[str], count: int) -> list[str]:
    """Picks so many URLs as if at random, but the same ones in any order and in every run."""
    return nsmallest(count, set(urls), key=lot_of)


def lot_of(url: str) -> int:
    return xxh64_intdigest(url.encode(errors="replace"))
