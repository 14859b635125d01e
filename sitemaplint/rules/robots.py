"""robots.txt: its `Sitemap:` lines."""

import re
from collections.abc import Iterator

from sitemaplint.model.findings import Fix, Hit, Severity, Topic, file_hit, value_hit
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import ROBOTS_SITEMAP, Sitemap
from sitemaplint.read.source import Source
from sitemaplint.rules.declare import rule
from sitemaplint.urls.hosts import is_placeholder
from sitemaplint.urls.identity import (
    DOUBLED_SLASH,
    first_url,
    path_of,
    unwrapped,
    without_doubled_slashes,
)
from sitemaplint.urls.origin import origin_of


@rule("robots-sitemap-url", Severity.ERROR, topic=Topic.SITE_URL)
def robots_sitemap_url(sitemap: Sitemap) -> Iterator[Hit]:
    """A `Sitemap:` line in robots.txt does not hold a plain, absolute, public URL.

    Crawlers skip such a line, and may never find the sitemap. Guides print it as
    `<sitemap_location>`, and people keep the brackets. A doubled slash is a warning, since some
    servers forgive it. So is a placeholder host, unless `--base-url` names it.

    Bad:  Sitemap: /sitemap.xml
    Good: Sitemap: https://acme.net/sitemap.xml
    """
    return sitemap.column(ROBOTS_SITEMAP).judge(lambda value: _url_fault(value, sitemap.source))


def _url_fault(value: str, source: Source) -> Hit | None:
    url = unwrapped(value)
    origin = origin_of(url)
    if not value:
        return value_hit("line has no URL")
    if url != value:
        return value_hit("URL is wrapped in other text", url, Fix.SAFE)
    if origin.fault:
        home = origin_of(source.address or "").text
        if re.fullmatch(r"//[^/]+\.xml(?:\.gz)?", value):  # a site URL of "/", and a path
            return value_hit("URL has no scheme or host", home + value[1:] if home else None)
        return value_hit(origin.fault.message, home + value if home and not origin.text else None)
    if first_url(value) != value:
        return value_hit("line has several URLs", help="give each a line of its own")
    if origin.host.endswith((".xml", ".gz")) and value == origin.text:
        return value_hit("a slash is missing between the host and the path")
    on_host = value_hit("host cannot be reached from the internet")._replace(end=len(origin.text))
    if source.is_foreign_local(origin):
        return on_host
    if is_placeholder(origin.host) and not source.trusts(origin):
        return on_host._replace(
            message="host is a placeholder, not the site's own", severity=Severity.WARNING
        )
    if doubled := re.compile(DOUBLED_SLASH).search(path_of(value), len(origin.text)):
        hit = value_hit("path has a doubled slash", without_doubled_slashes(value), Fix.UNSAFE)
        return hit._replace(start=doubled.start(), end=doubled.end(), severity=Severity.WARNING)
    return None


@rule("robots-no-sitemap", Severity.WARNING)
def robots_no_sitemap(sitemap: Sitemap) -> Iterator[Hit]:
    """robots.txt has no `Sitemap:` line.

    Only the engines that you submit the sitemap to will know of it. This is a note unless
    robots.txt is itself the target.

    Bad:  User-agent: *
    Good: Sitemap: https://acme.net/sitemap.xml
    """
    if sitemap.kind is Kind.ROBOTS and not sitemap.column(ROBOTS_SITEMAP):
        severity = None if sitemap.source.is_target else Severity.NOTE
        help = 'add "Sitemap:" and the sitemap\'s full URL'
        yield file_hit("robots.txt names no sitemap", help=help, severity=severity)
