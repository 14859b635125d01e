"""A build folder, answering as its host would."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from sitemaplint.model.visit import Hop, Unchecked, Why, http_hop
from sitemaplint.site.bases import path_below, resolved, tail_below
from sitemaplint.site.hosts.hosting import Hosting
from sitemaplint.site.hosts.request import Route
from sitemaplint.site.servers.server import Answer, Request, Server, Take, Want
from sitemaplint.site.tree import Tree, is_html
from sitemaplint.urls.identity import path_of, sent_form
from sitemaplint.urls.origin import split_url

_ELSEWHERE = Unchecked(Why.SKIPPED, "it is not served from this folder")
_QUERY = Unchecked(Why.DYNAMIC, "it has a query string, so no file stands for it")


class Folder(Server):
    def __init__(self, tree: Tree, hosting: Hosting, base: str, aliases: Sequence[str]) -> None:
        """`aliases` are the other addresses that the folder's own files take it to have."""
        self.tree, self.hosting, self.base = tree, hosting, base
        origin, self._base_path = split_url(base)
        self._origin = origin.key
        self.aliases = aliases
        self.lacks: dict[Want, Unchecked] = {}
        """What is not missing if it is not here, since the folder is only a part of the site."""

    def is_served_everywhere(self, url: str) -> bool:
        """Whether every possible host serves this spelling as it is, so that we may suggest it."""
        tail = tail_below(url, self.base)
        if tail is None or self._lacks_slash(url, tail):
            return False
        return self.hosting.serves_everywhere(self._origin, tail)

    def get_each(self, requests: Iterable[Request], take: Take) -> None:
        for request in requests:
            take(request, self.get(request))

    def get(self, request: Request) -> Answer:
        url = request.url
        tail = tail_below(url, self.base)
        if tail is None:
            return Answer(url, unchecked=_ELSEWHERE)
        if self._lacks_slash(url, tail):
            return Answer(url, 301, location=self.base)
        if "?" in tail and request.want.is_file:
            return Answer(url, unchecked=_QUERY)
        route = self._route(tail)
        if route.unchecked:
            return Answer(url, unchecked=Unchecked(Why.DYNAMIC, route.unchecked), place=route.place)
        if route.location:
            location = self._absolute(route.location)
            return Answer(url, route.status, location=location, place=route.place)
        if route.status >= 300 or route.is_fallback:
            if "?" in tail and request.want is Want.MEDIA:
                return Answer(url, unchecked=_QUERY)
            wants_file = route.is_fallback or not route.place
            if request.want in self.lacks and wants_file:
                return Answer(url, unchecked=self.lacks[request.want])
        if route.status < 300 and route.file:
            return self._served(url, route, route.file)
        return Answer(url, route.status, place=route.place, is_doubtful=route.is_doubtful)

    def _route(self, tail: str) -> Route:
        """Under a base path, tries the host's rules from the folder's top and from the site's."""
        route = self.hosting.route(self._origin, tail)
        if route.status != 404 or route.place or self._base_path == "/":
            return route
        from_root = self.hosting.route(self._origin, self._base_path + tail[1:])
        return from_root if from_root.place else route

    def _lacks_slash(self, url: str, tail: str) -> bool:
        """Whether it is the base path without its slash, which GitHub Pages redirects."""
        is_bare = tail == "/" and not sent_form(url).endswith("/")
        return is_bare and not self.hosting.can_rewrite

    def _absolute(self, location: str) -> str:
        if not location.startswith("/") or location.startswith("//"):
            return location
        is_from_root = f"{self._origin}{location}".startswith(self.base)
        return self._origin + location if is_from_root else self.base + location[1:]

    def _served(self, url: str, route: Route, file: str) -> Answer:
        name = file.rpartition("/")[2]
        if name.startswith("index.") and not route.is_fallback:
            path = path_of(url)
            if not path.rpartition("/")[2].startswith("index") and not path.endswith("/"):
                url = f"{path}/"  # hosts add the slash, and relative links count on it
        return Answer(
            url=url,
            status=route.status,
            headers=route.headers,
            content_type=_content_type(route, name),
            file=self.tree.on_disk(file),
            place=route.place,
            is_fallback=route.is_fallback,
        )

    def public_url(self, url: str) -> str:
        if not self.aliases:
            return url
        bases = [base for base in (self.base, *self.aliases) if tail_below(url, base)]
        with_file = (base for base in bases if self.tree.page(path_below(url, base) or ""))
        tail = bases and tail_below(url, next(with_file, max(bases, key=len)))
        return self.base + tail[1:] if tail else url

    def file_of(self, url: str) -> str | None:
        """The file that stands for a URL, whether or not the host serves it."""
        path = path_below(url, self.base)
        return None if path is None else self.tree.page(path)

    def hop_from_other_host(self, url: str) -> Hop | None:
        """The redirect by a rule that names another host, as after a change of domain."""
        origin, tail = split_url(sent_form(url))
        route = self.hosting.route(origin.key, tail)
        if not route.location or route == self.hosting.route(self._origin, tail):
            return None
        return http_hop(resolved(url, route.location), route.status, route.place)

    def url_of(self, file: str) -> str:
        """A URL that leads to the file on every host."""
        path = file.removesuffix("index.html") if f"/{file}".endswith("/index.html") else file
        return self.base + quote(path, safe="/~!$&'()*+,;=:@", errors="surrogateescape")


def _content_type(route: Route, name: str) -> str:
    for header in route.headers:
        if header.name == "content-type":
            return header.value.partition(";")[0].strip().lower()
    # All that we ever ask is whether it is HTML.
    return "text/html" if is_html(name) or "." not in name else "application/octet-stream"
