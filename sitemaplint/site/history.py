"""Compares a site with `--previous`: which pages have changed, and what became of unlisted URLs."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from sys import intern
from typing import NamedTuple

from sitemaplint.model.columns import SEPARATOR, Strings
from sitemaplint.model.findings import Obstacle, grouped
from sitemaplint.model.report import Fate, LostUrl, UrlRecord
from sitemaplint.read.table import is_same_date
from sitemaplint.site.diagnosis import Diagnosis, Redirect
from sitemaplint.site.files import SiteFile, listed_lastmods, role
from sitemaplint.site.replacements import matched, namesakes, provable
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.site.survey import drawn, main_origin
from sitemaplint.site.unlisted import is_listed
from sitemaplint.urls.identity import is_same_page, request_key, tail_below, without_index_names
from sitemaplint.urls.origin import bare_host, origin_of, tail_of

MOST_FETCHED = 100  # old pages
_ERROR_PAGES = ("/404", "/404/", "/404.html")
_DEAD = (Fate.DEAD, Fate.GONE)


class Previous(NamedTuple):
    """What `--previous` names: a deploy's sitemaps, a report of ours, or anyone's table."""

    lastmods: dict[str, str]
    """The `<lastmod>` of each of its URLs, which is empty where there was none."""
    files: list[SiteFile]
    records: Mapping[str, UrlRecord]
    """What its pages were like, as far as that is known."""
    fetch: Callable[[list[str]], Mapping[str, UrlRecord]] | None = None
    """Requests some of its pages, if it is still served."""
    is_whole: bool = True
    is_report: bool = False

    @property
    def is_table(self) -> bool:
        return not (self.is_report or self.files)


class Edits(NamedTuple):
    """What has changed on the pages whose text is known in both deploys."""

    compared: int
    edited: list[str]
    text_and_date: list[str]
    only_text: list[str]
    only_date: list[str]

    @property
    def is_redesign(self) -> bool:
        return len(self.edited) >= max(5, 0.8 * self.compared)

    def is_usual(self, wrongly_dated: list[str]) -> bool:
        """Whether those pages outnumber the ones whose date moved with their text."""
        return len(wrongly_dated) >= max(5, len(self.text_and_date) + 1)


class Comparison:
    """Two deploys are compared without their hosts, so that a move is not also a loss."""

    def __init__(self, site: Site) -> None:
        assert site.last_deploy
        self._site, self.previous = site, site.last_deploy
        self.before = urls_by_site(site.peers[0]).get(site, [])
        peers = [peer for peer in site.peers if peer is site or peer.own_origins & site.own_origins]
        self.is_partial = any(file.is_partial for peer in peers for file in peer.files)
        """An earlier URL may be in a sitemap that we have not read."""
        lists = [file for peer in peers for file in peer.page_lists]
        self.pairs = {url: url for it in lists for url in it.urls if url in self.previous.lastmods}
        """The earlier URL of each listed one that had any."""
        self.unlisted: list[str] = []
        respelt = self._sort_out(lists)
        self.diagnoses = self._looked_up() if site.has_tour and not site.tour.has_no_pages else {}
        fates = (_lost(site, url, self.diagnoses.get(url)) for url in self.unlisted)
        self.lost = [lost for lost in fates if lost.fate in _DEAD or lost.url not in respelt]
        """Those of `unlisted` that are dead, or more than another spelling of a listed URL."""
        self.dead = {lost.url for lost in self.lost if lost.fate in _DEAD}

    def _sort_out(self, lists: list[SiteFile]) -> set[str]:
        """Fills `pairs` and `unlisted`. Returns the unlisted URLs that respell a listed one."""
        gone = [url for url in self.before if url not in self.pairs]
        pages = {_page(url): url for file in lists for url in file.urls} if gone else {}
        # A report has rows for these too. A news sitemap drops its articles after two days.
        apart = {file.path for file in lists if file.fact(role) == "news"}
        apart.update(file.path for file in self._site.orphans)
        respelt = set()
        for url in gone:
            spelling, record = pages.get(_page(url)), self.previous.records.get(url)
            # A table's `http://` or `www.` URL is another one, which should redirect.
            key = request_key if self.previous.is_table else _path
            if spelling and key(self._asked_as(url)) == key(spelling):
                self.pairs.setdefault(spelling, url)
            elif not (record and record.sitemap in apart):
                self.unlisted.append(url)
                if spelling:
                    respelt.add(url)
        return respelt

    @cached_property
    def _old_origins(self) -> set[str | None]:
        """Those that a build or a preview answers for. A live site's old host must itself."""
        site = self._site
        if not (site.has_tour and (site.tour.folder or site.preview or site.is_private)):
            return set()
        origins: set[str | None] = {origin_of(url).key for url in self.before}
        if not self.previous.is_table:
            return origins - {""}
        return set() if origins & site.own_origins else {main_origin(self.before)}

    def _asked_as(self, url: str) -> str:
        is_old = self._old_origins and origin_of(url).key in self._old_origins
        return origin_of(self._site.home).key + tail_of(url) if is_old else url

    def _looked_up(self) -> dict[str, Diagnosis]:
        site, plan, folder = self._site, self._site.tour.plan, self._site.tour.folder
        urls = [url for url in self.unlisted if not origin_of(url).fault]
        if plan.sample and not folder and (plan.is_asked_for or not self.previous.is_table):
            urls = drawn(urls, plan.sample)
        hops = {url: hop for url in urls if folder and (hop := folder.hop_from_other_host(url))}
        asked = {url: hops[url].target if url in hops else self._asked_as(url) for url in urls}
        found = site.visit(asked.values())
        visits = {url: found[asked[url]] for url in urls}
        for url, hop in hops.items():
            visits[url] = visits[url]._replace(url=url, hops=(hop, *visits[url].hops))
        return site.diagnoser.of(visits)

    @cached_property
    def added(self) -> dict[str, None]:
        lists = self._site.page_lists
        return {url: None for file in lists for url in file.urls if url not in self.pairs}

    @cached_property
    def date_moves(self) -> dict[str, bool | None]:
        """Whether the `<lastmod>` has moved on, for each URL that has one in both deploys."""
        return {
            url: before != now and _has_moved_on(before, now)
            for url, now in lastmods_of(self._site.page_lists if self.pairs else []).items()
            if now and url in self.pairs and (before := self.previous.lastmods[self.pairs[url]])
        }

    @cached_property
    def edits(self) -> Edits:
        records, is_edited = self.previous.records, dict[str, bool]()
        for url, found in self._site.diagnoses.items() if records else ():
            record = records.get(self.pairs.get(url, ""))
            before, text = record and record.content, found.fingerprint
            # A fingerprint starts with the way in which it was made.
            if before and text and before.partition("-")[0] == text.partition("-")[0]:
                is_edited[url] = text != before
        kinds = grouped(is_edited, lambda url: (is_edited[url], self.date_moves.get(url)))
        return Edits(
            compared=len(is_edited),
            edited=[url for url in is_edited if is_edited[url]],
            text_and_date=kinds.get((True, True), []),
            only_text=list(filter(self._could_show_edit, kinds.get((True, False), []))),
            only_date=kinds.get((False, True), []),
        )

    def _could_show_edit(self, url: str) -> bool:
        """A date without a time cannot show an edit on the day of the earlier check."""
        checked = self.previous.records[self.pairs[url]].checked or self._site.now
        return self.previous.lastmods[self.pairs[url]] != checked.date().isoformat()

    def moves(self) -> dict[str, str]:
        """For a dead URL, the newly listed one that alone has the text that it alone had."""
        site, records = self._site, self.previous.records
        # A sample cannot show that no other page has the same text.
        if not (self.dead and self.added) or site.tour.is_sample:
            return {}
        found = site.diagnoses
        if self.previous.fetch:
            records = self.previous.fetch(drawn(self.dead, MOST_FETCHED))
            if site.tour.folder:  # no fingerprint was needed until now
                site.tour.fingerprints(found)
                found = site.diagnose(found)
        old = {url: record.content for url, record in records.items()}
        return self._proven(matched(old, {url: each.fingerprint for url, each in found.items()}))

    def namesakes(self, taken: Iterable[str]) -> dict[str, str]:
        """For a dead URL, the newly listed one that alone has its last segment, and is free."""
        return self._proven(namesakes(self.dead, self.added.keys() - taken)) if self.dead else {}

    def _proven(self, matches: dict[str, str]) -> dict[str, str]:
        new = {old: url for old, url in matches.items() if old in self.dead and url in self.added}
        proven = provable(self._site, new.values())
        return {old: proven[url] for old, url in new.items() if url in proven}


