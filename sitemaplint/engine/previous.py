"""Reads what `--previous` and `--resume` name, and says what has changed since."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain

from sitemaplint.engine.account import Ledger, rules_by_url, with_diagnosis
from sitemaplint.engine.follow import Follower
from sitemaplint.engine.targets import Targets, is_url
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Change, Fate, Report, UrlRecord
from sitemaplint.model.visit import Why
from sitemaplint.read.load import peek
from sitemaplint.read.source import Source
from sitemaplint.read.table import is_same_date, read_table
from sitemaplint.settings.registry import all_rules
from sitemaplint.site.diagnosis import Diagnosis
from sitemaplint.site.files import DeadEnd, page_lists, role
from sitemaplint.site.finders import Finder, child_urls
from sitemaplint.site.history import MOST_FETCHED, Comparison, Previous, lastmods_of, urls_by_site
from sitemaplint.site.site import Site
from sitemaplint.site.tour import Plan
from sitemaplint.site.unlisted import crawl
from sitemaplint.site.visitor import Visitor
from sitemaplint.urls.origin import origin_of
from sitemaplint.wording import counted

_NO_URLS = "it leads to no URLs that we can read"
_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers", ".zip")
_SEVERAL_CELLS = r"(?im)^(?!\W*https?://|#|[-\w]+:).*[,;]|\S\t+\S"


def read_previous(current: Targets, report: Report) -> Previous | None:
    """Its own faults are not reported. None if it cannot be read, which the report then says."""
    settings, failures, previous = current.settings, list[str](), None
    target = settings.previous or ""
    # Extra headers belong to the site being checked, which this may or may not be.
    site = current.urls[0] if current.urls else settings.base_url or target
    quiet = settings._replace(
        skipped=frozenset(all_rules()),
        fix=None,
        schemas=(),
        check_urls=False,
        base_url=None,
        nearer={},
        headers=settings.headers if origin_of(site).key == origin_of(target).key else {},
    )
    try:
        if _is_table(target):
            previous = _table(target, report)
        else:
            previous = _deploy(Targets([target], quiet, current.progress), failures)
    except SitemaplintError as error:
        failures.append(str(error))
    report.failures += [f"--previous: {failure}" for failure in failures]
    return previous


def _table(path: str, report: Report) -> Previous:
    records, is_report, is_whole = read_table(path)
    if not records:
        raise SitemaplintError(_NO_URLS)
    if is_report:
        report.previous_checked = sum(row.indexable is not None for row in records.values())
    lastmods = {url: record.lastmod or "" for url, record in records.items()}
    return Previous(lastmods, [], records, is_whole=is_whole, is_report=is_report)


def _is_table(target: str) -> bool:
    if is_url(target) or not os.path.isfile(target):
        return False
    start = peek(Source(target, target)).replace("\0", "")
    has_cells = not re.search(r"<[?!/\w]", start) and re.search(_SEVERAL_CELLS, start)
    return bool(has_cells) or target.lower().endswith(_TABLE_ENDINGS)


def _deploy(targets: Targets, failures: list[str]) -> Previous | None:
    with closing(targets):
        Follower(targets, take=lambda *_: None).read()
    failures += chain(targets.failures.values(), *(job.failures for job in targets.jobs))
    if not (found := next((job.found for job in targets.jobs if job.is_read), None)):
        return None
    failures += _failed_sitemaps(found)
    if not any(file.urls for file in page_lists(found.files)):
        if not failures:
            failures.append(_NO_URLS)
        return None
    # A news sitemap drops its articles after two days by design.
    lasting = [file for file in page_lists(found.files) if file.fact(role) != "news"]
    children = (child for file in found.files for child in file.children)
    lacks_child = any(isinstance(child, DeadEnd) for child in children)
    return Previous(
        lastmods_of(lasting),
        found.files,
        records=_pages(targets) if found.folder else {},
        fetch=partial(_fetch, targets) if targets.urls else None,
        is_whole=not lacks_child and all(file.complete for file in found.files),
    )


def _failed_sitemaps(found: Finder) -> Iterator[str]:
    """Those that gave a 5xx, a refusal or no answer."""
    for file in found.files if found.server and not found.folder else ():
        for url, child in zip(child_urls(file), file.children, strict=False):
            if isinstance(child, DeadEnd) and found.file_visitor:
                is_refused = child.why in (Why.REFUSED, Why.GUARDED)
                if is_refused or found.file_visitor.known(url).status >= 500:
                    yield f"{url} {child.reason}"


def _fetch(read: Targets, urls: list[str]) -> dict[str, UrlRecord]:
    """It connects anew, since no worker process could start while the connection was open."""
    with closing(Targets(read.urls, read.settings, read.progress)) as targets:
        targets.open()
        if targets.failures:
            raise SitemaplintError(*targets.failures.values())
        targets.jobs[0].found.files = read.jobs[0].found.files
        return _pages(targets, urls)


def _pages(targets: Targets, urls: list[str] | None = None) -> dict[str, UrlRecord]:
    """Those pages of the last deploy, or all that it lists."""
    found, settings = targets.jobs[0].found, targets.settings
    assert found.server
    site = Site(found, settings.profile, settings.now, previous=None, peers=[])
    site.prepare(Plan(Visitor(found.server, targets.progress, targets.workers), fingerprints=True))
    if urls is None:
        site.tour.start()
    diagnoses = site.diagnoses if urls is None else site.diagnose(urls)
    blank = UrlRecord("", "", None)
    return {url: with_diagnosis(blank, it, settings.now) for url, it in diagnoses.items()}


def read_resumed(path: str) -> dict[str, UrlRecord]:
    table = read_table(path)
    if not table.is_report:
        raise SitemaplintError(f"--resume takes a CSV report of ours; pass {path} to --previous")
    return table.records


def taken_over(resumed: Mapping[str, UrlRecord], found: Finder) -> dict[str, UrlRecord]:
    """The rows of `--resume` that were sound, and are still listed with the same `<lastmod>`."""
    return {
        url: record
        for url, lastmod in lastmods_of(page_lists(found.files) if resumed else []).items()
        if (record := resumed.get(url)) and record.indexable and not record.rules
        if is_same_date(record.lastmod or "", lastmod)
    }


def changes_in(compared: Comparison, ledger: Ledger) -> dict[str, Change]:
    if compared.previous.is_table:
        return {}
    changes = dict.fromkeys(compared.edits.edited, Change.EDITED)
    for url, was, is_now in _states(compared, ledger):
        if {was, is_now} == {True, False}:
            changes[url] = Change.RECOVERED if is_now else Change.BROKEN
    changes |= dict.fromkeys(compared.added, Change.ADDED)
    return changes | dict.fromkeys(() if compared.is_partial else compared.unlisted, Change.REMOVED)


def _states(compared: Comparison, ledger: Ledger) -> Iterator[tuple[str, bool | None, bool | None]]:
    """Each URL that both deploys list, and whether it could be indexed in each."""
    for url, old in compared.pairs.items() if compared.previous.records else ():
        if url in ledger.listed and (record := compared.previous.records.get(old)):
            yield url, record.indexable, ledger.is_indexable(url)


def not_compared(site: Site, compared: Comparison, ledger: Ledger) -> Iterator[str]:
    """A clause for each way in which the comparison falls short."""
    previous, unlisted = compared.previous, counted(len(compared.unlisted), "URL")
    if not previous.is_whole:
        yield "--previous is not complete, so what it lacks was not compared, and counts as added"
    if not compared.before:
        yield "--previous has no URL of this site, so nothing was compared"
    others = urls_by_site(site).get(None, []) if site is site.peers[0] else []
    if others := [url for url in others if not (origin_of(url).fault or url in ledger.listed)]:
        yield f"{counted(len(others), 'URL')} of --previous on other sites, such as {others[0]}"
    if compared.is_partial and compared.unlisted:
        yield f"{unlisted} of --previous may still be listed, in a sitemap that was not checked"
    elif unknown := sum(lost.fate is Fate.UNKNOWN for lost in compared.lost):
        hint = "" if site.has_tour and not site.tour.plan.sample else "; --check-urls looks up all"
        yield f"where {counted(unknown, 'unlisted URL')} of --previous may lead{hint}"
    if previous.fetch and (count := len(compared.dead) - MOST_FETCHED) > 0:
        yield f"whether {counted(count, 'dead page')} moved, since the old text was not fetched"
    if previous.is_report and (count := sum(None in both for both in _states(compared, ledger))):
        yield f"the comparison of {counted(count, 'page')} that one of the runs did not check"


def unlisted_records(site: Site, old: Comparison | None, ledger: Ledger) -> Iterator[UrlRecord]:
    """For the URLs that only `--previous` or `--crawl` led to."""
    found: dict[str, Diagnosis | None] = {}
    if old and (old.previous.is_table or not old.is_partial):
        found = {url: old.diagnoses.get(url) for url in old.unlisted}
    found |= crawl(site).pages if site.has_tour and site.tour.plan.crawls else {}
    rules_of = rules_by_url(ledger.findings if found else [])
    for url, diagnosis in found.items():
        change, rules = ledger.changes.get(url), rules_of.get(url, ())
        record = UrlRecord(url, "", None, rules=rules, listed=False, change=change, site=site.name)
        yield with_diagnosis(record, diagnosis, site.now) if diagnosis else record
