"""The decorator that makes a function a rule about a site."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any

from sitemaplint.model.findings import Severity, Topic
from sitemaplint.model.rule import Rule
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.site.files import SiteHit
from sitemaplint.site.pages.document import Document
from sitemaplint.site.site import Site


class Need(Enum):
    """What a run must have for a rule to apply."""

    PAGES = auto()
    """A folder, or `--check-urls`."""
    ROBOTS = auto()
    SERVER = auto()
    """A folder or a served site, as opposed to files on their own."""
    PREVIEW = auto()
    PREVIOUS = auto()
    SEVERAL_FILES = auto()


def site_rule(
    name: str,
    severity: Severity,
    *needs: Need,
    file_facts: Iterable[Callable[[Sitemap], Any]] = (),
    page_facts: Iterable[Callable[[Document], Any]] = (),
    topic: Topic | None = None,
    remedy: str | None = None,
    reports_unchecked: bool = False,
) -> Callable[[Callable[[Site], Iterable[SiteHit]]], Rule]:
    """Declares a check across the files and pages of a site. Its docstring is its documentation.

    Files and pages are freed once they are read, so a rule names the functions that take from
    each what it wants to know.
    """
    return lambda check: Rule(
        name=name,
        severity=Severity(severity),
        check=check,
        is_site_rule=True,
        topic=topic,
        remedy=remedy,
        reports_unchecked=reports_unchecked,
        needs=needs,
        file_facts=tuple(file_facts),
        page_facts=tuple(page_facts),
    )
