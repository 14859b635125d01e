"""What all hosts have in common, and the two that read no files: the unknown and the plain one."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from sitemaplint.model.findings import Place
from sitemaplint.model.visit import Header
from sitemaplint.site.config_files import NO_SETTINGS, Setting, read_lines, read_settings
from sitemaplint.site.hosts.request import MISSING, HostRequest, is_url, served, unchecked
from sitemaplint.site.hosts.rules import FUNCTION, HostRule, RuleList, indexing_header
from sitemaplint.site.project import COPIED_FOLDERS, SERVER_FRAMEWORKS, Project
from sitemaplint.site.servers.server import Answer

# A spelling is served, is dead, or is redirected to the one with this ending.
OK, DEAD, TO_BARE, TO_SLASH = "ok", "dead", "", "/"


class Spellings(NamedTuple):
    """What a host does with each spelling of a page's URL."""

    file: tuple[str, str, str]
    """The answers to `/a`, `/a/` and `/a.html`, where the page is `a.html`."""
    folder: tuple[str, str, str]
    """The answers to `/a`, `/a/` and `/a/index.html`, where the page is `a/index.html`."""


AS_ON_SOME_HOST = Spellings(file=(OK, DEAD, OK), folder=(OK, OK, OK))
AS_ON_DISK = Spellings(file=(DEAD, DEAD, OK), folder=(TO_SLASH, OK, OK))
ALL_SERVED = Spellings(file=(OK, OK, OK), folder=(OK, OK, OK))
FULL_NAME_ONLY = Spellings(file=(DEAD, DEAD, OK), folder=(DEAD, DEAD, OK))
WITH_SLASH = Spellings(file=(TO_SLASH, OK, TO_SLASH), folder=(TO_SLASH, OK, TO_SLASH))
WITHOUT_SLASH = Spellings(file=(OK, TO_BARE, TO_BARE), folder=(OK, TO_BARE, TO_BARE))
GITHUB_PAGES = Spellings(file=(OK, DEAD, OK), folder=(TO_SLASH, OK, OK))
NETLIFY = Spellings(file=(OK, TO_BARE, OK), folder=(TO_SLASH, OK, OK))
CLOUDFLARE = Spellings(file=(OK, TO_BARE, TO_BARE), folder=(TO_SLASH, OK, TO_SLASH))
FIREBASE_CLEAN_URLS = Spellings(file=(OK, DEAD, TO_BARE), folder=(OK, OK, TO_BARE))
FIREBASE_NO_SLASH = Spellings(file=(DEAD, DEAD, OK), folder=(OK, TO_BARE, OK))


