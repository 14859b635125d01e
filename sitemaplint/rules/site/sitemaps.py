"""The sitemaps themselves: what leads to them, and how they are served."""

from collections.abc import Iterator

from sitemaplint.model.findings import Cause, Hit, Severity, file_hit
from sitemaplint.model.kind import Kind
from sitemaplint.model.visit import Why
from sitemaplint.paths import relative_name
from sitemaplint.read.sitemap import ROBOTS_SITEMAP, STYLESHEET, Sitemap
from sitemaplint.rules.not_pages import not_page_rows
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.w3c_dates import is_full_date, read_date
from sitemaplint.site.files import (
    DeadEnd,
    SiteFile,
    SiteHit,
    lastmod_rows,
    listed_lastmods,
    page_lists,
    without_twins,
)
from sitemaplint.site.servers.server import Request, Want
from sitemaplint.site.site import Site
from sitemaplint.site.survey import USUAL_NAMES
from sitemaplint.urls.identity import folder_of, page_key, path_of, resolved
from sitemaplint.urls.origin import origin_of, split_url, tail_of
from sitemaplint.wording import counted

_DAY = 86_400


def _children(site: Site, kind: Kind) -> Iterator[tuple[SiteFile, int, SiteFile | DeadEnd | None]]:
    for file in without_twins(site.files):
        if file.kind is kind:
            yield from ((file, row, child) for row, child in enumerate(file.children))


def _missing(site: Site, kind: Kind, field: str) -> Iterator[SiteHit]:
    unnamed = _unnamed_sitemaps(site, kind)
    for file, row, child in _children(site, kind):
        if isinstance(child, DeadEnd) and not child.why:
            folder = folder_of(file.source.address or "")
            meant = [folder + file.named[row].rpartition("/")[2]]
            is_only_way = not any(isinstance(other, SiteFile) for other in file.children)
            if kind is Kind.ROBOTS and is_only_way:
                meant += unnamed if len(unnamed) == 1 else (folder + name for name in USUAL_NAMES)
            if suggest := next((url for url in meant if url in unnamed), None):
                unnamed.remove(suggest)
            yield file.hit(Hit(field, row, f"sitemap {child.reason}", suggest=suggest))


def _unnamed_sitemaps(site: Site, parent_kind: Kind) -> set[str]:
    """The URLs of the sitemaps that were found though nothing names them."""
    named, folder = {child for file in site.files for child in file.children}, site.folder
    return {
        folder.url_of(relative_name(file.path, folder.tree.root)) if folder else file.path
        for file in without_twins(site.files + site.orphans)
        if file not in named and file.kind not in (parent_kind, Kind.ROBOTS, Kind.UNKNOWN)
    }


@site_rule("index-nested", Severity.ERROR)
def index_nested(site: Site) -> Iterator[SiteHit]:
    """An index lists another index, or itself.

    Google reads only one level. List the sitemaps themselves, or submit each index on its own.

    Search Console: "Incorrect sitemap index format: Nested sitemap indexes",
    "Nested indexing"
    """
    for index, row, child in _children(site, Kind.INDEX):
        if isinstance(child, SiteFile) and child.kind is Kind.INDEX:
            listed = "itself" if child is index else "another index"
            yield index.hit(Hit("loc", row, f"index lists {listed}"))


@site_rule(
    "index-child-missing",
    Severity.ERROR,
    remedy="publish it; or, if it has no pages, take it out of the index",
)
def index_child_missing(site: Site) -> Iterator[SiteHit]:
    """A sitemap file that the index names is missing.

    Search engines learn of none of the pages that it should list. Publish the file, or take it out
    of the index.

    Search Console: "Couldn't fetch", "HTTP error", "General HTTP error"
    """
    return _missing(site, Kind.INDEX, "loc")


@site_rule(
    "robots-sitemap-missing", Severity.ERROR, remedy="publish that sitemap, or remove the line"
)
def robots_sitemap_missing(site: Site) -> Iterator[SiteHit]:
    """A `Sitemap:` line in robots.txt leads nowhere.

    Search engines look there first, and may not find the real sitemap. Correct the address in
    robots.txt.

    Search Console: "Couldn't fetch", "HTTP error"
    """
    return _missing(site, Kind.ROBOTS, ROBOTS_SITEMAP)


