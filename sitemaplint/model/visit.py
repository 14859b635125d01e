"""What came of asking for a URL."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from enum import Enum, auto
from typing import Any, NamedTuple

from sitemaplint.model.findings import Place

Progress = Callable[[str, int, int], None]
"""Is told what is being counted, how many are done, and how many there are."""


class Why(Enum):
    REFUSED = auto()
    """The server turned us away, or did not answer."""
    GUARDED = auto()
    """We would not ask."""
    DYNAMIC = auto()
    """A server or a script decides, and we run neither."""
    SKIPPED = auto()
    """It is not this server's, or the run stopped short of it."""


class Unchecked(NamedTuple):
    why: Why
    reason: str


class Header(NamedTuple):
    name: str
    """In lower case."""
    value: str
    place: Place | None = None
    """The line of a host's file that sets it."""


class Noindex(NamedTuple):
    crawler: str
    """In lower case; "robots" speaks to all."""
    is_header: bool = False
    place: Place | None = None
    since: datetime | None = None
    """The date of an `unavailable_after`."""


class Page(NamedTuple):
    """What a reply's headers and HTML tell a crawler."""

    noindex: tuple[Noindex, ...] = ()
    canonicals: tuple[str, ...] = ()
    canonical_header: Header | None = None
    """The `Link` header that gives one of them."""
    says_not_found: bool = False
    is_empty: bool = False
    """It has no text, media or script."""
    is_shell: bool = False
    """It is empty until a script fills it."""
    is_app: bool = False
    """A script takes it over, and may show something else."""
    is_catch_all: bool = False
    """A made-up URL gets the same."""
    has_fatal_error: bool = False
    """It ends in the fatal error of PHP or WordPress."""
    is_document: bool = True
    """It is a whole HTML page, and not a feed, a download or a fragment for other pages."""
    title: str = ""
    fingerprint: str | None = None
    """A hash of its title and main text. It is worked out only where it is needed."""
    modified: date | None = None
    """The day on which it says that it last changed."""
    facts: Mapping[Callable[[Any], Any], Any] | None = None
    """What rules have asked to know of it."""
    is_fingerprinted: bool = False
    """Its fingerprint was asked for, so it has no text of its own if it has none."""
    links: tuple[str, ...] = ()
    """The links that a crawler follows. These and the rest are kept of a page read in full."""
    likeness: tuple[str, str | None] | None = None
    """Its text without tokens, and its canonical: with the title, the same for the same page."""
    markup: str | None = None
    """The start of its HTML."""


class Hop(NamedTuple):
    """One redirect."""

    target: str
    status: int
    means: str
    """Such as "HTTP 301" or "meta refresh"."""
    is_permanent: bool
    place: Place | None = None
    """The host's rule that makes it."""
    page: Page = Page()
    """The page that holds it, if it is a refresh."""


def http_hop(target: str, status: int, place: Place | None) -> Hop:
    return Hop(
        target=target,
        status=status,
        means=f"HTTP {status}",
        is_permanent=status in (301, 308),
        place=place,
    )


class Visit(NamedTuple):
    """A URL, followed to its end. All but `url` and `hops` describe that end."""

    url: str
    status: int = 0
    """0 if there was no answer."""
    hops: tuple[Hop, ...] = ()
    page: Page = Page()
    content_type: str = ""
    unchecked: Unchecked | None = None
    """Why we cannot tell what a crawler gets."""
    is_endless: bool = False
    """The redirects loop, or are more than a crawler follows."""
    place: Place | None = None
    """The host's rule that decided."""
    is_doubtful: bool = False
    """It is dead only by the defaults of a host that we inferred."""
    is_private: bool = False
    """The answer came from the user's own network."""
    is_resumed: bool = False
    """It was not requested, since `--resume` says that it can be indexed."""
    file: str | None = None
    """The file on disk that answers."""
    body: bytes = b""
    """Kept only for sitemaps and robots.txt."""

    @property
    def final_url(self) -> str:
        return self.hops[-1].target if self.hops else self.url

    @property
    def is_alive(self) -> bool:
        return 200 <= self.status < 300 and self.status != 204 and not self.unchecked

    @property
    def is_dead(self) -> bool:
        return not (self.unchecked or self.is_alive)

    @property
    def is_guarded(self) -> bool:
        return self.unchecked is not None and self.unchecked.why is Why.GUARDED
