"""The decorator that makes a function a rule about one file."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity, Topic
from sitemaplint.model.rule import Rule
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import Sitemap

FileCheck = Callable[[Sitemap], Iterable[Hit]]


class Review(NamedTuple):
    """What a fallback rule is given in place of the sitemap."""

    reading: Reading
    hits: list[tuple[Rule, list[Hit]]]
    """The hits of each rule that has run, whether it is selected or not."""


def rule(
    name: str,
    severity: Severity,
    *,
    topic: Topic | None = None,
    remedy: str | None = None,
    breaks_file: bool = False,
    keyed_on_page: bool = False,
) -> Callable[[FileCheck], Rule]:
    """Declares a check of one file. Its docstring is its documentation."""
    return lambda check: Rule(
        name=name,
        severity=Severity(severity),
        check=check,
        breaks_file=breaks_file,
        keyed_on_page=keyed_on_page,
        topic=topic,
        remedy=remedy,
    )
