"""Which URLs a sitemap may list, given where it is served."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.read.source import Source
from sitemaplint.rules.origins import difference, public_origins
from sitemaplint.rules.site.causes import wrong_origin, wrong_paths
from sitemaplint.rules.site.declare import site_rule
from sitemaplint.site.files import SiteFile, SiteHit, without_twins
from sitemaplint.site.replacements import replacements
from sitemaplint.site.site import Site
from sitemaplint.urls.identity import folder_of, normalised, path_of, request_key
from sitemaplint.urls.origin import Origin, origin_of, split_url


class Strays(NamedTuple):
    """The URLs of one origin that the file's address does not cover."""

    origin: Origin
    rows: Sequence[int]
    is_own_origin: bool


def _addresses(source: Source) -> list[str]:
    return list(filter(None, [source.address, source.redirected_to]))


def strays(sitemap: Sitemap) -> list[Strays]:
    source = sitemap.source
    if not source.address:
        return []
    inherited = source.indexes if sitemap.profile.child_inherits_scope else ()
    scopes = [split_url(folder_of(address)) for address in (*_addresses(source), *inherited)]
    found = []
    for origin, rows in public_origins(sitemap):
        folders = tuple(normalised(folder) for scope, folder in scopes if scope.key == origin.key)
        if folders and "/" not in folders:
            tails = sitemap.loc_urls.plain_tails.values
            rows = [
                row
                for row in rows
                if not tails[row].startswith(folders) and f"{path_of(tails[row])}/" not in folders
            ]
        if rows and "/" not in folders:
            found.append(Strays(origin, rows, is_own_origin=bool(folders)))
    return found


@site_rule("loc-out-of-scope", Severity.ERROR, file_facts=[strays])
def loc_out_of_scope(site: Site) -> Iterator[SiteHit]:
    """A URL lies outside the folder, host or scheme that the sitemap is served from.

    Search engines ignore such a URL. Correct it, or move the sitemap to the top of the site.

    A sitemap at `/shop/sitemap.xml` covers only `/shop` and what is below it, and whatever its
    index covers.

    The limit is lifted when the robots.txt of the URL's own site names the sitemap or its index.
    For Google alone, submitting the sitemap in Search Console lifts it too, among the sites that
    you have verified there. Where we only inferred the sitemap's address, this is a warning.

    Search Console: "URL not allowed", "Path mismatch: Missing www", "Path mismatch: Includes www",
    "This url is not allowed for a Sitemap at this location"

    Bad:  <loc>https://www.acme.net/teapots/</loc><!-- served from https://acme.net/ -->
    Good: <loc>https://acme.net/teapots/</loc><!-- served from https://acme.net/ -->
    """
    for file in site.page_lists:
        yield from _out_of_scope(site, file, "URL", "sitemap")


@site_rule("index-child-out-of-scope", Severity.ERROR, file_facts=[strays])
def index_child_out_of_scope(site: Site) -> Iterator[SiteHit]:
    """An index lists a sitemap on another site, or outside its own folder.

    Search engines do not read that sitemap. Serve it beside the index, or name it in robots.txt.

    The limit is also lifted when the robots.txt of the child's site names the index and, for Google
    alone, when both sites are verified and the index is submitted in Search Console. Where we only
    inferred the index's address, this is a warning.

    Search Console: "URL not allowed"

    Bad:  <sitemap><loc>https://cdn.net/a.xml</loc></sitemap><!-- served from https://acme.net/ -->
    Good: <sitemap><loc>https://acme.net/a.xml</loc></sitemap><!-- served from https://acme.net/ -->
    """
    for file in without_twins(site.indexes):
        yield from _out_of_scope(site, file, "sitemap", "index")


def _out_of_scope(site: Site, file: SiteFile, what: str, holder: str) -> Iterator[SiteHit]:
    source = file.source
    if site.foreign_origin or not source.address:
        return
    severity = Severity.WARNING if source.inferred else None
    served = f"the {holder} is served at {source.address}"
    served = f"we take it that {served}" if source.inferred else served
    home = origin_of(source.address)
    for origin, rows, is_own_origin in _unexcused(site, file, home):
        message, end, cause = f"{what} lies outside the {holder}'s folder", None, None
        remedy = f"correct it; or, if it is right, move the {holder} up or name it in robots.txt"
        if not is_own_origin:
            message, end = f"{what} {difference(origin, home)} the {holder}", len(origin.text)
            remedy = "if it is another site's, move it to that site's sitemap; if not, correct it"
            if len(rows) > file.entries / 2:
                cause = wrong_origin(origin.key, home.key)
        for row in rows:
            meant = replacements(site).get(url := file.urls[row])
            suggest = meant and meant.suggestion
            hit = Hit("loc", row, message, end=end, suggest=suggest, help=served, severity=severity)
            own_remedy = None if suggest else remedy
            yield SiteHit(file, hit, wrong_paths(site).get(url, cause), remedy=own_remedy)


def _unexcused(site: Site, file: SiteFile, home: Origin) -> Iterator[Strays]:
    """Leaves out the strays that a robots.txt allows, and those that another rule reports."""
    own_keys = list(map(_sitemap_key, (*_addresses(file.source), *file.source.indexes)))
    for origin, rows, is_own_origin in file.fact(strays):
        is_cross_submitted = not _named_by_robots(site, origin).isdisjoint(own_keys)
        if is_cross_submitted or (not is_own_origin and _is_other_domain(site, file, origin)):
            continue
        # A child that robots.txt names is read for its own sake, whatever its index may list.
        if file.kind is Kind.INDEX:
            submitted = _named_by_robots(site, home)
            rows = [row for row in rows if _sitemap_key(file.urls[row]) not in submitted]
        # URLs on a preview's own address, or on one that may be the site's, have other rules.
        is_settled = site.address and site.address.rival and site.address.margin < 0
        if not is_settled:
            rows = [row for row in rows if site.public_url(file.urls[row]) == file.urls[row]]
        yield Strays(origin, rows, is_own_origin)


def _is_other_domain(site: Site, file: SiteFile, origin: Origin) -> bool:
    """Whether the file is for another domain of one deploy, which robots.txt has a line for."""
    named = {origin_of(url).key for url in site.named_in_robots}
    has_both = named >= {origin.key, origin_of(site.home).key}
    is_all_on_it = file.lists_pages and len(site.split_urls(file).sound_origins) == 1
    return bool(site.folder and file.source.inferred) and has_both and is_all_on_it


def _named_by_robots(site: Site, origin: Origin) -> frozenset[str]:
    """The keys of the sitemaps that an origin's own robots.txt names."""
    robots = site.robots_of(origin)
    return frozenset(_sitemap_key(site.public_url(url)) for url in robots.sitemaps)


def _sitemap_key(address: str) -> str:
    return request_key(address).removesuffix(".gz")
