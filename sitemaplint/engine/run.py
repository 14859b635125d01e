"""One run, from targets to report."""

import gc
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from sitemaplint.engine.account import Ledger
from sitemaplint.engine.collector import Collector
from sitemaplint.engine.follow import Follower
from sitemaplint.engine.job import Job
from sitemaplint.engine.secrets import Secrets, scrub_report
from sitemaplint.engine.targets import Target, Targets
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Report, SiteSummary
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules

if TYPE_CHECKING:
    from sitemaplint.engine.sites import SiteChecks
    from sitemaplint.site.visitor import Progress

_WORTH_FREEING = 100_000  # URLs
_NOTHING_RAN = (
    "no selected rule could run: those on pages need a folder, a site's address or --check-urls, "
    "and those on the last deploy need --previous"
)


def run(
    targets: Sequence[Target], settings: Settings, progress: "Progress" = lambda *_: None
) -> Report:
    """Ctrl-C does not raise: the report then holds what was found so far, and says so."""
    headers = map(":".join, settings.headers.items())
    secrets = Secrets([*targets, settings.base_url, settings.previous], headers)
    try:
        report = _Run(targets, settings, progress, secrets).to_the_end()
    except SitemaplintError as error:
        raise SitemaplintError(secrets.scrub(str(error))) from None
    if secrets:
        scrub_report(report, secrets)
    if report.previous_urls > _WORTH_FREEING:
        gc.collect()  # the two deploys, before a report of their size is written
    return report


class _Run:
    def __init__(
        self, targets: Sequence[Target], settings: Settings, progress: "Progress", secrets: Secrets
    ) -> None:
        self._named, self._settings, self._progress = targets, settings, progress
        self._report = Report(first_rules(), settings.fail_on, settings.now)
        self._collector = Collector(self._report, settings, targets, secrets)
        self._targets = Targets(targets, settings, progress)
        self._jobs: list[Job] = []

    @cached_property
    def _sites(self) -> "SiteChecks":
        """The code for sites takes longer to load than a small file takes to lint."""
        from sitemaplint.engine.sites import SiteChecks

        return SiteChecks(self._report, self._targets, self._collector, self._progress)

    def to_the_end(self) -> Report:
        report, jobs = self._report, self._jobs
        with closing(self._targets):
            try:
                self._read()
            except KeyboardInterrupt:
                report.interrupted = True
            has_site_rules = any(rule.is_site_rule for rule in report.rules.values())
            is_one_file = len(jobs) == 1 and jobs[0].is_self_contained and not has_site_rules
            sites = None if is_one_file else self._sites
            if sites:
                sites.check(jobs)
        self._finish(sites)
        return report

    def _read(self) -> None:
        if self._settings.previous or self._settings.resume:
            self._sites.read_history(self._named, self._settings)
        self._jobs += (Job(opened, self._report) for opened in self._targets.opened())
        self._report.failures += self._targets.failures.values()
        follower = Follower(self._collector.add_result, self._progress)
        for job in self._jobs:
            job.read(follower, self._targets.safe_to_fork(job.settings))

    def _finish(self, sites: "SiteChecks | None") -> None:
        report, jobs = self._report, self._jobs
        report.sites += (self._summary(job, sites) for job in jobs)
        for name, failure in self._targets.failures.items():
            report.sites.append(SiteSummary(name, None, failures=(failure,), exit_code=2))
        rules_run = {
            name
            for job in jobs
            for name, rule in report.rules.items()
            if job.found.files and name not in job.settings.skipped and not rule.is_site_rule
        }
        rules_run.update(sites.rules_run if sites else ())
        chosen = {name for job in jobs for name in job.settings.chosen}
        if chosen and rules_run and rules_run.isdisjoint(chosen) and not report.interrupted:
            report.failures.append(_NOTHING_RAN)
        self._collector.finish(frozenset(rules_run))
        report.other_records += sites.unreached_records() if sites else ()
        if report.findings:
            from sitemaplint.engine.problems import problems_of

            report.problems = problems_of(report)

    def _summary(self, job: Job, sites: "SiteChecks | None") -> SiteSummary:
        found, settings, report = job.found, job.settings, self._report
        paths = dict.fromkeys(file.path for file in found.files + found.orphans) | job.other_paths
        ledger = Ledger(found, sites.of[job] if sites else None, self._collector.findings_in(paths))
        if costly := ledger.costly_urls():
            self._collector.raise_to_errors(paths, costly, settings.profile.severities)
        summary = SiteSummary(
            name=found.name,
            address=found.address.base if found.address and "://" in found.address.base else None,
            paths=tuple(paths),
            urls=sum(file.digest.entries for file in ledger.lists),
            account=ledger.account() if job.has_account else None,
            counts=self._collector.counts_in(paths),
        )
        if sites:
            summary = sites.completed(summary, job, ledger)
        if settings.keeps_records:
            report.listings += ledger.listings(settings.now)
        fail_on = settings.fail_on
        fails = fail_on is not None and any(level.rank <= fail_on.rank for level in summary.counts)
        code = 130 if report.interrupted else 2 if job.failures else int(fails)
        return summary._replace(failures=tuple(job.failures), exit_code=code)