@site_rule("index-child-unchecked", Severity.WARNING, reports_unchecked=True)
def index_child_unchecked(site: Site) -> Iterator[SiteHit]:
    """Sitemaps that an index or robots.txt names could not be opened, so they were not checked.

    This report says nothing of the pages that they list. Check the built or the live site, and make
    sure that it lets the checker in.

    On disk this is a note: a child is followed only where it lies at the matching path beside its
    index, and has no query string. On a live site the server would not answer.
    """
    remedy = "lint a preview instead" if site.server else "lint the built folder or the live site"
    for file in without_twins(site.files):
        field = "loc" if file.kind is Kind.INDEX else ROBOTS_SITEMAP
        rows_by_reason: dict[str, list[int]] = {}
        for row, end in file.unchecked_children:
            if end.why in (Why.REFUSED, Why.GUARDED):
                yield file.hit(Hit(field, row, f"sitemap {end.reason}"))
            else:
                rows_by_reason.setdefault(end.reason, []).append(row)
        for reason, (row, *more) in rows_by_reason.items():
            origin, tail = split_url(url := file.named[row])
            is_own = origin.key and origin.key == origin_of(file.source.address or "").key
            message = f"{tail if is_own else url} {reason}"
            message += f"; the same goes for {counted(len(more), 'more sitemap')}" if more else ""
            yield file.hit(Hit(field, row, message, help=remedy, severity=Severity.NOTE, once=True))


def newest_lastmod(sitemap: Sitemap) -> str | None:
    """The newest date, or None if it is invalid or in the future, which other rules report."""
    newest = max(sitemap.column("lastmod"), default="")
    is_past = newest[:10] <= f"{sitemap.now:%Y-%m-%d}"
    return newest if is_past and is_full_date(newest) else None


@site_rule("index-lastmod-stale", Severity.WARNING, Need.SEVERAL_FILES, file_facts=[newest_lastmod])
def index_lastmod_stale(site: Site) -> Iterator[SiteHit]:
    """An index dates a sitemap more than a day before that sitemap's newest entry.

    Search engines go by the index's date to decide whether to fetch the sitemap again, so they
    miss its new pages. Give the date of the child's newest entry, or leave the date out.
    """
    for index, row, child in _children(site, Kind.INDEX):
        newest = child.fact(newest_lastmod) if isinstance(child, SiteFile) else None
        if not (newest and is_full_date(said := index.fact(listed_lastmods).values[row])):
            continue
        # A date without a time may mean the end of that day.
        lacks_time = len(said) == len("YYYY-MM-DD") < len(newest)
        latest_meant = (read_date(said).instant or 0) + (_DAY if lacks_time else 0)
        if (read_date(newest).instant or 0) - latest_meant > _DAY:
            message = "date is older than the sitemap's newest entry"
            yield index.hit(Hit("lastmod", index.fact(lastmod_rows)[row], message, suggest=newest))


@site_rule("sitemap-orphan", Severity.WARNING, Need.SERVER)
def sitemap_orphan(site: Site) -> Iterator[SiteHit]:
    """A sitemap is in the build, but nothing leads a crawler to it.

    Neither robots.txt nor an index names it, and it holds URLs that the other sitemaps lack. If
    they are current, name it; if it is left over from an old build, delete it. Its pages are not
    checked.
    """
    if not site.orphans:
        return
    files = (file for peer in site.peers for file in peer.page_lists)
    known = {page_key(url) for file in files for url in file.urls}
    for file in page_lists(site.orphans):
        not_pages = file.fact(not_page_rows)
        others = [
            url
            for row, url in enumerate(file.urls)
            if page_key(url) not in known and row not in not_pages and not url.endswith(".xml")
        ]
        if not others:
            continue
        is_at_top = site.address and tail_of(site.address.base) == "/"
        where = "robots.txt or an index" if is_at_top else "a sitemap index"
        remedy = f"if those pages are current, name it in {where}; if it is left over, delete it"
        help = f"it alone lists {counted(len(others), 'URL')}, such as {min(others)}"
        hit = file_hit(
            "nothing leads a crawler to this sitemap, so its pages were not checked", help
        )
        yield SiteHit(file, hit, remedy=remedy)


