"""This deploy's URLs against the last one's, under `--previous`."""

from collections.abc import Iterator

from sitemaplint.model.findings import Cause, Hit, Obstacle, Severity, Topic, file_hit
from sitemaplint.model.report import Fate, LostUrl
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.rules.site.phrases import how_kept_out, how_redirected
from sitemaplint.site.diagnosis import Diagnosis, Redirect
from sitemaplint.site.files import SiteHit, lastmod_rows
from sitemaplint.site.history import comparison_of
from sitemaplint.site.site import Site
from sitemaplint.site.survey import main_origin
from sitemaplint.site.unlisted import is_archive
from sitemaplint.urls.identity import is_same_page, sections, sent_form, shared_folder
from sitemaplint.urls.origin import origin_of, tail_of

_MOST_NOTES = 50_000  # a million would take gigabytes
_TRUE_DATES = "give the date of each page's last real change"


def _hit(
    site: Site, lost: LostUrl, fault: str, help: str | None = None, severity: Severity | None = None
) -> SiteHit:
    if lost.final_url:
        help = f"it leads to {lost.final_url}" + (f", but {help}" if help else "")
    elif lost.fate is Fate.DEAD and not help:
        help = "redirect it to its successor, or answer 410 if it has none"
    whose = "table" if comparison_of(site).previous.is_table else "last deploy"
    return site.url_hit(lost.url, file_hit(f"URL of the {whose} {fault}", help, severity))


@site_rule("previous-urls-lost", Severity.ERROR, Need.PREVIOUS)
def previous_urls_lost(site: Site) -> Iterator[SiteHit]:
    """A fifth or more of the last deploy's URLs, and at least three, are gone.

    A query that failed during the build, or a migration without redirects, loses pages without any
    error, and their rankings with them. URLs that redirect to a live page are not lost.

    It is an error where a fifth are known to be dead, or the sitemap has shrunk by half; otherwise
    a warning.
    """
    compared = comparison_of(site)
    before, limit = compared.before, max(3, len(compared.before) / 5)
    lost = [each for each in compared.lost if each.fate is not Fate.REDIRECTED]
    # Where only some were looked up, the others are taken to redirect as often.
    known = sum(each.fate is not Fate.UNKNOWN for each in compared.lost)
    redirected = (len(compared.lost) - len(lost)) / max(known, 1)
    if compared.previous.is_table or round(len(compared.lost) * (1 - redirected)) < limit:
        return
    root = shared_folder(before)
    had, worst = sections(before, root), sections([each.url for each in lost], root).most_common(8)
    where = ", ".join(f"{name} ({count:,} of {had[name]:,})" for name, count in worst)
    message = f"{len(lost):,} of the previous {len(before):,} URLs are gone, from {where}"
    now = len(compared.pairs) + len(compared.added)
    help, is_halved = f"there are now {now:,}", now <= len(before) / 2
    if compared.is_partial:
        help, is_halved = "they may be in the sitemaps that were not read in full", False
    is_certain = is_halved or sum(each.fate is Fate.DEAD for each in lost) >= limit
    yield site.anchor.hit(file_hit(message, help, None if is_certain else Severity.WARNING))


@site_rule("previous-url-dead", Severity.WARNING, Need.PREVIOUS, Need.PAGES)
def previous_url_dead(site: Site) -> Iterator[SiteHit]:
    """A URL of the last deploy is no longer listed, and now leads nowhere.

    Links and rankings that it has earned are lost. Redirect it to its successor. A 410 says that it
    was removed on purpose, and is a note.

    It is an error where the page has plainly moved: a newly listed URL has its text, and no other
    page of either deploy does. That needs a folder, a URL or a CSV report as `--previous`.

    Search Console: "Not found (404)"
    """
    compared = comparison_of(site)
    moves = compared.moves()
    namesakes = compared.namesakes(taken=moves.values())
    for lost in compared.lost:
        if new := moves.get(lost.url):
            yield _moved(site, lost, new)
        elif lost.fate is Fate.GONE:
            yield _hit(site, lost, "answers HTTP 410", severity=Severity.NOTE)
        elif lost.fate is Fate.DEAD:
            fault, new = how_kept_out(site, compared.diagnoses[lost.url]), namesakes.get(lost.url)
            yield _hit(site, lost, fault, new and f"if {new} is the same page, redirect it there")


