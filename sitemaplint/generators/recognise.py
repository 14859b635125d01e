"""Recognises a site's generator by its signs in the pages, the sitemaps and the project."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from sitemaplint.model.report import SiteSummary
from sitemaplint.paths import both_ends, folders_up, is_on_disk
from sitemaplint.urls.origin import origin_of

_TABLE = Path(__file__).with_name("table.toml")  # which explains the fields
_CONFIG_BYTES = 2**16
_SITEMAPS_READ = 5
_DEEPEST = 5  # folders between a project and its sitemap, as in docs/_build/html/de/
_GENERATOR_TAG = r"""(?i)<meta\s[^<>]*name=["']?generator\b"""
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class Remedy(NamedTuple):
    generator: str
    topic: str
    text: str
    file: str | None = None
    holds: str = ""
    shows: str | None = None


class Generator(NamedTuple):
    name: str
    family: str  # the entry that this is `like`, or else its own name
    advice: Sequence[Remedy] = ()
    files: Mapping[str, Sequence[str]] = {}
    signs: Mapping[str, str] = {}
    pages: str | None = None
    sitemap: str | None = None
    always: str = ""
    marker: str = ""
    output: Sequence[str] = ()
    plug_ins: Sequence[str] = ()
    unless: Sequence[str] = ()
    is_cms: bool = False
    then: str | None = None
    project: str | None = None  # not in the table: the folder in which we found it set up

    def has_in_output(self, path: str) -> bool:
        """Whether the path lies in the folder that the generator builds into."""
        outputs = (os.path.join(self.project, output) for output in self.output if self.project)
        return any(os.path.normpath(output) in folders_up(path) for output in outputs)


@cache
def generators() -> dict[str, Generator]:
    """The table's entries by name. Variants come first, since they are the better match."""
    table: dict[str, Generator] = {}
    for name, row in tomllib.loads(_TABLE.read_text("utf-8")).items():
        base = table[row.pop("like")] if "like" in row else Generator(name, family=name)
        row["advice"] = [*(Remedy(name, **each) for each in row.get("advice", ())), *base.advice]
        row["files"] = {**base.files, **row.get("files", {})}
        table[name] = base._replace(name=name, pages=None, sitemap=None)._replace(**row)
    return dict(sorted(table.items(), key=lambda item: item[0] == item[1].family))


class Signs:
    """What a site's markup and its sitemaps show of their generator."""

    def __init__(self, site: SiteSummary, paths: list[str]) -> None:
        self._site, self.markup = site, site.markup or ""
        texts = map(ends_of, paths[:_SITEMAPS_READ])
        self._sitemaps = "\n".join([*map(os.path.basename, paths), *texts])
        self._families = {
            each.family
            for each in generators().values()
            if _holds(self.markup, each.pages) or (each.name == each.family and self.wrote(each))
        }

    def wrote(self, generator: Generator) -> bool:
        """Whether the sitemaps' own names or text show this generator."""
        return _holds(self._sitemaps, generator.sitemap)

    def recognise(self, path: str) -> Generator | None:
        """One sign is enough, unless another contradicts it."""
        for folder in self._project_folders(path):
            in_use = list(self._generators_in(folder))
            if fitting := self._fitting(in_use, path):
                return _first_if_one_family(fitting)
            if in_use and is_on_disk(path):  # a server need not belong to the project we run in
                return None
        shown = list(filter(self._is_shown, generators().values()))
        found = _first_if_one_family(shown)
        if not (found and is_on_disk(path)):
            return found
        is_export = found.is_cms and self._site.folder  # which another tool has made
        return found if self._may_be_by(found) and not is_export else None

    def _project_folders(self, path: str) -> list[str]:
        if is_on_disk(path):
            return folders_above(self._site.folder or path)
        host = origin_of(self._site.preview or self._site.name).host
        return [os.getcwd()] if host in _LOOPBACK else []

    def _generators_in(self, folder: str) -> Iterable[Generator]:
        for each in generators().values():
            config = find(folder, each.files.get("config", ()))
            text = config and f"{os.path.basename(config)}\n{ends_of(config, _CONFIG_BYTES)}"
            is_set_up = text and re.search(each.marker, text)
            if is_set_up and (self.wrote(each) or not find(folder, each.unless)):
                yield each._replace(project=folder)

    def _fitting(self, in_use: list[Generator], path: str) -> list[Generator]:
        """Those of a project's generators that can have made this sitemap's site."""
        built = [each for each in in_use if each.has_in_output(path)]
        if self._families or _holds(self.markup, _GENERATOR_TAG):
            shown = [each for each in in_use if each.family in self._families]
            return [each for each in shown if each in built] or shown
        if is_on_disk(path):
            return built
        # A served page would have shown any generator that leaves a sign in it.
        return [each for each in in_use if not (self.markup and generators()[each.family].pages)]

    def _is_shown(self, generator: Generator) -> bool:
        if generator.name == generator.family or self.wrote(generator):
            return generator.family in self._families
        return _holds(self.markup, generator.pages) and self._may_be_by(generator)

    def _may_be_by(self, generator: Generator) -> bool:
        return self.wrote(generator) or bool(re.search(generator.always, self._sitemaps))


def _holds(text: str, pattern: str | None) -> bool:
    return bool(pattern and re.search(pattern, text))


def _first_if_one_family(candidates: list[Generator]) -> Generator | None:
    return candidates[0] if len({each.family for each in candidates}) == 1 else None


def folders_above(path: str) -> list[str]:
    """The folders that hold this path, nearest first, as far as the root of its repository."""
    folders = folders_up(path)[: _DEEPEST + 1]
    roots = (at for at, folder in enumerate(folders) if os.path.exists(f"{folder}/.git"))
    return folders[1 : next(roots, _DEEPEST) + 1]


def find(folder: str, patterns: Iterable[str]) -> str | None:
    """The file named by the first pattern that matches, or None if that one names several."""
    for pattern in patterns:
        if names := glob(pattern, root_dir=folder):
            return os.path.join(folder, names[0]) if len(names) == 1 else None
    return None


def ends_of(path: str, size: int = 2048) -> str:
    """The start and the end of a file's text. It is empty for a pipe or an unreadable file."""
    try:
        return both_ends(path, size).decode(errors="replace") if os.path.isfile(path) else ""
    except OSError:
        return ""
