"""A column of URLs, taken apart into origins (few, judged once each) and tails (screened)."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, repeat

from sitemaplint.model.columns import SEPARATOR, Column, Strings, holds, join
from sitemaplint.model.findings import Fix, Hit, Severity
from sitemaplint.urls.identity import ORDINARY, normalised, rooted, without_index_names
from sitemaplint.urls.origin import ORIGIN, Flaw, Origin, origin_of, parse_origin


class Urls:
    """The URLs of one column."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.field = column.field
        groups, self.tails = _split(column)
        self.origins: list[tuple[Origin, Sequence[int]]] = [
            (parse_origin(text), rows) for text, rows in groups.items()
        ]
        """Each distinct origin with its rows, in order of first use."""
        self.sound_origins = [(origin, rows) for origin, rows in self.origins if not origin.fault]
        self.pathless = {
            row
            for origin, rows in self.origins
            if origin.fault and not origin.fault.has_path
            for row in rows
        }
        """The rows whose value is so unlike a URL that only its origin is reported."""

    @cached_property
    def unusual_characters(self) -> set[str]:
        """The characters in the tails that RFC 3986 does not allow."""
        return set(self.tails.joined.encode().translate(None, ORDINARY).decode())

    @cached_property
    def plain_tails(self) -> Strings:
        """The tails, each in the one spelling of its request."""
        if not (self.unusual_characters or self.tails.holds("%") or self.tails.holds("/.")):
            return self.tails
        joined = normalised(self.tails.joined)
        return self.tails if joined == self.tails.joined else Strings(joined)

    @cached_property
    def keys(self) -> list[str]:
        """For each row, its `request_key` and any fragment."""
        is_plain = all(origin.text == origin.key for origin, _ in self.origins)
        lacks_slash = is_plain and re.search("\0[^/]", self.tails.joined)
        if is_plain and not lacks_slash and self.plain_tails is self.tails:
            return self.column.values
        keys = list(map(rooted, self.plain_tails))
        for origin, rows in self.origins:
            prefix = origin.key or origin.text
            for row in rows:
                keys[row] = prefix + keys[row]
        return keys

    @cached_property
    def repeated_pages(self) -> list[tuple[int, int]]:
        """Each row with the `page_key` of an earlier one, and the first row that had it."""
        # With one origin and no escapes, a request has one spelling, so the URLs serve as keys.
        is_literal = len(self.origins) == 1 and not any(map(self.tails.holds, ("%", "/.", "\0?")))
        keys = self.column.values if is_literal else self.keys
        if self.tails.holds("/index."):
            pages = Strings(without_index_names(join(keys))).values
        else:
            pages = list(map(str.removesuffix, keys, repeat("/")))
        return self.repeats(pages)

    def repeats(self, keys: list[str]) -> list[tuple[int, int]]:
        if len(set(keys)) == len(keys):
            return []
        first_rows: dict[str, int] = {}
        firsts = enumerate(map(first_rows.setdefault, keys, count()))
        return [(row, first) for row, first in firsts if first != row and row not in self.pathless]

    @cached_property
    def _tail_lines(self) -> str:
        return self.tails.joined.replace(SEPARATOR, "\n")

    def may_match(self, pattern: str, needles: tuple[str, ...]) -> bool:
        """Where a needle is common, as "=" is in queries, one search saves one for each URL."""
        if not any(map(self.tails.holds, needles)):
            return False
        return bool(re.search(pattern, self._tail_lines, re.MULTILINE))

    def find(self, pattern: str, *needles: str) -> Iterator[tuple[int, str, re.Match[str]]]:
        """The row, the URL and the first match of `pattern` in each tail that has one.

        Only tails that hold one of the needles are tried, so every match must imply a needle.
        """
        if not self.may_match(pattern, needles):
            return
        search, urls = re.compile(pattern).search, self.column.values
        for row, tail in self.tails.containing(*needles):
            url = urls[row]
            if (match := search(url, len(url) - len(tail))) and row not in self.pathless:
                yield row, url, match

    def hit(
        self,
        row: int,
        message: str,
        span: tuple[int, int | None],
        *,
        suggest: str | None = None,
        fix: Fix = Fix.UNSAFE,
        severity: Severity | None = None,
    ) -> Hit:
        """A hit on a part of a URL. `fix` applies where there is a suggestion."""
        suggest = None if suggest == self.column[row] else suggest
        how = fix if suggest else None
        return Hit(self.field, row, message, *span, suggest=suggest, fix=how, severity=severity)


def origin_faults(columns: list[Urls], kind: Flaw, help: str | None = None) -> Iterator[Hit]:
    """A hit for each URL whose scheme or host has that kind of fault."""
    for urls in columns:
        for origin, rows in urls.origins:
            if origin.fault and origin.fault.kind is kind:
                message, end = origin.fault.message, len(origin.text) or None
                yield from (Hit(urls.field, row, message, end=end, help=help) for row in rows)


def _split(column: Column) -> tuple[dict[str, Sequence[int]], Strings]:
    if column and not (first := origin_of(column[0])).fault:
        tails = column.joined.replace(f"\0{first.text}/", "\0/")
        if holds(tails, home := f"\0{first.text}\0"):  # the home page without its slash
            tails = tails.replace(home, "\0\0")
        if len(column.joined) - len(tails) == len(first.text) * len(column):
            return {first.text: range(len(column))}, Strings(tails)
    return split_each(column)


def split_each(column: Column) -> tuple[dict[str, Sequence[int]], Strings]:
    parts = re.split(f"\0({ORIGIN})", column.joined[:-1])
    groups: dict[str, list[int]] = {}
    for row, origin in enumerate(parts[1::2]):
        groups.setdefault(origin, []).append(row)
    return {**groups}, Strings(join(parts[2::2]))
