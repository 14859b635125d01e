"""Tells what a text is: a sitemap of some kind, or something that stands in its place.

A hook hands us whatever has "sitemap" in its name, and a repair would ruin a template, source code,
a document or a table.
"""

import re

from sitemaplint.model.findings import Span
from sitemaplint.model.kind import Kind
from sitemaplint.model.limits import MAX_VALUE_LENGTH, LimitExceeded
from sitemaplint.read.faults import (
    FILE_BINARY,
    FILE_EMPTY,
    FILE_HTML,
    FILE_NOT_SITEMAP,
    ROOT_UNKNOWN,
    XML_DOCTYPE,
    XML_TRUNCATED,
    Fault,
    Refused,
)
from sitemaplint.read.sitemap import ENTRY_TAGS, Sitemap
from sitemaplint.read.xml.prolog import end_of_sound_prolog
from sitemaplint.read.xml.syntax import (
    ANY_DECLARATION,
    HTML_NAMES,
    NAME,
    NAME_CHARACTER,
    PHP_MESSAGE,
    is_only_comments,
)
from sitemaplint.wording import nearest, shortened

_KINDS = {"urlset": Kind.URLSET, "sitemapindex": Kind.INDEX, "rss": Kind.RSS, "feed": Kind.ATOM}
_LANDMARKS = (
    r"<(?:!--(?s:.*?)(?:-->|\Z)|\?(?!(?i:xml\s|php))[^\W\d][^?]{0,999}+\?>"
    rf"|(?:{NAME_CHARACTER}++:)?(?P<root>urlset|sitemapindex|rss|feed)(?!:|{NAME_CHARACTER})"
    r"|(?P<html>(?i:!doctype\s+html|html[\s>]|head>|body[\s>]))"
    r"|(?P<doctype>(?i:!doctype)))"
)
_HTML_NAMES = HTML_NAMES | {"meta", "title"}
_CUT_SHORT = Fault(XML_TRUNCATED, "file ends before its root element")


def sniff(text: str, name: str) -> tuple[Kind, int]:
    """What kind of sitemap it is, and where its root starts. Raises `Refused` if it is none."""
    _refuse_by_name(name)
    # Most files start just so, and the search for a root takes a millisecond to compile.
    start = end_of_sound_prolog(text)
    for kind in ENTRY_TAGS:
        if text.startswith(f"<{kind} ", start) and 0 < text.find(">", start) < MAX_VALUE_LENGTH:
            return kind, start
    # An archive may hold the sitemap uncompressed, so this comes before the search for a root.
    if text.startswith("PK\3\4") or (text.startswith("ustar", 257) and "\0" in text[:257]):
        message = "file is a zip or tar archive; the protocol allows only plain gzip"
        raise Refused(Fault(FILE_BINARY, message))
    is_list = name.lower().removesuffix(".gz").endswith(".txt")
    if not (is_list and re.match(r"(?i)\s*+https?://", text)):  # whatever its URLs look like
        if root := _root(text, start):
            return _KINDS[root["root"]], root.start()
        _refuse_empty_binary_or_markup(text)
    _refuse_other_text(text)
    if is_list or re.search(r"(?i)(?<![^\r\n])[ \t]*+https?://", text):
        return Kind.TEXT, 0
    line = text[:80].partition("\n")[0]
    message = "file is neither XML nor a list of URLs"
    raise Refused(Fault(FILE_NOT_SITEMAP, message, (0, len(line)), value=line))


def _root(text: str, start: int) -> re.Match[str] | None:
    for found in re.compile(_LANDMARKS).finditer(text, start):
        if found["doctype"]:
            message = "file has a DOCTYPE, so it was not read"
            raise Refused(Fault(XML_DOCTYPE, message, found.span(), help="delete it"))
        if found["html"]:
            raise Refused(_html(found))
        if found["root"]:
            _refuse_false_root(text, start, found)
            return found
    return None


def _refuse_false_root(text: str, prolog_end: int, root: re.Match[str]) -> None:
    """Refuses a root that is cut short, lies in another element, or is only quoted."""
    if root.start() > MAX_VALUE_LENGTH:
        raise LimitExceeded(f"more than {MAX_VALUE_LENGTH:,} characters stand before the root")
    if (end := text.find(">", root.end())) < 0:
        raise Refused(_CUT_SHORT)
    if root.start() > prolog_end:
        outer = re.compile(rf"<({NAME})[^<>]*+(?<!/)>").match(text, prolog_end)
        is_open = outer and text.find(f"</{outer[1]}", prolog_end, root.start()) < 0
        if outer and is_open and outer[1].lower() not in _HTML_NAMES:
            raise Refused(_unknown_root(text, prolog_end))
        _refuse_quotation(text, root)
    is_atom = "atom" in text[root.end() : end].lower()
    if root["root"] == "feed" and not is_atom and "<entry" not in text:
        raise Refused(_unknown_root(text, root.start()))


