"""The outcome of a run."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from sitemaplint.model.findings import Cause, Finding, Fix, Obstacle, Severity
from sitemaplint.model.kind import Kind

OUTCOMES = {0: "Passed", 1: "Failed", 2: "Incomplete", 130: "Interrupted"}


class FileSummary(NamedTuple):
    path: str
    kind: Kind
    entries: int
    bytes: int | None
    complete: bool
    """False if some or all of it could not be read."""


class Account(NamedTuple):
    """What became of each distinct listed URL of a site. The rest were not checked."""

    listed: int
    indexable: int
    not_indexable: int
    indexed_elsewhere: int = 0
    """Those of `not_indexable` that are not lost: their page is indexed under another spelling."""
    sample: int | None = None
    """How many were drawn, if only a sample was requested."""
    not_requested: int = 0
    """Those that were not checked, and that `--check-urls` would request."""
    resumed: int = 0
    """Those of `indexable` that `--resume` took over."""
    oldest_resumed: datetime | None = None

    @property
    def checked(self) -> int:
        return self.indexable + self.not_indexable

    def __str__(self) -> str:
        """The clause that a verdict leads with."""
        urls = f"{self.listed:,} listed URL{'s' * (self.listed != 1)}"
        unchecked = self.listed - self.checked
        beyond_sample = 0
        if not self.checked:
            return f"{urls}, and no page was checked" if self.listed else "no URL is listed"
        if self.sample and self.not_requested:
            drawn = self.sample + self.resumed
            share = "" if self.indexable == drawn else f"{self.indexable:,} of "
            text = f"{share}the {drawn:,} sampled pages of {self.listed:,} can be indexed"
            unchecked -= self.not_requested
            beyond_sample = max(self.listed - self.not_requested - drawn, 0)
        elif self.indexable == self.listed:
            text = f"{'all' if self.listed > 1 else 'the'} {urls} can be indexed"
        elif unchecked and not (self.indexable or self.indexed_elsewhere):
            text = f"{self.not_indexable:,} of {urls} cannot be indexed"
        else:
            text = f"{self.indexable:,} of {urls} can be indexed"
        others = [
            (self.indexed_elsewhere, "more under another spelling"),
            (beyond_sample, "outside the sample cannot"),
            (unchecked, f"{'was' if unchecked == 1 else 'were'} not checked"),
        ]
        return ", and ".join([text, *(f"{number:,} {what}" for number, what in others if number)])


class SiteSummary(NamedTuple):
    """One target, or the files that were named one by one."""

    name: str
    address: str | None
    """Where it is served, if we know."""
    folder: str | None = None
    """The build folder, if it is one."""
    preview: str | None = None
    """The address that answered for it."""
    markup: str | None = None
    """The start of one of its pages."""
    paths: tuple[str, ...] = ()
    """Of its sitemaps and robots.txt, and of any other file that has a finding of this site."""
    urls: int = 0
    """Its entries that list a page."""
    account: Account | None = None
    """None for files on their own, which say nothing of pages."""
    media_checked: int = 0
    media_not_checked: int = 0
    sitemaps_not_checked: int = 0
    skipped: tuple[str, ...] = ()
    """What else was left out, each as a clause. The report must name them."""
    dates: str | None = None
    """One sentence on whether its `<lastmod>` dates can be trusted, and on what evidence."""
    counts: Mapping[Severity, int] = {}
    failures: tuple[str, ...] = ()
    """What kept us from doing the whole job for this site. They are among the report's too."""
    exit_code: int = 0
    """As if it had been the only target, with its own `fail-on`."""


class Change(StrEnum):
    """What has happened to a URL since `--previous`."""

    ADDED = "added"
    REMOVED = "removed"
    BROKEN = "broken"
    RECOVERED = "recovered"
    EDITED = "edited"


class UrlRecord(NamedTuple):
    """A listed URL, and what it leads to. What was not checked is None."""

    url: str
    sitemap: str
    lastmod: str | None
    status: int | None = None
    """Of the URL itself, so 301 for a redirect."""
    final_url: str | None = None
    final_status: int | None = None
    canonical: str | None = None
    indexable: bool | None = None
    obstacle: Obstacle | None = None
    """Why it cannot be indexed."""
    rules: tuple[str, ...] = ()
    """Of the findings on it."""
    listed: bool = True
    """False for a URL that only `--previous` or `--crawl` led to. Those come after the others."""
    change: Change | None = None
    content: str | None = None
    """The page's fingerprint."""
    checked: datetime | None = None
    unchecked: str | None = None
    """Why it was not checked."""
    indexed_as: str | None = None
    """The other spelling under which its page is indexed, if it cannot be as it is listed."""
    site: str = ""
    """The name of its site."""


class Listing(NamedTuple):
    """The records of one sitemap in short, since most of a million would be alike."""

    urls: list[str]
    lastmods: list[str]
    usual: UrlRecord
    """What holds for an entry that has no record of its own."""
    records: Mapping[int, UrlRecord]
    """By row."""

    def each_record(self) -> Iterator[UrlRecord]:
        _, sitemap, _, *rest = self.usual
        for row, (url, lastmod) in enumerate(zip(self.urls, self.lastmods, strict=True)):
            yield self.records.get(row) or UrlRecord._make((url, sitemap, lastmod or None, *rest))


