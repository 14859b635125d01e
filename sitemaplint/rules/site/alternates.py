"""The language versions that entries name, against the pages themselves."""

from collections.abc import Iterator, Sequence
from sys import intern
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity, grouped
from sitemaplint.read.sitemap import HREFLANG, HREFLANG_HREF, Sitemap
from sitemaplint.rules.site.causes import real_pages, shared_faults, wrong_paths
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.phrases import how_kept_out
from sitemaplint.site.diagnosis import Diagnosis, Redirect, is_respelling
from sitemaplint.site.files import SiteFile, SiteHit, loc_rows
from sitemaplint.site.pages.document import Document
from sitemaplint.site.replacements import provable
from sitemaplint.site.site import Site
from sitemaplint.urls.identity import static_page_key
from sitemaplint.urls.origin import origin_of, tail_of

_DEFAULT = "x-default"


class Links(NamedTuple):
    codes: Sequence[str]
    urls: Sequence[str]
    loc_rows: Sequence[int]


def alternate_links(sitemap: Sitemap) -> Links:
    # Each URL and code stands many times, and one copy of it is enough.
    codes = [intern(code.lower()) for code in sitemap.column(HREFLANG)]
    copies: dict[str, str] = {}
    urls = [copies.setdefault(url, url) for url in sitemap.column(HREFLANG_HREF)]
    return Links(codes=codes, urls=urls, loc_rows=loc_rows(sitemap, HREFLANG_HREF))


def _other_versions(site: Site) -> Iterator[tuple[SiteFile, int, str, str]]:
    """Yields the file, row, code and URL of each link from a looked-up page to another."""
    for file in site.page_lists:
        locs, visited = file.urls, site.tour.visits
        for row, (code, url, loc_row) in enumerate(zip(*file.fact(alternate_links), strict=True)):
            if loc_row >= 0 and locs[loc_row] in visited and url != locs[loc_row]:
                yield file, row, code, url


@site_rule(
    "hreflang-not-indexable",
    Severity.WARNING,
    Need.PAGES,
    file_facts=[alternate_links],
    remedy="name the URL under which the translation is indexed, or drop the link if there is none",
)
def hreflang_not_indexable(site: Site) -> Iterator[SiteHit]:
    """An entry's other language version is dead, redirects, or cannot be indexed.

    Search engines ignore that link, so people in that language may be shown the wrong version.
    Name the translation's final URL, or drop the link if there is no translation. Only `x-default`
    may redirect.

    Bad:  <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/de/"/>
    Good: <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/teapots/"/>
    """
    tour = site.tour
    urls = {url for _, _, _, url in _other_versions(site)}
    others = [url for url in urls - tour.visits.keys() if tour.can_ask(origin_of(url))]
    visits = tour.visit(tour.within_budget(sorted(others)), from_sitemap=True)
    tour.note_unchecked("alternate", visits.values())
    diagnoses = site.diagnoser.of(visits) | site.diagnoses if urls else {}
    faulty = {url: each for url, each in diagnoses.items() if url in urls and _is_faulty(each)}
    # Only the same path is the same language's page: a missing translation is often sent elsewhere.
    ends = {url: each.visit.final_url for url, each in faulty.items() if each.has_page}
    ends = {url: end for url, end in ends.items() if is_respelling(tail_of(url), tail_of(end))}
    proven = provable(site, ends.values())
    for file, row, code, url in _other_versions(site) if faulty else ():
        if (found := faulty.get(url)) and not (code == _DEFAULT and _redirects_soundly(found)):
            message = f"alternate {how_kept_out(site, found)}"
            hit = Hit(HREFLANG_HREF, row, message, suggest=proven.get(ends.get(url, "")))
            yield file.hit(hit, shared_faults(site).get(url) or wrong_paths(site).get(url))


def _is_faulty(found: Diagnosis) -> bool:
    """A canonical that only spells the URL differently is the page's finding, not the link's."""
    return bool(found.obstacle) and bool(found.redirect or not found.indexed_as)


def _redirects_soundly(found: Diagnosis) -> bool:
    return found.redirect not in (None, Redirect.BROKEN) and not found.fault


def head_alternates(document: Document) -> str:
    """Returns codes and URLs in turn as one string, since each page may have dozens."""
    if not document.may_mention(b"hreflang"):
        return ""
    links = document.head_links('link[rel~="alternate" i][hreflang][href]')
    pairs = ((link.attributes["hreflang"] or "", link.attributes["href"]) for link in links)
    return "\0".join(f"{code.strip().lower()}\0{document.resolve(href)}" for code, href in pairs)


@site_rule(
    "hreflang-page-mismatch",
    Severity.WARNING,
    Need.PAGES,
    file_facts=[alternate_links],
    page_facts=[head_alternates],
    remedy="write both from one source, or keep only one of the two",
)
def hreflang_page_mismatch(site: Site) -> Iterator[SiteHit]:
    """The sitemap and the page's own head give different language versions.

    Search engines get two answers, and may follow neither. Generate both from one source, or keep
    only one of the two methods. Where one merely has more links than the other, this is a note.
    """
    in_sitemap: dict[tuple[SiteFile, int], dict[str, str]] = {}
    for file in site.page_lists if site.pages else ():
        for code, url, loc_row in zip(*file.fact(alternate_links), strict=True):
            in_sitemap.setdefault((file, loc_row), {})[code] = url
    for page in real_pages(site) if in_sitemap else ():
        listed = in_sitemap.get((page.file, page.row))
        if not listed or page.visit.hops or not (written := page.fact(head_alternates)):
            continue
        parts = written.split("\0")
        own = dict(zip(parts[::2], parts[1::2], strict=True))
        if listed != own and (clash := _contradiction(site, listed, own)):
            yield page.hit("page's hreflang links contradict the sitemap's", help=clash)
        elif codes := ", ".join(sorted(listed.keys() ^ own.keys())):
            message = "page and sitemap list different sets of hreflang links"
            yield page.hit(message, help=f"only one of them has {codes}", severity=Severity.NOTE)


def pairs_in_heads(site: Site) -> set[tuple[str, str]]:
    """Pairs each listed URL with each alternate that its page's own head names."""
    heads = ((page.url, page.fact(head_alternates) or "") for page in site.pages)
    return {(url, other) for url, head in heads for other in head.split("\0")[1::2]}


def _contradiction(site: Site, listed: dict[str, str], own: dict[str, str]) -> str | None:
    key = {url: static_page_key(site.public_url(url)) for url in (*listed.values(), *own.values())}
    for code in sorted(listed.keys() & own.keys()):
        if key[listed[code]] != key[own[code]]:
            return f"for {code}, the page has {own[code]} and the sitemap {listed[code]}"
    said = grouped(sorted(own.keys() - {_DEFAULT}), lambda code: key[own[code]])
    languages = {(key[url], code[:2]) for code, url in listed.items()}
    for code, url in listed.items():
        others = said.get(key[url], []) if code != _DEFAULT else []
        if others and languages.isdisjoint((key[url], other[:2]) for other in others):
            return f"{url} is {code} in the sitemap, and {others[0]} in the page"
    return None
