"""Listed pages whose canonical is another URL."""

from collections.abc import Iterator

from sitemaplint.model.findings import Obstacle, Severity
from sitemaplint.rules.site import causes
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.listed import real_pages
from sitemaplint.rules.site.pages import page_hit
from sitemaplint.rules.site.phrases import by_rule, how_kept_out
from sitemaplint.site.diagnosis import is_respelling, is_unreachable
from sitemaplint.site.files import SiteHit
from sitemaplint.site.replacements import canonical_targets, copies, differs_in_query, replacements
from sitemaplint.site.site import ListedPage, Site
from sitemaplint.urls.identity import request_key

_LEAST_FOR_A_HABIT = 3
_ONE_SPELLING = (
    "see which spelling the deployed site serves without a redirect, and use that in the sitemap "
    "and the canonicals"
)


@site_rule(
    "page-canonical",
    Severity.WARNING,
    Need.PAGES,
    remedy="give the page its own URL as its canonical; but if it is an old copy or a draft, drop "
    "its entry",
)
def page_canonical(site: Site) -> Iterator[SiteHit]:
    """A listed page names another URL as its canonical one.

    A canonical tag tells search engines which address to show for a page, so they index that one
    and not this. List that address or, if this page should be found in its own right, correct its
    tag.

    It is an error where the pages' template is at fault: a canonical on a local or placeholder
    host, or most pages naming one URL or the first page of their language or section. Where one or
    two only spell their own URL differently, as `/tea`, `/tea/` and `/tea.html` do, it is a note.
    The other URL is suggested only if it is such a spelling, or has the same title and text.

    Search Console: "Alternate page with proper canonical tag",
    "Duplicate, submitted URL not selected as canonical"

    Bad:  <link rel="canonical" href="https://acme.net/teapots/">
    Good: <link rel="canonical" href="https://acme.net/">
    """
    pages = [page for page in real_pages(site) if page.diagnosis.canonical]
    respelt = {page.url for page in pages if not page.diagnosis.fault}
    severity = None if len(respelt) >= _LEAST_FOR_A_HABIT else Severity.NOTE
    for page in pages:
        if page.diagnosis.fault:
            yield _names_another_page(site, page)
        else:
            yield _respelt(site, page, severity)


def _it_is(page: ListedPage, *canonicals: str) -> str:
    """Names a header that gives the page a canonical, since no template will show that."""
    header = page.visit.page.canonical_header
    source = f"; see the Link header{by_rule(header.place)}" if header else ""
    return f"{'it is' if len(canonicals) == 1 else 'they are'} {' and '.join(canonicals)}{source}"


def _names_another_page(site: Site, page: ListedPage) -> SiteHit:
    canonical, right = page.diagnosis.canonical or "", replacements(site).get(page.url)
    if right and right.is_proven and page.url in copies(site):
        message = "page's canonical names another URL with the same text"
        help = None if right.suggestion else _it_is(page, canonical)
        instead = "drop the entry, since another has it" if help else "list that URL instead"
        either = f"{instead}; or, if both should be found, correct the canonical"
        return page_hit(site, page, Obstacle.CANONICAL, message, help, remedy=either)
    named, cause = canonical_targets(site).get(canonical), causes.shared_faults(site).get(page.url)
    what, severity, remedy = "names another page", None, None
    if is_unreachable(canonical, page.visit.url):
        what, severity = "is on a local or placeholder host", Severity.ERROR
    elif differs_in_query(page.diagnosis):
        what, remedy = "has another query string, or none", causes.BY_QUERY
    elif named and named.redirect and is_respelling(named.visit.final_url, page.visit.final_url):
        what = "names a URL that redirects back to it"
    elif named and named.obstacle and not named.indexed_as:
        what = f"names a page that {how_kept_out(site, named)}"
    return page.hit(
        f"page's canonical {what}",
        help=None if cause and not page.visit.page.canonical_header else _it_is(page, canonical),
        severity=severity,
        cause=cause,
        obstacle=Obstacle.CANONICAL,
        remedy=remedy,
    )


def _respelt(site: Site, page: ListedPage, severity: Severity | None) -> SiteHit:
    named = canonical_targets(site)[page.diagnosis.canonical or ""]
    message, help = "page's canonical spells its URL differently", _it_is(page, named.url)
    if named.redirect or (named.obstacle and not named.indexed_as):
        message += f", in a way that {'redirects' if named.redirect else how_kept_out(site, named)}"
        remedy = "write the canonical as the site serves the page"
        return page.hit(message, help=help, severity=severity, remedy=remedy)
    right = replacements(site).get(page.url)
    if right and right.suggestion:
        return page_hit(site, page, Obstacle.CANONICAL, message, severity=severity)
    way_out = None if right and right.is_listed else _ONE_SPELLING
    return page_hit(site, page, Obstacle.CANONICAL, message, help, severity, way_out)


@site_rule(
    "page-canonical-conflict",
    Severity.WARNING,
    Need.PAGES,
    remedy="keep only the one that is the page's own URL",
)
def page_canonical_conflict(site: Site) -> Iterator[SiteHit]:
    """A listed page has several canonicals that differ.

    Search engines then ignore them all and choose for themselves. Usually a theme and a plug-in
    each write one. Keep one.

    Search Console says the same of copies that have no canonical at all. We do not ask for one, but
    where several URLs show one page, give each the same canonical and list only that.

    Search Console: "Duplicate without user-selected canonical",
    "Duplicate, Google chose different canonical than user"

    Bad:  <link rel="canonical" href="/"><link rel="canonical" href="/teapots/">
    Good: <link rel="canonical" href="/"><link rel="canonical" href="https://acme.net/">
    """
    for page in real_pages(site):
        canonicals = page.visit.page.canonicals
        differ = len(canonicals) > 1 and len(set(map(request_key, canonicals))) > 1
        if differ and page.diagnosis.has_page:
            yield page.hit("page has canonicals that differ", help=_it_is(page, *canonicals[:3]))
