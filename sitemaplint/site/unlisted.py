"""Where pages that no sitemap lists may be found: among a folder's files, and behind links."""

import os
import re
from collections.abc import Iterable
from functools import partial
from itertools import count, islice
from typing import NamedTuple

from sitemaplint.paths import relative_name
from sitemaplint.site.diagnosis import Diagnosis
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.urls.identity import sent_form, static_page_key, tail_below

# A calendar or a filter has no last page.
MAX_PAGES = 5_000
MAX_DEPTH = 50
_NO_PAGE = (
    r"(?i)\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|m?js|json|xml|rss|atom|txt|md|csv|pdf|docx?|xlsx?"
    r"|pptx?|zip|gz|tar|dmg|exe|apk|mp[34]|webm|mov|wav|woff2?)$|/cdn-cgi/|/feed/?$"
)
_NOT_CONTENT = (
    r"(?:^|/)(?:[45]0[0-9]|offline(?:-plugin-app-shell-fallback)?)(?:/index)?\.html?$|(?:^|/)[_.\[]"
    r"|^(?:admin|assets|css|fonts|js|libs?|plugins|vendor)/"
    r"|(?:site_libs|_files/libs|bower_components|node_modules)/"
)
_ARCHIVE = r"/(?:page/[0-9]+|(?:19|20)[0-9]{2}(?:/[0-9]{1,2}){0,2})(?:/|/index\.html|\.html)?$"


class Crawled(NamedTuple):
    pages: dict[str, Diagnosis]
    is_cut_short: bool


def is_archive(url: str) -> bool:
    """Whether it is a later page of a list, or the list of a year, month or day."""
    return bool(re.search(_ARCHIVE, url))


@once_per_site
def _listed_keys(site: Site) -> set[str]:
    files = [file for peer in site.peers for file in peer.files + peer.orphans if file.lists_pages]
    return {static_page_key(site.public_url(url)) for file in files for url in file.urls}


def is_listed(site: Site, url: str) -> bool:
    """Whether any sitemap of the run lists the page, under any spelling."""
    return static_page_key(url) in _listed_keys(site)


@once_per_site
def unlisted_files(site: Site) -> list[str]:
    """The URLs of the folder's HTML files that answer for no listed URL."""
    if not (folder := site.tour.folder):
        return []
    served = {diagnosis.visit.file for diagnosis in site.diagnoses.values()}
    root = os.path.realpath(folder.tree.root)
    others = (peer.folder.tree.root for peer in site.peers if peer.folder and peer.files)
    of_others = tuple(relative_name(path, root) + "/" for path in map(os.path.realpath, others))
    return [
        folder.url_of(file)
        for file in folder.tree.html_files()
        if folder.tree.on_disk(file) not in served
        and not (file.startswith(of_others) or re.search(_NOT_CONTENT, file))
    ]


def may_crawl(site: Site, url: str) -> bool:
    tail = tail_below(url, site.home)
    return tail is not None and "?" not in tail and not site.blocking_rule(url)


def own_links(site: Site, links: Iterable[str]) -> list[str]:
    """Returns the links that lead to pages of the site, and that a crawler may follow."""
    urls = {sent_form(site.public_url(link)) for link in links}
    return sorted(url for url in urls if not re.search(_NO_PAGE, url) and may_crawl(site, url))


def followed(site: Site, links: Iterable[str]) -> dict[str, Diagnosis]:
    """Looks up links. No redirect leads off the site or past robots.txt."""
    visits = site.tour.visit(links, may_follow=partial(may_crawl, site))
    site.tour.note_unchecked("link", visits.values())
    return site.diagnoser.of(visits)


@once_per_site
def crawl(site: Site) -> Crawled:
    """Follows a served site's own links, from the pages that have been read already."""
    links = site.tour.visitor.links
    links[site.home] = None
    pages: dict[str, Diagnosis] = {}
    done = 0
    for depth in count():
        own, done = own_links(site, islice(links, done, None)), len(links)
        new = [url for url in own if url not in pages and not is_listed(site, url)]
        room = MAX_PAGES - len(pages) if depth < MAX_DEPTH else 0
        pages |= followed(site, new[:room])
        if len(new) > room or not new:
            break
    return Crawled(pages, is_cut_short=bool(new))
