"""Turns one answer into a visit of at most one hop. This may run in another process."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from sitemaplint.model.limits import MAX_PAGE_BYTES
from sitemaplint.model.visit import Page, Unchecked, Visit, Why
from sitemaplint.site.files import gathered
from sitemaplint.site.pages import changes, content, directives
from sitemaplint.site.pages.document import Document
from sitemaplint.site.servers.server import TEMPLATE, Answer
from sitemaplint.urls.identity import request_key

_SMALL_BODY = 1500  # a longer one is not empty, so it is not worth parsing
_MARKUP_KEPT = 2**15


class Likeness(NamedTuple):
    """Equal for two answers that are the same page, whatever URL and tokens they repeat."""

    title: str
    text: str
    canonical: str | None


class Wanted(NamedTuple):
    """What is to be taken from each page, beyond what every run needs."""

    facts: tuple[Callable[[Document], Any], ...] = ()
    links: bool = False
    fingerprints: bool = False
    dates: bool = True
    in_full: frozenset[str] = frozenset()
    """The URLs that are parsed whatever their size, and always give links and a fingerprint."""
    made_up: tuple[Likeness, ...] = ()
    """What made-up URLs were answered with."""


class PageResult(NamedTuple):
    visit: Visit
    links: tuple[str, ...] = ()
    likeness: Likeness | None = None
    markup: str | None = None
    """The start of a page that was read in full."""


def read_page(visit: Visit, answer: Answer, wanted: Wanted) -> PageResult:
    """Adds to a successful visit what the headers and the HTML say."""
    is_html = "html" in (answer.content_type or "html")
    try:
        document = Document(answer, _body(answer) if is_html else b"")
    except OSError as error:
        reason = f"its file cannot be read ({error.strerror})"
        return PageResult(visit._replace(unchecked=Unchecked(Why.REFUSED, reason)))
    if answer.file and document.body.startswith((b"---\n", b"---\r")):
        return PageResult(visit._replace(unchecked=TEMPLATE))
    digest = directives.next_js_digest(document)
    links = (header for header in answer.headers if header.name == "link")
    page = Page(
        noindex=tuple(directives.noindex_of(document, answer.headers)),
        canonicals=directives.canonicals_of(document),
        canonical_header=next((h for h in links if any(directives.link_canonicals(h.value))), None),
        says_not_found=bool(digest and not digest["target"])
        or content.says_not_found(answer.url, document.title),
        is_catch_all=answer.is_fallback,
        has_fatal_error=content.ends_in_fatal_error(document),
        is_document=content.is_whole_page(document),
        title=document.title,
        modified=changes.modified_day(document) if wanted.dates else None,
        facts=gathered(wanted.facts, document) if wanted.facts else None,
    )
    if hop := directives.redirect_of(document, answer.status, digest):
        return PageResult(visit._replace(hops=(hop._replace(page=page),)))
    if not is_html:
        return PageResult(visit._replace(page=page))
    return _read_body(visit, page, document, wanted)


def _read_body(visit: Visit, page: Page, document: Document, wanted: Wanted) -> PageResult:
    """The body is parsed only where something is wanted of it, or where it may be no real page."""
    in_full, likeness = visit.url in wanted.in_full, None
    is_small = len(document.body) - document.body_start <= _SMALL_BODY
    is_compared = in_full or any(document.title == other.title for other in wanted.made_up)
    if is_small or is_compared or page.is_catch_all:
        page, text = content.with_content(page, document)
        if is_small and content.says_not_found(document.url, text):
            page = page._replace(says_not_found=True)
        if is_compared:
            others = (u for u in page.canonicals if request_key(u) != request_key(document.url))
            likeness = Likeness(document.title, text, canonical=next(others, None))
            page = page._replace(is_catch_all=page.is_catch_all or likeness in wanted.made_up)
    if (in_full or wanted.fingerprints) and not page.is_shell:
        page = page._replace(fingerprint=_fingerprint(document))
    links = _links(document) if in_full or wanted.links else ()
    markup = document.body[:_MARKUP_KEPT].decode(errors="replace") if in_full else None
    return PageResult(visit._replace(page=page), links, likeness, markup)


def _body(answer: Answer) -> bytes:
    if answer.file is None:
        return answer.body[:MAX_PAGE_BYTES]
    with open(answer.file, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size  # a larger request allocates all of it
        return file.read(min(size, MAX_PAGE_BYTES))


def _fingerprint(document: Document) -> str | None:
    """The page's fingerprint, or None if it has no text but what a script will replace."""
    text = changes.main_text(document)
    is_placeholder = len(text) <= content.MOST_SHELL_TEXT and (
        not text or "loading" in text.lower() or content.with_content(Page(), document)[0].is_shell
    )
    return None if is_placeholder else changes.fingerprint(document.title, text)


def _links(document: Document) -> tuple[str, ...]:
    """The links that a crawler follows, apart from those with a query."""
    nofollow = 'meta[name="robots" i]:is([content*="nofollow" i], [content="none" i])'
    in_header = any("nofollow" in value.lower() for value in document.header("x-robots-tag"))
    if in_header or document.head.css_first(nofollow):
        return ()
    anchors = document.tree.css('a[href]:not([rel~="nofollow" i])')
    written = {(anchor.attributes["href"] or "").partition("#")[0] for anchor in anchors}
    return tuple(document.resolve(href) for href in sorted(written) if href and "?" not in href)
