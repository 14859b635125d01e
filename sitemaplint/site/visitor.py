"""Follows URLs to their end on one server, asking for each of them once."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sitemaplint.model.visit import Hop, Page, Progress, Unchecked, Visit, Why, http_hop
from sitemaplint.parallel import in_parallel
from sitemaplint.site.servers.server import Answer, Request, Server, Want, Wanted
from sitemaplint.urls.identity import sent_form
from sitemaplint.urls.origin import origin_of

MAX_REDIRECTS = 10  # as Googlebot
WORTH_A_POOL = 1_500  # pages on disk; fewer are read in the time that starting workers takes
_BATCH = 250
_NO_MORE = Wanted()
NOT_ASKED = Unchecked(Why.SKIPPED, "it was not requested")


def looks_like_html(body: bytes) -> bool:
    """Goes by the content, since sitemaps and images are often served as `text/html`."""
    return bool(re.search(rb"(?i)<(?:!doctype html|html|head|body)[\s>]", body[:1024]))


class Visitor:
    """A page is asked for again only if more is wanted of it than was read the first time."""

    def __init__(self, server: Server, progress: Progress = lambda *_: None, jobs: int = 1) -> None:
        """With several `jobs`, other processes read the pages. Only a folder may have them."""
        self.server, self._progress, self._jobs = server, progress, jobs
        self.is_stopped = False
        """Once this is set, nothing more is requested."""
        self.links: dict[str, None] = {}
        """The links of those pages whose links were wanted."""
        self._steps: dict[str, Visit] = {}
        """The answer to each URL as it was sent, which has one hop at most."""

    def visit(
        self,
        requests: Iterable[Request],
        may_follow: Callable[[str], bool] = bool,
        wanted: Wanted = _NO_MORE,
    ) -> dict[str, Visit]:
        """Returns the visit of each URL as it was given. `wanted` says what to take from pages."""
        starts = {request.url: request for request in requests}
        keys = list(map(sent_form, map(self.server.public_url, starts)))
        pending = [
            request if request.url == key else request._replace(url=key)
            for request, key in zip(starts.values(), keys, strict=True)
        ]
        seen = set(keys)
        for _ in range(MAX_REDIRECTS + 1):
            self._ask(pending, wanted)
            pending = [new for new in self._onward(pending, seen) if may_follow(new.url)]
        return dict(zip(starts, map(self._followed, keys), strict=True))

    def visit_one(self, request: Request, may_follow: Callable[[str], bool] = bool) -> Visit:
        return self.visit([request], may_follow)[request.url]

    def known(self, url: str) -> Visit:
        """What the requests so far have shown of a URL."""
        return self._followed(sent_form(self.server.public_url(url)))

    def _onward(self, asked: list[Request], seen: set[str]) -> Iterator[Request]:
        for request in asked:
            step = self._steps.get(request.url)
            if not step or not step.hops or request.want is Want.MADE_UP:
                continue
            if (url := sent_form(step.final_url)) not in seen:
                seen.add(url)
                # A page leads only to its own origin or to a public one.
                stays = origin_of(url).key == origin_of(request.url).key
                may_be_private = step.is_private and (stays or request.want.is_file)
                yield request._replace(url=url, may_be_private=may_be_private)

    def _followed(self, url: str) -> Visit:
        step = self._steps.get(url) or Visit(url, unchecked=NOT_ASKED)
        if not step.hops:
            return step
        hops: list[Hop] = []
        passed = {url}
        while step.hops:
            hops += step.hops
            target = sent_form(step.final_url)
            if target in passed or len(hops) > MAX_REDIRECTS:
                return Visit(url, hops=tuple(hops), is_endless=True, place=hops[0].place)
            passed.add(target)
            step = self._steps.get(target) or Visit(target, unchecked=NOT_ASKED)
        return step._replace(url=url, hops=tuple(hops))

    def _ask(self, requests: list[Request], wanted: Wanted) -> None:
        new = {request.url: request for request in requests if self._is_new(request, wanted)}
        if not new or self.is_stopped:
            return
        unit = "files" if next(iter(new.values())).want.is_file else "pages"
        known = len(self._steps)

        def keep(step: Visit) -> None:
            self._keep(step, wanted)
            self._progress(unit, len(self._steps) - known, len(new))

        if self._jobs > 1 and len(new) >= WORTH_A_POOL:
            replies = ((request, self.server.get(request)) for request in new.values())
            for step in in_parallel(partial(_step, wanted), replies, self._jobs, _BATCH):
                keep(step)
        else:
            self.server.get_each(new.values(), lambda *reply: keep(_step(wanted, reply)))

    def _is_new(self, request: Request, wanted: Wanted) -> bool:
        step = self._steps.get(request.url)
        if step is None:
            return True
        if step.unchecked:
            return request.may_be_private and step.is_guarded
        if step.hops or not (step.is_alive and step.page.is_document):
            return False
        if request.in_full:
            return step.page.markup is None
        return wanted.fingerprints and not step.page.is_fingerprinted

    def _keep(self, step: Visit, wanted: Wanted) -> None:
        """Remembers a step, with the URLs in it as they will be once the site is deployed."""
        page, public = step.page, self.server.public_url
        if wanted.links:
            self.links.update(dict.fromkeys(page.links))
            page = page if page.markup else page._replace(links=())  # or they would fill memory
        canonicals = tuple(dict.fromkeys(map(public, page.canonicals)))
        if step.hops or page is not step.page or canonicals != page.canonicals:
            hops = tuple(hop._replace(target=public(hop.target)) for hop in step.hops)
            step = step._replace(hops=hops, page=page._replace(canonicals=canonicals))
        self._steps[step.url] = step


def _step(wanted: Wanted, reply: tuple[Request, Answer]) -> Visit:
    """What one answer says, as a visit of one hop at most. This may run in another process."""
    request, answer = reply
    location = None if answer.unchecked else answer.location
    visit = Visit(
        url=request.url,
        status=answer.status,
        hops=(http_hop(location, answer.status, answer.place),) if location else (),
        content_type=answer.content_type,
        unchecked=answer.unchecked,
        place=answer.place,
        is_doubtful=answer.is_doubtful,
        is_private=answer.is_private,
        file=answer.file,
    )
    if request.want.is_file:
        return visit._replace(body=answer.body, page=Page(is_catch_all=answer.is_fallback))
    if request.want is Want.MEDIA:
        return _as_medium(visit, answer)
    from sitemaplint.site.pages.reading import read_page

    return read_page(visit, answer, wanted, in_full=request.in_full) if visit.is_alive else visit


def _as_medium(visit: Visit, answer: Answer) -> Visit:
    """The visit of an image or a video, of which only the first bytes were read."""
    from sitemaplint.site.pages.directives import noindex_in_headers

    noindex = tuple(noindex_in_headers(answer.headers))
    content_type = answer.content_type
    if looks_like_html(answer.body) and "svg" not in content_type:
        content_type = "text/html"
    elif answer.body and "html" in content_type:
        content_type = ""
    page = Page(noindex=noindex, is_catch_all=answer.is_fallback, is_document=False)
    return visit._replace(content_type=content_type, page=page)
