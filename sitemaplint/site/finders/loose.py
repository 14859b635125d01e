"""Files named one by one, and the children that lie beside an index.

A lone sitemap should start fast, so what only an index or `--base-url` needs is imported late.
"""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sitemaplint.model.visit import Why
from sitemaplint.paths import forward_slashes
from sitemaplint.read.load import peek
from sitemaplint.read.source import Source
from sitemaplint.site.address import ROBOTS, Address
from sitemaplint.site.files import DeadEnd, SiteFile
from sitemaplint.site.finders import Child, Finder, child_urls, indexes_first, lineage
from sitemaplint.urls.identity import folder_of, path_below, shared_folder, url_path
from sitemaplint.urls.origin import origin_of, split_url, tail_of

if TYPE_CHECKING:
    from sitemaplint.site.servers.server import Server
    from sitemaplint.site.tree import Tree

_ROBOTS_LINE = r"(?im)^\ufeff?(?:user-agent|sitemap) ?:"


class LooseFinder(Finder):
    def __init__(self, sources: list[Source], base_url: str | None, live: "Server | None") -> None:
        """With `live`, robots.txt is the live site's."""
        super().__init__(sources[0].name)
        self._sources, self._base_url = sources, base_url
        self.address = Address(base_url) if base_url else None
        if live:
            from sitemaplint.site.visitor import Visitor

            self.file_visitor = Visitor(live)

    def rounds(self) -> Iterator[list[Source]]:
        yield from indexes_first(list(map(self._named, self._sources)))

    def _named(self, source: Source) -> Source:
        name = os.path.basename(source.path or "")
        source = source._replace(is_target=True, is_robots=_is_robots(source, name))
        if not self._base_url:
            return source
        self._add_robots_above(source, self._base_url)
        address = self._base_url + url_path(name or "sitemap.xml")
        return source._replace(address=address, trusted_origin=self._base_url)

    def follow(self, parent: SiteFile) -> list[Child]:
        from sitemaplint.site.tree import Tree

        source, urls = parent.source, child_urls(parent)
        folder, name = os.path.split(source.path or "")
        tree = Tree(folder)
        base = source.address and folder_of(source.address)
        base = base or (source.path and _inferred_base(tree, urls))
        if base and source.is_robots:
            self.robots.add(origin_of(base).key, source)
        elif base:
            self._add_robots_above(source, base)
        indexes = lineage(parent, source.address or (base and base + url_path(name)))

        def child(url: str) -> Child:
            if origin_of(url).fault:
                return DeadEnd("was not checked, since it is not a full URL", Why.SKIPPED)
            if "?" in url:
                return DeadEnd("was not checked, since it has a query string", Why.DYNAMIC)
            path = path_below(url, base) if base and source.path else None
            if not (found := path and tree.file(path)):
                return DeadEnd("was not checked, since it is not beside this file", Why.SKIPPED)
            return Source(
                name=tree.on_disk(found),
                path=tree.on_disk(found),
                address=url,
                inferred=source.inferred or not source.address,
                indexes=indexes,
                trusted_origin=self._base_url,
            )

        return list(map(child, urls))

    def _add_robots_above(self, source: Source, base: str) -> None:
        """The site's robots.txt, for a sitemap in a sub-folder, whose scope it may widen."""
        origin, prefix = split_url(base)
        folder = os.path.dirname(source.path or "")
        if source.path and prefix != "/" and _path_above(folder, prefix) == "/":
            path = os.path.abspath(os.path.join(folder, "../" * (prefix.count("/") - 1), ROBOTS))
            if os.access(path, os.R_OK) and os.path.isfile(path):
                self.robots.add(origin.key, Source(forward_slashes(path), path))


def _is_robots(source: Source, name: str) -> bool:
    if name.lower().endswith((".xml", ".gz")):
        return False
    return name.lower() == ROBOTS or bool(re.search(_ROBOTS_LINE, peek(source, 4096)))


def _inferred_base(tree: "Tree", urls: list[str]) -> str | None:
    """The URL of the index's folder: the one under which most of its children are found."""
    from sitemaplint.site.survey import main_origin, survey
    from sitemaplint.site.tree import leading_folders

    if not (origin := main_origin(urls)):
        return None
    urls = sorted(url for url in urls if origin_of(url).key == origin)

    def children_under(prefix: str) -> int:
        found = (tree.file(path_below(url, origin + prefix) or "") for url in urls[:200])
        names = list(filter(None, found))
        # A matching file name alone proves nothing: the folder or the child's URLs must agree.
        if (top := _path_above(tree.root, prefix)) == "/":
            return len(names)
        pages = survey(Source(name, tree.on_disk(name)) for name in names[:5]).pages
        return len(names) if any(f"{tail_of(url)}/".startswith(top) for url in pages) else 0

    return origin + max(leading_folders(shared_folder(urls)), key=children_under)


def _path_above(folder: str, prefix: str) -> str:
    """What is left of a URL path without the last segments that the folder's path ends in too."""
    folder = os.path.abspath(folder)
    while prefix != "/" and prefix.endswith(f"/{url_path(os.path.basename(folder))}/"):
        folder, prefix = os.path.dirname(folder), prefix[:-1].rpartition("/")[0] + "/"
    return prefix
