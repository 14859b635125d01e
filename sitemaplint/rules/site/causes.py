"""The mistakes that lie behind the faults of many URLs: when each is named, and in what words.

Each function gives the cause for each listed URL that has one. A cause is named only if nothing
that we saw speaks against it.
"""

from collections.abc import Iterable, Mapping

from sitemaplint.model.findings import Cause, Obstacle, Topic, grouped
from sitemaplint.model.visit import Visit
from sitemaplint.rules.site.listed import faulty_pages
from sitemaplint.rules.site.phrases import how_noindex
from sitemaplint.site.bases import tail_below
from sitemaplint.site.diagnosis import Diagnosis, Redirect, is_respelling, is_unreachable
from sitemaplint.site.replacements import (
    PathChange,
    canonical_targets,
    copies,
    differs_in_query,
    replacements,
)
from sitemaplint.site.site import Site, once_per_site
from sitemaplint.urls.identity import (
    is_same_page,
    path_of,
    sent_form,
    shared_folder,
    static_page_key,
)
from sitemaplint.urls.origin import origin_of, tail_of

_NOT_INDEXED = "search engines will not index these pages"
WRONG_URLS = "search engines are sent to the wrong URLs"
ONE_SPELLING = (
    "see which spelling the deployed site serves without a redirect, and use that in the sitemap "
    "and the canonicals"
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


def _faulty(site: Site, fault: Obstacle | None) -> list[Diagnosis]:
    """Returns one diagnosis for each listed URL whose page has that fault."""
    found = (page.diagnosis for page in faulty_pages(site))
    return list({each.url: each for each in found if each.fault is fault}.values())


def _for_all(found: Iterable[Diagnosis], cause: Cause) -> dict[str, Cause]:
    return {each.url: cause for each in found}


def _share(site: Site, found: list[Diagnosis]) -> str:
    """Returns a phrase such as "8 of 9 listed pages". A sample speaks only of itself."""
    total, kind = len(site.diagnoses), "sampled" if site.tour.is_sample else "listed"
    start = "all" if len(found) == total else f"{len(found):,} of"
    return f"{start} {total:,} {kind} pages"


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


def _difference(site: Site, listed: str, right: str) -> PathChange | str:
    """Returns what entries share that are wrong in the same way: a change, or its description."""
    listed, right = sent_form(site.public_url(listed)), sent_form(right)
    if is_respelling(listed, right) and not is_same_page(listed, right):
        return "the sitemap and the site differ in letter case"
    if tail_of(listed).rstrip("/") == tail_of(right).rstrip("/") * 2 != "":
        return "the sitemap writes each page's path twice"
    stem = right.removesuffix("/")
    is_sent_home = is_same_page(right, site.home) and not is_same_page(listed, right)
    if f"{listed}/".startswith(f"{stem}/") and not is_sent_home:
        return PathChange("", "", listed.removeprefix(stem), right.removeprefix(stem))
    change = PathChange.between(listed, right)
    is_only_the_end = change.old_start == change.new_start
    return change._replace(old_start="", new_start="") if is_only_the_end else change


def _wrong_path(site: Site, change: PathChange | str, urls: Mapping[str, str]) -> Cause:
    remedy = "make the sitemap write each URL as the site does"
    if isinstance(change, str):
        return Cause(change, WRONG_URLS, remedy=remedy)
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
    return Cause(
        f"the sitemap writes {_in_place_of(site, change, other)}", WRONG_URLS, topic, remedy
    )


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
def absences(site: Site) -> dict[str, Cause]:
    """Finds where a folder lacks many of the listed pages, and they are nowhere else in it."""
    absent = [
        each
        for each in _faulty(site, Obstacle.MISSING)
        if not (each.redirect or is_hidden(site, each.visit) or each.url in replacements(site))
    ]
    if not (folder := site.tour.folder):
        return {}
    if site.tour.is_app:
        title = f"the app's routes have no files, and {folder.hosting.label} answers them with 404"
        remedy = "prerender each route to a file, or drop its entry; this host cannot rewrite"
        if folder.hosting.can_rewrite:
            remedy = "add a rule that rewrites them to /index.html, or prerender them"
        return _for_all(absent, Cause(title, _NOT_INDEXED, remedy=remedy))
    if len(absent) < 3:
        return {}
    title = f"{_share(site, absent)} are not in the folder"
    section = shared_folder([each.url for each in absent])
    if len(section) > len(shared_folder([*site.diagnoses])):
        title += f", all under {section}"
    remedy = (
        "if they should exist, build or restore them; redirect any that have moved, and list the "
        "new URLs; for any that are gone, drop the entry and the links to it"
    )
    return _for_all(absent, Cause(title, _NOT_INDEXED, remedy=remedy))


@once_per_site
def catch_alls(site: Site) -> dict[str, Cause]:
    """Finds where several pages redirect to one, which is then no replacement for any of them."""
    sent = (each for each in _faulty(site, None) if each.redirect is Redirect.CATCH_ALL)
    remedy = "serve each page at its own URL, or take out those that are gone or not public"
    causes: dict[str, Cause] = {}
    for end, found in grouped(sent, lambda each: path_of(each.visit.final_url)).items():
        if len(found) > 1:
            title = f"{_share(site, found)} redirect to {_name_of(site, end)}"
            causes |= _for_all(found, Cause(title, _NOT_INDEXED, remedy=remedy))
    return causes


def _name_of(site: Site, url: str) -> str:
    return "the home page" if is_same_page(url, site.home) else url


@once_per_site
def shared_noindex(site: Site) -> dict[str, Cause]:
    """Finds where one directive stands on most pages, so that it was hardly meant for each."""
    causes: dict[str, Cause] = {}
    for noindex, found in grouped(_faulty(site, Obstacle.NOINDEX), lambda it: it.noindex).items():
        if len(found) < max(2, len(site.diagnoses) / 2):
            continue
        title = f"{_share(site, found)} are {how_noindex(noindex).removeprefix('is ')}"
        seen = (*site.diagnoses.values(), *site.diagnose([site.home]).values())
        if any(each.has_page and each.visit.page.is_document and not each.noindex for each in seen):
            topic, remedy = (
                None,
                "remove the noindex if they should be found; if not, do not list them",
            )
        else:
            topic = None if noindex.place else Topic.NOINDEX
            remedy = "remove the noindex, which is probably a setting for staging"
        causes |= _for_all(found, Cause(title, _NOT_INDEXED, topic, remedy))
    return causes


@once_per_site
def template_faults(site: Site) -> dict[str, Cause]:
    """Finds where most pages name one URL, or a page above them, so their template is at fault."""
    found = [
        each
        for each in _faulty(site, Obstacle.CANONICAL)
        if not is_unreachable(each.canonical or "", each.visit.url)
    ]
    by_target = grouped(found, lambda each: static_page_key(each.canonical or ""))
    heirs = max([list(filter(_names_a_page_above, found)), *by_target.values()], key=len)
    return _inherited(site, heirs) if site.is_most(len(heirs)) else {}


@once_per_site
def canonical_causes(site: Site) -> dict[str, Cause]:
    """Finds the mistake that several canonicals share. The later kinds outrank the earlier."""
    templates = template_faults(site)
    found = [each for each in _faulty(site, Obstacle.CANONICAL) if each.url not in templates]
    causes = _miswritten_canonicals(site, found)
    heirs = [each for each in found if _names_a_page_above(each) and each.url not in copies(site)]
    if len(heirs) > 1:
        causes |= _inherited(site, heirs)
    for (listed, named), group in grouped(found, _origins).items():
        if named and listed != named and (cause := _other_origin(site, group, listed, named)):
            causes |= _for_all(group, cause)
    return causes | templates


def _origins(found: Diagnosis) -> tuple[str, str]:
    return origin_of(found.visit.final_url).key, origin_of(found.canonical or "").key


def _other_origin(site: Site, found: list[Diagnosis], listed: str, named: str) -> Cause | None:
    if is_unreachable(named, listed):
        title = f"the pages name {named} in their canonical"
        effect = "search engines cannot fetch it, and may index none of the pages"
        remedy = "give the pages' template the site's public address"
        is_usual = len(found) > len(site.diagnoses) / 2
        return Cause(title, effect, Topic.SITE_URL, remedy, named) if is_usual else None
    title = f"{_share(site, found)} name {named} in their canonical, not {listed}"
    effect = f"search engines will index {named} instead"
    remedy = (
        f"if the site is at {listed}, give each page its listed URL as its canonical; if it is at "
        f"{named}, correct the sitemap and robots.txt"
    )
    if site.is_most(len(found)):
        return Cause(title, effect, Topic.SITE_URL, remedy, listed)
    return Cause(title, effect, remedy=remedy) if len(found) > 1 else None


def _miswritten_canonicals(site: Site, found: list[Diagnosis]) -> dict[str, Cause]:
    """Finds canonicals that lead nowhere, and differ from their pages' URLs in the same way."""
    targets = canonical_targets(site)
    causes: dict[str, Cause] = {}
    wrong = (it for it in found if it.canonical in targets and targets[it.canonical].obstacle)
    changes = grouped(wrong, lambda it: PathChange.between(it.canonical or "", it.visit.final_url))
    for change, group in changes.items():
        if len(group) > 1:
            title = f"the pages' canonicals write {_in_place_of(site, change)}"
            causes |= _for_all(group, Cause(title, _NOT_INDEXED, remedy=_OWN_CANONICAL))
    return causes


def _names_a_page_above(found: Diagnosis) -> bool:
    """Whether its canonical is the first page of its own site, language or section."""
    top = f"{static_page_key(found.canonical or '')}/"
    return path_of(tail_below(found.visit.final_url, top) or "/") != "/"


def _inherited(site: Site, found: list[Diagnosis]) -> dict[str, Cause]:
    targets = {each.canonical or "" for each in found}
    name = "the first page of their language or section"
    if len(set(map(static_page_key, targets))) == 1:
        name = _name_of(site, min(targets))
    title = f"{_share(site, found)} name {name} as their canonical"
    if all(map(differs_in_query, found)):
        return _for_all(found, Cause(title, _NOT_INDEXED, remedy=BY_QUERY))
    if all(each.visit.page.canonical_header for each in found):
        remedy = "correct the Link header that they share"
        return _for_all(found, Cause(title, _NOT_INDEXED, remedy=remedy))
    return _for_all(found, Cause(title, _NOT_INDEXED, Topic.CANONICAL, _OWN_CANONICAL))


def cause_of_obstacle(site: Site, url: str) -> Cause | None:
    """Returns the mistake, if we know one, that keeps a listed URL out of the index."""
    tables = (canonical_causes, shared_noindex, catch_alls, wrong_paths, absences)
    return next(filter(None, (table(site).get(url) for table in tables)), None)
