"""Reads table.toml, which explains the fields."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sitemaplint.paths import folders_up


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
    for name, row in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        base = table[row.pop("like")] if "like" in row else Generator(name, family=name)
        row["advice"] = [*(Remedy(name, **each) for each in row.get("advice", ())), *base.advice]
        row["files"] = {**base.files, **row.get("files", {})}
        table[name] = base._replace(name=name, pages=None, sitemap=None)._replace(**row)
    return dict(sorted(table.items(), key=lambda item: item[0] == item[1].family))
