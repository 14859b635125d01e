"""The mistakes that lie behind the faults of many URLs: when each is named, and in what words.

A cause is named only if nothing that we saw speaks against it.
"""

from collections.abc import Callable, Mapping

from sitemaplint.model.findings import Cause, Obstacle, Topic, grouped, is_most
from sitemaplint.model.visit import Noindex, Visit
from sitemaplint.rules.not_pages import not_page_rows
from sitemaplint.rules.site.phrases import how_noindex
from sitemaplint.site.diagnosis import Diagnosis, Redirect, is_respelling, is_unreachable
from sitemaplint.site.replacements import (
    PathChange,
    copies,
    differs_in_query,
    rare_canonicals,
    replacements,
)
from sitemaplint.site.site import ListedPage, Site, once_per_site
from sitemaplint.urls.identity import is_same_page, path_of, sent_form, static_page_key, tail_below
from sitemaplint.urls.origin import origin_of, tail_of

_NOT_INDEXED = "search engines will not index these pages"
WRONG_URLS = "search engines are sent to the wrong URLs"
RESTORE_OR_DROP = (
    "if a page should exist, build or restore it; if it has moved, redirect it and list its new "
    "URL; if it is gone, drop its entry and the links to it"
)
BY_QUERY = "if the query makes another page, put it in the canonical; if not, list only one"
_UNLESS_REDIRECTED = (
    "list the canonicals' spelling; but if your host redirects that, correct the canonicals instead"
)
_OWN_CANONICAL = "give each page its own URL as its canonical, in any template that they share"


def wrong_origin(listed: str, right: str) -> Cause:
    return Cause(
        f"the sitemap lists {listed}, but the site is at {right}",
        "search engines are sent to the wrong address",
        Topic.SITE_URL,
        f"make the sitemap list {right}",
        origin=listed,
    )


@once_per_site
def real_pages(site: Site) -> list[ListedPage]:
    """Leaves out error pages, favicons and the like, which have a finding of their own."""
    others = {file: file.fact(not_page_rows) for file in site.page_lists}
    return [page for page in site.pages if page.row not in others[page.file]]


@once_per_site
def wrong_paths(site: Site) -> dict[str, Cause]:
    """Finds where several entries differ from their pages' URLs in the same way."""
    found = {
        url: right.url
        for url, right in replacements(site).items()
        if not right.is_listed and (right.is_proven or not is_respelling(url, right.url))
    }
    causes: dict[str, Cause] = {}
    for difference, urls in grouped(found, lambda url: _difference(site, url, found[url])).items():
        if len(urls) < 2:
            continue
        cause = _wrong_path(site, difference, {url: found[url] for url in urls})
        known = [site.diagnoses[url] for url in urls if url in site.diagnoses]
        if any(each.indexed_as for each in known):
            start = "the host redirects these, so " * all(each.redirect for each in known)
            cause = cause._replace(effect=f"{start}search engines index the other spelling instead")
            if site.tour.folder and not site.tour.folder.hosting.label:
                cause = cause._replace(topic=None, remedy=_UNLESS_REDIRECTED)
        causes |= dict.fromkeys(urls, cause)
    return causes


def _difference(site: Site, listed: str, right: str) -> PathChange:
    """Returns the change that entries share if they are wrong in the same way."""
    listed, right = sent_form(site.public_url(listed)), sent_form(right)
    stem = right.removesuffix("/")
    is_sent_home = is_same_page(right, site.home) and not is_same_page(listed, right)
    if f"{listed}/".startswith(f"{stem}/") and not is_sent_home:
        return PathChange("", "", listed.removeprefix(stem), right.removeprefix(stem))
    change = PathChange.between(listed, right)
    is_only_the_end = change.old_start == change.new_start
    return change._replace(old_start="", new_start="") if is_only_the_end else change


