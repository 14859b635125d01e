"""Netlify: a file wins over a rule that is not forced, and letter case does not count."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from unicodedata import normalize

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Setting, read_lines, search_file
from sitemaplint.site.hosts.host import ALL_SERVED, NETLIFY, Host
from sitemaplint.site.hosts.patterns import WILDCARD, from_wildcards, starting_like
from sitemaplint.site.hosts.request import HostRequest, is_url
from sitemaplint.site.hosts.rules import (
    CONDITIONAL,
    NO_DESTINATION,
    HostRule,
    RuleList,
    for_any_path,
    indexing_header,
)
from sitemaplint.site.project import Project, beside, joined
from sitemaplint.site.servers.server import Answer
from sitemaplint.site.tree import is_html
from sitemaplint.urls.identity import file_path

_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
# A function names its own paths by `export const config = { path: ... }`.
_DECLARED_PATH = (
    r"(?s)\bconfig\b[^={};]{0,80}=\s*\{.{0,2000}?"
    r"""\bpat(?:tern|h)\b(?:["']?\s*:\s*["'](/[^"']*))?"""
)
# In a redirect's source, a `*` ends a segment, and a `:name` is a whole one.
_SEGMENT_WILDCARD = r"(\*(?![^/])|(?<=/):[^/]+)"
_QUERY = "a rule for it asks for a query"


class Netlify(Host):
    label = "Netlify"
    domains = (".netlify.app",)
    own_paths = ("/.netlify/",)
    settings_files = ("netlify.toml",)
    own_files = ("_redirects", "_headers")
    page_endings = ("", ".html", "/index.html", ".htm", "/index.htm")

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        pretty_urls = _build_setting(self.settings, "processing", "html", "pretty_urls")
        self.spellings = ALL_SERVED if pretty_urls.data is False else NETLIFY
        self.redirects = RuleList(self._read_redirects())
        self.headers = RuleList(self._read_headers())
        self.code = RuleList(_code(project, self.settings))

    @staticmethod
    def is_ours(project: Project, settings: Setting) -> bool:
        base, publish = (_build_setting(settings, key).text or "" for key in ("base", "publish"))
        # In a monorepo, a package's netlify.toml may spell its paths from the repository's root.
        tops = (beside(settings), project.repository or beside(settings))
        if not publish:
            return any(project.lies_in(joined(top, base)) for top in tops)
        paths = (joined(top, start, publish) for top in tops for start in (base, ""))
        return any(map(project.is_build_folder, paths))

    def file(self, path: str) -> str | None:
        file = self.tree.file(path[1:]) or self._files_in_any_case.get(_caseless(path[1:]))
        return file if file and self.is_deployed(file) else None

    @cached_property
    def _files_in_any_case(self) -> dict[str, str]:
        return {_caseless(file): file for file in self.tree.files()}

    def by_file(self, request: HostRequest) -> Answer:
        """With pretty URLs, a page's path is also redirected to lower case."""
        answer = super().by_file(request)
        path = (answer.location or request.path).partition("?")[0]
        if self.spellings is NETLIFY and is_html(answer.file or "") and not path.islower():
            lower = re.sub("(%..)|[A-Z]", lambda found: found[1] or found[0].lower(), path)
            if lower != path:
                return request.respelt(lower, 301)._replace(file=answer.file)
        return answer

    def _read_redirects(self) -> Iterator[HostRule]:
        lines = read_lines(self.project.inside("_redirects"))
        parsed = [(place, _line_rule(place, line)) for place, line in lines]
        parsed += [
            (entry.place, _toml_rule(entry)) for entry in self.settings["redirects"].entries()
        ]
        for place, rule in parsed:
            if isinstance(rule, str):
                self.problems[place] = f"rule is ignored: {rule}"
            else:
                yield rule

    def _read_headers(self) -> Iterator[HostRule]:
        # Netlify has no blocks for one host.
        blocks = [block for block in self.header_blocks() if block.pattern.startswith("/")]
        for entry in self.settings["headers"].entries():
            headers = []
            for name, value in entry["values"].pairs():
                text = re.sub(r",\s+", ", ", ", ".join(value.texts()))
                headers += indexing_header(name, text, value.place)
            blocks += [
                HostRule(path, entry.place, headers=headers) for path in entry["for"].texts()
            ]
        for block in blocks:
            if replaced := [header.name for header in block.headers]:
                pattern = "(?i)" + _pattern(block.pattern, WILDCARD)[0]
                yield block._replace(pattern=pattern, removed_headers=replaced)