class Fate(StrEnum):
    REDIRECTED = "redirected"
    LIVE = "live"
    GONE = "gone"
    """It answers 410."""
    DEAD = "dead"
    UNKNOWN = "unknown"


class LostUrl(NamedTuple):
    """A URL of the last deploy that is no longer listed."""

    url: str
    fate: Fate
    final_status: int | None = None
    final_url: str | None = None


class Problem(NamedTuple):
    """One mistake of one site: a cause, or the findings of a rule that say the same."""

    site: str
    """The name of its site."""
    title: str
    effect: str | None
    remedy: str | None
    """The generator's own setting where we know that, or else the general advice."""
    help: str | None
    """What all its findings have as their help, unless the effect or the remedy stands for it."""
    covered_helps: frozenset[str | None]
    """The helps of its findings that need not be given again beside each."""
    cause: Cause | None
    findings: list[Finding]
    """The first is among the worst, and stands for the rest."""
    costs: list[str]
    """The URLs that it keeps out of search. Listed ones are known only from the records."""
    hides_sitemaps: bool
    """It keeps crawlers from whole sitemaps, whose URLs we cannot count."""
    repairs: Mapping[Fix, int]
    """How many of its findings `--fix` would repair for good."""

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def severity(self) -> Severity:
        return self.first.severity

    def __str__(self) -> str:
        first, more = self.first, len(self.findings) - 1
        where = first.url or f"{first.path}:{first.line}"
        text = f"{first.severity}[{first.rule}] {self.title}: {where}"
        return f"{text} and {more:,} more" if more else text


class Report:
    """What was checked and what was found."""

    def __init__(self, fail_on: Severity | None, now: datetime) -> None:
        self.fail_on = fail_on
        self.now = now
        self.sites: list[SiteSummary] = []
        self.files: list[FileSummary] = []
        self.findings: list[Finding] = []
        """By site, then in file and position order."""
        self.problems: list[Problem] = []
        """The findings by the mistake behind them: by site, and then the worst first."""
        self.failures: list[str] = []
        """What kept us from doing the whole job."""
        self.interrupted = False
        self.assumptions: list[str] = []
        self.hidden_by_baseline = 0
        self.stale_in_baseline = 0
        self.baseline_written: str | None = None
        self.baseline_is_old = False
        self.fixed = 0
        self.patch = b""
        self.lost: list[LostUrl] | None = None
        """None without `--previous`."""
        self.previous_urls = 0
        self.previous_checked = 0
        """How many pages the report that `--previous` names had checked."""
        self.previous_is_table = False
        """It is anyone's list of URLs, and not an earlier version of the site."""
        self.changes: Mapping[Change, list[str]] | None = None
        """The URLs of each change, where `--previous` is an earlier report of ours."""
        self.listings: list[Listing] = []
        self.other_records: list[UrlRecord] = []
        """The CSV's last rows: for URLs that are not listed, or that `--resume` did not reach."""

    @cached_property
    def records(self) -> list[UrlRecord]:
        """One for each entry that lists a page, in file order."""
        return [record for listing in self.listings for record in listing.each_record()]

    @property
    def urls(self) -> int:
        return sum(site.urls for site in self.sites)

    @property
    def pages_checked(self) -> int:
        return sum(site.account.checked for site in self.sites if site.account)

    @property
    def sitemaps_not_checked(self) -> int:
        return sum(site.sitemaps_not_checked for site in self.sites)

    def count(self, severity: Severity) -> int:
        """It includes any findings past the limit on those kept."""
        return sum(site.counts.get(severity, 0) for site in self.sites)

    def fails(self, severity: Severity) -> bool:
        return self.fail_on is not None and severity.rank <= self.fail_on.rank

    @property
    def shortfalls(self) -> list[str]:
        """Every reason why the report is not the whole truth."""
        return [*self.failures, *["the run was interrupted"] * self.interrupted]

    @property
    def exit_code(self) -> int:
        """0 passed; 1 findings at or above the fail level; 2 could not do the job; 130 Ctrl-C."""
        if self.interrupted:
            return 130
        if self.failures:
            return 2
        return max((site.exit_code for site in self.sites), default=0)

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.exit_code]

    def __str__(self) -> str:
        return self._in_short(room=2000, width=200)

    def __repr__(self) -> str:
        """pytest shows this for `assert report.passed, report`, and cuts it at 240 characters."""
        return self._in_short(room=240, width=150)

    def _in_short(self, room: int, width: int) -> str:
        """The verdict and the worst faults, with no line longer than `width`."""
        counts = [f"{n:,} {level}{'s' * (n > 1)}" for level in Severity if (n := self.count(level))]
        account = self.sites[0].account if len(self.sites) == 1 else None
        lead = f"{account}; " if account else ""
        lines = [f"{self.outcome}: {lead}{', '.join(counts) or 'no findings'}"]
        faults = [*self.shortfalls, *map(str, self.problems)]
        for shown, fault in enumerate(faults):
            line = "".join(c if c.isprintable() else "?" for c in fault[: width + 1])
            line = line if len(line) <= width else f"{line[: width - 3]}..."
            rest = f"and {len(faults) - shown:,} more in report.findings"
            if len("\n".join([*lines, line, rest])) > room:
                return "\n".join([*lines, rest])
            lines.append(line)
        return "\n".join(lines)
