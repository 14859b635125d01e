"""Schemes and hosts, in every column of addresses. Each distinct origin is judged once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from sitemaplint.model.findings import Fix, Hit, Severity, Topic
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.rules.iso_codes import REGIONS
from sitemaplint.urls.column import Urls, origin_faults
from sitemaplint.urls.hosts import ip_of, is_local, is_placeholder
from sitemaplint.urls.identity import unwrapped
from sitemaplint.urls.origin import Flaw, Origin, is_public, origin_of, split_url
from sitemaplint.wording import field_label

_COMMON_ENDINGS = frozenset({"com", "org", "net", "edu", "gov", "dev", "app", "info", "uk", "eu"})


def has_unknown_ending(host: str) -> bool:
    """Whether the host passes for a public name, but its top-level domain does not exist."""
    ending = host.rpartition(".")[2]
    if ending in _COMMON_ENDINGS or ending.upper() in REGIONS or ip_of(host):
        return False
    if is_local(host) or is_placeholder(host):
        return False
    return not _public_suffixes().publicsuffix(f"a.{ending}")


@lru_cache(maxsize=4096)
def domain_of(host: str) -> str | None:
    """The registered domain, such as `acme.co.uk`, or None if the host is no public name."""
    domain: str | None = None if is_placeholder(host) else _public_suffixes().privatesuffix(host)
    return domain


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)


@rule("loc-not-absolute", Severity.ERROR, topic=Topic.SITE_URL)
def loc_not_absolute(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL is relative, or lacks its scheme.

    Search engines drop it, since nothing in a sitemap is resolved against the file's own address.
    The cause is nearly always a site URL that is unset, or set without `https://`, in the
    generator's configuration.

    Search Console: "Invalid URL", "URLs not followed",
    "Invalid URL in sitemap index file: incomplete URL"

    Bad:  <loc>/teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    home = _home(sitemap)
    help = None if home else "set the site's full URL, with https://, in its settings"
    for hit in origin_faults(sitemap.urls, Flaw.NOT_ABSOLUTE):
        field, row = hit.field, hit.row
        url = sitemap.columns[field].values[row]
        if not url:
            yield Hit(field, row, f"{field_label(field)} is empty")
        elif (inner := unwrapped(url)) != url:
            yield Hit(field, row, "URL stands in quotes or brackets", suggest=inner)
        else:
            better = _completed(url, home) if home else None
            yield Hit(field, row, hit.message, suggest=better, help=help)


def _home(sitemap: Sitemap) -> Origin | None:
    """The origin that the file's URLs belong to, where that is beyond doubt."""
    if sitemap.source.address and not sitemap.source.inferred:
        return origin_of(sitemap.source.address)
    origins = [origin for origin, _ in sitemap.loc_urls.sound_origins]
    return origins[0] if len(origins) == 1 else None


def _completed(url: str, home: Origin) -> str | None:
    if url.startswith("//"):
        return f"{home.scheme}:{url}"
    if url.startswith("/"):
        return home.text + url
    is_own = _is_same_site(origin_of(url).text, home.host)
    return f"{home.scheme}://{url}" if is_own else None


def _is_same_site(one: str, other: str) -> bool:
    return one.lower().removeprefix("www.") == other.removeprefix("www.")


