"""Sitemaps that have the site's address wrong, and what a preview cannot show of it."""

import re
from collections.abc import Iterator
from itertools import islice

from sitemaplint.model.findings import Cause, Hit, Obstacle, Severity, Topic, file_hit
from sitemaplint.rules.site.causes import WRONG_URLS
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.site.address import ROBOTS, Address
from sitemaplint.site.files import SiteFile, SiteHit, without_twins
from sitemaplint.site.pages.document import Document
from sitemaplint.site.replacements import provable
from sitemaplint.site.site import Site
from sitemaplint.urls.hosts import is_local, is_placeholder
from sitemaplint.urls.origin import Origin, is_public, origin_of

# The hosts' names for one deploy or branch, as opposed to those for a project.
_ONE_DEPLOY = (
    r"-git-[-\w]+\.vercel\.app$|-(?=[a-z]*[0-9])(?=[0-9]*[a-z])[a-z0-9]{9}-[-\w]+\.vercel\.app$"
    r"|^(?:deploy-preview-[0-9]+|[0-9a-f]{24})--[-\w]+\.netlify\.app$"
    r"|^[0-9a-f]{8}\.[-\w]+\.pages\.dev$|--[-\w]+-[a-z0-9]{8}\.web\.app$"
)


def _entries_on(site: Site, key: str) -> Iterator[tuple[SiteFile, int, Origin]]:
    """Yields the file and row of each listed page on an origin."""
    for file in site.page_lists:
        for origin, rows in site.split_urls(file).sound_origins:
            if origin.key == key:
                yield from ((file, row, origin) for row in rows)


def _once_on(site: Site, key: str, cause: Cause) -> Iterator[SiteHit]:
    """Yields one hit that stands for all the URLs on an origin."""
    for file, row, origin in islice(_entries_on(site, key), 1):
        yield file.hit(Hit("loc", row, cause.title, end=len(origin.text), once=True), cause)


@site_rule("address-mismatch", Severity.WARNING, Need.SERVER)
def address_mismatch(site: Site) -> Iterator[SiteHit]:
    """The sitemap and the rest of the build disagree on the site's address.

    One of them was made with an old domain, a temporary host or the wrong base path, and whichever
    is wrong sends search engines to URLs that do not exist.

    The other witnesses are CNAME, robots.txt, the pages' canonicals, and the paths of their
    scripts and styles. Where they outnumber the sitemap, each URL is reported, as an error if its
    path is wrong or its host is a placeholder. Otherwise the site gets one finding.
    `--base-url` settles it.

    Search Console: "URL not allowed", "Couldn't fetch"
    """
    address = site.address
    if not (address and address.rival):
        return
    cause, listed = _mismatch(address), origin_of(address.listed)
    [witness, *others] = address.witnesses
    # URLs on a local host have a finding each already.
    if address.is_outvoted and not is_local(listed.host):
        yield from _each_url(site, address, cause)
    elif witness.place and not others:
        # Under a sub-path no crawler reads this robots.txt.
        is_dead_link = address.margin < 0 and origin_of(address.rival) == listed and site.robots
        severity = Severity.ERROR if is_dead_link else None
        yield SiteHit(witness.place, file_hit(cause.title, severity=severity), cause)
    else:
        yield from _once_on(site, listed.key, cause)


def _mismatch(address: Address) -> Cause:
    *names, last = (witness.name for witness in address.witnesses)
    witnesses = f"{', '.join(names)} and {last}" if names else last
    listed, rival = address.listed, address.rival
    title = f"the sitemap has the site at {listed}, but by {witnesses} it is at {rival}"
    origin = origin_of(listed).key
    topic = Topic.BASE_PATH if origin == origin_of(rival).key else Topic.SITE_URL
    if address.is_outvoted:
        wrong_origin = origin if topic is Topic.SITE_URL else None
        return Cause(title, WRONG_URLS, topic, f"build the sitemap for {rival}", wrong_origin)
    effect = "one of the two sends search engines to the wrong URLs"
    remedy = "use the address that the site is served at in both; --base-url tells us which it is"
    if witnesses == "CNAME":
        remedy = f"list {rival}, where GitHub Pages serves it; or, if it has moved, correct CNAME"
    if witnesses != ROBOTS:
        return Cause(title, effect, topic, remedy)
    # A robots.txt is mostly typed by hand, so the generator's setting may well be right.
    title = f"robots.txt has the site at {rival}, but the sitemap at {listed}"
    if address.margin < 0:
        remedy = f"start each Sitemap line in robots.txt with {listed}, if the site is there"
    return Cause(title, effect, remedy=remedy)


def _each_url(site: Site, address: Address, cause: Cause) -> Iterator[SiteHit]:
    # A domain can be an alias, but a wrong path is a 404.
    is_certain = cause.topic is Topic.BASE_PATH or not is_public(address.listed)
    severity = Severity.ERROR if is_certain else None
    message = f"URL is under {address.listed}, but the site is at {address.base}"
    meant = sorted(set(map(site.public_url, site.diagnoses)) - site.diagnoses.keys())
    proven = provable(site, meant) if meant else {}
    for file in site.page_lists + without_twins(site.indexes):
        obstacle = Obstacle.INVALID if file.lists_pages else None
        for row, url in enumerate(file.urls):
            if (right := site.public_url(url)) != url:
                # Each is suggested once, since two entries must not become one URL.
                hit = Hit("loc", row, message, suggest=proven.pop(right, None), severity=severity)
                yield SiteHit(file, hit, cause, obstacle=obstacle)


