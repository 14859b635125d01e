"""What follows once the files are read: looks up each site's pages, and runs the site rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sitemaplint.engine import previous
from sitemaplint.engine.account import Ledger
from sitemaplint.engine.collector import Collector
from sitemaplint.engine.job import Job
from sitemaplint.engine.shortfalls import shortfall
from sitemaplint.engine.site_rules import SiteJudge, applicable, has_pages, page_facts
from sitemaplint.engine.targets import Target, Targets
from sitemaplint.model.findings import Topic
from sitemaplint.model.report import Change, Report, SiteSummary, UrlRecord
from sitemaplint.rules.site.declare import Need
from sitemaplint.rules.site.lastmod import dates_verdict
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import all_rules
from sitemaplint.site.history import Previous, comparison_of
from sitemaplint.site.site import Site
from sitemaplint.site.tour import DEFAULT_SAMPLE, Plan
from sitemaplint.site.visitor import Progress, Visitor


class SiteChecks:
    def __init__(
        self, report: Report, targets: Targets, collector: Collector, progress: Progress
    ) -> None:
        self._report, self._targets, self._collector = report, targets, collector
        self._progress = progress
        self._previous: Previous | None = None
        self._resumed: dict[str, UrlRecord] = {}
        self._visitors: dict[object, Visitor] = {}
        self._compared: set[Site] = set()
        self.of: dict[Job, Site] = {}
        self.rules_run: set[str] = set()
        report.rules = all_rules()

    def read_history(self, named: Sequence[Target], settings: Settings) -> None:
        if settings.resume:
            self._resumed = previous.read_resumed(settings.resume)
        if settings.previous:
            self._previous = previous.read_previous(named, settings, self._report, self._progress)
        if self._previous and self._previous.is_report:
            rows = self._previous.records.values()
            self._report.previous_checked = sum(row.indexable is not None for row in rows)

    def check(self, jobs: list[Job]) -> None:
        peers: list[Site] = []
        for job in jobs:
            self.of[job] = site = self._site(job, peers)
            peers.append(site)
        if self._report.interrupted:
            self._stop_asking()
        with self._interruptible():
            for job, site in self.of.items():
                with job.working():
                    if site.has_tour:
                        site.tour.start()
                        site.pages  # noqa: B018 (diagnosing may take requests, so it cannot wait)
        for job, site in self.of.items():
            if site.files:
                with job.working():
                    self._judge(job, site)
        self._stop_asking()

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self._report.interrupted = True
            self._stop_asking()

    def _stop_asking(self) -> None:
        for visitor in [*self._visitors.values(), *(job.found.file_visitor for job in self.of)]:
            if visitor:
                visitor.is_stopped = True

    def _site(self, job: Job, peers: list[Site]) -> Site:
        found, settings, plan = job.found, job.settings, None
        is_interrupted = self._report.interrupted
        if job.is_read and has_pages(found, settings) and not is_interrupted:
            with job.working():
                plan = previous.with_history(self._plan(job), found, self._previous, self._resumed)
        last = None if is_interrupted else self._previous
        return Site(found, settings.profile, settings.now, plan=plan, previous=last, peers=peers)

    def _plan(self, job: Job) -> Plan:
        found, settings = job.found, job.settings
        is_asked_for = bool(settings.check_urls or found.folder)
        folder = None if settings.check_urls else found.folder
        server, facts = found.preview or folder or self._targets.live, page_facts(found, settings)
        # Two sitemaps of one site may list the same page, which is still asked for once.
        key = (found.preview.own, found.preview.bases) if found.preview else server, facts
        if key not in self._visitors:
            jobs = self._targets.safe_to_fork(settings).jobs
            self._visitors[key] = Visitor(server, self._progress, jobs)
        return Plan(
            self._visitors[key],
            facts,
            sample=settings.sample if is_asked_for else settings.sample or DEFAULT_SAMPLE,
            is_asked_for=is_asked_for,
            crawls=settings.crawl,
            fingerprints=settings.keeps_fingerprints,
        )

    def _judge(self, job: Job, site: Site) -> None:
        report = self._report
        judge = SiteJudge(site, job.settings, report.failures)
        has = {
            Need.PAGES: site.has_tour,
            Need.PREVIOUS: site.last_deploy and not report.interrupted,
            Need.SEVERAL_FILES: len(site.run_files) > 1,
        }
        for rule in applicable(job.found, job.settings, {need for need in has if not has[need]}):
            with self._interruptible():  # a rule may be waiting for more pages
                if judge.run(rule):
                    self.rules_run.add(rule.name)
        for where, findings in judge.findings():
            job.other_paths[where.path] = None
            self._collector.add(where, findings)
        if site.previous is not None and not report.interrupted:
            with self._interruptible():
                compared = comparison_of(site)
                report.previous_urls += len(compared.before)
                report.previous_is_table = compared.previous.is_table
                report.lost = [*(report.lost or ()), *compared.lost]
                self._compared.add(site)

    def completed(self, summary: SiteSummary, job: Job, ledger: Ledger) -> SiteSummary:
        """The summary with what only a site has. The report gets the rest of what it showed."""
        site, folder, report = self.of[job], job.found.folder, self._report
        with job.working():
            report.failures += filter(None, [shortfall(site)])
        report.assumptions += filter(None, [job.found.assumption])
        skipped = [*sorted(folder.tree.skipped if folder else ()), *ledger.skipped()]
        if site in self._compared:
            skipped += previous.not_compared(site, ledger)
            self._note_changes(site, ledger, keeps_records=job.settings.keeps_records)
        elif job.settings.previous and site.files:
            skipped.append("the comparison with --previous, which could not be made")
        if job.settings.crawl and self._resumed:
            skipped.append("the links on the pages that --resume took over")
        if job.settings.keeps_records:
            report.other_records += previous.unlisted_records(site, ledger, site in self._compared)
        media = (
            Counter(not it.unchecked for it in site.tour.media.values()) if site.has_tour else {}
        )
        summary = summary._replace(
            folder=folder.tree.root if folder else None,
            host=folder.hosting.label if folder else None,
            preview=site.preview.own if site.preview else None,
            markup=site.tour.markup if site.has_tour else None,
            sitemaps_not_checked=sum(len(file.unchecked_children) for file in site.files),
            media_checked=media.get(True, 0),
            media_not_checked=media.get(False, 0),
            skipped=tuple(skipped),
        )
        return summary._replace(dates=self._dates(site, summary)) if site.has_tour else summary

    def _dates(self, site: Site, summary: SiteSummary) -> str | None:
        """Where the dates are wrong, the sentence on them names the generator's setting."""
        sentence, are_wrong = dates_verdict(site, is_compared=site in self._compared)
        if not are_wrong:
            return sentence
        from sitemaplint.generators.makers import Makers

        largest = max(site.page_lists, key=lambda file: file.digest.entries)
        advice = Makers().of(summary, largest.path).advice(Topic.LASTMOD)
        return f"{sentence} To mend them, {advice}." if advice else sentence

    def _note_changes(self, site: Site, ledger: Ledger, *, keeps_records: bool) -> None:
        report, is_report = self._report, self._previous and self._previous.is_report
        if is_report or keeps_records:
            ledger.changes = previous.changes_in(site, ledger)
        if is_report:
            changes = report.changes = report.changes or {change: [] for change in Change}
            for url, change in ledger.changes.items():
                changes[change].append(url)

    def unreached_records(self) -> list[UrlRecord]:
        if not self._resumed:
            return []
        return previous.unreached_records(self._resumed, self._report, self.of.values())
