"""What a host does with each spelling of a page's URL."""

from typing import NamedTuple

# A spelling is served, is dead, or is redirected to the one with this ending.
OK, DEAD, TO_BARE, TO_SLASH = "ok", "dead", "", "/"


class Spellings(NamedTuple):
    file: tuple[str, str, str]
    """The answers to `/a`, `/a/` and `/a.html`, where the page is `a.html`."""
    folder: tuple[str, str, str]
    """The answers to `/a`, `/a/` and `/a/index.html`, where the page is `a/index.html`."""


AS_ON_SOME_HOST = Spellings(file=(OK, DEAD, OK), folder=(OK, OK, OK))
AS_ON_DISK = Spellings(file=(DEAD, DEAD, OK), folder=(TO_SLASH, OK, OK))
ALL_SERVED = Spellings(file=(OK, OK, OK), folder=(OK, OK, OK))
FULL_NAME_ONLY = Spellings(file=(DEAD, DEAD, OK), folder=(DEAD, DEAD, OK))
WITH_SLASH = Spellings(file=(TO_SLASH, OK, TO_SLASH), folder=(TO_SLASH, OK, TO_SLASH))
WITHOUT_SLASH = Spellings(file=(OK, TO_BARE, TO_BARE), folder=(OK, TO_BARE, TO_BARE))
GITHUB_PAGES = Spellings(file=(OK, DEAD, OK), folder=(TO_SLASH, OK, OK))
NETLIFY = Spellings(file=(OK, TO_BARE, OK), folder=(TO_SLASH, OK, OK))
CLOUDFLARE = Spellings(file=(OK, TO_BARE, TO_BARE), folder=(TO_SLASH, OK, TO_SLASH))
FIREBASE_CLEAN_URLS = Spellings(file=(OK, DEAD, TO_BARE), folder=(OK, OK, TO_BARE))
FIREBASE_NO_SLASH = Spellings(file=(DEAD, DEAD, OK), folder=(OK, TO_BARE, OK))
