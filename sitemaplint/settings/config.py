"""`sitemaplint.toml`, or `[tool.sitemaplint]` in `pyproject.toml`.

It is data only: no key loads code, sends a secret, or writes a file.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.paths import folders_up, is_on_disk, relative_name
from sitemaplint.settings.options import Option, checked, resolve
from sitemaplint.wording import one_of

FORMAT_VERSION = 1
NAMES = ("sitemaplint.toml", "pyproject.toml")

Config = dict[str, Any]
"""Each option's value, with paths from the working directory; `root` is the file's own folder."""


def find_config(explicit: str | None, declared: Mapping[str, Option]) -> Config:
    """The given file, or the nearest one from the working directory upward."""
    if not explicit:
        return _first(folders_up(os.curdir), declared)
    if (table := _table(explicit)) is None:
        raise SitemaplintError(f"{explicit} has no [tool.sitemaplint] table")
    return _config(explicit, table, declared)


def nearer_config(start: str, declared: Mapping[str, Option]) -> Config:
    """The nearest from that folder upward, unless it governs the working directory too."""
    ours = folders_up(os.curdir)
    return _first((folder for folder in folders_up(start) if folder not in ours), declared)


def _first(folders: Iterable[str], declared: Mapping[str, Option]) -> Config:
    for path in (os.path.join(folder, name) for folder in folders for name in NAMES):
        if os.path.isfile(path) and (table := _table(path := relative_name(path, "."))) is not None:
            return _config(path, table, declared)
    return {}


def _table(path: str) -> Any:
    is_shared = os.path.basename(path) == "pyproject.toml"
    try:
        with open(path, "rb") as file:
            data = file.read()
        if is_shared and b"sitemaplint" not in data:
            return None  # another tool's file, whose faults are not ours to report
        import tomllib

        document = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise SitemaplintError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SitemaplintError(f"{path} is not UTF-8, which TOML requires") from None
    except (ValueError, RecursionError) as error:
        raise SitemaplintError(f"{path} is not valid TOML: {error}") from None
    tools = document.get("tool")
    table = tools.get("sitemaplint") if isinstance(tools, dict) else None
    return table if is_shared or (table is not None and len(document) == 1) else document


def _config(path: str, table: Any, declared: Mapping[str, Option]) -> Config:
    """Checked whole, also where the command line overrules it, so that no mistake lies hidden."""
    if not isinstance(table, dict):
        raise SitemaplintError(f"{path}: [tool.sitemaplint] must be a table")
    version = table.pop("version", FORMAT_VERSION)
    if type(version) is not int or version < 1:
        raise SitemaplintError(f'{path}: "version" must be a whole number above 0')
    if version > FORMAT_VERSION:
        raise SitemaplintError(f"{path} is for a newer sitemaplint (format {version!r})")
    root = os.path.dirname(path) or os.curdir
    offered = (name for name, option in declared.items() if option.in_config or option.group)
    keys = {name.replace("_", "-"): declared[name] for name in offered}
    try:
        values = {key.replace("-", "_"): _value(key, table[key], keys, root) for key in table}
        resolve(values)
    except SitemaplintError as error:
        raise SitemaplintError(f"{path}: {error}") from None
    return values | {"root": root}


def _value(key: str, value: Any, keys: Mapping[str, Option], root: str) -> Any:
    option = keys[one_of("key", key, keys)]
    if not option.in_config:
        raise SitemaplintError(f'"{key}" is for the command line only, as --{key}')
    value = checked(f'"{key}"', value, option)
    if not option.form.is_path:
        return value
    return [_beside(root, name) for name in value] if option.form.is_list else _beside(root, value)


def _beside(root: str, name: str) -> str:
    is_relative = name not in ("", "-") and is_on_disk(name) and not os.path.isabs(name)
    return relative_name(os.path.join(root, name), ".") if is_relative else name
