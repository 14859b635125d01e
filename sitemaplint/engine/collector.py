"""Gathers failures and findings into the report, through the baseline and under their limit."""

import os
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from sitemaplint.engine.lint import Result
from sitemaplint.engine.secrets import Secrets
from sitemaplint.engine.targets import Job, Target
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Finding, Place
from sitemaplint.model.limits import MAX_FINDINGS
from sitemaplint.model.report import FileSummary, Report
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules
from sitemaplint.site.files import SiteFile

_SEVERITY, _POSITION = attrgetter("severity"), attrgetter("line", "column")
_NOTHING_RAN = (
    "no selected rule could run: those on pages need a folder, a site's address or --check-urls, "
    "and those on the last deploy need --previous"
)


class Collector:
    def __init__(self, settings: Settings, targets: Sequence[Target], secrets: Secrets) -> None:
        self.report = report = Report(settings.fail_on, settings.now)
        self.rules_run: set[str] = set()
        self._settings, self._in_twins = settings, set[Finding]()
        self._file_rules = {name for name, rule in first_rules().items() if not rule.is_site_rule}
        self._room = MAX_FINDINGS
        self._baseline = None
        if path := settings.write_baseline or settings.baseline:
            from sitemaplint.settings.baseline import Baseline

            is_recording = bool(settings.write_baseline)
            self._baseline = Baseline(path, targets, secrets.scrub, is_recording=is_recording)
            report.baseline_is_old = self._baseline.is_old

    def add_result(self, job: Job, result: Result) -> None:
        report = self.report
        report.fixed += result.fixed
        report.patch += result.patch
        if it := result.file:
            report.files.append(FileSummary(it.path, it.kind, it.entries, it.size, it.complete))
            self.rules_run |= self._file_rules - job.settings.skipped
            self.add(job, it, self._without_repeats(it, result.findings))

    def _without_repeats(self, file: SiteFile, findings: list[Finding]) -> list[Finding]:
        """Leaves out the faults that `sitemap.xml` shares with `sitemap.xml.gz`, once reported."""
        plain = (file.source.path or "").removesuffix(".gz")
        if not (findings and plain and os.path.isfile(f"{plain}.gz")):
            return findings
        keys = [finding._replace(path=plain, fix=None) for finding in findings]
        new = [it for it, key in zip(findings, keys, strict=True) if key not in self._in_twins]
        self._in_twins.update(keys)
        return new

    def add(self, job: Job, where: SiteFile | Place, findings: list[Finding]) -> None:
        if self._baseline:
            new = self._baseline.new_findings(where.path, findings)
            if self._baseline.is_old and isinstance(where, SiteFile) and where.source.preview_url:
                # Format 1 knows a preview's sitemap by the address that answered.
                new = self._baseline.new_findings(where.source.preview_url, new)
            self.report.hidden_by_baseline += len(findings) - len(new)
            findings = new
        if past := findings[self._room :]:
            # Past the limit a file keeps one finding of each rule, so that no fault goes unnamed.
            one_each = {(it.rule, it.severity): it for it in past}.values()
            job.left_out += Counter(map(_SEVERITY, past)) - Counter(map(_SEVERITY, one_each))
            findings = findings[: self._room] + sorted(one_each, key=_POSITION)
        self._room = max(0, self._room - len(findings))
        if earlier := job.findings.get(where.path):
            findings = sorted(earlier + findings, key=_POSITION)
        job.findings[where.path] = findings

    def finish(self, chosen: set[str]) -> None:
        """`chosen` holds the rules that the user selected, if any."""
        report = self.report
        if chosen and self.rules_run and not (self.rules_run & chosen or report.interrupted):
            report.failures.append(_NOTHING_RAN)
        if self._baseline and not report.interrupted:
            if written := self._settings.write_baseline:
                self._write_baseline(written, self._baseline.text())
            else:
                report.stale_in_baseline = self._baseline.stale(frozenset(self.rules_run))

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
