"""What is done to each file: read it, run the file rules, repair it, place site rules' hits."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from operator import itemgetter, not_
from typing import NamedTuple

from sitemaplint.engine.judge import file_hits
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Edit, Finding, Fix, Hit
from sitemaplint.model.rule import Rule
from sitemaplint.parallel import in_parallel
from sitemaplint.read.document import read
from sitemaplint.read.locate import Locator
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.read.source import Source
from sitemaplint.settings.options import Settings
from sitemaplint.site.files import Fact, SiteFile

WORTH_A_POOL = 6_000_000  # bytes, which take as long to lint as the workers take to start
_BATCHES_PER_JOB = 32
_COST_OF_A_FILE = 30_000
_USUAL_COMPRESSION = 15
Facts = Sequence[Fact] | None
_BY_POSITION = itemgetter(0)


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
    sitemap, findings, edits = lint(source)
    repairs, patch = 0, b""
    if edits and (source.path or settings.diff) and "://" not in source.name:
        from sitemaplint.fix.passes import fix

        try:
            repairs, written, patch = fix(sitemap, edits, lint, write=not settings.diff)
            sitemap, findings = written or (sitemap, findings)
        except SitemaplintError as error:
            failures.append(str(error))
    distinct = list(dict.fromkeys(failures))  # each pass of the repair repeats them
    return Result(SiteFile(source, sitemap, facts), findings, distinct, repairs, patch)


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
    placed.sort(key=_BY_POSITION)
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


def place_hits(file: SiteFile, hits: Sequence[tuple[Rule, Hit]]) -> list[tuple[int, Finding]]:
    """The index and the finding of each hit that is no echo of a syntax fault. Nothing is ignored.

    Positions need the text, which was freed, so the file is read again.
    """
    reading = file.read_again()
    reading.may_be_written = False
    locator = Locator(reading)
    places = (locator.place(rule, hit) for rule, hit in hits)
    kept = [(place, index) for index, place in enumerate(places) if place]
    kept.sort(key=lambda pair: _BY_POSITION(pair[0]))
    findings = locator.findings([place for place, _ in kept])
    return list(zip((index for _, index in kept), findings, strict=True))
