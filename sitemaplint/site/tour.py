"""Looks up a site's listed pages, and then whatever else the rules ask about."""

from collections.abc import Container, Iterable, Iterator, Mapping
from heapq import nsmallest
from typing import TYPE_CHECKING, NamedTuple

from sitemaplint.model.findings import grouped, is_most
from sitemaplint.model.report import UrlRecord
from sitemaplint.model.visit import Page, Unchecked, Visit, Why
from sitemaplint.site.files import Fact, listed_lastmods, page_lists
from sitemaplint.site.finders import Finder
from sitemaplint.site.servers.server import MADE_UP_NAME, TEMPLATE, Request, Want, Wanted
from sitemaplint.site.survey import drawn, lot_of
from sitemaplint.site.visitor import NOT_ASKED, MayFollow, Visitor
from sitemaplint.urls.identity import (
    is_same_page,
    path_of,
    sections,
    sent_form,
    static_page_key,
    tail_below,
)
from sitemaplint.urls.origin import Origin, is_same_site, origin_of, split_url

if TYPE_CHECKING:
    from sitemaplint.site.servers.folder import Folder

DEFAULT_SAMPLE = 50
FEW = 20  # look-ups of one kind that a run makes unasked
_SECTIONS_PROBED, _PAGES_IN_A_SECTION = 3, 20
_SITEMAPS_IN_EVERY_SAMPLE = 20
_TEXTS_COMPARED = 7
_CHEAP_TO_FINGERPRINT = 100  # pages, which then need not be requested again for it
SHELL = Unchecked(Why.DYNAMIC, "it is an app's shell, and we run no scripts")
UNROUTED = Unchecked(Why.DYNAMIC, "it is an app's route, and nothing shows how the host serves it")
NO_PAGES = Unchecked(Why.DYNAMIC, "it is not in this folder, which is not the whole site")


class Plan(NamedTuple):
    """How a site's pages are to be looked up."""

    visitor: Visitor
    facts: tuple[Fact, ...] = ()
    sample: int | None = None
    is_asked_for: bool = True
    """False for the sample that a site's address gets with no flag."""
    crawls: bool = False
    fingerprints: bool = False
    resumed: Mapping[str, UrlRecord] = {}
    """The listed URLs that an earlier run vouches for, which are not requested."""
    named: Container[str] = ()
    """The URLs of the user's own table, which a sample that was not asked for includes."""


