"""Reads a CSV report of ours, or anyone's table of URLs, as a spreadsheet may have saved it."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice
from json import detect_encoding
from sys import intern
from typing import NamedTuple

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Obstacle
from sitemaplint.model.report import UrlRecord

# Every release writes these.
OUR_COLUMNS = {"url", "sitemap", "lastmod", "status", "final_url", "indexable", "rules"}
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .zip; .xls
_LINES_TRIED = 200
_ESCAPE = re.compile(r"(?:^|(?<=;))'(?=[\s\"]*[-=+@])|\\x([0-9a-f]{2})|\\u([0-9a-f]{4})")
_OBSTACLES = {obstacle.value: obstacle for obstacle in Obstacle}
_is_fingerprint = re.compile("v[0-9]+-[0-9a-f]+").fullmatch
_is_url = re.compile(r"(?i)https?://[^\s/]").match


class Table(NamedTuple):
    records: dict[str, UrlRecord]
    """The row of each URL. Of a report, these are the listed rows alone."""
    is_report: bool
    is_whole: bool = True
    """False for the report of a run that did not finish."""


def read_table(path: str) -> Table:
    try:
        with open(path, "rb") as binary:
            start = binary.read(4)
        if start in _ARCHIVES:
            raise SitemaplintError(f"{path} is a workbook or an archive; save its URLs as CSV")
        with open(path, encoding=detect_encoding(start), errors="surrogateescape") as file:
            head = list(islice(file, _LINES_TRIED))
            delimiter = _delimiter(head)
            table = _table(_rows(chain(head, file), delimiter))
        for url in table.records:
            if not url.isascii() and re.search("[\ud800-\udfff]", url):
                raise UnicodeError(f"{url} is not in UTF-8")
    except OSError as error:
        raise SitemaplintError(f"cannot read {path}: {error.strerror}") from None
    except (csv.Error, UnicodeError) as error:
        raise SitemaplintError(f"cannot read {path} ({error}); save it as CSV UTF-8") from None
    if not (table.records or table.is_report):
        raise SitemaplintError(f"{path} has no URL; it needs a column of full ones, with https://")
    return table


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def _delimiter(lines: list[str]) -> str:
    """Returns the delimiter that sets most URLs apart. A URL may hold any but a tab."""

    def rows_split(delimiter: str) -> tuple[int, int]:
        rows = [row for row in _rows(lines, delimiter) if len(row) > 1]
        return sum(any(map(_is_url, row)) for row in rows), len(rows)

    best = max("\t;,|", key=rows_split)
    return best if rows_split(best)[0] >= sum("://" in line for line in lines) / 2 else "\t"


def _table(rows: Iterator[list[str]]) -> Table:
    urls: dict[str, UrlRecord] = {}
    for row in rows:
        if url := next(filter(_is_url, row), "").partition("#")[0]:
            urls[url] = UrlRecord(url, "", None)
        elif OUR_COLUMNS.issubset(names := [cell.lower() for cell in row]):
            return _report(dict(zip(names, cells, strict=False)) for cells in rows)
    return Table(urls, is_report=False)


def _report(rows: Iterator[dict[str, str]]) -> Table:
    records: dict[str, UrlRecord] = {}
    is_whole = True
    for row in rows:
        if row.get("url", "").startswith(("Incomplete: ", "Interrupted: ")):
            is_whole = False
        elif row.get("url") and row.get("sitemap") and row.get("listed", "").lower() != "no":
            record = _record(row)
            if first := records.get(record.url):
                record = first._replace(rules=tuple(dict.fromkeys(first.rules + record.rules)))
            records[record.url] = record
    return Table(records, is_report=True, is_whole=is_whole)


def _record(row: dict[str, str]) -> UrlRecord:
    def text(name: str) -> str | None:
        cell = row.get(name, "")
        return (_ESCAPE.sub(_unescaped, cell) if "'" in cell or "\\" in cell else cell) or None

    def status(name: str) -> int | None:
        digits = re.match("[0-9]{3}", row.get(name, ""))
        return int(digits[0]) if digits else None

    checked = None
    with suppress(ValueError, OverflowError):  # a spreadsheet may have written it its own way
        checked = datetime.fromisoformat(row.get("checked", ""))
        checked = checked.replace(tzinfo=checked.tzinfo or UTC).astimezone(UTC)
    return UrlRecord(
        url=text("url") or "",
        sitemap=intern(text("sitemap") or ""),
        lastmod=intern(text("lastmod") or "") or None,
        status=status("status"),
        final_url=text("final_url"),
        final_status=status("final_status"),
        canonical=text("canonical"),
        indexable={"yes": True, "no": False}.get(row.get("indexable", "").lower()),
        obstacle=_OBSTACLES.get(row.get("obstacle", "").lower()),
        rules=tuple(row.get("rules", "").split()),
        content=row["content"] if _is_fingerprint(row.get("content", "")) else None,
        checked=checked,
    )


def _unescaped(escape: re.Match[str]) -> str:
    """Undoes what keeps a cell from being a formula, or from holding invisible characters."""
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else ""


def is_same_date(stored: str, lastmod: str) -> bool | None:
    """Whether an earlier `<lastmod>` is this one. None if a spreadsheet has left no way to tell."""
    if not (stored and lastmod) or lastmod.startswith(stored) or stored.startswith(lastmod):
        return bool(stored) == bool(lastmod)
    if re.fullmatch(r"\d{4}-\d\d-\d\d(?:T.*)?", stored):
        with suppress(ValueError):
            return datetime.fromisoformat(stored) == datetime.fromisoformat(lastmod)
    # A spreadsheet writes the day, month and year in any order.
    days = [re.match(r"(\d{1,4})[-./](\d\d?)[-./](\d{1,4})", date) for date in (stored, lastmod)]
    parts = [sorted(int(number) % 100 for number in day.groups()) for day in days if day]
    return parts[0] == parts[1] if all(days) else None
