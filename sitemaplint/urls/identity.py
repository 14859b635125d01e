"""When two URLs are the same request or the same page, and where one lies from another."""

import re
from collections import Counter
from collections.abc import Sequence

from sitemaplint.model.columns import SEPARATOR, join
from sitemaplint.urls.origin import ORIGIN, split_url, tail_of
from sitemaplint.wording import shared_start

BAD_ESCAPE = "%(?![0-9A-Fa-f]{2})"
DOUBLED_SLASH = r"(?<![:/])//++(?!https?:)"
# What RFC 3986 allows after the host.
_PUNCTUATION = "-._~!$&'()*+,;=:@/?#%"
ORDINARY = bytes(c for c in range(128) if chr(c).isalnum() or chr(c) in _PUNCTUATION + SEPARATOR)
_LOWER_CASE_ESCAPE = "%(?:[a-f].|.[a-f])"
_NEEDLESS_ESCAPE = "%(?:2[DE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E)"  # of a letter, digit or -._~
# Most URLs need no respelling.
_is_plain = re.compile(
    r"https?://[-.a-z0-9]++(?<!\.)(?::(?!80/|443/)[1-9][0-9]*+)?/[-.\w~/?=&,;:@+]*+", re.ASCII
).fullmatch
_CONTROLS_AND_SPACE = "".join(map(chr, range(33)))


def normalised(tails: str) -> str:
    """One spelling for equal tails, by RFC 3986 section 6.2.2. Takes one, or several joined."""
    tails = robots_form(tails)
    if "%" in tails:
        tails = re.sub(_NEEDLESS_ESCAPE, lambda escape: chr(int(escape[0][1:], 16)), tails)
    if "." in tails and "/." in tails:
        tails = SEPARATOR.join(map(without_dot_segments, tails.split(SEPARATOR)))
    return tails


def robots_form(tails: str) -> str:
    """The tails as Google compares them with robots.txt, where `%7E` is not the same as `~`."""
    tails = _escaped(tails)
    return re.sub(_LOWER_CASE_ESCAPE, lambda it: it[0].upper(), tails) if "%" in tails else tails


def _escaped(tails: str) -> str:
    """Escapes the characters that RFC 3986 does not allow, and leaves all else as written."""
    if "%" in tails:
        tails = re.sub(BAD_ESCAPE, "%25", tails)
    if tails.isascii() and not tails.encode().translate(None, ORDINARY):
        return tails
    illegal = f"[^\0{re.escape(_PUNCTUATION)}A-Za-z0-9]+"
    return re.sub(illegal, lambda run: percent_encoded(run[0]), tails)


def percent_encoded(text: str) -> str:
    return "%" + text.encode(errors="replace").hex("%").upper()


def without_dot_segments(tail: str) -> str:
    if "/." not in tail or not tail.startswith("/"):
        return tail
    path = path_of(tail)
    segments: list[str] = []
    for segment in path[1:].split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment != ".":
            segments.append(segment)
    if path.endswith(("/.", "/..")):
        segments.append("")
    return "/" + "/".join(segments) + tail[len(path) :]


def without_doubled_slashes(url: str) -> str:
    origin, tail = split_url(url)
    path = path_of(tail)
    return origin.text + re.sub(DOUBLED_SLASH, "/", path) + tail[len(path) :]


def rooted(tail: str) -> str:
    """The tail with a leading slash, since an empty path is asked for as `/`."""
    return tail if tail.startswith("/") else "/" + tail


def sent_form(url: str) -> str:
    """The URL as a crawler sends it."""
    if _is_plain(url):
        return url
    origin, tail = split_url(url)
    path, mark, query = rooted(tail.partition("#")[0]).partition("?")
    # Browsers leave brackets, bars and a stray % in a query, and a server may insist on that.
    query = re.sub("[^!#-;=?-~]+", lambda run: _escaped(run[0]), query)
    return (origin.key or origin.text) + _escaped(path) + mark + query


def request_key(url: str) -> str:
    """A key that URLs share if they name one resource. To ask for it, use `sent_form`."""
    if _is_plain(url) and "/." not in url:
        return url
    origin, tail = split_url(url)
    return (origin.key or origin.text) + normalised(rooted(tail.partition("#")[0]))


def without_index_names(joined: str) -> str:
    """Makes `/a`, `/a/` and `/a/index.html` alike, in strings that each end in a separator."""
    if "/index." in joined:
        joined = re.sub(r"/index\.(?:html?|php)/?\0", SEPARATOR, joined)
    return joined.replace("/\0", SEPARATOR)