@site_rule("sitemap-status", Severity.ERROR, Need.SERVER)
def sitemap_status(site: Site) -> Iterator[SiteHit]:
    """A sitemap is there, but the server sends it with an error status.

    Crawlers go by the status, so they never read it, though it looks right in a browser. Keep the
    sitemap, and have the server send it with status 200.

    Search Console: "Couldn't fetch", "HTTP error", "General HTTP error"
    """
    for file in site.files:
        if (status := file.source.status) >= 400 and not file.source.is_robots:
            title = f"sitemap is there, but it is sent with the error status {status}"
            effect = "crawlers go by the status, and do not read it"
            remedy = "keep the sitemap, and have the server send it with status 200"
            hit = file_hit(title)._replace(value=file.source.address)
            yield file.hit(hit, Cause(title, effect, remedy=remedy))


@site_rule("sitemap-redirect", Severity.NOTE, Need.SERVER)
def sitemap_redirect(site: Site) -> Iterator[SiteHit]:
    """A sitemap that robots.txt or an index names, or that you named, redirects.

    Google follows the redirect, but it costs a request and other engines need not. Name the
    address at its end.
    """
    addresses = {file.source.address for file in site.files}
    named = {child for file in site.files for child in file.children}
    for file in site.files:
        source = file.source
        if source.redirected_to and not source.is_robots and (file in named or source.is_target):
            hit = file_hit("sitemap is reached through a redirect")
            suggest = None if source.redirected_to in addresses else source.redirected_to
            yield file.hit(hit._replace(value=source.address, suggest=suggest))


@site_rule("sitemap-content-type", Severity.NOTE, Need.SERVER)
def sitemap_content_type(site: Site) -> Iterator[SiteHit]:
    """A sitemap is served as HTML.

    A browser shows it as run-on text, and a crawler that goes by the header takes it for a page.
    Caches and minifiers also treat it as one.

    Search Console: "Sitemap is HTML"
    """
    for file in site.files:
        if file.source.content_type == "text/html" and file.kind not in (Kind.ROBOTS, Kind.UNKNOWN):
            right = "text/plain" if file.kind is Kind.TEXT else "application/xml"
            yield file.hit(file_hit("sitemap is served as text/html", f"serve it as {right}"))


def stylesheet(sitemap: Sitemap) -> str | None:
    return next(iter(sitemap.column(STYLESHEET)), None)


@site_rule("sitemap-stylesheet", Severity.NOTE, Need.SERVER, file_facts=[stylesheet])
def sitemap_stylesheet(site: Site) -> Iterator[SiteHit]:
    """A browser cannot load the sitemap's stylesheet.

    Crawlers do not mind, but whoever opens the sitemap gets a blank page or an error, and takes it
    to be broken. An XSL stylesheet must lie on the sitemap's own origin.
    """
    for file in without_twins(site.files):
        href, source = file.fact(stylesheet), file.source
        address = source.redirected_to or source.address
        if not (href and address and site.file_visitor) or href.startswith(("#", "data:")):
            continue
        url = site.public_url(resolved(address, href))
        if origin_of(url).key != origin_of(address).key:
            fault = None if path_of(url).endswith(".css") else "is on another origin"
        else:
            request = Request(url, Want.MEDIA, may_be_private=not source.is_public)
            visit = site.file_visitor.visit_one(request)
            is_page = visit.is_alive and visit.page.is_catch_all
            fault = "does not exist" if visit.is_dead or is_page else None
        if fault:
            help = "crawlers do not mind, but a browser shows a blank page"
            yield file.hit(Hit(STYLESHEET, 0, f"stylesheet {fault}", help=help, once=True))