def _moved(site: Site, lost: LostUrl, new: str) -> SiteHit:
    # A new rule is sure to be heeded where the redirects that there are come to their end.
    paths = (tail_of(sent_form(url)) for url in (lost.final_url or lost.url, new))
    rule = site.folder.hosting.redirect_rule(*paths) if site.folder else None
    cause = Cause(
        "page has moved without a redirect",
        "its ranking is lost, and links to it lead nowhere",
        None if rule else Topic.REDIRECT,
        "redirect each old URL permanently (301) to the new one",
    )
    is_certain = not comparison_of(site).diagnoses[lost.url].is_guess  # the real host may serve it
    help = f"it is now at {new}" + (f"; {rule}" if rule else "")
    hit = file_hit(cause.title, help, Severity.ERROR if is_certain else None)
    return site.url_hit(lost.url, hit, cause)


@site_rule("previous-redirect-weak", Severity.WARNING, Need.PREVIOUS, Need.PAGES)
def previous_redirect_weak(site: Site) -> Iterator[SiteHit]:
    """A URL of the last deploy redirects, but will not pass on its ranking.

    Visitors arrive, but search engines do not move the old page's place to the new one. Redirect
    each URL for good, to a page that replaces it and can be indexed.

    That is a redirect to a page that is noindex or blocked, or three or more to the home page,
    which Google may take for soft 404s. A temporary redirect is a note.

    Search Console: "Soft 404"
    """
    compared = comparison_of(site)
    redirected = [lost for lost in compared.lost if lost.fate is Fate.REDIRECTED]
    ends = site.diagnose(compared.diagnoses[lost.url].visit.final_url for lost in redirected)
    for lost in redirected:
        found = compared.diagnoses[lost.url]
        visit, end = found.visit, ends[found.visit.final_url]
        start = f"redirects ({how_redirected(visit)})"
        if found.redirect is Redirect.CATCH_ALL and is_same_page(visit.final_url, site.home):
            yield _hit(site, lost, f"{start} to the home page")
        elif end.obstacle in (Obstacle.NOINDEX, Obstacle.BLOCKED):
            yield _hit(site, lost, f"{start} to a page that {how_kept_out(site, end)}")
        elif not all(hop.is_permanent for hop in visit.hops):
            yield _hit(site, lost, f"{start} only temporarily", severity=Severity.NOTE)


@site_rule("previous-url-dropped", Severity.NOTE, Need.PREVIOUS, reports_unchecked=True)
def previous_url_dropped(site: Site) -> Iterator[SiteHit]:
    """A URL of the last deploy is no longer listed.

    Its page is still there, or could not be looked up. If it should still be found, list it again.
    A build folder, or `--check-urls`, shows whether it redirects or is dead.

    Of a table's URLs, those that cannot be indexed, and pagination and date archives, are left out.
    """
    compared = comparison_of(site)
    if compared.is_partial:
        return  # it may be in a sitemap that we have not read, and the report says so
    dropped = [lost for lost in compared.lost if lost.fate in (Fate.LIVE, Fate.UNKNOWN)]
    for lost in dropped[:_MOST_NOTES]:
        if lost.fate is Fate.UNKNOWN:
            yield _hit(site, lost, "is not listed, and was not checked")
        elif not compared.previous.is_table or _needs_an_entry(compared.diagnoses[lost.url]):
            yield _hit(site, lost, "is still live, but not listed")
    if more := len(dropped[_MOST_NOTES:]):
        help = "a CSV report, and `lost` in JSON, name them all"
        yield site.anchor.hit(file_hit(f"{more:,} more URLs are not listed", help))


