"""Counts, lengths, formats and file names, most of them as the profile sets them."""

from collections.abc import Iterator

from sitemaplint.model.findings import ENTRY, ROOT, Hit, Severity, Topic, file_hit
from sitemaplint.model.kind import Kind
from sitemaplint.model.profile import LEGACY
from sitemaplint.read.faults import SPLIT_IT
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.urls.identity import path_of
from sitemaplint.urls.origin import tail_of

_KIND_NAMES = {
    Kind.INDEX: "a sitemap index",
    Kind.TEXT: "a text sitemap",
    Kind.RSS: "an RSS feed",
    Kind.ATOM: "an Atom feed",
}


@rule("sitemap-too-many-urls", Severity.ERROR, breaks_file=True)
def sitemap_too_many_urls(sitemap: Sitemap) -> Iterator[Hit]:
    """The sitemap has more URLs than the profile allows: by default, 50,000.

    Search Console: "Too many URLs"
    """
    if sitemap.kind is not Kind.INDEX:
        message = "file has more than {:,} URLs"
        yield from _too_many(sitemap, sitemap.profile.max_urls, message, SPLIT_IT)


@rule("index-too-many-sitemaps", Severity.ERROR, breaks_file=True)
def index_too_many_sitemaps(sitemap: Sitemap) -> Iterator[Hit]:
    """The index lists more sitemaps than the profile allows: by default, 50,000.

    Search Console: "Too many sitemaps"
    """
    if sitemap.kind is Kind.INDEX:
        message, help = "index lists more than {:,} sitemaps", "split it into several indexes"
        yield from _too_many(sitemap, sitemap.profile.max_sitemaps, message, help)


def _too_many(sitemap: Sitemap, limit: int, message: str, help: str) -> Iterator[Hit]:
    if sitemap.entry_count > limit:
        help = f"it has {sitemap.entry_count:,}; {help}"
        value = str(sitemap.entry_count)
        yield Hit(ENTRY, limit, message.format(limit), help=help, value=value, once=True)


@rule("legacy-limit", Severity.NOTE, breaks_file=True)
def legacy_limit(sitemap: Sitemap) -> Iterator[Hit]:
    """The file is within today's limits but past one that older guides cite.

    Google and Bing read it, but Baidu and Naver stop at 10 MB. Split the file if those matter.

    Until 2016 a file could hold 10,485,760 bytes, and until 2009 an index 1,000 sitemaps.
    """
    profile, passed = sitemap.profile, []
    is_index = sitemap.kind is Kind.INDEX
    if is_index and LEGACY.max_sitemaps < sitemap.entry_count <= profile.max_sitemaps:
        passed.append(f"{LEGACY.max_sitemaps:,} sitemaps")
    if sitemap.entry_count and LEGACY.max_bytes < (sitemap.size or 0) <= profile.max_bytes:
        passed.append(f"{LEGACY.max_bytes:,} bytes")
    if passed:
        message = f"file is past the older limit of {' and '.join(passed)}"
        yield file_hit(f"{message}, which --profile legacy enforces")


@rule(
    "sitemap-empty",
    Severity.ERROR,
    breaks_file=True,
    topic=Topic.NO_URLS,
    remedy="list the pages in it; or, if it has none, delete it and whatever names it",
)
def sitemap_empty(sitemap: Sitemap) -> Iterator[Hit]:
    """The sitemap or index has no entries.

    It tells search engines of no page at all. The generator usually lacks the site's address, or
    found no pages.

    For a news sitemap this is a warning, since it may be empty on a quiet day.

    Search Console: "Empty sitemap"

    Bad:  <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """
    if sitemap.entry_count or not sitemap.complete or sitemap.kind is Kind.ROBOTS:
        return
    # Some generators declare every extension in every file, which tells us nothing.
    declared = " ".join(sitemap.namespaces)
    is_news = "news" in _file_name(sitemap).lower().replace("newsletter", "") or (
        "sitemap-news" in declared and "sitemap-video" not in declared
    )
    message = "index lists no sitemaps" if sitemap.kind is Kind.INDEX else "sitemap lists no URLs"
    severity = Severity.WARNING if is_news and sitemap.kind is Kind.URLSET else None
    yield Hit(ROOT, 0, message, severity=severity, once=True)


@rule("loc-too-long", Severity.ERROR)
def loc_too_long(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<loc>` is longer than the profile allows: by default, 2,048 characters.

    The length counts after `&amp;` and the like are resolved.

    Search Console: "Invalid URL"
    """
    locs, profile = sitemap.locs, sitemap.profile
    characters, size = profile.max_url_length, profile.max_url_bytes
    # A character takes at most four bytes.
    if not locs.has_longer_than(min(characters, size // 4) if size else characters):
        return
    for row, loc in enumerate(locs):
        if size is not None and len(loc.encode()) > size:
            yield Hit("loc", row, f"URL is longer than {size:,} bytes")
        elif len(loc) > characters:
            yield Hit("loc", row, f"URL is longer than {characters:,} characters", end=characters)


@rule("value-too-long", Severity.ERROR)
def value_too_long(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>`, `<changefreq>` or `<priority>` is longer than the profile allows.

    Only Yandex has such a limit: 100 bytes.
    """
    if limit := sitemap.profile.max_value_bytes:
        for field in ("lastmod", "changefreq", "priority"):
            for row, value in enumerate(sitemap.column(field)):
                if len(value.encode()) > limit:
                    yield Hit(field, row, f"<{field}> is longer than {limit} bytes")


@rule("format-refused", Severity.ERROR, breaks_file=True)
def format_refused(sitemap: Sitemap) -> Iterator[Hit]:
    """The profile's engine does not take this kind of file, or not under this name.

    Search Console: "Unsupported format"
    """
    profile, kind, name = sitemap.profile, sitemap.kind, _file_name(sitemap)
    suffixes = profile.text_suffixes if kind is Kind.TEXT else profile.xml_suffixes
    if kind in profile.refused_kinds:
        yield file_hit(f"the profile does not accept {_KIND_NAMES[kind]}")
    elif not name or kind in (Kind.ROBOTS, Kind.UNKNOWN):
        return
    elif kind is Kind.INDEX and profile.index_name not in (None, name.removesuffix(".gz")):
        hit = file_hit(f"the profile wants the index to be named {profile.index_name}")
        yield hit._replace(value=name, suggest=profile.index_name)
    elif suffixes and not name.lower().endswith(suffixes):
        yield file_hit(f"the profile wants the name to end in {' or '.join(suffixes)}")


def _file_name(sitemap: Sitemap) -> str:
    source = sitemap.source
    path = source.path or (path_of(tail_of(source.name)) if "://" in source.name else "")
    return path.replace("\\", "/").rpartition("/")[2]


@rule("file-name", Severity.WARNING, breaks_file=True)
def file_name(sitemap: Sitemap) -> Iterator[Hit]:
    """The file's name promises gzip or XML, but its content is something else.

    Servers choose the content type by the name, and a crawler that trusts it cannot read the file.

    Search Console: "Compression error"
    """
    # A server may unpack a .gz file on the way, so only files on disk are judged.
    name = (sitemap.source.path or "").lower()
    if name.endswith(".gz") and sitemap.complete and not sitemap.compressed:
        yield file_hit("file is named .gz but is not gzip-compressed", "compress it, or rename it")
    if sitemap.kind is Kind.TEXT and name.removesuffix(".gz").endswith(".xml"):
        yield file_hit("file is named .xml but is a plain list of URLs", "name it .txt")
