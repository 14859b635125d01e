"""Listed pages that redirect."""

from collections.abc import Iterator

from sitemaplint.model.findings import Obstacle, Severity
from sitemaplint.rules.site import causes
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.listed import faulty_pages
from sitemaplint.rules.site.phrases import ALREADY_LISTED, how_it_ends, which_rule
from sitemaplint.site.diagnosis import Diagnosis, Redirect
from sitemaplint.site.files import SiteHit
from sitemaplint.site.replacements import Replacement, replacements
from sitemaplint.site.site import Site


@site_rule(
    "page-redirect",
    Severity.WARNING,
    Need.PAGES,
    remedy="serve the page at its listed URL, or drop its entry",
)
def page_redirect(site: Site) -> Iterator[SiteHit]:
    """A listed page redirects to another.

    After a permanent redirect, search engines index the page at the end, not this URL. List that
    page in its place.

    A temporary redirect often leads to a login or a language. Google then shows the listed URL with
    the other page's content, so there is no URL to suggest. Nor is there where several pages
    redirect to one. A fault of the page at the end is reported too, by its own rule.

    Search Console: "URLs not followed", "Page with redirect"

    Bad:  <meta http-equiv="refresh" content="0; url=/teapots/">
    Good: <meta http-equiv="refresh" content="300">
    """
    for page in faulty_pages(site):
        found, visit = page.diagnosis, page.visit
        if found.redirect in (None, Redirect.BROKEN):
            continue
        right = replacements(site).get(page.url)
        manner = " temporarily" if found.redirect is Redirect.TEMPORARY else ""
        shared = causes.catch_alls(site).get(page.url)
        where_to = None if shared or (right and right.suggestion) else f"to {visit.final_url}"
        yield page.hit(
            f"page redirects{manner} ({visit.hops[0].means})",
            suggest=right and right.suggestion,
            help=", ".join(filter(None, [where_to, which_rule(visit.hops[0].place)])) or None,
            cause=shared or causes.wrong_paths(site).get(page.url),
            obstacle=Obstacle.REDIRECT if found.obstacle is Obstacle.REDIRECT else None,
            remedy=_remedy(site, found, right),
        )


def _remedy(site: Site, found: Diagnosis, right: Replacement | None) -> str | None:
    if found.redirect is Redirect.TEMPORARY:
        return "if the page has moved for good, make the redirect permanent and list its new URL"
    if not right or right.suggestion:
        return None
    if right.is_listed:
        return ALREADY_LISTED
    folder, end = site.tour.folder, found.visit.final_url
    if found.redirect is Redirect.RESPELT and folder and not folder.is_served_everywhere(end):
        return "the possible hosts spell it differently, so name yours with --host"
    return "list the URL that it leads to, once that page can be indexed" if found.fault else None


@site_rule(
    "page-redirect-broken",
    Severity.ERROR,
    Need.PAGES,
    remedy="point the redirect at a live page, or drop its entry",
)
def page_redirect_broken(site: Site) -> Iterator[SiteHit]:
    """A listed page redirects in a loop, or to a page that does not exist.

    Neither a visitor nor a search engine ever arrives. Point the redirect at a live page, or take
    the URL out of the sitemap.

    Search Console: "Redirect error", "URLs not followed"

    Bad:  <meta http-equiv="refresh" content="0; url=/gone/">
    Good: <meta http-equiv="refresh" content="0; url=/teapots/">
    """
    for page in faulty_pages(site):
        if page.diagnosis.redirect is Redirect.BROKEN:
            hops, right = page.visit.hops[:4], replacements(site).get(page.url)
            yield page.hit(
                f"page {how_it_ends(site, page.diagnosis)}",
                suggest=right and right.suggestion,
                help="to " + ", then ".join(hop.target for hop in hops),
                severity=Severity.WARNING if page.visit.is_doubtful else None,
                cause=causes.wrong_paths(site).get(page.url),
                obstacle=Obstacle.BROKEN_REDIRECT,
            )
