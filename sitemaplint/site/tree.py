"""A folder as a static host serves it. Nothing outside it can be reached."""

import os
import posixpath
import sys
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

_NEVER_DEPLOYED = (".git", "node_modules")
_PAGE_ENDINGS = ("", ".html", "/index.html", "/index.htm")
_MAX_BASE_DEPTH = 8


def is_html(file: str) -> bool:
    return file.endswith((".html", ".htm"))


def leading_folders(path: str) -> list[str]:
    """Where a site that has this path may be served: `/`, `/a/` and `/a/b/` for `/a/b`."""
    names = list(filter(None, path.split("/")))[:_MAX_BASE_DEPTH]
    return list(accumulate((f"{name}/" for name in names), initial="/"))


def _as_committed(name: str) -> str:
    """macOS takes "é" and "e" with an accent for one name, and Git there commits the first."""
    return unicodedata.normalize("NFC", name) if sys.platform == "darwin" else name


def _url_name(system_name: str) -> str:
    """The name as a host reads it: as UTF-8, whatever our locale makes of its bytes."""
    return os.fsencode(system_name).decode(errors="surrogateescape")


def _system_name(url_name: str) -> str:
    return os.fsdecode(url_name.encode(errors="surrogateescape"))


class Tree:
    """Looks names up in directory listings, which is case-sensitive on every system.

    A folder is listed once, when a path first leads through it: a lone sitemap may lie in a folder
    that is far too large to walk.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self._real_root = os.path.join(os.path.realpath(root or "."), "")
        self._listings: dict[str, dict[str, bool]] = {}
        self._links: set[str] = set()
        self.unreadable_folders: list[str] = []
        self.skipped: list[str] = []
        """A clause for each thing that was passed over in the folders that were listed so far."""

    def listing(self, folder: str) -> dict[str, bool]:
        """For each name in a folder ("" or "a/b/"), whether it is a folder itself."""
        found = self._listings.get(folder)
        if found is None:
            found = self._listings[folder] = {}
            try:
                with os.scandir(self._real_root + _system_name(folder)) as entries:
                    for entry in entries:
                        name = _as_committed(_url_name(entry.name))
                        if self._is_served(entry, folder + name):
                            found[name] = entry.is_dir()
            except PermissionError:
                self.unreadable_folders.append(folder)
                self._skip(folder, "permission was denied")
            except OSError:  # there is no such folder
                pass
        return found

    def _is_served(self, entry: os.DirEntry[str], path: str) -> bool:
        if not entry.is_symlink():
            return entry.is_file() or entry.is_dir()
        self._links.add(path)
        target = os.path.realpath(entry.path)
        if not (os.path.isfile(target) or os.path.isdir(target)):
            return False
        if not f"{target}{os.sep}".startswith(self._real_root):
            self._skip(path, "it is a link that leads out of the folder")
            return False
        return True

    def _skip(self, path: str, reason: str) -> None:
        self.skipped.append(f"{self.on_disk(path)} was not read, since {reason}")

    def file(self, path: str) -> str | None:
        """The path, tidied, if there is such a file."""
        path = _as_committed(path)
        folder, slash, name = path.rpartition("/")
        if name and folder + slash not in self._listings:
            path = posixpath.normpath(path).lstrip("/")
            folder, slash, name = path.rpartition("/")
            if self.folders_on(folder)[-1] != folder + slash:
                return None
        return path if name and self.listing(folder + slash).get(name) is False else None

    def page(self, path: str) -> str | None:
        """The file that answers for a URL's path on some host."""
        is_folder = not path or path.endswith("/")
        endings = ("index.html", "index.htm") if is_folder else _PAGE_ENDINGS
        for ending in endings:
            if found := self.file(path + ending):
                return found
        return None

    def folders_on(self, path: str) -> list[str]:
        """The folders that exist on the way to a path, from the top: "", "a/" and so on."""
        folders = [""]
        for name in path.split("/"):
            if not self.listing(folders[-1]).get(name):
                break
            folders.append(f"{folders[-1]}{name}/")
        return folders

    def on_disk(self, path: str) -> str:
        """A path that can be opened, and printed: it has forward slashes on Windows too."""
        return os.path.join(self.root, _system_name(path)).replace(os.sep, "/")

    def files(self) -> Iterator[str]:
        """Every file that is deployed, without following links to folders."""
        folders = [""]
        while folders:
            folder = folders.pop()
            for name, is_folder in self.listing(folder).items():
                if not is_folder:
                    yield folder + name
                elif name not in _NEVER_DEPLOYED and folder + name not in self._links:
                    folders.append(f"{folder}{name}/")

    def html_files(self) -> Iterator[str]:
        return filter(is_html, self.files())
