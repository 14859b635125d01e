"""Turns an HTTP reply into an answer: its body, within a limit, and whether it turns us away."""

import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from aiohttp import ClientResponse

from sitemaplint.model import limits
from sitemaplint.model.visit import Header, Unchecked, Why
from sitemaplint.site.bases import resolved
from sitemaplint.site.servers.server import BOT_WALL, Answer, Request, Want

SNIFFED_BYTES = 1024  # of an image or a video, to see that it is no page
_ERROR_PAGE_BYTES = 2**18  # read only to recognise a bot wall, and to keep the connection
_FILE_BYTES = {Want.SITEMAP: limits.MAX_BYTES + 1, Want.ROBOTS: limits.MAX_ROBOTS_BYTES}
_LEFT_PACKED = r"(?i),|x-gzip|compress"  # codings that aiohttp passes on as they are
_REFUSALS = {
    **dict.fromkeys((401, 403, 406, 407, 430, 999), "the site refused us"),
    **dict.fromkeys((408, 504, 522, 524), "the server timed out"),
    429: "the site limited our rate",
    503: "the site is unavailable or turning bots away",
}
_CHALLENGES = (
    b"<title>Just a moment...",  # Cloudflare
    b"<title>One moment, please...",  # Imunify360
    b"<title>Client Challenge<",  # Fastly
    b"captcha-delivery.com/c.js",  # DataDome
    b"/.well-known/sgcaptcha",  # SiteGround
    b"/.within.website/x/xess/",  # Anubis
)
# Imperva puts its script into real pages too, so that counts only before an empty body.
_IMPERVA = rb"_Incapsula_Resource\?(?:[CS]WUDNSAI|[^>]*+>\s*+</script>\s*+<body>\s*+</body>)"


class Unusable(Exception):
    """A reply's body cannot be used. The message says why."""


class Replies:
    def __init__(self) -> None:
        self._downloaded = 0

    async def read(self, request: Request, response: ClientResponse, is_private: bool) -> Answer:
        status, headers = response.status, response.headers
        content_type, _, parameters = headers.get("Content-Type", "").lower().partition(";")
        body = await self._body(response, request.want, "html" in (content_type or "html"))
        location = headers.get("Location") if 300 <= status < 400 else None
        # `response.charset` raises on a malformed parameter.
        charset = re.search(r'(?a)\bcharset="?([-\w]+)', parameters)
        unchecked = _refusal(response, body)
        may_pass = status in (408, 429) or 500 <= status < 600 or unchecked == BOT_WALL
        is_partial = request.want is Want.MEDIA and status in (206, 416)  # 416 is an empty file
        return Answer(
            url=request.url,
            status=200 if is_partial else status,
            headers=[Header(name.lower(), _header_text(value)) for name, value in headers.items()],
            location=None if location is None else resolved(request.url, _header_text(location)),
            content_type=content_type.strip(),
            charset=charset[1] if charset else None,
            body=body,
            unchecked=unchecked,
            is_private=is_private,
            may_pass=may_pass,
            retry_after=_seconds_to_wait(headers.get("Retry-After", "")) if may_pass else 0,
        )

    async def _body(self, response: ClientResponse, want: Want, is_html: bool) -> bytes:
        """aiohttp unpacks a compressed body only as far as it is read."""
        if response.status >= 300:  # WordPress can serve a sound sitemap with the status 404
            limit = _FILE_BYTES[want] if want is Want.SITEMAP else _ERROR_PAGE_BYTES
        elif want.is_file:
            limit = _FILE_BYTES[want]
        elif want is Want.MEDIA or not is_html:
            limit = SNIFFED_BYTES
        elif re.search(_LEFT_PACKED, response.headers.get("Content-Encoding", "")):
            raise Unusable("the reply has a compression that we did not ask for")
        else:
            limit = limits.MAX_PAGE_BYTES
        chunks, size = [], 0
        async for chunk in response.content.iter_any():
            chunks.append(chunk)
            if want.is_file:  # counted at once, since many endless replies may be under way
                self._downloaded += len(chunk)
                if self._downloaded > limits.MAX_DOWNLOAD:
                    raise Unusable(f"the run has fetched more than {limits.MAX_DOWNLOAD:,} bytes")
            if (size := size + len(chunk)) >= limit:
                break
        return b"".join(chunks)[:limit]


def _header_text(value: str) -> str:
    """A header's bytes that are not UTF-8 are escaped, as a browser does in a `Location`."""
    if value.isascii():
        return value
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:X}", value)


def _seconds_to_wait(retry_after: str) -> float:
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):  # with no zone it is GMT, as in HTTP
            return max(0, mktime_tz(date) - time.time())
        return max(0, float(int(retry_after)))
    return 0


def _refusal(response: ClientResponse, body: bytes) -> Unchecked | None:
    headers, status, start = response.headers, response.status, body[:4096]
    mitigations = (headers.get("cf-mitigated"), headers.get("x-vercel-mitigated"))
    is_marked = "challenge" in mitigations or "x-amzn-waf-action" in headers
    is_challenge = any(sign in start for sign in _CHALLENGES)
    if is_marked or is_challenge or re.search(_IMPERVA, start):
        return BOT_WALL
    if status in _REFUSALS:
        return Unchecked(Why.REFUSED, f"{_REFUSALS[status]} (HTTP {status})")
    return None
