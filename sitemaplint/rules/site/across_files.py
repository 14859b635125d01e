"""What only several files together can show: repeated URLs, and language links that disagree.

URLs are kept as 64-bit hashes, so that millions can be compared.
"""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, pairwise
from operator import attrgetter, eq, not_, sub
from typing import NamedTuple

from sitemaplint.model.findings import Hit, Severity, grouped
from sitemaplint.read.sitemap import HREFLANG, HREFLANG_HREF, Sitemap
from sitemaplint.rules.site.alternates import alternate_links, head_alternates, pairs_in_heads
from sitemaplint.rules.site.declare import Need, site_rule
from sitemaplint.site.files import SiteFile, SiteHit, page_lists, role
from sitemaplint.site.site import Site

_BATCH = 20_000  # hashes compared at a time, which bounds the memory and stays in the cache
_GROUP_SHIFT = 56  # a hash's group is its top byte
_GROUPS = 2 ** (64 - _GROUP_SHIFT)


class Hashes(NamedTuple):
    by_row: Sequence[int]
    grouped: Sequence[int]
    """In the order of their groups, which takes a third of the time of a full sort."""


def hashed(keys: Iterable[str]) -> list[int]:
    """Hashes the keys. Unlike `hash`, this gives the same in every process."""
    from xxhash import xxh3_64_intdigest

    return list(map(xxh3_64_intdigest, map(str.encode, keys)))


def url_hashes(sitemap: Sitemap) -> Hashes:
    hashes = hashed(sitemap.loc_urls.keys)
    for row in sitemap.loc_urls.pathless:  # every "None" is not the same page
        [hashes[row]] = hashed([f"{sitemap.source.name!a} {row}"])
    groups: list[list[int]] = [[] for _ in range(_GROUPS)]
    for value in hashes:
        groups[value >> _GROUP_SHIFT].append(value)
    return Hashes(by_row=array("Q", hashes), grouped=array("Q", list(chain(*groups))))


@site_rule(
    "index-duplicate-url",
    Severity.WARNING,
    Need.SEVERAL_FILES,
    file_facts=[url_hashes, role],
    remedy="list each URL in one sitemap only",
)
def index_duplicate_url(site: Site) -> Iterator[SiteHit]:
    """Two children of one index list the same URL.

    Pages usually shifted while the files were being written, so others may be missing. Have the
    pages listed in a fixed order.

    A `.gz` twin, a feed, or a news, image or video sitemap beside the main one does not count.
    """
    for index in site.indexes:
        children = {child for child in index.children if isinstance(child, SiteFile)}
        in_order = sorted(page_lists(children), key=attrgetter("path"))
        for files in grouped(in_order, lambda child: (child.kind, child.fact(role))).values():
            if len(files) > 1:
                yield from _shared_urls(files)


def _shared_urls(files: list[SiteFile]) -> Iterator[SiteHit]:
    repeated = _repeated_hashes([file.fact(url_hashes).grouped for file in files])
    owners: dict[int, SiteFile] = {}
    message = "URL is also listed in another sitemap"
    for file in files if repeated else ():
        for row, url_hash in enumerate(file.fact(url_hashes).by_row):
            if url_hash in repeated and (owner := owners.setdefault(url_hash, file)) is not file:
                yield file.hit(Hit("loc", row, message, help=f"the other is {owner.path}"))


