"""One run, from targets to report."""

import gc
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from sitemaplint.engine.account import Ledger
from sitemaplint.engine.collector import Collector
from sitemaplint.engine.follow import Follower
from sitemaplint.engine.secrets import Secrets, scrub_report
from sitemaplint.engine.targets import Job, Target, Targets
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Report, SiteSummary
from sitemaplint.model.visit import Progress
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules

if TYPE_CHECKING:
    from sitemaplint.engine.sites import SiteChecks

_WORTH_FREEING = 100_000  # URLs


def run(
    targets: Sequence[Target], settings: Settings, progress: Progress = lambda *_: None
) -> Report:
    """Ctrl-C does not raise: the report then holds what was found so far, and says so."""
    headers = map(":".join, settings.headers.items())
    secrets = Secrets([*targets, settings.base_url, settings.previous], headers)
    try:
        collector = Collector(settings, targets, secrets)
        report = _report(Targets(targets, settings, progress), collector)
    except SitemaplintError as error:
        raise SitemaplintError(secrets.scrub(str(error))) from None
    if secrets:
        scrub_report(report, secrets)
    if report.previous_urls > _WORTH_FREEING:
        gc.collect()  # the two deploys, before a report of their size is written
    return report


def _report(targets: Targets, collector: Collector) -> Report:
    report, sites = collector.report, None
    with closing(targets):
        try:
            if targets.settings.previous or targets.settings.resume:
                sites = _site_checks(targets, collector)
                sites.read_history()
            Follower(targets, collector.add_result).read()
        except KeyboardInterrupt:
            report.interrupted = True
        has_site_rules = any(rule.is_site_rule for rule in first_rules().values())
        if sites or has_site_rules or not targets.is_one_plain_file:
            sites = sites or _site_checks(targets, collector)
            sites.check()
    report.failures += targets.failures.values()
    for job in targets.jobs:
        _add_site(report, job, sites)
    for name, failure in targets.failures.items():
        report.sites.append(SiteSummary(name, None, failures=(failure,), exit_code=2))
    collector.finish(chosen={name for job in targets.jobs for name in job.settings.chosen})
    report.other_records += sites.unreached_records() if sites and targets.settings.resume else ()
    if report.findings:
        from sitemaplint.engine.problems import problems_of

        report.problems = problems_of(report)
    return report


def _site_checks(targets: Targets, collector: Collector) -> "SiteChecks":
    """The code for sites takes longer to load than a small file takes to lint."""
    from sitemaplint.engine.sites import SiteChecks

    return SiteChecks(targets, collector)


def _add_site(report: Report, job: Job, sites: "SiteChecks | None") -> None:
    found, settings = job.found, job.settings
    ledger = Ledger(found, sites.of[job] if sites else None, list(chain(*job.findings.values())))
    findings = ledger.raised_by_reach(configured=settings.profile.severities)
    summary = SiteSummary(
        name=found.name,
        address=found.address.base if found.address and "://" in found.address.base else None,
        folder=found.folder.tree.root if found.folder else None,
        preview=found.preview.own if found.preview else None,
        paths=tuple(job.findings),
        urls=sum(file.entries for file in ledger.lists),
        account=ledger.account() if job.has_account else None,
        sitemaps_not_checked=sum(len(file.unchecked_children) for file in found.files),
        counts=job.left_out + Counter(finding.severity for finding in findings),
    )
    if sites:
        summary = sites.completed(summary, job, ledger)
    fail_on = settings.fail_on
    fails = fail_on is not None and any(level.rank <= fail_on.rank for level in summary.counts)
    code = 130 if report.interrupted else 2 if job.failures else int(fails)
    report.sites.append(summary._replace(failures=tuple(job.failures), exit_code=code))
    report.failures += job.failures
    report.findings += findings
    if settings.keeps_records:
        report.listings += ledger.listings(settings.now)
