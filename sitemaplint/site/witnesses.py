"""Where a build folder is served. The sitemap is under test, so its other files have a vote too."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator

from sitemaplint.model.findings import Place
from sitemaplint.read.load import peek, stored_bytes
from sitemaplint.read.source import Source
from sitemaplint.site.address import ROBOTS, Address, Witness
from sitemaplint.site.files import meant_url
from sitemaplint.site.pages.document import Document
from sitemaplint.site.servers.server import Answer
from sitemaplint.site.survey import Survey, main_origin
from sitemaplint.site.tree import Tree, is_html, leading_folders
from sitemaplint.urls import robots as robots_txt
from sitemaplint.urls.identity import file_path, normalised, path_of, request_key
from sitemaplint.urls.origin import is_public, origin_of, split_url, tail_of

_CANONICALS = "the pages' canonicals"
_BUILD_FOLDERS = ("dist", "build", "public", "public_html", "_site", "out", "www", "htdocs")
_SAMPLED_PAGES = 7
_SAMPLED_BYTES = 2**17
_SHARE_OF_STRAYS = 0.2  # of the listed URLs, which may lie outside the base path
# A sitemap may rightly be served from one of these, whatever the site's address.
_FILE_HOSTS = (
    r"^(?:cdn|static|assets|files|feeds?|sitemaps?|storage)[0-9]*\."
    r"|\.(?:amazonaws\.com|cloudfront\.net)$"
)


def address_of(tree: Tree, found: Survey, given: str | None, *, heeds_cname: bool) -> Address:
    """`found` stands for all that the folder's sitemaps list, and `given` is `--base-url`.

    Where no URL is absolute and nothing else names a host, the address is only a path.
    """
    urls = found.pages or found.sitemaps
    origin = main_origin(urls) or ""
    parts = [(own.key or own.text, path_of(tail)) for own, tail in map(split_url, urls)]
    # What stands in place of an origin may be nothing, ".", a bare host or "undefined".
    start = origin or _majority([own for own, path in parts if path]) or ""
    paths = [path for own, path in parts if own == start]
    robots = peek(Source(ROBOTS, tree.on_disk(ROBOTS))) if tree.file(ROBOTS) else ""
    children = [url for url in found.sitemaps if url.startswith(origin) and url not in robots]
    path = _base_path(tree, paths, [tail_of(url) for url in children if file_at(tree, url)])
    start = start if path else origin  # with no file behind it, it may be a part of the path
    origin = origin or origin_of(f"https://{start.lstrip('/')}").key or main_origin(children) or ""
    if given:
        return _given(tree, robots, given, start + (path or tail_of(given)))
    witnesses = _robots(tree, robots, origin + (path or "/"))
    witnesses += _pages(tree, origin, path or "/", paths)
    if path is None:  # an app's routes have no files, so they fit any path that they share
        path = next((w.path for w in witnesses if _is_shared(w.path, paths)), "/")
    name = os.path.basename(os.path.abspath(tree.root))
    if not witnesses and name in _BUILD_FOLDERS and path.endswith(f"/{name}/"):
        witnesses.append(Witness("the build folder's name", None, path.removesuffix(f"{name}/")))
    if "/" in paths and not {path, path[:-1], f"{path}index.html"} & set(paths):
        witnesses.append(Witness("its own home page", None, "/"))
    if heeds_cname and tree.file("CNAME"):
        witnesses += _cname(tree, origin)
    address = _voted(origin + path, witnesses)
    # URLs that are not absolute have a finding each, and make no claim to be disputed.
    address = address if "://" in start else Address(address.base)
    return address._replace(is_inferred=True, listed=start + path)


def _given(tree: Tree, robots: str, base: str, listed: str) -> Address:
    """The user's word stands. The scope and page rules report sitemaps that differ from it."""
    is_as_listed = request_key(listed) == request_key(base)
    address = _voted(base, _robots(tree, robots, base) if is_as_listed else [])
    return address._replace(base=base, listed=listed, margin=-1)


def _voted(listed: str, witnesses: list[Witness]) -> Address:
    """Finds the other address that does best against the sitemaps', which have one vote."""
    disputes = []
    for rival in (_address_by(it, listed) for it in witnesses if not _agrees(it, listed)):
        dissenters = [it for it in witnesses if _agrees(it, rival) and not _agrees(it, listed)]
        support = 1 + sum(_agrees(it, listed) and not _agrees(it, rival) for it in witnesses)
        if is_public(rival) and not is_public(listed):
            support = 0  # a local or placeholder host is wrong, however many files repeat it
        margin = len(dissenters) - support
        # Canonicals that are outvoted are the pages' own fault.
        if margin >= 0 or any(it.name != _CANONICALS for it in dissenters):
            base = rival if margin > 0 else listed
            disputes.append(Address(base, rival=rival, witnesses=dissenters, margin=margin))
    return max(disputes, key=lambda address: address.margin, default=Address(listed))


def _address_by(witness: Witness, address: str) -> str:
    """A witness that names no origin takes that of the address."""
    return (witness.origin or origin_of(address).key) + witness.path


