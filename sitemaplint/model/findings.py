"""What a rule yields (a hit) and what the user is shown (a finding)."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @cached_property
    def rank(self) -> int:
        """0 for an error; larger is milder."""
        return list(Severity).index(self)


class Fix(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"


class Edit(NamedTuple):
    """Replace `text[start:end]` of a file."""

    start: int
    end: int
    text: str


Span = tuple[int, int]
"""A start and an end, as a regular expression's match gives them."""

# Stand-ins for a field, for hits that are not about one value. Such a hit has no offsets.
FILE = "#file"  # the file as a whole
ROOT = "#root"  # the root's start tag
ENTRY = "#entry"  # the start tag of entry number `row`
NO_ENTRY = -1


class Hit(NamedTuple):
    """A fault in value number `row` of the column `field`."""

    field: str
    row: int
    message: str
    start: int = 0
    """Where the fault starts in the value."""
    end: int | None = None
    """Where it ends; by default, with the value."""
    suggest: str | None = None
    """The whole value as it should be."""
    fix: Fix | None = None
    """Whether `--fix` may write `suggest`, or apply `edit`."""
    help: str | None = None
    severity: Severity | None = None
    """For a case that is milder than the rule's usual one."""
    value: str | None = None
    """What to report as the offending value, where that is not a column's."""
    edit: Edit | None = None
    """The repair, where it is more than writing `suggest`."""
    once: bool = False
    """The hit stands for the whole file, so it has no URL of its own."""


def file_hit(message: str, help: str | None = None, severity: Severity | None = None) -> Hit:
    return Hit(FILE, NO_ENTRY, message, help=help, severity=severity)


def value_hit(
    message: str, suggest: str | None = None, fix: Fix | None = None, help: str | None = None
) -> Hit:
    """A hit on a whole value, for `Column.judge` to place. Only a suggestion can be a `fix`."""
    return Hit("", 0, message, suggest=suggest, fix=fix if suggest else None, help=help)


class Topic(StrEnum):
    """The kinds of generator setting that faults usually go back to."""

    SITE_URL = "site-url"
    BASE_PATH = "base-path"
    TRAILING_SLASH = "trailing-slash"
    EXCLUSION = "exclusion"
    """Some listed pages should be left out of the sitemap."""
    LASTMOD = "lastmod"
    CANONICAL = "canonical"
    """Many pages name the same page as their canonical."""
    NOINDEX = "noindex"
    """The whole site is noindex."""
    NO_URLS = "no-urls"
    NO_SITEMAP = "no-sitemap"
    REDIRECT = "redirect"
    """A page has moved, and its old URL should redirect."""
    LEADING_TEXT = "leading-text"
    """Something stands before the XML declaration."""


class Obstacle(StrEnum):
    """Why a URL cannot be indexed."""

    INVALID = "invalid"
    BLOCKED = "blocked"
    MISSING = "missing"
    SERVER_ERROR = "server-error"
    BROKEN_REDIRECT = "broken-redirect"
    REDIRECT = "redirect"
    SOFT_404 = "soft-404"
    NOINDEX = "noindex"
    CANONICAL = "canonical"
    BROKEN_FILE = "broken-file"
    """The page may be sound, but an error costs the whole file that lists it."""
    BROKEN_ENTRY = "broken-entry"
    """The same, for an error in its `<loc>`."""


class Cause(NamedTuple):
    """One mistake behind several findings, whatever their rules and files. Equal means the same."""

    title: str
    """What is wrong, as one line that stands for all the findings."""
    effect: str | None = None
    """What comes of it."""
    topic: Topic | None = None
    remedy: str | None = None
    """What to do about it. The generator's own setting takes its place, where we know that."""
    origin: str | None = None
    """The wrong origin that it is about. What file rules find on that origin has this cause too."""


class Finding(NamedTuple):
    """A fault with its rule and position. Lines and columns count from 1, in characters."""

    rule: str
    severity: Severity
    message: str
    path: str
    line: int = 1
    column: int = 1
    end_column: int = 1
    value: str | None = None
    suggestion: str | None = None
    fix: Fix | None = None
    url: str | None = None
    help: str | None = None
    excerpt: str = ""
    """The text around the fault, which may be only a part of its line."""
    excerpt_column: int = 1
    cause: Cause | None = None
    remedy: str | None = None
    """What to do about a fault of the site, where there is no suggestion to follow."""
    obstacle: Obstacle | None = None
    """Is set where this finding is the reason why its URL cannot be indexed."""

    @property
    def fixable(self) -> bool:
        """Whether `--fix` alone repairs it."""
        return self.fix is Fix.SAFE

    @property
    def is_about_its_url(self) -> bool:
        """As opposed to a date, an image or another value in that URL's entry."""
        return self.url is not None and self.value == self.url


def grouped(items: Iterable[T], by: Callable[[T], Any]) -> dict[Any, list[T]]:
    """In order of first appearance."""
    groups: dict[Any, list[T]] = {}
    for key, run in groupby(items, by):
        groups.setdefault(key, []).extend(run)
    return groups


def is_most(count: int, total: int) -> bool:
    """Whether a count is more than half of the total, and enough to make a pattern."""
    return count >= 3 and count > total / 2


class Place(NamedTuple):
    """A line in a file that is no sitemap, such as a host's configuration."""

    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"