def _refuse_empty_binary_or_markup(text: str) -> None:
    if not text or text.isspace():
        raise Refused(Fault(FILE_EMPTY, "file is empty"))
    if re.search(r"[\0-\x08]", text[:4096]):
        raise Refused(Fault(FILE_BINARY, "file is binary, not a sitemap"))
    if escaped := re.search(r"&lt;(?:urlset|sitemapindex)", text[:4096]):
        message = 'the whole file is escaped, with "&lt;" for "<"'
        raise Refused(Fault(FILE_NOT_SITEMAP, message, escaped.span()))
    if re.match(r"\s*<(?!https?:)", text):
        refuse_template(text[:200])
        raise Refused(_unknown_root(text, end_of_sound_prolog(text)))


def _html(found: re.Match[str]) -> Fault:
    help = "this is usually an error page, a login page or an app's catch-all route"
    return Fault(FILE_HTML, "file is an HTML page, not a sitemap", found.span(), help=help)


def _unknown_root(text: str, start: int) -> Fault:
    for tag in re.compile(rf"<!--(?s:.*?)(?:-->|\Z)|<({NAME})").finditer(text, start):
        if not tag[1]:
            continue
        if text.find(">", tag.end()) < 0:
            break
        if tag[1].lower() in _HTML_NAMES:
            return _html(tag)
        meant = nearest(tag[1].rpartition(":")[2], ("urlset", "sitemapindex"))
        message = f"root element is <{shortened(tag[1])}>, not <urlset> or <sitemapindex>"
        if tag[1] in ENTRY_TAGS.values():
            meant = "urlset" if tag[1] == "url" else "sitemapindex"
            message = f"<{tag[1]}> is not wrapped in <{meant}>"
        suggest = meant and f"<{meant}>"
        return Fault(ROOT_UNKNOWN, message, tag.span(), suggest=suggest, value=tag[1])
    return _CUT_SHORT


_TEMPLATE, _CODE, _DOCUMENT, _TABLE = "a template", "source code", "a document", "a CSV table"
_QUOTATION = "code or prose that quotes XML"
_LONGEST_TEMPLATE = 2**16  # characters that are searched for its marks
_HELP = {
    _DOCUMENT: "exclude it from the hook",
    _TABLE: "to look up its URLs, name the site as the target and pass this file to --previous",
}
# Not .php or .aspx, under which people also save what such a script has answered.
_SUFFIXES = {
    _TEMPLATE: "astro builder cshtml eex ejs erb ftl gohtml gotmpl haml handlebars hbs j2 jinja "
    "jinja2 liquid mustache njk pug slim svelte tera tmpl tpl twig vm vto vue",
    _CODE: "c cjs clj cpp cs dart ex exs go hs ipynb java js jsx kt lua mjs mts ps1 py rake rb rs "
    "scala sh swift toml ts tsx yaml yml",
    _DOCUMENT: "adoc markdown md mdx rst",
    _TABLE: "csv tsv",
}

# Braces in a value, a comment or CDATA may be prose, or one bad URL in a real sitemap.
_ASIDE = r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)|<!--(?s:.*?)(?:-->|\Z)"
_NOT_MARKUP = (
    rf"""{_ASIDE}|="[^"<]*+"|='[^'<]*+'"""
    rf"|<(?!(?:urlset|sitemapindex)>)([-\w:]++)>(?:[^<]++|{_ASIDE})*+</\1>"
)
_TEMPLATE_MARK = (
    r"<\?(?:(?i:php)\b|=|\s++(?:echo|for|foreach|if|while)\b)"  # PHP
    r"|<%[-=@#_\s]|\[%[-\s]"  # ERB, EJS, JSP, ASP; Template Toolkit
    r"|\{[{%]"  # Go, Liquid, Jinja, Twig, Handlebars
    r"|<#[a-z]|<(?:c:forEach|cfloop|cfoutput|f:for)\b|\s(?:th:each|tal:repeat|t-foreach)(?==)"
    # JSX, format strings, Smarty, Razor, Blade and Velocity, where an element should start.
    r"""|(?<![^>\n])[ \t]*+(?:[$#]?\{\s*+[\w$#(']|%[s(]|\$\w|[@#](?:for|foreach|if|model)\b)"""
)
_CODE_OR_PROSE = (
    r"(?m)\A#!|^[ \t]*+(?:import|export|const|let|var|def|func|function|package|using|echo)[ \t]"
    r"|^from \S+ import |\b(?:print\w*|write|append|send)\(|(?:=|<<[-~]?|return)\s*+[bfr]?['\"`]+\Z"
    r"|^#{1,6} \w|^(?:={3,}|\.\. code.*)\r?$|`\Z"  # Markdown and reStructuredText
)
_LITTER = rf"(?:\s|<[^<>]*+>)*+(?:PHP )?{PHP_MESSAGE}|```\w*\Z|[^\n'\"`=(<\[]*+\Z"

