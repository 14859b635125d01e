"""Turns an HTTP reply into an answer: its body, within a limit, and whether it turns us away."""

import re
import time
import zlib
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

import brotli
from aiohttp import ClientResponse

from sitemaplint.model import limits
from sitemaplint.model.visit import Header, Unchecked, Why
from sitemaplint.read.faults import Refused
from sitemaplint.read.load import GZIP_MAGIC, gunzip
from sitemaplint.site.servers.server import BOT_WALL, Answer, Request, Want
from sitemaplint.urls.identity import resolved

SNIFFED_BYTES = 1024  # of an image or a video, to see that it is no page
_ERROR_PAGE_BYTES = 2**18  # read only to recognise a bot wall, and to keep the connection
_FILE_BYTES = {Want.SITEMAP: limits.MAX_BYTES + 1, Want.ROBOTS: limits.MAX_ROBOTS_BYTES}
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
            may_pass=(status in (408, 429) or 500 <= status < 600) and unchecked != BOT_WALL,
            retry_after=_seconds_to_wait(headers.get("Retry-After", ""))
            if status in (429, 503)
            else 0,
        )

    async def _body(self, response: ClientResponse, want: Want, is_html: bool) -> bytes:
        is_success = response.status < 300
        # WordPress can serve a sound sitemap with the status 404.
        is_file = want.is_file and (is_success or want is Want.SITEMAP)
        is_page = is_success and is_html and want is not Want.MEDIA
        if is_file or is_page:
            limit = _FILE_BYTES.get(want, limits.MAX_PAGE_BYTES)
        else:
            limit = SNIFFED_BYTES if is_success else _ERROR_PAGE_BYTES
        chunks, size = [], 0
        while chunk := await response.content.read(min(limit - size, 2**20)):
            chunks.append(chunk)
            size += len(chunk)
            if is_file:
                self._count(len(chunk))
        encoding = response.headers.get("Content-Encoding", "").lower()
        try:
            body = _unpacked(b"".join(chunks), encoding, limit, is_file)
        except Unusable:
            if is_success and (is_file or is_page):
                raise
            return b""  # the status says enough
        if is_file:
            self._count(len(body) - size)
        return body

    def _count(self, size: int) -> None:
        """Counts bytes as they arrive, since many endless replies may be under way at once."""
        self._downloaded += size
        if self._downloaded > limits.MAX_DOWNLOAD:
            raise Unusable(f"the run has fetched more than {limits.MAX_DOWNLOAD:,} bytes")


def _unpacked(body: bytes, encoding: str, limit: int, is_file: bool) -> bytes:
    """Unpacks `limit` bytes at most. A file must be whole, but we may have cut a page short."""
    codings = re.findall("gzip|deflate|br|zstd|compress", encoding)
    if not (body and codings):
        return body
    if codings not in (["gzip"], ["deflate"], ["br"]):
        raise Unusable("the reply has a compression that we did not ask for")
    with suppress(Refused, limits.LimitExceeded, zlib.error, brotli.error):
        if codings == ["gzip"] and is_file:
            return gunzip(body, limit)
        if codings == ["br"]:
            stream = brotli.Decompressor()
            plain: bytes = stream.process(body, output_buffer_limit=limit)[:limit]
            is_whole = stream.is_finished()
        else:
            # Like browsers, take "deflate" with or without zlib's header. 47 detects gzip's too.
            is_bare = codings == ["deflate"] and body[0] & 15 != zlib.DEFLATED
            inflater = zlib.decompressobj(-15 if is_bare else 47)
            plain, is_whole = inflater.decompress(body, limit), inflater.eof
        if is_whole or len(plain) == limit or not is_file:
            return plain
    if is_file and body.startswith(GZIP_MAGIC):
        return body  # the reader will name the fault
    raise Unusable("the reply's compression is corrupt")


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
