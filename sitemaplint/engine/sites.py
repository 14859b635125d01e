"""What follows once the files are read: looks up each site's pages, and runs the site rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, filterfalse

from sitemaplint.engine import previous
from sitemaplint.engine.account import Ledger
from sitemaplint.engine.collector import Collector
from sitemaplint.engine.shortfalls import shortfall
from sitemaplint.engine.site_rules import applicable, findings_at, site_hits
from sitemaplint.engine.targets import Job, Targets
from sitemaplint.model.findings import Place, Topic
from sitemaplint.model.report import Change, SiteSummary, UrlRecord
from sitemaplint.model.rule import Rule
from sitemaplint.rules.site.declare import Need
from sitemaplint.rules.site.lastmod import dates_verdict
from sitemaplint.site.files import SiteFile, SiteHit
from sitemaplint.site.history import Comparison, Previous, comparison_of
from sitemaplint.site.site import Site
from sitemaplint.site.tour import DEFAULT_SAMPLE, Plan
from sitemaplint.site.visitor import Visitor
from sitemaplint.urls.origin import origin_of


class SiteChecks:
    def __init__(self, targets: Targets, collector: Collector) -> None:
        self._targets, self._collector, self._report = targets, collector, collector.report
        self._previous: Previous | None = None
        self._resumed: dict[str, UrlRecord] = {}
        self._visitors: dict[object, Visitor] = {}
        self._compared: dict[Site, Comparison] = {}
        self.of: dict[Job, Site] = {}

    def read_history(self) -> None:
        if path := self._targets.settings.resume:
            self._resumed = previous.read_resumed(path)
        if self._targets.settings.previous:
            self._previous = previous.read_previous(self._targets, self._report)

    def check(self) -> None:
        peers: list[Site] = []
        for job in self._targets.jobs:
            found, settings = job.found, job.settings
            site = Site(found, settings.profile, settings.now, previous=self._previous, peers=peers)
            self.of[job] = site
            peers.append(site)
            # After Ctrl-C nothing is requested, but the rows of `--resume` must not be lost.
            if job.is_read and job.has_pages and (self._resumed or not self._report.interrupted):
                with self._working(job):
                    site.prepare(self._plan(job))
                    site.tour.start()
                    site.pages  # noqa: B018 (diagnosing may take requests, so it cannot wait)
        for job, site in self.of.items():
            if site.files:
                self._judge(job, site)
        self._stop_asking()

    @contextmanager
    def _working(self, job: Job) -> Iterator[None]:
        """After Ctrl-C the work goes on, with the answers that have come so far."""
        try:
            if self._report.interrupted:
                self._stop_asking()
            with job.working():
                yield
        except KeyboardInterrupt:
            self._report.interrupted = True

    def _stop_asking(self) -> None:
        for visitor in [*self._visitors.values(), *(job.found.file_visitor for job in self.of)]:
            if visitor:
                visitor.is_stopped = True

    def _plan(self, job: Job) -> Plan:
        found, settings, last = job.found, job.settings, self._previous
        is_asked_for = bool(settings.check_urls or found.folder)
        folder = None if settings.check_urls else found.folder
        server = found.preview or folder or self._targets.live
        facts = tuple(dict.fromkeys(chain(*(rule.page_facts for rule in applicable(job, {})))))
        # Two sitemaps of one site may list the same page, which is still asked for once.
        key = (found.preview.own, found.preview.bases) if found.preview else server, facts
        visitor = Visitor(server, self._targets.progress, self._targets.workers)
        visitor.is_stopped = self._report.interrupted
        has_old_texts = last and any(record.content for record in last.records.values())
        # A folder can be read again once a page turns out to be dead, but a server should not be.
        may_get_old_texts = last and last.fetch and server is not folder
        return Plan(
            self._visitors.setdefault(key, visitor),
            facts,
            sample=settings.sample if is_asked_for else settings.sample or DEFAULT_SAMPLE,
            is_asked_for=is_asked_for,
            crawls=settings.crawl,
            fingerprints=bool(settings.keeps_fingerprints or has_old_texts or may_get_old_texts),
            resumed=previous.taken_over(self._resumed, found),
            named=last.lastmods if last and last.is_table else (),
        )

    def _judge(self, job: Job, site: Site) -> None:
        """A rule that fails is named among the failures, and the other findings are kept."""
        hits: dict[SiteFile | Place, list[tuple[Rule, SiteHit]]] = {}
        known = {
            Need.PAGES: site.has_tour,
            Need.PREVIOUS: site.last_deploy and not self._report.interrupted,
            Need.SEVERAL_FILES: len(site.run_files) > 1,
        }
        for rule in applicable(job, known):
            with self._working(job):
                for hit in (own := site_hits(rule, site)):
                    hits.setdefault(hit.where, []).append((rule, hit))
                if own or Need.PAGES not in rule.needs or site.diagnoses:
                    self._collector.rules_run.add(rule.name)
        owners: dict[object, Job] = {file: it for it in self.of for file in it.found.files}
        for where, here in hits.items():
            with self._working(job):
                findings = findings_at(where, here, job.settings.profile)
                if ignores := job.settings.ignores:
                    findings = filterfalse(ignores.test_for(where.path), findings)
                self._collector.add(owners.get(where, job), where, list(findings))
        if site.last_deploy and not self._report.interrupted:
            with self._working(job):
                self._compared[site] = comparison_of(site)

    def completed(self, summary: SiteSummary, job: Job, ledger: Ledger) -> SiteSummary:
        """The summary with what only a site has. The report gets the rest of what it showed."""
        site, folder, report = self.of[job], job.found.folder, self._report
        job.failures += filter(None, [shortfall(site)])
        report.assumptions += filter(None, [job.found.assumption])
        skipped = [*sorted(folder.tree.skipped if folder else ()), *ledger.skipped()]
        if compared := self._compared.get(site):
            skipped += previous.not_compared(site, compared, ledger)
            self._note_changes(compared, ledger, keeps_records=job.settings.keeps_records)
        elif job.settings.previous and site.files:
            skipped.append("the comparison with --previous, which could not be made")
        if job.settings.crawl and self._resumed:
            skipped.append("the links on the pages that --resume took over")
        if job.settings.keeps_records:
            report.other_records += previous.unlisted_records(site, compared, ledger)
        summary = summary._replace(skipped=tuple(skipped))
        return _with_pages(summary, site, is_compared=bool(compared)) if site.has_tour else summary

    def _note_changes(self, compared: Comparison, ledger: Ledger, *, keeps_records: bool) -> None:
        report = self._report
        report.previous_urls += len(compared.before)
        report.lost = [*(report.lost or ()), *compared.lost]
        report.previous_is_table = compared.previous.is_table
        if compared.previous.is_report or keeps_records:
            ledger.changes = previous.changes_in(compared, ledger)
        if compared.previous.is_report:
            changes = report.changes = report.changes or {change: [] for change in Change}
            for url, change in ledger.changes.items():
                changes[change].append(url)

    def unreached_records(self) -> list[UrlRecord]:
        """The rows of `--resume` from sitemaps that this run did not read, which must be kept."""
        resumed, report, sites = self._resumed, self._report, self.of.values()
        listed = {url for listing in report.listings for url in listing.urls}
        unread = {record.sitemap for record in resumed.values()}
        unread -= {file.path for file in report.files if file.complete}
        rows = [it for url, it in resumed.items() if url not in listed and it.sitemap in unread]
        if report.shortfalls or report.sitemaps_not_checked:
            return rows
        # Of a site that was read from its top, a sitemap that nothing names any more is gone.
        from_top = (site for site in sites if site.is_address or site.folder or site.indexes)
        whole = {key for site in from_top for key in site.own_origins}
        named = {finding.value for finding in report.findings}
        return [it for it in rows if it.sitemap in named or origin_of(it.url).key not in whole]


def _with_pages(summary: SiteSummary, site: Site, *, is_compared: bool) -> SiteSummary:
    """Where the dates are wrong, the sentence on them names the generator's setting."""
    media = site.tour.media.values()
    checked = sum(not visit.unchecked for visit in media)
    summary = summary._replace(
        markup=site.tour.markup, media_checked=checked, media_not_checked=len(media) - checked
    )
    sentence, are_wrong = dates_verdict(site, is_compared=is_compared)
    if are_wrong:
        from sitemaplint.generators.makers import Makers

        largest = max(site.page_lists, key=lambda file: file.entries)
        if advice := Makers().of(summary, largest.path).advice(Topic.LASTMOD):
            sentence = f"{sentence} To mend them, {advice}."
    return summary._replace(dates=sentence)
