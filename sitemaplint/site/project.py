"""The project around a folder: its files, its packages, and whether a server renders its pages."""

import os
import shlex
from collections.abc import Iterator
from itertools import islice

from sitemaplint.paths import folders_up
from sitemaplint.read.load import peek
from sitemaplint.read.source import Source
from sitemaplint.site.config_files import Setting, Unreadable, read_settings, search_file
from sitemaplint.site.survey import sitemap_names
from sitemaplint.site.tree import Tree

# Frameworks that can render a page that has no file: the package, its name and its server's port.
SERVER_FRAMEWORKS = {
    "next": ("Next.js", 3000),
    "nuxt": ("Nuxt", 3000),
    "@sveltejs/kit": ("SvelteKit", 4173),
    "@astrojs/vercel": ("Astro", 4321),
    "@astrojs/netlify": ("Astro", 4321),
    "@astrojs/cloudflare": ("Astro", 4321),
    "@astrojs/node": ("Astro", 4321),
    "@remix-run/dev": ("Remix", 3000),
    "@react-router/dev": ("React Router", 3000),
    "@solidjs/start": ("SolidStart", 3000),
    "@tanstack/react-start": ("TanStack Start", 3000),
    "@builder.io/qwik-city": ("Qwik City", 4173),
    "@analogjs/platform": ("Analog", 3000),
    "@angular/ssr": ("Angular", 4000),
}
_SERVER_FILES = {"manage.py": 8000, "artisan": 8000, "config.ru": 3000, "wp-settings.php": 8080}
# These copy `public/` or `static/` into the build, and add the pages.
BUILD_TOOLS = ("astro", "vite", "vitepress", "@docusaurus/core", "@11ty/eleventy")
COPIED_FOLDERS = ("public", "static")
_NOT_BUILDS = ("node_modules", "vendor", "venv", "site-packages", "templates", "layouts", "themes")
_HIDDEN_BUILDS = (".output", ".vitepress", ".vuepress", ".vercel")
_DEEPEST, _MOST_FOLDERS = 4, 5_000


def packages_in(folder: str) -> dict[str, Setting]:
    """The dependencies in a folder's package.json, by name; none if it is absent or broken."""
    try:
        manifest = read_settings(joined(folder, "package.json"))
    except Unreadable:
        return {}
    return dict(manifest["dependencies"].pairs() + manifest["devDependencies"].pairs())


class Project:
    """A build folder and the folders above it, in which its host's files may lie."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.folders = _folders_up_to_repository(tree.root or ".")
        """Nearest first, as the user would type them."""
        top = self.folders[-1]
        self.repository = top if os.path.exists(os.path.join(top, ".git")) else None
        self._real_root = os.path.realpath(tree.root)
        self.folder_name = os.path.basename(self._real_root)
        manifest = next(self.find("package.json"), None)
        self.package_folder = manifest and (os.path.dirname(manifest) or ".")
        """The nearest folder that has a package.json."""
        self.packages = packages_in(self.package_folder) if self.package_folder else {}

    def find(self, *names: str) -> Iterator[str]:
        """The paths of the files with these names, nearest first."""
        paths = (joined(folder, name) for folder in self.folders for name in names)
        return filter(os.path.isfile, paths)

    def inside(self, *names: str) -> str:
        """The path of the first of these files that is in the build folder itself, or ""."""
        return next((self.tree.on_disk(name) for name in names if self.tree.file(name)), "")

    def is_build_folder(self, path: str) -> bool:
        return os.path.realpath(path) == self._real_root

    def lies_in(self, path: str) -> bool:
        """Whether the build folder is at or below this path."""
        return _is_within(self._real_root, path)

    def files_in(self, folder: str, endings: tuple[str, ...]) -> list[str]:
        """The paths with these endings below a folder; none if it is not within the project."""
        is_ours = os.path.isdir(folder) and _is_within(folder, self.folders[-1])
        files = sorted(Tree(folder).files()) if is_ours else []
        return [joined(folder, file) for file in files if file.endswith(endings)]

    def workflows(self, pattern: str) -> Iterator[str]:
        """The repository's GitHub workflows that hold the pattern."""
        paths = self.files_in(joined(self.folders[-1], ".github/workflows"), (".yml", ".yaml"))
        return (path for path in paths if search_file(path, pattern))

    @property
    def server_framework(self) -> str | None:
        """The package that may render pages, unless the folder is its static export."""
        packages, top = self.packages, self.tree.listing("")
        if "next" in packages:
            is_export = "_next" in top or self.folder_name == "out"
        elif "nuxt" in packages:
            is_export = "200.html" in top  # only `nuxt generate` writes it
        else:
            is_export = "@sveltejs/adapter-static" in packages and self.folder_name != "static"
        found = (name for name in SERVER_FRAMEWORKS if name in packages)
        return None if is_export else next(found, None)


