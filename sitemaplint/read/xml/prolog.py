"""What stands before the root: the XML declaration, comments, and things that should not."""

import re
from collections.abc import Iterator

from sitemaplint.model.columns import WHITESPACE, Column, join
from sitemaplint.model.findings import NO_ENTRY, Edit, Span
from sitemaplint.read.faults import (
    ENCODING_LABEL,
    XML_DECLARATION,
    XML_LEADING_TEXT,
    XML_QUOTES,
    XML_SYNTAX,
    Fault,
)
from sitemaplint.read.sitemap import STYLESHEET
from sitemaplint.read.xml.syntax import (
    ANY_DECLARATION,
    BLANK,
    COMMENT,
    CURLY_QUOTES,
    INSTRUCTION,
    PHP_MESSAGE,
    SITEMAP_MARKUP,
    Malformed,
    end_of_comments,
    is_sound_aside,
    unescaped,
)

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_PLAIN = (
    rf"""<\?xml{BLANK}+version{BLANK}*={BLANK}*(["'])1\.[0-9]*\1"""
    rf"""(?:{BLANK}+encoding{BLANK}*={BLANK}*(["'])[A-Za-z][-.0-9A-Z_a-z]*\2)?"""
    rf"""(?:{BLANK}+standalone{BLANK}*={BLANK}*(["'])(?:yes|no)\3)?{BLANK}*\?>"""
)
_TOKEN = (
    rf"(?P<declaration>{ANY_DECLARATION})|(?P<aside>{COMMENT}|{INSTRUCTION})|{BLANK}++"
    r"|(?P<junk><[!?](?s:.*)|(?s:.)[^<&]*+)"
)


def end_of_sound_prolog(text: str) -> int:
    """Where the root starts, if the file is well-formed."""
    if text.startswith(DECLARATION):
        return end_of_comments(text, len(DECLARATION))
    declaration = re.match(_PLAIN, text)
    return end_of_comments(text, declaration.end() if declaration else 0)


def declared_encoding(head: str) -> re.Match[str] | None:
    return re.search(
        r"(?:<|&lt;)\?xml\s[^<>]{0,100}?encoding\s*=\s*\W{0,6}?([A-Za-z][-\w.]*)", head
    )


def stylesheet_column(prolog: str) -> Column | None:
    if "<?xml-stylesheet" not in prolog:
        return None
    href = rf"""<\?xml-stylesheet(?:{BLANK}[^<>]*?)?{BLANK}href{BLANK}*={BLANK}*(["'])(.*?)\1"""
    for found in re.finditer(rf"{COMMENT}|{href}", prolog):
        if raw := found[2]:
            try:
                values = unescaped([raw], join([raw]))
            except Malformed:  # an instruction may hold a bare "&"
                values = [raw]
            starts = [found.start(2)]
            return Column(STYLESHEET, values, raw=[raw], starts=starts, entries=lambda: [NO_ENTRY])
    return None


def prolog_faults(prolog: str, *, is_utf8: bool) -> Iterator[Fault]:
    """`is_utf8` says whether the bytes are UTF-8, whatever the declaration calls them."""
    if not prolog or prolog.rstrip("\r\n") == DECLARATION:
        return
    declarations: list[re.Match[str]] = []
    junk: list[Span] = []
    for token in re.finditer(_TOKEN, prolog):
        if token["junk"]:
            continues = junk and not prolog[junk[-1][1] : token.start()].strip(WHITESPACE)
            junk.append((junk.pop()[0] if continues else token.start(), token.end()))
        elif token["declaration"] and "href" in token[0]:
            yield Fault(XML_SYNTAX, '"xml-stylesheet" is misspelt', token.span())
        elif token["declaration"]:
            declarations.append(token)
        elif token["aside"] and not is_sound_aside(token[0]):
            yield Fault(XML_SYNTAX, "comment or instruction is malformed", token.span())
    start_of_declaration = declarations[0].start() if declarations else 0
    yield from (_junk(prolog, start, end, end <= start_of_declaration) for start, end in junk)
    if start_of_declaration and not (junk and junk[0][0] < start_of_declaration):
        yield _late_declaration(prolog, declarations[0])
    if declarations:
        yield from _declaration_faults(declarations[0], is_utf8)
    yield from map(_second_declaration, declarations[1:])


def _second_declaration(extra: re.Match[str]) -> Fault:
    line_end = re.compile(r"\r?\n").match(extra.string, extra.end())
    edit = Edit(extra.start(), (line_end or extra).end(), "")
    message = "XML declaration is written twice"
    return Fault(XML_DECLARATION, message, extra.span(), repair=edit, value=extra[0])


def _junk(prolog: str, start: int, end: int, before_declaration: bool) -> Fault:
    text, span = prolog[start:end], (start, end)
    place = "the XML declaration" if before_declaration else "the root element"
    if re.search(SITEMAP_MARKUP, text) or re.match("https?://", text):
        help = "move them inside the root; they were not checked"
        return Fault(XML_LEADING_TEXT, f"entries stand before {place}", span, help=help)
    is_mark = not text.replace("ï»¿", "").strip("\ufeff \t\r\n")
    what = "a PHP message" if re.search(PHP_MESSAGE, text) else "text"
    message = f"{'a stray byte order mark' if is_mark else what} stands before {place}"
    edit: Edit | None = Edit(start, end, "")
    if re.match(r"---\r?\n", text):
        edit = None  # front matter, which a generator has yet to read
    elif before_declaration and re.compile(r"\s*").fullmatch(prolog, 0, start):
        edit = Edit(0, len(prolog) - len(prolog[end:].lstrip(WHITESPACE)), "")
    return Fault(XML_LEADING_TEXT, message, span, repair=edit, is_safe=is_mark, value=text)


def _late_declaration(prolog: str, declaration: re.Match[str]) -> Fault:
    before, span = prolog[: declaration.start()], (0, declaration.start())
    if not before.strip():
        message = "white space stands before the XML declaration"
        return Fault(XML_LEADING_TEXT, message, span, repair="", value=before)
    message = "a comment or instruction stands before the XML declaration"
    kept = before.strip(WHITESPACE)
    moved = declaration[0] + before[before.index(kept) + len(kept) :] + kept
    return Fault(XML_LEADING_TEXT, message, span, repair=Edit(0, declaration.end(), moved))


def _declaration_faults(declaration: re.Match[str], is_utf8: bool) -> Iterator[Fault]:
    text, (start, end) = declaration[0], declaration.span()
    label = declared_encoding(text)
    if not re.fullmatch(_PLAIN, text):
        straight = re.sub(f"[{CURLY_QUOTES}]", '"', text)
        rule, shown = XML_DECLARATION, start
        if re.fullmatch(_PLAIN, straight):
            rule, message, better = XML_QUOTES, "XML declaration has curly quotes", straight
            shown += next(index for index, c in enumerate(text) if c in CURLY_QUOTES)
        else:
            message = f"XML declaration is {'escaped' if '&' in text else 'malformed'}"
            better = DECLARATION.replace("UTF-8", label[1]) if label else DECLARATION
        edit = Edit(start, end, better)
        yield Fault(rule, message, (shown, end), repair=edit, suggest=better, value=text)
    if label and is_utf8 and label[1].upper() != "UTF-8":
        message = "the declaration does not name the file's encoding, UTF-8"
        span = start + label.start(1), start + label.end(1)
        yield Fault(ENCODING_LABEL, message, span, repair="UTF-8", suggest="UTF-8", value=label[1])
