"""Accounts for every listed URL of a site: it can be indexed, it cannot, or it was not checked."""

from collections import Counter
from collections.abc import Container, Iterator
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sitemaplint.model.findings import Finding, Obstacle, Severity, grouped, is_most
from sitemaplint.model.report import Account, Change, Listing, UrlRecord
from sitemaplint.model.visit import Unchecked, Why
from sitemaplint.site.files import SiteFile, listed_lastmods, page_lists
from sitemaplint.site.finders import Finder
from sitemaplint.urls.origin import origin_of
from sitemaplint.wording import counted

if TYPE_CHECKING:
    from sitemaplint.site.diagnosis import Diagnosis
    from sitemaplint.site.site import Site
    from sitemaplint.site.tour import Tour

_NOT_REQUESTED = "it was not requested"
_ELSEWHERE = "it is on another site"
_ORPHANED = "it is only in a sitemap that nothing leads to"
_IN_DOUBT = Unchecked(Why.SKIPPED, "the site's address is in doubt")


class Ledger:
    """Joins the diagnoses with the findings, which show what a URL's entry or file costs it."""

    def __init__(self, found: Finder, site: "Site | None", findings: list[Finding]) -> None:
        self._found, self.findings = found, findings
        tour = site.tour if site and site.has_tour else None
        self._diagnoses, self._checked = (site.diagnoses, site.checked) if site else ({}, 0)
        if found.address and found.address.is_tied:  # a sound page is no use at a wrong address
            self._diagnoses = {
                url: each._replace(unchecked=_IN_DOUBT) if each.is_indexable else each
                for url, each in self._diagnoses.items()
            }
        self.lists = page_lists(found.files + found.orphans)
        self._resumed = tour.plan.resumed if tour else {}
        self._is_sample = bool(tour and tour.is_sample)
        self._why_not_looked_up = _why_not_looked_up(found, tour)
        passed_over = tour.listed if tour and self._why_not_looked_up == _ELSEWHERE else ()
        self._left_out = [url for url in passed_over if url not in self._diagnoses]
        """The URLs that a look-up of all the pages could not ask for."""
        self.changes: dict[str, Change] = {}
        """Since `--previous`."""

    @cached_property
    def _obstacles(self) -> dict[str, Obstacle]:
        broken = _only_in(
            [file for file in self.lists if file.is_broken],
            [file for file in self.lists if not file.is_broken],
        )
        obstacles = dict.fromkeys(broken, Obstacle.BROKEN_FILE)
        paths = {file.path for file in self.lists}
        invalid = {url for url in self._left_out if origin_of(url).fault}
        for finding in self.findings:
            if finding.url is None or finding.path not in paths:
                continue
            is_error = finding.severity is Severity.ERROR and finding.is_about_its_url
            if finding.obstacle is Obstacle.INVALID or (is_error and origin_of(finding.url).fault):
                invalid.add(finding.url)
            elif finding.obstacle and finding.url not in broken:
                obstacles[finding.url] = finding.obstacle
            elif is_error:
                obstacles.setdefault(finding.url, Obstacle.BROKEN_ENTRY)
        for url, diagnosis in self._diagnoses.items():
            if diagnosis.obstacle and not (diagnosis.indexed_as and url in broken):
                obstacles[url] = diagnosis.obstacle
        # A URL on the wrong address is lost, whatever the folder has at its path.
        return obstacles | dict.fromkeys(invalid, Obstacle.INVALID)

    @cached_property
    def listed(self) -> set[str]:
        return {url for file in self.lists for url in file.urls}

    def is_indexable(self, url: str) -> bool | None:
        """None if it was not checked."""
        if url in self._obstacles:
            return False
        return (url in self._diagnoses and self._diagnoses[url].is_indexable) or None

    def account(self) -> Account:
        listed, diagnoses = self.listed, self._diagnoses
        obstacles = self._obstacles.keys() & listed
        others = [each for url, each in diagnoses.items() if url not in obstacles]
        orphaned = _only_in(page_lists(self._found.orphans), page_lists(self._found.files))
        rest = len(listed) - len(obstacles) - len(others) - len(orphaned - obstacles)
        resumed = [row.checked for url, row in self._resumed.items() if self.is_indexable(url)]
        return Account(
            listed=len(listed),
            indexable=sum(not each.unchecked for each in others),
            not_indexable=len(obstacles),
            indexed_elsewhere=sum(bool(self._indexed_as(url)) for url in obstacles),
            sample=len(diagnoses) - len(resumed) if self._is_sample else None,
            not_requested=rest if self._why_not_looked_up == _NOT_REQUESTED else 0,
            resumed=len(resumed),
            oldest_resumed=min(filter(None, resumed), default=None),
        )

    def skipped(self) -> list[str]:
        """A clause for each reason why URLs were not checked that no finding or flag tells."""
        others = self._diagnoses.keys() - self._obstacles.keys()
        whys = filter(None, (self._diagnoses[url].unchecked for url in others))
        reasons = Counter(why.reason for why in whys if why.why is Why.SKIPPED)
        reasons[_ELSEWHERE] = sum(url not in self._obstacles for url in self._left_out)
        return [f"{counted(n, 'listed URL')} ({why})" for why, n in sorted(reasons.items()) if n]

    def _indexed_as(self, url: str) -> str | None:
        diagnosis = self._diagnoses.get(url)
        is_the_obstacle = diagnosis and diagnosis.obstacle is self._obstacles.get(url)
        return diagnosis.indexed_as if diagnosis and is_the_obstacle else None

    def raised_by_reach(self, configured: Container[str]) -> list[Finding]:
        """The findings, with errors for those that keep out most of the checked URLs.

        One that is ignored or in the baseline does not count, and a configured severity stands.
        """
        diagnoses = self._diagnoses
        reported = {
            finding.url
            for finding in self.findings
            if finding.url and (finding.obstacle or finding.severity is Severity.ERROR)
        }
        lost = {url for url in reported if url in diagnoses and diagnoses[url].is_lost}
        ruled_out = self._obstacles.keys() & self.listed if lost and not self._is_sample else set()
        unvisited = ruled_out - diagnoses.keys()
        if not is_most(len(lost) + len(unvisited & reported), self._checked + len(unvisited)):
            return self.findings
        return [
            finding._replace(severity=Severity.ERROR)
            if finding.obstacle and finding.url in lost and finding.rule not in configured
            else finding
            for finding in self.findings
        ]

    def listings(self, now: datetime) -> Iterator[Listing]:
        by_path = grouped(self.findings, lambda finding: finding.path)
        known = self._diagnoses.keys() | self._obstacles.keys() | self.changes.keys()
        for file in self.lists:
            reason = _ORPHANED if file.source.is_orphan else self._why_not_looked_up
            usual = UrlRecord("", file.path, None, unchecked=reason, site=self._found.name)
            rules = rules_by_url(by_path.get(file.path, []))
            lastmods, records = file.fact(listed_lastmods).values, {}
            for row, url in enumerate(file.urls if known or rules else ()):
                if url in known or url in rules:
                    lastmod, own = lastmods[row] or None, rules.get(url, ())
                    change = self.changes.get(url)
                    record = usual._replace(url=url, lastmod=lastmod, rules=own, change=change)
                    records[row] = self._record(record, now)
            yield Listing(file.urls, lastmods, usual, records)

    def _record(self, record: UrlRecord, now: datetime) -> UrlRecord:
        if diagnosis := self._diagnoses.get(record.url):
            record = with_diagnosis(record, diagnosis, now)
        if row := self._resumed.get(record.url):
            record = record._replace(canonical=row.canonical, checked=row.checked)
        if obstacle := self._obstacles.get(record.url):
            indexed_as = self._indexed_as(record.url)
            return record._replace(
                indexable=False, obstacle=obstacle, unchecked=None, indexed_as=indexed_as
            )
        return record