def _repeated_hashes(lists: list[Sequence[int]]) -> set[int]:
    """The values that stand more than once in lists of grouped hashes."""
    # Each batch visits every list, so there are few batches where the lists are many and short.
    batches = sum(map(len, lists)) // max(_BATCH, 200 * len(lists)) + 1
    repeated: set[int] = set()
    # A batch is whole groups, so bisecting finds its ends though a group is in no order.
    edges = ((_GROUPS * number // batches) << _GROUP_SHIFT for number in range(batches + 1))
    for low, high in pairwise(edges):
        batch: list[int] = []
        for hashes in lists:
            batch += hashes[bisect_left(hashes, low) : bisect_left(hashes, high)]
        if len(set(batch)) < len(batch):
            repeated.update(value for value, times in Counter(batch).items() if times > 1)
    return repeated


class OneWayLinks(NamedTuple):
    """The hreflang links that are not returned within their own file. URLs are hashed."""

    rows: Sequence[int] = ()
    """Negative for a link that needs no return."""
    pages: Sequence[int] = ()
    targets: Sequence[int] = ()
    languages: Sequence[str] = ()
    own_languages: dict[int, str] | None = None
    """Those that each page gives itself, with a space after each."""
    returned: int = 0
    """How many links are returned within the file."""


def one_way_links(sitemap: Sitemap) -> OneWayLinks:
    pages, targets = sitemap.linking_pages, sitemap.link_targets
    codes = sitemap.column(HREFLANG).values
    # A pair's hash takes a third of the pair's memory, and this is the peak of a run.
    links = set(map(hash, zip(pages, targets, strict=True)))
    is_returned = map(links.__contains__, map(hash, zip(targets, pages, strict=True)))
    rows = [row for row in compress(range(len(pages)), map(not_, is_returned)) if pages[row]]
    if not rows:
        return OneWayLinks(returned=len(pages))
    excused = sitemap.pages_with_broken_links
    language_of = {code: code.lower().replace("_", "-").partition("-")[0] for code in set(codes)}
    own_languages: dict[int, str] = {}
    selves = list(compress(range(len(pages)), map(eq, pages, targets)))
    for row, page in zip(selves, hashed(targets[row] for row in selves), strict=True):
        if language_of[codes[row]] != "x":
            own_languages[page] = f"{own_languages.get(page, '')}{language_of[codes[row]]} "
    is_free = [language_of[codes[row]] == "x" or targets[row] in excused for row in rows]
    return OneWayLinks(
        rows=array("q", (-1 if free else row for row, free in zip(rows, is_free, strict=True))),
        pages=array("Q", hashed(pages[row] or "" for row in rows)),
        targets=array("Q", hashed(targets[row] for row in rows)),
        languages=[language_of[codes[row]] for row in rows],
        own_languages=own_languages,
        returned=len(pages) - len(rows),
    )


def _links_of_run(site: Site) -> dict[SiteFile, OneWayLinks]:
    if not any(file.fact(one_way_links).rows for file in site.files):
        return {}
    return {file: file.fact(one_way_links) for file in site.run_files if file.lists_pages}


@site_rule(
    "hreflang-no-return",
    Severity.WARNING,
    file_facts=[one_way_links],
    page_facts=[head_alternates],
    remedy="have each version's entry name all the others",
)
def hreflang_no_return(site: Site) -> Iterator[SiteHit]:
    """A page names an alternate whose own entry does not name it back.

    Google ignores a pair that is not linked both ways, and may show the wrong language. Have each
    version name all the others.

    All the files of a run are searched; an alternate that none of them lists is left alone, and so
    is `x-default`. Where the alternate's page links back in its head, this is a note.

    Bad:  <url><loc>https://acme.net/</loc>
            <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/de/"/></url>
          <url><loc>https://acme.net/de/</loc></url>
    Good: <url><loc>https://acme.net/</loc>
            <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/de/"/></url>
          <url><loc>https://acme.net/de/</loc>
            <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/></url>
    """
    if not (one_way := _links_of_run(site)):
        return
    # A link is the difference of its two hashes, so its return is the negative of that.
    links: set[int] = set()
    for own in one_way.values():
        links.update(map(sub, own.pages, own.targets))
    unreturned = [
        (file, row, page, target)
        for file, own in one_way.items()
        for row, page, target in zip(own.rows, own.pages, own.targets, strict=True)
        if target - page not in links and row >= 0
    ]
    wanted = {url for _, _, page, target in unreturned for url in (page, target)}
    known = {(file, page, target) for file, _, page, target in unreturned}
    listing: defaultdict[int, set[SiteFile]] = defaultdict(set)
    for file in one_way if wanted else ():
        for url in wanted.intersection(file.fact(url_hashes).by_row):
            listing[url].add(file)
    own_files, in_heads = set(site.page_lists), pairs_in_heads(site)
    for file, row, page, target in unreturned:
        # Another file that lists both may link them to each other, which its facts do not show.
        others = (listing[page] & listing[target]) - {file}
        is_settled = any(
            one_way[other].returned and (other, page, target) not in known for other in others
        )
        if listing[target] and not is_settled and file in own_files:
            hit = Hit(HREFLANG_HREF, row, "the alternate's own entry does not link back")
            if in_heads:
                named = file.fact(alternate_links)
                if (named.urls[row], file.urls[named.loc_rows[row]]) in in_heads:
                    hit = hit._replace(severity=Severity.NOTE, help="its page's head does")
            yield file.hit(hit)


@site_rule("hreflang-files-disagree", Severity.WARNING, file_facts=[one_way_links])
def hreflang_files_disagree(site: Site) -> Iterator[SiteHit]:
    """An entry gives a page another language than that page's own entry in another file does.

    Search engines cannot tell which is right, and may ignore both links.
    """
    said: defaultdict[int, dict[SiteFile, str]] = defaultdict(dict)
    for file, own in _links_of_run(site).items():
        for page, languages in (own.own_languages or {}).items():
            said[page][file] = languages
    for file in site.page_lists:
        links = file.fact(one_way_links)
        for row, target, language in zip(links.rows, links.targets, links.languages, strict=True):
            owners = said.get(target, {file: ""})
            if row >= 0 and file not in owners and language not in "".join(owners.values()).split():
                help = "; ".join(f"{owner.path} has {own.strip()}" for owner, own in owners.items())
                message = "the alternate's own entry gives it another language"
                yield file.hit(Hit(HREFLANG, row, message, help=help))
