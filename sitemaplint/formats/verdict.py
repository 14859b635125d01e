"""The lines that close a report: what was assumed or left out, and each site's verdict."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sitemaplint.model.findings import Severity
from sitemaplint.model.report import OUTCOMES, Account, Report, SiteSummary
from sitemaplint.wording import counted

_OLD_BASELINE = "the baseline has an old format: write it again with --write-baseline"


def notices(report: Report) -> Iterator[str]:
    """What a reader must know before the verdict, each as a label and a text."""
    yield from (f"Assumed: {assumption}" for assumption in report.assumptions)
    for site in report.sites:
        whose = f" for {site.name}" if len(report.sites) > 1 else ""
        yield from (f"Skipped{whose}: {clause}" for clause in site.skipped)
        if site.account and site.account.resumed:
            yield f"Resumed{whose}: {resumed(site.account)}"
        if site.dates:
            yield f"Dates{whose}: {site.dates}"


def resumed(account: Account) -> str:
    text = f"--resume took over {counted(account.resumed, 'URL')} without a new check"
    oldest = account.oldest_resumed
    return f"{text}; the oldest was checked on {oldest:%Y-%m-%d at %H:%M %Z}" if oldest else text


def verdicts(report: Report) -> list[str]:
    """A line for each site. Where there are several, the last line is for the whole run."""
    remarks = _remarks((len(report.failures), "part", "of the job not done")) + run_remarks(report)
    if len(report.sites) < 2:
        site = next(iter(report.sites), SiteSummary("", None))
        return [f"{report.outcome}: {_verdict(site, report, remarks)}"]
    lines = [
        f"{OUTCOMES[s.exit_code]} for {s.name}: {_verdict(s, report, s.failures[:1])}"
        for s in report.sites
    ]
    codes = Counter(site.exit_code for site in report.sites)
    shares = ", ".join(f"{codes[code]:,} {OUTCOMES[code].lower()}" for code in sorted(codes))
    whole = f"{len(report.sites):,} sites ({shares})"
    return [*lines, f"{report.outcome}: {'; '.join([whole, *remarks])}."]


def _verdict(site: SiteSummary, report: Report, more_remarks: Sequence[str]) -> str:
    remarks = [*site_remarks(site, report), *more_remarks]
    if not site.paths:
        return "; ".join(["no file was read", *remarks]) + "."
    paths = {file.path for file in report.files}.intersection(site.paths)
    if not site.account:
        return _verdict_on_files(site, paths, report, remarks)
    notes = _counted({Severity.NOTE: site.counts.get(Severity.NOTE, 0)})
    if faults := _counted({**site.counts, Severity.NOTE: 0}):
        own = [problem for problem in report.problems if problem.site == site.name]
        problems = sum(problem.severity is not Severity.NOTE for problem in own)
        found = f"{counted(problems, 'problem')} ({faults})"
        if site.exit_code == 1 and site.account.indexable == site.account.listed > 0:
            found = f"but {found}"
        parts = [str(site.account), f"{found}, {notes}" if notes else found]
    else:
        parts = [f"{site.account} ({counted(len(paths), 'file')})", notes]
    hint = " --check-urls checks them all." if site.account.not_requested else ""
    return f"{'; '.join(filter(None, [*parts, *remarks]))}.{hint}"


def _verdict_on_files(
    site: SiteSummary, paths: set[str], report: Report, remarks: list[str]
) -> str:
    """Files on their own say nothing of pages."""
    files, urls = counted(len(paths), "file"), counted(site.urls, "URL")
    if not (counts := _counted(site.counts)):
        none = "no new findings" if report.hidden_by_baseline else "no findings"
        return f"{files}, {urls}, {none}" + (f" ({'; '.join(remarks)})." if remarks else ".")
    faulty = len(paths.intersection(finding.path for finding in report.findings))
    where = files if faulty in (0, len(paths)) else f"{faulty:,} of {files}"
    return f"{counts} in {where} ({'; '.join([urls, *remarks])})."


def _counted(counts: Mapping[Severity, int]) -> str:
    return ", ".join(counted(counts[level], level) for level in Severity if counts.get(level))


def site_remarks(site: SiteSummary, report: Report) -> list[str]:
    """What was not checked, beside the pages in its account."""
    unfinished = {file.path for file in report.files if not file.complete}
    return _remarks(
        (site.sitemaps_not_checked, "listed sitemap", "not checked"),
        (site.media_not_checked, "media file", "not checked"),
        (len(unfinished.intersection(site.paths)), "file", "not read to the end"),
    )


def run_remarks(report: Report) -> list[str]:
    written = report.baseline_written
    hidden = f"written to {written}" if written else "hidden by the baseline"
    unlisted = sum(map(report.count, Severity)) - len(report.findings)
    remarks = _remarks(
        (report.hidden_by_baseline, "finding", hidden),
        (report.stale_in_baseline, "baseline entry", "stale"),
        (unlisted, "finding", "counted but not listed"),
        (0 if report.patch else report.fixed, "repair", "made"),
    )
    return [*remarks, _OLD_BASELINE] if report.baseline_is_old else remarks


def _remarks(*counts: tuple[int, str, str]) -> list[str]:
    return [f"{counted(number, noun)} {what}" for number, noun, what in counts if number]
