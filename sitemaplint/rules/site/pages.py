"""Listed URLs that lead to no page, redirect, name another canonical, or could not be checked."""

from collections import Counter
from collections.abc import Iterator

from sitemaplint.model.findings import Cause, Hit, Obstacle, Severity, file_hit
from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.rules.not_pages import not_page_rows
from sitemaplint.rules.site import causes
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.phrases import by_rule, how_dead, how_kept_out, which_rule
from sitemaplint.site.diagnosis import Redirect, is_respelling, is_unreachable
from sitemaplint.site.files import SiteHit
from sitemaplint.site.replacements import canonical_targets, copies, differs_in_query, replacements
from sitemaplint.site.site import ListedPage, Site
from sitemaplint.site.tour import UNROUTED
from sitemaplint.urls.identity import is_same_page, request_key

_LEAST_FOR_A_HABIT = 3
_ONE_SPELLING = (
    "see which spelling the deployed site serves without a redirect, and use that in the sitemap "
    "and the canonicals"
)
_SEE_THE_LOG = "mend the error that the server's log shows, and keep the page in the sitemap"
_NEEDS_REWRITE = Cause(
    "the app's routes have no files, so they work only if the host rewrites them to index.html",
    "if it does not, they answer 404",
    remedy="add the host's rewrite rule, or name the host with --host so that it can be checked",
)


def _hit(
    site: Site,
    page: ListedPage,
    obstacle: Obstacle,
    message: str,
    help: str | None = None,
    severity: Severity | None = None,
    remedy: str | None = None,
) -> SiteHit:
    """Adds what is known of a faulty entry: its cause, and the URL to list or another way out."""
    found, right = page.diagnosis, replacements(site).get(page.url)
    cause = None
    if obstacle is (found.fault or found.obstacle):
        cause = causes.shared_faults(site).get(page.url)
    if right and right.is_listed:
        remedy = remedy or "drop the entry, since another entry has the same page"
    elif right and not right.is_proven and found.fault:
        remedy = remedy or "list the page's real URL once that can be indexed, or drop the entry"
    return page.hit(
        message,
        suggest=right and right.suggestion,
        help=help,
        severity=Severity.WARNING if page.visit.is_doubtful else severity,
        cause=cause or causes.wrong_paths(site).get(page.url),
        obstacle=obstacle if obstacle in (found.obstacle, found.fault) else None,
        remedy=remedy,
    )


@site_rule(
    "page-missing",
    Severity.ERROR,
    Need.PAGES,
    file_facts=[not_page_rows],
    remedy=causes.RESTORE_OR_DROP,
)
def page_missing(site: Site) -> Iterator[SiteHit]:
    """A listed page does not exist, or answers with an error.

    Search engines drop it, and visitors who follow an old link get an error. Restore the page,
    redirect it to its successor, or take it out of the sitemap.

    In a build folder, letter case counts as it does on the hosts. Where the page has a file and
    only the defaults of a host that we inferred keep this spelling from it, this is a warning.

    Search Console: "URLs not accessible", "Not found (404)", "Server error (5xx)",
    "Submitted URL not found (404)", "Blocked due to other 4xx issue",
    "URL blocked due to other 4xx issue", "Submitted URL has crawl issue"
    """
    for page in causes.real_pages(site):
        if page.visit.is_dead and not page.visit.hops:
            yield _missing(site, page)
    home = site.tour.visitor.known(site.home)
    if site.is_address and home.is_dead and home.status >= 500 and site.home not in site.diagnoses:
        message = f"the home page, which is not listed, answers HTTP {home.status}"
        yield site.url_hit(site.home, file_hit(message, severity=Severity.WARNING))


def _missing(site: Site, page: ListedPage) -> SiteHit:
    visit, right, folder = page.visit, replacements(site).get(page.url), site.tour.folder
    message, help = f"page {how_dead(site, visit._replace(place=None))}", None
    if causes.is_hidden(site, visit):
        message, help = f"page answers HTTP {visit.status}", which_rule(visit.place)
    elif right and is_same_page(visit.url, right.url) and folder and folder.hosting.label:
        message = f"page is not served under this spelling by {folder.hosting.label}"
    elif right and visit.url != right.url and visit.url.lower() == right.url.lower():
        help = "most hosts tell capitals from small letters"
    if right and not right.suggestion:
        found = site.diagnose([right.url])[right.url]
        help = f"it is at {right.url}"
        help += f", which {how_kept_out(site, found)}" if found.obstacle else ""
    if visit.status >= 500:
        return _hit(site, page, Obstacle.SERVER_ERROR, message, help, remedy=_SEE_THE_LOG)
    return _hit(site, page, Obstacle.MISSING, message, help)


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
    for page in causes.real_pages(site):
        if page.diagnosis.redirect not in (None, Redirect.BROKEN):
            yield _redirected(site, page)