def _caseless(path: str) -> str:
    return normalize("NFC", path).lower()


def _build_setting(settings: Setting, *keys: str) -> Setting:
    """The setting as it is for a deploy to production."""
    production, general = settings["context"]["production"], settings["build"]
    for key in keys:
        production, general = production[key], general[key]
    return general if production.data is None else production


def _line_rule(place: Place, line: str) -> HostRule | str:
    """Parses `from [parameter=value ...] [to] [status[!]] [Condition=value ...]`."""
    source, *words = takewhile(lambda word: not word.startswith("#"), line.split())
    query, target = [], None
    if not (words and words[0][0].isdigit()):
        query = list(takewhile(lambda word: not (word.startswith("/") or is_url(word)), words))
        if query == words:
            return NO_DESTINATION
        target, *words = words[len(query) :]
    status, *rest = words or ["301"]
    needs_query, has_condition = ("=" in "".join(words) for words in (query, rest))
    doubt = _QUERY if needs_query else CONDITIONAL if has_condition else None
    return _rule(place, source, target, status, doubt)


def _toml_rule(entry: Setting) -> HostRule | str:
    source, target = entry.either("from", "origin").text, entry.either("to", "destination").text
    if source is None:
        return 'it has no "from"'
    status = f"{entry['status'].data or 301}{'!' if entry['force'].data is True else ''}"
    needs_query = entry.either("query", "params", "parameters")
    doubt = _QUERY if needs_query else CONDITIONAL if entry["conditions"] else None
    return _rule(entry.place, source, target, status, doubt)


def _rule(
    place: Place, source: str, to: str | None, status: str, doubt: str | None
) -> HostRule | str:
    """The rule, or why Netlify drops it. `doubt` is why we cannot follow it."""
    if not (digits := re.match(r"[0-9]{1,9}", status)):
        return "its third word is no status; write a space in a path as %20"
    code = int(digits[0])
    if to is None and not (source.endswith("/*") and 200 <= code < 300):
        return "it has no destination"
    found = re.match(r"https?://[^/]*", source)
    origin, path = (found[0].lower(), source[found.end() :]) if found else (None, source)
    if path.startswith("/.netlify"):
        return 'its path starts with "/.netlify"'
    target = path.removesuffix("*") + ":splat" if to is None else to
    may_loop = code != 200 and path.endswith("*")

    def applies(request: HostRequest) -> bool:
        # Netlify does not apply `/* /en/:splat` to `/en/a`, which would loop.
        goal = target.removeprefix(request.origin).removesuffix("/:splat")
        is_there = goal and goal.startswith(path.rstrip("/*")) and request.path.startswith(goal)
        if (may_loop and is_there) or (doubt == _QUERY and not request.query):
            return False
        return origin in (None, request.origin)

    pattern, names = _pattern(path, _SEGMENT_WILDCARD)
    is_forced = status.endswith("!")
    return HostRule(
        pattern, place, names, target, code, is_forced, unchecked=doubt, applies=applies
    )


def _pattern(path: str, wildcard: str) -> tuple[str, list[str]]:
    """On Netlify a last slash is optional, and so is the one before a last `*`."""
    pattern, names = from_wildcards(file_path(f"/{path.strip().strip('/')}"), wildcard)
    return re.sub(r"/\(\.\*\)$", "(?:/(.*))?", pattern) + "/?", names


def _code(project: Project, settings: Setting) -> Iterator[HostRule]:
    # Netlify's manual says that rules cannot be set for one context, yet projects do so.
    yield from for_any_path(settings["context"]["production"], "redirects")
    for entry in settings["edge_functions"].entries():
        for path in entry["path"].texts() or ["/*"]:
            yield HostRule(starting_like(path), entry.place)
    base = _build_setting(settings, "base").text or ""
    named = [_build_setting(settings, key) for key in ("functions", "edge_functions")]
    named.append(settings["functions"]["directory"])
    folders = [joined(folder, "netlify") for folder in project.folders]
    folders += [beside(settings, base, folder.text) for folder in named if folder.text]
    for path in (path for folder in folders for path in project.files_in(folder, _SCRIPTS)):
        if found := search_file(path, _DECLARED_PATH):
            place, declared = found
            yield HostRule(starting_like(declared[1] or "/*"), place)
