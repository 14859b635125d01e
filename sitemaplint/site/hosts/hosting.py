"""Which hosts a folder may be meant for, and the one answer that stands for them all."""

import os
import re
from collections import ChainMap

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Unreadable
from sitemaplint.site.hosts.cloudflare import Cloudflare
from sitemaplint.site.hosts.firebase import Firebase
from sitemaplint.site.hosts.github_pages import GitHubPages, Jekyll, drops_underscores
from sitemaplint.site.hosts.host import Host, StaticServer
from sitemaplint.site.hosts.netlify import Netlify
from sitemaplint.site.hosts.request import MISSING, HostRequest, request_for, unchecked
from sitemaplint.site.hosts.server_code import SCRIPT_ENDINGS, ServerCode
from sitemaplint.site.hosts.vercel import Vercel
from sitemaplint.site.project import Project
from sitemaplint.site.servers.server import Answer
from sitemaplint.site.tree import Tree

# Where several are possible, a report names them in this order.
HOST_TYPES: dict[str, type[Host]] = {
    "vercel": Vercel,
    "netlify": Netlify,
    "firebase": Firebase,
    "cloudflare": Cloudflare,
    "github-pages": GitHubPages,
    "static": StaticServer,
}

# These read none of the files that are signs of the hosts that we know.
_OTHER_HOSTS = (".onrender.com", ".surge.sh", ".amplifyapp.com", ".azurestaticapps.net")


class Hosting:
    """A folder on its host, or on each of the hosts that it may be meant for."""

    def __init__(self, tree: Tree, name: str | None, address_host: str) -> None:
        """The host is the one with that name, or else those that the address and the files show."""
        project = Project(tree)
        named = HOST_TYPES[name] if name else None
        self._tree = tree
        may_run = named in (None, StaticServer)
        self._code = ServerCode(project, may_run=may_run)
        signs = {named: ""} if named else _signs(project, address_host.lower(), self._code)
        self._hosts = [_load(host_type, project) for host_type in signs] or [Host(project)]
        self.label = " or ".join(host.label for host in self._hosts) or None
        """As in "Netlify or Cloudflare Pages"; None if nothing shows the host."""
        self.sign = " and ".join(dict.fromkeys(signs.values())) or None
        """The file or address that showed the host; None if it was named."""
        self.problems = _certain_problems(self._hosts)
        """Host files that cannot be parsed, and lines that the host drops."""
        self.can_rewrite = GitHubPages not in signs
        self._drops_underscores = GitHubPages in signs and drops_underscores(project)
        has_jekyll = GitHubPages in signs or (may_run and project.inside("_config.yml"))
        self._jekyll = Jekyll(tree) if has_jekyll and not tree.file(".nojekyll") else None
        self.has_server_code = self._code.exists or any(host.has_code for host in self._hosts)
        """Whether a function, a script or a server's rule may answer for a URL with no file."""

    def route(self, origin: str, tail: str) -> Answer:
        """What a crawler gets. The tail is the encoded path from the folder's top, with a query."""
        request = request_for(origin, tail)
        try:
            answer = self._hosts[0].route(request)
            for host in self._hosts[1:]:
                if answer.status != 200 or answer.is_fallback or answer.headers:
                    answer = _milder(answer, host.route(request))
            if answer.file and answer.file.endswith(SCRIPT_ENDINGS):
                return self._code.script(answer.file)
            if answer.status == 404 and not answer.place:
                return self._code.route(request) or self._missing(request)
        except Unreadable as error:
            return unchecked(error.message, error.place)
        return answer

    def _missing(self, request: HostRequest) -> Answer:
        """A 404, unless the path may have a page all the same."""
        tree, path, host = self._tree, request.decoded[1:], self._hosts[0]
        if self._jekyll and (source := self._jekyll.source_of(path)):
            return unchecked("Jekyll may make it from its sources", source)
        if f"{path}/".startswith(tuple(tree.unreadable_folders)):
            return unchecked("its folder cannot be read", None)
        file = tree.page(path) or tree.file(f"{path.removesuffix('/')}.html")
        if file and self.sign and host.is_deployed(file):
            # Only the defaults of a host that we guessed kill this spelling, so it may be alive.
            return Answer(status=404, is_doubtful=True)
        return MISSING

    def serves_everywhere(self, origin: str, tail: str) -> bool:
        """Whether each possible host answers with the path's own file, and no redirect."""
        request = request_for(origin, tail)
        try:
            answers = [host.without_headers(request) for host in self._hosts]
        except Unreadable:
            return False
        is_served = all(answer.status == 200 and not answer.is_fallback for answer in answers)
        return is_served and not self._code.has_rewrite_rule(request.decoded[1:])

    def redirect_rule(self, old_path: str, new_path: str) -> str | None:
        """How to redirect one encoded path to another permanently, as a clause of a remedy."""
        if re.search(r'[][?*+!:(){}$\\"\s]', old_path + new_path):  # a host would see a pattern
            return None
        rules = dict.fromkeys(host.redirect_rule(old_path, new_path) for host in self._hosts)
        return ", or ".join(filter(None, rules)) or None

    def is_dropped_by_jekyll(self, file: str) -> bool:
        """Whether GitHub Pages leaves out this file of the folder."""
        return self._drops_underscores and "/_" in f"/{file}"


def _signs(project: Project, address_host: str, code: ServerCode) -> dict[type[Host], str]:
    """Each host that the folder may be meant for, with the address or the file that shows it."""
    signs: dict[type[Host], str] = {}
    if address_host.endswith(_OTHER_HOSTS):
        return signs
    for host_type in HOST_TYPES.values():
        if address_host.endswith(host_type.domains):
            return {host_type: "its address"}
        try:
            sign = host_type.sign(project)
        except Unreadable as error:
            sign = error.place.path
        if sign:
            signs[host_type] = sign
    if not signs.keys() & {Netlify, Cloudflare} and (sign := project.inside(*Netlify.own_files)):
        signs |= {Netlify: sign, Cloudflare: sign}
    if len(signs) > 1 or code.has_rules:  # a CNAME file is often left over from an earlier host
        signs.pop(GitHubPages, None)
    return signs


def _load(host_type: type[Host], project: Project) -> Host:
    """Reads a host's files. If that fails, the folder is served as by the unknown host."""
    try:
        return host_type(project)
    except Unreadable as error:
        host = Host(project)
        host.label = host_type.label
        host.problems[error.place] = error.message
        return host


def _certain_problems(hosts: list[Host]) -> list[tuple[Place, str]]:
    """The lines that are dropped by every possible host that reads their file."""
    problems = []
    for place, message in sorted(ChainMap(*(host.problems for host in hosts)).items()):
        readers = (host for host in hosts if os.path.basename(place.path) in host.own_files)
        if all(place in host.problems for host in readers):
            problems.append((place, message))
    return problems


def _milder(first: Answer, second: Answer) -> Answer:
    """The answer that is less of a fault, so that we report only what holds on both hosts."""
    # No rule asks for the fallback of Cloudflare Pages, so nothing says that the page is meant.
    answers = [MISSING if one.is_fallback and not one.place else one for one in (first, second)]
    return min(answers, key=_harshness)


def _harshness(answer: Answer) -> tuple[int, ...]:
    """Sorts answers from the mildest to the worst."""
    is_dead, is_redirect = answer.status >= 400, answer.location is not None
    return (
        is_dead,
        is_dead and answer.place is not None,
        is_redirect,
        is_redirect and answer.status not in (301, 308),
        answer.is_fallback,
        answer.unchecked is not None,
        len(answer.headers),
    )