def _wrong_path(site: Site, change: PathChange, urls: Mapping[str, str]) -> Cause:
    old, new = origin_of(change.old_start).key, origin_of(change.new_start).key
    paths, base = (tail_of(change.old_start), tail_of(change.new_start)), tail_of(site.home)
    is_base = site.home in urls.values() or (base != "/" and base[:-1] in paths)
    is_site_wide, topic = len(urls) >= len(site.diagnoses) / 2, None
    if old != new and is_site_wide and not any(it.is_indexable for it in site.diagnoses.values()):
        return wrong_origin(old, new)
    if not change.old_start and is_same_page(f"/a{change.old_end}", f"/a{change.new_end}"):
        topic = Topic.TRAILING_SLASH
    elif old == new and is_site_wide and is_base:
        topic = Topic.BASE_PATH
    found = [site.diagnoses.get(url) for url in urls]
    is_by_canonical = all(each and each.canonical and not each.redirect for each in found)
    other = "the canonicals have" if is_by_canonical else "the site has"
    title = f"the sitemap writes {_in_place_of(site, change, other)}"
    return Cause(title, WRONG_URLS, topic, "make the sitemap write each URL as the site does")


def _in_place_of(site: Site, change: PathChange, other: str = "the site has") -> str:
    old, new = change.old_start, change.new_start
    if new and (base := site.home[:-1]).startswith(f"{new}/"):  # a doubled base path is shown whole
        old, new = old + base.removeprefix(new), base
    if origin_of(old).key == origin_of(new).key:
        old, new = tail_of(old), tail_of(new)
    return f"{old}/page{change.old_end} where {other} {new}/page{change.new_end}"


def is_hidden(site: Site, visit: Visit) -> bool:
    """Whether a host's rule makes a URL dead, as opposed to the mere lack of a file."""
    has_file = site.folder and site.folder.file_of(visit.url)
    return bool(visit.place and (has_file or visit.status != 404))


@once_per_site
def shared_faults(site: Site) -> dict[str, Cause]:
    """Finds where the pages of several listed URLs have one fault for the same reason."""
    faulty = {it.url: it.diagnosis for it in real_pages(site) if it.diagnosis.obstacle}.values()
    causes: dict[str, Cause] = {}
    for mistake, found in grouped(faulty, lambda each: _mistake(site, each)).items():
        if mistake and len({each.visit.url for each in found}) > 1:
            describe, detail = mistake
            if cause := describe(site, found, detail):
                causes |= {each.url: cause for each in found}
    return causes


def _mistake(site: Site, found: Diagnosis) -> tuple[Callable[..., Cause | None], object] | None:
    """Returns the function that describes its kind of mistake, and what its pages must share."""
    visit, canonical = found.visit, found.canonical
    if found.redirect is Redirect.CATCH_ALL:
        return _catch_all, path_of(visit.final_url)
    if found.noindex:
        return _shared_noindex, found.noindex
    if found.fault is Obstacle.MISSING:
        is_explained = found.redirect or is_hidden(site, visit) or found.url in replacements(site)
        return None if is_explained else (_absence, None)
    if found.fault is not Obstacle.CANONICAL:
        return None
    listed, named = origin_of(visit.final_url).key, origin_of(canonical).key
    if named and named != listed and (listed or is_unreachable(named, listed)):
        return _other_origin, (listed, named)
    if _names_a_page_above(found) and found.url not in copies(site):
        return _inherited, None
    if (target := rare_canonicals(site).get(canonical)) and target.obstacle:
        return _miswritten_canonicals, PathChange.between(canonical, visit.final_url)
    return _one_canonical, static_page_key(canonical)


def _share(site: Site, found: list[Diagnosis]) -> str:
    """Returns a phrase such as "8 of 9 listed pages". A sample speaks only of itself."""
    total, kind = len(site.diagnoses), "sampled" if site.tour.is_sample else "listed"
    start = "all" if len(found) == total else f"{len(found):,} of"
    return f"{start} {total:,} {kind} pages"


def _name_of(site: Site, url: str) -> str:
    return "the home page" if is_same_page(url, site.home) else url


def _catch_all(site: Site, found: list[Diagnosis], end: str) -> Cause:
    title = f"{_share(site, found)} redirect to {_name_of(site, end)}"
    remedy = "serve each page at its own URL, or take out those that are gone or not public"
    return Cause(title, _NOT_INDEXED, remedy=remedy)


