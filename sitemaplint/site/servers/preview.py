"""A server that stands in for the public site, which gets no request."""

from collections.abc import Iterable, Mapping, Sequence

from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.servers.server import Answer, Request, Server, Take
from sitemaplint.urls.identity import tail_below
from sitemaplint.urls.origin import is_same_site, origin_of

_OUTSIDE = Unchecked(Why.SKIPPED, "it lies outside what the preview serves")
_SENT_AWAY = Unchecked(
    Why.REFUSED, "the preview redirects it to its public address, or from http to https"
)


class Preview(Server):
    def __init__(self, live: Server, own: str, bases: Sequence[str]) -> None:
        """What lies below one of the `bases` is asked for below `own`. The first is the site's."""
        self._live, self.own, self.base, self.bases = live, own, bases[0], tuple(bases)
        self._sites = [origin_of(url) for url in self.bases]

    @property
    def given_up(self) -> Mapping[str, str]:
        stopped = self._live.given_up
        reason = stopped.get(origin_of(self.own).key)
        return {**stopped, **{site.key: reason for site in self._sites if reason}}

    def get_each(self, requests: Iterable[Request], take: Take) -> None:
        asked: dict[Request, list[Request]] = {}
        for request in requests:
            if own := self._forwarded(request):
                asked.setdefault(own, []).append(request)
            else:
                take(request, Answer(request.url, unchecked=_OUTSIDE))

        def take_back(own: Request, answer: Answer) -> None:
            for request in asked[own]:
                is_sent_away = own.url != request.url and _only_moves_host(answer, request, own)
                take(request, Answer(own.url, unchecked=_SENT_AWAY) if is_sent_away else answer)

        self._live.get_each(asked, take_back)

    def _forwarded(self, request: Request) -> Request | None:
        for base in self.bases:
            if (tail := tail_below(request.url, base)) is not None:
                return Request(self.own + tail[1:], request.want, may_be_private=True)
        origin = origin_of(request.url)
        return None if any(is_same_site(origin, site) for site in self._sites) else request

    def public_url(self, url: str) -> str:
        if url.startswith(self.base):
            return url
        tail = tail_below(url, self.own)
        return url if tail is None else self.base + tail[1:]


def _only_moves_host(answer: Answer, public: Request, own: Request) -> bool:
    """Whether it only redirects to the public address or to https, which would seem a loop."""
    moved = (public.url, own.url.replace("http://", "https://", 1))
    return answer.location in moved and answer.location != own.url
