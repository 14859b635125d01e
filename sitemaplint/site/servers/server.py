"""The one way to ask for a URL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from sitemaplint.model.findings import Place
from sitemaplint.model.visit import Header, Page, Unchecked, Why

MADE_UP_NAME = "sitemaplint-made-this-up"
TEMPLATE = Unchecked(Why.DYNAMIC, "its file has front matter, so it has yet to be built")
BOT_WALL = Unchecked(Why.REFUSED, "the site put up a bot wall")
TIMED_OUT = Unchecked(Why.REFUSED, "the request timed out")


class Want(Enum):
    """What a URL is expected to be, which decides how much of it is read."""

    SITEMAP = auto()
    ROBOTS = auto()
    PAGE = auto()
    MADE_UP = auto()
    """A page that should not exist, so that an error is no trouble."""
    MEDIA = auto()

    @property
    def is_file(self) -> bool:
        return self is Want.SITEMAP or self is Want.ROBOTS


class Request(NamedTuple):
    url: str
    want: Want
    may_be_private: bool = False
    """Whoever named the URL may lead us into the user's own network."""
    in_full: bool = False
    """The page is parsed whatever its size, and gives its links and its fingerprint."""


class Wanted(NamedTuple):
    """What is to be taken from each page, beyond what every run needs."""

    facts: tuple[Callable[[Any], Any], ...] = ()
    links: bool = False
    fingerprints: bool = False
    dates: bool = True
    made_up: tuple[Page, ...] = ()
    """What made-up URLs were answered with."""


class Answer(NamedTuple):
    """One reply. A redirect is not followed."""

    url: str = ""
    """What relative links start from."""
    status: int = 0
    """0 if there was no reply."""
    headers: Sequence[Header] = ()
    location: str | None = None
    content_type: str = ""
    charset: str | None = None
    body: bytes = b""
    file: str | None = None
    """In place of `body`. A host gives its path in the folder, and the folder its path on disk."""
    unchecked: Unchecked | None = None
    place: Place | None = None
    """The host's rule that decided, if one did."""
    is_fallback: bool = False
    """The file answers for every path that has none of its own, as an app's shell does."""
    is_doubtful: bool = False
    is_private: bool = False
    may_pass: bool = False
    """It is a failure that asking again may not meet."""
    retry_after: float = 0


Take = Callable[[Request, Answer], None]


class Server(ABC):
    @property
    def given_up(self) -> Mapping[str, str]:
        """Why we stopped asking each origin, as `public_url` spells it."""
        return {}

    @abstractmethod
    def get_each(self, requests: Iterable[Request], take: Take) -> None:
        """Hands each answer to `take` as it arrives, in any order."""

    def get(self, request: Request) -> Answer:
        answers: list[Answer] = []
        self.get_each([request], lambda _, answer: answers.append(answer))
        return answers[0]

    def public_url(self, url: str) -> str:
        """The URL as it is known once the site is deployed."""
        return url