_ROW = (
    r'"?https?://[^\t]*?"?(?:\t|[,;] ?"?(?:[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][-+:.0-9Z ]*)?'
    r'|[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{4}|daily|weekly|monthly|[01]\.[0-9]+)"?(?:[,;]|\Z))'
    r'|"https?://[^"]*+"[,;]|[^:]*?[,;\t] ?"?https?://'
)
_HEADING_ROW = r'(?i)(?=.*\b(?:urls?|loc|address|page|link)\b)[-\w "()]++(?:[,;\t][-\w "()]*+)+'


def _refusal(what: str, span: Span | None = None) -> Refused:
    help = _HELP.get(what, "lint the file that it produces, and exclude this one from the hook")
    return Refused(Fault(FILE_NOT_SITEMAP, f"file is {what}, not a sitemap", span, help=help))


def _refuse_by_name(name: str) -> None:
    _, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    for what, suffixes in _SUFFIXES.items():
        # A URL's ending names the program that answers, and not the answer.
        if dot and suffix in suffixes.split() and (what == _TABLE or "://" not in name):
            raise _refusal(what)


def refuse_template(text: str) -> None:
    if text.startswith("---") and re.search(r"\{[{%]", text):
        raise _refusal(_TEMPLATE, (0, 3))
    # What a cache or a debugger has appended to a real sitemap says nothing of the file.
    end = max(text.rfind("</urlset"), text.rfind("</sitemapindex"))
    end = end if end > 0 else len(text)
    tokens = re.compile(f"{_NOT_MARKUP}|(?P<mark>{_TEMPLATE_MARK})")
    for found in tokens.finditer(text, 0, end):
        if found.start() > _LONGEST_TEMPLATE:
            return
        if mark := found["mark"]:
            what = "a PHP template" if mark.startswith("<?") else _TEMPLATE
            raise _refusal(what, (found.end() - len(mark.lstrip()), found.end()))


def may_hold_php(text: str) -> bool:
    """To XML, `<?php ... ?>` is an instruction, so such a template need not have any fault."""
    return "<?php" in text[:_LONGEST_TEMPLATE]


def has_placeholders(sitemap: Sitemap) -> bool:
    """Whether this may be a template with no loop, which we can lint but must not write.

    Such a template is typed by hand, so one placeholder among hundreds of entries is a leak.
    """
    columns = sitemap.locs, sitemap.column("lastmod")
    marks = "{{", "{%", "${", "%>", "?>"
    count = sum(c.joined.count(mark) for c in columns for mark in marks if c.holds(mark))
    return 100 * count > sitemap.entry_count


def _refuse_quotation(text: str, root: re.Match[str]) -> None:
    """Tells code or prose with a sitemap in it from a sitemap with litter before it."""
    before = re.sub(f"{ANY_DECLARATION}|{_ASIDE}", "", text[: root.start()]).strip()
    if not before:
        return
    is_litter = re.match(_LITTER, before)
    may_be_template = before.startswith(("<", "{", "---", "@"))  # one may have code at its top
    if not (is_litter or may_be_template) and re.search(_CODE_OR_PROSE, before):
        raise _refusal(_QUOTATION, root.span())
    _, end_tag, after = text.rpartition(f"</{root[0][1:]}>")
    is_mention = not end_tag and re.compile(r"[^<>]*+>\s*+[^<\s]").match(text, root.end())
    if is_mention or (end_tag and not is_litter and not is_only_comments(after)):
        refuse_template(text)
        raise _refusal(_QUOTATION, root.span())


def _refuse_other_text(text: str) -> None:
    """Refuses a table, a template or prose, which would otherwise pass for a list of URLs."""
    lines = [line.strip() for line in re.findall(r"[^\r\n]+", text[:20_000])[:100]]
    lines = [line for line in lines if line and line[0] != "#"] or [""]
    if re.fullmatch(_HEADING_ROW, lines[0]) or all(re.match(_ROW, line) for line in lines):
        raise _refusal(_TABLE)
    not_urls = [line for line in lines if not re.match(r"(?i)https?:|/|www\.", line)]
    if any(re.search(_TEMPLATE_MARK, line) for line in not_urls):
        raise _refusal(_TEMPLATE)
    prose = [line for line in not_urls if " " in line]
    if len(prose) > max(1, len(lines) / 2):
        raise Refused(Fault(FILE_NOT_SITEMAP, "file is neither XML nor a list of URLs"))
