"""Listed URLs that are no pages, going by their names alone."""

import re
from collections.abc import Iterator

from sitemaplint.model.findings import Hit, Severity, Topic
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.urls.identity import path_of, rooted, shared_folder
from sitemaplint.urls.origin import tail_of

_SITEMAP_NAME = r"/((?=[^/?#\n]*sitemap)[^/?#\n]++)(?:(?<=\.xml)|(?<=\.xml\.gz))/?(?=[?#]|$)"
_ENDING = r"(?:\.html?|\.php|/|/index\.html)?"
_DROP_IT = "drop its entry"
_LOCALE = r"(?:[a-z]{2}(?:-[A-Za-z]{2,4})?/)?"
_CODE = r"\.(?:css|m?js)"
_USUAL_CODE = rf"(?:main|app|bundle|styles?|scripts?|custom|site){_CODE}"
_ERROR_PAGE = "the site's error page"

# By what it is, how a path ends after a slash. A script's ending alone proves nothing, since
# /docs/next.js and /normalize.css may be pages.
_ANYWHERE = {
    "a search engine's ownership token": (
        r"(?:google[0-9a-f]{16}|yandex_[0-9a-f]{16}|naver[0-9a-f]{32}"
        rf"|baidu_verify_(?:code(?:va)?-)?[0-9A-Za-z]{{10}}|BingSiteAuth\.xml){_ENDING}"
    ),
    "an icon": r"(?:favicon|apple(?:-touch)?-icon)(?:-?[0-9x]{1,9})?\.(?:png|svg)",
    "a stylesheet or script": (
        rf"(?:assets|static|_next|_nuxt|_astro|wp-content)/[^?#\n]{{1,200}}{_CODE}"
        rf"|(?:css|js|styles|scripts)/{_USUAL_CODE}|[-.\w]{{1,80}}\.min{_CODE}"
    ),
}
# Deeper in a site, a page about the thing may have its name.
_ONLY_AT_TOP = {
    _ERROR_PAGE: rf"(?:404|500|_?not-found|dev-404-page|_error){_ENDING}$",
    "an app's fallback page": r"200\.html",
    "an icon": r"(?:favicon|icon[0-9]?)\.(?:ico|png|svg)",
    "robots.txt": r"robots\.txt/?",
    "a manifest": r"manifest\.json|\w+\.webmanifest",
    "a service worker": r"(?:sw|service-?[Ww]orker)\.js",
    "a stylesheet or script": _USUAL_CODE,
}
_ANY_NAME = rf"/(?:{'|'.join([*_ANYWHERE.values(), *_ONLY_AT_TOP.values()])})(?=\?|$)"
# Every such name holds one of these.
_NEEDLES = (
    *("/404", "/500", "/_", "/not-found", "/dev-404", "/200.html", "/robots.txt", "manifest"),
    *("/google", "/yandex_", "/naver", "/baidu_verify", "/BingSiteAuth"),
    *(".ico", ".png", ".svg", ".css", ".js", ".mjs"),
)


@rule("loc-error-page", Severity.WARNING, topic=Topic.EXCLUSION, remedy=_DROP_IT)
def loc_error_page(sitemap: Sitemap) -> Iterator[Hit]:
    """The site's own error page is listed.

    Search engines report it as a soft 404, or show it to searchers. A page that merely has the
    number 404 among others, or lies deeper in the site, is left alone.

    Bad:  <loc>https://acme.net/404.html</loc>
    Good: <loc>https://acme.net/stores/leeds/404/</loc>
    """
    return (hit for what, hit in _listed(sitemap) if what == _ERROR_PAGE)


