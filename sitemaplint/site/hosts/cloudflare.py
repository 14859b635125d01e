"""Cloudflare Pages, and a Worker's static assets: a rule wins over a file."""

import os
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Setting, read_lines, read_settings
from sitemaplint.site.hosts import host
from sitemaplint.site.hosts.patterns import WILDCARD, from_glob, from_wildcards, starting_like
from sitemaplint.site.hosts.request import HostRequest, encoded, request_for
from sitemaplint.site.hosts.rules import NO_DESTINATION, HostRule, RuleList
from sitemaplint.site.project import Project, beside, joined
from sitemaplint.site.servers.server import Answer

_WORKER = "a worker may answer it"
_LOOPS = "Cloudflare takes a rule that leads to index.html for a loop"
_SCRIPTS = (".js", ".mjs", ".ts", ".jsx", ".tsx")
_STATUSES = ("200", "301", "302", "303", "307", "308")
_MAX_PLAIN_RULES, _MAX_PATTERN_RULES = 2000, 100
_TOO_MANY = (
    f"rules from here on are ignored: Cloudflare reads {_MAX_PATTERN_RULES} rules from the first "
    "one with * or a placeholder, so put those last"
)
_BY_HTML_HANDLING = {
    "force-trailing-slash": host.WITH_SLASH,
    "drop-trailing-slash": host.WITHOUT_SLASH,
    "none": host.FULL_NAME_ONLY,
}


class Cloudflare(host.Host):
    label = "Cloudflare Pages"
    domains = (".pages.dev",)
    own_paths = ("/cdn-cgi/",)
    settings_files = ("wrangler.json", "wrangler.jsonc", "wrangler.toml")
    own_files = ("_redirects", "_headers", "_routes.json", "_worker.js")
    respelling_status = 308

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        assets, main = (_in_production(self.settings, key) for key in ("assets", "main"))
        self._assets, self._is_worker = assets, bool(assets or main)
        if assets or not main:  # or else the worker's own code maps paths to files
            handling = assets["html_handling"].text or ""
            self.spellings = _BY_HTML_HANDLING.get(handling, host.CLOUDFLARE)
        if self._is_worker:
            self.label, self.respelling_status = "Cloudflare Workers", 307
            self.code = RuleList([HostRule(".*", main.place, unchecked=_WORKER)] if main else [])
            self.ignored = RuleList(_ignored(project.inside(".assetsignore") if assets else ""))
        else:
            self.code = RuleList(_functions(project))
        self.redirects = RuleList(self._read_redirects(), attrgetter("path"))
        self.headers = RuleList(self._read_headers(), lambda sent: sent.host + sent.path)

    @staticmethod
    def is_ours(project: Project, settings: Setting) -> bool:
        folder = _in_production(settings, "assets")["directory"]
        folder = folder or settings["pages_build_output_dir"] or settings["site"]["bucket"]
        return not folder.text or project.is_build_folder(beside(settings, folder.text))

    @classmethod
    def sign(cls, project: Project) -> str | None:
        folder = rf"(?:\S*/)?{re.escape(project.folder_name)}/?(?![-\w./])"
        deploys = project.workflows(rf"(?:wrangler\S*|command:) \W?pages deploy {folder}")
        file = super().sign(project) or project.inside("_routes.json", "_worker.js")
        return file or next(deploys, None)

    def without_headers(self, request: HostRequest) -> Answer:
        answer = super().without_headers(request)
        if answer.status == 404 and self._falls_back(request.decoded) and self.file("/index.html"):
            place = self._assets["not_found_handling"].place if self._is_worker else None
            return Answer(status=200, file="index.html", place=place, is_fallback=True)
        # Code that comes first mostly hands on a request for a file, but need not heed a rule.
        # A worker that asks to come first may well hide the host's own redirects too.
        is_first = not self._is_worker or self._assets["run_worker_first"].data is True
        if is_first and (answer.place or (self._is_worker and answer.location)):
            return self.by_code(request) or answer
        return answer

    def _falls_back(self, path: str) -> bool:
        """Whether the home page answers for this path if it has no file."""
        if self._is_worker:
            return self._assets["not_found_handling"].text == "single-page-application"
        folders = self.tree.folders_on(path[1:].rpartition("/")[0])
        return not any(self.tree.file(f"{folder}404.html") for folder in folders)

    def by_file(self, request: HostRequest) -> Answer:
        """A Worker also leads `/a.html` to `a/index.html`, and `/a/index.html` to `a.html`."""
        answer = super().by_file(request)
        if answer.file or not self._is_worker:
            return answer
        stem = request.path.removesuffix(".html").removesuffix("/index")
        home = super().by_file(request.rewritten_to(stem + request.query))
        if not (home.file and home.file.endswith(".html")):
            return answer
        return home if home.location else request.respelt(stem, 307)._replace(file=home.file)

    def endings_for(self, path: str) -> Sequence[str]:
        return ("/index.html", ".html") if path.endswith("/") else (".html", "/index.html")

    def by_rule(self, rule: HostRule, request: HostRequest) -> Answer:
        if rule.status == 200:  # a rewrite's target is redirected as a request for it is
            inner = request.rewritten_to(rule.filled(rule.target))
            if (answer := self.by_file(inner._replace(query=request.query))).location:
                return answer._replace(place=rule.place)
        return super().by_rule(rule, request)

    def _read_redirects(self) -> Iterator[HostRule]:
        targets: dict[str, str] = {}
        plain_count = pattern_count = 0
        for place, line in read_lines(self.project.inside("_redirects")):
            source, *words = re.split(r"\s#", line, maxsplit=1)[0].split()
            target, status = (*words, "302", "")[:2]
            fault = self._fault(source, target, status, words[2:])
            if not fault and targets.setdefault(source, target) != target:
                fault = "an earlier one has the same path"
            if not fault and (pattern_count or re.search(WILDCARD, source)):
                pattern_count += 1
            elif not fault and (plain_count := plain_count + 1) > _MAX_PLAIN_RULES:
                fault = f"Cloudflare reads only {_MAX_PLAIN_RULES:,} plain rules"
            if pattern_count > _MAX_PATTERN_RULES:
                self.problems[place] = _TOO_MANY
                return
            if not fault:
                pattern, names = from_wildcards(request_for("", source).path)
                yield HostRule(pattern, place, names, target, int(status), is_forced=True)
            elif not (fault == _LOOPS and self._falls_back("/")):  # as that rule means it to
                self.problems[place] = f"rule is ignored: {fault}"

    def _fault(self, source: str, target: str, status: str, rest: list[str]) -> str | None:
        """Why Cloudflare drops a line of `_redirects`."""
        if rest:
            return "Cloudflare takes a path, a destination and a status, and nothing else"
        if source.startswith("https://"):
            return "Cloudflare takes a path first, not a URL"
        if source.count("*") > 1:
            return "Cloudflare takes only one * in a path"
        if not target.startswith(("/", "https://")):
            return NO_DESTINATION
        if status not in _STATUSES:
            return "Cloudflare takes only the statuses 200, 301, 302, 303, 307 and 308"
        if status == "200" and not target.startswith("/"):
            return "Cloudflare does not proxy to another site"
        respells = self.spellings is not host.FULL_NAME_ONLY
        may_loop = source.endswith("/*") or (source.endswith("/") and respells)
        return _LOOPS if may_loop and re.fullmatch(r"/(?:.*/)?index(?:\.html)?", target) else None

    def _read_headers(self) -> Iterator[HostRule]:
        blocks = self.header_blocks()
        if not self._is_worker:  # on Pages, a path that comes again loses what it had
            blocks = list({block.pattern: block for block in blocks}.values())
        for block in blocks:
            pattern, names = from_wildcards(encoded(block.pattern.removeprefix("https://")))
            pattern = f"[^/]*{pattern}" if pattern.startswith("/") else pattern
            if names.count("splat") > 1:
                self.problems[block.place] = "headers are ignored: Cloudflare takes only one *"
            elif block.headers or block.removed_headers:
                yield block._replace(pattern=pattern, names=names)


