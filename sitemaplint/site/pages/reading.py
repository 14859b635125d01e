"""Turns one answer into a visit of at most one hop. This may run in another process."""

import os

from sitemaplint.model.limits import MAX_PAGE_BYTES
from sitemaplint.model.visit import Page, Unchecked, Visit, Why, http_hop
from sitemaplint.site.files import gathered
from sitemaplint.site.pages import changes, content, directives
from sitemaplint.site.pages.document import Document
from sitemaplint.site.servers.server import TEMPLATE, Answer, Request, Want, Wanted
from sitemaplint.site.survey import looks_like_html
from sitemaplint.urls.identity import request_key

_SMALL_BODY = 1500  # a longer one is not empty, so it is not worth parsing
_MARKUP_KEPT = 2**15


def step_of(wanted: Wanted, reply: tuple[Request, Answer]) -> Visit:
    """What one answer says, as a visit of one hop at most."""
    request, answer = reply
    location = None if answer.unchecked else answer.location
    visit = Visit(
        url=request.url,
        status=answer.status,
        hops=(http_hop(location, answer.status, answer.place),) if location else (),
        content_type=answer.content_type,
        unchecked=answer.unchecked,
        place=answer.place,
        is_doubtful=answer.is_doubtful,
        is_private=answer.is_private,
        file=answer.file,
    )
    if request.want.is_file:
        return visit._replace(body=answer.body, page=Page(is_catch_all=answer.is_fallback))
    if request.want is Want.MEDIA:
        return _as_medium(visit, answer)
    return read_page(visit, answer, wanted, in_full=request.in_full) if visit.is_alive else visit


def _as_medium(visit: Visit, answer: Answer) -> Visit:
    """The visit of an image or a video, of which only the first bytes were read."""
    noindex = tuple(directives.noindex_in_headers(answer.headers))
    content_type = answer.content_type
    if looks_like_html(answer.body) and "svg" not in content_type:
        content_type = "text/html"
    elif answer.body and "html" in content_type:
        content_type = ""
    page = Page(noindex=noindex, is_catch_all=answer.is_fallback, is_document=False)
    return visit._replace(content_type=content_type, page=page)


def read_page(visit: Visit, answer: Answer, wanted: Wanted, *, in_full: bool = False) -> Visit:
    """Adds to a successful visit what the headers and the HTML say."""
    is_html = "html" in (answer.content_type or "html")
    try:
        document = Document(answer, _body(answer) if is_html else b"")
    except OSError as error:
        reason = f"its file cannot be read ({error.strerror})"
        return visit._replace(unchecked=Unchecked(Why.REFUSED, reason))
    if answer.file and document.body.startswith((b"---\n", b"---\r")):
        return visit._replace(unchecked=TEMPLATE)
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
        is_fingerprinted=in_full or wanted.fingerprints,
    )
    if hop := directives.redirect_of(document, answer.status, digest):
        return visit._replace(hops=(hop._replace(page=page),))
    return visit._replace(page=_with_body(page, document, wanted, in_full) if is_html else page)


def _with_body(page: Page, document: Document, wanted: Wanted, in_full: bool) -> Page:
    """The body is parsed only where something is wanted of it, or where it may be no real page."""
    is_small = len(document.body) - document.body_start <= _SMALL_BODY
    made_up = [other.likeness for other in wanted.made_up if other.title == page.title]
    if is_small or in_full or made_up or page.is_catch_all:
        page, text = content.with_content(page, document)
        others = (url for url in page.canonicals if request_key(url) != request_key(document.url))
        likeness = (text, next(others, None)) if in_full or made_up else None
        says_not_found = is_small and content.says_not_found(document.url, text)
        page = page._replace(
            says_not_found=page.says_not_found or says_not_found,
            is_catch_all=page.is_catch_all or likeness in made_up,
            likeness=likeness if in_full else None,
            markup=document.body[:_MARKUP_KEPT].decode(errors="replace") if in_full else None,
        )
    if page.is_fingerprinted and not page.is_shell:
        page = page._replace(fingerprint=_fingerprint(document))
    return page._replace(links=_links(document)) if in_full or wanted.links else page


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
