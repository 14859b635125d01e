"""Chooses the site rules that apply, runs them, and turns their hits into findings."""

from collections.abc import Iterator
from typing import Any

from sitemaplint.engine.judge import check_hits, label_of, run_rule, severity_of
from sitemaplint.engine.lint import place_hits
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Cause, Finding, Hit, Place
from sitemaplint.model.rule import Rule
from sitemaplint.rules.site.declare import Need
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import all_rules
from sitemaplint.site.discovery import Discovery
from sitemaplint.site.files import Fact, SiteFile, SiteHit, listed_lastmods, listed_urls
from sitemaplint.site.site import Site


def has_pages(site: Discovery, settings: Settings) -> bool:
    is_sampled = site.is_address and settings.samples_by_default
    return bool(settings.check_urls or site.folder or is_sampled) and not site.foreign_origin


def applicable(site: Discovery, settings: Settings, lacking: set[Need]) -> list[Rule]:
    """The selected site rules whose needs are met. `lacking` holds what the caller rules out."""
    offered = {
        Need.PAGES: has_pages(site, settings),
        Need.ROBOTS: site.robots,
        Need.SERVER: site.server,
        Need.PREVIEW: site.preview,
        Need.PREVIOUS: settings.previous,
    }
    lacking = lacking | {need for need in offered if not offered[need]}
    return [
        rule
        for rule in all_rules().values()
        if rule.is_site_rule
        and rule.name not in settings.skipped
        and lacking.isdisjoint(rule.needs)
    ]


def file_facts(site: Discovery, settings: Settings, several_files: bool) -> list[Fact]:
    rules = applicable(site, settings, set() if several_files else {Need.SEVERAL_FILES})
    facts = [fact for rule in rules for fact in rule.file_facts]
    if site.server or settings.check_urls or settings.keeps_records or settings.previous:
        facts.append(listed_urls)
    if settings.keeps_records or has_pages(site, settings):
        facts.append(listed_lastmods)
    return list(dict.fromkeys(facts))


def page_facts(site: Discovery, settings: Settings) -> tuple[Fact, ...]:
    rules = applicable(site, settings, set())
    return tuple(dict.fromkeys(fact for rule in rules for fact in rule.page_facts))


class SiteJudge:
    """A rule that fails is named among the failures, and the other findings are kept."""

    def __init__(self, site: Site, settings: Settings, failures: list[str]) -> None:
        self._site, self._settings, self._failures = site, settings, failures
        self._hits: dict[SiteFile | Place, list[tuple[Rule, SiteHit]]] = {}

    def run(self, rule: Rule) -> bool:
        """Whether it had anything to judge."""
        try:
            hits = run_rule(rule, self._site, self._site.name)
            if not rule.is_built_in:
                self._check(rule, hits)
        except SitemaplintError as error:
            self._failures.append(str(error))
            return False
        for hit in hits:
            self._hits.setdefault(hit.where, []).append((rule, hit))
        return bool(hits or Need.PAGES not in rule.needs or self._site.diagnoses)

    def _check(self, rule: Rule, hits: list[Any]) -> None:
        by_file: dict[SiteFile, list[Hit]] = {}
        files = set(self._site.run_files)
        for hit in hits:
            is_sound = (
                isinstance(hit, SiteHit)
                and isinstance(hit.where, SiteFile)
                and hit.where in files
                and isinstance(hit.cause, Cause | None)
                and isinstance(hit.url, str | None)
            )
            if not is_sound:
                wanted = "what `page.hit()` or `file.hit()` returns"
                raise SitemaplintError(f"{label_of(rule)} did not give {wanted}")
            by_file.setdefault(hit.where, []).append(hit.hit)
        for file, own in by_file.items():
            check_hits(rule, own, file.read())

    def findings(self) -> Iterator[tuple[SiteFile | Place, list[Finding]]]:
        for where, hits in self._hits.items():
            try:
                placed = self._placed(where, hits)
            except SitemaplintError as error:
                self._failures.append(str(error))
                continue
            findings = [_completed(finding, *hits[index]) for index, finding in placed]
            if self._settings.ignores:
                is_ignored = self._settings.ignores.test_for(where.path)
                findings = [finding for finding in findings if not is_ignored(finding)]
            yield where, findings

    def _placed(
        self, where: SiteFile | Place, hits: list[tuple[Rule, SiteHit]]
    ) -> list[tuple[int, Finding]]:
        plain = [(rule, site_hit.hit) for rule, site_hit in hits]
        if isinstance(where, SiteFile):
            return place_hits(where.source, self._settings, plain, where.digest.entries)
        findings = (
            Finding(
                rule=rule.name,
                severity=severity_of(rule, hit, self._settings.profile),
                message=hit.message,
                path=where.path,
                line=where.line,
                help=hit.help,
            )
            for rule, hit in plain
        )
        return list(enumerate(findings))


def _completed(finding: Finding, rule: Rule, hit: SiteHit) -> Finding:
    remedy = hit.cause.remedy if hit.cause else hit.remedy
    remedy = remedy or (None if finding.suggestion else rule.remedy)
    return finding._replace(
        url=hit.url or finding.url,
        help=finding.help or (None if finding.suggestion else remedy),
        cause=hit.cause,
        remedy=remedy,
        obstacle=hit.obstacle,
    )
