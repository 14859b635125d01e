"""What may answer for a URL with no file, on any host: scripts and a web server's rules."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Unreadable, read_lines, search_file
from sitemaplint.site.hosts.request import HostRequest, unchecked
from sitemaplint.site.hosts.rules import HostRule, RuleList
from sitemaplint.site.project import Project
from sitemaplint.site.servers.server import Answer

SCRIPT_ENDINGS = (".php", ".phtml", ".asp", ".aspx", ".jsp", ".cfm")
UNREAD_VERCEL_FILES = [f"vercel.{ending}" for ending in ("ts", "mts", "js", "mjs", "cjs", "toml")]

_INDEX_SCRIPTS = (*(f"index{ending}" for ending in SCRIPT_ENDINGS), "default.asp", "default.aspx")
_HTACCESS = ".htaccess"
_IIS = r"<(?:rule|httpRedirect|defaultDocument)\b|ExecuteURL"
_NGINX = r"try_files[^;=]{0,200};|\brewrite\s|proxy_pass|fastcgi_pass|try_files[^;]{0,200}uri\.html"
# Settings that we do not model, and what in them shows a rule.
_OTHER_SERVERS = {
    "web.config": _IIS,
    "Web.config": _IIS,
    "staticwebapp.config.json": r'"(?:rewrite|redirect)"',
    "nginx.conf": _NGINX,
    "default.conf": _NGINX,
    "Caddyfile": r"\b(?:try_files|rewrite|redir|reverse_proxy|php_fastcgi)\s",
    "render.yaml": r"\broutes:",
    "app.yaml": r"\bhandlers:",
    "serve.json": r'"(?:rewrites|redirects)"',
    "static.json": r'"(?:routes|redirects|proxies)"',
    **dict.fromkeys(UNREAD_VERCEL_FILES, r"\b(?:rewrites|redirects|routes)\b"),
}
# Apache's directives that may answer for some paths, and those that may for any.
_FOR_SOME_PATHS = r'(?i)(RewriteRule|Redirect\w*)\s+(?:(?:3..|permanent|temp)\s+)?("[^"]+"|\S+)'
_FOR_ANY_PATH = (
    r"(?i)FallbackResource\s++(?!disabled)|Options .*(?<!-)MultiViews|ErrorDocument 404 \S*\.php"
    r'|RewriteRule\s+"?!\S+\s+[^-\s]|DirectoryIndex(?: index\.(?:html?|php)\b)*+ \S'
)
# These bring no page to life: they refuse a path, leave it as it is, or only force https or www.
_NO_ANSWER = (
    r'(?i)Redirect\w*\s+(?:4|gone)|RewriteRule\s+\S+\s+"?-"?(?!\S)'
    r'|RewriteRule\s+"?\^?(?:/\??)?(?:\(?\.[*+?]?\)?)?\$?"?\s+'
    r'"?http[^/\s]*://[^/$\s]+?/?(?:%\{REQUEST_URI\}|\$1)"?(?!\S)(?!.*[\[,]P(?:roxy)?[\],])'
)


class ServerCode:
    """Finds the script or the server's rule that may answer a path."""

    def __init__(self, project: Project, *, may_run: bool) -> None:
        """Without `may_run`, the host is known to run no scripts and to read no server's rules."""
        self._project, self._tree, self._may_run = project, project.tree, may_run
        self._htaccess = cache(lambda path: RuleList(_htaccess_rules(path)))
        self._has_rewrite_rule = cache(lambda path: search_file(path, r"(?im)^[ \t]*RewriteRule\s"))
        self._top_htaccess_files = list(project.find(_HTACCESS)) if may_run else []
        self._for_any_path = next(self._other_servers(), None) if may_run else None
        has_htaccess_rules = any(self._htaccess(path).all for path in self._top_htaccess_files)
        self.has_rules = has_htaccess_rules or bool(self._for_any_path)
        """Whether the project has rules for a web server, and so is on no static host."""
        self.exists = self.has_rules or bool(may_run and self._index(""))

    def script(self, file: str) -> Answer:
        return unchecked(f"{os.path.basename(file)} may answer it", Place(self._tree.on_disk(file)))

    def route(self, request: HostRequest) -> Answer | None:
        """Why a URL with no file is not certainly missing."""
        path = request.decoded[1:]
        if index := self._index(f"{path.rstrip('/')}/".lstrip("/")):
            return self.script(index)
        if not self._may_run:
            return None
        return self._by_htaccess(request) or self._by_nearby_script(path) or self._for_any_path

    def has_rewrite_rule(self, path: str) -> bool:
        """Whether an .htaccess on the way to a decoded path has a RewriteRule."""
        return self._may_run and any(map(self._has_rewrite_rule, self._htaccess_files(path)))

    def _index(self, folder: str) -> str | None:
        return next(filter(None, (self._tree.file(folder + name) for name in _INDEX_SCRIPTS)), None)

    def _by_nearby_script(self, path: str) -> Answer | None:
        """Servers are commonly set up to hand `/a/b` to `a.php`, or to the nearest `index.php`."""
        folders = self._tree.folders_on(path)
        stem = folders[-1] + path.removeprefix(folders[-1]).partition("/")[0]
        named = (self._tree.file(stem + ending) for ending in ("", *SCRIPT_ENDINGS))
        for file in (*named, *map(self._index, reversed(folders))):
            if file and file.endswith(SCRIPT_ENDINGS):
                return self.script(file)
        return None

    def _other_servers(self) -> Iterator[Answer]:
        for name, pattern in _OTHER_SERVERS.items():
            for path in self._project.find(name):
                if found := search_file(path, pattern):
                    yield unchecked(f"a rule in {name} may answer it", found[0])

    def _htaccess_files(self, path: str) -> dict[str, str]:
        """Those on the way to a decoded path, each with the folder that its rules start from."""
        folders = self._tree.folders_on(path)[1:]
        inner = {file: top for top in folders if (file := self._project.inside(top + _HTACCESS))}
        return inner | dict.fromkeys(self._top_htaccess_files, "")

    def _by_htaccess(self, request: HostRequest) -> Answer | None:
        for file, folder in self._htaccess_files(request.decoded[1:]).items():
            # A RewriteRule sees the part below its folder, and a Redirect the whole path.
            below = request._replace(decoded=request.decoded.removeprefix(f"/{folder}"))
            if rule := self._htaccess(file).first(below) or self._htaccess(file).first(request):
                return unchecked(f"a rule in {_HTACCESS} may answer it", rule.place)
        return None


def _htaccess_rules(path: str) -> Iterator[HostRule]:
    """The paths that Apache's directives may answer. What they answer, we do not work out."""
    with suppress(Unreadable):
        for place, line in read_lines(path):
            if re.match(_FOR_ANY_PATH, line):
                yield HostRule(".*", place)
            elif (found := re.match(_FOR_SOME_PATHS, line)) and not re.match(_NO_ANSWER, line):
                directive, source = found[1], found[2].strip('"')
                if directive.lower() not in ("rewriterule", "redirectmatch"):
                    yield HostRule(re.escape(source.rstrip("/")) + "(?:/.*)?", place)
                else:  # outside a group, `RuleList` can see the text that the pattern needs
                    source = f"(?:{source})" if "|" in source else source
                    yield HostRule(f"(?i).*?{source}.*", place)
