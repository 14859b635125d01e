"""Lints a batch of files, in other processes where that pays."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from sitemaplint.engine.lint import Result, lint_file
from sitemaplint.parallel import in_parallel
from sitemaplint.read.source import Source
from sitemaplint.settings.options import Settings
from sitemaplint.site.files import Fact

# Starting the workers costs about as much as linting this many bytes.
WORTH_A_POOL = 6_000_000
_BATCHES_PER_JOB = 32
_COST_OF_A_FILE = 30_000
_USUAL_COMPRESSION = 15


def _weight(source: Source) -> int:
    """How long the file takes to lint, in the bytes of plain XML that take as long."""
    size = os.path.getsize(source.name) if os.path.exists(source.name) else 0
    return _COST_OF_A_FILE + size * (_USUAL_COMPRESSION if source.name.endswith(".gz") else 1)


def _lint_batch(sources: list[Source], settings: Settings, facts: Sequence[Fact]) -> list[Result]:
    return [lint_file(source, settings, facts) for source in sources]


def lint_files(
    sources: list[Source], settings: Settings, facts: Sequence[Fact]
) -> Iterator[Result]:
    """The results, in the order of the sources."""
    jobs = min(settings.jobs, len(sources))
    if jobs < 2 or not all(s.path for s in sources) or sum(map(_weight, sources)) < WORTH_A_POOL:
        yield from (lint_file(source, settings, facts) for source in sources)
        return
    size = len(sources) // (jobs * _BATCHES_PER_JOB) + 1
    batches = (sources[start : start + size] for start in range(0, len(sources), size))
    for results in in_parallel(partial(_lint_batch, settings=settings, facts=facts), batches, jobs):
        yield from results
