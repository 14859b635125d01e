"""The one place that decides what is wrong with a URL, and whether it can be indexed."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from sitemaplint.model.findings import Obstacle
from sitemaplint.model.visit import Noindex, Page, Unchecked, Visit
from sitemaplint.site.servers.server import BOT_WALL
from sitemaplint.site.tour import SHELL
from sitemaplint.urls.identity import file_path, path_of, request_key, static_page_key
from sitemaplint.urls.origin import is_public, origin_of, tail_of

if TYPE_CHECKING:
    from sitemaplint.site.site import Site

_LEAST_FOR_A_CATCH_ALL = 3  # pages that redirect to one


class Redirect(Enum):
    """What a URL's redirects amount to."""

    RESPELT = auto()
    """They lead to another spelling of the same path."""
    TEMPORARY = auto()
    MOVED = auto()
    CATCH_ALL = auto()
    """They lead where several other pages or a made-up URL lead, such as to a login."""
    BROKEN = auto()


class Diagnosis(NamedTuple):
    url: str
    visit: Visit
    obstacle: Obstacle | None = None
    """The one reason why the URL cannot be indexed as it is."""
    unchecked: Unchecked | None = None
    """Why we cannot tell whether it can. There is then no obstacle."""
    redirect: Redirect | None = None
    fault: Obstacle | None = None
    """What is wrong with its page, which is the one at the end of any redirects."""
    noindex: Noindex | None = None
    canonical: str = ""
    """The other URL that its page names, unless the page has a worse fault."""
    indexed_as: str | None = None
    """Where its page is indexed all the same, so that the obstacle costs nothing."""
    is_guess: bool = False
    """The obstacle rests on something that we could only infer."""

    @property
    def is_indexable(self) -> bool:
        return not (self.obstacle or self.unchecked)

    @property
    def is_lost(self) -> bool:
        """Whether its page is certain to stay out of the index under this URL."""
        return bool(self.obstacle) and not (self.indexed_as or self.is_guess)

    @property
    def has_page(self) -> bool:
        """Whether it leads to a live page of its own."""
        return self.visit.is_alive and self.redirect not in (Redirect.CATCH_ALL, Redirect.BROKEN)

    @property
    def fingerprint(self) -> str | None:
        """That of its page, unless the page is a soft 404 or belongs to another path."""
        visit = self.visit
        is_own = not visit.hops or is_respelling(tail_of(visit.url), tail_of(visit.final_url))
        return visit.page.fingerprint if is_own and self.fault is not Obstacle.SOFT_404 else None


def is_respelling(one: str, other: str) -> bool:
    """Whether two URLs differ at most in case, Unicode form, a slash, `.html` or `index.html`."""
    return one == other or spelling_key(one) == spelling_key(other)


def spelling_key(url: str) -> str:
    path, mark, query = request_key(url).partition("?")
    # "ä" may be one character, or "a" and an accent. An escaped "/" or "?" stays as it is.
    key = re.sub("(?:%[89A-F].)+", lambda run: file_path(run[0]), static_page_key(path.lower()))
    return normalize("NFC", key).lower() + mark + query


def is_unreachable(url: str, source: str) -> bool:
    """Whether a page at `source` names a local or placeholder host that is not its own."""
    origin, own = origin_of(url), origin_of(source)
    is_dummy = bool(origin.host) and not is_public(url)
    return is_dummy and origin.host.removeprefix("www.") != own.host.removeprefix("www.")


def _other_canonical(visit: Visit) -> str:
    """Returns the page's canonical if that is not its own URL. Ones that differ count as none."""
    canonicals, own = visit.page.canonicals, visit.final_url
    if not canonicals or canonicals == (own,):
        return ""
    if own.startswith("/") and is_public(canonicals[0]):  # a folder whose host is not known
        own = origin_of(canonicals[0]).key + own
    keys = set(map(request_key, canonicals))
    return canonicals[0] if len(keys) == 1 and request_key(own) not in keys else ""


def _end_of(visit: Visit) -> tuple[str, str]:
    """Returns a key for the page at the end, without the query, which may name the source."""
    return path_of(request_key(visit.final_url)), visit.page.title