def _agrees(witness: Witness, address: str) -> bool:
    return normalised(_address_by(witness, address)) == normalised(address)


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each base path that a URL's path may have, shortest first, with the rest as a file's path."""
    is_file = path.endswith((".xml", ".gz", ".txt", ".html", ".htm", ".php"))
    for base in leading_folders(path.rpartition("/")[0] if is_file else path):
        if f"{path}/".startswith(base):
            yield base, file_path(path[len(base) :])


def _is_shared(base: str, paths: list[str]) -> bool:
    strays = sum(not f"{path}/".startswith(base) for path in paths)
    return strays <= max(1, len(paths) * _SHARE_OF_STRAYS) and strays < len(paths) / 2


def _base_path(tree: Tree, paths: list[str], children: list[str]) -> str | None:
    """The base that pages and an index's children share, and under which the pages have files."""
    votes: Counter[str] = Counter()
    for path in paths:
        for base, rest in _splits(path):
            if tree.page(rest):
                votes[base] += 2 if rest else 1  # any folder's URL would match the home page
    shared = [base for base in sorted(votes, key=len) if _is_shared(base, paths)]
    shared = [base for base in shared if not children or _is_shared(base, children)]
    # Translations mirror each other, so a longer base must fit far better than a shorter one.
    best = max(map(votes.__getitem__, shared), default=0)
    return next((base for base in shared if votes[base] > best * 2 / 3), None)


def file_at(tree: Tree, url: str) -> tuple[str, str] | None:
    """The shortest base path under which the folder has the file at a URL, and that file."""
    splits = _splits(re.sub("//+", "/", path_of(tail_of(url))))
    return next(((base, file) for base, rest in splits if (file := tree.file(rest))), None)


def _robots(tree: Tree, text: str, listed: str) -> list[Witness]:
    """What robots.txt says. It may name other sites too, so one line that agrees is enough."""
    said: dict[str, Witness] = {}
    for line in robots_txt.lines(text.removeprefix("\ufeff")):
        origin = origin_of(url := meant_url(line.value))
        is_listed = origin.key == origin_of(listed).key
        if not (line.names_sitemap and origin.key and (found := file_at(tree, url))):
            continue
        if is_listed or not re.search(_FILE_HOSTS, origin.host):
            named = origin.key if is_listed or is_public(origin.key) else None
            place = Place(tree.on_disk(ROBOTS), line.number)
            said.setdefault(origin.key + found[0], Witness(ROBOTS, named, found[0], place))
    return [said[listed]] if listed in said else list(said.values())[:1]


def _cname(tree: Tree, listed_origin: str) -> Iterator[Witness]:
    """What CNAME says: that GitHub Pages serves the folder at the root of that host."""
    words = peek(Source("CNAME", tree.on_disk("CNAME")), 512).removeprefix("\ufeff").split()
    listed = origin_of(listed_origin)
    host = words[0].rpartition("://")[2] if words else ""
    named = origin_of(f"{listed.scheme or 'https'}://{host}")
    if is_public(named.key):
        yield Witness("CNAME", listed.key if named.host == listed.host else named.key, "/")


def _pages(tree: Tree, origin: str, base: str, paths: list[str]) -> Iterator[Witness]:
    rests = (rest for path in paths for own, rest in _splits(path) if own == base)
    files = sorted({file for rest in ("", *rests) if (file := tree.page(rest)) and is_html(file)})
    claims: list[str | None] = []
    asset_bases: list[str | None] = []
    link_bases: list[str | None] = []
    for file in files[:: math.ceil(len(files) / _SAMPLED_PAGES) or 1]:
        if not os.access(path := tree.on_disk(file), os.R_OK):
            continue
        page = Document(Answer(""), stored_bytes(Source(file, path), _SAMPLED_BYTES))
        if link := page.head.css_first('link[rel~="canonical" i][href*="://"]'):
            claims.append(_claimed_address(tree, file, link.attributes["href"] or "", base))
        assets = _paths_in(page, 'script[src], link[rel~="stylesheet" i][href]', origin)
        if found := [file_at(tree, asset) for asset in assets]:
            asset_bases.append(_majority([each and each[0] for each in found]))
        for href in _paths_in(page, "a[href]", origin):
            link_bases += [own for own, rest in _splits(href) if rest and tree.page(rest)][:1]
    # Where some pages name the listed address, the others' canonicals are their own fault.
    claim = origin + base if origin + base in claims else _majority(claims)
    if claim and (is_public(claim) or claim.startswith(f"{origin}/")):
        yield Witness(_CANONICALS, origin_of(claim).key, tail_of(claim))
    if asset_base := _majority(asset_bases):
        yield Witness("the pages' scripts and styles", None, asset_base)
    elif (link_base := _majority(link_bases)) and link_base != base:
        yield Witness("the pages' links", None, link_base)


def _paths_in(page: Document, selector: str, origin: str) -> set[str]:
    """The paths, from the site's root, that the first such elements name."""
    nodes = page.tree.css(selector)[:100]
    urls = (node.attributes.get("src") or node.attributes.get("href") or "" for node in nodes)
    paths = (path_of(url.strip().removeprefix(origin)) for url in urls)
    return {path for path in paths if re.match("/[^/]", path)}


def _claimed_address(tree: Tree, file: str, canonical: str, listed_base: str) -> str | None:
    """The address at which the folder is served, if the canonical is the page's own URL."""
    origin, tail = split_url(canonical.strip())
    splits = _splits(path_of(tail) or "/")
    for base, rest in sorted(splits, key=lambda split: split[0] != listed_base):
        if named := tree.page(rest) or tree.page(rest.rstrip("/")):
            return origin.key + base if named == file and origin.key else None
    return None


def _majority(values: list[str | None]) -> str | None:
    [(value, count)] = Counter(values).most_common(1) or [(None, 0)]
    return value if count > len(values) / 2 else None