@rule("loc-not-page", Severity.WARNING, topic=Topic.EXCLUSION, remedy=_DROP_IT)
def loc_not_page(sitemap: Sitemap) -> Iterator[Hit]:
    """A file that is no page is listed, such as an icon, a script or an ownership token.

    Nobody should reach it from a search, and Search Console will count it as not indexed. The
    program that writes the sitemap must be told to leave it out.

    We go by the name alone, so a name that a page could have, such as `/docs/next.js`, passes.

    Bad:  <loc>https://acme.net/google0a1b2c3d4e5f6a7b.html</loc>
    Good: <loc>https://acme.net/google-ads.html</loc>
    """
    return (hit for what, hit in _listed(sitemap) if what != _ERROR_PAGE)


@rule("sitemap-lists-sitemaps", Severity.WARNING)
def sitemap_lists_sitemaps(sitemap: Sitemap) -> Iterator[Hit]:
    """An entry of a `<urlset>` is itself a sitemap, going by its name.

    A crawler takes it for a page, and never reads the URLs in it. Sitemaps belong in robots.txt or
    in a sitemap index. Sometimes the page is meant, and `sitemap.xml` was added to it by mistake.

    Bad:  <url><loc>https://acme.net/sitemap-pages.xml</loc></url>
    Good: <sitemap><loc>https://acme.net/sitemap-pages.xml</loc></sitemap>
    """
    if sitemap.kind is not Kind.URLSET:
        return
    suspects = sitemap.loc_urls.find(_SITEMAP_NAME, ".xml")
    found = [(row, url, name) for row, url, name in suspects if "?" not in url[: name.start()]]
    names = {name[1] for _, _, name in found}
    own_name = path_of(sitemap.source.name).rpartition("/")[2]
    # As an index, the file would lose any page that it lists, also under such a name.
    is_index = len(found) == len(sitemap.locs) and names.isdisjoint({"sitemap.xml", own_name})
    for row, url, name in found:
        if is_index:
            help = "write <sitemapindex> for <urlset>, and <sitemap> for <url>"
        elif name[1] == "sitemap.xml" and tail_of(url[: name.start(1)]) != "/":
            help = 'if the page is meant, leave "sitemap.xml" off; name a real one in robots.txt'
        else:
            help = "remove the entry, and make sure that robots.txt or an index names that sitemap"
        yield Hit("loc", row, "URL is a sitemap, not a page", start=name.start(1), help=help)


def not_page_rows(sitemap: Sitemap) -> set[int]:
    """The rows of `<loc>` that are an error page or some other thing that is no page."""
    return {hit.row for _, hit in _listed(sitemap)}


def is_not_page(path: str) -> bool:
    """Whether a path from the site's root names an error page, or something that is no page."""
    path = rooted(path_of(path))
    return bool(re.search(_ANY_NAME, path) and _name_in(path, f"/{_LOCALE}"))


def _name_in(tail: str, top: str) -> tuple[str, int] | None:
    """What the path's name stands for, and where it starts. `top` matches the top folders."""
    for folder, names in (("[^?]*?/", _ANYWHERE), (top, _ONLY_AT_TOP)):
        for what, name in names.items():
            if found := re.match(rf"{folder}({name})(?=\?|$)", tail):
                return what, found.start(1)
    return None


def _listed(sitemap: Sitemap) -> Iterator[tuple[str, Hit]]:
    urls = sitemap.loc_urls
    suspects = list(urls.find(_ANY_NAME, *_NEEDLES))
    if not suspects or sitemap.kind is Kind.INDEX:
        return
    root = shared_folder(sitemap.locs.values)
    has_home = urls.tails.holds(f"\0{root}\0") or urls.tails.holds(f"\0{root}index.html\0")
    top = rf"(?:/|{re.escape(root if has_home else '/')}){_LOCALE}"
    other_number = rf"\0({top})(?!40[134]|50[03]|200\.html)[0-9]{{1,3}}(?:/|\.\w+)?(?=\0)"
    numbered_folders = set(re.findall(other_number, urls.tails.joined))
    for row, url, _ in suspects:
        tail = tail_of(url)
        if found := _name_in(tail, top):
            what, start = found
            if not (tail[start].isdigit() and tail[:start] in numbered_folders):
                yield what, Hit("loc", row, f"URL is {what}", start=len(url) - len(tail) + start)
