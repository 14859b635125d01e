"""Gathers a report's findings into problems: one for each mistake of each site."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from sitemaplint.model.findings import Cause, Finding, Fix, Obstacle, Severity, Topic, grouped
from sitemaplint.model.kind import Kind
from sitemaplint.model.report import Fate, Problem, Report, SiteSummary
from sitemaplint.paths import is_on_disk
from sitemaplint.settings.registry import rule_named
from sitemaplint.urls.origin import Flaw, origin_of

if TYPE_CHECKING:
    from sitemaplint.generators.makers import Makers

Part = list[Finding]
"""Findings of one file that say the same. A million findings make only a few parts."""

_PART = attrgetter("path", "cause", "rule", "severity", "message", "obstacle", "remedy")
_ADDRESS_TOPICS = (Topic.SITE_URL, Topic.BASE_PATH, Topic.TRAILING_SLASH)
_LEAST_FOR_A_TEMPLATE = 10
_DELETE_IF_LEFT_OVER = "if this sitemap is left over from an old build, delete it"


def problems_of(report: Report) -> list[Problem]:
    """By site. The worst first; then those that keep most URLs out, and those with a cause."""
    owners = {path: site for site in reversed(report.sites) for path in site.paths}
    parts = grouped(report.findings, _PART).values()
    by_site = grouped(parts, lambda part: owners[part[0].path].name)
    builder, problems = _Builder(report), list[Problem]()
    for own in by_site.values():
        site = owners[own[0][0].path]
        problems += (builder.problem(site, it) for it in sorted(builder.mistakes(own), key=_rank))
    return problems


def _rank(parts: list[Part]) -> tuple[int, int, bool]:
    kept_out = sum(len(part) for part in parts if part[0].obstacle)
    return parts[0][0].severity.rank, -kept_out, not any(part[0].cause for part in parts)


def _share_of_sample(site: SiteSummary, findings: Part) -> str:
    sample = site.account and site.account.sample
    if not sample or findings[0].obstacle in (None, Obstacle.BLOCKED, Obstacle.INVALID):
        return ""
    return f": {len({finding.url for finding in findings}):,} of {sample:,} sampled pages"


class _Builder:
    def __init__(self, report: Report) -> None:
        self._listings = report.listings
        self._entries = {f.path: f.entries for f in report.files if f.kind is not Kind.ROBOTS}
        self._indexes = {f.path for f in report.files if f.kind in (Kind.INDEX, Kind.ROBOTS)}
        self._dead = {lost.url for lost in report.lost or () if lost.fate is Fate.DEAD}
        self._orphans = {f.path for f in report.findings if f.rule == "sitemap-orphan"}
        records = (record for listing in report.listings for record in listing.records.values())
        self._lost = {(r.site, r.url) for r in records if r.obstacle and not r.indexed_as}

    def mistakes(self, parts: list[Part]) -> Iterable[list[Part]]:
        """One site's parts by mistake. The worst lead, and pages show a mistake best."""
        causes = (part[0].cause for part in parts)
        origins = {origin_of(c.origin).key: c for c in causes if c and c.origin}
        in_order = sorted(parts, key=lambda p: (p[0].severity.rank, p[0].path in self._indexes))
        return grouped(in_order, lambda p: p[0].cause or self._mistake_of(p, origins)).values()

    def _mistake_of(self, part: Part, origins: dict[str, Cause]) -> object:
        first = part[0]
        if rule_named(first.rule).topic is not Topic.SITE_URL:
            return first.rule, first.severity, first.message, first.remedy
        # With a suggestion, the fault is a slip within the URL, and not the choice of origin.
        if origins and not any(finding.suggestion for finding in part):
            origin, *others = {origin_of(finding.value or "").key for finding in part}
            if origin and origin in origins and not others:
                return origins[origin]
        return first.message  # the sitemap and robots.txt have rules of their own for one fault

    def problem(self, site: SiteSummary, parts: list[Part]) -> Problem:
        findings, leads = list(chain.from_iterable(parts)), [part[0] for part in parts]
        first, cause = leads[0], next(filter(None, (lead.cause for lead in leads)), None)
        broken = {f.path for f in leads if rule_named(f.rule).costs_file(f.severity, f.fix)}
        helps = {finding.help for part in parts if part[0].rule == first.rule for finding in part}
        help = first.help if len(helps) == 1 else None
        covered = {None, help, *((cause.effect, cause.remedy) if cause else ())}
        effect = "search engines can reject the whole file" if broken else None
        advice = self._advice(site, findings, cause)
        rule = rule_named(first.rule)
        general = first.remedy if rule.is_site_rule or first.suggestion else rule.remedy
        if cause:
            effect, remedy = cause.effect, advice or cause.remedy
        elif advice:
            # A page's remedy may name a second way out, which the setting does not cover.
            remedy, help = f"{first.remedy}; {advice}" if first.remedy else advice, None
        else:
            remedy = general or (None if help else self._template(parts))
        if not advice and site.folder and first.severity is not Severity.NOTE:
            lacks_advice = not remedy and first.path in self._entries
            place = self._makers.of(site, first.path).where_to_mend(names_generator=lacks_advice)
            remedy = "; ".join(filter(None, [remedy, place])) or None
        is_orphaned = all(lead.path in self._orphans for lead in leads)
        if is_orphaned and not rule.is_site_rule and first.severity is not Severity.NOTE:
            remedy = "; if not, ".join(filter(None, [_DELETE_IF_LEFT_OVER, remedy]))
        return Problem(
            site=site.name,
            title=cause.title if cause else first.message + _share_of_sample(site, findings),
            effect=effect,
            remedy=remedy,
            help=None if help in (effect, first.remedy, cause and cause.remedy) else help,
            covered_helps=frozenset(covered),
            cause=cause,
            findings=findings,
            costs=self._costs(site.name, findings, broken) if self._lost or self._dead else [],
            hides_sitemaps=any(self._hides_sitemaps(lead, lead.path in broken) for lead in leads),
            repairs=self._repairs(site, parts),
        )

    def _costs(self, site: str, findings: list[Finding], broken: set[str]) -> list[str]:
        urls = [finding.url for finding in findings if finding.url and self._keeps_out(finding)]
        for listing in self._listings if broken else ():
            urls += listing.urls if listing.usual.sitemap in broken else ()
        return [u for u in dict.fromkeys(urls) if u in self._dead or (site, u) in self._lost]

    def _keeps_out(self, finding: Finding) -> bool:
        if rule_named(finding.rule).is_site_rule:
            return bool(finding.obstacle) or finding.url in self._dead
        return finding.severity is Severity.ERROR and finding.is_about_its_url

    def _hides_sitemaps(self, finding: Finding, breaks_file: bool) -> bool:
        if finding.path not in self._indexes:
            return breaks_file and not self._entries.get(finding.path)
        return breaks_file or (finding.severity is Severity.ERROR and finding.is_about_its_url)

    def _advice(self, site: SiteSummary, findings: Part, cause: Cause | None) -> str | None:
        """The generator's own setting, and the file that holds it."""
        first = findings[0]
        topic = cause.topic if cause else rule_named(first.rule).topic
        flaw = origin_of(first.value).fault if first.value and first.is_about_its_url else None
        if flaw and flaw.kind is Flaw.PLACEHOLDER:  # "None" or "undefined" in place of the address
            topic = Topic.SITE_URL
        # Reading the generator table would slow the check of a sound file.
        if not topic or (first.severity is Severity.NOTE and not site.account):
            return None
        is_rare = first.url and len(findings) <= self._entries.get(first.path, 0) / 2
        if not cause and topic in _ADDRESS_TOPICS and is_rare:
            return None  # a setting does not spoil one URL in many
        # Where robots.txt alone shows a cause, the setting is still that of the sitemap.
        paths = [first.path, *(site.paths if cause else ())]
        path = next((path for path in paths if path in self._entries), None)
        return self._makers.of(site, path).advice(topic) if path else None

    def _template(self, parts: list[Part]) -> str | None:
        """A fault in the text of most entries is one bug in a template."""
        total = sum(self._entries.get(path, 0) for path in {part[0].path for part in parts})
        faulty = sum(len(set(map(attrgetter("url"), part))) for part in parts)
        is_most = faulty >= _LEAST_FOR_A_TEMPLATE and total / 2 < faulty <= total
        if not is_most or rule_named(parts[0][0].rule).is_site_rule:
            return None
        return f"{faulty:,} of {total:,} entries have this fault; look at the code that writes them"

    def _repairs(self, site: SiteSummary, parts: list[Part]) -> dict[Fix, int]:
        """The next build would undo the repair of a file that it writes."""
        repairs: Counter[Fix] = Counter()
        for part in parts:
            path, fixes = part[0].path, list(filter(None, map(attrgetter("fix"), part)))
            if fixes and is_on_disk(path) and not self._makers.of(site, path).is_build_output:
                repairs.update(fixes)
        return dict(repairs)

    @cached_property
    def _makers(self) -> "Makers":
        from sitemaplint.generators.makers import Makers

        return Makers()
