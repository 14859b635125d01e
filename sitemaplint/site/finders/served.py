"""The sitemaps of a live site or a preview, from a sitemap's URL, robots.txt or the address."""

import re
from collections.abc import Callable, Iterable, Iterator

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.visit import Progress, Visit
from sitemaplint.read.source import Source
from sitemaplint.site.address import Address
from sitemaplint.site.files import page_lists
from sitemaplint.site.finders.server import ServerFinder, has_file, has_sitemap, outcome_of
from sitemaplint.site.servers.preview import Preview
from sitemaplint.site.servers.server import Request, Server, Want
from sitemaplint.site.survey import USUAL_NAMES, looks_like_html, main_origin, survey
from sitemaplint.site.visitor import Visitor
from sitemaplint.urls.hosts import is_local
from sitemaplint.urls.identity import folder_of, path_of, sent_form, tail_below
from sitemaplint.urls.origin import is_same_site, origin_of, split_url, tail_of

Advise = Callable[[str], str | None]
"""Says how to get a sitemap, if the HTML of a home page shows what should make one."""
ROBOTS_PATH = "/robots.txt"


class Scout:
    """Finds out if a URL is a file or a site's address, and if it is a preview of another site.

    The live server remembers files, so what is fetched here is not requested again.
    """

    def __init__(self, url: str, live: Server, base_url: str | None, progress: Progress) -> None:
        self.target = sent_form(url)  # without any password
        origin, self._tail = split_url(self.target)
        self._origin, self._live, self._visitor = origin.key, live, Visitor(live, progress)
        self._is_named_public = bool(base_url and is_same_site(origin_of(base_url), origin))
        self._base_url = None if self._is_named_public else base_url
        is_top = self._tail in ("/", ROBOTS_PATH)
        first = self._request(ROBOTS_PATH if is_top else self._tail)
        self.is_private = live.get(first).is_private or is_local(origin.host)
        is_file = self._tail != "/" if is_top else self._is_file()
        self.file = self.target if is_file else None
        """The sitemap or robots.txt, if the target is one."""
        as_folder = path_of(self.target).removesuffix("/") + "/"
        self.home = folder_of(self.target) if is_file else as_folder

    def _request(self, tail: str) -> Request:
        want = Want.ROBOTS if tail == ROBOTS_PATH else Want.SITEMAP
        return Request(self._origin + tail, want, may_be_private=True)

    def may_follow(self, url: str) -> bool:
        """What may be a preview is not followed to the public site."""
        return not (self._is_public(url) and (self.is_private or self._base_url))

    def _is_public(self, url: str) -> bool:
        origin = origin_of(url)
        return origin.key not in ("", self._origin) and not is_local(origin.host)

    def get(self, tail: str) -> Visit:
        """What the target's own server has at a path."""
        return self._visitor.visit_one(self._request(tail), self.may_follow)

    def _open(self, urls: Iterable[str]) -> list[Source]:
        """The files that the target's own server has at the paths of the URLs."""
        tails = (tail for tail in map(tail_of, urls) if tail.startswith("/"))
        visits = self._visitor.visit(map(self._request, tails), self.may_follow)
        return [
            Source(url, data=visit.body, is_robots=tail_of(url) == ROBOTS_PATH)
            for url, visit in visits.items()
            if has_sitemap(visit)
        ]

    def _is_file(self) -> bool:
        """Whether the target is a sitemap. `/docs` may be a site, and `/feed/` a sitemap."""
        visit, path = self.get(self._tail), path_of(self._tail)
        if path.endswith("/"):
            return has_sitemap(visit)
        is_page = visit.is_alive and looks_like_html(visit.body)
        return not is_page or bool(re.search(r"(?i)sitemap[^/]*$|\.(?:xml|gz|txt)$", path))

    def places(self) -> list[str]:
        """Where to look for the site's sitemap, in order."""
        usual = [tail_of(self.home) + name for name in USUAL_NAMES]
        # Under a sub-path, the host's robots.txt may be another site's.
        return [ROBOTS_PATH, *usual] if tail_of(self.home) == "/" else [*usual, ROBOTS_PATH]

    def other_sitemap(self) -> str | None:
        """The first sitemap that robots.txt or a usual name leads to."""
        named = survey(self._open([ROBOTS_PATH])).sitemaps[:1]
        found = (source for url in named + self.places() for source in self._open([url]))
        return next((source.name for source in found if not source.is_robots), None)

    def preview(self) -> Preview | None:
        if self._base_url:
            origin, path = split_url(self._base_url)
            if self._serves_same_paths(path):
                return Preview(self._live, f"{self._origin}/", [f"{origin.key}/"])
            return Preview(self._live, self.home, [self._base_url])
        if not self.is_private or self._is_named_public:
            return None
        bases = [f"{key}/" for key in self._public_origins()]
        return Preview(self._live, f"{self._origin}/", bases) if bases else None

    def _serves_same_paths(self, base_path: str) -> bool:
        """Whether the preview has the public site's paths, rather than a base path of its own."""
        path = tail_of(self.home)
        if path == "/" or (path == base_path and self.is_private):
            return True
        if not self.file or not path.startswith(base_path) or path == base_path:
            return False
        # A sitemap in a folder may lie there on the public site too, if the site says so.
        found = survey(self._open([self.target]))
        public = map(tail_of, filter(self._is_public, found.pages + found.sitemaps))
        if path.endswith(("/sitemap/", "/sitemaps/")) or any(it.startswith(path) for it in public):
            return True
        return self._tail in map(tail_of, survey(self._open([ROBOTS_PATH])).sitemaps)

    def _public_origins(self) -> list[str]:
        """The origin of most listed pages, then any other under which its sitemaps are named."""
        named: list[str] = []
        for place in [self._tail] if self.file else self.places():
            found = survey(self._open([place]), self._open)
            if main := main_origin(found.pages):
                break
            # Sitemaps that it names but lacks still show whose preview it is.
            named += filter(self._is_public, found.sitemaps)
        # A sitemap of another site may have the same path as one of this site.
        own = {tail for origin, tail in map(split_url, found.sitemaps) if origin.key == main}
        served = [url for url in found.sitemaps if tail_of(url) not in own and self._open([url])]
        origins = dict.fromkeys([main or "", *sorted(origin_of(url).key for url in served)])
        return list(filter(self._is_public, origins)) or list(filter(None, [main_origin(named)]))


