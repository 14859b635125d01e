"""A rule, and its documentation."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sitemaplint.model.findings import Fix, Severity, Topic


class Rule(NamedTuple):
    name: str
    severity: Severity
    check: Callable[[Any], Iterable[Any]] = lambda _: ()
    """The function that finds its hits. A fault that the reader finds has none."""
    is_site_rule: bool = False
    is_fallback: bool = False
    """It runs last and is shown what the other rules found, so as not to repeat them."""
    is_fatal: bool = False
    """The file could not be checked at all, so `--select` does not hide it."""
    breaks_file: bool = False
    """The harm is to the whole file, wherever the fault stands, so no URL's ignore hides it."""
    reports_unchecked: bool = False
    """It says what was not checked, so a short report keeps it and a baseline never records it."""
    is_overlooked_if_safe: bool = False
    """Google reads past those of its faults that have a safe repair."""
    keyed_on_page: bool = False
    """Which spelling of a page is reported depends on their order, so a baseline takes any."""
    suggests_markup: bool = False
    """Its suggestions are XML to write in place of the fault, and not values."""
    topic: Topic | None = None
    """The generator setting that the fault usually goes back to."""
    remedy: str | None = None
    """What to do about a finding that has no better advice of its own."""
    needs: tuple[Any, ...] = ()
    """What a site rule asks of the run."""
    file_facts: tuple[Callable[[Any], Any], ...] = ()
    page_facts: tuple[Callable[[Any], Any], ...] = ()
    doc: str | None = None
    """Its documentation, if it has no check to carry a docstring."""

    def costs_file(self, severity: Severity, fix: Fix | None) -> bool:
        """Whether a search engine can reject the whole file for such a finding."""
        is_overlooked = self.is_overlooked_if_safe and fix is Fix.SAFE
        return self.breaks_file and severity is Severity.ERROR and not is_overlooked

    @property
    def module(self) -> str:
        return str(getattr(self.check, "__module__", ""))

    @property
    def is_built_in(self) -> bool:
        return self.module.startswith("sitemaplint.")

    @property
    def label(self) -> str:
        return f'rule "{self.name}" ({self.module})'
