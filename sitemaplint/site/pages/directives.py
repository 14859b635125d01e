"""What a page tells crawlers, in its headers and its HTML: noindex, canonical and redirect."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from sitemaplint.model.visit import Header, Hop, Noindex
from sitemaplint.site.pages.document import Document
from sitemaplint.urls.identity import request_key

ALL_CRAWLERS = "robots"
_ROBOTS_META = (
    'meta[name]:is([content*="noindex" i], [content*="none" i], [content*="unavailable_after" i])'
)
_TAKE_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_EXPIRY = r"unavailable_after\s*+:\s*+((?:[a-z]{3,9},\s*+)?[^,]*)"

# With one of these attributes, a link speaks of another resource or another version of this one.
_OF_ANOTHER_PAGE = ("anchor", "hreflang", "lang", "media", "type")
_CANONICAL = 'link[rel~="canonical" i][href]:not([hreflang], [lang], [media], [type])'
_QUOTED = r'"(?:[^"\\]|\\.)*+"?'

_REFRESH_META = 'meta[http-equiv="refresh" i]'
# WHATWG's "shared declarative refresh steps": a delay, then perhaps "url=", then the target.
_REFRESH = r"""(?ais)\s*+(\d++|(?=\.))[\d.]*+(?=[;,\s])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(['"]?)(.*)"""
_NAVIGATION = r"location(?:\.href)?\s*=(?!=)|location\.(?:replace|assign)\s*\("

# Where Next.js cannot set a status, as in an export, it leaves the outcome to a script.
_NEXT_JS_SIGNS = (b'<html id="__next_error__"', b'data-dgst="NEXT_', b'","NEXT_')
_NEXT_JS_DIGEST = (
    rb'\\"digest\\":\\"NEXT_(?:REDIRECT;\w+;(?P<target>[^"]{1,2048}?);(?P<status>30[378]);'
    rb"|NOT_FOUND|HTTP_ERROR_FALLBACK;404)"
)


def noindex_of(document: Document, headers: Iterable[Header]) -> Iterator[Noindex]:
    yield from noindex_in_headers(headers)
    if document.may_mention(b"noindex", b"none", b"unavailable_after"):
        for meta in document.head.css(_ROBOTS_META):
            crawler = (meta.attributes["name"] or "").strip().lower()
            yield from _noindex(crawler, meta.attributes["content"] or "")


def noindex_in_headers(headers: Iterable[Header]) -> Iterator[Noindex]:
    for header in headers:
        if header.name == "x-robots-tag":
            yield from _header_noindex(header)


def _header_noindex(header: Header) -> Iterator[Noindex]:
    """Reads `X-Robots-Tag`, in which `bingbot: nofollow, noindex` speaks to one crawler only."""
    crawler = ALL_CRAWLERS
    by_crawler: dict[str, list[str]] = {}
    for directive in header.value.lower().split(","):
        name, colon, rest = (part.strip() for part in directive.partition(":"))
        if colon and name not in _TAKE_A_VALUE and " " not in name:
            crawler, directive = (ALL_CRAWLERS if name == "*" else name), rest
        by_crawler.setdefault(crawler, []).append(directive)
    for crawler, directives in by_crawler.items():
        for noindex in _noindex(crawler, ",".join(directives)):
            yield noindex._replace(is_header=True, place=header.place)


def _noindex(crawler: str, directives: str) -> Iterator[Noindex]:
    directives = directives.lower()
    # In "max-image-preview: none", the word is only a value.
    words = re.split(r"[\s,;]+", re.sub(r":[\s,;]+none", ":none", directives))
    if "noindex" in words or "none" in words:
        yield Noindex(crawler)
    elif (expiry := re.search(_EXPIRY, directives)) and (since := _expiry_date(expiry[1])):
        yield Noindex(crawler, since=since)


def _expiry_date(text: str) -> datetime | None:
    """Reads RFC 822, RFC 850 and ISO 8601 as Google does, which ignores any other date."""
    from email.utils import parsedate_to_datetime

    text = text.strip().upper()
    for parse, spelling in (
        (datetime.fromisoformat, text),
        (parsedate_to_datetime, text),
        (parsedate_to_datetime, f"{text} 00:00:00"),
    ):
        with suppress(ValueError, OverflowError):
            moment: datetime = parse(spelling)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def canonicals_of(document: Document) -> tuple[str, ...]:
    links = document.head_links(_CANONICAL) if document.may_mention(b"canonical") else ()
    written = [link.attributes["href"] for link in links]
    for value in document.header("link"):
        written += link_canonicals(value)
    return tuple(dict.fromkeys(map(document.resolve, written)))


def link_canonicals(value: str) -> Iterator[str]:
    """Reads `Link: <...>; rel="canonical"` by RFC 8288, in which the first of a name counts."""
    for target, rest in re.findall(rf'<([^<>]*+)>((?:{_QUOTED}|[^",<])*+)', value):
        pairs = re.findall(rf";\s*+([^\s=;]++)\s*+=\s*+({_QUOTED}|[^;]*+)", rest.lower())
        parameters = dict(reversed(pairs))
        relations = parameters.get("rel", "").strip('"').split()
        if "canonical" in relations and parameters.keys().isdisjoint(_OF_ANOTHER_PAGE):
            yield target


def next_js_digest(document: Document) -> re.Match[bytes] | None:
    """The trace of a call to `redirect()`, or of one to `notFound()` if it has no target."""
    body = document.body
    if document.is_next_js and b"NEXT_" in body and any(map(body.__contains__, _NEXT_JS_SIGNS)):
        return re.search(_NEXT_JS_DIGEST, body)
    return None


def redirect_of(document: Document, status: int, digest: re.Match[bytes] | None) -> Hop | None:
    """The redirect that a successful answer makes. A refresh is permanent if it has no delay."""
    if digest and digest["target"]:
        target = document.resolve(digest["target"].decode(errors="replace").replace("\\u0026", "&"))
        return Hop(target, status, "by script, in Next.js", is_permanent=digest["status"] == b"308")
    for content, means, needs_script in _refreshes(document):
        if not (refresh := re.match(_REFRESH, content)):
            continue
        delay, quote, rest = refresh.groups()
        reference = (rest.partition(quote)[0] if quote else rest).strip()
        target = document.resolve(reference)
        is_elsewhere = reference and request_key(target) != request_key(document.url)
        if not is_elsewhere or reference.lower().startswith("javascript:"):
            continue
        if not needs_script or _script_leads_to(document, (reference, target)):
            return Hop(target, status, means, is_permanent=not delay.strip("0"))
    return None


def _refreshes(document: Document) -> Iterator[tuple[str, str, bool]]:
    """Each one's content, its name, and whether it counts only if a script does the same."""
    for value in document.header("refresh"):
        yield value, "Refresh header", False
    if document.may_mention(b"refresh"):
        for meta in document.head.css(_REFRESH_META):
            yield meta.attributes.get("content") or "", "meta refresh", False
        in_noscript = "".join(node.text() for node in document.head.css("noscript"))
        if meta_inside := document.parse(in_noscript.encode()).css_first(_REFRESH_META):
            yield meta_inside.attributes.get("content") or "", "by script", True


def _script_leads_to(document: Document, spellings: tuple[str, str]) -> bool:
    code = "\n".join(script.text() for script in document.tree.css("script")).replace("\\/", "/")
    target = "|".join(re.escape(spelling.partition("#")[0]) for spelling in spellings)
    return bool(re.search(_NAVIGATION, code) and re.search(rf"""["'`](?:{target})["'`#$]""", code))
