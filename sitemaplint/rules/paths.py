"""Paths, queries and fragments that no real page has, or that a sitemap should leave out."""

import re
from collections.abc import Iterator

from sitemaplint.model.findings import Hit, Severity, Topic
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.urls.column import Urls, origin_faults
from sitemaplint.urls.identity import (
    DOUBLED_SLASH,
    path_of,
    without_dot_segments,
    without_doubled_slashes,
)
from sitemaplint.urls.origin import ROUTE_PLACEHOLDER, Flaw, split_url, tail_of

_PLAYERS = ("video:content_loc", "video:player_loc")  # they take options in query and fragment
# These have pages about `null`, `undefined` and `:hover`.
_REFERENCE_WORKS = r"(?i)/(?:wiki|glossary|css|javascript|reference)/"
_MANUALS = r"(?i)/(?:docs?|man\w*|commands?|builtins?|keywords?|words?|dictionary|tags?)/"
_TRACKING = (
    r"(?:utm_[a-z_]+|(?:g|d|y|fb|ms|tt|tw)clk?id|[gw]braid|mc_[ce]id|_gl|_ga|igshid|srsltid)=[^&#]*"
)
_SESSION = (
    r"(?:(?:phpsessid|jsessionid|aspsessionid\w{0,20}|oscsid|zenid|cfid|cftoken)=[^&#?;/]*"
    r"|sid=[-\w]{16,}|(?:session_?id|sessid)=(?=[0-9]{0,200}[a-z])(?=[a-z]{0,200}[0-9])\w{6,})"
)