@site_rule("address-placeholder", Severity.ERROR, Need.SERVER, topic=Topic.SITE_URL)
def address_placeholder(site: Site) -> Iterator[SiteHit]:
    """A site was built for `example.com` or the host of a starter template.

    Search engines ignore URLs on another site, so none of the pages is announced. Set the site's
    real address in the tool that builds it.

    This applies to a folder that holds the listed pages. If the host is meant, name it with
    `--base-url`.

    Search Console: "URL not allowed"

    Bad:  <loc>https://example.org/teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    folder, origin = site.folder, _inferred_origin(site)
    # Jekyll writes github.com, which serves no site, when it is built away from GitHub Pages.
    if not (folder and (is_placeholder(origin.host) or origin.host == "github.com")):
        return
    entries = list(_entries_on(site, origin.key))
    if any(folder.file_of(file.urls[row]) for file, row, _ in entries):
        title = f"the site was built for {origin.host}, which is a placeholder"
        remedy = f"replace {origin.host} in the site's sources with its real address, and rebuild"
        cause = Cause(title, WRONG_URLS, Topic.SITE_URL, remedy, origin.key)
        for file, row, written in entries:
            hit = Hit("loc", row, "URL is on a placeholder host", end=len(written.text))
            yield SiteHit(file, hit, cause, obstacle=Obstacle.INVALID)


def _inferred_origin(site: Site) -> Origin:
    """Returns a folder's origin, or an empty one if `--base-url` gave it."""
    is_inferred = site.folder and site.address and site.address.is_inferred
    return origin_of(site.home if is_inferred else "")


@site_rule("address-temporary", Severity.WARNING, Need.SERVER, topic=Topic.SITE_URL)
def address_temporary(site: Site) -> Iterator[SiteHit]:
    """A build's URLs are on the host of one deploy or branch.

    That address is not the one that people visit, and hosts keep it out of search engines. Build
    with the site's public address.

    It usually comes from a variable such as `VERCEL_URL` or `DEPLOY_URL`.

    Bad:  <loc>https://deploy-preview-12--acme.netlify.app/</loc>
    Good: <loc>https://acme.netlify.app/</loc>
    """
    origin = _inferred_origin(site)
    is_disputed = site.address and site.address.rival  # which has a finding of its own
    if re.search(_ONE_DEPLOY, origin.host) and not is_disputed:
        title = f"URLs are on {origin.host}, the host of one deploy"
        remedy = "build with the production URL, or accept this one with --base-url"
        cause = Cause(title, WRONG_URLS, Topic.SITE_URL, remedy, origin.key)
        yield from _once_on(site, origin.key, cause)


@site_rule("address-foreign", Severity.ERROR, Need.SERVER)
def address_foreign(site: Site) -> Iterator[SiteHit]:
    """A public site's sitemaps list only the URLs of another site.

    None of this site's own pages is announced to search engines. Set the site's public address in
    the tool that builds it.

    If this is a preview of the other site, `--base-url` lets us check it as such. The other site's
    pages are not requested.

    A sitemap that the other site's robots.txt names is valid, and so is an address that redirects
    to the other site.

    Search Console: "URL not allowed"
    """
    if other := site.foreign_origin:
        title = f"the sitemaps of {origin_of(site.name).key} list only {other}"
        remedy = f"correct the site's URL, or add --base-url {other}/ if this is a preview"
        effect = "none of this site's own pages is announced to search engines"
        yield from _once_on(site, other, Cause(title, effect, remedy=remedy, origin=other))


@site_rule("preview-noindex", Severity.WARNING, Need.PREVIEW)
def preview_noindex(site: Site) -> Iterator[SiteHit]:
    """A preview on the internet keeps all crawlers out, by a header or by robots.txt.

    That is usual for a preview, so we looked past it. Check the public site too, once it is
    published.

    On loopback or a private network it can only be the application's own doing, and each page is an
    error.
    """
    has_means = {
        "noindex in a header on every page": site.has_tour and site.diagnoser.has_preview_header,
        '"Disallow: /" in robots.txt': site.is_shut_preview,
    }
    if means := " and ".join(name for name in has_means if has_means[name]):
        help = "hosts add that to previews; make sure that production does not have it"
        yield site.anchor.hit(file_hit(f"the preview has {means}", help))


def written_canonical_origin(document: Document) -> str:
    link = document.head.css_first('link[rel~="canonical" i][href]')
    return origin_of((link and link.attributes["href"]) or "").key


@site_rule(
    "preview-own-address",
    Severity.NOTE,
    Need.PREVIEW,
    page_facts=[written_canonical_origin],
    topic=Topic.SITE_URL,
    reports_unchecked=True,
)
def preview_own_address(site: Site) -> Iterator[SiteHit]:
    """A preview lists its own address, so the public one was not checked.

    Django, WordPress and others write the host that they were asked under, which will be right in
    production. If the preview's robots.txt or canonicals name the public site all the same, the
    sitemap's address may be fixed at the wrong value, and under `--base-url` this is a warning.
    """
    preview, address = site.preview, site.address
    assert preview
    assert address
    own, public = origin_of(preview.own).key, origin_of(preview.base).key
    has_public = {
        ROBOTS: any(url.startswith(f"{public}/") for url in site.named_in_robots),
        "canonicals": any(page.fact(written_canonical_origin) == public for page in site.pages),
    }
    where = " and ".join(name for name in has_public if has_public[name])
    remark = f"but its {where} have {public}" if where else f"so {public} was not checked"
    severity = Severity.WARNING if where and not address.is_inferred else None
    for file, row, _ in islice(_entries_on(site, own), 1):
        message = f"the sitemap lists the preview's own address, {remark}"
        yield file.hit(Hit("loc", row, message, end=len(own), severity=severity, once=True))
