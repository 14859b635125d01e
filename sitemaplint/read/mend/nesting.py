"""Tags that are not closed, closed under another name, or closed without being opened.

Nothing is repaired until an end tag fails to match, so well-formed stretches are left alone.
"""

import re
from collections import Counter

from sitemaplint.model.findings import Edit
from sitemaplint.read.faults import XML_TAG, XML_TRAILING_TEXT, XML_TRUNCATED, Fault
from sitemaplint.read.mend.repairs import Repairs
from sitemaplint.read.sitemap import ENTRY_TAGS
from sitemaplint.read.xml.syntax import HTML_NAMES, NAME, SITEMAP_MARKUP, end_of_comments
from sitemaplint.wording import nearest, shortened

_SITEMAP_ENTRIES = tuple(ENTRY_TAGS.values())
ENTRY_NAMES = (*_SITEMAP_ENTRIES, "item", "entry")
_CORE_VALUES = ("loc", "lastmod", "changefreq", "priority")
_NOT_PROSE = (*ENTRY_NAMES, *_CORE_VALUES[1:], "duration", "rating", "publication_date")
_EXTENSION_GROUPS = ("image", "video", "news", "publication")
_LOOK_BACK = 8192  # characters; a bound keeps the walk linear
_NEXT_TAG = re.compile(rf"[^<]*+<(/?)({NAME})")
_BLANKS = re.compile(r"[ \t\r\n]*+")


def local_name(name: str) -> str:
    return name.rpartition(":")[2]


def _is_group(name: str) -> bool:
    return ":" in name and local_name(name) in _EXTENSION_GROUPS


def _is_sibling(name: str, of: str) -> bool:
    if name == of or (name in _SITEMAP_ENTRIES and of in _SITEMAP_ENTRIES):
        return True
    return _is_group(of) and name.partition(":")[0] != of.partition(":")[0]


class OpenElement:
    """An element whose end tag has not come yet. Its start tag runs from `start` to `content`."""

    def __init__(self, name: str, start: int, content: int, declares: tuple[str, ...] = ()) -> None:
        self.name, self.start, self.content, self.declares = name, start, content, declares
        self.first_child: int | None = None
        self.twin: int | None = None
        """Where its first child starts that looks more like its next sibling."""
        self.last_entry_end = content

    @property
    def is_entry(self) -> bool:
        return local_name(self.name) in ENTRY_NAMES

    @property
    def holds_entries(self) -> bool:
        return self.last_entry_end != self.content

    @property
    def holds_value(self) -> bool:
        return self.first_child is None and not self.is_entry and not _is_group(self.name)

    @property
    def holds_prose(self) -> bool:
        return self.first_child is None and local_name(self.name) not in _NOT_PROSE


