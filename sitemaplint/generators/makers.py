"""Says what made a sitemap, and gives the remedy for a fault in that tool's own words."""

import filecmp
import os
import re
from contextlib import suppress
from functools import cached_property

from sitemaplint.generators.recognise import Generator, Signs, ends_of, find, folders_above
from sitemaplint.model.findings import Topic
from sitemaplint.model.report import SiteSummary
from sitemaplint.paths import is_on_disk, relative_name
from sitemaplint.site.project import COPIED_FOLDERS, packages_in

_MENDED_IN_PAGES = (Topic.CANONICAL, Topic.NOINDEX, Topic.REDIRECT, Topic.NO_SITEMAP)
_OTHER_TOOLS_CREDIT = r"(?i)<!--[^>]{0,200}\b(?:generat|created (?:with|by))"


class Makers:
    """Recognises the generator once for each folder, however many sitemaps it holds."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[Signs, Generator | None]] = {}

    def of(self, site: SiteSummary, path: str) -> "Maker":
        folder = os.path.dirname(path)
        if (site.name, folder) not in self._known:
            paths = list(site.paths)
            if is_on_disk(path) and not site.folder:  # lone files may come from any projects
                paths = [other for other in paths if os.path.dirname(other) == folder]
            signs = Signs(site, paths)
            self._known[site.name, folder] = signs, signs.recognise(path)
        return Maker(path, *self._known[site.name, folder])


def advice_from_markup(markup: str, topic: Topic) -> str | None:
    """The remedy for a live site of which only the home page's HTML is known."""
    site = SiteSummary("https://site.invalid/", None, markup=markup)
    return Makers().of(site, site.name).advice(topic)


class Maker:
    """What made one file of a site."""

    def __init__(self, path: str, signs: Signs, generator: Generator | None) -> None:
        self._path, self._signs, self._generator = path, signs, generator

    @property
    def is_build_output(self) -> bool:
        """Whether the next build would undo a repair of the file."""
        return bool(self._original or self._is_generated)

    def where_to_mend(self, *, names_generator: bool) -> str | None:
        """Where a fault of the file is mended for good, if that is not in the file itself."""
        name = os.path.basename(self._path)
        if self._original:
            return f"to change {name}, edit {self._original}, which the build copies"
        if self._generator and self._is_generated and names_generator:
            maker = self._generator.name
            return f"mend this in the site's sources, since {maker} writes {name} anew"
        return None

    @cached_property
    def _original(self) -> str | None:
        """The project's file that the build copied to make this one."""
        with suppress(OSError):
            for source in self._sources:
                if filecmp.cmp(self._path, source, shallow=False):
                    return relative_name(source, ".")
        return None

    @cached_property
    def _sources(self) -> list[str]:
        """The files that a build would copy to this path, as public/a.xml is to dist/a.xml."""
        folders = folders_above(self._path) if os.path.isfile(self._path) else []
        candidates = (
            os.path.join(project, copied, os.path.relpath(self._path, build))
            for depth, build in enumerate(folders)
            for project in folders[depth + 1 :]
            for copied in COPIED_FOLDERS
        )
        return [
            source
            for source in filter(os.path.isfile, candidates)
            if not os.path.samefile(source, self._path)
            and not (self._generator and self._generator.has_in_output(source))
        ]

    @cached_property
    def _is_generated(self) -> bool:
        """Whether the generator of the pages wrote this file too."""
        if not (generator := self._generator) or self._sources:
            return False
        if self._signs.wrote(generator):
            return True
        if project := generator.project:
            is_static = relative_name(self._path, project).partition("/")[0] in COPIED_FOLDERS
            if is_static and not generator.has_in_output(self._path):
                return False
            packages = packages_in(project).keys()
            if packages and generator.plug_ins and packages.isdisjoint(generator.plug_ins):
                return False
        return not re.search(_OTHER_TOOLS_CREDIT, ends_of(self._path))

    def advice(self, topic: Topic) -> str | None:
        """A whole remedy for faults of this topic, to be printed in place of the general one."""
        is_in_sitemap = topic not in _MENDED_IN_PAGES
        if not self._generator or (is_in_sitemap and not self._is_generated):
            return None
        generator, project = self._generator, self._generator.project
        files = {role: project and find(project, names) for role, names in generator.files.items()}
        places = {role: f" in {relative_name(p, '.')}" if p else "" for role, p in files.items()}
        needs_refresh = generator.then and is_in_sitemap and topic is not Topic.LEADING_TEXT
        then = f"; then {generator.then}" if needs_refresh else ""
        for remedy in (each for each in generator.advice if each.topic == topic):
            path = remedy.file and files[remedy.file]
            has_file = not remedy.file or (path and re.search(remedy.holds, ends_of(path)))
            sign = generator.signs[remedy.shows] if remedy.shows else ""
            if has_file and re.search(sign, self._signs.markup):
                return f"in {remedy.generator}, {remedy.text.format_map(places)}{then}"
        return None
