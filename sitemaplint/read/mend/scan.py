"""One pass over the tokens of a broken file, which hands each fault to the module for its kind."""

import re

from sitemaplint.model.findings import Edit
from sitemaplint.model.kind import Kind
from sitemaplint.model.limits import MAX_DISTINCT_TAGS, LimitExceeded
from sitemaplint.read.faults import XML_SYNTAX, XML_TAG, XML_TRAILING_TEXT, Fault
from sitemaplint.read.mend.asides import Asides
from sitemaplint.read.mend.attributes import Attributes, Prefixes
from sitemaplint.read.mend.characters import (
    SUSPECT_AMPERSAND,
    is_sound_reference,
    mend_ampersand,
    mend_less_than,
)
from sitemaplint.read.mend.nesting import (
    ENTRY_NAMES,
    Nesting,
    OpenElement,
    local_name,
    mend_epilog,
    mend_truncation,
)
from sitemaplint.read.mend.repairs import Repairs
from sitemaplint.read.reading import Reading, apply_edits
from sitemaplint.read.xml.syntax import BLANK, NAME
from sitemaplint.wording import shortened

# A whole `<name>value</name>` is one token, since most of a broken file is still sound.
_TOKEN = re.compile(
    rf"<(?P<simple>{NAME})>(?P<leaf>[^<&>]*+</(?P=simple)>)?"
    rf"|</(?P<end>{NAME}){BLANK}*+>"
    rf"|<(?P<start>{NAME})"
    rf"|(?P<ampersand>{SUSPECT_AMPERSAND})"
    r"|(?P<brackets>\]\]>)"
    r"|(?P<other><)"
)
_ROOT_NAME = re.compile(rf"<(?:{NAME}|[-\w.:]*)")
_BROKEN_END_TAG = re.compile(rf"<\s*+[/\\]\s*+({NAME})(?:[^<>\n]{{0,200}}+>)?")
_SPACED_START_TAG = re.compile(rf"<\s++({NAME})\s*+>")
_NEXT_END_TAG = re.compile(rf"[^<]*+</({NAME})>")
_NEXT_START_TAG = re.compile(rf"\s*+<({NAME})>")
_TAG_IS_NEXT = re.compile(r"\s*+<")
_MAX_TAGS = 2 * MAX_DISTINCT_TAGS


def mend(reading: Reading) -> bool:
    """Logs the faults and repairs the reading's text. False if a part had to be left out."""
    text = reading.mended
    if text.count("<") > _MAX_TAGS:
        raise LimitExceeded(f"file is not well-formed and has more than {_MAX_TAGS:,} tags")
    repairs = Repairs()
    _Walk(text, repairs).run(reading.sitemap.root_start)
    for edit, fault, is_guess in repairs.all:
        if fault:
            reading.faults.append(fault)
        if is_guess and edit.start < edit.end:
            reading.damage.append((edit.start, edit.end))
    reading.mended, reading.unmend = apply_edits(text, (repair.edit for repair in repairs.all))
    return repairs.is_whole


