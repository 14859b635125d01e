"""Runs the rules about one file, and guards the run against those of third parties."""

import os
import re
from typing import Any

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import ENTRY, FILE, ROOT, Hit, Severity, grouped
from sitemaplint.model.profile import Profile
from sitemaplint.model.rule import Rule
from sitemaplint.read.faults import Fault
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import Review
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules
from sitemaplint.wording import shortened

_UNWRITABLE = r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"  # XML forbids them


def file_hits(
    reading: Reading, settings: Settings, failures: list[str]
) -> list[tuple[Rule, list[Hit] | list[Fault]]]:
    """What each selected rule finds. One that fails is named in `failures`, and the rest go on."""
    sitemap, review = reading.sitemap, Review(reading=reading, hits=[])
    faults = grouped(reading.faults, lambda fault: fault.rule.name)
    found: list[tuple[Rule, list[Hit] | list[Fault]]] = []
    for rule in first_rules().values():
        # Our own run even if they are ignored, or a fallback rule would report their faults.
        if rule.is_site_rule or (rule.name in settings.skipped and not rule.is_built_in):
            continue
        try:
            hits = run_rule(rule, review if rule.is_fallback else sitemap, sitemap.source.name)
            if not rule.is_built_in:
                check_hits(rule, hits, sitemap)
        except SitemaplintError as error:
            failures.append(str(error))
            continue
        review.hits.append((rule, hits))
        own = hits or faults.get(rule.name, [])
        if rule.breaks_file:  # ignoring such a fault does not mend the file
            sitemap.is_broken |= any(
                rule.costs_file(severity_of(rule, each, settings.profile), each.fix) for each in own
            )
        if rule.name not in settings.skipped:
            found.append((rule, own))
    return found


def severity_of(rule: Rule, found: Hit | Fault, profile: Profile) -> Severity:
    return profile.severities.get(rule.name) or found.severity or rule.severity


def run_rule(rule: Rule, subject: object, name: str) -> list[Any]:
    try:
        return list(rule.check(subject) or ())
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        if rule.is_built_in and isinstance(error, SitemaplintError):
            raise
        from traceback import extract_tb

        frame = extract_tb(error.__traceback__)[-1]
        problem = f"{error!r} in {os.path.basename(frame.filename)}, line {frame.lineno}"
        raise SitemaplintError(f"{label_of(rule)} failed on {name}: {problem}") from error


def check_hits(rule: Rule, hits: list[Any], sitemap: Sitemap) -> None:
    """Raises `SitemaplintError`, which names the rule, unless each hit fits in the file."""
    for hit in hits:
        if not _fits(hit, sitemap):
            problem = f"gave a bad hit on {sitemap.source.name}: {shortened(repr(hit), 200)}"
            raise SitemaplintError(f"{label_of(rule)} {problem}")


def _fits(hit: object, sitemap: Sitemap) -> bool:
    """Whether it has the declared types and stands in a value. Only our own rules may edit."""
    types = Hit.__annotations__.values()
    if not (isinstance(hit, Hit) and all(map(isinstance, hit, types)) and hit.message):
        return False
    if hit.edit or (hit.fix and re.search(_UNWRITABLE, hit.suggest or "")):
        return False
    if hit.field in (FILE, ROOT, ENTRY):
        return hit.field != ENTRY or 0 <= hit.row < sitemap.entry_count
    if not 0 <= hit.row < len(values := sitemap.column(hit.field)):
        return False
    length = len(values[hit.row])
    return 0 <= hit.start <= (length if hit.end is None else hit.end) <= length


def label_of(rule: Rule) -> str:
    return f'rule "{rule.name}" ({rule.module})'