class Nesting:
    def __init__(self, text: str, repairs: Repairs) -> None:
        self._text, self._repairs = text, repairs
        self.stack: list[OpenElement] = []
        self.declared: Counter[str] = Counter()
        """For each prefix, how many open elements declare it."""
        self._open_names: Counter[str] = Counter()

    def is_open(self, name: str) -> bool:
        return self._open_names[name] > 0

    def is_in_value(self, position: int) -> bool:
        """Whether there is text, and nothing else, between the last start tag and here."""
        top = self.stack[-1]
        before = self._text[max(top.content, position - 200) : position]
        return top.first_child is None and bool(before.strip())

    def child(self, name: str, start: int) -> None:
        """Notes that the innermost open element has a child here."""
        parent = self.stack[-1]
        if parent.first_child is None:
            parent.first_child = start
        if parent.twin is None and _is_sibling(name, parent.name):
            parent.twin = start

    def open(self, element: OpenElement) -> None:
        self.stack.append(element)
        self._open_names[element.name] += 1
        if element.declares:
            self.declared.update(element.declares)

    def _pop(self, end: int) -> OpenElement:
        element = self.stack.pop()
        self._open_names[element.name] -= 1
        if element.declares:
            self.declared.subtract(element.declares)
        if self.stack and element.is_entry:
            self.stack[-1].last_entry_end = end
        return element

    def close(self, name: str, start: int, end: int) -> None:
        """Ends the element that this end tag belongs to, and any left open inside it."""
        if self.stack[-1].name != name:
            if not self.is_open(name) or self._is_misnamed(start, end):
                self._unmatched(name, start, end)
                return
            while self.stack[-1].name != name:
                self.abandon(start)
        self._pop(end)
        while len(self.stack) > 1 and self._has_run_on(end):
            self.abandon(end)

    def _has_run_on(self, position: int) -> bool:
        """Whether the innermost entry has taken in a whole other one, and still does not end.

        Ending it now keeps it from pairing with some surplus end tag further down.
        """
        top = self.stack[-1]
        if top.twin is None or not top.holds_entries or not top.is_entry:
            return False
        if top.first_child == top.twin and self.stack[-2].name != top.name:
            return False  # a wrapper around the entries
        following = _NEXT_TAG.match(self._text, position)
        return following is not None and following.groups() != ("/", top.name)

    def _is_misnamed(self, start: int, end: int) -> bool:
        """Whether the end tag is repeated at once, as in `<loc>...</url></url>`."""
        following = _NEXT_TAG.match(self._text, end)
        if following is None or self.stack[-1].first_child is not None:
            return False
        return self._text.startswith(self._text[start:end], following.start(1) - 1)

    # A start tag without an end tag.

    def abandon(self, limit: int) -> None:
        """Ends the innermost element, which has no end tag before `limit`."""
        value_end = self._value_end(self.stack[-1], limit)
        if value_end is None and self._is_end_tag_without_slash():
            self.close_at_start_tag()
            return
        element = self._pop(limit)
        name, end_tag = element.name, f"</{element.name}>"
        if name.lower() in HTML_NAMES:
            edit = Edit(element.start, element.content, "")
            self._report(f"HTML's <{name}> is not closed", element, edit, None)
            return
        if not self.stack:
            at = limit
        elif value_end is not None:
            at = value_end
        elif local_name(name) in ("link", *_CORE_VALUES):
            at = element.content
        else:
            at = element.twin or limit
        before = self._text[max(element.content, at - 200) : at]
        if before.rstrip().endswith(end_tag[1:]):  # <loc>.../loc>
            at -= len(before) - len(before.rstrip())
            span = at - len(end_tag) + 1, at
            fault = Fault(XML_TAG, 'end tag has no "<"', span, suggest=end_tag)
            self._repairs.guess(fault, Edit(*span, end_tag))
            return
        is_empty = at == element.content and "=" in self._text[element.start : at]
        message = f"<{shortened(name)}> is not closed"
        self._report(message, element, Edit(at, at, end_tag), "/>" if is_empty else end_tag)

    def _is_end_tag_without_slash(self) -> bool:
        """Whether this is `<loc>...<loc>`, where the second has no value of its own."""
        if len(self.stack) < 2:
            return False
        parent, element = self.stack[-2:]
        is_bare = element.content == element.start + len(element.name) + 2
        if not (is_bare and parent.name == element.name and parent.twin == element.start):
            return False
        has_value = self._value_end(parent, element.start) is not None
        return has_value or element.first_child == element.twin

    def close_at_start_tag(self) -> None:
        """Reads the innermost element's start tag as its parent's end tag."""
        element = self._pop(self.stack[-1].content)
        end_tag = f"</{element.name}>"
        edit = Edit(element.start, element.content, end_tag)
        self._report('end tag has no "/"', element, edit, end_tag)
        self._pop(element.content)

    def _value_end(self, element: OpenElement, limit: int) -> int | None:
        """Where the text that directly follows the start tag ends, if there is any."""
        if element.first_child is not None and element.is_entry:
            return None
        value = self._text[element.content : element.first_child or limit].rstrip(" \t\r\n")
        if not value or value.lstrip().startswith("<!--"):
            return None
        return element.content + len(value)

    def _report(self, message: str, element: OpenElement, edit: Edit, suggest: str | None) -> None:
        span = element.start, element.start + len(element.name) + 1
        self._repairs.guess(Fault(XML_TAG, message, span, suggest=suggest), edit)

    # An end tag without a start tag.

    def _unmatched(self, name: str, start: int, end: int) -> None:
        top = self.stack[-1]
        if self._stands_for_end_of(top, name, end):
            self._misspelt(top, name, start, end)
            return
        edit = self._lost_start(top, name, start)
        if local_name(name) in ENTRY_NAMES:
            top.last_entry_end = end
        fault = Fault(XML_TAG, f"</{shortened(name)}> has no start tag", (start, end))
        if edit and edit.start < edit.end:
            fault = Fault(
                XML_TAG, 'start tag has no "<"', (edit.start, edit.end), suggest=edit.text
            )
        self._repairs.guess(fault, edit or Edit(start, end, ""))

    def _stands_for_end_of(self, top: OpenElement, name: str, end: int) -> bool:
        """Whether the end tag is meant for the innermost element, going by the tag that follows."""
        found = _NEXT_TAG.match(self._text, end)
        following = found and found.groups()
        if following == ("/", top.name):
            return False
        if len(self.stack) == 1:
            return following is None
        if top.holds_value or nearest(name.lower(), [top.name.lower()], cutoff=0.9):
            return True
        if following == ("", name) and not (top.is_entry or top.holds_entries):
            return local_name(name) in ENTRY_NAMES and len(self.stack) == 2
        return following in (("", top.name), ("/", self.stack[-2].name))

    def _misspelt(self, top: OpenElement, name: str, start: int, end: int) -> None:
        peers = _CORE_VALUES if top.first_child is None else ENTRY_NAMES
        is_start_wrong = name == top.name.lower() or (
            local_name(name) in peers and local_name(top.name) not in (*peers, *_EXTENSION_GROUPS)
        )
        if is_start_wrong and len(self.stack) > 1:
            better, edit = f"<{name}>", Edit(top.start + 1, top.start + 1 + len(top.name), name)
        else:
            better = f"</{top.name}>"
            edit = Edit(start, end, better)
        message = f"<{shortened(top.name)}> is closed by </{shortened(name)}>"
        self._repairs.guess(Fault(XML_TAG, message, (start, end), suggest=better), edit)
        self._pop(end)

    def _lost_start(self, top: OpenElement, name: str, start: int) -> Edit | None:
        """Puts back the start tag, unless the end tag is simply one too many."""
        text, floor = self._text, max(top.content, start - _LOOK_BACK)
        prefix, _, local = name.rpartition(":")
        if top.holds_value:
            return None
        if local in ENTRY_NAMES:
            at = top.last_entry_end if len(self.stack) == 1 else start
        elif _is_group(name):
            previous = text.rfind(f"</{name}>", floor, start)
            at = text.find(f"<{prefix}:", max(floor, previous), start)
        else:
            at = max(floor, text.rfind(">", floor, start) + 1)
            remains = at - len(name) - 1  # loc>...</loc>
            if text.startswith(f"{name}>", remains) and text[remains - 1] in "> \t\r\n":
                return Edit(remains, at, f"<{name}>")
        blanks = _BLANKS.match(text, at)
        if at < 0 or not blanks or blanks.end() >= start:
            return None
        at = blanks.end()
        return Edit(at, at + len(name) + 1 if text.startswith(f"{name}>", at) else at, f"<{name}>")