comparison_of = once_per_site(Comparison)


@once_per_site
def urls_by_site(first: Site) -> dict[Site | None, list[str]]:
    """Sorts the earlier URLs by their site. Those that are on no site of the run go under None."""
    previous, sites = first.last_deploy, first.peers
    assert previous
    if len(sites) == 1 and not previous.is_report:
        return {first: list(previous.lastmods)}
    by_host: dict[str, list[Site]] = {}
    for site in sorted(sites, key=lambda site: -len(site.home)):
        for host in {bare_host(origin_of(url)) for url in (site.home, *site.own_origins)} - {""}:
            by_host.setdefault(host, []).append(site)

    def owner(url: str) -> Site | None:
        owners = by_host.get(bare_host(origin_of(url)), [])
        inner = (site for site in owners[:-1] if tail_below(url, site.home))
        return next(inner, owners[-1] if owners else None)

    shares = grouped(previous.lastmods, owner)
    return {first: shares[None]} if shares.keys() == {None} else shares  # its host has changed


def lastmods_of(files: list[SiteFile]) -> dict[str, str]:
    """Returns the `<lastmod>` of each URL's first entry."""
    lastmods: dict[str, str] = {}
    for file in files:
        dates = Strings(file.fact(listed_lastmods).joined)  # a copy, which is freed again
        for url, lastmod in zip(file.urls, dates, strict=True):
            lastmods.setdefault(url, intern(lastmod))
    return lastmods


def _has_moved_on(before: str, now: str) -> bool | None:
    """Returns None if a date is unreadable, or was put back, which is a correction."""
    is_same = is_same_date(before, now)
    is_put_back = before[4:5] == "-" and before[:10] > now[:10]
    return None if is_same is None or is_put_back else not is_same


def _path(url: str) -> str:
    return tail_of(request_key(url))


def _page(url: str) -> str:
    return without_index_names(_path(url) + SEPARATOR)


def _lost(site: Site, url: str, found: Diagnosis | None) -> LostUrl:
    if found is None:
        return LostUrl(url, Fate.UNKNOWN)
    visit, fate = found.visit, Fate.UNKNOWN if found.visit.unchecked else Fate.LIVE
    if visit.is_dead or found.fault is Obstacle.SOFT_404 or visit.page.says_not_found:
        fate = Fate.GONE if visit.status == 410 else Fate.DEAD
    elif visit.hops:
        end = visit.final_url
        if found.redirect is Redirect.BROKEN or tail_of(end) in _ERROR_PAGES:
            fate = Fate.DEAD
        elif not is_same_page(visit.url, end) or is_listed(site, end):
            fate = Fate.REDIRECTED
    return LostUrl(url, fate, visit.status or None, visit.final_url if visit.hops else None)