class _Walk:
    """Each method that takes a token returns the offset at which to go on."""

    def __init__(self, text: str, repairs: Repairs) -> None:
        self._text, self._repairs = text, repairs
        self._nesting = Nesting(text, repairs)
        self._asides = Asides(text, repairs)
        self._prefixes: Prefixes  # made at the root's start tag
        self._root_was_closed = False
        self._last_bracket = text.rfind(">") + 1

    def run(self, root_start: int) -> None:
        text, nesting, stack = self._text, self._nesting, self._nesting.stack
        root = _ROOT_NAME.match(text, root_start)
        assert root
        position = self._start_tag(*root.span())
        search = _TOKEN.search
        while stack and (token := search(text, position)):
            kind, (start, position) = token.lastgroup, token.span()
            if kind in ("leaf", "simple"):
                name = token["simple"]
                if ":" in name:
                    self._prefixes.check(name, start + 1)
                nesting.child(name, start)
                if kind == "simple":
                    nesting.open(OpenElement(name, start, position))
            elif kind == "end":
                self._end_tag(token["end"], start, position)
            elif kind == "start":
                position = self._start_tag(start, position)
            elif kind == "ampersand":
                position = self._character(start)
            elif kind == "brackets":
                fault = Fault(XML_SYNTAX, '"]]>" stands outside CDATA', token.span(), value="]]>")
                self._repairs.guess(fault, Edit(start, position, ""))
            else:
                position = self._asides.skip(start, stack[-1].name) or self._broken_tag(start)
        if stack:
            mend_truncation(text, nesting, self._repairs, self._root_was_closed)
        else:
            mend_epilog(text, position, root[0][1:], self._repairs)

    def _start_tag(self, start: int, name_end: int) -> int:
        text, stack = self._text, self._nesting.stack
        name = text[start + 1 : name_end]
        tag = Attributes(text, name_end)
        if stack and not self._is_tag(tag, start):
            return self._broken_tag(start)
        is_empty = tag.is_empty_element
        if not tag.is_closed:
            is_empty = is_empty or (local_name(name) == "link" and bool(tag.names))
            ending = ">" if is_empty == tag.is_empty_element else "/>"
            fault = Fault(XML_TAG, f'<{shortened(name)} has no closing ">"', (start, name_end))
            self._repairs.guess(fault, Edit(tag.end, tag.end, ending))
        tag.commit(self._repairs)
        declared = tuple(key[6:] for key in tag.names if key.startswith("xmlns:"))
        element = OpenElement(name, start, tag.end, declared)
        if stack:
            self._nesting.child(name, start)
        else:
            self._prefixes = Prefixes(self._repairs, self._nesting, name, tag.last_value_end)
        for written, at in ((name, start + 1), *tag.names.items()):
            if ":" in written and written.partition(":")[0] not in declared:
                self._prefixes.check(written, at)
        if not is_empty:
            self._nesting.open(element)
        return tag.end

    def _is_tag(self, tag: Attributes, start: int) -> bool:
        """Tells a damaged tag from prose such as `a<b and c>d`."""
        if tag.is_closed and not tag.has_bare_words:
            return True
        if self._nesting.is_in_value(start):
            return False
        closer = _NEXT_END_TAG.match(self._text, start + 1)
        if closer and not tag.names and self._text.startswith(closer[1], start + 1):
            return False  # the name has run into the value
        return tag.is_closed or bool(
            not tag.has_bare_words and _TAG_IS_NEXT.match(self._text, tag.end)
        )

    def _end_tag(self, name: str, start: int, end: int) -> None:
        stack = self._nesting.stack
        if len(stack) == 1 and name == stack[0].name:
            following = _NEXT_START_TAG.match(self._text, end)
            if following and local_name(following[1]) in ENTRY_NAMES:
                message = f"entries follow </{shortened(name)}>"
                fault = Fault(XML_TRAILING_TEXT, message, (start, end))
                self._repairs.guess(fault, Edit(start, end, ""))
                self._root_was_closed = True
                return
        self._nesting.close(name, start, end)

    def _broken_tag(self, start: int) -> int:
        """Mends a "<" that opens no sound tag. It is the remains of one, or just a character."""
        text, nesting = self._text, self._nesting
        if broken := _BROKEN_END_TAG.match(text, start):
            name, end = broken[1], broken.end()
            if end > self._last_bracket and not _TAG_IS_NEXT.match(text, end):
                return len(text)  # the file is cut off in this tag
            is_open = nesting.is_open(name)
            fault = Fault(XML_TAG, "end tag is malformed", (start, end), suggest=f"</{name}>")
            self._repairs.guess(fault, Edit(start, end, f"</{name}>" if is_open else ""))
            if is_open:
                nesting.close(name, start, end)
            return end
        if spaced := _SPACED_START_TAG.match(text, start):  # < loc>
            name, end = spaced[1], spaced.end()
        elif (closer := _NEXT_END_TAG.match(text, start + 1)) and not nesting.is_open(closer[1]):
            name, end = closer[1], start + 1 + len(closer[1])  # <lochttps://...</loc>
        else:
            return self._character(start)
        if name not in text[start:end] or nesting.is_in_value(start):
            return self._character(start)
        fault = Fault(XML_TAG, "start tag is malformed", (start, end), suggest=f"<{name}>")
        self._repairs.guess(fault, Edit(start, end, f"<{name}>"))
        nesting.child(name, start)
        nesting.open(OpenElement(name, start, end))
        return end

    def _character(self, start: int) -> int:
        """Mends a raw "&" or "<" in text."""
        text, stack = self._text, self._nesting.stack
        if len(stack) == 1 and local_name(stack[0].name) in (Kind.URLSET, Kind.INDEX):
            # No text belongs here, and the reader reports it as a whole.
            if not is_sound_reference(text, start):
                self._repairs.respell(Edit(start, start + 1, f"&#{ord(text[start])};"))
        elif text[start] == "&":
            mend_ampersand(text, start, self._repairs)
        else:
            # Outside prose it is more likely a slip, or the remains of a tag, than a character.
            is_meant = stack[-1].holds_prose and not text.startswith("<", start + 1)
            mend_less_than(start, self._repairs, is_meant=is_meant)
        return start + 1
