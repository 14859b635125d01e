"""Gives each target its finder, and owns the network connection if any of them needs one."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Finding, Severity, Topic
from sitemaplint.model.visit import Progress
from sitemaplint.read.load import stored_bytes
from sitemaplint.read.sitemap import HREFLANG_HREF
from sitemaplint.read.source import Source
from sitemaplint.settings.options import Settings
from sitemaplint.site.finders import Finder
from sitemaplint.site.finders.loose import LooseFinder
from sitemaplint.urls.identity import request_key, url_path
from sitemaplint.urls.origin import origin_of

if TYPE_CHECKING:
    from sitemaplint.site.servers.live import Live

_BARE_ADDRESS = r"(?:www\.[^/]+|[^/]+:[0-9]+|[^/]+\.(?:com|net|org))(?:/.*)?"

Target = str | Source
"""A path, a folder or a URL; or content that is already in hand."""


class Job:
    """One site's share of a run: a target, or the files that were named one by one."""

    def __init__(self, found: Finder, settings: Settings) -> None:
        self.found, self.settings = found, settings
        self.failures: list[str] = []
        self.findings: dict[str, list[Finding]] = {}
        """By the path of each of its files, and of any other that has a finding of this site."""
        self.left_out: Counter[Severity] = Counter()
        """The findings past the run's limit."""
        self.is_read = False
        """All its sitemaps were followed, with no failure and no interruption."""
        self.has_account = bool(found.server or settings.check_urls)
        """Files on their own say nothing of pages."""

    @contextmanager
    def working(self) -> Iterator[None]:
        """What fails meanwhile is this site's failure, and the other sites go on."""
        try:
            yield
        except SitemaplintError as error:
            self.failures.append(str(error))

    @property
    def has_pages(self) -> bool:
        found, settings = self.found, self.settings
        is_sampled = found.is_address and settings.samples_by_default
        return bool(settings.check_urls or found.folder or is_sampled) and not found.foreign_origin


def is_url(target: Target) -> bool:
    return isinstance(target, str) and target.lower().startswith(("http://", "https://"))


def name_of(target: Target) -> str:
    return target.name if isinstance(target, Source) else target


def identity_of(target: Target) -> str:
    if isinstance(target, Source):
        return os.path.realpath(target.path) if target.path else target.name
    return request_key(target) if is_url(target) else os.path.realpath(target)


class Targets:
    def __init__(self, targets: Sequence[Target], settings: Settings, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.jobs: list[Job] = []
        self.failures: dict[str, str] = {}
        """By name, why each target that could not be opened could not."""
        self._targets: dict[str, Target] = {}
        for target in targets:
            self._targets.setdefault(identity_of(target), target)
        self.urls = [str(target) for target in self._targets.values() if is_url(target)]

    @cached_property
    def live(self) -> "Live":
        from sitemaplint.site.servers.live import Live

        settings = self.settings
        return Live(
            self.urls or list(filter(None, [settings.base_url])),
            headers=settings.headers,
            concurrency=settings.concurrency,
            rate=settings.rate,
            timeout=settings.timeout,
        )

    @property
    def workers(self) -> int:
        """How many processes may work. The HTTP client's thread makes forking unsafe."""
        return 1 if "live" in vars(self) else self.settings.jobs

    @property
    def is_one_plain_file(self) -> bool:
        """Whether the run has read just one file, which names no other sitemap and no alternate."""
        job = self.jobs[0] if len(self.jobs) == 1 else None
        if not job or len(job.found.files) != 1 or job.settings.chosen:
            return False
        [file] = job.found.files
        return bool(file.whole and file.lists_pages and not file.whole.column(HREFLANG_HREF))

    def close(self) -> None:
        if "live" in vars(self):
            self.live.close()

    def open(self) -> None:
        """Opens folders and sites first, outer before inner, to lint each file in context."""
        opened: dict[str, Job] = {}
        loose: dict[int, list[Source]] = {}  # by their settings, which cannot be hashed
        for identity, target in self._targets.items():
            settings = self._settings_for(target)
            try:
                found = self._open(target, settings)
            except SitemaplintError as error:
                self.failures[name_of(target)] = str(error)
                continue
            if isinstance(found, Finder):
                opened[identity] = Job(found, settings)
            else:
                loose.setdefault(id(settings), []).append(found)
        self.jobs = [opened[key] for key in sorted(opened, key=lambda it: len(_outer(it, opened)))]
        for sources in loose.values():
            settings = self._settings_for(sources[0])
            live = self.live if settings.check_urls else None
            self.jobs.append(Job(LooseFinder(sources, settings.base_url, live), settings))

    def _settings_for(self, target: Target) -> Settings:
        return self.settings.nearer.get(name_of(target), self.settings)

    def _open(self, target: Target, settings: Settings) -> Finder | Source:
        if isinstance(target, Source):
            return target
        if is_url(target):
            from sitemaplint.generators.makers import advice_from_markup
            from sitemaplint.site.finders.served import ServedFinder

            if fault := origin_of(target).fault:
                raise SitemaplintError(f"cannot read {target.rpartition('@')[2]}: {fault.message}")
            advise = partial(advice_from_markup, topic=Topic.NO_SITEMAP)
            return ServedFinder(
                target, self.live, base_url=settings.base_url, progress=self.progress, advise=advise
            )
        if os.path.isdir(target):
            from sitemaplint.site.finders.folder import FolderFinder

            return FolderFinder(
                target,
                base_url=self._base_of_folder(target, settings),
                host=settings.host,
                other_targets=self._targets.keys() - {identity_of(target)},
            )
        if not os.path.exists(target) and re.fullmatch(_BARE_ADDRESS, target):
            raise SitemaplintError(
                f"there is no file {target}; a site's address starts with https:// or http://"
            )
        source = Source(target, target)
        if os.path.exists(target) and not os.path.isfile(target):  # a pipe can be read only once
            return Source(target, data=stored_bytes(source))
        return source

    def _base_of_folder(self, folder: str, settings: Settings) -> str | None:
        """The folder's `--base-url`. One inside another target is served below that one's."""
        own = identity_of(folder)
        outer = _outer(own, self._targets)
        outer = [other for other in outer if self._settings_for(self._targets[other]) is settings]
        if not (settings.base_url and outer):
            return settings.base_url
        below = os.path.relpath(own, min(outer, key=len)).replace(os.sep, "/")
        return f"{settings.base_url}{url_path(below)}/"


def _outer(identity: str, others: Iterable[str]) -> list[str]:
    """The folders among the others that hold it."""
    return [own for own in others if identity.startswith(own + os.sep) and os.path.isdir(own)]