def _folders_up_to_repository(root: str) -> list[str]:
    """The folder and those above it. Outside a repository, only its parent counts."""
    folders = [root]
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = joined(folders[-1], os.pardir)
        if os.path.abspath(parent) == os.path.abspath(folders[-1]):
            return folders[:2]
        folders.append(parent)
    return folders


def _is_within(path: str, folder: str) -> bool:
    return os.path.realpath(folder) in folders_up(os.path.realpath(path))


def joined(folder: str, *paths: str) -> str:
    """Joins with forward slashes. In settings, a path that starts with one is relative too."""
    parts = (path.replace("\\", "/").lstrip("/") for path in paths)
    return os.path.normpath(os.path.join(folder, *parts)).replace(os.sep, "/")


def beside(settings: Setting, *paths: str) -> str:
    """A path that starts from the folder of the settings' file."""
    return joined(os.path.dirname(settings.place.path), *paths)


def _server_port(folder: str) -> int | None:
    packages = packages_in(folder)
    ports = [port for name, (_, port) in SERVER_FRAMEWORKS.items() if name in packages]
    ports += [3000] if "express" in packages else []
    ports += [port for name, port in _SERVER_FILES.items() if os.path.isfile(joined(folder, name))]
    return ports[0] if ports else None


def is_static_input(tree: Tree) -> bool:
    """Whether the folder holds only the static files of a site whose pages are made elsewhere."""
    parent, name = os.path.split(os.path.abspath(tree.root))
    if name not in COPIED_FOLDERS or tree.page(""):
        return False
    return bool(_server_port(parent) or packages_in(parent).keys() & BUILD_TOOLS)


def is_jekyll_template(tree: Tree, name: str) -> bool:
    """Whether Jekyll has yet to make the file that is served, as GitHub Pages has it do."""
    if not tree.file("_config.yml") or tree.file(".nojekyll"):
        return False
    return peek(Source(name, tree.on_disk(name)), 16).removeprefix("\ufeff").startswith("---")


def what_to_type(folder: str) -> str | None:
    """The commands that suit a project whose root holds no sitemap."""
    found = [Tree(path) for path in _folders_with_sitemaps(folder)]
    builds = [tree for tree in found if not is_static_input(tree)]
    with_pages = [tree for tree in builds if any(tree.html_files())]
    builds = [tree for tree in with_pages if os.path.basename(tree.root) != "src"] or builds
    port = _server_port(folder)
    named = [joined(tree.root) for tree in builds or ([] if port else found)]
    commands = [f"`sitemaplint {shlex.quote(path)}`" for path in named]
    hints = [f"try {' or '.join(commands)}"] if commands else []
    if not with_pages and packages_in(folder):
        hints.append("build the site first, and name the folder that you deploy")
    if port:
        hints.append(
            "if a server renders the site, start it and type "
            f"`sitemaplint http://localhost:{port} --check-urls` (see Previews in docs/ci.md)"
        )
    return "; ".join(hints) or None


def _folders_with_sitemaps(root: str) -> Iterator[str]:
    """Searches breadth first, and not below a folder that has sitemaps."""
    queue = [(root, 0)]
    for folder, depth in islice(queue, _MOST_FOLDERS):  # the queue grows as it is read
        tree = Tree(folder)
        homes = {name.rpartition("/")[0] for name in sitemap_names(tree)}
        if homes & {"", "sitemap", "sitemaps"} or len(homes) > 1 or (homes and tree.page("")):
            yield folder
        elif depth < _DEEPEST:
            names = (name for name, is_folder in sorted(tree.listing("").items()) if is_folder)
            queue += [(tree.on_disk(name), depth + 1) for name in names if _may_hold_build(name)]


def _may_hold_build(name: str) -> bool:
    return name in _HIDDEN_BUILDS if name.startswith(".") else name not in _NOT_BUILDS
