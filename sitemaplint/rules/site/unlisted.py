"""Indexable pages that no sitemap lists."""

from collections.abc import Iterator

from sitemaplint.model.findings import Cause, Obstacle, Severity, file_hit
from sitemaplint.rules.not_pages import is_not_page
from sitemaplint.rules.site import causes
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.site import unlisted
from sitemaplint.site.diagnosis import Diagnosis
from sitemaplint.site.files import SiteHit
from sitemaplint.site.replacements import replacements
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.site.survey import drawn
from sitemaplint.site.tour import FEW
from sitemaplint.urls.identity import request_key, static_page_key, tail_below
from sitemaplint.urls.origin import origin_of

_LEAST_FOR_A_WARNING = 5
_OMISSIONS = Cause(
    "most of the pages that the home page links to are in no sitemap",
    "search engines will find them late, and learn nothing of their changes",
    remedy="find out why the sitemap leaves them out, and list them",
)


@site_rule("page-unlisted", Severity.NOTE, Need.PAGES)
def page_unlisted(site: Site) -> Iterator[SiteHit]:
    """A page can be indexed, but no sitemap lists it.

    Search engines find it later, or only if something links to it. List it, or mark it `noindex`
    if it is not meant to be found.

    Such pages are sought among the files of a build folder, and behind a served site's links: up to
    twenty of the home page's, or all under `--crawl`. Pagination, date archives, feeds, error
    pages, and pages that cannot be indexed do not count.

    Where most of the home page's links, and at least five, lead to such pages, there is a warning.
    """
    tour = site.tour
    if not site.diagnoses or not _has_all_sitemaps(site):
        return
    if tour.is_sample and causes.wrong_paths(site):
        return  # the pages that were not drawn may be listed under the wrong path too
    anchor = min(site.page_lists, key=lambda file: file.path)
    links = _home_links(site)
    suspects = [url for url in links if url not in site.diagnoses and not _is_accounted(site, url)]
    share_tried = 1.0
    if tour.folder:
        found = site.diagnose([*suspects, *unlisted.unlisted_files(site)])
    elif tour.plan.crawls:
        found, is_cut_short = unlisted.crawl(site)
        if is_cut_short:
            limit = f"{unlisted.MAX_PAGES:,} unlisted URLs, or {unlisted.MAX_DEPTH} links deep"
            yield anchor.hit(file_hit(f"the crawl stopped at its limit of {limit}"))
    else:
        found = unlisted.followed(site, drawn(suspects, FEW))
        share_tried = FEW / max(FEW, len(suspects))
    omitted = {each.url: url for each in found.values() if (url := _omitted_url(site, each))}
    from_home = len(omitted.keys() & set(suspects))
    cause = None
    if from_home >= _LEAST_FOR_A_WARNING and from_home / share_tried > len(links) / 2:
        cause = _OMISSIONS
        yield anchor.hit(file_hit(cause.title, severity=Severity.WARNING), cause)
    message = f"page is {'built' if tour.folder else 'linked'} but not listed"
    for url in {static_page_key(url): url for url in sorted(omitted.values())}.values():
        yield SiteHit(anchor, file_hit(message)._replace(value=url), cause, url=url)


def _home_links(site: Site) -> list[str]:
    """Returns one link for each other page that the home page links to and that needs an entry."""
    own = (url for url in unlisted.own_links(site, site.tour.home_links) if url != site.home)
    return list({static_page_key(url): url for url in own if _needs_an_entry(site, url)}.values())


def _has_all_sitemaps(site: Site) -> bool:
    """Whether no page can be listed in a sitemap that we have not read."""
    if any(file.is_partial for file in site.files):
        return False
    if site.folder or site.is_address or site.tour.plan.crawls:
        return True
    named = site.robots_of(origin_of(site.home)).sitemaps if site.server else []
    read = {request_key(file.source.address or "") for file in site.files}
    return bool(named) and all(request_key(site.public_url(url)) in read for url in named)


def _needs_an_entry(site: Site, url: str) -> bool:
    return not (unlisted.is_archive(url) or is_not_page(tail_below(url, site.home) or ""))


@once_per_site
def _keys_with_findings(site: Site) -> set[str]:
    """Where listed URLs lead or were meant to, since that fault has its own finding."""
    ends = [each.visit.final_url for each in site.diagnoses.values() if each.redirect]
    return set(map(static_page_key, [*ends, *(it.url for it in replacements(site).values())]))


def _is_accounted(site: Site, url: str) -> bool:
    return unlisted.is_listed(site, url) or static_page_key(url) in _keys_with_findings(site)


def _omitted_url(site: Site, found: Diagnosis) -> str | None:
    """The URL under which its page should be listed, if it should be and is not."""
    page = found.visit.page
    if found.fault or not found.has_page or not page.is_document or page.is_shell:
        return None
    if found.obstacle is Obstacle.BLOCKED or not unlisted.may_crawl(site, found.visit.final_url):
        return None
    url = (found.indexed_as or found.visit.final_url).partition("#")[0]
    return url if _needs_an_entry(site, url) and not _is_accounted(site, url) else None
