"""Finds out what a URL target is: a file or a site's address, and whether a preview of another."""

import re
from collections.abc import Iterable

from sitemaplint.model.visit import Progress, Visit
from sitemaplint.read.source import Source
from sitemaplint.site.finders.server import has_sitemap
from sitemaplint.site.servers.preview import Preview
from sitemaplint.site.servers.server import Request, Server, Want
from sitemaplint.site.survey import USUAL_NAMES, looks_like_html, main_origin, survey
from sitemaplint.site.visitor import Visitor
from sitemaplint.urls.hosts import is_local
from sitemaplint.urls.identity import folder_of, path_of, sent_form
from sitemaplint.urls.origin import is_same_site, origin_of, split_url, tail_of

ROBOTS_PATH = "/robots.txt"


class Scout:
    """The live server remembers files, so what is fetched here is not requested again."""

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