class Host:
    """Reads its files when it is made, and raises `Unreadable` if it cannot.

    This base class is also the unknown host, which serves any spelling that some host does.
    """

    label = ""
    domains: ClassVar[tuple[str, ...]] = ()
    """The domains that it gives to its sites."""
    own_paths: ClassVar[tuple[str, ...]] = ()
    """How the paths of its own services start, such as the one that resizes images."""
    settings_files: ClassVar[tuple[str, ...]] = ()
    """The names of its JSON or TOML file, which may lie above the folder."""
    own_files: ClassVar[tuple[str, ...]] = ()
    """Files in the folder that it reads, and does not serve."""
    may_run_code: ClassVar[bool] = True
    spellings = AS_ON_SOME_HOST
    respelling_status = 301
    page_endings: Sequence[str] = (".html", "/index.html", "/index.htm")
    """What it adds to a path to find a page's file, in the order in which it tries them."""

    def __init__(self, project: Project) -> None:
        self.project, self.tree = project, project.tree
        self.settings = self.find_settings(project)
        self.problems: dict[Place, str] = {}
        """The lines that the host drops, and why."""
        self.redirects = self.rewrites = self.headers = RuleList()
        self.code = RuleList()
        """The paths that functions may answer."""
        self.ignored = RuleList()
        """The files that a deploy leaves out. A rule with the status 200 keeps a file in."""
        self._by_framework: Answer | None = None
        may_render = self.may_run_code or project.folder_name in COPIED_FOLDERS
        if may_render and (package := project.server_framework):
            reason = f"{SERVER_FRAMEWORKS[package][0]} may render it"
            self._by_framework = unchecked(reason, project.packages[package].place)

    @classmethod
    def find_settings(cls, project: Project) -> Setting:
        """The nearest of the host's files that is about the folder."""
        files = map(read_settings, project.find(*cls.settings_files))
        return next((file for file in files if cls.is_ours(project, file)), NO_SETTINGS)

    @staticmethod
    def is_ours(project: Project, settings: Setting) -> bool:
        """Whether the settings are about the folder, and not about another in the project."""
        return True

    @classmethod
    def sign(cls, project: Project) -> str | None:
        """The file which shows that the folder is meant for this host."""
        return cls.find_settings(project).place.path

    def header_blocks(self) -> list[HostRule]:
        """Reads `_headers`. Each block's pattern is still its path or URL, as it is written."""
        blocks: list[HostRule] = []
        headers: list[Header] = []
        removed: list[str] = []
        for place, line in read_lines(self.project.inside("_headers")):
            name, _, value = line.partition(":")
            if line.startswith("/") or is_url(line):
                headers, removed = [], []
                blocks.append(HostRule(line, place, headers=headers, removed_headers=removed))
            elif line.startswith("! "):
                removed.append(line[2:].strip().lower())
            else:
                headers += indexing_header(name, value, place)
        return blocks

    @property
    def has_code(self) -> bool:
        rules = (*self.redirects.all, *self.rewrites.all)
        return bool(self.code.all or self._by_framework) or any(
            rule.unchecked == FUNCTION or rule.target.startswith(self.own_paths) for rule in rules
        )

    def redirect_rule(self, old: str, new: str) -> str | None:
        """How to add a permanent redirect on this host, or None if we do not spell its rules."""
        if "_redirects" in self.own_files:
            return f"add `{old} {new} 301` at the top of _redirects"
        return None

    def route(self, request: HostRequest) -> Answer:
        answer = self.without_headers(request)
        if not self.headers.all or answer.status != 200:
            return answer
        headers: list[Header] = []
        for rule in self.headers.matching(request):
            own = [Header(name, rule.filled(text), at) for name, text, at in rule.headers]
            headers = [old for old in headers if old.name not in rule.removed_headers] + own
        return answer._replace(headers=tuple(headers)) if headers else answer

    def without_headers(self, request: HostRequest) -> Answer:
        own = self.by_file(request)
        answer = own if own.file else self.by_code(request)
        rule = self.redirects.first(request, has_file=bool(own.file))
        if rule and (rule.is_forced or not answer):
            return self.by_rule(rule, request)
        # A rewrite that leads to nothing leaves the request to the next one.
        rewritten = (self.by_rule(rule, request) for rule in self.rewrites.matching(request))
        return answer or next((one for one in rewritten if one is not MISSING), own)

    def by_file(self, request: HostRequest) -> Answer:
        """The file for a path, or the redirect to the spelling under which it is served."""
        file, answer = self._look_up(request.decoded)
        rule = file and self.ignored.first(request._replace(decoded=f"/{file}"))
        if rule and rule.status == 404:
            return Answer(status=404, place=rule.place)
        if not file or answer == OK:
            return served(file)
        stem = request.path.removesuffix("/" if request.path.endswith("/") else ".html")
        if stem.count("/") > file.count("/"):  # or else "index" would be a folder's name
            stem = stem.removesuffix("/index")
        if request.path == (stem + answer or "/"):  # the home page keeps its slash
            return served(file)
        return request.respelt(stem + answer, self.respelling_status)._replace(file=file)

    def _look_up(self, path: str) -> tuple[str | None, str]:
        """The file that a decoded path stands for, and what `spellings` says of that spelling."""
        flat, nested = self.spellings
        stem, has_slash = path.removesuffix("/"), path.endswith("/")
        if not has_slash and (file := self.file(path)):
            row = nested if path.endswith("/index.html") else flat
            return file, row[2] if path.endswith(".html") else OK
        for ending in self.endings_for(path):
            answer = (nested if ending.startswith("/") else flat)[has_slash]
            if answer != DEAD and (file := self.file(stem + ending)):
                # `/a/index` is treated as `/a/index.html` is.
                return file, nested[2] if ending == ".html" and stem.endswith("/index") else answer
        return None, DEAD

    def endings_for(self, path: str) -> Sequence[str]:
        return self.page_endings

    def by_rule(self, rule: HostRule, request: HostRequest) -> Answer:
        target = rule.filled(rule.target)
        if rule.unchecked:
            return unchecked(rule.unchecked, rule.place)
        if rule.status >= 400:
            return Answer(status=rule.status, place=rule.place)
        if rule.status >= 300:
            return request.redirected(target, rule.status, rule.place)
        if is_url(target):
            return unchecked("a rule passes it on to another server", rule.place)
        inner = request.rewritten_to(target)
        # One file answers for many paths, unless the target takes a part of the path.
        is_fixed = target.partition("?")[0] == rule.target.partition("?")[0]
        is_fallback = is_fixed and (rule.is_broad or bool(rule.names))
        if not (file := self.by_file(inner).file):
            elsewhere = unchecked("its rewrite leads to a page that is not here", rule.place)
            return self.by_code(inner) or (elsewhere if is_fallback else MISSING)
        if file == self.by_file(request).file:
            return served(file)
        return Answer(status=200, file=file, place=rule.place, is_fallback=is_fallback)

    def file(self, path: str) -> str | None:
        """The deployed file at a decoded path that starts with a slash."""
        file = self.tree.file(path[1:])
        return file if file and self.is_deployed(file) else None

    def is_deployed(self, file: str) -> bool:
        return file.partition("/")[0] not in self.own_files

    def by_code(self, request: HostRequest) -> Answer | None:
        """Why the host's services, a function or a framework may answer a path with no file."""
        if request.path.startswith(self.own_paths):
            return unchecked(f"one of {self.label}'s own services answers it", None)
        if rule := self.code.first(request):
            return unchecked(rule.unchecked or FUNCTION, rule.place)
        return self._by_framework


class StaticServer(Host):
    """nginx with only `root` set, or an S3 website endpoint."""

    label = "a plain static server"
    may_run_code = False
    spellings = AS_ON_DISK
    page_endings = ("/index.html",)
