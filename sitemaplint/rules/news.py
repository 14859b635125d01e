"""What Google's documentation asks of the news extension, beyond its structure."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from sitemaplint.model.findings import Fix, Hit, Severity, value_hit
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.rules.iso_codes import LANGUAGES
from sitemaplint.rules.w3c_dates import is_full_date

_MAX_ARTICLES = 1_000
_DATE = "news:publication_date"


@rule("news-too-many", Severity.ERROR)
def news_too_many(sitemap: Sitemap) -> Iterator[Hit]:
    """A file has more than 1,000 news articles, or an entry has more than one.

    Google reports the file as faulty, and the articles may miss its news results. Split the file,
    and list only the last two days.

    Search Console: "Too many News URLs", "Invalid XML: too many tags"
    """
    titles = sitemap.column("news:title")
    if len(titles) > _MAX_ARTICLES:
        message = f"file has more than {_MAX_ARTICLES:,} news articles"
        yield Hit("news:title", _MAX_ARTICLES, message, once=True)
    for row, (before, entry) in enumerate(pairwise(titles.each_entry()), 1):
        if entry == before:
            yield Hit("news:title", row, "entry has more than one <news:news>")


@rule("news-language", Severity.ERROR)
def news_language(sitemap: Sitemap) -> Iterator[Hit]:
    """A publication's language is not a lower-case ISO 639 code, `zh-cn` or `zh-tw`.

    Google News needs the language to tell which publication an article belongs to.

    Search Console: "Invalid tag value"

    Bad:  <news:language>en-US</news:language>
    Good: <news:language>en</news:language>
    """
    return sitemap.column("news:language").judge(_judge_language)


def _judge_language(value: str) -> Hit | None:
    if _is_news_language(value):
        return None
    tidy = value.lower().replace("_", "-")
    message = "language is not an ISO 639 code, zh-cn or zh-tw"
    if _is_news_language(tidy):
        return value_hit(message, tidy, Fix.SAFE)
    language = tidy.partition("-")[0]
    better = language if language in LANGUAGES and language != "zh" else None
    return value_hit(message, better, Fix.UNSAFE)


def _is_news_language(code: str) -> bool:
    if not re.fullmatch("[a-z]{3}", code):
        return code in LANGUAGES or code in ("zh-cn", "zh-tw")
    from iso639 import is_language

    return is_language(code, ("pt2b", "pt2t", "pt3", "pt5"))


@rule("news-stale", Severity.NOTE)
def news_stale(sitemap: Sitemap) -> Iterator[Hit]:
    """News articles are more than two days old.

    A news sitemap is for fresh articles, and Google asks for the news markup to be removed from
    older ones. The first in a file is reported.

    Bad:  <news:publication_date>2021-11-05</news:publication_date>
    Good: <lastmod>2021-11-05</lastmod>
    """
    oldest_fresh_day = f"{sitemap.now - timedelta(days=3):%Y-%m-%d}"
    for row, value in enumerate(sitemap.column(_DATE)):
        if value < oldest_fresh_day and is_full_date(value):
            message = "articles are older than the two days that Google asks for"
            yield Hit(_DATE, row, message, once=True)
            return
