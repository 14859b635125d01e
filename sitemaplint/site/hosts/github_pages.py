"""GitHub Pages, which has no rules, but runs Jekyll unless it is told not to."""

import re
from functools import cached_property

from sitemaplint.model.findings import Place
from sitemaplint.read.load import peek
from sitemaplint.read.source import Source
from sitemaplint.site.config_files import search_file
from sitemaplint.site.hosts.host import GITHUB_PAGES, Host
from sitemaplint.site.project import Project, joined
from sitemaplint.site.tree import Tree, is_html

_MARKDOWN = (".md", ".markdown")
_MAKES_PAGES = r"(?m)^(?:collections|permalink|paginate|plugins|gems|defaults)[ \t]*:"
# Many a site of plain HTML gives its 404 page a permalink, and no other.
_MOVES_PAGE = r"\ufeff?---.*\n(?:(?!---).*\n)*?(?:permalink|redirect_from):(?!.*404)"
_UPLOADED = r"""upload-pages-artifact(?:.*\n){1,4}?\s*path:\s*["']?([-\w./]+)"""
# The first runs no Jekyll, and the others add .nojekyll to the branch that they push.
_SKIPS_JEKYLL = r"actions/deploy-pages|peaceiris/actions-gh-pages|mkdocs gh-deploy|\.nojekyll"


class GitHubPages(Host):
    label = "GitHub Pages"
    domains = (".github.io",)
    may_run_code = False
    spellings = GITHUB_PAGES

    @classmethod
    def sign(cls, project: Project) -> str | None:
        for workflow in project.workflows("actions/deploy-pages"):
            uploaded = search_file(workflow, _UPLOADED)
            if not uploaded or project.lies_in(joined(project.folders[-1], uploaded[1][1])):
                return workflow
        return next(project.find("CNAME"), None)


def drops_underscores(project: Project) -> bool:
    """Whether Jekyll runs, and has no `include` that may keep names that start with "_"."""
    includes = (search_file(path, "(?m)^include:") for path in project.find("_config.yml"))
    return not any((*project.find(".nojekyll"), *project.workflows(_SKIPS_JEKYLL), *includes))


class Jekyll:
    """The pages that Jekyll would make, where the folder holds its sources and not its output."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def source_of(self, path: str) -> Place | None:
        stem = f"/{path}".removesuffix(".html").removesuffix("/index").strip("/")
        names = (stem + name for name in ("", "/index", "/README", "/readme"))
        sources = (self._tree.file(name + ending) for name in names for ending in _MARKDOWN)
        if file := next(filter(None, sources), None):
            return Place(self._tree.on_disk(file))
        may_be_made = re.search(r"(?:^|/)[^/.]*$|\.(?:html|xml|json|txt)$|[0-9]$", path)
        return self._page_maker if may_be_made else None

    @cached_property
    def _page_maker(self) -> Place | None:
        """The setting or the front matter that lets Jekyll make pages at other addresses."""
        if found := search_file(self._tree.on_disk("_config.yml"), _MAKES_PAGES):
            return found[0]
        pages = (file for file in self._tree.files() if is_html(file) or file.endswith(_MARKDOWN))
        for path in map(self._tree.on_disk, sorted(pages)):
            if "_posts/" in path or re.match(_MOVES_PAGE, peek(Source(path, path), 4096)):
                return Place(path)
        return None
