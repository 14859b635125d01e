"""Gathers failures and findings into the report, through the baseline and under their limit."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter

from sitemaplint.engine.lint import Result
from sitemaplint.engine.secrets import Secrets
from sitemaplint.engine.targets import Job, Target
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Finding, Place, Severity
from sitemaplint.model.limits import MAX_FINDINGS
from sitemaplint.model.report import FileSummary, Report
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules
from sitemaplint.site.files import SiteFile

_RULE_AND_SEVERITY, _POSITION = attrgetter("rule", "severity"), attrgetter("line", "column")
_NOTHING_RAN = (
    "no selected rule could run: those on pages need a folder, a site's address or --check-urls, "
    "and those on the last deploy need --previous"
)


class Collector:
    def __init__(self, settings: Settings, targets: Sequence[Target], secrets: Secrets) -> None:
        self.report = report = Report(first_rules(), settings.fail_on, settings.now)
        self.rules_run: set[str] = set()
        self._settings, self._in_twins = settings, set[Finding]()
        self._file_rules = {name for name, rule in report.rules.items() if not rule.is_site_rule}
        self._findings: dict[str, list[Finding]] = {}
        self._counts: dict[str, Counter[tuple[str, Severity]]] = {}
        self._room = MAX_FINDINGS
        self._baseline = None
        if path := settings.write_baseline or settings.baseline:
            from sitemaplint.settings.baseline import Baseline

            is_recording = bool(settings.write_baseline)
            self._baseline = Baseline(path, targets, secrets.scrub, is_recording=is_recording)
            report.baseline_is_old = self._baseline.is_old

    @contextmanager
    def working(self, job: Job) -> Iterator[None]:
        """What fails meanwhile is this site's failure, and the other sites go on."""
        failures = self.report.failures
        known = len(failures)
        try:
            yield
        except SitemaplintError as error:
            failures.append(str(error))
        finally:
            job.failures += failures[known:]

    def add_result(self, result: Result, settings: Settings) -> None:
        report = self.report
        report.fixed += result.fixed
        report.patch += result.patch
        report.failures += result.failures
        if it := result.file:
            report.files.append(FileSummary(it.path, it.kind, it.entries, it.size, it.complete))
            self.rules_run |= self._file_rules - settings.skipped
            self.add(it, self._without_repeats(it, result.findings))

    def _without_repeats(self, file: SiteFile, findings: list[Finding]) -> list[Finding]:
        """Leaves out the faults that `sitemap.xml` shares with `sitemap.xml.gz`, once reported."""
        plain = (file.source.path or "").removesuffix(".gz")
        if not (findings and plain and os.path.isfile(f"{plain}.gz")):
            return findings
        keys = [finding._replace(path=plain, fix=None) for finding in findings]
        new = [it for it, key in zip(findings, keys, strict=True) if key not in self._in_twins]
        self._in_twins.update(keys)
        return new

    def add(self, where: SiteFile | Place, findings: list[Finding]) -> None:
        if self._baseline:
            new = self._baseline.new_findings(where.path, findings)
            if self._baseline.is_old and isinstance(where, SiteFile) and where.source.preview_url:
                # Format 1 knows a preview's sitemap by the address that answered.
                new = self._baseline.new_findings(where.source.preview_url, new)
            self.report.hidden_by_baseline += len(findings) - len(new)
            findings = new
        self._counts.setdefault(where.path, Counter()).update(map(_RULE_AND_SEVERITY, findings))
        if len(findings) > self._room:
            # Past the limit a file keeps one finding of each rule, so that no fault goes unnamed.
            one_each = {_RULE_AND_SEVERITY(it): it for it in findings[self._room :]}
            findings = findings[: self._room] + sorted(one_each.values(), key=_POSITION)
        self._room = max(0, self._room - len(findings))
        earlier = self._findings.get(where.path)
        self._findings[where.path] = (
            sorted(earlier + findings, key=_POSITION) if earlier else findings
        )

    def findings_in(self, paths: Iterable[str]) -> list[Finding]:
        return [finding for path in paths for finding in self._findings.get(path, ())]

    def counts_in(self, paths: Iterable[str]) -> dict[Severity, int]:
        counts: Counter[Severity] = Counter()
        for path in paths:
            for (_, severity), number in self._counts.get(path, {}).items():
                counts[severity] += number
        return dict(+counts)

    def raise_to_errors(
        self, paths: Iterable[str], urls: Container[str | None], configured: Container[str]
    ) -> None:
        """Makes errors of what keeps the URLs out, but for rules whose severity is configured."""
        for path in paths:
            findings = self._findings.get(path, [])
            for at, finding in enumerate(findings):
                if finding.obstacle and finding.url in urls and finding.rule not in configured:
                    findings[at] = finding._replace(severity=Severity.ERROR)
                    self._counts[path][finding.rule, finding.severity] -= 1
                    self._counts[path][finding.rule, Severity.ERROR] += 1

    def finish(self, chosen: set[str]) -> None:
        """`chosen` holds the rules that the user selected, if any."""
        report = self.report
        if chosen and self.rules_run and not (self.rules_run & chosen or report.interrupted):
            report.failures.append(_NOTHING_RAN)
        for path, findings in self._findings.items():
            report.findings += findings
            report.counts.update(+self._counts[path])
        if self._baseline and not report.interrupted:
            if written := self._settings.write_baseline:
                self._write_baseline(written, self._baseline.text())
            else:
                report.stale_in_baseline = self._baseline.stale(frozenset(self.rules_run))
        if report.findings:
            from sitemaplint.engine.problems import problems_of

            report.problems = problems_of(report)

    def _write_baseline(self, path: str, text: str) -> None:
        from sitemaplint.fix.atomic import write_atomically

        report = self.report
        try:
            if report.failures:
                raise SitemaplintError(f"did not write {path}, since the run is incomplete")
            write_atomically(path, text.encode())
            report.baseline_written = path
        except SitemaplintError as error:
            report.failures.append(str(error))
