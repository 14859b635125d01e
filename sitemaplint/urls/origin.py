"""The scheme and host of a URL: what they are or, failing that, the one thing wrong with them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from sitemaplint.urls.hosts import ip_of, is_local, is_placeholder
from sitemaplint.wording import character_name

# Everything before the path. For a value that is no URL, as much as looks like a host.
ORIGIN = r"(?:[^/?#\\\0]*+//)?[^/?#\\\0]*+"
_TEMPLATE = r"\{\{|\{%|\$?\{[\w.]{1,80}\}|\$\{|<%|<\?|%[A-Z_]{4,40}%|^\$[A-Z_]{3}"
ROUTE_PLACEHOLDER = (
    r"(?:\[|%5[Bb])object(?: |%20)[A-Z]\w{0,40}(?:\]|%5[Dd])"
    r"|(?<=/)(?:\[|%5[Bb]){1,2}(?:\.\.\.)?[a-z][-\w]{0,40}(?:\]|%5[Dd]){1,2}(?=[/?#]|\.html|$)"
    r"|(?:\{|%7[Bb]){2}|\{%|\$(?:\{|%7[Bb])|(?:\{|%7[Bb])[A-Za-z_][\w.]{0,80}(?:\}|%7[Dd])|<%|<\?"
    r"|(?<=/)(?:<[a-z:_]{2,40}>(?=/|$)|%[a-z_]{3,40}%(?=/))"
)
NO_VALUE = frozenset({"undefined", "null", "none", "nil", "nan", "false", "true", "array"})

_PARTS = re.compile(r"(?s)(https?|ftp)://(?:(.*)@)?(\[[^\]]*\]|[^:]*)(?::(.*))?", re.I | re.A)
_match_origin = re.compile(ORIGIN).match
_DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}


class Flaw(Enum):
    PLACEHOLDER = auto()
    DOUBLED = auto()
    HIDDEN_CHARACTER = auto()
    HOST = auto()
    NOT_ABSOLUTE = auto()
    SCHEME = auto()


class OriginFault(NamedTuple):
    kind: Flaw
    message: str
    has_path: bool = False
    """Whether what follows can still be judged as a path and query."""


class Origin(NamedTuple):
    text: str
    scheme: str = ""
    host: str = ""
    key: str = ""
    """One spelling for all that mean the same: lower case, punycode, no default port."""
    userinfo: str | None = None
    fault: OriginFault | None = None


def origin_of(url: str) -> Origin:
    match = _match_origin(url)
    assert match, "the pattern matches the empty string"
    return parse_origin(match[0])


def tail_of(url: str) -> str:
    """What follows the origin: the path, query and fragment."""
    return url[len(origin_of(url).text) :]


def split_url(url: str) -> tuple[Origin, str]:
    """The origin and the tail, for a caller that needs both."""
    origin = origin_of(url)
    return origin, url[len(origin.text) :]


@lru_cache(maxsize=4096)
def parse_origin(text: str) -> Origin:
    parts = _PARTS.fullmatch(text)
    if (fault := _spelling_fault(text)) or not parts:
        return Origin(text, fault=fault or _no_url(text))
    scheme, userinfo, host, port = parts.groups()
    scheme, host = scheme.lower(), host.lower() if host.isascii() else _ascii_host(host)
    if fault := _host_fault(host, port):
        return Origin(text, fault=fault)
    host = host.removesuffix(".")
    suffix = f":{int(port)}" if port and int(port) != _DEFAULT_PORTS[scheme] else ""
    key = f"{scheme}://{host}{suffix}"
    return Origin(text, scheme=scheme, host=host, key=key, userinfo=userinfo)


def _ascii_host(host: str) -> str:
    """The host in punycode, by UTS 46 as in a browser; unchanged if it has no such form."""
    # Not `idna.encode`, which refuses the emoji and underscores that browsers take.
    import idna

    try:
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
    except idna.IDNAError:
        return host
    if max(map(len, labels)) > 63:
        return host  # invalid anyway, and punycode takes quadratic time
    return ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels
    )


def _spelling_fault(text: str) -> OriginFault | None:
    if text.lower() in NO_VALUE or text.startswith("[object"):
        word = "[object Object]" if text[0] == "[" else text
        return OriginFault(Flaw.PLACEHOLDER, f'URL starts with "{word}"')
    if any(map(text.__contains__, "{<%$")) and re.search(_TEMPLATE, text):
        return OriginFault(Flaw.PLACEHOLDER, "URL starts with a placeholder that was not filled in")
    if "//" in text and text.lower().endswith(("http:", "https:", "/http", "/https")):
        return OriginFault(Flaw.DOUBLED, "URL has its scheme and host twice")
    if "://" in text and not text.isprintable():
        hidden = next(character for character in text if not character.isprintable())
        return OriginFault(Flaw.HIDDEN_CHARACTER, f"URL holds {character_name(hidden)}")
    return None


def _host_fault(host: str, port: str | None) -> OriginFault | None:
    if host in NO_VALUE:
        return OriginFault(Flaw.PLACEHOLDER, f'host is "{host}"', has_path=True)
    if not host:
        return OriginFault(Flaw.HOST, "URL has no host")
    if not _is_valid_host(host):
        return OriginFault(Flaw.HOST, "host is not a valid name or IP address", has_path=True)
    if port and not (re.fullmatch("[0-9]{1,5}", port) and int(port) < 2**16):
        return OriginFault(Flaw.HOST, "port is not a number from 0 to 65535", has_path=True)
    return None


def _is_valid_host(host: str) -> bool:
    if host.startswith("[") or not host.strip(".0123456789"):
        return bool(ip_of(host))
    labels = host.removesuffix(".").split(".")
    has_sound_labels = all(re.fullmatch("[-_a-z0-9]{1,63}", label) for label in labels)
    return has_sound_labels and len(host) <= 254 and host.strip("-") == host


def _no_url(text: str) -> OriginFault:
    if text.startswith("//"):
        return OriginFault(
            Flaw.NOT_ABSOLUTE, 'URL starts with "//" and has no scheme', has_path=True
        )
    if re.fullmatch(r"(?i)(?:[-\w]+\.)+[a-z]{2,}(?::[0-9]+)?|localhost(?::[0-9]+)?", text):
        if not re.search(r"\.(?:html?|php|aspx?|xml|gz|pdf|jpe?g|png|webp|gif|svg|mp4)$", text):
            return OriginFault(Flaw.NOT_ABSOLUTE, "URL has no scheme", has_path=True)
    elif re.search(r"(?i)[^a-z]https?://", text):
        return OriginFault(Flaw.NOT_ABSOLUTE, "URL has other text in front of it")
    elif scheme := re.match(r"([A-Za-z][-+A-Za-z0-9]*) ?(?::|;?//)", text):
        name = scheme[1].lower()
        if name in ("http", "https"):
            return OriginFault(Flaw.SCHEME, f'"{name}" is not followed by "://"')
        return OriginFault(Flaw.SCHEME, "scheme is not http or https")
    if " " in text:
        return OriginFault(Flaw.NOT_ABSOLUTE, "value is not a URL")
    return OriginFault(Flaw.NOT_ABSOLUTE, "URL is relative", has_path=True)


def is_public(url: str) -> bool:
    """Whether a real site could be at the URL's host."""
    host = origin_of(url).host
    return bool(host) and not is_local(host) and not is_placeholder(host)


def is_same_site(one: Origin, other: Origin) -> bool:
    """Whether they differ at most in their scheme and in "www"."""
    return bare_host(one) == bare_host(other)


def bare_host(origin: Origin) -> str:
    return origin.key.partition("://")[2].removeprefix("www.")
