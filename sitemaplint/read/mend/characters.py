"""Characters that XML forbids or wants escaped, broken references, and bytes that are not UTF-8."""

import re
import sys
from html.entities import html5
from itertools import filterfalse

from sitemaplint.model.findings import Edit
from sitemaplint.model.kind import Kind
from sitemaplint.model.limits import MAX_SYNTAX_FAULTS, LimitExceeded
from sitemaplint.model.rule import Rule
from sitemaplint.read.faults import (
    ENCODING_NOT_UTF8,
    XML_AMPERSAND,
    XML_CHARACTER,
    XML_ENTITY,
    XML_LEADING_TEXT,
    XML_LESS_THAN,
    XML_TRAILING_TEXT,
    XML_TRUNCATED,
    Fault,
)
from sitemaplint.read.mend.repairs import Repairs
from sitemaplint.read.reading import Reading, apply_edits
from sitemaplint.wording import character_name

_BAD_BYTES = r"[\ud800-\udfff]+"  # how `surrogateescape` keeps them
_FORBIDDEN = r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]+"
SUSPECT_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos);)"
_REFERENCE = re.compile(
    r"&(?:#0*([0-9]{1,20})|#([xX])0*([0-9A-Fa-f]{1,20})|([A-Za-z][A-Za-z0-9]{1,31}));"
)


def mend_characters(reading: Reading) -> None:
    """Reports bad bytes and forbidden characters, and writes U+FFFD, which moves no offset."""
    text = reading.mended
    reported_until = 0
    next_boundary = re.compile(r"[<\r\n]|\Z").search
    for found in re.finditer(f"(?P<bytes>{_BAD_BYTES})|{_FORBIDDEN}", text):
        start, end = span = found.span()
        reading.damage.append(span)
        if len(reading.damage) > MAX_SYNTAX_FAULTS:
            raise LimitExceeded(f"file has more than {MAX_SYNTAX_FAULTS:,} illegal characters")
        if reading.sitemap.kind is Kind.ROBOTS:
            continue  # crawlers skip the lines that they cannot read
        if not found["bytes"]:
            message = f"{character_name(found[0][0])} is not allowed in a sitemap"
            fault = Fault(XML_CHARACTER, message, span, repair="", is_safe=False, value=found[0])
            reading.faults.append(fault)
        elif start >= reported_until:  # one finding for a value, not for each accent
            boundary = next_boundary(text, end)
            reported_until = boundary.start() if boundary else end
            value = "".join(f"\\x{ord(character) & 0xFF:02x}" for character in found[0][:20])
            help = "convert the text to UTF-8 where it is written"
            fault = Fault(ENCODING_NOT_UTF8, "bytes are not UTF-8", span, help=help, value=value)
            reading.faults.append(fault)
    edits = (Edit(start, end, "\ufffd" * (end - start)) for start, end in reading.damage)
    reading.mended, _ = apply_edits(text, edits)


def drop_echoes(reading: Reading) -> None:
    """Where one fault has shown up both as bad characters and as bad XML, keeps the clearer."""
    text = reading.sitemap.text
    is_cut_short = any(fault.rule is XML_TRUNCATED for fault in reading.faults)

    def is_echo(fault: Fault) -> bool:
        value, (start, end) = fault.value or "", fault.span or (0, 0)
        if fault.rule in (XML_LEADING_TEXT, XML_TRAILING_TEXT):
            return not value.strip(" \t\r\n\ufffd") and not text.startswith(value, start)
        # The cut may fall inside a character.
        return fault.rule is ENCODING_NOT_UTF8 and is_cut_short and end == len(text)

    reading.faults[:] = filterfalse(is_echo, reading.faults)


def mend_less_than(start: int, repairs: Repairs, *, is_meant: bool) -> None:
    """`is_meant` says that the author surely wanted the character, so `--fix` may escape it."""
    repair = "&lt;" if is_meant else None
    message, span = '"<" is not escaped', (start, start + 1)
    fault = Fault(XML_LESS_THAN, message, span, repair=repair, suggest=repair, value="<")
    repairs.guess(fault, Edit(start, start + 1, "&lt;"))


def is_sound_reference(text: str, start: int) -> bool:
    found = _REFERENCE.match(text, start)
    return bool(found and not found[4] and found[2] != "X" and _is_legal(_code(found)))


def _code(found: re.Match[str]) -> int:
    return int(found[1]) if found[1] else int(found[3], 16)


def mend_ampersand(text: str, start: int, repairs: Repairs) -> None:
    found = _REFERENCE.match(text, start)
    if not found or (found[4] and f"{found[4]};" not in html5):
        message, span, better = '"&" is not escaped', (start, start + 1), "&amp;"
        fault = Fault(XML_AMPERSAND, message, span, repair=better, suggest=better, value="&")
        repairs.certain(fault)
    elif found[4]:
        better = "".join(f"&#{ord(character)};" for character in html5[f"{found[4]};"])
        _rewrite(found, better, XML_ENTITY, "HTML entity is not defined in XML", repairs)
    elif not _is_legal(code := _code(found)):
        # Java writes an emoji as two UTF-16 halves, and deleting those would lose it.
        repair = None if 0xD800 <= code < 0xE000 else ""
        message, span = "reference names a character that XML forbids", found.span()
        fault = Fault(XML_CHARACTER, message, span, repair=repair, is_safe=False, value=found[0])
        repairs.guess(fault, Edit(*span, "\ufffd"))
    elif found[2] == "X":
        message = 'character reference has a capital "X"'
        _rewrite(found, found[0].replace("X", "x"), XML_ENTITY, message, repairs)


def _rewrite(found: re.Match[str], better: str, rule: Rule, message: str, repairs: Repairs) -> None:
    fault = Fault(rule, message, found.span(), repair=better, suggest=better, value=found[0])
    repairs.certain(fault)


def _is_legal(code: int) -> bool:
    return code <= sys.maxunicode and not re.match(f"{_BAD_BYTES}|{_FORBIDDEN}", chr(code))