@rule("loc-scheme", Severity.ERROR, topic=Topic.SITE_URL)
def loc_scheme(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's scheme is mangled, or is not `http` or `https`.

    A crawler cannot fetch it, so the entry is dropped. Only a video's URLs may also be `ftp`.

    Search Console: "Invalid URL"

    Bad:  <loc>https:/acme.net/teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    for hit in origin_faults(sitemap.urls, Flaw.SCHEME):
        url = sitemap.columns[hit.field][hit.row]
        better, mended = re.subn(r"(?i)^(https?+) ?[:;]?[/\\]*+ ?(?=[-\w]++\.)", r"\1://", url)
        is_clear = mended and not origin_of(better).fault
        yield hit._replace(suggest=better, fix=Fix.UNSAFE) if is_clear else hit
    for urls, origin, rows in _sound_origins(sitemap):
        if origin.scheme == "ftp" and not urls.field.startswith("video:"):
            yield from (Hit(urls.field, row, "scheme is not http or https", end=3) for row in rows)


@rule("loc-origin-doubled", Severity.ERROR, topic=Topic.SITE_URL)
def loc_origin_doubled(sitemap: Sitemap) -> Iterator[Hit]:
    """The site's address was put in front of a URL that already had it.

    The result leads nowhere, and the real page goes unlisted. Where only the host is repeated, as
    the first folder of the path, this is a warning.

    Search Console: "Invalid URL", "URLs not accessible"

    Bad:  <loc>https://acme.net/https://acme.net/teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    doubled = [(hit.field, hit.row) for hit in origin_faults(sitemap.urls, Flaw.DOUBLED)]
    for urls in sitemap.urls:
        for row, url, match in urls.find(r"(?i)(?<![\s,;=])https?:/+([^/?#]*)", ":/"):
            origin, before = split_url(url[: match.start()])
            is_own = _is_same_site(match[1], origin.host)
            starts_path = not before.strip("/")
            # Archives and image proxies rightly carry another URL in their path.
            is_doubled = (
                (starts_path or is_own) if urls.field == "loc" else (starts_path and is_own)
            )
            if is_doubled and "?" not in before:
                doubled.append((urls.field, row))
    for field, row in doubled:
        url = sitemap.columns[field][row]
        hit = Hit(field, row, "URL has its scheme and host twice")
        if inner := re.compile(r"(?i)(https?)(?::/+|//)").search(url, 1):
            better = f"{inner[1]}://{url[inner.end() :]}"
            hit = hit._replace(end=inner.start(), suggest=better, fix=Fix.UNSAFE)
        yield hit
    yield from _host_in_path(sitemap.loc_urls)


def _host_in_path(urls: Urls) -> Iterator[Hit]:
    """A site URL without its scheme was taken for a relative path."""
    for origin, _ in urls.sound_origins[:1]:
        if origin.host.endswith(".github.io"):
            return  # a repository may well have that name
        doubled = f"{origin.text}/{origin.host}"
        for row, url, match in urls.find(rf"/{re.escape(origin.host)}(?=/|$)", f"/{origin.host}"):
            if url.startswith(doubled):
                better = origin.text + url[match.end() :]
                message, warning = "path starts with the host", Severity.WARNING
                yield urls.hit(row, message, match.span(), suggest=better, severity=warning)


@rule("loc-host-invalid", Severity.ERROR, topic=Topic.SITE_URL)
def loc_host_invalid(sitemap: Sitemap) -> Iterable[Hit]:
    """A URL's host or port is missing or malformed.

    A crawler cannot tell which server to ask, so the entry is dropped.

    Search Console: "Invalid URL"

    Bad:  <loc>https://www..acme.net/</loc>
    Good: <loc>https://www.acme.net/</loc>
    """
    return origin_faults(sitemap.urls, Flaw.HOST)


@rule("loc-host-local", Severity.ERROR, topic=Topic.SITE_URL)
def loc_host_local(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL names `localhost`, a private address or a host without a dot.

    No search engine can reach it. The sitemap comes from a development machine, or from a server
    behind a proxy that does not know its public name.

    It passes if the sitemap was fetched from that host or `--base-url` names it.

    Search Console: "URL not allowed"

    Bad:  <loc>http://localhost:4000/teapots/</loc>
    Good: <loc>https://acme.net/teapots/</loc>
    """
    message = "host cannot be reached from the internet"
    help = "set the site's public URL in its settings, and publish a build made for production"
    for urls, origin, rows in _sound_origins(sitemap):
        if sitemap.source.is_foreign_local(origin):
            end = len(origin.text)
            yield from (Hit(urls.field, row, message, end=end, help=help) for row in rows)


@rule("loc-host-unknown", Severity.WARNING, topic=Topic.SITE_URL)
def loc_host_unknown(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's host does not end in a top-level domain that exists.

    No crawler can reach it. Usually the slash between the site's URL and the path is missing.

    This is a warning because our list of top-level domains may be older than yours.

    Search Console: "URL not allowed"

    Bad:  <loc>https://acme.netteapots/glass</loc>
    Good: <loc>https://acme.net/teapots/glass</loc>
    """
    groups = _sound_origins(sitemap)
    unknown = [(urls, o, rows) for urls, o, rows in groups if has_unknown_ending(o.host)]
    home = next((o.text for _, o, _ in groups if not has_unknown_ending(o.host)), None)
    hosts = r"\.(?:com|net|org|dev|app|edu|gov|io|co\.uk|[a-z]{2}(?=undefined|null|None))"
    hosts += f"|^{re.escape(home)}" if home else ""
    for urls, origin, rows in unknown:
        glued = re.search(rf"(?:{hosts})(?=[^.]{{2,}}(?:\.\w+)?$)", origin.text)
        message = (
            "a slash is missing between the host and the path"
            if glued
            else "host's top-level domain does not exist"
        )
        start = glued.end() if glued else origin.text.rfind(".") + 1
        for row in rows:
            url = urls.column[row]
            better = f"{url[:start]}/{url[start:]}" if glued else None
            yield Hit(urls.field, row, message, start=start, end=len(origin.text), suggest=better)


@rule("loc-host-placeholder", Severity.WARNING, topic=Topic.SITE_URL)
def loc_host_placeholder(sitemap: Sitemap) -> Iterator[Hit]:
    """URLs name `example.com` or the host of a starter template.

    Search engines drop URLs that are not on the sitemap's own site, so the real pages go unlisted.
    The generator's default was never replaced.

    A file gets one finding, since tutorials and tests use such hosts on purpose. It passes if the
    sitemap was fetched from that host or `--base-url` names it.

    Search Console: "URL not allowed"

    Bad:  <loc>https://your-docusaurus-site.example.com/docs/</loc>
    Good: <loc>https://acme.net/docs/</loc>
    """
    message = "host is a placeholder, not the site's own"
    for urls, origin, rows in _sound_origins(sitemap):
        if is_placeholder(origin.host) and not sitemap.source.trusts(origin):
            help = "set the site's real URL in its settings" if urls.field == "loc" else None
            yield Hit(urls.field, rows[0], message, end=len(origin.text), help=help, once=True)
            return


@rule("loc-credentials", Severity.ERROR, topic=Topic.SITE_URL)
def loc_credentials(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL holds a user name or password.

    A sitemap is public, so change the password as well as the URL.

    Bad:  <loc>https://preview:secret@acme.net/</loc>
    Good: <loc>https://acme.net/</loc>
    """
    for urls, origin, rows in _sound_origins(sitemap):
        if origin.userinfo is not None:
            start = len(origin.scheme) + 3
            end = start + len(origin.userinfo) + 1
            for row in rows:
                better = urls.column[row][:start] + urls.column[row][end:]
                yield urls.hit(row, "URL holds credentials", (start, end), suggest=better)


@rule("loc-http", Severity.NOTE, topic=Topic.SITE_URL)
def loc_http(sitemap: Sitemap) -> Iterator[Hit]:
    """All the file's URLs use plain `http`.

    If the site is served over `https`, each of them is a redirect.

    Bad:  <loc>http://acme.net/</loc>
    Good: <loc>https://acme.net/</loc>
    """
    origins = sitemap.loc_urls.sound_origins
    if origins and all(origin.scheme == "http" for origin, _ in origins):
        origin, rows = origins[0]
        if not sitemap.source.trusted_origin and is_public(origin.text):
            help = "if the site is served over https, list those URLs"
            yield Hit("loc", rows[0], "URLs use plain http", end=4, help=help, once=True)


def _sound_origins(sitemap: Sitemap) -> list[tuple[Urls, Origin, Sequence[int]]]:
    return [(urls, origin, rows) for urls in sitemap.urls for origin, rows in urls.sound_origins]


@rule("loc-mixed-origin", Severity.WARNING)
def loc_mixed_origin(sitemap: Sitemap) -> Iterator[Hit]:
    """The file's URLs do not share one scheme and host.

    A sitemap may list only the site that serves it, so some of these will be dropped. This stands
    in for the scope rules when we do not know where the file is served; `--base-url` tells us.

    Search Console: "URL not allowed", "Path mismatch: Missing www", "Path mismatch: Includes www"

    Bad:  <url><loc>https://acme.net/a</loc></url><url><loc>http://acme.net/b</loc></url>
    Good: <url><loc>https://acme.net/a</loc></url><url><loc>https://acme.net/b</loc></url>
    """
    origins = public_origins(sitemap)
    if sitemap.source.address or len(origins) < 2:
        return
    uses: Counter[str] = Counter()
    for origin, rows in origins:
        uses[origin.key] += len(rows)
    usual = origin_of(max(uses, key=uses.__getitem__))
    help = f"most are on {usual.key}"
    for origin, rows in origins:
        if origin.key != usual.key:
            message = f"URL {difference(origin, usual)} the file's other URLs"
            yield from (Hit("loc", row, message, end=len(origin.text), help=help) for row in rows)


def public_origins(sitemap: Sitemap) -> list[tuple[Origin, Sequence[int]]]:
    """The origins that have no finding of their own."""
    return [
        (origin, rows)
        for origin, rows in sitemap.loc_urls.sound_origins
        if origin.scheme != "ftp"
        and not sitemap.source.is_foreign_local(origin)
        and not has_unknown_ending(origin.host)
    ]


def difference(origin: Origin, home: Origin) -> str:
    if origin.host == home.host:
        return f"has another {'port' if origin.scheme == home.scheme else 'scheme'} than"
    if _is_same_site(origin.host, home.host):
        return 'differs in "www" from'
    return "is on another host than"