class ServedFinder(ServerFinder):
    def __init__(
        self, url: str, live: Server, *, base_url: str | None, progress: Progress, advise: Advise
    ) -> None:
        self._scout = scout = Scout(url, live, base_url, progress)
        super().__init__(scout.target)
        self._advise = advise
        self.preview = preview = scout.preview()
        self.server = server = preview or live
        self.file_visitor = self._visitor = Visitor(server, progress)
        self._file = scout.file and server.public_url(scout.file)
        self._home = (preview and base_url) or server.public_url(scout.home)
        self._origin = home = origin_of(self._home).key
        self.address = Address(self._home, is_inferred=not base_url)
        # A preview's public address is vouched for only by `--base-url`, not by its own files.
        self._trusted = preview.own if preview and not base_url else None
        self.is_private = scout.is_private
        self.is_address = self._file in (None, home + ROBOTS_PATH)
        if preview:
            self.assumption = f"{preview.own} answers as a preview of {preview.base}"
        elif not base_url and is_local(origin_of(home).host):
            self.assumption = f"the sitemap will list the public address, not {home}, once deployed"

    def rounds(self) -> Iterator[list[Source]]:
        if self._file:
            yield [self._target(self._file)._replace(is_target=True)]
        else:
            yield from self._search()
        if not self.preview and not self.is_private:
            self.foreign_origin = self._foreign_origin()

    def _get(self, url: str) -> Visit:
        may_follow = bool if self.preview else self._scout.may_follow
        return self._visitor.visit_one(Request(url, Want.SITEMAP, may_be_private=True), may_follow)

    def _robots(self) -> tuple[Visit, Source]:
        robots = self.robots.of(self._origin, may_be_private=True)
        visit = self._visitor.known(robots.name)
        source = self.source(visit)._replace(data=robots.data, is_robots=True)
        return visit, source._replace(trusted_origin=self._trusted or visit.url)

    def _target(self, url: str) -> Source:
        if self.is_address:
            visit, source = self._robots()
        else:
            source = self.source(visit := self._get(url))
        if has_file(visit):
            return source
        problem = f"cannot read {self.name}: it {outcome_of(visit)}"
        if visit.is_dead and not self.is_address and (other := self._scout.other_sitemap()):
            problem += f"; there is a sitemap at {other}"
        raise SitemaplintError(problem)

    def _search(self) -> Iterator[list[Source]]:
        top, tried = tail_of(self._scout.home), []
        for place in self._scout.places():
            if place == ROBOTS_PATH:
                visit, source = self._robots()
                yield [source] if source.data else []
            else:
                tried.append(visit := self._get(self._home + place.removeprefix(top)))
                yield [self.source(visit)] if has_sitemap(visit) else []
            if self.has_sitemap():
                return
            if _is_down(visit) and _is_down(home := self._scout.get(top)):
                problem = f"the site seems to be down; its home page answers HTTP {home.status}"
                if home.unchecked and not home.status:
                    problem = home.unchecked.reason
                raise SitemaplintError(f"cannot read {self.name}: {problem}")
        raise self._no_sitemap(tried, self._scout.get(top))

    def _no_sitemap(self, tried: list[Visit], home: Visit) -> SitemaplintError:
        """Says what the most telling of the usual names gave, and what the home page shows."""
        telling = next((visit for visit in tried if visit.hops or visit.status != 404), tried[0])
        robots, _ = self._robots()
        facts = [
            f"{tail_of(telling.url)} {outcome_of(telling)}, and no other usual name gave one",
            f"robots.txt {'leads to none' if robots.is_alive else outcome_of(robots)}",
        ]
        if not home.is_alive and self._scout.may_follow(home.final_url):
            facts.append(f"the home page {outcome_of(home)}")
        facts += filter(None, [self._advise(home.body.decode(errors="replace"))])
        return SitemaplintError(f"found no sitemap at {self.name}: {'; '.join(facts)}")

    def source(self, visit: Visit) -> Source:
        preview = self.preview
        tail = preview and tail_below(visit.url, preview.base)
        return Source(
            name=visit.url,
            data=visit.body,
            address=visit.url,
            redirected_to=visit.final_url if visit.hops else None,
            trusted_origin=self._trusted or visit.final_url,
            preview_url=preview.own + tail[1:] if preview and tail else None,
            status=visit.status,
            content_type=visit.content_type,
            is_public=not visit.is_private,
        )

    def _foreign_origin(self) -> str | None:
        """The site that the sitemaps list, if they list nothing of the one that was named."""
        urls = [url for file in page_lists(self.files) for url in file.urls]
        redirects = (file.source.redirected_to for file in self.files)
        own = {origin_of(url) for url in (self._origin, *redirects) if url}
        if any(is_same_site(origin_of(url), origin) for url in urls for origin in own):
            return None
        other = origin_of(main_origin(urls) or "")
        if not other.key or all(file.source.is_foreign_local(other) for file in self.files):
            return None  # that has a finding of its own
        robots = self.robots.of(other.key, may_be_private=False)
        if any(url.startswith(f"{self._origin}/") for url in robots.sitemaps):
            return None
        home = self._get(f"{self._origin}/")
        return None if is_same_site(origin_of(home.final_url), other) else other.key


def _is_down(visit: Visit) -> bool:
    return visit.status >= 500 or not (visit.status or visit.hops)
