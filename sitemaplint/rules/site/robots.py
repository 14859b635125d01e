"""Listed pages that the site keeps from search engines, by noindex or by robots.txt."""

import re
from collections.abc import Iterator

from sitemaplint.model.columns import Strings, join
from sitemaplint.model.findings import Cause, Hit, Obstacle, Severity, Topic, file_hit
from sitemaplint.rules.site import causes
from sitemaplint.rules.site.causes import real_pages
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.phrases import how_noindex
from sitemaplint.site.files import SiteFile, SiteHit, listed_urls, news_rows
from sitemaplint.site.site import Site
from sitemaplint.urls.identity import is_same_page
from sitemaplint.urls.origin import origin_of

_NEWS_CRAWLER = "googlebot-news"
_NEVER_INDEXED = r"/(?:search|404)(?:/|\.html)?$"
_ALL_BLOCKED = Cause(
    'robots.txt has "Disallow: /"',
    "search engines will not read these pages",
    remedy="remove that line from robots.txt, unless the site is meant to stay out of search",
)


@site_rule(
    "page-noindex", Severity.ERROR, Need.PAGES, file_facts=[news_rows], topic=Topic.EXCLUSION
)
def page_noindex(site: Site) -> Iterator[SiteHit]:
    """A listed page asks not to be indexed.

    Search engines obey the page, not the sitemap. Either the page is listed by mistake, or a
    setting for staging has reached production. Take the page out of the sitemap or, if it should be
    found, remove its noindex.

    A meta tag, an `X-Robots-Tag` header and a past `unavailable_after` count, for all crawlers or
    for the profile's; for a news entry, also for Googlebot-News. For a search page, which
    generators such as Sphinx list although it is meant to stay out, this is a warning.

    Search Console: "Submitted URL marked 'noindex'", "Excluded by 'noindex' tag",
    "URL marked 'noindex'"

    Bad:  <meta name="robots" content="noindex">
    Good: <meta name="robots" content="index, nofollow">
    """
    for page in real_pages(site):
        found, noindex = page.diagnosis, page.diagnosis.noindex
        may_be_news = page.visit.page.noindex and found.has_page and not found.fault
        if may_be_news and "googlebot" in site.crawlers and page.row in page.file.fact(news_rows):
            noindex = site.diagnoser.noindex_of(page.visit.page, _NEWS_CRAWLER)
        if noindex:
            mend = "extend the date" if noindex.since else "remove the noindex"
            remedy = f"{mend} if the page should be found; if not, drop its entry"
            if is_same_page(page.visit.url, site.home):
                remedy = f"{mend}, unless the site is meant to stay out of search"
            yield page.hit(
                f"page {how_noindex(noindex)}",
                remedy=remedy,
                severity=Severity.WARNING if re.search(_NEVER_INDEXED, page.url) else None,
                cause=causes.shared_faults(site).get(page.url),
                obstacle=Obstacle.NOINDEX,
            )


@site_rule(
    "page-blocked",
    Severity.ERROR,
    Need.ROBOTS,
    file_facts=[listed_urls, news_rows],
    remedy="if these should be found, narrow or remove that rule; if not, drop their entries",
)
def page_blocked(site: Site) -> Iterator[SiteHit]:
    """robots.txt keeps the search engine from a listed page or sitemap.

    The page cannot be read, so at best it appears without a description. Remove the rule, or take
    the page out of the sitemap.

    The rules for the profile's crawler apply: Googlebot's by default, and Googlebot-News's too for
    a news entry.

    Search Console: "Sitemap contains URLs which are blocked by robots.txt", "Couldn't fetch",
    "URL blocked by robots.txt", "Blocked by robots.txt", "Submitted URL blocked by robots.txt",
    "Indexed, though blocked by robots.txt"
    """
    if site.foreign_origin:
        return
    for file in site.page_lists + site.indexes:
        hits = _blocked_entries(site, file)
        yield from hits.values()
        # A child is reported in its index, and "Disallow: /" is one fault, not two.
        address = file.source.address
        pattern = address and not file.source.indexes and site.blocking_rule(address)
        if pattern and not (pattern == "/" and hits):
            yield file.hit(file_hit("the sitemap itself is blocked by robots.txt"))
    for page in real_pages(site):
        if page.diagnosis.fault is Obstacle.BLOCKED and not site.blocking_rule(page.visit.url):
            end = page.visit.final_url
            rule = f'"Disallow: {site.blocking_rule(end)}"'
            message = f"URL redirects to one that is blocked by {rule} in robots.txt"
            yield page.hit(message, help=f"it leads to {end}", obstacle=Obstacle.BLOCKED)


def _blocked_entries(site: Site, file: SiteFile) -> dict[int, SiteHit]:
    """Returns one hit for each blocked row, which names the first crawler that is kept out."""
    hits: dict[int, SiteHit] = {}
    for crawler in site.crawlers:
        hits = dict(_blocked(site, file, crawler)) | hits
    if "googlebot" in site.crawlers and (news := file.fact(news_rows)):
        hits = {row: hit for row, hit in _blocked(site, file, _NEWS_CRAWLER) if row in news} | hits
    return hits


def _blocked(site: Site, file: SiteFile, crawler: str) -> Iterator[tuple[int, SiteHit]]:
    whom = "" if crawler == "googlebot" else f" for {crawler}"
    obstacle = Obstacle.BLOCKED if file.lists_pages else None
    for origin, rows in site.origins_in(file):
        if not (robots := site.rules_for(origin.key, crawler)):
            continue
        tails = site.split_urls(file).tails.values
        for number, tail in robots.suspects(Strings(join([tails[row] for row in rows]))):
            if rule := robots.blocker(tail):
                message = f'URL is blocked{whom} by "Disallow: {rule.pattern[:200]}" in robots.txt'
                help = f"see {site.robots.known[robots.origin].name}:{rule.line}"
                hit = Hit("loc", rows[number], message, help=help)
                cause = _ALL_BLOCKED if rule.pattern == "/" else None
                yield hit.row, SiteHit(file, hit, cause, obstacle=obstacle)


@site_rule("robots-unchecked", Severity.WARNING, Need.ROBOTS, reports_unchecked=True)
def robots_unchecked(site: Site) -> Iterator[SiteHit]:
    """A live site's robots.txt could not be read, so blocked URLs were not looked for.

    When it answers with a server error or 429, Google stops crawling the site for 12 hours. Make
    sure that it opens, and check again.

    Search Console: "Robots.txt unreachable"
    """
    origins = (origin_of(file.source.address or "") for file in site.files)
    for robots in dict.fromkeys(site.robots_of(origin) for origin in origins if origin.key):
        if robots.trouble:
            yield site.anchor.hit(file_hit(f"could not check {robots.name}: {robots.trouble}"))
