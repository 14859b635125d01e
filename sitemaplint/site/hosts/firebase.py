"""Firebase Hosting: redirects, then files, then rewrites."""

import re

from sitemaplint.site.config_files import NO_SETTINGS, Setting, Unreadable, read_settings
from sitemaplint.site.hosts import host
from sitemaplint.site.hosts.patterns import from_glob, from_path_pattern
from sitemaplint.site.hosts.request import HostRequest, unchecked
from sitemaplint.site.hosts.rules import HostRule, RuleList, for_any_path, json_rules
from sitemaplint.site.project import Project, beside
from sitemaplint.site.servers.server import Answer

# By "cleanUrls" and "trailingSlash".
_SPELLINGS = {
    (False, False): host.FIREBASE_NO_SLASH,
    (True, None): host.FIREBASE_CLEAN_URLS,
    (True, True): host.WITH_SLASH,
    (True, False): host.WITHOUT_SLASH,
}


class Firebase(host.Host):
    label = "Firebase Hosting"
    domains = (".web.app", ".firebaseapp.com")
    own_paths = ("/__/",)
    page_endings = ("/index.html", ".html")

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        site = self.settings
        slash = None if site["trailingSlash"].data is None else bool(site["trailingSlash"])
        self.spellings = _SPELLINGS.get((bool(site["cleanUrls"]), slash), host.AS_ON_DISK)
        self.redirects, self.rewrites, self.headers = map(RuleList, json_rules(site, _rule, 301))
        self.code = RuleList(for_any_path(site, "source", "i18n"))
        globs = (from_glob(f"/{glob.removeprefix('./')}") for glob in site["ignore"].texts())
        self.ignored = RuleList(HostRule(glob, site["ignore"].place, status=404) for glob in globs)

    @classmethod
    def find_settings(cls, project: Project) -> Setting:
        """The site that is served from the folder, of the several that a project may host."""
        for path in project.find("firebase.json"):
            for site in read_settings(path)["hosting"].one_or_more():
                public, source = site["public"].text, site["source"].text or ""
                if public is None and project.lies_in(beside(site, source)):
                    return site
                if public is not None and project.is_build_folder(beside(site, public)):
                    return site
        return NO_SETTINGS

    def by_file(self, request: HostRequest) -> Answer:
        answer = super().by_file(request)
        cause = self.settings["cleanUrls" if request.path.endswith(".html") else "trailingSlash"]
        is_by_setting = answer.location and cause.data is not None
        return answer._replace(place=cause.place) if is_by_setting else answer

    def by_rule(self, rule: HostRule, request: HostRequest) -> Answer:
        answer = super().by_rule(rule, request)
        if answer.file and answer.file != rule.target.lstrip("/"):
            return unchecked("its rewrite does not give a file's full name", rule.place)
        return answer


def _rule(entry: Setting) -> HostRule:
    if expression := entry["regex"].text:
        return HostRule(expression, entry.place, is_broad=True)
    if not (glob := entry.either("glob", "source").text):
        raise Unreadable(entry.place, 'rule has neither "source" nor "regex"')
    path = f"/{glob.lstrip('!').lstrip('/')}"
    with_captures = from_path_pattern(path) if "/:" in path else None
    pattern, names = with_captures or (from_glob(path), re.findall(r"/:(\w+)", path))
    pattern = f"(?!{pattern}/?$).*" if glob.startswith("!") else f"{pattern}/?"
    return HostRule(pattern, entry.place, names, is_broad=bool(re.search("[*?!]", glob)))
