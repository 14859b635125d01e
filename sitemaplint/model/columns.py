"""Columns of values, and the screens that find suspects without a Python loop over them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sitemaplint.model.findings import Hit

T = TypeVar("T")

SEPARATOR = "\0"  # XML forbids it, so no value holds it
WHITESPACE = " \t\r\n"


def join(values: list[str]) -> str:
    return f"\0{SEPARATOR.join(values)}\0" if values else SEPARATOR


def holds(text: str, needle: str) -> bool:
    """`needle in text`, for a long text that probably lacks it."""
    # Looking for one character is some twenty times faster than looking for several.
    return all(map(text.__contains__, needle)) and needle in text


class ValueType(NamedTuple):
    """A simple type of one of the bundled XSDs."""

    schema: str
    name: str
    description: str
    base: str
    facets: dict[str, list[str]]


class Strings:
    """A list of strings, also held as one string in which each stands between two separators."""

    def __init__(self, joined: str) -> None:
        self.joined = joined
        self._holds: dict[str, bool] = {}
        self._unlike: dict[str, list[str]] = {}

    @cached_property
    def values(self) -> list[str]:
        return self.joined.split(SEPARATOR)[1:-1]

    @cached_property
    def distinct(self) -> dict[str, None]:
        return dict.fromkeys(self.values)

    def has_longer_than(self, limit: int) -> bool:
        # A longer string would cover a whole window of half that length.
        window, find = max(1, limit // 2), self.joined.find
        starts = range(0, len(self.joined) - window, window)
        is_possible = any(find(SEPARATOR, start, start + window) < 0 for start in starts)
        return is_possible and max(map(len, self.values)) > limit

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __getitem__(self, row: int) -> str:
        return self.values[row]

    def holds(self, needle: str) -> bool:
        if needle not in self._holds:
            self._holds[needle] = holds(self.joined, needle)
        return self._holds[needle]

    def containing(self, *needles: str) -> list[tuple[int, str]]:
        """The row and value of each string that holds any of the needles."""
        present = [needle for needle in needles if self.holds(needle)]
        if not present:
            return []
        search = re.compile("|".join(map(re.escape, present))).search
        return [(row, value) for row, value in enumerate(self.values) if search(value)]

    def unlike(self, pattern: str) -> list[str]:
        """The distinct strings that the regular expression does not match in full."""
        if self.values and pattern not in self._unlike:
            is_repetitive = len(set(self.values[:200])) < 100
            joined = join(list(self.distinct)) if is_repetitive else self.joined
            found = re.findall(f"\0(?!(?:{pattern})\0)([^\0]+)", joined)
            self._unlike[pattern] = list(dict.fromkeys(found))
        return self._unlike.get(pattern, [])


class Column(Strings):
    """Every value of one field in a file, unescaped and trimmed, in file order.

    An entry that lacks the field, or leaves it empty, has no row.
    """

    def __init__(
        self,
        field: str,
        values: list[str],
        *,
        joined: str | None = None,
        padded: list[str] | None = None,
        raw: list[str] | None = None,
        starts: Iterable[int] = (),
        entries: Callable[[], Iterable[int]] | None = None,
        value_type: ValueType | None = None,
        most_in_one_entry: int = 1,
    ) -> None:
        super().__init__(joined or join(values))
        self.field = field
        self.values = values
        self.padded = padded or values
        """The values before trimming."""
        self.raw = raw or values
        """The values as the file spells them."""
        self.value_type = value_type
        self.most_in_one_entry = most_in_one_entry
        """No entry has more rows than this, which is known without counting them."""
        # An iterator, so that a lone finding near the top of a file costs next to nothing.
        self._later_starts = iter(starts)
        self._starts: list[int] = []
        self.each_entry = entries or (lambda: range(len(values)))
        self._readings: dict[str, list[tuple[int, Any]]] = {}

    def readings(self, usual: str, read: Callable[[str], T]) -> list[tuple[int, T]]:
        """Each row that does not match `usual`, and what `read` makes of it. It is cached."""
        if usual not in self._readings:
            unusual = self.unlike(usual)
            known = dict(zip(unusual, map(read, unusual), strict=True))
            values = enumerate(self.values) if known else ()
            self._readings[usual] = [(row, known[v]) for row, v in values if v in known]
        return self._readings[usual]

    def judge(self, verdict: Callable[[str], Hit | None]) -> Iterator[Hit]:
        """Asks once about each distinct value, and yields the answer for every row that has it."""
        faulty = {value: hit for value in self.distinct if (hit := verdict(value))}
        if not faulty:
            return
        for row, value in enumerate(self.values):
            if value in faulty:
                yield faulty[value]._replace(field=self.field, row=row)

    def start_of(self, row: int) -> int:
        """Where a row's raw value starts in the text that was read."""
        try:
            return self._starts[row]
        except IndexError:
            self._starts += islice(self._later_starts, row + 1 - len(self._starts) + 1024)
            return self._starts[row]

    @cached_property
    def entries(self) -> list[int]:
        """For each row, the number of the entry that it belongs to."""
        return list(self.each_entry())