def _needs_an_entry(found: Diagnosis) -> bool:
    return found.is_indexable and found.visit.page.is_document and not is_archive(found.url)


@site_rule("previous-host-changed", Severity.WARNING, Need.PREVIOUS, topic=Topic.SITE_URL)
def previous_host_changed(site: Site) -> Iterator[SiteHit]:
    """The URLs are on another host or scheme than in the last deploy.

    Unless the site is moving, a preview or staging address has reached production. If so, set the
    public address and publish again; for a real move, redirect each old address.
    """
    compared = comparison_of(site)
    before = None if compared.previous.is_table else main_origin(compared.before)
    now = main_origin(url for file in site.page_lists for url in file.urls)
    if site.is_private and now == origin_of(site.name).key:
        return  # a local server may write the address that it was asked under
    if before and now and not site.public_url(f"{now}/").startswith(f"{before}/"):
        help = "if the site is moving, the old host must redirect each URL; if not, rebuild"
        hit = file_hit(f"URLs have moved from {before} to {now}", help)
        yield site.anchor.hit(hit._replace(value=now))


def _date_hits(site: Site, urls: list[str], message: str) -> Iterator[SiteHit]:
    severity = None if comparison_of(site).edits.is_usual(urls) else Severity.NOTE
    wanted = set(urls)
    for page in site.pages if wanted else ():
        if page.url in wanted and (row := page.file.fact(lastmod_rows).get(page.row)) is not None:
            wanted.remove(page.url)
            hit = Hit("lastmod", row, message, help=_TRUE_DATES, severity=severity, value=page.url)
            yield page.file.hit(hit)


@site_rule(
    "previous-lastmod-unchanged", Severity.WARNING, Need.PREVIOUS, Need.PAGES, topic=Topic.LASTMOD
)
def previous_lastmod_unchanged(site: Site) -> Iterator[SiteHit]:
    """A page's text has changed since the last deploy, but its `<lastmod>` has not.

    Search engines go by that date to decide when to crawl a page again, so they see the change
    late. Give each page the date of its last change.

    It needs a folder or a CSV report as `--previous`. It is a warning where it holds for most of
    the changed pages, and at least five; otherwise a note. Where four fifths of the pages have
    changed, that is taken for a redesign, and is one note.
    """
    edits = comparison_of(site).edits
    if not edits.is_redesign:
        message = "page's text has changed, but its <lastmod> has not"
        yield from _date_hits(site, edits.only_text, message)
    elif comparison_of(site).date_moves:
        share = f"{len(edits.edited):,} of {edits.compared:,} pages"
        message = f"the text of {share} has changed, as in a redesign, so no date was judged"
        yield site.anchor.hit(file_hit(message, severity=Severity.NOTE), Cause(message))


@site_rule("previous-lastmod-bumped", Severity.WARNING, Need.PREVIOUS, topic=Topic.LASTMOD)
def previous_lastmod_bumped(site: Site) -> Iterator[SiteHit]:
    """A `<lastmod>` has moved on since the last deploy, but its page has not changed.

    Such dates show the build and not real changes, so Google stops trusting them. Give each page
    the date of its last change.

    With a folder or a CSV report as `--previous`, the pages' texts are compared. It is a warning
    where it holds for most of the moved dates, and at least five; otherwise a note. Without texts,
    it is a warning where nine in ten dates, and at least five, have moved at once.
    """
    compared = comparison_of(site)
    edits, moves = compared.edits, list(compared.date_moves.values())
    if edits.compared and not edits.is_redesign:
        message = "<lastmod> has moved on, but the page's text is the same"
        yield from _date_hits(site, edits.only_date, message)
    elif not edits.compared and (moved := moves.count(True)) >= max(5, 0.9 * len(moves)):
        message = f"<lastmod> has changed on {moved:,} of {len(moves):,} pages at once"
        yield site.anchor.hit(file_hit(message, _TRUE_DATES))
