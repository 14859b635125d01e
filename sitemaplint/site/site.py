"""What one target led to, as site rules see it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sitemaplint.model.columns import Column
from sitemaplint.model.findings import Cause, Hit, Obstacle, Severity
from sitemaplint.model.kind import Kind
from sitemaplint.model.profile import Profile
from sitemaplint.model.visit import Visit
from sitemaplint.site.diagnosis import Diagnoser, Diagnosis
from sitemaplint.site.files import SiteFile, SiteHit, listed_urls, page_lists, value_of
from sitemaplint.site.finders import Finder
from sitemaplint.site.pages.document import Document
from sitemaplint.site.robots import RobotsFile
from sitemaplint.site.tour import Plan, Tour
from sitemaplint.urls.column import Urls
from sitemaplint.urls.origin import Origin, origin_of, split_url
from sitemaplint.urls.robots import Robots

if TYPE_CHECKING:
    from sitemaplint.site.history import Previous

T = TypeVar("T")


class ListedPage:
    """An entry of a sitemap, and what its URL leads to."""

    __slots__ = ("diagnosis", "file", "row", "url", "visit")

    def __init__(self, file: SiteFile, row: int, diagnosis: Diagnosis) -> None:
        self.file, self.row, self.diagnosis = file, row, diagnosis
        self.url, self.visit = diagnosis.url, diagnosis.visit

    def fact(self, fact: Callable[[Document], T]) -> T | None:
        """Returns a fact of the page at the end of the visit, or None if no page was read."""
        is_read = self.visit.is_alive and not self.visit.is_resumed
        return value_of(fact, self.visit.page.facts or {}) if is_read else None

    def hit(
        self,
        message: str,
        *,
        suggest: str | None = None,
        help: str | None = None,
        severity: Severity | None = None,
        cause: Cause | None = None,
        obstacle: Obstacle | None = None,
        remedy: str | None = None,
    ) -> SiteHit:
        hit = Hit("loc", self.row, message, suggest=suggest, help=help, severity=severity)
        return SiteHit(self.file, hit, cause, obstacle=obstacle, remedy=remedy)


class Site:
    """The files of one target, and what its pages and its robots.txt show."""

    def __init__(
        self,
        found: Finder,
        profile: Profile,
        now: datetime,
        *,
        previous: "Previous | None",
        peers: "Sequence[Site]",
    ) -> None:
        """`peers` holds all the sites of the run."""
        self.name, self.address, self.server = found.name, found.address, found.server
        self.files, self.orphans = found.files, found.orphans
        self.robots, self.file_visitor = found.robots, found.file_visitor
        self.folder, self.preview = found.folder, found.preview
        self.is_private, self.is_address = found.is_private, found.is_address
        self.foreign_origin = found.foreign_origin
        self.now, self.last_deploy, self.peers = now, previous, peers
        self.previous = previous.files if previous else None
        """The last deploy's files. A CSV has none."""
        self.crawlers = profile.crawlers or ("googlebot",)
        self.has_tour = False
        self.result_of: Callable[[Callable[[Site], Any]], Any] = cache(lambda work: work(self))
        """Calls each function that is marked `once_per_site`, the first time."""
        self.split_urls, self.rules_for = cache(_split_urls), cache(self._rules_for)
        self._found, self._is_trusted = found, found.is_trusted

    def prepare(self, plan: Plan) -> None:
        """Gives the site its `tour`, without which no page is looked up."""
        self.tour = Tour(self._found, plan, self.home, self._origins)
        self.has_tour = True

    @cached_property
    def _origins(self) -> Counter[Origin]:
        """How many of the listed pages are on each origin, as it is written."""
        counts = Counter[Origin]()
        for file in self.page_lists:
            for origin, rows in self.origins_in(file):
                counts[origin] += len(rows)
        return counts

    def origins_in(self, file: SiteFile) -> list[tuple[Origin, Sequence[int]]]:
        """The origins that a file's URLs can be looked up on, each with its rows."""
        origins = self.split_urls(file).origins
        return [(origin, rows) for origin, rows in origins if self._found.can_look_up(origin)]

    @cached_property
    def home(self) -> str:
        """The site's address. Where none is known, it is the top of the commonest origin."""
        if self.address:
            return self.address.base
        uses = ((count, origin.key) for origin, count in self._origins.items())
        return max(uses, default=(0, ""))[1] + "/"

    @property
    def page_lists(self) -> list[SiteFile]:
        return page_lists(self.files)

    @property
    def indexes(self) -> list[SiteFile]:
        return [file for file in self.files if file.kind is Kind.INDEX]

    @property
    def named_in_robots(self) -> list[str]:
        """The `Sitemap:` lines of the robots.txt among its files, as they are written."""
        robots = (file for file in self.files if file.source.is_robots)
        return [url for file in robots for url in file.named]

    @property
    def run_files(self) -> list[SiteFile]:
        """The files of all the sites of the run."""
        return [file for peer in self.peers for file in peer.files]

    @property
    def anchor(self) -> SiteFile:
        """Where a finding stands that has no entry of its own."""
        return next((file for file in self.files if not file.source.is_robots), self.files[0])

    def url_hit(self, url: str, hit: Hit, cause: Cause | None = None) -> SiteHit:
        """Places a hit about a URL that no entry lists."""
        return SiteHit(self.anchor, hit._replace(value=url), cause, url=url)

    @cached_property
    def diagnoser(self) -> Diagnoser:
        return Diagnoser(self)

    @cached_property
    def diagnoses(self) -> dict[str, Diagnosis]:
        """The diagnosis of each listed URL that was looked up."""
        return self.diagnoser.of(self.tour.visits) if self.has_tour else {}

    @cached_property
    def checked(self) -> int:
        """How many of the listed URLs were checked."""
        return sum(not each.unchecked for each in self.diagnoses.values())

    @cached_property
    def pages(self) -> list[ListedPage]:
        """Each entry whose URL was looked up."""
        diagnoses = self.diagnoses
        return [
            ListedPage(file, row, diagnoses[url])
            for file in (self.page_lists if diagnoses else ())
            for row, url in enumerate(file.urls)
            if url in diagnoses
        ]

    def visit(self, urls: Iterable[str]) -> dict[str, Visit]:
        """Looks up more pages, each once in a run. Those not on this site must be public."""
        assert self.has_tour, "only a rule that needs pages may look them up"
        return self.tour.visit(urls)

    def diagnose(self, urls: Iterable[str]) -> dict[str, Diagnosis]:
        """Looks up more pages, and judges them as it does listed ones."""
        return self.diagnoser.of(self.visit(urls))

    def public_url(self, url: str) -> str:
        return self.server.public_url(url) if self.server else url

    @cached_property
    def own_origins(self) -> set[str]:
        """The public origins of the listed pages."""
        return {origin_of(self.public_url(f"{origin.key}/")).key for origin in self._origins}

    def robots_of(self, origin: Origin) -> RobotsFile:
        may_be_private = self._is_trusted or origin.key == origin_of(self.name).key
        return self.robots.of(origin.key, may_be_private=may_be_private)

    def _rules_for(self, key: str, crawler: str) -> Robots | None:
        """Returns the robots.txt that governs an origin, if it has one that we may go by."""
        origin = origin_of(self.public_url(f"{key}/"))
        if origin.key not in self.robots.known and self.anchor.source.is_foreign_local(origin):
            return None
        if self.is_shut_preview and origin.key == origin_of(self.home).key:
            return None
        return Robots(origin.key, self.robots_of(origin).data, crawler)

    def blocking_rule(self, url: str, *crawlers: str) -> str | None:
        """The Disallow pattern that keeps any of those crawlers, or the profile's, from a URL."""
        origin, tail = split_url(url)
        for name in crawlers or self.crawlers:
            robots = self.rules_for(origin.key, name) if origin.key and self.robots else None
            if rule := robots and robots.blocker(tail):
                return rule.pattern
        return None

    @cached_property
    def is_shut_preview(self) -> bool:
        """Whether a preview on the internet has `Disallow: /`, which hosts add to previews."""
        if not self.preview or self.is_private:
            return False
        home = origin_of(self.home)
        rule = Robots(home.key, self.robots_of(home).data, self.crawlers[0]).blocker("/")
        return rule is not None and rule.pattern in ("/", "/*", "*")


def _split_urls(file: SiteFile) -> Urls:
    listed = file.fact(listed_urls)
    return Urls(Column("loc", listed.values, joined=listed.joined))


def once_per_site(work: Callable[[Site], T]) -> Callable[[Site], T]:
    """Keeps the result of a function that several rules call."""
    return lambda site: site.result_of(work)
