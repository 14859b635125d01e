"""Characters and escapes in URLs."""

import re
from binascii import a2b_qp
from collections.abc import Iterator

from sitemaplint.model.findings import Fix, Hit, Severity
from sitemaplint.model.kind import Kind
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.rules.declare import rule
from sitemaplint.urls.column import Urls, origin_faults
from sitemaplint.urls.identity import BAD_ESCAPE, path_of, percent_encoded
from sitemaplint.urls.origin import ROUTE_PLACEHOLDER, Flaw, tail_of
from sitemaplint.wording import character_name

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need them between their letters
_LOST = "\ufffd"
# After a space, these suggest a second value on the line, which encoding would glue to the URL.
_SECOND_VALUE = r" (?:https?:|#|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:$|[ T])|[01]\.[0-9]$)"


@rule("loc-character", Severity.ERROR)
def loc_character(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL holds a space, an invisible character or one that must be percent-encoded.

    Search engines may reject the URL, or ask for another page than the one that was meant.

    Square brackets are only a warning: RFC 3986 forbids them, but browsers and servers accept them.
    In a text sitemap a space may start a title or a comment, so it is never repaired.

    Search Console: "Invalid URL"

    Bad:  <loc>https://acme.net/green tea/</loc>
    Good: <loc>https://acme.net/green%20tea/</loc>
    """
    for urls in sitemap.urls:
        for hit in origin_faults([urls], Flaw.HIDDEN_CHARACTER):
            yield _hidden(sitemap, urls, hit.row, 0)
        # The reader also puts this character in place of bytes that it has reported.
        if _LOST in urls.unusual_characters and _LOST in sitemap.text:
            message = "URL holds U+FFFD, which stands for a character that was lost"
            for row, _, match in urls.find(_LOST, _LOST):
                yield urls.hit(row, message, match.span(), severity=Severity.WARNING)
        yield from _illegal_characters(sitemap, urls)


def _illegal_characters(sitemap: Sitemap, urls: Urls) -> Iterator[Hit]:
    unusual = urls.unusual_characters - {"\\"}
    if not (illegal := sorted(c for c in unusual if c.isascii() or not c.isprintable())):
        return
    placeholders = urls.find(ROUTE_PLACEHOLDER, *"[{<")
    templated = {row for row, _, match in placeholders if re.search("[{<[]", match[0])}
    encode = {ord(character): percent_encoded(character) for character in illegal}
    for row, url, match in urls.find(f"[{re.escape(''.join(illegal))}]", *illegal):
        if row in templated:
            continue
        if not url.isprintable() and (at := _first_hidden(url, match.start())) is not None:
            yield _hidden(sitemap, urls, row, at)
        elif match[0].isascii():
            better = url[: match.start()] + url[match.start() :].translate(encode)
            yield _unencoded(sitemap, urls, row, match, better)


def _may_have_title(sitemap: Sitemap, url: str) -> bool:
    return sitemap.kind is Kind.TEXT and len(url.split(maxsplit=1)) > 1


def _first_hidden(url: str, start: int) -> int | None:
    for at, character in enumerate(url[start:], start):
        if not character.isprintable() and (character not in _JOINERS or url[at - 1].isascii()):
            return at
    return None


def _unencoded(sitemap: Sitemap, urls: Urls, row: int, match: re.Match[str], better: str) -> Hit:
    url, limit = match.string, sitemap.profile.max_url_length
    if match[0] in "[]":
        match = re.compile(r'[ "<>^`{|}]').search(url, match.start()) or match
    character = match[0]
    if re.search(_SECOND_VALUE, url):
        return urls.hit(row, "URL is followed by other text", (url.index(" "), None))
    if _may_have_title(sitemap, url):
        help = "keep only the URL on the line, and write a space inside it as %20"
        message = "URL holds a space, or is followed by other text"
        return Hit(urls.field, row, message, start=len(url.split()[0]), help=help)
    if re.search('/"(?:/|$)', url):
        help = "remove it; it usually comes from a setting with an unpaired quote"
        return urls.hit(row, "URL holds a stray quote", match.span())._replace(help=help)
    message = "URL holds a space" if character == " " else f"URL holds {character!r} unencoded"
    severity = Severity.WARNING if character in "[]" else None
    hit = urls.hit(row, message, match.span(), suggest=better, fix=Fix.SAFE, severity=severity)
    is_leftover_markup = character in '"<>' and sitemap.kind is Kind.TEXT
    return hit._replace(fix=None) if is_leftover_markup or len(url) <= limit < len(better) else hit


def _hidden(sitemap: Sitemap, urls: Urls, row: int, start: int) -> Hit:
    """The hit for an invisible character, which the fix drops unless it is a space in the path."""
    url = urls.column[row]
    at = next(index for index in range(start, len(url)) if not url[index].isprintable())
    character = url[at]
    message = (
        "URL is broken over lines"
        if character in "\r\n"
        else f"URL holds {character_name(character)}"
    )
    if character == "\t" or re.search(r"\shttps?:", url.strip()) or _may_have_title(sitemap, url):
        return urls.hit(row, message, (at, at + 1))
    if character in "\r\n":
        better = re.sub(r"[\r\n]\s*", "", url)
    else:
        is_inner_space = character.isspace() and character in tail_of(url.strip())
        better = url.replace(character, percent_encoded(character) if is_inner_space else "")
    return urls.hit(row, message, (at, at + 1), suggest=better)


@rule("loc-non-ascii", Severity.NOTE)
def loc_non_ascii(sitemap: Sitemap) -> Iterator[Hit]:
    """URLs hold raw non-ASCII characters.

    That is a valid IRI, and search engines read it, but the protocol's own examples are
    percent-encoded. The first in a file is reported.

    Bad:  <loc>https://acme.net/teewärmer/</loc>
    Good: <loc>https://acme.net/teew%C3%A4rmer/</loc>
    """
    if sitemap.locs.joined.isascii():
        return
    for row, url in enumerate(sitemap.locs):
        tail = "" if url.isascii() else tail_of(url)
        first = re.search(r"[^\0-\x7f]", tail)
        if first and tail.isprintable() and _LOST not in tail:
            start = len(url) - len(tail) + first.start()
            better = url[:start] + re.sub(
                r"[^\0-\x7f]+", lambda run: percent_encoded(run[0]), url[start:]
            )
            message = "URLs hold raw non-ASCII characters"
            yield Hit("loc", row, message, start=start, end=start + 1, suggest=better, once=True)
            return


@rule("loc-backslash", Severity.ERROR)
def loc_backslash(sitemap: Sitemap) -> Iterator[Hit]:
    r"""A URL holds a backslash.

    A server takes it for part of a name, so the page is not found. The generator ran on Windows and
    used file paths as URLs.

    Search Console: "Invalid URL"

    Bad:  <loc>https://acme.net/docs\install.html</loc>
    Good: <loc>https://acme.net/docs/install.html</loc>
    """
    for urls in sitemap.urls:
        for row, url, match in urls.find(r"\\", "\\"):
            path, mark, query = url.partition("?")
            better = re.sub(r"/?\\[\\/]*", "/", path) + mark + query.replace("\\", "%5C")
            yield urls.hit(row, "URL holds a backslash", match.span(), suggest=better)


@rule("loc-percent-encoding", Severity.ERROR)
def loc_percent_encoding(sitemap: Sitemap) -> Iterator[Hit]:
    """A `%` in a URL is not followed by two hexadecimal digits.

    Many servers refuse such a request, so the page is not crawled. A per cent sign that stands for
    itself is written `%25`.

    Search Console: "Invalid URL"

    Bad:  <loc>https://acme.net/100%-cotton/</loc>
    Good: <loc>https://acme.net/100%25-cotton/</loc>
    """
    message = '"%" does not start a percent-encoded byte'
    for urls in sitemap.urls:
        for row, url, match in urls.find(BAD_ESCAPE, "%"):
            if re.search(r"[{<]%|/%[a-z_]{3,40}%/", url):
                continue  # a template's tag, which is reported as that
            if _may_have_title(sitemap, url):
                continue  # where the URL ends is not known
            better = url[: match.start()] + re.sub(BAD_ESCAPE, "%25", url[match.start() :])
            # An escape that was cut short, or JavaScript's %u00e9, stands for another character.
            is_unclear = re.search(r"%u[0-9A-Fa-f]{4}|%[0-9A-Fa-f]{2}%[0-9A-Fa-f]?/?$", url)
            suggest = None if is_unclear or len(better) > sitemap.profile.max_url_length else better
            yield urls.hit(row, message, match.span(), suggest=suggest, fix=Fix.SAFE)


@rule("loc-undecodable", Severity.WARNING)
def loc_undecodable(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's escapes stand for a null byte, or for a character that was cut short.

    Many servers refuse such a request, so the page is not crawled. Usually a slug was cut to a
    number of bytes, in the middle of a character.

    A path in an older encoding, such as Latin-1's `%FC`, is valid if the server expects it. A file
    that has some gets one note.

    Search Console: "Invalid URL", "URLs not accessible"

    Bad:  <loc>https://acme.net/th%C3%A9i%C3</loc>
    Good: <loc>https://acme.net/th%C3%A9i%C3%A8re</loc>
    """
    for urls in sitemap.urls:
        for row, _, match in urls.find("%00", "%00"):
            yield urls.hit(row, "URL holds a null byte", match.span())
        if urls.tails.holds("%") and _utf8_error(urls.tails.joined):
            yield from _not_utf8(urls)


def _not_utf8(urls: Urls) -> Iterator[Hit]:
    cut_short = []
    for row, url, _ in urls.find("%[89A-Fa-f]", "%"):
        if re.search(BAD_ESCAPE, url):
            continue
        for run in re.finditer("(?:%[89A-Fa-f][0-9A-Fa-f])+", path_of(url)):
            if not (error := _utf8_error(run[0])):
                continue
            span = run.start() + 3 * error.start, run.start() + 3 * error.end
            # A lone byte is a letter in Latin-1, but hardly a word ends in its C2 or C3.
            is_letter = len(run[0]) == 3 and not re.match("(?i)%C[23](?![a-z])", url[run.start() :])
            if is_letter or error.reason != "unexpected end of data":
                # Text in an older encoding can look cut short by chance, so that is all we say.
                message, note = "URLs are percent-encoded, but not as UTF-8", Severity.NOTE
                yield urls.hit(row, message, span, severity=note)._replace(once=True)
                return
            cut_short.append(urls.hit(row, "percent-encoded character is cut short", span))
            break
    yield from cut_short


def _utf8_error(escaped: str) -> UnicodeDecodeError | None:
    # Quoted-printable differs only in its sign, and decodes far faster than `unquote`.
    try:
        a2b_qp(escaped.replace("=", "-").replace("%", "=").encode()).decode()
    except UnicodeDecodeError as error:
        return error
    return None


@rule("loc-double-encoded", Severity.WARNING)
def loc_double_encoded(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL's path was percent-encoded twice.

    The server looks for a page with `%C3%A9` in its name, not `é`. A query is left alone, since it
    may rightly hold an encoded URL.

    Search Console: "URLs not accessible"

    Bad:  <loc>https://acme.net/caf%25C3%25A9/</loc>
    Good: <loc>https://acme.net/caf%C3%A9/</loc>
    """
    # Only what an encoder would have written: a UTF-8 sequence, a space or punctuation.
    twice = r"(?i)%25(?:[c-f][0-9a-f]%25[89ab][0-9a-f]|2[0-9bcf]|3[a-f]|5[b-e]|7[b-e])"
    for urls in sitemap.urls:
        for row, url, match in urls.find(twice, "%25"):
            path, mark, query = url.partition("?")
            if match.start() < len(path) and not re.search(r"(?i)https?(?::|%3A)", path[5:]):
                better = re.sub("%(?:25)+(?=[0-9A-Fa-f]{2})", "%", path) + mark + query
                message = "URL is percent-encoded twice"
                yield urls.hit(row, message, match.span(), suggest=better)


@rule("loc-double-escaped", Severity.WARNING)
def loc_double_escaped(sitemap: Sitemap) -> Iterator[Hit]:
    """A URL was XML-escaped twice, or escaped where nothing will unescape it.

    The crawler asks for a parameter called `amp;size`. CDATA and text sitemaps take a plain `&`.

    Bad:  <loc>https://acme.net/tea?colour=red&amp;amp;size=l</loc>
    Good: <loc>https://acme.net/tea?colour=red&amp;size=l</loc>
    """
    escaped = r"&(?:amp;|#0*38;|#x26;)+|&(apos|#0*39|#x27);"
    for urls in sitemap.urls:
        for row, url, match in urls.find(escaped, "&amp;", "&#", "&apos;"):
            better = re.sub(escaped, lambda found: "'" if found[1] else "&", url)
            message = f'URL is escaped twice: it still holds "{match[0][:10]}" once it is read'
            yield urls.hit(row, message, match.span(), suggest=better)
