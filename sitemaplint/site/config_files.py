"""Reads a project's configuration files, and remembers the line of each value in JSON and TOML."""

import json
import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from sitemaplint.model.findings import Place

_MAX_FILE_BYTES = 8 * 2**20
_MAX_DOTS = 2000  # in a line of TOML, since tomllib is quadratic in the parts of a key
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//.*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_KEY = r"""(?<![^\s{,.\["'])([-\w@/]++)["']?\s*+[:=.\]]"""


class Unreadable(Exception):
    """A file or a pattern that we cannot follow, or that its host would refuse."""

    def __init__(self, place: Place, message: str) -> None:
        self.place = place
        self.message = message


class Setting:
    """A value in a JSON or TOML file. One that is absent has no data, and its parent's line.

    The parsers keep no positions, so a value's line is the next one, from its parent's on, that
    holds its key.
    """

    def __init__(self, data: object, place: Place, key_lines: dict[str, list[int]]) -> None:
        self.data, self.place, self._key_lines = data, place, key_lines

    def __getitem__(self, key: str) -> "Setting":
        data = self.data.get(key) if isinstance(self.data, dict) else None
        place = self.place
        if data is not None and (lines := self._key_lines.get(key)):
            place = Place(place.path, lines[bisect_left(lines, place.line, hi=len(lines) - 1)])
        return Setting(data, place, self._key_lines)

    def __bool__(self) -> bool:
        return bool(self.data)

    @property
    def text(self) -> str | None:
        # JSON can spell a null and half of a surrogate pair, which no path or report can hold.
        return re.sub("[\0\ud800-\udfff]", "?", self.data) if isinstance(self.data, str) else None

    def status(self, default: int) -> int:
        if self.data is None:
            return default
        if not re.fullmatch(r"[1-9][0-9]{2}(?:\.0)?", str(self.data)):
            raise Unreadable(self.place, "value is not an HTTP status")
        return int(str(self.data)[:3])

    def either(self, *keys: str) -> "Setting":
        """The first of these keys that is set."""
        return next((self[key] for key in keys if self[key].data is not None), self[keys[0]])

    def pairs(self) -> list[tuple[str, "Setting"]]:
        return [(key, self[key]) for key in self.data] if isinstance(self.data, dict) else []

    def entries(self) -> list["Setting"]:
        """The items of what must be a list."""
        if self.data is not None and not isinstance(self.data, list):
            raise Unreadable(self.place, "value is not a list")
        return self.one_or_more()

    def one_or_more(self) -> list["Setting"]:
        if not isinstance(self.data, list):
            return [] if self.data is None else [self]
        items, place = [], self.place
        for data in self.data:  # a table stands at its first key, after the last of the one before
            keys = []
            for key in data if isinstance(data, dict) else ():
                keys.append(place := Setting(data, place, self._key_lines)[key].place)
            items.append(Setting(data, min(keys, default=place), self._key_lines))
            place = Place(place.path, place.line + 1) if keys else place
        return items

    def texts(self) -> list[str]:
        return [item.text for item in self.one_or_more() if item.text is not None]


NO_SETTINGS = Setting(None, Place(""), {})
"""Stands in for a file that is not there."""


def read_settings(path: str) -> Setting:
    """Parses a JSON or TOML file. Only Vercel refuses comments and trailing commas."""
    text, is_toml = read_text(path), path.endswith(".toml")
    if not is_toml and os.path.basename(path) != "vercel.json":
        text = _without_comments(text)
    try:
        data = _parse(text, is_toml=is_toml)
    except RecursionError:
        raise Unreadable(Place(path), "file is nested too deeply") from None
    except json.JSONDecodeError as error:
        is_loose = _without_comments(text) != text
        cause = ", which allows no comment or trailing comma" if is_loose else ""
        raise Unreadable(Place(path, error.lineno), f"file is not valid JSON{cause}") from None
    except ValueError as error:
        found = re.search(r"at line ([0-9]+), column [0-9]+\)$", str(error))
        number = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise Unreadable(Place(path, number), "file is not valid TOML") from None
    if not isinstance(data, dict):
        raise Unreadable(Place(path), "file does not hold a JSON object")
    key_lines: dict[str, list[int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for key in () if line.lstrip().startswith("#") else re.findall(_KEY, line):
            key_lines.setdefault(key, []).append(number)
    return Setting(data, Place(path), key_lines)


def _without_comments(text: str) -> str:
    """Drops comments and trailing commas, and keeps every line where it is."""
    for dropped in (_COMMENT, r",(?=\s*+[]}])"):
        text = re.sub(
            f"({_STRING})|{dropped}",
            lambda found: found[1] or " " + "\n" * found[0].count("\n"),
            text,
        )
    return text


def _parse(text: str, *, is_toml: bool) -> object:
    if not is_toml:
        return json.loads(text, parse_int=lambda digits: int(digits[:20]))
    import tomllib

    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        raise RecursionError
    return tomllib.loads(text)


def read_text(path: str) -> str:
    """Empty if there is no such file."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > _MAX_FILE_BYTES:
                raise Unreadable(Place(path), f"file is larger than {_MAX_FILE_BYTES >> 20} MiB")
            text = file.read().decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise Unreadable(Place(path), f"file cannot be read: {error.strerror}") from None
    if "\0" in text[:100]:
        raise Unreadable(Place(path), "file is not UTF-8; it may have been saved as UTF-16")
    return text


def read_lines(path: str) -> Iterator[tuple[Place, str]]:
    """The trimmed lines that are neither blank nor comments."""
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if line and not line.startswith("#"):
            yield Place(path, number), line


def search_file(path: str, pattern: str) -> tuple[Place, re.Match[str]] | None:
    """The first match in a file that only gives hints, and so may be absent or unreadable."""
    try:
        text = read_text(path)
    except Unreadable:
        return None
    found = re.search(pattern, text)
    return found and (Place(path, text.count("\n", 0, found.start()) + 1), found)