def _why_not_looked_up(found: Finder, tour: "Tour | None") -> str:
    if tour and tour.has_no_pages:
        return "the folder holds none of the pages"
    if found.foreign_origin or (tour and not tour.is_sample):
        return _ELSEWHERE
    return "the run stopped short of it" if found.folder and not tour else _NOT_REQUESTED


def rules_by_url(findings: list[Finding]) -> dict[str | None, tuple[str, ...]]:
    by_url = grouped(findings, lambda finding: finding.url)
    return {url: tuple(dict.fromkeys(it.rule for it in own)) for url, own in by_url.items()}


def _only_in(files: list[SiteFile], others: list[SiteFile]) -> set[str]:
    """The URLs that the files list, and the others do not."""
    urls = {url for file in files for url in file.urls}
    for file in others if urls else ():
        urls.difference_update(file.urls)
    return urls


def with_diagnosis(record: UrlRecord, diagnosis: "Diagnosis", now: datetime) -> UrlRecord:
    visit = diagnosis.visit
    status = (visit.hops[0].status if visit.hops else visit.status) or None
    if diagnosis.unchecked or (visit.unchecked and not visit.hops):
        reason = diagnosis.unchecked and diagnosis.unchecked.reason
        return record._replace(status=status, unchecked=reason, obstacle=diagnosis.obstacle)
    return record._replace(
        status=status,
        final_url=None if visit.is_endless else visit.final_url,
        final_status=visit.status or None,
        canonical=next(iter(visit.page.canonicals), None),
        indexable=diagnosis.is_indexable,
        obstacle=diagnosis.obstacle,
        indexed_as=diagnosis.indexed_as,
        content=diagnosis.fingerprint,
        checked=now,
        unchecked=None,
    )
