"""Cuts the values out of a stretch of XML, which leaves a skeleton of bare markup.

    <url><loc>https://a.net/</loc><link href="https://a.net/de"/></url>
    <url><loc>x</loc><link href=""/></url>

Sitemaps come from templates, so a skeleton repeats a few layouts, and each is parsed once.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, count, islice
from operator import add

from sitemaplint.model.columns import holds
from sitemaplint.model.limits import MAX_VALUES
from sitemaplint.read.reading import OffsetMap
from sitemaplint.read.xml.markup import SLOT

# A run of text that is not blank; then the same, with any CDATA, comments and instructions in it.
TEXT = r">([ \t\r\n]*+[^<]++)"
_RICH_TEXT = (
    r">([ \t\r\n]*+(?!<[^!?]|\Z)[^<]*+"
    r"(?:<(?s:!\[CDATA\[[^\]]*+.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z)|\?.*?(?:\?>|\Z))[^<]*+)*)"
)
_ATTRIBUTE = r"""=["']((?<=")[^"<]*+(?=")|(?<=')[^'<]*+(?='))["']"""
_DECLARATION = r"""xmlns(?<=\sxmlns)(?::[^\s=<>]++)?=(?:["'][^\s"'<]*+)?"""
_HIDDEN_EQUALS = "\x02"


def has_asides(text: str) -> bool:
    """Whether it holds CDATA, a comment or an instruction."""
    return holds(text, "<!") or holds(text, "<?")


class Cut:
    """The values that a pattern captures, between the delimiters `before` and `after`."""

    def __init__(self, pattern: str, text: str, before: str, mark: str, after: str) -> None:
        parts = re.split(pattern, text, maxsplit=MAX_VALUES + 1) if before[0] in text else [text]
        self._parts, self.values = parts, parts[1::2]
        self._before, self._mark, self._after = len(before), len(mark), len(after)
        self.rest = (before + mark + after).join(parts[::2])
        """The text with `mark` in place of each value."""

    def starts(self) -> Iterator[int]:
        """Where each value starts in the text."""
        ends = islice(accumulate(map(len, self._parts)), 0, len(self._parts) - 1, 2)
        return map(add, ends, count(self._before, self._before + self._after))

    @cached_property
    def uncut(self) -> OffsetMap:
        """Maps an offset in `rest` back to the text."""
        marks = count(self._before + self._mark, self._before + self._mark + self._after)
        mark_ends = map(add, accumulate(map(len, self._parts[:-1:2])), marks)
        return OffsetMap(mark_ends, map(add, self.starts(), map(len, self.values)))


class Skeleton:
    """A stretch that starts with the ">" of a tag, as markup and two lists of values."""

    def __init__(self, text: str) -> None:
        self.has_asides = has_asides(text)
        self.texts = Cut(_RICH_TEXT if self.has_asides else TEXT, text, ">", SLOT, "")
        markup = self.texts.rest
        # Namespace declarations are markup, not values: hide them from the second cut.
        if declares := "=" in markup and "xmlns" in markup:
            markup = re.sub(_DECLARATION, lambda it: it[0].replace("=", _HIDDEN_EQUALS), markup)
        self.attributes = Cut(_ATTRIBUTE, markup, '="', "", '"')
        self.markup = self.attributes.rest
        if declares:
            self.markup = self.markup.replace(_HIDDEN_EQUALS, "=")
            values = self.attributes.values
            values[:] = [value.replace(_HIDDEN_EQUALS, "=") for value in values]

    def in_text(self, offsets: Iterable[int]) -> Iterable[int]:
        """Offsets in the markup, as offsets in the stretch."""
        if self.attributes.values:
            offsets = map(self.attributes.uncut.original, offsets)
        return map(self.texts.uncut.original, offsets)

    def attribute_starts(self) -> Iterator[int]:
        return map(self.texts.uncut.original, self.attributes.starts())
