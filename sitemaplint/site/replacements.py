"""Finds the URL to list in place of a faulty one, and proves it by the same diagnosis."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sitemaplint.model.findings import Obstacle
from sitemaplint.model.visit import Why
from sitemaplint.site.diagnosis import Diagnosis, Redirect, is_respelling, spelling_key
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.site.survey import drawn
from sitemaplint.site.unlisted import is_listed, own_links, unlisted_files
from sitemaplint.urls.identity import folder_of, path_of, sent_form, static_page_key, tail_below
from sitemaplint.urls.origin import is_same_site, origin_of, tail_of
from sitemaplint.wording import shared_start

_TRIALS = 3  # URLs on which a change is tried before it is made to all
_MOST_CHANGES = 12  # that are tried
_MOST_COPIES = 2  # of one page; more are probably an app's routes, which a script fills
_IN_A_NAME = re.compile(r"(?<!/)(?<!\.html)#")
_ENDING = re.compile(r"(?:(?:/index|(?<!/))\.(?:html?|php|aspx?|mdx?|astro|vue|[jt]sx))?/?$")


class Replacement(NamedTuple):
    url: str
    """Where the same page is."""
    is_proven: bool
    """It can be indexed there, on whichever host may serve the site."""
    is_listed: bool = False
    """Another entry has that page already, so this one is to be dropped."""

    @property
    def suggestion(self) -> str | None:
        return self.url if self.is_proven and not self.is_listed else None


class PathChange(NamedTuple):
    """What turns a wrong URL into the right one: another start, another end, or both."""

    old_start: str
    new_start: str
    old_end: str = ""
    new_end: str = ""
    """Both are empty where each URL keeps its end."""

    @classmethod
    def between(cls, wrong: str, right: str) -> "PathChange":
        (old, old_end), (new, new_end) = _stem_and_ending(wrong), _stem_and_ending(right)
        shared = shared_start(tail_of(old)[::-1], tail_of(new)[::-1])
        kept = shared.rfind("/") + 1
        ends = (old_end, new_end) if old_end != new_end and tail_of(old) and tail_of(new) else ()
        return cls(old[: len(old) - kept], new[: len(new) - kept], *ends)

    def applied_to(self, url: str) -> str | None:
        """Returns the changed URL, or None if it lacks the old start or the old end."""
        stem, end = _stem_and_ending(url)
        if self.old_end or self.new_end:
            if not (url.endswith(self.old_end) if self.old_end else not end):
                return None
            stem, end = url.removesuffix(self.old_end), self.new_end
        if not f"{stem}/".startswith(f"{self.old_start}/"):
            return None
        changed = self.new_start + stem.removeprefix(self.old_start)
        return changed + (end if tail_of(changed) else "/")


def _stem_and_ending(url: str) -> tuple[str, str]:
    ending = _ENDING.findall(tail_of(url))[0]
    return url.removesuffix(ending), ending


def _last_segment(url: str) -> str:
    return tail_of(_stem_and_ending(url)[0]).rpartition("/")[2].lower()


@once_per_site
def replacements(site: Site) -> dict[str, Replacement]:
    """Says for each faulty listed URL where its page is. No page is suggested twice."""
    if not site.has_tour or site.tour.has_no_pages:
        return {}
    leads = _found_again(site) | _leads(site)
    proven = provable(site, leads.values())
    standing = {
        static_page_key(site.public_url(url))
        for url in (site.tour.listed if leads else ())
        if not (url in leads or (url in site.diagnoses and site.diagnoses[url].obstacle))
    }
    found = {}
    # Of several entries for one page, the one that only spells it differently keeps it.
    for url in sorted(leads, key=lambda url: (not is_respelling(url, leads[url]), url)):
        right = proven.get(leads[url])
        key = static_page_key(right or leads[url])
        found[url] = Replacement(right or leads[url], bool(right), is_listed=key in standing)
        if right:
            standing.add(key)
    return found


def provable(site: Site, urls: Iterable[str]) -> dict[str, str]:
    """Returns the spelling to list for each of the URLs whose page can be listed and indexed."""
    folder, home = site.tour.folder, origin_of(site.home)
    own = [url for url in urls if home.key and is_same_site(origin_of(url), home)]
    spellings = {url: _indexed_spelling(each) for url, each in site.diagnose(own).items()}
    others = site.diagnose(it for url, it in spellings.items() if it and it != url)
    return {
        url: spelling
        for url, spelling in spellings.items()
        if spelling
        and (spelling == url or others[spelling].is_indexable)
        and (not folder or folder.is_served_everywhere(spelling))
    }


def _indexed_spelling(diagnosis: Diagnosis) -> str | None:
    """The URL or the other spelling of it under which its page can be indexed."""
    url = diagnosis.url if diagnosis.is_indexable else diagnosis.indexed_as
    return sent_form(url) if url and is_respelling(url, diagnosis.visit.url) else None


@once_per_site
def canonical_targets(site: Site) -> dict[str, Diagnosis]:
    """Diagnoses the canonicals of listed pages. Another origin is not asked."""
    return site.diagnose(
        each.canonical
        for each in site.diagnoses.values()
        if each.canonical and origin_of(each.canonical).key == origin_of(each.visit.final_url).key
    )


@once_per_site
def rare_canonicals(site: Site) -> dict[str, Diagnosis]:
    """Those of the `canonical_targets` that few listed pages name."""
    uses = Counter(each.canonical for each in site.diagnoses.values())
    return {url: it for url, it in canonical_targets(site).items() if uses[url] <= _MOST_COPIES}


def differs_in_query(found: Diagnosis) -> bool:
    """Whether only the query tells a page from its canonical. A script may fill it by that."""
    return is_respelling(path_of(found.visit.final_url), path_of(found.canonical))


@once_per_site
def copies(site: Site) -> set[str]:
    """The listed URLs whose page has the same text as its canonical, which few others name."""
    targets = rare_canonicals(site)
    suspects = {
        url: each.canonical
        for url, each in site.diagnoses.items()
        if each.fault is Obstacle.CANONICAL
        and each.canonical in targets
        and not differs_in_query(each)
        and targets[each.canonical].visit.page.title == each.visit.page.title
    }
    texts = site.tour.fingerprints([*suspects, *suspects.values()])
    return {
        url for url, canonical in suspects.items() if texts[url] and texts[url] == texts[canonical]
    }


def _leads(site: Site) -> dict[str, str]:
    """Where the site itself says that a listed URL's page is: by a redirect or a canonical."""
    leads = {}
    for url, each in site.diagnoses.items():
        if each.redirect not in (None, Redirect.RESPELT, Redirect.MOVED):
            continue
        if each.canonical and (each.indexed_as == each.canonical or url in copies(site)):
            named = canonical_targets(site)[each.canonical]
            leads[url] = named.visit.final_url if named.redirect is Redirect.MOVED else named.url
        elif each.redirect:
            leads[url] = each.visit.final_url
    return leads