class Tour:
    """Asks for the pages of one site, and keeps what only all of them together can show."""

    def __init__(self, found: Finder, plan: Plan, home: str, origins: Iterable[Origin]) -> None:
        """`origins` are those of the listed URLs."""
        self._found, self.plan, self.visitor = found, plan, plan.visitor
        self.home, self._origins = home, origins
        named = [found.name, home] if found.address else [found.name]
        self._private = {origin_of(url).key for url in named}
        if found.is_trusted:
            self._private.update(origin.key for origin in origins)
        self.folder = found.folder if plan.visitor.server is found.folder else None
        """The site's folder, if that is what answers for the pages."""
        self._lists = page_lists(found.files)
        # A page's own date takes time to find, and is of use only beside a <lastmod>.
        is_dated = any(file.fact(listed_lastmods).joined.strip("\0") for file in self._lists)
        self._wanted = Wanted(plan.facts, plan.crawls, plan.fingerprints, dates=is_dated)
        self.listed = list(dict.fromkeys(url for file in self._lists for url in file.urls))
        self.visits: dict[str, Visit] = {}
        """The visit of each listed URL that was looked up."""
        self.is_sample = False
        """Only some of the listed URLs were requested."""
        self.media: dict[str, Visit] = {}
        self.made_up: list[Visit] = []
        self.same_text: set[str] = set()
        """The listed URLs that lead to one and the same text, if most do."""
        self.not_checked: dict[str, str] = {}
        """Other URLs that a rule asked about in vain, each with a sentence that says why."""
        self.has_no_pages = False
        self.is_app = False
        """The folder has an app's shell, and few of the listed pages."""

    def start(self) -> None:
        """Looks up the listed pages. After Ctrl-C, the visits that were made are kept."""
        folder, self.visits = self.folder, self._resumed()
        if folder and not folder.hosting.has_server_code and not any(folder.tree.html_files()):
            self.has_no_pages = True  # which spares a folder of sitemaps its look-ups
        elif urls := self._chosen():
            try:
                self._visit_listed(urls)
            except KeyboardInterrupt:
                self.visitor.is_stopped = True
                self.visits |= self.visit(urls)
                raise
        elif folder:
            self._page_in_full(self.home)  # it may show what made the sitemap
        if folder and self.has_no_pages:
            self.visits = {}
            folder.lacks |= dict.fromkeys((Want.PAGE, Want.MEDIA), NO_PAGES)

    def _resumed(self) -> dict[str, Visit]:
        """Resumed rows count as visits, so that a few broken pages are not taken for the site."""
        public = self.visitor.server.public_url
        return {
            url: Visit(
                sent_form(public(url)),
                status=row.status or 200,
                page=Page(fingerprint=row.content, is_document=False),
                is_resumed=True,
            )
            for url, row in self.plan.resumed.items()
        }

    def can_ask(self, origin: Origin) -> bool:
        """The network cannot be asked by path, as a folder can."""
        is_by_path = self.folder and origin.fault and self._found.can_look_up(origin)
        return origin.scheme in ("http", "https") or bool(is_by_path)

    def _chosen(self) -> list[str]:
        """Returns the listed URLs that are to be requested."""
        origins = list(filter(self.can_ask, self._origins))
        if preview := self._found.preview:  # it cannot answer for another site
            own = [origin_of(url) for url in (preview.own, *preview.bases)]
            origins = [o for o in origins if any(is_same_site(o, one) for one in own)]
        written, size = {origin.text for origin in origins}, self.plan.sample
        urls = [u for u in self.listed if origin_of(u).text in written and u not in self.visits]
        if self.folder or not size or size >= len(urls):
            return urls
        named = [] if self.plan.is_asked_for else [url for url in urls if url in self.plan.named]
        sample = list(dict.fromkeys([*self._sample(set(urls), size), *named]))
        self.is_sample = len(sample) < len(urls)
        return sample

    def _sample(self, urls: set[str], size: int) -> list[str]:
        """Picks the home page, one from each of the largest sitemaps, and the rest by size."""
        # Each URL gets a turn, and the earliest win. A large file's turns follow more closely.
        turns = {url: -2.0 for url in (self.home, self.home[:-1]) if url in urls}
        files = sorted(self._lists, key=lambda file: (-file.entries, file.path))
        for number, file in enumerate(files):
            for place, url in enumerate(drawn(urls.intersection(file.urls), size)):
                is_first = place == 0 and number < _SITEMAPS_IN_EVERY_SAMPLE
                turns.setdefault(url, -1 if is_first else (place + 0.5) / file.entries)
        return nsmallest(size, turns, key=lambda url: (turns[url], lot_of(url)))

    def _visit_listed(self, urls: list[str]) -> None:
        """Asks first for made-up URLs, so that each page can be compared with their answers."""
        probes = [] if self.folder else self._made_up_urls(urls)
        has_home = self._found.is_address or self.folder or self.home in urls
        home = [self.home] if has_home else []
        if not self.folder and len(urls) <= _CHEAP_TO_FINGERPRINT:
            self._wanted = self._wanted._replace(fingerprints=True)
        requests = [*self._requests(probes, Want.MADE_UP), *self._requests(home, Want.PAGE)]
        in_full = (request._replace(in_full=True) for request in requests)
        first = self.visitor.visit(in_full, wanted=self._wanted)
        self.made_up = [first[url] for url in probes]
        pages = tuple(visit.page for visit in self.made_up if visit.page.likeness)
        self._wanted = self._wanted._replace(made_up=pages)
        # One page is read in full, so that it can show what made the site if the home page cannot.
        listed = self._requests(urls, Want.PAGE, in_full=min(urls))
        self.visits |= self.visitor.visit(listed, wanted=self._wanted)
        if self.folder:
            self._judge_folder(self.folder, first[self.home])
        self.visits = {url: self._settled(visit) for url, visit in self.visits.items()}
        self._find_same_text()

    def _made_up_urls(self, urls: list[str]) -> list[str]:
        """Makes one at the top, and one in each large section, which may have its own route."""
        public = map(self.visitor.server.public_url, urls)
        on_site = [url for url in public if tail_below(url, self.home)]
        if not on_site:
            return []
        origin, root = split_url(self.home)
        sizes = sorted(sections(on_site, root).items(), key=lambda item: (-item[1], item[0]))
        large = [name for name, size in sizes[:_SECTIONS_PROBED] if size >= _PAGES_IN_A_SECTION]
        ending = "/" if sum(url.endswith("/") for url in on_site) > len(on_site) / 2 + 0.5 else ""
        return [f"{origin.key}{folder}{MADE_UP_NAME}{ending}" for folder in [root, *large]]

    def _judge_folder(self, folder: "Folder", home: Visit) -> None:
        """Notes whether the folder holds none of the pages, or only an app's shell for them."""
        visits = self.visits.values()
        built = sum(visit.is_alive and "html" in visit.content_type for visit in visits)
        if not folder.tree.page(""):
            self.has_no_pages = not built and not folder.hosting.has_server_code
        elif (absent := sum(visit.status == 404 for visit in visits)) and built - 1 <= absent:
            self.is_app = home.page.is_shell

    def _settled(self, visit: Visit) -> Visit:
        """Corrects a visit by what only the site as a whole can tell."""
        page = visit.page
        if visit.unchecked == TEMPLATE and not any(hop.place for hop in visit.hops):
            return visit._replace(hops=())  # its front matter decides its URL, and not its name
        if page.is_catch_all:
            if is_same_page(visit.final_url, self.home):
                return visit._replace(page=page._replace(is_catch_all=False))
            if page.is_app:
                return visit._replace(unchecked=SHELL)
        is_unrouted = self.is_app and self.folder and not self.folder.hosting.label
        if is_unrouted and visit.status == 404 and not visit.place:
            return visit._replace(status=0, unchecked=UNROUTED)
        return visit

    def _find_same_text(self) -> None:
        """Looks for one text behind most of the pages, if a few with the commonest title agree."""
        titles = {
            url: visit.page.title
            for url, visit in self.visits.items()
            if visit.is_alive and visit.page.is_document and not visit.page.is_catch_all
        }
        suspects = self._most_alike(titles)
        tried = self.fingerprints(drawn(suspects, _TEXTS_COMPARED))
        if len(set(tried.values())) == len(tried):
            return
        if not (same := self._most_alike(self.fingerprints(suspects))):
            return
        page = self._page_in_full(min(same))
        for url in same if page.fingerprint or page.is_app else ():
            visit = self.visits[url]
            if not is_same_page(path_of(visit.final_url), self.home):
                self.same_text.add(url)
                own = visit.page._replace(is_app=page.is_app, is_shell=not page.fingerprint)
                self.visits[url] = visit._replace(page=own)

    def _most_alike(self, values: Mapping[str, str | None]) -> list[str]:
        """Returns the URLs that have the commonest value, if they are most of the pages."""
        urls = max(grouped(values, values.get).values(), key=len, default=[])
        # URLs that differ only in their spelling or their query count as one page.
        paths = {static_page_key(path_of(self.visits[url].final_url)) for url in urls}
        return urls if is_most(len(paths), len(self.visits)) else []

    def _requests(
        self, urls: Iterable[str], want: Want, *, from_sitemap: bool = False, in_full: str = ""
    ) -> Iterator[Request]:
        """What a page names may lead only to the site's own origins or to a public address."""
        trusted = bool(self.folder) or (from_sitemap and self._found.is_trusted)
        for url in urls:
            yield Request(url, want, trusted or origin_of(url).key in self._private, url == in_full)

    def visit(
        self, urls: Iterable[str], *, from_sitemap: bool = False, may_follow: MayFollow = bool
    ) -> dict[str, Visit]:
        requests = self._requests(urls, Want.PAGE, from_sitemap=from_sitemap)
        visits = self.visitor.visit(requests, may_follow, self._wanted)
        return {url: self._settled(visit) for url, visit in visits.items()}

    def _page_in_full(self, url: str) -> Page:
        requests = self._requests([url], Want.PAGE, in_full=url)
        return self.visitor.visit(requests, wanted=self._wanted)[url].page

    def visit_media(self, urls: list[str]) -> None:
        """Fills `media`. A folder is not asked for another host's files, which may be millions."""
        urls = [url for url in urls if self.can_ask(origin_of(url))]
        self.media = dict.fromkeys(urls, Visit("", unchecked=NOT_ASKED))
        if folder := self.folder:
            hosts = {origin_of(base).key for base in (folder.base, *folder.aliases)}
            urls = [url for url in urls if origin_of(url).key in hosts]
        requests = self._requests(self.within_budget(urls), Want.MEDIA, from_sitemap=True)
        self.media |= self.visitor.visit(requests)

    def fingerprints(self, urls: Iterable[str]) -> dict[str, str | None]:
        """A page that was read without its fingerprint is requested again."""
        wanted = self._wanted._replace(fingerprints=True)
        visits = self.visitor.visit(self._requests(urls, Want.PAGE), wanted=wanted)
        return {url: visit.page.fingerprint for url, visit in visits.items()}

    def within_budget(self, urls: Iterable[str]) -> list[str]:
        """Returns all the URLs, or a few of them where the user asked for no pages."""
        return list(dict.fromkeys(urls)) if self.plan.is_asked_for else drawn(urls, FEW)

    def note_unchecked(self, what: str, visits: Iterable[Visit]) -> None:
        """Keeps those of the visits that the report must name as not checked."""
        for visit in visits:
            unchecked = visit.unchecked
            if unchecked and unchecked.why is not Why.SKIPPED and visit.url not in self.visits:
                self.not_checked.setdefault(
                    visit.url, f"{what} was not checked: {unchecked.reason}"
                )

    @property
    def home_links(self) -> tuple[str, ...]:
        """The links that a crawler follows from the home page."""
        return self._page_in_full(self.home).links

    @property
    def markup(self) -> str | None:
        """The start of the home page, or of another page."""
        other = min(self.visits, default=self.home)
        return self.visitor.known(self.home).page.markup or self.visitor.known(other).page.markup
