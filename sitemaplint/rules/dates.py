"""`<lastmod>`, and the dates of the video and news extensions."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sitemaplint.model.columns import Column
from sitemaplint.model.findings import Hit, Severity, Topic
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.rules.w3c_dates import PLAIN_DATE, ParsedDate, is_full_date, read_date

_EXTENSION_DATES = ("video:publication_date", "video:expiration_date", "news:publication_date")
# It is tomorrow in Kiribati from 10:00 UTC, and clocks drift.
_ZONE_ALLOWANCE = timedelta(hours=15)
_WITHOUT_ZONE = len("YYYY-MM-DDThh:mm:ss")


def _unusual(column: Column) -> list[tuple[int, ParsedDate]]:
    return column.readings(PLAIN_DATE, read_date)


def _hit(field: str, row: int, date: ParsedDate) -> Hit:
    # By position, since keywords make 50,000 of these take 24 ms instead of 16.
    return Hit(field, row, date.problem, date.start, date.end, date.better, date.fix, date.help)


@rule("lastmod-format", Severity.ERROR)
def lastmod_format(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>` is not a W3C Datetime.

    Search engines cannot tell when the page changed, so updates take longer to show. The form is
    `2025-03-09`, or `2025-03-09T14:05:00+01:00` with a zone (`Z` for UTC).

    The XSD lets a time without a zone pass, but Google does not. We never guess a zone, or which
    part is the day.

    Search Console: "Invalid date"

    Bad:  <lastmod>2025-03-09 14:05:00+01:00</lastmod>
    Good: <lastmod>2025-03-09T14:05:00+01:00</lastmod>
    """
    for row, date in _unusual(sitemap.column("lastmod")):
        if date.problem and not date.impossible:
            yield _hit("lastmod", row, date)


@rule("lastmod-impossible", Severity.ERROR)
def lastmod_impossible(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>` names a day, time or zone that does not exist.

    Search engines reject it, and cannot tell when the page changed. `0000-00-00` and `-001-11-30`
    are how MySQL and PHP spell a missing date.

    Search Console: "Invalid date"

    Bad:  <lastmod>2025-02-30</lastmod>
    Good: <lastmod>2025-02-28</lastmod>
    """
    for row, date in _unusual(sitemap.column("lastmod")):
        if date.impossible:
            yield _hit("lastmod", row, date)


@rule(
    "lastmod-future",
    Severity.WARNING,
    topic=Topic.LASTMOD,
    remedy="give the date of the page's last change, and list a scheduled page once it is out",
)
def lastmod_future(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>` lies in the future, by more than a time zone explains.

    Google uses the dates only while they prove true. Scheduled posts are the usual cause.

    Bad:  <lastmod>2099-05-06</lastmod>
    Good: <lastmod>2025-05-06</lastmod>
    """
    return _in_the_future(sitemap, "lastmod")


@rule("news-future", Severity.WARNING)
def news_future(sitemap: Sitemap) -> Iterator[Hit]:
    """A news article's publication date lies in the future, by more than a time zone explains.

    Google News goes by this date, and asks for the time of first publication. Either a scheduled
    article is listed before anyone can read it, or the date is wrong.

    Bad:  <news:publication_date>2099-05-06</news:publication_date>
    Good: <news:publication_date>2025-05-06</news:publication_date>
    """
    return _in_the_future(sitemap, "news:publication_date")


def _in_the_future(sitemap: Sitemap, field: str) -> Iterator[Hit]:
    column, limit = sitemap.column(field), sitemap.now + _ZONE_ALLOWANCE
    latest, unusual = limit.timestamp(), _unusual(column)
    future = {row for row, date in unusual if (date.instant or 0) > latest}
    # A plain date that sorts below this is in the past, even in the most westerly zone.
    threshold = f"{limit - timedelta(hours=14):%Y-%m-%dT%H}"
    if len(unusual) < len(column) and max(column) >= threshold:
        recent = ((row, read_date(value)) for row, value in enumerate(column) if value >= threshold)
        future.update(row for row, date in recent if (date.instant or 0) > latest)
    for row in future:
        yield Hit(field, row, "date is in the future")


@rule("lastmod-epoch", Severity.WARNING, topic=Topic.LASTMOD)
def lastmod_epoch(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>` is in 1970, where Unix time starts.

    The page looks decades old, and Google uses a site's dates only while they prove true. A missing
    date was turned into zero, or seconds were taken for milliseconds.

    Bad:  <lastmod>1970-01-01T00:00:00Z</lastmod>
    Good: <lastmod>2025-05-06T09:41:27Z</lastmod>
    """
    help = "leave <lastmod> out when the date is not known"
    for row, date in _unusual(sitemap.column("lastmod")):
        if date.is_epoch:
            message = "date is in 1970, which usually stands for no date"
            yield Hit("lastmod", row, message, help=help)


@rule("lastmod-before-1970", Severity.ERROR, topic=Topic.LASTMOD)
def lastmod_before_1970(sitemap: Sitemap) -> Iterator[Hit]:
    """A `<lastmod>` lies before 1970.

    Google rejects it. The date is that of the page, not of its subject; year 1 is how Go and .NET
    spell a missing date.

    Search Console: "Invalid date"

    Bad:  <lastmod>0001-01-01T00:00:00Z</lastmod>
    Good: <lastmod>2025-05-06T09:41:27Z</lastmod>
    """
    help = "give the date of the page's last change, or leave <lastmod> out"
    for row, date in _unusual(sitemap.column("lastmod")):
        if date.year is not None and date.year < 1970 and not date.is_epoch:
            when = "in year 1, which stands for no date" if date.year == 1 else "before 1970"
            yield Hit("lastmod", row, f"date is {when}", help=help)


@rule("lastmod-identical", Severity.NOTE, topic=Topic.LASTMOD)
def lastmod_identical(sitemap: Sitemap) -> Iterator[Hit]:
    """Five or more entries all have the same `<lastmod>`, to within a minute.

    That is usually when the sitemap was written. Google ignores dates that change when the page
    does not, so pages that really changed are not crawled any sooner.
    """
    column = sitemap.column("lastmod")
    if len(column) < 5 or sitemap.kind is Kind.INDEX or not _are_close(column[0], column[-1]):
        return
    first, last = min(column), max(column)
    if _are_close(first, last) and 1970 < (read_date(first).year or 0) <= sitemap.now.year:
        message = "every <lastmod> is the same" + ("" if first == last else ", to within a minute")
        help = "if that is when the sitemap was written, give each page's own date, or none"
        yield Hit("lastmod", 0, message, help=help, once=True)


def _are_close(one: str, other: str) -> bool:
    # Without their zones, dates sort as their spellings do.
    try:
        this, that = (datetime.fromisoformat(value[:_WITHOUT_ZONE]) for value in (one, other))
        return abs(this - that) <= timedelta(minutes=1)
    except (ValueError, TypeError):  # one is no date, or has no seconds and so has kept its zone
        return one == other


@rule("extension-date", Severity.ERROR)
def extension_date(sitemap: Sitemap) -> Iterator[Hit]:
    """A video or news date is not a full W3C Datetime.

    Google rejects the date, so it cannot tell how fresh the video or article is.

    Search Console: "Invalid date"

    Bad:  <video:publication_date>09.03.2025</video:publication_date>
    Good: <video:publication_date>2025-03-09</video:publication_date>
    """
    for field in _EXTENSION_DATES:
        column = sitemap.column(field)
        for row, date in _unusual(column):
            if date.problem:
                yield _hit(field, row, date)
            elif not is_full_date(column[row]):
                yield Hit(field, row, "date has no day")
