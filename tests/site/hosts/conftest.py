import json

import pytest
from support import SITE, write

from sitemaplint.site.hosts.hosting import Hosting
from sitemaplint.site.tree import Tree

PAGES = ("index.html", "404.html", "file.html", "folder/index.html")


class Deployed:
    """A folder on its host. Called with a tail, it gives the route in a few words."""

    def __init__(self, tree, hosting):
        self.tree, self.hosting = tree, hosting

    def route(self, tail, origin=SITE):
        return self.hosting.route(origin, tail)

    def __call__(self, tail, origin=SITE):
        route = self.route(tail, origin)
        if route.unchecked:
            return "unchecked"
        if route.location:
            return f"{route.status} {route.location}"
        if route.status != 200:
            return f"{route.status} doubtful" if route.is_doubtful else str(route.status)
        return f"fallback {route.file}" if route.is_fallback else route.file

    def place(self, tail):
        return str(self.route(tail).place).replace("\\", "/")

    def headers(self, tail, origin=SITE):
        return [f"{one.name}: {one.value}" for one in self.route(tail, origin).headers]

    @property
    def problems(self):
        return {str(place).replace("\\", "/"): text for place, text in self.hosting.problems}


@pytest.fixture
def deploy(tmp_path):
    """Writes a repository with pages in dist/. A file given as a dict is written as JSON."""

    def deploy(files=(), *, pages=PAGES, host=None, address="acme.net", folder="dist"):
        texts = {
            name: json.dumps(content, indent=1) if isinstance(content, dict) else content
            for name, content in dict(files).items()
        }
        write(tmp_path, {".git/HEAD": "", **{f"{folder}/{page}": "" for page in pages}, **texts})
        tree = Tree(folder)
        return Deployed(tree, Hosting(tree, host, address))

    return deploy
