"""Chooses the site rules that apply, runs them, and turns their hits into findings."""

from collections.abc import Iterator, Mapping
from typing import Any

from sitemaplint.engine.lint import check_hits, has_its_types, run_rule, severity_of
from sitemaplint.engine.targets import Job
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Finding, Place, grouped
from sitemaplint.model.profile import Profile
from sitemaplint.model.rule import Rule
from sitemaplint.read.locate import Locator
from sitemaplint.rules.site.declare import Need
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


def site_hits(rule: Rule, site: Site) -> list[SiteHit]:
    """Raises `SitemaplintError`, which names the rule, if it fails or gives a bad hit."""
    hits = run_rule(rule, site, site.name)
    if rule.is_built_in:
        return hits
    files = set(site.run_files)
    if not all(has_its_types(hit, SiteHit) and hit.where in files for hit in hits):
        wanted = "what `page.hit()` or `file.hit()` returns"
        raise SitemaplintError(f"{rule.label} did not give {wanted}")
    for file, own in grouped(hits, lambda hit: hit.where).items():
        check_hits(rule, [hit.hit for hit in own], file.read())
    return hits


def findings_at(
    where: SiteFile | Place, hits: list[tuple[Rule, SiteHit]], profile: Profile
) -> Iterator[Finding]:
    """The findings of the hits in one file, or at one line of a host's."""
    if isinstance(where, Place):
        for rule, hit in hits:
            severity, message = severity_of(rule, hit.hit, profile), hit.hit.message
            yield _completed(Finding(rule.name, severity, message, *where), rule, hit)
        return
    locator = Locator(where.read_again())  # positions need the text, which was freed
    placed = [(place, rule, hit) for rule, hit in hits if (place := locator.place(rule, hit.hit))]
    placed.sort(key=lambda each: each[0][0])
    findings = locator.findings([place for place, _, _ in placed])
    for finding, (_, rule, hit) in zip(findings, placed, strict=True):
        yield _completed(finding, rule, hit)


def _completed(finding: Finding, rule: Rule, hit: SiteHit) -> Finding:
    remedy = hit.cause.remedy if hit.cause else hit.remedy
    remedy = remedy or (None if finding.suggestion else rule.remedy)
    return finding._replace(
        fix=None,
        url=hit.url or finding.url,
        help=hit.hit.help or (None if finding.suggestion else remedy),
        cause=hit.cause,
        remedy=remedy,
        obstacle=hit.obstacle,
    )