def page_key(url: str) -> str:
    """A key that URLs share if they nearly always mean the same page."""
    return without_index_names(request_key(url) + SEPARATOR)[:-1]


def static_page_key(url: str) -> str:
    """A key that `/tea`, `/tea/`, `/tea.html` and `/tea/index.html` share, as on a static host."""
    return page_key(url).removesuffix(".html")


def is_same_page(one: str, other: str) -> bool:
    return one == other or static_page_key(one) == static_page_key(other)


def path_of(tail: str) -> str:
    return tail.partition("#")[0].partition("?")[0]


def url_path(path: str) -> str:
    """A file's path as it stands in a URL."""
    from urllib.parse import quote

    return quote(path, errors="surrogateescape")


def file_path(path: str) -> str:
    """A URL's path without its escapes. Bytes that are not UTF-8 are kept, as in a file's name."""
    from urllib.parse import unquote

    return unquote(path, errors="surrogateescape")


def folder_of(url: str) -> str:
    """The URL up to and including the last slash of its path."""
    origin, tail = split_url(url)
    return origin.text + path_of(tail).rpartition("/")[0] + "/"


def shared_folder(urls: Sequence[str]) -> str:
    """The deepest folder that the paths of all the URLs lie in."""
    ends = [tail_of(url) for url in (min(urls), max(urls))] if urls else [""]
    shared = re.sub("//.*", "/", path_of(shared_start(*ends)))  # a doubled slash is no folder
    return shared.rpartition("/")[0] + "/"


def sections(urls: Sequence[str], root: str) -> Counter[str]:
    """How many of the URLs lie in each first-level folder below `root`."""
    pattern = rf"\0{ORIGIN}(?:{re.escape(root)}([^/?#\0]++/)(?=[^?#\0])|)"
    counts = Counter(re.findall(pattern, join(list(urls))[:-1]))
    return Counter({root + folder: number for folder, number in counts.items()})


def unwrapped(value: str) -> str:
    """The URL inside brackets or quotes, as in `<sitemap_https://...>`; else the value itself."""
    if "://" not in value:
        return value
    opening, closing = "[<\\[(\"'“]{0,2}(?:sitemap_)?", "[>\\])\"'”]{0,2}"
    found = re.fullmatch(rf"{opening}(https?://[^<>\]\s]+?){closing}", value)
    return found[1] if found and found.start(1) else value


def first_url(value: str) -> str:
    """The first URL of a `Sitemap:` line, which may wrongly hold several."""
    second = re.search(r"[\s,;]https?://", value)
    return value[: second.start()].rstrip(" \t,;") if second else value


def tail_below(url: str, base: str) -> str | None:
    """The path and query from the base's last slash on, if the URL lies there."""
    if url.startswith(base) and "#" not in url:
        return url[len(base) - 1 :]
    for spell in (sent_form, request_key):
        path, mark, query = spell(url).partition("?")
        top = spell(base)[:-1]
        if f"{path}/".startswith(f"{top}/"):
            return (path[len(top) :] or "/") + mark + query
    return None


def path_below(url: str, base: str) -> str | None:
    """The URL's path from the base on, decoded as a file's path is, if the URL lies there."""
    tail = tail_below(url, base)
    return tail and file_path(path_of(tail)[1:])


def resolved(base: str, reference: str | None) -> str:
    """The URL that a link in the page at `base` leads to in a browser. Nothing is escaped."""
    link = re.sub("[\0\t\n\r]", "", (reference or "").strip(_CONTROLS_AND_SPACE))
    origin, base_tail = split_url(base)
    written = found[0] if (found := re.match("[A-Za-z][-+.A-Za-z0-9]*:", link)) else ""
    scheme = written[:-1].lower() or origin.scheme
    if written and scheme not in ("http", "https"):
        return link
    path = path_of(link)
    path, rest = path[len(written) :].replace("\\", "/"), link[len(path) :]
    start = origin.text
    if path.startswith("//") or scheme != origin.scheme:
        host, slash, path = path.lstrip("/").partition("/")
        start, path = f"{scheme}://{host}", slash + path
    elif not path:
        path = path_of(base_tail) if rest.startswith("?") else base_tail.partition("#")[0]
    elif not path.startswith("/"):
        path = f"{path_of(base_tail).rpartition('/')[0]}/{path}"
    if "%2" in path:
        path = re.sub(r"(?i)(?<=/)(?:\.|%2e){1,2}(?=/|$)", lambda dots: file_path(dots[0]), path)
    return start + without_dot_segments(path) + rest
