"""A page's HTML, as rules see it. Only as much of it is parsed as is asked about."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from sitemaplint.site.servers.server import Answer
from sitemaplint.urls.identity import resolved

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_BODY_START = re.compile(rb"(?i)<body[\s>]")
_META = re.compile(rb"<[mM][eE][tT][aA]\s[^>]{0,4096}")  # twice as fast as with (?i)
_META_FOR_CRAWLERS = re.compile(rb"(?i)noindex|none|unavailable_after|refresh")
_STREAMED_TAGS = (b"<title>", b'<link rel="canonical"', b'<link rel="alternate"')
_MAX_TAGS, _MAX_OPEN_TAGS = 50_000, 10_000  # the parser is quadratic in nesting
_LONGEST_TAG = 4096


class Document:
    def __init__(self, answer: Answer, body: bytes) -> None:
        self.url, self._answer = answer.url, answer
        self.body = body
        """The markup, as far as a crawler reads it. It is empty if the answer is not HTML."""
        found = _BODY_START.search(body)
        is_tag = found and open_script_or_comment(body, found.start()) < 0
        self.body_start = found.start() if found and is_tag else len(body)
        self.is_next_js = body.find(b"/_next/", 0, self.body_start) >= 0
        self.metadata = body[: self._end_of_metadata()]
        """The markup of the head, and of any metadata that stands after it."""
        self.head = self.parse(self.metadata)
        """A selectolax tree of `metadata`."""
        self._lower_metadata = self.metadata.lower()
        title = self.head.css_first("title:not(svg title)")
        self.title = " ".join(title.text().split()) if title else ""

    def may_mention(self, *words: bytes) -> bool:
        """Whether `head` may hold any of these lower-case words. It costs far less than a query."""
        return max(map(self._lower_metadata.rfind, (*words, b"\0"))) >= 0  # UTF-16 may hold any

    def head_links(self, selector: str) -> list["LexborNode"]:
        """The matching `<link>`s that Google reads: none after an element such as `<img>` has ended
        the head, unless Next.js streamed them."""
        return self.head.css(selector if self.is_next_js else f"head > {selector}")

    def header(self, name: str) -> list[str]:
        """Every value of an HTTP header."""
        name = name.lower()
        return [header.value for header in self._answer.headers if header.name == name]

    @cached_property
    def tree(self) -> "LexborHTMLParser":
        """A selectolax tree of the whole page, which costs ten times as much as `head`."""
        return self.parse(self.body)

    def resolve(self, href: str | None) -> str:
        """The full URL that a link in the page leads to."""
        if href and href.startswith(("https://", "http://")):
            return resolved(self.url, href)
        base = self.head.css_first("base[href]")
        return resolved(resolved(self.url, base.attributes["href"]) if base else self.url, href)

    def parse(self, markup: bytes) -> "LexborHTMLParser":
        """A new tree, which the caller may change. `<noscript>` holds text, as for Googlebot."""
        from selectolax.lexbor import LexborHTMLParser  # late, since this class is public

        if len(markup) > 3 * _MAX_OPEN_TAGS and (tags := markup.count(b"<")) > _MAX_OPEN_TAGS:
            is_closed = tags - 2 * markup.count(b"</") < _MAX_OPEN_TAGS
            limit = _MAX_TAGS if is_closed else _MAX_OPEN_TAGS
            markup = b"<".join(markup.split(b"<", limit)[:limit])
        if markup.isascii():
            return LexborHTMLParser(markup, scripting=True)
        # The parser's own decoding knows neither the header nor that iso-8859-1 is windows-1252.
        from w3lib.encoding import html_to_unicode

        _, text = html_to_unicode(f"text/html; charset={self._answer.charset or ''}", markup)
        return LexborHTMLParser(text, scripting=True)

    def _end_of_metadata(self) -> int:
        """Where the metadata ends. Crawlers obey it in the body too, where Next.js streams it."""
        body, end = self.body, self.body_start
        for meta in _META.finditer(body, end):
            if _META_FOR_CRAWLERS.search(meta[0]):
                end = meta.end() + 1
        if self.is_next_js and body.find(b"<title", 0, self.body_start) < 0:
            end = max(end, max(map(body.rfind, _STREAMED_TAGS)) + _LONGEST_TAG)
        return end


def open_script_or_comment(markup: bytes, position: int) -> int:
    """Where the comment or script starts that holds a position, or -1 if there is none."""
    for opening, closing in ((b"<!--", b"-->"), (b"<script", b"</script")):
        start = markup.rfind(opening, 0, position)
        if start >= 0 and markup.find(closing, start, position) < 0:
            return start
    return -1
