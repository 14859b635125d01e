"""Every finding, unfolded, for programs."""

import json
from operator import attrgetter, call

from sitemaplint.formats.escape import json_text
from sitemaplint.model.findings import Finding, Severity
from sitemaplint.model.report import FileSummary, Report, SiteSummary

FORMAT_VERSION = 1
_FIELDS = ["rule", "severity", "message", "path", "line", "column", "end_column", "value"]
_FIELDS += ["suggestion", "fixable", "fix", "url", "help", "remedy"]
_values_of = attrgetter(*_FIELDS)


def render_json(report: Report) -> str:
    document = {
        "version": FORMAT_VERSION,
        "files": [file._asdict() for file in report.files],
        "findings": list(map(_finding, report.findings)),
        "summary": {
            **_counts(report.sites, report.files),
            "hidden_by_baseline": report.hidden_by_baseline,
            "stale_in_baseline": report.stale_in_baseline,
            "fixed": report.fixed,
            "exit_code": report.exit_code,
        },
        "sites": [_site(site, report) for site in report.sites],
        "lost": None if report.lost is None else [lost._asdict for lost in report.lost],
        "assumptions": report.assumptions,
        "failures": report.failures,
    }
    # Each of up to a million lost URLs becomes a dictionary only while it is being written.
    return json_text(json.dumps(document, check_circular=False, default=call))


def _finding(finding: Finding) -> dict[str, object]:
    cause = finding.cause._asdict() if finding.cause else None
    return dict(zip(_FIELDS, _values_of(finding), strict=True), cause=cause)


def _site(site: SiteSummary, report: Report) -> dict[str, object]:
    paths = set(site.paths)
    files = [file for file in report.files if file.path in paths]
    return {"name": site.name, **_counts([site], files), "exit_code": site.exit_code}


def _counts(sites: list[SiteSummary], files: list[FileSummary]) -> dict[str, int]:
    accounts = [site.account for site in sites if site.account]
    return {
        **{f"{level}s": sum(site.counts.get(level, 0) for site in sites) for level in Severity},
        "files": len(files),
        "entries": sum(file.entries for file in files),
        "urls": sum(site.urls for site in sites),
        "sitemaps_not_checked": sum(site.sitemaps_not_checked for site in sites),
        "pages_checked": sum(account.checked for account in accounts),
        "pages_not_checked": sum(account.listed - account.checked for account in accounts),
        "pages_indexable": sum(account.indexable for account in accounts),
        "media_checked": sum(site.media_checked for site in sites),
        "media_not_checked": sum(site.media_not_checked for site in sites),
    }
