"""A row for each URL, for a spreadsheet and for a later run. `read.table` reads it back."""

import csv
import io
import re
from datetime import UTC
from itertools import chain

from sitemaplint.formats.escape import printable
from sitemaplint.model.report import Report, UrlRecord

_BOM = "\ufeff"  # without it, Excel does not read UTF-8
_HEADER = (
    "url,sitemap,lastmod,status,final_url,final_status,canonical,indexable,obstacle,rules,"
    "listed,change,content,checked"
)
_YES_OR_NO = {True: "yes", False: "no", None: ""}
# Where a comma is the decimal mark, Excel starts a new cell at each semicolon instead.
_FORMULA = re.compile(r'(^|;)(?=[\s"\u200c\u200d]*+[-=+@\uff0d\uff1d\uff0b\uff20])')
_BETWEEN_JOINERS = re.compile("[^\u200c\u200d]+")  # Persian and Indic words need those two


def render_csv(report: Report) -> str:
    text = io.StringIO(newline="")
    text.write(f"{_BOM}{_HEADER}\r\n")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    blanks = [""] * _HEADER.count(",")
    writer.writerows([_cell(f"{report.outcome}: {why}"), *blanks] for why in report.shortfalls)
    listed = (listing.each_record() for listing in report.listings)
    writer.writerows(map(_row, chain(*listed, report.other_records)))
    return text.getvalue()


def _row(record: UrlRecord) -> tuple[str | int | None, ...]:
    return (
        _cell(record.url),
        _cell(record.sitemap),
        _cell(record.lastmod),
        record.status,
        _cell(record.final_url),
        record.final_status,
        _cell(record.canonical),
        _YES_OR_NO[record.indexable],
        record.obstacle,
        _cell(" ".join(record.rules)),
        _YES_OR_NO[record.listed],
        record.change,
        _cell(record.content),
        f"{record.checked.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if record.checked else "",
    )


def _cell(text: str | None) -> str:
    if not text:
        return ""
    if text.isprintable():
        text = printable(text)
    else:
        text = _BETWEEN_JOINERS.sub(lambda found: printable(found[0]), text)
    is_harmless = text[0].isalnum() and ";" not in text
    return text if is_harmless else _FORMULA.sub(r"\1'", text)