def _in_production(settings: Setting, key: str) -> Setting:
    return settings["env"]["production"][key] or settings[key]


def _ignored(path: str) -> Iterator[HostRule]:
    """Reads `.assetsignore`. As in a `.gitignore`, the last line that matches counts."""
    for place, line in reversed(list(read_lines(path))):
        glob = line.removeprefix("!").rstrip("/")
        if not re.search(r"[{(:\\]", glob):  # `from_glob` would take these for wildcards
            pattern = from_glob(f"/{glob.lstrip('/')}" if "/" in glob else f"/**/{glob}")
            pattern += "/.+" if line.endswith("/") else "(?:/.+)?"
            yield HostRule(f"(?i){pattern}", place, status=200 if line.startswith("!") else 404)


def _functions(project: Project) -> Iterator[HostRule]:
    """The paths that the functions of Pages may answer."""
    if routes := project.inside("_routes.json"):  # it says which paths reach them
        included = read_settings(routes)["include"]
        yield from (HostRule(starting_like(glob), included.place) for glob in included.texts())
        return
    if "_worker.js" in project.tree.listing(""):
        yield HostRule(".*", Place(project.tree.on_disk("_worker.js")), unchecked=_WORKER)
    for folder in (joined(top, "functions") for top in project.folders):
        if not os.path.isfile(joined(folder, "package.json")):  # as Firebase's functions have
            for file in project.files_in(folder, _SCRIPTS):
                path = file.removeprefix(folder).rpartition(".")[0].removesuffix("/index")
                yield HostRule(starting_like(path.replace("_middleware", "*")), Place(file))
