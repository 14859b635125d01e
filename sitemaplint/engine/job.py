"""One site's share of a run: a target, or the files that were named one by one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sitemaplint.engine.follow import Follower
from sitemaplint.engine.targets import Opened
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Report
from sitemaplint.read.sitemap import HREFLANG_HREF, Sitemap
from sitemaplint.settings.options import Settings
from sitemaplint.site.discovery import Discovery
from sitemaplint.site.files import Fact


def _whole(sitemap: Sitemap) -> Sitemap:
    return sitemap


class Job:
    def __init__(self, opened: Opened, report: Report) -> None:
        self.finder, self.settings = opened
        self._report = report
        self.failures: list[str] = []
        self.is_read = False
        """All its sitemaps were followed, with no failure and no interruption."""
        self.other_paths: dict[str, None] = {}
        """The files, such as a host's, that have findings of this site and are no sitemaps."""

    @property
    def found(self) -> Discovery:
        return self.finder.found

    @contextmanager
    def working(self) -> Iterator[None]:
        """What fails meanwhile is this site's failure, and the other sites go on."""
        failures = self._report.failures
        known = len(failures)
        try:
            yield
        except SitemaplintError as error:
            failures.append(str(error))
        finally:
            self.failures += failures[known:]

    def read(self, follower: Follower, settings: Settings) -> None:
        with self.working():
            follower.run(self.finder, settings, self._facts)
            self.is_read = True
        for file in self.found.files:
            if _whole in file.digest.facts:
                file.read = partial(file.fact, _whole)

    def _facts(self, several_files: bool) -> list[Fact]:
        """A lone file is kept whole, since only its content shows whether site rules apply."""
        settings = self.settings
        if not (several_files or self.has_account or settings.base_url or settings.previous):
            return [_whole]
        from sitemaplint.engine.site_rules import file_facts

        return file_facts(self.found, settings, several_files)

    @property
    def has_account(self) -> bool:
        """Files on their own say nothing of pages."""
        return bool(self.found.server or self.settings.check_urls)

    @property
    def is_self_contained(self) -> bool:
        """Whether it is one file that names no other sitemap and no alternate."""
        files = self.found.files
        if len(files) != 1 or _whole not in files[0].digest.facts or self.settings.chosen:
            return False
        return files[0].lists_pages and not files[0].fact(_whole).column(HREFLANG_HREF)
