"""The two formats that are read line by line: text sitemaps and robots.txt."""

import re
from functools import cache

from sitemaplint.model.columns import Column
from sitemaplint.model.findings import Severity
from sitemaplint.model.limits import MAX_ROBOTS_BYTES, MAX_VALUE_LENGTH, MAX_VALUES, LimitExceeded
from sitemaplint.read.faults import ROBOTS_SITEMAP_MISSPELT, Fault
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import ROBOTS_SITEMAP
from sitemaplint.urls import robots
from sitemaplint.wording import nearest

_LINE = r"[^ \t\r\n](?:[^\r\n]*[^ \t\r\n])?"  # without the blanks around it


def read_url_list(reading: Reading) -> None:
    sitemap, text = reading.sitemap, reading.mended
    if max(text.count("\n"), text.count("\r")) > MAX_VALUES:
        raise LimitExceeded(f"file has more than {MAX_VALUES:,} lines")
    lines = (line.strip(" \t") for line in text.replace("\r", "\n").split("\n"))
    urls = list(filter(None, lines))
    column = Column("loc", urls, starts=(line.start() for line in re.finditer(_LINE, text)))
    if column.has_longer_than(MAX_VALUE_LENGTH):
        raise LimitExceeded(f"a line has more than {MAX_VALUE_LENGTH:,} characters")
    sitemap.columns = {"loc": column} if urls else {}
    sitemap.entry_count, sitemap.complete = len(urls), True
    sitemap.entry_spans = cache(lambda: [line.span() for line in re.finditer(_LINE, text)])


def read_robots(reading: Reading) -> None:
    sitemap, text = reading.sitemap, reading.mended
    found = []
    for line in robots.lines(text[:MAX_ROBOTS_BYTES]):
        key = line.key.lower()
        if not (line.names_sitemap or _resembles_sitemap(key)):
            continue
        if key != "sitemap" and not re.search(r"://|^/|\.xml", line.value):
            continue  # prose, or another field
        found.append(line)
        if key == "sitemap" and line.has_colon:
            continue
        message = f'"{line.key}" is not "Sitemap"' if line.has_colon else "line has no colon"
        fault = Fault(
            ROBOTS_SITEMAP_MISSPELT,
            message,
            (line.key_start, line.value_start),
            repair="Sitemap: ",
            suggest="Sitemap:",
            severity=None if line.has_colon else Severity.ERROR,  # even Google cannot read that
            value=line.key,
        )
        reading.faults.append(fault)
    values, starts = [line.value for line in found], [line.value_start for line in found]
    sitemap.columns[ROBOTS_SITEMAP] = Column(ROBOTS_SITEMAP, values, starts=starts)
    sitemap.complete = True


def _resembles_sitemap(key: str) -> bool:
    return key.startswith(("s", "x")) and bool(nearest(key, ["sitemap"], cutoff=0.75))
