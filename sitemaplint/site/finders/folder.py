"""The sitemaps of a build folder."""

import os
from collections.abc import Collection, Iterable, Iterator

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.kind import Kind
from sitemaplint.model.visit import Unchecked, Visit, Why
from sitemaplint.read.source import Source
from sitemaplint.site import project
from sitemaplint.site.address import ROBOTS
from sitemaplint.site.finders import indexes_first
from sitemaplint.site.finders.server import ServerFinder
from sitemaplint.site.hosts.hosting import Hosting
from sitemaplint.site.servers.folder import Folder
from sitemaplint.site.servers.server import Want
from sitemaplint.site.survey import USUAL_NAMES, Survey, kind_of, sitemap_names, survey
from sitemaplint.site.tree import Tree
from sitemaplint.site.visitor import Visitor
from sitemaplint.site.witnesses import address_of, file_at
from sitemaplint.urls.origin import split_url

_SURVEYED_WITHOUT_PAGES = 3  # the largest sitemaps at each level
_NOT_BUILT = Unchecked(
    Why.DYNAMIC, "it is not among these static files, though the build may add it"
)


class FolderFinder(ServerFinder):
    def __init__(
        self, root: str, *, base_url: str | None, host: str | None, other_targets: Collection[str]
    ) -> None:
        """`other_targets` holds the real paths of the run's other files and folders."""
        super().__init__(root)
        self._tree = tree = Tree(root)
        self._given, self._other_targets = base_url, other_targets
        # A feed is a sitemap only where robots.txt or an index names it.
        self._names = [
            name
            for name in [*sitemap_names(tree), *filter(tree.file, [ROBOTS])]
            if kind_of(self._source_of(name)) not in (Kind.RSS, Kind.ATOM)
        ]
        heeds_cname = host in (None, "github-pages")
        address = address_of(tree, self._survey(), base_url, heeds_cname=heeds_cname)
        origin, path = split_url(address.base)
        folder = Folder(tree, Hosting(tree, host, origin.host), address.base, address.aliases)
        if project.is_static_input(tree):
            folder.lacks = dict.fromkeys(Want, _NOT_BUILT)
        self.server = self.folder = folder
        self.address, self.file_visitor = address, Visitor(folder)
        self.assumption = _assumption(root, folder, is_inferred=address.is_inferred)
        if ROBOTS in self._names and path == "/":  # crawlers look for it nowhere else
            self.robots.add(origin.key, self._source_of(ROBOTS))

    def _survey(self) -> Survey:
        """A sample from the sitemaps that a crawler is led to, since others may be left over."""
        tree = self._tree
        # With no page to look up, a pass over all the files would add a fifth to the run.
        most = None if any(tree.html_files()) else _SURVEYED_WITHOUT_PAGES

        def opened(names: Iterable[str]) -> list[Source]:
            sources = map(self._source_of, sorted(set(names)))
            readable = (source for source in sources if os.access(source.name, os.R_OK))
            return sorted(readable, key=lambda source: -os.path.getsize(source.name))[:most]

        def open_urls(urls: list[str]) -> list[Source]:
            return opened(found[1] for url in urls if (found := file_at(tree, url)))

        found = survey(opened(filter(_is_tried, self._names)), open_urls)
        return found if found.pages else survey(opened(self._names), open_urls)

    def _source_of(self, name: str) -> Source:
        url = self.folder.url_of(name) if self.folder else ""
        visit = Visit(url, file=self._tree.on_disk(name))
        return self.source(visit)._replace(is_robots=name == ROBOTS)

    def source(self, visit: Visit) -> Source:
        return Source(
            name=visit.file or "",
            path=visit.file,
            address=visit.url or None,
            redirected_to=visit.final_url if visit.hops else None,
            inferred=not self._given,
            trusted_origin=self._given,
        )

    def rounds(self) -> Iterator[list[Source]]:
        tree = self._tree
        for name in self._names:
            if name in USUAL_NAMES and project.is_jekyll_template(tree, name):
                raise SitemaplintError(
                    f"{tree.on_disk(name)} is a Jekyll template, so this is not the built "
                    "site: run `jekyll build`, then `sitemaplint _site`"
                )
        sources = {name: self._source_of(name) for name in self._names}
        real = {name: os.path.realpath(source.name) for name, source in sources.items()}
        reached = [name for name in sources if _is_tried(name) or real[name] in self._other_targets]
        yield from indexes_first(list(map(sources.pop, reached)))
        if self._leads_to_pages():
            root = os.path.join(os.path.realpath(tree.root), "")
            inner = tuple(os.path.join(t, "") for t in self._other_targets if t.startswith(root))
            rest = [source for name, source in sources.items() if not real[name].startswith(inner)]
            yield [source._replace(address=None, is_orphan=True) for source in rest]
        else:
            yield from indexes_first(list(sources.values()))
        if self._names in ([], [ROBOTS]) and not self.has_sitemap():
            tried = "looked in robots.txt, and for sitemap.xml and its like"
            hint = project.what_to_type(tree.root) or tried
            raise SitemaplintError(f"no sitemap in {tree.root}: {hint}")

    def _leads_to_pages(self) -> bool:
        """Whether the files so far list pages, and every child of an index was found among them."""
        indexes = (file for file in self.files if file.kind is Kind.INDEX)
        is_cut_off = any(index.is_partial or None in index.children for index in indexes)
        return any(file.lists_pages for file in self.files) and not is_cut_off


def _is_tried(name: str) -> bool:
    """Whether a crawler may ask for the file without being led to it."""
    return name in USUAL_NAMES or name == ROBOTS


def _assumption(root: str, folder: Folder, *, is_inferred: bool) -> str | None:
    label, sign = folder.hosting.label, folder.hosting.sign
    is_inferred = is_inferred and "://" in folder.base
    parts = [f"at {folder.base}"] if is_inferred else []
    if label:
        start = "and " if parts and sign else ""  # the sign shows the host, and not the address
        parts.append(f"{start}by {label}, going by {sign}" if sign else f"by {label}")
    options = ["--base-url"] if is_inferred else []
    options += ["--host"] if sign else []
    if options:
        parts.append(f"({' or '.join(options)} overrules this)")
    name = "this folder" if os.path.normpath(root) == os.curdir else root
    return f"{name} is served {' '.join(parts)}" if parts else None
