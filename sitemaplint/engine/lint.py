"""Lints each file: reads it, runs the file rules, and repairs it."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from operator import itemgetter, not_
from typing import Any, NamedTuple

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import ENTRY, FILE, ROOT, Edit, Finding, Fix, Hit, Severity, grouped
from sitemaplint.model.profile import Profile
from sitemaplint.model.rule import Rule
from sitemaplint.parallel import in_parallel
from sitemaplint.read.document import read
from sitemaplint.read.faults import Fault
from sitemaplint.read.load import stored_bytes
from sitemaplint.read.locate import Locator
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.read.source import Source
from sitemaplint.rules.declare import Review
from sitemaplint.settings.options import Settings
from sitemaplint.settings.registry import first_rules
from sitemaplint.site.files import Fact, SiteFile, SiteHit
from sitemaplint.wording import shortened

WORTH_A_POOL = 6_000_000  # bytes, which take as long to lint as the workers take to start
_BATCHES_PER_JOB = 32
_COST_OF_A_FILE = 30_000
_USUAL_COMPRESSION = 15
Facts = Sequence[Fact] | None
_UNWRITABLE = r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"  # XML forbids them


class Result(NamedTuple):
    file: SiteFile | None
    """None if the file could not be opened."""
    findings: list[Finding]
    failures: list[str]
    """What we could not do, such as write a repair or run a third party's rule."""
    fixed: int = 0
    patch: bytes = b""


def lint_files(
    sources: list[Source], settings: Settings, facts: Facts, workers: int
) -> Iterator[Result]:
    """The results, in the order of the sources. Other processes do the work where that pays."""
    jobs, lint = min(workers, len(sources)), partial(lint_file, settings=settings, facts=facts)
    if jobs < 2 or not all(s.path for s in sources) or sum(map(_weight, sources)) < WORTH_A_POOL:
        return map(lint, sources)
    return in_parallel(lint, sources, jobs, len(sources) // (jobs * _BATCHES_PER_JOB) + 1)


def _weight(source: Source) -> int:
    """How long the file takes to lint, in the bytes of plain XML that take as long."""
    size = os.path.getsize(source.name) if os.path.exists(source.name) else 0
    return _COST_OF_A_FILE + size * (_USUAL_COMPRESSION if source.name.endswith(".gz") else 1)


def lint_file(source: Source, settings: Settings, facts: Facts = ()) -> Result:
    try:
        return _lint_and_fix(source, settings, facts)
    except SitemaplintError as error:
        return Result(None, findings=[], failures=[str(error)])
    except MemoryError:
        return Result(None, findings=[], failures=[f"ran out of memory on {source.name}"])


def _lint_and_fix(source: Source, settings: Settings, facts: Facts) -> Result:
    failures: list[str] = []
    lint = partial(_lint, settings=settings, failures=failures)
    stored = stored_bytes(source) if settings.fix else source.data
    sitemap, findings, edits = lint(source._replace(data=stored))
    repairs, diff = 0, b""
    if stored and edits and (source.path or settings.diff) and "://" not in source.name:
        from sitemaplint.fix import atomic, passes, patch

        try:
            count, fixed, left = passes.repaired(sitemap, edits, lint)
            if settings.diff:
                diff = patch.patch(source.name, stored, stored_bytes(fixed.source))
            else:
                atomic.write_atomically(source.name, stored_bytes(fixed.source), expected=stored)
                sitemap, findings = fixed, left
            repairs = count
        except SitemaplintError as error:
            failures.append(str(error))
    distinct = list(dict.fromkeys(failures))  # each pass of the repair repeats them
    return Result(SiteFile(source, sitemap, facts), findings, distinct, repairs, diff)


def _lint(
    source: Source, settings: Settings, failures: list[str]
) -> tuple[Sitemap, list[Finding], list[Edit]]:
    """The sitemap, the findings that are not ignored, and the edits that the fix level allows."""
    reading = read(source, settings.profile, settings.now)
    if settings.schemas:
        from sitemaplint.read.user_schema import apply_schemas

        apply_schemas(reading, settings.schemas)
    locator = Locator(reading)
    found = file_hits(reading, settings, failures)
    placed = [place for rule, hits in found for hit in hits if (place := locator.place(rule, hit))]
    placed.sort(key=itemgetter(0))
    findings = list(locator.findings(placed))
    if settings.ignores:
        is_kept = list(map(not_, map(settings.ignores.test_for(source.name), findings)))
        findings, placed = list(compress(findings, is_kept)), list(compress(placed, is_kept))
    if not settings.fix:
        return reading.sitemap, findings, []
    edits = (
        locator.edit(hit)
        for (_, _, _, hit, _, _), finding in zip(placed, findings, strict=True)
        if finding.fix in (Fix.SAFE, settings.fix)
    )
    return reading.sitemap, findings, list(filter(None, edits))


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
        raise SitemaplintError(f"{rule.label} failed on {name}: {problem}") from error


def check_hits(rule: Rule, hits: list[Any], sitemap: Sitemap) -> None:
    """Raises `SitemaplintError`, which names the rule, unless each hit fits in the file."""
    for hit in hits:
        if not _fits(hit, sitemap):
            problem = f"gave a bad hit on {sitemap.source.name}: {shortened(repr(hit), 200)}"
            raise SitemaplintError(f"{rule.label} {problem}")


def _fits(hit: Hit, sitemap: Sitemap) -> bool:
    """Whether it has the declared types and stands in a value. Only our own rules may edit."""
    if not (has_its_types(hit, Hit) and hit.message):
        return False
    if hit.edit or (hit.fix and re.search(_UNWRITABLE, hit.suggest or "")):
        return False
    if hit.field in (FILE, ROOT, ENTRY):
        return hit.field != ENTRY or 0 <= hit.row < sitemap.entry_count
    if not 0 <= hit.row < len(values := sitemap.column(hit.field)):
        return False
    length = len(values[hit.row])
    return 0 <= hit.start <= (length if hit.end is None else hit.end) <= length


def has_its_types(hit: Any, kind: type[Hit | SiteHit]) -> bool:
    return isinstance(hit, kind) and all(map(isinstance, hit, kind.__annotations__.values()))
