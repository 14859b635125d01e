"""Whether `<lastmod>` is true, going by the dates that the pages give themselves."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity, Topic, is_most
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.w3c_dates import is_full_date
from sitemaplint.site.files import SiteHit, lastmod_rows, listed_lastmods
from sitemaplint.site.history import comparison_of
from sitemaplint.site.site import ListedPage, Site, once_per_site
from sitemaplint.wording import counted

_DAYS_ALLOWED = 2  # for time zones, and for a build on the day after an edit
_FEWEST_STAMPED = 5  # fewer pages may well have been touched on one day


class DatedPage(NamedTuple):
    page: ListedPage
    lastmod: date
    days_behind: int


@once_per_site
def _dated_pages(site: Site) -> list[DatedPage]:
    """The entries that have a sound `<lastmod>`, and whose page's own date is evidence."""
    today, found = site.now.date(), []
    answering = (page for page in site.pages if page.visit.is_alive and not page.visit.hops)
    dated = [(page, day) for page in answering if (day := page.visit.page.modified)]
    days = Counter({page.url: day for page, day in dated}.values())
    for page, day in dated:
        is_build_time = is_most(days[day], days.total())
        if day > today or is_build_time or page.visit.page.is_catch_all:
            continue
        written = page.file.fact(listed_lastmods).values[page.row]
        if is_full_date(written) and written >= "1971":  # other dates have their own finding
            lastmod = date.fromisoformat(written[: len("YYYY-MM-DD")])
            found.append(DatedPage(page, lastmod, days_behind=(day - lastmod).days))
    return found


@site_rule("lastmod-stale", Severity.WARNING, Need.PAGES, topic=Topic.LASTMOD)
def lastmod_stale(site: Site) -> Iterator[SiteHit]:
    """A page says that it changed more than two days after its `<lastmod>`.

    Search engines go by `<lastmod>` to decide when to crawl a page again, so they see the change
    late. Take both dates from one source. Often the sitemap has the day of first publication.

    A page's own date is its `dateModified` in JSON-LD or microdata, its `article:modified_time` or
    its `og:updated_time`. It is not used if the page gives several days, if it lies ahead, or if
    most dated pages share it, as they do the day of a build.
    """
    message = "page says that it changed after this date"
    for page, _, days_behind in _dated_pages(site):
        if days_behind > _DAYS_ALLOWED:
            row = page.file.fact(lastmod_rows)[page.row]
            yield page.file.hit(Hit("lastmod", row, message, suggest=str(page.visit.page.modified)))


def dates_verdict(site: Site, *, is_compared: bool) -> tuple[str | None, bool]:
    """Says in one sentence whether the dates can be trusted, and returns whether they are wrong."""
    pages = {dated.page.url: dated for dated in _dated_pages(site)}.values()
    older = sum(dated.days_behind > _DAYS_ALLOWED for dated in pages)
    newer = Counter(dated.lastmod for dated in pages if dated.days_behind < -_DAYS_ALLOWED)
    right = len(pages) - older - newer.total()
    evidence = {
        "agree with the page's own date": right,
        "are older than the page's own date": older,
        "are newer than the page's own date": newer.total(),
    }
    # Whatever stamps every page with the day's date leaves no page with a later one.
    stamped = newer[max(dated.lastmod for dated in pages)] if pages else 0
    are_wrong = is_most(max(older, stamped if stamped >= _FEWEST_STAMPED else 0), len(pages))
    if is_compared and not (edits := comparison_of(site).edits).is_redesign:
        right += len(edits.text_and_date)
        are_wrong = are_wrong or edits.is_usual(edits.only_text) or edits.is_usual(edits.only_date)
        evidence["moved with the text"] = len(edits.text_and_date)
        evidence["stayed though the text changed"] = len(edits.only_text)
        evidence["moved though the text did not"] = len(edits.only_date)
    if not (total := sum(evidence.values())):
        return None, False
    if are_wrong:
        verdict = "cannot be trusted"
    elif is_most(right, total):
        verdict = "can be trusted" if right == total else "are mostly true"
    elif right == total:
        verdict = "could not be confirmed from so few pages"
    else:
        verdict = "could not be confirmed"
    clauses = (f"on {counted(n, 'page')} they {what}" for what, n in evidence.items() if n)
    return f"The <lastmod> dates {verdict}: {'; '.join(clauses)}.", are_wrong