def _redirected(site: Site, page: ListedPage) -> SiteHit:
    kind, first, end = page.diagnosis.redirect, page.visit.hops[0], page.visit.final_url
    message, remedy, folder = f"page redirects ({first.means})", None, site.tour.folder
    if kind is Redirect.TEMPORARY:
        message = f"page redirects temporarily ({first.means})"
        remedy = "if the page has moved for good, make the redirect permanent and list its new URL"
    elif kind is Redirect.RESPELT and folder and not folder.is_served_everywhere(end):
        remedy = "the possible hosts spell it differently, so name yours with --host"
    right = replacements(site).get(page.url)
    is_told = page.url in causes.shared_faults(site) and kind is Redirect.CATCH_ALL
    where_to = None if is_told or (right and right.suggestion) else f"to {end}"
    help = ", ".join(filter(None, [where_to, which_rule(first.place)])) or None
    return _hit(site, page, Obstacle.REDIRECT, message, help, remedy=remedy)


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
    for page in causes.real_pages(site):
        if page.diagnosis.redirect is Redirect.BROKEN:
            message = f"page {how_kept_out(site, page.diagnosis)}"
            help = "to " + ", then ".join(hop.target for hop in page.visit.hops[:4])
            yield _hit(site, page, Obstacle.BROKEN_REDIRECT, message, help)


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
    pages = [page for page in causes.real_pages(site) if page.diagnosis.canonical]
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
    canonical, right = page.diagnosis.canonical, replacements(site).get(page.url)
    if right and right.is_proven and page.url in copies(site):
        message = "page's canonical names another URL with the same text"
        help = None if right.suggestion else _it_is(page, canonical)
        instead = (
            "drop the entry, since that URL is listed too" if help else "list that URL instead"
        )
        either = f"{instead}; or, if both should be found, correct the canonical"
        return _hit(site, page, Obstacle.CANONICAL, message, help, remedy=either)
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
    named = canonical_targets(site)[page.diagnosis.canonical]
    message, help = "page's canonical spells its URL differently", _it_is(page, named.url)
    if named.redirect or (named.obstacle and not named.indexed_as):
        message += f", in a way that {'redirects' if named.redirect else how_kept_out(site, named)}"
        remedy = "write the canonical as the site serves the page"
        return page.hit(message, help=help, severity=severity, remedy=remedy)
    right = replacements(site).get(page.url)
    if right and right.suggestion:
        return _hit(site, page, Obstacle.CANONICAL, message, severity=severity)
    way_out = None if right and right.is_listed else _ONE_SPELLING
    return _hit(site, page, Obstacle.CANONICAL, message, help, severity, way_out)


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
    for page in causes.real_pages(site):
        canonicals = page.visit.page.canonicals
        differ = len(canonicals) > 1 and len(set(map(request_key, canonicals))) > 1
        if differ and page.diagnosis.has_page:
            yield page.hit("page has canonicals that differ", help=_it_is(page, *canonicals[:3]))


@site_rule(
    "page-soft-404",
    Severity.WARNING,
    Need.PAGES,
    remedy="restore the page, or make it answer 404 and drop its entry",
)
def page_soft_404(site: Site) -> Iterator[SiteHit]:
    """A listed page answers with success, but there is nothing there.

    Search engines see an empty or "not found" page and leave it out. Restore the page, or make it
    answer 404 and take it out of the sitemap.

    That is a page with no text, media or script; one whose title or whole text says no more than
    "not found"; one that PHP or WordPress breaks off with a fatal error; the page that a made-up
    URL gets too; or one text, such as "Coming soon", for most of the listed pages.

    Search Console: "Soft 404", "Submitted URL seems to be a Soft 404",
    "Page indexed without content"

    Bad:  <title>404 - Page not found</title>
    Good: <title>How to fix 404 errors</title>
    """
    for page in causes.real_pages(site):
        if page.diagnosis.fault is Obstacle.SOFT_404:
            message, remedy = _emptiness(site, page)
            yield page.hit(message, obstacle=Obstacle.SOFT_404, remedy=remedy)


