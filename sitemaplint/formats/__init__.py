"""The report formats. They print a report's problems, and judge nothing themselves."""

from importlib import import_module
from typing import NamedTuple

from sitemaplint.model.report import Report

FOR_A_TERMINAL = ("concise", "text")
_WITHOUT_STYLE = ("csv", "github", "gitlab", "html", "json", "junit", "markdown", "sarif")
FORMATS = sorted(FOR_A_TERMINAL + _WITHOUT_STYLE)
_SHARED_MODULES = {"concise": "terminal", "markdown": "github", "text": "terminal"}


class Style(NamedTuple):
    colour: bool = False
    show_all: bool = False
    width: int = 110
    """Of a line with an excerpt, which must not wrap or its carets would point elsewhere."""
    quiet: bool = False
    """The findings and nothing else."""
    selected: frozenset[str] = frozenset()
    """The rules that were asked for, whose notes are shown in full."""


def render(name: str, report: Report, style: Style) -> str:
    """Calls `render_NAME` in the format's module. A run imports only those that it prints."""
    module = import_module(f"{__name__}.{_SHARED_MODULES.get(name, name)}")
    renderer = getattr(module, f"render_{name}")
    return str(renderer(report, style) if name in FOR_A_TERMINAL else renderer(report))
