"""The way in: load, decode, sniff and read one source, mending it if it has to be."""

from collections.abc import Iterator
from datetime import datetime

from sitemaplint.model.findings import Severity
from sitemaplint.model.kind import Kind
from sitemaplint.model.limits import MAX_BYTES, MAX_ROBOTS_BYTES, LimitExceeded
from sitemaplint.model.profile import Profile
from sitemaplint.read.faults import (
    ENCODING_NOT_UTF8,
    FILE_TOO_LARGE,
    GZIP_TWICE,
    LIMIT_EXCEEDED,
    SPLIT_IT,
    XML_SYNTAX,
    Fault,
    Refused,
)
from sitemaplint.read.load import decode, load
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import STYLESHEET, Sitemap
from sitemaplint.read.sniff import has_placeholders, may_hold_php, refuse_template, sniff
from sitemaplint.read.source import Source
from sitemaplint.read.xml.columns import read_root
from sitemaplint.read.xml.prolog import declared_encoding, prolog_faults, stylesheet_column
from sitemaplint.read.xml.syntax import Malformed, has_illegal_characters


def read(source: Source, profile: Profile, now: datetime) -> Reading:
    """Whatever is wrong with the content becomes a fault. Only a failure to open it raises."""
    reading = Reading(Sitemap(source, profile, now))
    try:
        _read(reading)
    except LimitExceeded as error:
        reading.faults.append(Fault(LIMIT_EXCEEDED, f"{error}, so it was not checked"))
    except Refused as refusal:
        unread = Sitemap(source, profile, now)
        unread.size, unread.text = reading.sitemap.size, reading.sitemap.text
        reading = Reading(unread)
        reading.faults.append(refusal.fault)
    return reading


def _read(reading: Reading) -> None:
    sitemap, faults = reading.sitemap, reading.faults
    data, gzip_layers = load(sitemap.source)
    if len(data) > MAX_BYTES:
        help = f"it was not read, since it is also past our own limit of {MAX_BYTES:,}"
        raise Refused(Fault(FILE_TOO_LARGE, _too_large(sitemap.profile), help=help))
    size = len(data)
    sitemap.size, sitemap.compressed = size, gzip_layers > 0
    if gzip_layers > 1:
        faults.append(Fault(GZIP_TWICE, "file is compressed twice"))
    text, sitemap.encoding, is_utf8 = decode(data)
    sitemap.text = reading.mended = text
    is_plain = is_utf8 and not has_illegal_characters(data, text)
    del data
    if sitemap.source.is_robots:
        sitemap.kind = Kind.ROBOTS
    else:
        sitemap.kind, sitemap.root_start = sniff(text, sitemap.source.name)
    faults += _file_faults(sitemap, size)
    if not is_plain:
        from sitemaplint.read.mend.characters import drop_echoes, mend_characters

        mend_characters(reading)
    if sitemap.kind in (Kind.ROBOTS, Kind.TEXT):
        from sitemaplint.read.lines import read_robots, read_url_list

        read_lines = read_robots if sitemap.kind is Kind.ROBOTS else read_url_list
        read_lines(reading)
    else:
        _read_xml(reading, is_utf8)
        if not is_plain:
            drop_echoes(reading)
    reading.may_be_written = not has_placeholders(sitemap)


def _too_large(profile: Profile) -> str:
    return f"file is larger than {profile.max_bytes:,} bytes before compression"


def _file_faults(sitemap: Sitemap, size: int) -> Iterator[Fault]:
    """What is wrong with the size and the encoding of the file."""
    if sitemap.kind is Kind.ROBOTS:
        if size > MAX_ROBOTS_BYTES:
            message = f"Google ignores what robots.txt says past {MAX_ROBOTS_BYTES:,} bytes"
            yield Fault(FILE_TOO_LARGE, message, severity=Severity.WARNING)
    elif size > sitemap.profile.max_bytes:
        help = f"it has {size:,}; {SPLIT_IT}"
        yield Fault(FILE_TOO_LARGE, _too_large(sitemap.profile), help=help, value=str(size))
    if not sitemap.encoding.startswith("utf-8"):
        label = declared_encoding(sitemap.text[:1024])
        message = f"file is encoded as {sitemap.encoding.upper()}, not UTF-8"
        span = label.span(1) if label else (0, 0)
        yield Fault(ENCODING_NOT_UTF8, message, span, help="save it as UTF-8")


def _read_xml(reading: Reading, is_utf8: bool) -> None:
    sitemap = reading.sitemap
    prolog = reading.mended[: sitemap.root_start]
    reading.faults += prolog_faults(prolog, is_utf8=is_utf8)
    try:
        read_root(reading)
        is_sound = True
    except Malformed:  # mending here would keep alive all that the attempt has built
        is_sound = False
    if not is_sound or reading.faults or may_hold_php(sitemap.text):
        refuse_template(sitemap.text)
    if not is_sound:
        from sitemaplint.read.mend.scan import mend

        is_whole = mend(reading)
        try:
            read_root(reading)
        except Malformed as error:
            message = f"file is not well-formed XML ({error}), so its entries were not checked"
            span = sitemap.root_start, sitemap.root_start + 1
            reading.faults.append(Fault(XML_SYNTAX, message, span))
        sitemap.complete &= is_whole
    if stylesheet := stylesheet_column(prolog):
        sitemap.columns[STYLESHEET] = stylesheet