def mend_truncation(text: str, nesting: Nesting, repairs: Repairs, root_was_closed: bool) -> None:
    """Drops the entry that was being written, and closes what is left."""
    stack, root, end = nesting.stack, nesting.stack[0], len(text.rstrip())
    last = stack[-1]
    if last is not root and last.name == root.name and last.content == end:
        nesting.close_at_start_tag()
        return
    if last is root and text.endswith(f"/{root.name}>", root.content, end):
        nesting.abandon(end)
        return
    entries = [depth for depth, element in enumerate(stack) if element.is_entry]
    if entries and not stack[entries[-1]].holds_entries:
        cut = stack[entries[-1]].start
        del stack[entries[-1] :]
    else:
        cut = max(last.content, text.rfind(">") + 1)
    repairs.forget_from(cut)
    while entries and len(stack) > entries[0]:
        nesting.abandon(cut)
    edit = Edit(cut, len(text), "".join(f"</{element.name}>" for element in reversed(stack)))
    if root_was_closed and cut >= end:
        repairs.respell(edit)  # its end tag came too early, which is already reported
        return
    repairs.is_whole = False
    message = f"file ends before </{shortened(root.name)}>"
    help = "it was cut off while being written or copied, so entries may be lost"
    repairs.guess(Fault(XML_TRUNCATED, message, (end - 1, end), help=help), edit)


def mend_epilog(text: str, root_end: int, root_name: str, repairs: Repairs) -> None:
    start = end_of_comments(text, root_end)
    rest = text[start:].rstrip(" \t\r\n")
    if not rest:
        return
    span, edit = (start, start + len(rest)), Edit(start, len(text), "")
    markup = re.search(SITEMAP_MARKUP, rest)
    what = "a second document" if markup and markup[1] else "text"
    fault = Fault(XML_TRAILING_TEXT, f"{what} follows </{shortened(root_name)}>", span)
    if markup:
        repairs.is_whole = False
        repairs.guess(fault._replace(help="the entries in it were not checked"), edit)
    else:
        repairs.guess(fault._replace(repair=edit, is_safe=False, value=rest), edit)
