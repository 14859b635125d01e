"""Reports that are put together by hand, for what a real run is slow or awkward to give."""

from collections import Counter

from support import NOW, SITE

from sitemaplint import FileSummary, Finding, Kind, Report, Severity, UrlRecord
from sitemaplint.engine.problems import problems_of
from sitemaplint.formats import Style, render
from sitemaplint.model.report import Listing, SiteSummary


def on(path, rule="page-redirect", severity=Severity.WARNING, message="m", **more):
    return Finding(rule, severity, message, "s.xml", url=SITE + path, value=SITE + path, **more)


def report_of(*findings, records=(), **site):
    """Of one site; the other keywords are fields of its summary."""
    report = Report(Severity.ERROR, NOW)
    paths = tuple(dict.fromkeys(["s.xml", *(finding.path for finding in findings)]))
    counts = Counter(finding.severity for finding in findings)
    report.findings = list(findings)
    rows = {row: record._replace(site="dist") for row, record in enumerate(records)}
    urls, usual = [record.url for record in records], UrlRecord("", "s.xml", None)
    report.listings = [Listing(urls, [""] * len(urls), usual, rows)]
    report.files = [FileSummary(path, Kind.URLSET, 9, 9, True) for path in paths if ".xml" in path]
    site = {"exit_code": int(Severity.ERROR in counts), **site}
    report.sites = [SiteSummary("dist", f"{SITE}/", paths=paths, counts=counts, **site)]
    report.problems = problems_of(report)
    return report


def lines_of(report, format="text", **style):
    return render(format, report, Style(**style)).splitlines()
