"""Links between the language versions of a page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, filterfalse
from operator import eq

from sitemaplint.model.findings import Fix, Hit, Severity, value_hit
from sitemaplint.read.sitemap import (
    BARE_HREF,
    BARE_REL,
    HREFLANG,
    HREFLANG_HREF,
    HREFLANG_REL,
    Sitemap,
)
from sitemaplint.rules.declare import rule
from sitemaplint.rules.iso_codes import LANGUAGES, REGIONS, SCRIPTS
from sitemaplint.urls.origin import origin_of

# Country codes, withdrawn codes and three-letter codes that people write for a language.
_LANGUAGE_OF = {"jp": "ja", "cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "vn": "vi"}
_LANGUAGE_OF |= {"iw": "he", "eng": "en", "deu": "de", "ger": "de", "fra": "fr", "spa": "es"}
_NORWEGIAN = {"nb": "no", "nn": "no"}
_DOUBLED_LOCALE = r"/(([a-z]{2})(?:[-_][A-Za-z]{2,4})?)(/\1)(?=[/?#]|$)"


@rule("hreflang-code", Severity.ERROR)
def hreflang_code(sitemap: Sitemap) -> Iterator[Hit]:
    """An `hreflang` is not a code that Google accepts.

    Google ignores the link, so searchers may be shown the page in the wrong language.

    A code is an ISO 639-1 language, then optionally an ISO 15924 script and an ISO 3166-1 region,
    joined by hyphens; or `x-default`. Letter case is free. `UK`, `EU` and `419` are not regions.

    Search Console: "Invalid attribute value"

    Bad:  <xhtml:link rel="alternate" hreflang="en_US" href="https://acme.net/"/>
    Good: <xhtml:link rel="alternate" hreflang="en-US" href="https://acme.net/"/>
    """
    return sitemap.column(HREFLANG).judge(_judge_code)


def _judge_code(code: str) -> Hit | None:
    if not (problem := _code_problem(code)):
        return None
    hyphened = code.replace("_", "-")
    if not _code_problem(hyphened):
        return value_hit('hreflang is joined by "_", not "-"', hyphened, Fix.SAFE)
    language, *rest = hyphened.split("-")
    parts = [
        _LANGUAGE_OF.get(language.lower(), language),
        *("GB" if p.upper() == "UK" else p for p in rest),
    ]
    better = "x-default" if code.lower() in ("default", "xdefault") else "-".join(parts)
    if _code_problem(better) and not _code_problem(language):
        return value_hit(problem, help=f'write "{language}" alone, or a link for each country')
    return value_hit(problem, None if _code_problem(better) else better)


def _code_problem(code: str) -> str | None:
    language, *rest = code.lower().split("-")
    if code.lower() == "x-default":
        return None
    if not code:
        return "hreflang is empty"
    if language not in LANGUAGES:
        return "hreflang does not start with an ISO 639-1 language"
    if rest and re.fullmatch("[a-z]{4}", rest[0]) and rest.pop(0).title() not in SCRIPTS:
        return "hreflang's script is not an ISO 15924 code"
    if rest and rest[0].upper() not in REGIONS:
        return "hreflang's region is not an ISO 3166-1 country"
    return "hreflang has more after its region" if len(rest) > 1 else None


@rule("hreflang-rel", Severity.ERROR)
def hreflang_rel(sitemap: Sitemap) -> Iterator[Hit]:
    """A link with `hreflang` does not have `rel="alternate"`.

    Google ignores the link, so searchers may be shown the page in the wrong language.

    Search Console: "Invalid attribute value"

    Bad:  <xhtml:link rel="alternative" hreflang="en" href="https://acme.net/"/>
    Good: <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
    """
    wrong = value_hit('rel is not "alternate"', "alternate", Fix.UNSAFE)
    return sitemap.column(HREFLANG_REL).judge(
        lambda rel: None if rel.lower() == "alternate" else wrong
    )


@rule("hreflang-missing", Severity.WARNING)
def hreflang_missing(sitemap: Sitemap) -> Iterator[Hit]:
    """A link to an alternate web page names no language, so it says nothing.

    Google cannot tell whom that version is for, and does not offer it in this page's place.

    Search Console: "Missing XML attribute"

    Bad:  <xhtml:link rel="alternate" href="https://acme.net/"/>
    Good: <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/"/>
    """
    links = zip(sitemap.column(BARE_REL), sitemap.column(BARE_HREF), strict=True)
    for row, (rel, href) in enumerate(links):
        if rel.lower() == "alternate" and href.startswith(("http", "/")):
            yield Hit(BARE_HREF, row, "alternate link has no hreflang")


@rule("hreflang-no-self", Severity.WARNING)
def hreflang_no_self(sitemap: Sitemap) -> Iterator[Hit]:
    """An entry lists its other language versions but not itself.

    Google asks each version to list all of them, each under the exact URL of its `<loc>`.

    Bad:  <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/de/"/>
    Good: <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/de/"/>
          <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
    """
    pages, targets = sitemap.linking_pages, sitemap.link_targets
    lacking = set(pages).difference(compress(pages, map(eq, pages, targets)))
    if not lacking:
        return
    lacking -= sitemap.pages_with_broken_links
    lacking -= {
        pages[row] for row, meant in doubled_locales(sitemap).items() if meant == pages[row]
    }
    entries = dict(zip(sitemap.column(HREFLANG_HREF).entries, pages, strict=True))
    for entry, page in entries.items():
        if page in lacking and page and not origin_of(page).fault:
            loc = sitemap.loc_of_entry[entry]
            help = f"add a link to {loc} with its language, or x-default if it only chooses one"
            yield sitemap.entry_hit(entry, "entry has no hreflang link to itself", help=help)


@rule("hreflang-conflict", Severity.WARNING, remedy="keep one link for each language")
def hreflang_conflict(sitemap: Sitemap) -> Iterator[Hit]:
    """An entry gives two different URLs for one language, or for `x-default`.

    Google cannot tell which of them to show, and may use neither.

    Bad:  <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
          <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/en/"/>
    Good: <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
          <xhtml:link rel="alternate" hreflang="en-GB" href="https://acme.net/en/"/>
    """
    for row in _conflicts(sitemap):
        is_default = sitemap.column(HREFLANG)[row].lower() == "x-default"
        what = "x-default" if is_default else "this language"
        yield Hit(HREFLANG, row, f"entry already has another URL for {what}")


def _conflicts(sitemap: Sitemap) -> Iterator[int]:
    codes, targets = sitemap.column(HREFLANG), sitemap.link_targets
    entries = sitemap.column(HREFLANG_HREF).entries
    plain = {code: code.lower().replace("_", "-") for code in codes.distinct}
    first_rows: dict[str, int] = {}
    for row, code in enumerate(map(plain.__getitem__, codes)):
        first = first_rows.get(code)
        if first is None or entries[first] != entries[row]:
            first_rows[code] = row
        elif targets[first] != targets[row]:
            yield row


@rule("hreflang-inconsistent", Severity.WARNING)
def hreflang_inconsistent(sitemap: Sitemap) -> Iterator[Hit]:
    """Two entries give one URL different languages.

    Google may ignore links that contradict each other, or show searchers the wrong version. Every
    version of a page should carry the same set of links.

    Regions, scripts and `x-default` do not count, and one entry may give a URL several languages.

    Bad:  <url><loc>https://acme.net/en/</loc>
            <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/en/"/></url>
          <url><loc>https://acme.net/de/</loc>
            <xhtml:link rel="alternate" hreflang="de" href="https://acme.net/en/"/></url>
    Good: <url><loc>https://acme.net/en/</loc>
            <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/en/"/></url>
          <url><loc>https://acme.net/de/</loc>
            <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/en/"/></url>
    """
    for url, claims in _disputed(sitemap).items():
        # We side with the language that the URL names, and else with most entries.
        votes = Counter(language for claim in claims.values() for language in claim)
        named = [word for word in re.split("[-_./=]", url)[1:] if word in votes]
        meant = max(named or votes, key=votes.__getitem__)
        agreed = {language for claim in claims.values() if meant in claim for language in claim}
        for claim in claims.values():
            if agreed.isdisjoint(claim):
                message = "another entry gives this URL a different language"
                yield Hit(HREFLANG, min(claim.values()), message, help=f'{url} is "{meant}" there')


def _disputed(sitemap: Sitemap) -> dict[str, dict[int, dict[str, int]]]:
    """For each URL that has several languages: by entry, the first row that gives it each one."""
    codes, targets = sitemap.column(HREFLANG), sitemap.link_targets
    language_of = {code: _language(code) for code in codes.distinct}
    languages = list(map(language_of.__getitem__, codes))
    firsts: dict[str, str] = {}
    suspects = {
        url
        for url, language in zip(targets, languages, strict=True)
        if language and firsts.setdefault(url, language) != language
    }
    if not suspects:
        return {}
    entries = sitemap.column(HREFLANG_HREF).entries
    explained = {entries[row] for row in (*_conflicts(sitemap), *doubled_locales(sitemap))}
    claims: dict[str, dict[int, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for row, (url, language, entry) in enumerate(zip(targets, languages, entries, strict=True)):
        if url in suspects and language and entry not in explained and url.startswith("http"):
            claims[url][entry].setdefault(language, row)
    return claims


def _language(code: str) -> str:
    """The code's language. It is empty for `x-default`, and for what is no language."""
    language = code.lower().replace("_", "-").partition("-")[0]
    return _NORWEGIAN.get(language, language) if language in LANGUAGES else ""


