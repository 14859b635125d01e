"""Vercel: redirects, then files, then rewrites."""

import os
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Setting, Unreadable, search_file
from sitemaplint.site.hosts.host import ALL_SERVED, Host
from sitemaplint.site.hosts.patterns import Pattern, from_path_pattern
from sitemaplint.site.hosts.request import HostRequest, unchecked
from sitemaplint.site.hosts.rules import CONDITIONAL, HostRule, RuleList, for_any_path, json_rules
from sitemaplint.site.hosts.server_code import UNREAD_VERCEL_FILES
from sitemaplint.site.project import BUILD_TOOLS, Project, beside, joined
from sitemaplint.site.servers.server import Answer

_NAME = "vercel.json"
_MAX_SOURCE = 4096
_USUAL_OUTPUTS = ("dist", "build", "out", "_site", "site", "www")
# These presets send every path with no file to a backend, or to the shell of a single-page app.
_BACKENDS = "express|hono|h3|koa|nestjs|elysia|fastify|fastapi|flask|fasthtml|django"
_PRESETS = (
    f"{_BACKENDS}|node|bun|python|ruby|go|rust|axum|actix-web|container"
    "|create-react-app|vue|angular|ionic-react|stencil|ember|preact|svelte|umijs"
)
_APPS = (
    "react-scripts|vue/cli-service|angular/cli|ionic/react|stencil/core|ember-cli|preact-cli"
    "|sirv-cli|umi"
)
_MANIFESTS = ("package.json", "requirements.txt", "pyproject.toml", "Pipfile")
# These serve `a.html` as `/a`.
_CLEAN_URL_PACKAGES = ("next", "nuxt", "@sveltejs/kit", "@astrojs/vercel")
_MIDDLEWARE = ("middleware.js", "middleware.ts", "src/middleware.js", "src/middleware.ts")
_UNMODELLED = ("routes", "builds", "proxy", "bulkRedirectsPath", "services", "experimentalServices")


class Vercel(Host):
    label = "Vercel"
    domains = (".vercel.app",)
    own_paths = ("/_vercel/",)
    settings_files = (_NAME,)
    spellings = ALL_SERVED
    page_endings: Sequence[str] = ("", "/index.html", "/index.htm")

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        settings = self.settings
        self._clean_urls, self._slash = settings["cleanUrls"], settings["trailingSlash"]
        is_next = settings["framework"].text == "nextjs"
        if self._clean_urls or is_next or project.packages.keys() & _CLEAN_URL_PACKAGES:
            self.page_endings = ("", ".html", "/index.html", "/index.htm")
        lists = [RuleList(rules, attrgetter("path")) for rules in json_rules(settings, _rule, 308)]
        self.redirects, self.rewrites, self.headers = lists
        self.code = RuleList(_code(project, settings))

    @staticmethod
    def is_ours(project: Project, settings: Setting) -> bool:
        if output := settings["outputDirectory"].text:
            return project.is_build_folder(beside(settings, output))
        # A build's output may be named in the dashboard. With none, public/ or the root is served.
        is_built = settings.either("buildCommand", "framework", "builds") or project.package_folder
        if is_built or project.folder_name in _USUAL_OUTPUTS:
            return True
        public = beside(settings, "public")
        default = public if os.path.isdir(public) else beside(settings)
        return project.is_build_folder(default) or not os.path.isfile(joined(default, "index.html"))

    def redirect_rule(self, old: str, new: str) -> str | None:
        # The redirects of cleanUrls and trailingSlash come first, so a rule sees their result.
        first = self._respelt(HostRequest("", old, old))
        source = (first and first.location) or old
        rule = f'{{"source": "{source}", "destination": "{new}", "permanent": true}}'
        return f'add `{rule}` at the top of "redirects" in {_NAME}'

    def without_headers(self, request: HostRequest) -> Answer:
        return self._respelt(request) or super().without_headers(request)

    def by_rule(self, rule: HostRule, request: HostRequest) -> Answer:
        if self._clean_urls and rule.status == 200 and rule.target.endswith(".html"):
            return unchecked('"cleanUrls" may hide the .html file of its rewrite', rule.place)
        return super().by_rule(rule, request)

    def _respelt(self, request: HostRequest) -> Answer | None:
        """The redirect by `cleanUrls` or `trailingSlash`, whether or not there is a file."""
        path, slash = request.path, self._slash.data
        bare = path.removesuffix("/")
        if self._clean_urls and bare.endswith((".html", "/index")):
            stem = bare.removesuffix(".html").removesuffix("/index")
            return request.respelt(f"{stem}/" if slash else stem, 308, self._clean_urls.place)
        if slash is None or not bare or (slash and f"{bare}/".startswith("/.well-known/")):
            return None
        name = bare.rpartition("/")[2]
        if path == bare and slash and "." not in name:
            return request.respelt(f"{path}/", 308, self._slash.place)
        if path != bare and (not slash or re.search(r"[^/]\.\w+$", name)):
            return request.respelt(bare, 308, self._slash.place)
        return None


def _rule(entry: Setting) -> HostRule:
    source = entry["source"].text
    if not source or len(source) > _MAX_SOURCE or not (translated := from_path_pattern(source)):
        message = '"source" is not a pattern that Vercel accepts; "any text" is written (.*)'
        raise Unreadable(entry.place, message)
    if entry["permanent"].data is not None and entry["statusCode"]:
        raise Unreadable(entry.place, 'redirect has both "permanent" and "statusCode"')
    pattern, names = translated
    conditions = [(one, key == "has") for key in ("has", "missing") for one in entry[key].entries()]
    # The URL decides a condition on its host, unless that catches a value for the destination.
    hosts = [
        (Pattern(text, one.place), is_needed)
        for one, is_needed in conditions
        if one["type"].text == "host" and (text := one["value"].text) and "(?<" not in text
    ]

    def applies(request: HostRequest) -> bool:
        return all(bool(host.match(request.host)) == is_needed for host, is_needed in hosts)

    reason = CONDITIONAL if len(hosts) < len(conditions) else None
    return HostRule(pattern, entry.place, names, unchecked=reason, applies=applies)


def _preset(project: Project, settings: Setting, top: str) -> Place | None:
    """What shows a preset that answers any path. A "framework", even null, outranks a package."""
    if (framework := dict(settings.pairs()).get("framework")) is not None:
        return framework.place if re.fullmatch(_PRESETS, framework.text or "") else None
    # Vercel tries the build tools before the backends.
    names = _APPS if project.packages.keys() & BUILD_TOOLS else f"{_BACKENDS}|{_APPS}"
    pattern = rf"""(?im)(?:^|["'@])(?:{names})(?![-\w])"""
    found = (search_file(joined(top, name), pattern) for name in _MANIFESTS)
    return next((place for place, _ in filter(None, found)), None)


def _code(project: Project, settings: Setting) -> Iterator[HostRule]:
    """The paths that a function, a backend or a setting that we do not follow may answer."""
    top = beside(settings) if settings.place.path else project.package_folder or project.folders[-1]
    if os.path.isdir(api := joined(top, "api")) and not project.is_build_folder(api):
        yield HostRule("/api(?:/.*)?", Place(api))
    if place := _preset(project, settings, top):
        yield HostRule(".*", place, unchecked="Vercel passes it on to the application")
    middleware = filter(os.path.isfile, (joined(top, name) for name in _MIDDLEWARE))
    for path in (*middleware, *project.find(*UNREAD_VERCEL_FILES)):
        yield HostRule(".*", Place(path), unchecked=f"{os.path.basename(path)} may answer it")
    yield from for_any_path(settings, *_UNMODELLED)
