"""A window on a line of any length, measured in a terminal's columns."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate
from unicodedata import category, east_asian_width

from sitemaplint.formats.escape import printable
from sitemaplint.model.findings import Finding

_CUT = "..."
_MARGIN = 12  # of context on each side, however long the fault


def excerpt(finding: Finding, room: int) -> tuple[str, int, int]:
    """The text, and the offset and width of the fault in it."""
    text = finding.excerpt.replace("\t", " ")
    start = finding.column - finding.excerpt_column
    end = finding.end_column - finding.excerpt_column
    before, fault, after = map(_shown, (text[:start], text[start:end], text[end:]))
    if finding.excerpt_column > 1:
        before = _CUT + before
    if end > len(text) + 1:
        fault += _CUT
    following = _width(after)
    left, right = min(_width(before), _MARGIN), min(following, _MARGIN)
    fault = _head(fault, room - left - right)
    width = _width(fault)
    spare = room - width
    before = _head(before[::-1], spare - max(right, min(following, spare // 3)))[::-1]
    after = _head(after, spare - _width(before))
    return _shown(before + fault + after), _width(before), max(width, 1)  # "##[" may span two parts


def _head(text: str, room: int) -> str:
    if _width(text) <= room:
        return text
    ends = range(1, len(text)) if text.isascii() else list(accumulate(map(_columns, text)))
    return text[: bisect_right(ends, room - len(_CUT))] + _CUT


def _shown(text: str) -> str:
    return printable(f"|{text}")[1:]  # it never starts a line, so a leading "::" is harmless


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


@cache
def _columns(character: str) -> int:
    if category(character) in ("Mn", "Me"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1