def _found_again(site: Site) -> dict[str, str]:
    """Finds the live page that was meant by each listed URL that is dead or outside the site."""
    judged = site.diagnoses if site.tour.is_sample else site.tour.listed
    misplaced = (url for url in judged if _is_misplaced(site, url))
    # A "#" in a page's name, as in `/tags/c#/`, cuts its URL short unless it is escaped.
    wrong = {url: sent_form(site.public_url(_IN_A_NAME.sub("%23", url))) for url in misplaced}
    if not wrong:
        return {}
    found = _paired(site, set(wrong.values()))
    shared = Counter(PathChange.between(url, right) for url, right in sorted(found.items()))
    changes = [change for change, _ in shared.most_common()]
    if rest := sorted(set(wrong.values()) - found.keys()):
        for change in list(dict.fromkeys([*changes, *_usual_changes(site, rest)]))[:_MOST_CHANGES]:
            found |= _tried(site, change, [url for url in rest if url not in found], shared[change])
    if len(wrong) <= len(site.diagnoses) / 2:  # the translation of a missing page is not that page
        found = {url: it for url, it in found.items() if _languages(url) == _languages(it)}
    return {url: found[sent] for url, sent in wrong.items() if sent in found}


def _languages(url: str) -> set[str]:
    return set(re.findall(r"/([a-z]{2}(?:[-_][a-z]{2,4})?)(?=/)", tail_of(url).lower()))