def _emptiness(site: Site, page: ListedPage) -> tuple[str, str | None]:
    """Says what shows that there is no page, and gives any remedy other than the usual one."""
    facts, place = page.visit.page, page.visit.place
    if facts.says_not_found:
        return 'page answers 200, but says "not found"', None
    if facts.has_fatal_error:
        return "page breaks off, as after a fatal error", _SEE_THE_LOG
    if facts.is_catch_all:
        is_hidden = place and site.folder and site.folder.file_of(page.visit.url)
        remedy = "change that rule, which hides the page's own file" if is_hidden else None
        return f"page is the one that the site shows for any unknown URL{by_rule(place)}", remedy
    if facts.is_empty:
        remedy = "look for a failed template or a tag that is not closed; or else drop its entry"
        return "page has no text, media or script", remedy
    titled = f', titled "{facts.title}"' if facts.title else ""
    remedy = "serve each page's own content; a maintenance page should answer 503"
    return f"page has the same text as most others{titled}", remedy


@site_rule("page-unchecked", Severity.WARNING, Need.PAGES, reports_unchecked=True)
def page_unchecked(site: Site) -> Iterator[SiteHit]:
    """A listed page could not be checked, which does not mean that it is broken.

    The site refused us or was too slow, or only a running server can answer for the page. Search
    engines may meet the same, so open a few of these pages, and check again.

    Where a server or a script decides what a URL gets, this is a note. So it is for an alternate
    or a link. If the sample that a site's address gets by default is refused, it is one warning.

    Search Console: "Blocked due to unauthorized request (401)",
    "Blocked due to access forbidden (403)", "Submitted URL returns unauthorized request (401)",
    "Submitted URL returned 403"
    """
    tour = site.tour
    if tour.has_no_pages and site.page_lists:
        message = "pages were not checked: the folder holds none of them and no home page"
        help = "lint the built folder, or start the server and lint its address"
        yield site.page_lists[0].hit(file_hit(message, help, Severity.NOTE))
    unchecked = (each.unchecked for each in site.diagnoses.values())
    refusals = Counter(each.reason for each in unchecked if each and each.why is Why.REFUSED)
    if not tour.plan.is_asked_for and refusals.total() > len(site.diagnoses) / 2:
        share = f"{refusals.total():,} of {len(site.diagnoses):,} sampled pages"
        message = f"{share} were not checked: {refusals.most_common(1)[0][0]}"
        help = (
            "if the site turns us away, let us in with --header; --no-check-urls asks for no page"
        )
        yield site.anchor.hit(file_hit(message, help))
        return
    for page in site.pages:
        if (own := page.diagnosis.unchecked) and own.why is not Why.SKIPPED:
            yield _unchecked(page, own)
    for url, message in tour.not_checked.items():
        yield site.url_hit(url, file_hit(message, severity=Severity.NOTE))


def _unchecked(page: ListedPage, unchecked: Unchecked) -> SiteHit:
    visit = page.visit
    message = f"page was not checked: {unchecked.reason}{by_rule(visit.place)}"
    if unchecked.why is Why.DYNAMIC:
        cause = _NEEDS_REWRITE if unchecked == UNROUTED else None
        return page.hit(message, severity=Severity.NOTE, cause=cause)
    if not is_respelling(visit.url, visit.final_url):
        return page.hit(message, help=f"it redirects to {visit.final_url}")
    return page.hit(message, help="--rate sets a slower pace" if visit.status == 429 else None)


@site_rule("host-no-rewrite", Severity.WARNING, Need.PAGES)
def host_no_rewrite(site: Site) -> Iterator[SiteHit]:
    """A single-page app's routes are listed, and nothing shows that the host serves them.

    Unless the host is set up for it, whoever opens one of these addresses directly gets "not
    found". Add the host's rewrite rule, or build a file for each route.
    """
    if routes := [page for page in site.pages if page.diagnosis.unchecked == UNROUTED]:
        hit = Hit("loc", routes[0].row, _NEEDS_REWRITE.title, once=True)
        yield routes[0].file.hit(hit, _NEEDS_REWRITE)