class Diagnoser:
    """Judges the visits of one site, listed or not, once its listed pages have been looked up."""

    def __init__(self, site: "Site") -> None:
        self._site, self._tour = site, site.tour
        self._listed_catch_alls = self._catch_alls(site.tour.visits.values())
        self._made_up_ends = {request_key(it.hops[0].target) for it in site.tour.made_up if it.hops}

    def of(self, visits: Mapping[str, Visit]) -> dict[str, Diagnosis]:
        """Diagnoses each visit, and looks up the canonicals that respell their page's own URL."""
        catch_alls = self._listed_catch_alls | self._catch_alls(visits.values())
        found = {url: self._diagnosis(url, visit, catch_alls) for url, visit in visits.items()}
        respelt = [each for each in found.values() if each.canonical and not each.fault]
        named = self._tour.visit(each.canonical for each in respelt)
        for each in respelt:
            found[each.url] = self._with_respelt_canonical(each, named[each.canonical])
        return found

    def noindex_of(self, page: Page, *more_crawlers: str) -> Noindex | None:
        """The directive that keeps a page out of the profile's engines today."""
        for noindex in page.noindex:
            is_the_hosts = noindex.is_header and self.has_preview_header
            is_due = noindex.since is None or noindex.since < self._site.now
            is_for_us = noindex.crawler in ("robots", *self._site.crawlers, *more_crawlers)
            if is_due and is_for_us and not is_the_hosts:
                return noindex
        return None

    @cached_property
    def has_preview_header(self) -> bool:
        """Whether every page of a preview on the internet has the `noindex` that hosts add."""
        if not self._site.preview or self._site.is_private:
            return False
        pages = [it.page for it in self._tour.visits.values() if it.is_alive and not it.is_resumed]
        return bool(pages) and all(any(n.is_header for n in page.noindex) for page in pages)

    def _diagnosis(self, url: str, visit: Visit, catch_alls: set[tuple[str, str]]) -> Diagnosis:
        if visit.hops:
            found = self._redirected(url, visit, self._redirect(visit, catch_alls))
        else:
            found = self._at_the_end(url, visit)
        if self._is_blocked(visit.url, visit):
            return found._replace(
                obstacle=Obstacle.BLOCKED, unchecked=None, indexed_as=None, is_guess=False
            )
        return found

    def _at_the_end(self, url: str, visit: Visit) -> Diagnosis:
        """The diagnosis of the page at the end of a visit, whatever led there."""
        page = visit.page
        if visit.hops and self._is_blocked(visit.final_url, visit):
            return Diagnosis(url, visit, Obstacle.BLOCKED, fault=Obstacle.BLOCKED)
        if visit.unchecked:
            return Diagnosis(url, visit, unchecked=visit.unchecked)
        if visit.is_dead:
            fault = Obstacle.SERVER_ERROR if visit.status >= 500 else Obstacle.MISSING
            return Diagnosis(url, visit, fault, fault=fault, is_guess=visit.is_doubtful)
        if not page.says_not_found and (noindex := self._noindex(visit)):
            return Diagnosis(url, visit, Obstacle.NOINDEX, fault=Obstacle.NOINDEX, noindex=noindex)
        canonical = _other_canonical(visit)
        names_another = canonical and not is_respelling(canonical, visit.final_url)
        is_copy = url in self._tour.same_text and not names_another
        if is_copy and page.is_shell:
            return Diagnosis(url, visit, unchecked=SHELL)
        is_hollow = page.says_not_found or page.is_empty or page.has_fatal_error
        if is_hollow or is_copy or page.is_catch_all:
            fault = Obstacle.SOFT_404
            return Diagnosis(url, visit, fault, fault=fault, is_guess=page.is_app)
        if names_another:
            fault = Obstacle.CANONICAL
            return Diagnosis(url, visit, fault, fault=fault, canonical=canonical)
        return Diagnosis(url, visit, canonical=canonical)

    def _is_blocked(self, url: str, visit: Visit) -> bool:
        """Where we would not ask for a page, we do not ask for its robots.txt either."""
        return not visit.is_guarded and bool(self._site.blocking_rule(url))

    def _noindex(self, visit: Visit) -> Noindex | None:
        """A page that refreshes at once is only a stub, so its own noindex says nothing."""
        waiting = (hop.page for hop in visit.hops if not hop.is_permanent)
        return next(filter(None, map(self.noindex_of, (*waiting, visit.page))), None)

    def _redirect(self, visit: Visit, catch_alls: set[tuple[str, str]]) -> Redirect:
        if visit.is_dead or is_unreachable(visit.final_url, visit.url):
            return Redirect.BROKEN
        if is_respelling(visit.url, visit.final_url):
            return Redirect.RESPELT
        # Unknown URLs are often sent where the home page is, as in `/en/`.
        is_unknown = request_key(visit.hops[0].target) in self._made_up_ends
        if _end_of(visit) in catch_alls or (is_unknown and visit.url != self._tour.home):
            return Redirect.CATCH_ALL
        return Redirect.MOVED if all(hop.is_permanent for hop in visit.hops) else Redirect.TEMPORARY

    def _redirected(self, url: str, visit: Visit, redirect: Redirect) -> Diagnosis:
        """The diagnosis of a URL that redirects, from that of its page."""
        is_its_page = redirect is not Redirect.CATCH_ALL
        end = self._at_the_end(url, visit) if is_its_page else Diagnosis(url, visit)
        found = end._replace(redirect=redirect, unchecked=None)
        if redirect is Redirect.BROKEN:
            return found._replace(obstacle=Obstacle.BROKEN_REDIRECT, canonical="")
        if visit.unchecked and (visit.status in (401, 403) or visit.unchecked == BOT_WALL):
            return Diagnosis(url, visit, unchecked=visit.unchecked)
        stays = origin_of(visit.final_url).key == origin_of(visit.url).key
        if not stays or redirect in (Redirect.MOVED, Redirect.CATCH_ALL):
            return found._replace(obstacle=Obstacle.REDIRECT, is_guess=False)
        if end.fault:
            return found
        if end.unchecked:
            return found._replace(obstacle=Obstacle.REDIRECT, is_guess=True)
        return found._replace(obstacle=Obstacle.REDIRECT, indexed_as=visit.final_url)

    def _with_respelt_canonical(self, found: Diagnosis, named: Visit) -> Diagnosis:
        """Crawlers take the canonical's spelling only if they can index the page there."""
        if named.hops or not self._diagnosis(named.url, named, set()).is_indexable:
            return found
        if found.is_indexable:
            return found._replace(obstacle=Obstacle.CANONICAL, indexed_as=found.canonical)
        return found._replace(indexed_as=found.canonical) if found.indexed_as else found

    @staticmethod
    def _catch_alls(visits: Iterable[Visit]) -> set[tuple[str, str]]:
        sources: dict[tuple[str, str], set[str]] = {}
        for visit in visits:
            if visit.hops and not is_respelling(path_of(visit.url), path_of(visit.final_url)):
                sources.setdefault(_end_of(visit), set()).add(static_page_key(visit.url))
        return {end for end, pages in sources.items() if len(pages) >= _LEAST_FOR_A_CATCH_ALL}
