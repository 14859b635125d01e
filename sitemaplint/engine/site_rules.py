"""Chooses the site rules that apply, runs them, and turns their hits into findings."""

from collections.abc import Mapping
from typing import Any

from sitemaplint.engine.judge import check_hits, label_of, run_rule, severity_of
from sitemaplint.engine.lint import place_hits
from sitemaplint.engine.targets import Job
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Cause, Finding, Place, grouped
from sitemaplint.model.rule import Rule
from sitemaplint.rules.site.declare import Need
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import all_rules
from sitemaplint.site.files import Fact, SiteFile, SiteHit, listed_lastmods, listed_urls, role
from sitemaplint.site.site import Site


def applicable(job: Job, known: Mapping[Need, object]) -> list[Rule]:
    """The selected site rules whose needs are met. `known` overrules what the job promises."""
    is_met: dict[Any, object] = {
        Need.PAGES: job.has_pages,
        Need.ROBOTS: job.found.robots,
        Need.SERVER: job.found.server,
        Need.PREVIEW: job.found.preview,
        Need.PREVIOUS: job.settings.previous,
        Need.SEVERAL_FILES: True,
        **known,
    }
    selected = (rule for name, rule in all_rules().items() if name not in job.settings.skipped)
    return [rule for rule in selected if rule.is_site_rule and all(map(is_met.get, rule.needs))]


def file_facts(job: Job, several_files: bool) -> list[Fact]:
    rules = applicable(job, {Need.SEVERAL_FILES: several_files})
    facts = [fact for rule in rules for fact in rule.file_facts]
    facts += [listed_urls] if job.has_account else []
    if job.has_pages or job.settings.keeps_records or job.settings.previous:
        facts += [listed_urls, listed_lastmods]
    facts += [role] if job.settings.previous else []
    return list(dict.fromkeys(facts))


def page_facts(job: Job) -> tuple[Fact, ...]:
    return tuple(dict.fromkeys(fact for rule in applicable(job, {}) for fact in rule.page_facts))


def site_hits(rule: Rule, site: Site) -> list[SiteHit]:
    """Raises `SitemaplintError`, which names the rule, if it fails or gives a bad hit."""
    hits = run_rule(rule, site, site.name)
    if rule.is_built_in:
        return hits
    files = set(site.run_files)
    if not all(_is_site_hit(hit) and hit.where in files for hit in hits):
        wanted = "what `page.hit()` or `file.hit()` returns"
        raise SitemaplintError(f"{label_of(rule)} did not give {wanted}")
    for file, own in grouped(hits, lambda hit: hit.where).items():
        check_hits(rule, [hit.hit for hit in own], file.read())
    return hits


def _is_site_hit(hit: object) -> bool:
    return (
        isinstance(hit, SiteHit)
        and isinstance(hit.where, SiteFile)
        and isinstance(hit.cause, Cause | None)
        and isinstance(hit.url, str | None)
    )


def findings_at(
    where: SiteFile | Place, hits: list[tuple[Rule, SiteHit]], settings: Settings
) -> list[Finding]:
    """The findings of the hits in one file, or at one line of a host's, that are not ignored."""
    if isinstance(where, SiteFile):
        placed = place_hits(where, [(rule, site_hit.hit) for rule, site_hit in hits])
        findings = [_completed(finding, *hits[index]) for index, finding in placed]
    else:
        findings = [_at_line(where, rule, hit, settings) for rule, hit in hits]
    if not settings.ignores:
        return findings
    is_ignored = settings.ignores.test_for(where.path)
    return [finding for finding in findings if not is_ignored(finding)]


def _at_line(place: Place, rule: Rule, site_hit: SiteHit, settings: Settings) -> Finding:
    hit = site_hit.hit
    severity = severity_of(rule, hit, settings.profile)
    finding = Finding(rule.name, severity, hit.message, place.path, place.line, help=hit.help)
    return _completed(finding, rule, site_hit)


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
