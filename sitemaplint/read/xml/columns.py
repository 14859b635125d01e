"""Reads the root element into a sitemap's columns, and reports values that no rule can judge."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import compress, repeat

from sitemaplint.model.columns import WHITESPACE, Column, join
from sitemaplint.model.findings import NO_ENTRY
from sitemaplint.model.limits import MAX_DEPTH, MAX_VALUE_LENGTH, LimitExceeded
from sitemaplint.read.faults import XML_STRAY_TEXT, Fault
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import ENTRY_TAGS
from sitemaplint.read.xml.body import Body
from sitemaplint.read.xml.layout import STRAY_TEXT, UNUSED, empty_fault
from sitemaplint.read.xml.markup import TooDeep
from sitemaplint.read.xml.syntax import START_TAG, Malformed, trimmed, unescaped
from sitemaplint.wording import character_name

_EVERY_ROW = repeat(True)


def read_root(reading: Reading) -> None:
    """Fills in the sitemap's columns. If it raises `Malformed`, it has changed nothing."""
    body = _body(reading)
    columns: dict[str, Column] = {}
    faults: list[Fault] = []
    for code, raw in sorted(body.raw.items()):
        field = body.layouts.catalogue.fields[code]
        if field is STRAY_TEXT:
            stray = _column(body, code)
            faults += (_stray_text(stray, row, reading) for row, text in enumerate(stray) if text)
        elif field is not UNUSED:
            columns[field.name] = _without_empty(body, code, reading, faults)
        elif not reading.unmend:
            unescaped(raw, join(raw))  # nothing reads them, but they must be well-formed
    sitemap = reading.sitemap
    sitemap.columns = {name: column for name, column in columns.items() if column}
    sitemap.namespaces = body.layouts.namespaces
    sitemap.entry_count, sitemap.entry_spans = body.entry_count, cache(body.entry_spans)
    sitemap.complete = all(layout.readable for layout in body.layouts.distinct)
    reading.faults += [*faults, *body.faults()]


def _body(reading: Reading) -> Body:
    """In a mended file, an entry that is still not well-formed is reported and skipped."""
    root = re.compile(START_TAG).match(reading.mended, reading.sitemap.root_start)
    if not root:
        raise Malformed("the root's start tag cannot be read")
    entry_end = entry_end_tag(reading)
    try:
        return Body(reading, root[0], entry_end)
    except Malformed:
        if not reading.unmend:
            raise
    try:
        return Body(reading, root[0], "")  # entries inside other elements do not split
    except TooDeep:
        raise LimitExceeded(f"elements are nested more than {MAX_DEPTH} deep") from None
    except Malformed:
        return Body(reading, root[0], entry_end, skip_broken=True)


def entry_end_tag(reading: Reading) -> str:
    """The end tag at which the root is split. Feeds are small, and are read in one piece."""
    name = ENTRY_TAGS.get(reading.sitemap.kind)
    found = name and re.search(rf"</(?:[^\s<>:]+:)?{name}\s*>", reading.mended)
    return found[0] if found else ""


def _column(body: Body, code: int, kept: Iterable[object] = _EVERY_ROW) -> Column:
    """The field's column, with the rows for which `kept` has something true."""
    field = body.layouts.catalogue.fields[code]
    raw = body.raw[code] if kept is _EVERY_ROW else list(compress(body.raw[code], kept))
    joined = join(raw)
    padded = unescaped(raw, joined, is_attribute=field.is_attribute)
    values, joined = trimmed(padded, joined if padded is raw else join(padded))
    in_layouts = (layout.entries_by_field.get(field.name, ()) for layout in body.layouts.distinct)
    column = Column(
        field.name,
        values,
        joined=joined,
        padded=padded,
        raw=raw,
        starts=compress(body.starts(code), kept),
        entries=lambda: compress(body.entries(field.name), kept),
        value_type=field.value_type,
        most_in_one_entry=max(map(len, in_layouts)),
    )
    if column.has_longer_than(MAX_VALUE_LENGTH):
        raise LimitExceeded(f"file has a value of more than {MAX_VALUE_LENGTH:,} characters")
    return column


def _without_empty(body: Body, code: int, reading: Reading, faults: list[Fault]) -> Column:
    """The field's column less its empty values, which are added to the faults."""
    field, column = body.layouts.catalogue.fields[code], _column(body, code)
    values = column.values
    # Attribute columns keep their rows, so that they line up with each other.
    if "@" in field.name or all(values):
        return column
    for row, value in enumerate(values):
        if not value and field.if_empty:
            start = column.start_of(row)
            tag, end = reading.mended.rfind("<", 0, start), start + len(column.raw[row])
            span = reading.in_file(tag), reading.in_file(end)
            faults.append(empty_fault(field)._replace(span=span, entry=column.entries[row]))
    return _column(body, code, kept=values)


def _stray_text(column: Column, row: int, reading: Reading) -> Fault:
    text, raw = column[row], column.raw[row]
    start = column.start_of(row) + len(raw) - len(raw.lstrip(WHITESPACE))
    span = reading.in_file(start), reading.in_file(start + len(raw.strip(WHITESPACE)))
    what = "text" if text[0].isprintable() else character_name(text[0])
    # A URL that lacks its tags must not be deleted, and neither must half a merge.
    repair = None if re.search(r"://|<<<<|====|>>>>", text) else ""
    message = f"{what} stands between elements"
    return Fault(XML_STRAY_TEXT, message, span, repair, is_safe=False, value=text, entry=NO_ENTRY)