def _shared_noindex(site: Site, found: list[Diagnosis], noindex: Noindex) -> Cause | None:
    """One directive on half of the pages was hardly meant for each."""
    if len(found) < len(site.diagnoses) / 2:
        return None
    title = f"{_share(site, found)} are {how_noindex(noindex).removeprefix('is ')}"
    seen = (*site.diagnoses.values(), *site.diagnose([site.home]).values())
    if any(each.has_page and each.visit.page.is_document and not each.noindex for each in seen):
        remedy = "remove the noindex if they should be found; if not, do not list them"
        return Cause(title, _NOT_INDEXED, remedy=remedy)
    remedy = "remove the noindex, which is probably a setting for staging"
    return Cause(title, _NOT_INDEXED, None if noindex.place else Topic.NOINDEX, remedy)


def _absence(site: Site, found: list[Diagnosis], _: None) -> Cause | None:
    """A folder lacks these pages, and they are nowhere else in it."""
    if not (folder := site.tour.folder):
        return None
    if site.tour.is_app:
        title = f"the app's routes have no files, and {folder.hosting.label} answers them with 404"
        remedy = "prerender each route to a file, or drop its entry; this host cannot rewrite"
        if folder.hosting.can_rewrite:
            remedy = "add a rule that rewrites them to /index.html, or prerender them"
        return Cause(title, _NOT_INDEXED, remedy=remedy)
    title = f"{_share(site, found)} are not in the folder"
    return Cause(title, _NOT_INDEXED, remedy=RESTORE_OR_DROP) if len(found) > 2 else None


def _other_origin(site: Site, found: list[Diagnosis], origins: tuple[str, str]) -> Cause | None:
    listed, named = origins
    title = f"{_share(site, found)} name {named} in their canonical"
    title += f", not {listed}" if listed else ""
    topic = Topic.SITE_URL if is_most(len(found), site.checked) else None
    if is_unreachable(named, listed):
        effect = "search engines cannot fetch it, and may index none of these pages"
        remedy = "give the pages' template the site's public address"
        return Cause(title, effect, topic, remedy, named) if topic else None
    if topic and len({each.canonical for each in found}) == 1:
        return _inherited(site, found)
    effect = f"search engines will index {named} instead"
    remedy = (
        f"if the site is at {listed}, give each page its listed URL as its canonical; if it is at "
        f"{named}, correct the sitemap and robots.txt"
    )
    return Cause(title, effect, topic, remedy, listed if topic else None)


def _miswritten_canonicals(site: Site, found: list[Diagnosis], change: PathChange) -> Cause:
    """These canonicals lead nowhere, and differ from their pages' URLs in the same way."""
    title = f"the pages' canonicals write {_in_place_of(site, change)}"
    return Cause(title, _NOT_INDEXED, remedy=_OWN_CANONICAL)


def _one_canonical(site: Site, found: list[Diagnosis], _: str) -> Cause | None:
    """A few pages that name one other may be its old copies, but not most of the site."""
    return _inherited(site, found) if is_most(len(found), site.checked) else None


def _names_a_page_above(found: Diagnosis) -> bool:
    """Whether its canonical is the first page of its own site, language or section."""
    top = f"{static_page_key(found.canonical)}/"
    return path_of(tail_below(found.visit.final_url, top) or "/") != "/"


def _inherited(site: Site, found: list[Diagnosis], _: None = None) -> Cause:
    targets = {each.canonical for each in found}
    name = "the first page of their language or section"
    if len(set(map(static_page_key, targets))) == 1:
        name = _name_of(site, min(targets))
    title = f"{_share(site, found)} name {name} as their canonical"
    if all(map(differs_in_query, found)):
        return Cause(title, _NOT_INDEXED, remedy=BY_QUERY)
    if all(each.visit.page.canonical_header for each in found):
        return Cause(title, _NOT_INDEXED, remedy="correct the Link header that they share")
    return Cause(title, _NOT_INDEXED, Topic.CANONICAL, _OWN_CANONICAL)
