"""A build folder, answering as its host would."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from sitemaplint.model.visit import Hop, Unchecked, Why, http_hop
from sitemaplint.site.hosts.hosting import Hosting
from sitemaplint.site.hosts.request import unchecked
from sitemaplint.site.servers.server import Answer, Request, Server, Take, Want
from sitemaplint.site.tree import Tree, is_html
from sitemaplint.urls.identity import path_below, path_of, resolved, sent_form, tail_below
from sitemaplint.urls.origin import split_url

_ELSEWHERE = Answer(unchecked=Unchecked(Why.SKIPPED, "it is not served from this folder"))
_QUERY = unchecked("it has a query string, so no file stands for it", None)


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
        tail = tail_below(request.url, self.base)
        if tail is None:
            return _ELSEWHERE
        if self._lacks_slash(request.url, tail):
            return Answer(status=301, location=self.base)
        if "?" in tail and request.want.is_file:
            return _QUERY
        answer = self._route(tail)
        if answer.location:
            return answer._replace(location=self._absolute(answer.location), file=None)
        if answer.status >= 300 or answer.is_fallback:
            if "?" in tail and request.want is Want.MEDIA:
                return _QUERY
            if request.want in self.lacks and (answer.is_fallback or not answer.place):
                return Answer(unchecked=self.lacks[request.want])
        return self._served(request.url, answer, answer.file) if answer.file else answer

    def _route(self, tail: str) -> Answer:
        """Under a base path, tries the host's rules from the folder's top and from the site's."""
        answer = self.hosting.route(self._origin, tail)
        if answer.status != 404 or answer.place or self._base_path == "/":
            return answer
        from_root = self.hosting.route(self._origin, self._base_path + tail[1:])
        return from_root if from_root.place else answer

    def _lacks_slash(self, url: str, tail: str) -> bool:
        """Whether it is the base path without its slash, which GitHub Pages redirects."""
        is_bare = tail == "/" and not sent_form(url).endswith("/")
        return is_bare and not self.hosting.can_rewrite

    def _absolute(self, location: str) -> str:
        if not location.startswith("/") or location.startswith("//"):
            return location
        is_from_root = f"{self._origin}{location}".startswith(self.base)
        return self._origin + location if is_from_root else self.base + location[1:]

    def _served(self, url: str, answer: Answer, file: str) -> Answer:
        name = file.rpartition("/")[2]
        if name.startswith("index.") and not answer.is_fallback:
            path = path_of(url)
            if not path.rpartition("/")[2].startswith("index") and not path.endswith("/"):
                url = f"{path}/"  # hosts add the slash, and relative links count on it
        content_type = _content_type(answer, name)
        return answer._replace(url=url, content_type=content_type, file=self.tree.on_disk(file))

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
        answer = self.hosting.route(origin.key, tail)
        if not answer.location or answer == self.hosting.route(self._origin, tail):
            return None
        return http_hop(resolved(url, answer.location), answer.status, answer.place)

    def url_of(self, file: str) -> str:
        """A URL that leads to the file on every host."""
        path = file.removesuffix("index.html") if f"/{file}".endswith("/index.html") else file
        return self.base + quote(path, safe="/~!$&'()*+,;=:@", errors="surrogateescape")


def _content_type(answer: Answer, name: str) -> str:
    for header in answer.headers:
        if header.name == "content-type":
            return header.value.partition(";")[0].strip().lower()
    # All that we ever ask is whether it is HTML.
    return "text/html" if is_html(name) or "." not in name else "application/octet-stream"
