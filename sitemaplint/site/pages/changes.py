"""What tells whether a page has changed: its own date, and a fingerprint of its text.

CSV reports store fingerprints. Whoever changes what goes into one must change `_VERSION` too.
"""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from sitemaplint.site.pages.document import Document, open_script_or_comment

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# Each starts at a rare character, which makes the search several times as fast.
_SCHEMA_NAME = re.compile(rb"Modified(?<=dateModified)(?![\w\\])")
_OPEN_GRAPH_NAME = re.compile(rb"_time(?:(?<=article:modified_time)|(?<=og:updated_time))")
_DAY = rb"\s*(\d{4}-\d\d-\d\d)"
_MOST_DATES = 20  # a page with more is a list of other pages

_VERSION = "v1"
# Ruling out the commonest elements first halves the time.
_FRAME = (
    ":not(span, a, p):is(script, style, noscript, svg, iframe, dialog, button, select, nav, aside, "
    "footer, header:not(main header, article header), [role]:is([role=navigation], [role=banner], "
    "[role=dialog], [role=contentinfo], [role=complementary]))"
)
_NAMED = ":is(div, ul, section, td, p):is([id], [class])"
_FRAME_NAME = re.compile(
    r"(?:footer|sidebar|nav|navbar|navigation|masthead|(?: |site.|top.|nav)header|breadcrumbs?|toc"
    r"|pagination|pager|related(?:.posts)?|comments|cookie.?(?:banner|consent|notice|bar))"
    r"(?:.(?:container|wrapper|wrap|area|links))? "
)
_LINKS_TO_JUDGE = "a[href]:not(article a, h1 a, h2 a, h3 a, pre a):not(:has(h2, h3, p))"
_ORNAMENTS = "\xad\u200b¶#|·"  # themes put them beside headings and between links
_MOST_PLACEHOLDER_TEXT, _MOST_WRAPPERS = 100, 10


def modified_day(document: Document) -> date | None:
    """The day on which the page says that it last changed, if it gives just one."""
    body, days = document.body, set()
    names = list(_OPEN_GRAPH_NAME.finditer(document.metadata))
    if body.rfind(b"Modified") >= 0:  # the fastest search that Python has
        names += _SCHEMA_NAME.finditer(body)
    for name in names if len(names) <= _MOST_DATES else ():
        if written := _day_at(body, name.end()):
            with suppress(ValueError):
                days.add(date.fromisoformat(written[1].decode()))
    # Programs write year 1 or 1970 where they have no date.
    return days.pop() if len(days) == 1 and min(days).year > 1970 else None


def _day_at(body: bytes, position: int) -> re.Match[bytes] | None:
    """The value of the JSON-LD key or the attribute that ends there. Prose and code have none."""
    after = body[position : position + 300]
    if (start := open_script_or_comment(body, position)) >= 0:
        is_json_ld = re.match(rb"<script[^>]*ld(?:\+|&#\w+;)json", body[start : start + 300])
        return is_json_ld and re.match(rb'"\s*:\s*"' + _DAY, after)
    before = body[body.rfind(b"<", 0, position) : position]
    if not re.fullmatch(rb"""<[^>]*\s(?:itemprop|property|name)=["']?[\w\s:]*""", before[:1000]):
        return None
    return re.match(rb"""(?:[^>]*?\s(?:content|datetime)=["']?|[^>]*>)""" + _DAY, before + after)


def fingerprint(title: str, text: str) -> str:
    """A hash of a title and a `main_text`. Its first letter makes it text to a spreadsheet."""
    return f"{_VERSION}-" + sha256(f"{_compact(title)} {text}".encode()).hexdigest()[:16]


def main_text(document: Document) -> str:
    """What a page has to say, without white space and without the frame that its site adds."""
    if not (body := document.parse(document.body).body):
        return ""
    if len(mains := body.css("main, [role=main]")) == 1:
        text = _text_within(mains[0], has_menus=False)
        # A streamed page has only a placeholder there, and its text further on.
        if len(text) > _MOST_PLACEHOLDER_TEXT or mains[0].css_first("h1"):
            return text
    return _text_within(body, has_menus=True)


def _text_within(root: "LexborNode", *, has_menus: bool) -> str:
    """Removes the frame from the tree, and returns the text that is left."""
    for node in root.css(_FRAME):
        node.decompose(recursive=False)
    named = [node for node in root.css(_NAMED) if _is_frame_name(node.id, node.attrs.get("class"))]
    # A name such as "with-sidebar" may be that of the element around the whole article.
    headed = [node for node in named if node.css_first("h1, main, article")][:_MOST_WRAPPERS]
    half = len(_compact(root.text())) / 2 if headed else 0
    for node in set(named) - {node for node in headed if len(_compact(node.text())) > half}:
        node.decompose(recursive=False)
    menu_links = list(filter(_is_outside_prose, root.css(_LINKS_TO_JUDGE))) if has_menus else []
    for link in menu_links:
        link.decompose(recursive=False)
    text = _compact(root.text())
    if menu_links and (heading := root.css_first("h1, h2")) and text == _compact(heading.text()):
        return text + _compact("".join(link.text() for link in menu_links))  # a page of links
    articles = root.css("article:has(h1)")
    article = _compact(articles[0].text()) if len(articles) == 1 else ""
    return article if len(article) > len(text) / 2 else text


def _is_outside_prose(link: "LexborNode") -> bool:
    beside = "".join(node.text_content or "" for node in (link.prev, link.next) if node)
    return not any(map(str.isalnum, beside))


@lru_cache(maxsize=2**12)
def _is_frame_name(id: str | None, classes: str | None) -> bool:
    return bool(_FRAME_NAME.search(f" {id} {classes} ".lower()))


def _compact(text: str) -> str:
    text = text.encode().translate(None, b" \n").decode()  # `split` alone takes three times as long
    for ornament in _ORNAMENTS:
        text = text.replace(ornament, "")
    return "".join(text.split())
