"""Lints the files that each target leads to, following indexes, each file once."""

from collections.abc import Callable
from itertools import chain

from sitemaplint.engine.lint import Result, lint_files
from sitemaplint.engine.targets import Job, Targets, identity_of
from sitemaplint.model.limits import MAX_FILES
from sitemaplint.model.visit import Why
from sitemaplint.read.source import Source
from sitemaplint.site.files import DeadEnd, Fact, SiteFile
from sitemaplint.site.finders import Child


class Follower:
    def __init__(self, targets: Targets, take: Callable[[Job, Result], None]) -> None:
        self._targets, self._take = targets, take
        self._seen: dict[str, SiteFile | None] = {}

    def read(self) -> None:
        self._targets.open()
        for job in self._targets.jobs:
            with job.working():
                for sources in job.found.rounds():
                    self._follow(job, sources)
                job.is_read = True

    def _follow(self, job: Job, sources: list[Source]) -> None:
        files = self._lint(job, sources)
        while parents := [file for file in files if file.named and not file.source.is_orphan]:
            children = list(map(job.found.follow, parents))
            files = self._lint(job, [it for it in chain(*children) if isinstance(it, Source)])
            for parent, own in zip(parents, children, strict=True):
                parent.children = list(map(self._outcome, own))

    def _lint(self, job: Job, sources: list[Source]) -> list[SiteFile]:
        new: dict[str, Source] = {}
        for source in sources:
            key = identity_of(source)
            if key not in self._seen and len(self._seen) + len(new) < MAX_FILES:
                new.setdefault(key, source)
        facts = _facts(job, several_files=len(self._seen) + len(new) > 1)
        results = lint_files(list(new.values()), job.settings, facts, self._targets.workers)
        for done, (key, result) in enumerate(zip(new, results, strict=True), 1):
            self._seen[key] = file = result.file
            if file:
                (job.found.orphans if file.source.is_orphan else job.found.files).append(file)
            job.failures += result.failures
            self._take(job, result)
            self._targets.progress("files", done, len(new))
        return [file for key in new if (file := self._seen[key])]

    def _outcome(self, child: Child) -> SiteFile | DeadEnd | None:
        if not isinstance(child, Source):
            return child
        if identity_of(child) not in self._seen:
            return DeadEnd(f"was not checked, since we read {MAX_FILES:,} at most", Why.GUARDED)
        return self._seen[identity_of(child)] or DeadEnd("could not be read", Why.SKIPPED)


def _facts(job: Job, *, several_files: bool) -> list[Fact] | None:
    """A lone file is kept whole, since only its content shows whether site rules apply."""
    if not (several_files or job.has_account or job.settings.base_url or job.settings.previous):
        return None
    from sitemaplint.engine.site_rules import file_facts

    return file_facts(job, several_files)
