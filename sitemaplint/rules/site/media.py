"""The images, thumbnails and video files that entries name. None is downloaded."""

from collections.abc import Iterator
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity
from sitemaplint.model.visit import Visit, Why
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.phrases import how_dead, how_noindex
from sitemaplint.site.files import SiteFile, SiteHit
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.site.survey import drawn
from sitemaplint.site.tree import is_html
from sitemaplint.urls.origin import origin_of

_PLAYER = "video:player_loc"
_NOUNS = {
    "image:loc": "image",
    "video:thumbnail_loc": "thumbnail",
    "video:content_loc": "video file",
    _PLAYER: "player",
}


def media_urls(sitemap: Sitemap) -> dict[str, list[str]]:
    return {field: sitemap.columns[field].values for field in _NOUNS if field in sitemap.columns}


class Medium(NamedTuple):
    file: SiteFile
    field: str
    row: int
    url: str

    def crawlers(self, site: Site) -> list[str]:
        """Google has crawlers of its own for images and for videos."""
        kind = "image" if _NOUNS[self.field] in ("image", "thumbnail") else "video"
        return [f"{name}-{kind}" if name == "googlebot" else name for name in site.crawlers]

    def hit(self, fault: str, help: str | None = None) -> SiteHit:
        return self.file.hit(Hit(self.field, self.row, f"{_NOUNS[self.field]} {fault}", help=help))


def _media(site: Site) -> Iterator[Medium]:
    for file in site.page_lists if not site.foreign_origin else ():
        for field, urls in file.fact(media_urls).items():
            yield from (Medium(file, field, row, url) for row, url in enumerate(urls))


@once_per_site
def _visits(site: Site) -> list[tuple[Medium, Visit]]:
    """A sample of the pages comes with a sample of the media that is no larger."""
    tour, urls = site.tour, [medium.url for medium in _media(site)]
    tour.visit_media(drawn(urls, len(tour.visits)) if tour.is_sample else urls)
    return [(it, tour.media[it.url]) for it in _media(site) if it.url in tour.media]


@site_rule(
    "media-missing",
    Severity.WARNING,
    Need.PAGES,
    file_facts=[media_urls],
    remedy="correct the URL, or take it out of the entry",
)
def media_missing(site: Site) -> Iterator[SiteHit]:
    """A listed image or video is missing.

    It cannot appear in image or video search, and a video without its thumbnail is not indexed at
    all. Correct the URL, or take it out of the entry.

    This covers images, thumbnails, video files and players. An HTML page in place of any but a
    player counts as missing.

    Search Console: "Thumbnail could not be reached", "Invalid thumbnail", "Video not found"

    Bad:  <image:image><image:loc>https://acme.net/gone.jpg</image:loc></image:image>
    Good: <image:image><image:loc>https://acme.net/teapot.jpg</image:loc></image:image>
    """
    for medium, visit in _visits(site):
        is_page = is_html(visit.file) if visit.file else "html" in visit.content_type
        if visit.is_dead:
            yield medium.hit(how_dead(site, visit), f"at {visit.final_url}" if visit.hops else None)
        elif visit.is_alive and is_page and medium.field != _PLAYER:
            help = "the file is probably gone, and a page answers for it"
            yield medium.hit("is an HTML page", help)


@site_rule("media-noindex", Severity.WARNING, Need.PAGES, file_facts=[media_urls])
def media_noindex(site: Site) -> Iterator[SiteHit]:
    """A listed image or video is served with `X-Robots-Tag: noindex`.

    It cannot appear in image or video search. Remove the header, or take it out of the entry.
    """
    for medium, visit in _visits(site):
        noindex = site.diagnoser.noindex_of(visit.page, *medium.crawlers(site))
        if noindex and visit.is_alive and medium.field != _PLAYER:
            yield medium.hit(how_noindex(noindex))


@site_rule(
    "media-blocked",
    Severity.WARNING,
    Need.ROBOTS,
    file_facts=[media_urls],
    remedy="remove that rule, or take the file out of the entry",
)
def media_blocked(site: Site) -> Iterator[SiteHit]:
    """robots.txt keeps the search engine from a listed image, thumbnail or video.

    It cannot appear in image or video search. Remove the rule, or take it out of the entry. For
    Google, the rules for Googlebot-Image and Googlebot-Video apply.

    Search Console: "Thumbnail blocked by robots.txt"
    """
    for medium in _media(site):
        url = site.public_url(medium.url)
        is_own = origin_of(url).key in site.own_origins
        # Another site's robots.txt is fetched only if its files are; a player is its own affair.
        if not is_own and (medium.field == _PLAYER or not site.has_tour):
            continue
        if pattern := site.blocking_rule(url, *medium.crawlers(site)):
            yield medium.hit(f'is blocked by "Disallow: {pattern[:200]}" in robots.txt')


@site_rule(
    "media-unchecked", Severity.NOTE, Need.PAGES, file_facts=[media_urls], reports_unchecked=True
)
def media_unchecked(site: Site) -> Iterator[SiteHit]:
    """A listed image or video could not be checked.

    That does not mean that it is broken: content networks turn unknown clients away, and a build or
    a server may make the file. But a storage bucket also answers 403 for a file that it lacks.
    """
    for medium, visit in _visits(site):
        if visit.unchecked and visit.unchecked.why is not Why.SKIPPED:
            yield medium.hit(f"was not checked: {visit.unchecked.reason}")