def _is_misplaced(site: Site, url: str) -> bool:
    """Whether a listed URL is missing, or lies where the site's own server does not answer."""
    if not (found := site.diagnoses.get(url)):
        return not origin_of(url).fault
    visit = found.visit
    if found.fault is Obstacle.MISSING:
        return visit.status != 410 and is_respelling(visit.url, visit.final_url)
    is_skipped = found.unchecked is not None and found.unchecked.why is Why.SKIPPED
    is_elsewhere = origin_of(visit.url).key != origin_of(site.home).key
    return not found.redirect and (is_skipped or is_elsewhere)


def _paired(site: Site, wrong: set[str]) -> dict[str, str]:
    """Pairs URLs with a known page that they misspell, or else with their unlisted namesake."""
    names = set(map(_last_segment, wrong))
    known = sorted(url for url in _known_pages(site) if _last_segment(url) in names)
    pages = {spelling_key(page): page for page in provable(site, known).values()}
    # Another spelling is worth naming even if its page cannot be indexed, but not if it is dead.
    keys = set(map(spelling_key, wrong))
    files = site.visit(url for url in unlisted_files(site) if spelling_key(url) in keys)
    spellings = {spelling_key(url): url for url in files if not files[url].is_dead} | pages
    respelt = {url: it for url in wrong if (it := spellings.get(spelling_key(url), url)) != url}
    unlisted = (page for page in pages.values() if not is_listed(site, page))
    return namesakes(wrong, unlisted) | respelt


def namesakes(old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """Pairs each old URL with the new one that alone has its last segment."""
    return matched(_names(old), _names(new))


def _names(urls: Iterable[str]) -> dict[str, str]:
    """A number, as of a page in a list or a row in a table, names nothing by itself."""
    return {url: name for url in urls if not (name := _last_segment(url)).isdigit()}


def matched(old: Mapping[str, str | None], new: Mapping[str, str | None]) -> dict[str, str]:
    """Pairs the URLs that have a value which no other URL on either side has."""
    counts = Counter([*old.values(), *new.values()])
    by_value = {value: url for url, value in new.items() if value and counts[value] == 2}
    return {url: by_value[value] for url, value in old.items() if value in by_value}


def _known_pages(site: Site) -> set[str]:
    found = site.diagnoses.values()
    named = {each.canonical or each.visit.final_url for each in found if each.visit.is_alive}
    if site.tour.folder:
        return named.union(unlisted_files(site))
    return {*own_links(site, [*named, *site.tour.home_links, *site.tour.visitor.links])}


def _usual_changes(site: Site, urls: list[str]) -> Iterator[PathChange]:
    """Yields those that put the URLs at the site's address, drop a segment, or change their end."""
    from statistics import mode

    home, stems = site.home[:-1], [_stem_and_ending(url) for url in urls]
    ending = mode(ending for _, ending in stems)
    origin = mode(origin_of(url).text for url in urls)
    top = mode(home if tail_below(url, site.home) else origin for url in urls)
    first = mode(stem.removeprefix(top)[1:].partition("/")[0] for stem, _ in stems)
    last = mode(stem.rpartition("/")[2] for stem, _ in stems)
    yield PathChange(origin, home)
    yield PathChange(origin, folder_of(site.anchor.source.address or site.home)[:-1])
    yield PathChange(f"{top}/{first}", home)
    for other in ("/", "", ".html"):
        yield PathChange(origin, origin, f"/{last}{ending}", other)
        yield PathChange(origin, origin, ending, other)


def _tried(site: Site, change: PathChange, urls: list[str], pairs: int) -> dict[str, str]:
    """Returns the pages that a change leads to, if it holds for two URLs, with its `pairs`."""
    changed = {
        url: new
        for url in urls
        if (new := change.applied_to(url)) and new != url
        if not is_listed(site, new) or is_respelling(url, new)
    }
    if pairs + len(changed) < 2:
        return {}
    held = len(provable(site, (changed[url] for url in drawn(changed, _TRIALS))))
    pages = provable(site, changed.values()) if held and pairs + held >= 2 else {}
    return {url: pages[new] for url, new in changed.items() if new in pages}