@rule("hreflang-locale-doubled", Severity.WARNING)
def hreflang_locale_doubled(sitemap: Sitemap) -> Iterator[Hit]:
    """An alternate's URL has its locale twice, as in `/sv/sv/`.

    The link leads to a page that does not exist, so the real translation goes unlinked. The
    generator put the locale in front of a path that already had it.

    `/de/de/` can be a country and a language, so this is reported only where the file lists the
    URL with one locale, and not the one with two.

    Bad:  <url><loc>https://acme.net/sv/</loc>
            <xhtml:link rel="alternate" hreflang="sv" href="https://acme.net/sv/sv/"/></url>
    Good: <url><loc>https://acme.net/sv/</loc>
            <xhtml:link rel="alternate" hreflang="sv" href="https://acme.net/sv/"/></url>
    """
    for row, meant in doubled_locales(sitemap).items():
        yield Hit(HREFLANG_HREF, row, "URL has its locale twice", help=f"the file lists {meant}")


def doubled_locales(sitemap: Sitemap) -> dict[int, str]:
    """Each row of an alternate with a doubled locale, and the listed URL that it should be."""
    targets = sitemap.link_targets
    listed = set(sitemap.loc_urls.keys) if targets else set()
    meant = {}
    for url in set(filterfalse(listed.__contains__, targets)):
        if (twice := re.search(_DOUBLED_LOCALE, url)) and twice[2] in LANGUAGES:
            single = url[: twice.start(3)] + url[twice.end() :]
            spellings = (single, f"{single}/", single.removesuffix("/"))
            if found := next(filter(listed.__contains__, spellings), None):
                meant[url] = found
    return {row: meant[url] for row, url in enumerate(targets) if url in meant} if meant else {}
