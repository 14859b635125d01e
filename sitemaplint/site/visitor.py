"""Follows URLs to their end on one server, asking for each of them once."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sitemaplint.model.visit import Hop, Progress, Unchecked, Visit, Why
from sitemaplint.parallel import in_parallel
from sitemaplint.site.servers.server import Request, Server, Want, Wanted
from sitemaplint.urls.identity import sent_form
from sitemaplint.urls.origin import origin_of

MAX_REDIRECTS = 10  # as Googlebot
WORTH_A_POOL = 1_500  # pages on disk; fewer are read in the time that starting workers takes
_BATCH = 250
_NO_MORE = Wanted()
NOT_ASKED = Unchecked(Why.SKIPPED, "it was not requested")
MayFollow = Callable[[str], bool]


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
        self, requests: Iterable[Request], may_follow: MayFollow = bool, wanted: Wanted = _NO_MORE
    ) -> dict[str, Visit]:
        """Returns the visit of each URL as it was given. `wanted` says what to take from pages."""
        public = self.server.public_url
        starts = {it.url: it._replace(url=sent_form(public(it.url))) for it in requests}
        pending, seen = list(starts.values()), {start.url for start in starts.values()}
        for _ in range(MAX_REDIRECTS + 1):
            self._ask(pending, wanted)
            pending = [new for new in self._onward(pending, seen) if may_follow(new.url)]
        return {url: self._followed(start.url) for url, start in starts.items()}

    def visit_one(self, request: Request, may_follow: MayFollow = bool) -> Visit:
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
        hops: tuple[Hop, ...] = ()
        target, passed = url, set()
        while (step := self._steps.get(target) or Visit(target, unchecked=NOT_ASKED)).hops:
            passed.add(target)
            hops, target = hops + step.hops, sent_form(step.final_url)
            if target in passed or len(hops) > MAX_REDIRECTS:
                return Visit(url, hops=hops, is_endless=True, place=hops[0].place)
        return step._replace(url=url, hops=hops) if hops else step

    def _ask(self, requests: list[Request], wanted: Wanted) -> None:
        new = {request.url: request for request in requests if self._is_new(request, wanted)}
        if not new or self.is_stopped:
            return
        from sitemaplint.site.pages.reading import step_of

        unit = "files" if next(iter(new.values())).want.is_file else "pages"
        known = len(self._steps)

        def keep(step: Visit) -> None:
            self._keep(step, wanted)
            self._progress(unit, len(self._steps) - known, len(new))

        if self._jobs > 1 and len(new) >= WORTH_A_POOL:
            replies = ((request, self.server.get(request)) for request in new.values())
            for step in in_parallel(partial(step_of, wanted), replies, self._jobs, _BATCH):
                keep(step)
        else:
            self.server.get_each(new.values(), lambda *reply: keep(step_of(wanted, reply)))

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