@rule("loc-placeholder", Severity.ERROR)
def loc_placeholder(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL holds `None`, `undefined`, `[object Object]` or an unfilled placeholder.

    Crawlers are sent to a page that does not exist, and miss the ones that were meant: a variable
    was empty, or a route was listed in place of its pages. Where a real page could have the name,
    as with `/docs/null`, this is a warning.

    Search Console: "Invalid URL", "URLs not accessible"

    Bad:  <loc>https://acme.net/blog/[slug]</loc>
    Good: <loc>https://acme.net/blog/green-tea</loc>
    """
    help = "if all URLs are like this, set the site's address in its settings"
    yield from origin_faults(sitemap.urls, Flaw.PLACEHOLDER, help)
    words = (
        r"(?<=/)(?:undefined|null|None|NaN)(?=[/?#]|\.\w{2,4}$|$)|(?<==)undefined(?=&|$)"
        r"|(?<=[-/]):[a-z]\w*+(?=[/?#(]|-:|\.html|$)|(?<=/)\*{1,2}(?=[/?#(]|$)"
        r"|(?<=/)false(?=[/?#]|$)"
    )
    needles = ("undefined", "null", "None", "NaN", "/false", "/:", "-:", "/*")
    for urls in sitemap.urls:
        certain = set()
        for row, _, match in urls.find(ROUTE_PLACEHOLDER, *"[{<", "%5", "%7", "%/"):
            certain.add(row)
            is_object = "object" in match[0]
            what = '"[object Object]"' if is_object else "a placeholder that was not filled in"
            # The page that documents an API's route may be named after it.
            severity = Severity.WARNING if match[0].upper().endswith("%7D") else None
            yield urls.hit(row, f"URL holds {what}", match.span(), severity=severity)
        suspects = list(urls.find(words, *needles))
        has_true = suspects and re.search(r"/true[/?#\0]", urls.tails.joined)
        for row, url, match in suspects:
            if row in certain or re.search(_REFERENCE_WORKS, url[: match.start()]):
                continue
            if match[0] == "false" and (has_true or not _is_missing_value(url, match)):
                continue
            is_word = match[0].isalpha()
            what = f'"{match[0]}" where a value is missing' if is_word else "a route's pattern"
            yield urls.hit(row, f"URL holds {what}", match.span(), severity=Severity.WARNING)


def _is_missing_value(url: str, false: re.Match[str]) -> bool:
    """A manual has a page on `false`, and an image service takes it as one of its options."""
    before, after = tail_of(url[: false.start()]), path_of(url[false.end() :])
    is_at_an_end = before == "/" or after in ("", "/")
    return is_at_an_end and not re.search(_MANUALS, before)


@rule("loc-double-slash", Severity.WARNING, topic=Topic.SITE_URL)
def loc_double_slash(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's path has two slashes in a row.

    A site URL that ends in a slash was joined to a path that starts with one. Search engines take
    the result for another page.

    Bad:  <loc>https://acme.net//teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    for urls in sitemap.urls:
        for row, url, match in urls.find(DOUBLED_SLASH, "//"):
            if match.start() < len(path_of(url)):
                better = without_doubled_slashes(url)
                yield urls.hit(row, "path has a doubled slash", match.span(), suggest=better)


@rule("loc-dot-segment", Severity.WARNING)
def loc_dot_segment(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's path has a `.` or `..` segment.

    A file path was used as it stood. The crawler resolves it, so the URL is not the canonical one.

    Bad:  <loc>https://acme.net/./teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    for urls in sitemap.urls:
        for row, url, match in urls.find(r"(?<=/)\.\.?(?=[/?#]|$)", "/."):
            origin, tail = split_url(url)
            if match.start() < len(path_of(url)) and not origin.fault:
                better = origin.text + without_dot_segments(tail)
                yield urls.hit(row, 'path has a "." or ".." segment', match.span(), suggest=better)


@rule(
    "loc-fragment",
    Severity.WARNING,
    remedy="list a URL that reaches the page without one; a # in a name is written %23",
)
def loc_fragment(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL has a #fragment.

    A browser keeps the fragment to itself, so the crawler fetches the same page as without it.

    Bad:  <loc>https://acme.net/guide#install</loc>
    Good: <loc>https://acme.net/guide</loc>
    """
    for urls in _crawled(sitemap):
        for row, url, match in urls.find(r"#(?<!&#)(?<! #)", "#"):
            start = match.start()
            # An app's route lives in the fragment, so the URL without it is another page.
            page = None if url.startswith(("/", "!"), start + 1) else url[:start]
            yield urls.hit(row, "URL has a fragment", (start, None), suggest=page)


@rule("loc-tracking-parameter", Severity.WARNING)
def loc_tracking_parameter(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL has a campaign or click parameter.

    It is not the page's canonical URL, and visits from search would be counted for the campaign.

    Bad:  <loc>https://acme.net/tea?utm_source=newsletter</loc>
    Good: <loc>https://acme.net/tea</loc>
    """
    needles = ("utm_", "clid=", "clkid=", "braid=", "mc_", "_gl=", "_ga=", "igshid=", "srsltid=")
    for urls in _crawled(sitemap):
        for row, url, match in urls.find(f"[?&]({_TRACKING})", *needles):
            if "#" not in url[: match.start()]:
                better = _without(_TRACKING, url)
                yield urls.hit(row, "URL has a tracking parameter", match.span(1), suggest=better)


@rule("loc-session-parameter", Severity.WARNING)
def loc_session_parameter(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL has a session ID.

    Each run then lists new URLs for the same pages, and publishes a session.

    Bad:  <loc>https://acme.net/tea?PHPSESSID=8f3a61c2</loc>
    Good: <loc>https://acme.net/tea</loc>
    """
    for urls in _crawled(sitemap):
        for row, url, match in urls.find(f"(?i)[?&;]({_SESSION})", "="):
            if "#" not in url[: match.start()]:
                better = _without(_SESSION, re.sub(f"(?i);{_SESSION}", "", url))
                yield urls.hit(row, "URL has a session ID", match.span(1), suggest=better)


def _crawled(sitemap: Sitemap) -> list[Urls]:
    return [urls for urls in sitemap.urls if urls.field not in _PLAYERS]


def _without(parameter: str, url: str) -> str:
    rest, hash_mark, fragment = url.partition("#")
    page, _, query = rest.partition("?")
    kept = "&".join(part for part in query.split("&") if not re.match(parameter, part, re.I))
    return page + (f"?{kept}" if kept else "") + hash_mark + fragment
