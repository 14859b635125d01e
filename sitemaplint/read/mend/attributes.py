"""The inside of a start tag: wrong quotes, repeated attributes and undeclared prefixes."""

import re

from sitemaplint.model.findings import Edit
from sitemaplint.model.limits import MAX_ATTRIBUTES, LimitExceeded
from sitemaplint.read.faults import NAMESPACE_MISSING, XML_ATTRIBUTE, XML_QUOTES, XML_TAG, Fault
from sitemaplint.read.grammar.elements import CONVENTIONAL, CORE, UNDECLARED
from sitemaplint.read.mend.characters import SUSPECT_AMPERSAND, mend_ampersand, mend_less_than
from sitemaplint.read.mend.nesting import Nesting
from sitemaplint.read.mend.repairs import Repairs
from sitemaplint.read.xml.syntax import CURLY_QUOTES, NAME
from sitemaplint.wording import character_name, shortened

_QUOTE = rf"""(?:\\?["']|[{CURLY_QUOTES}`]|&quot;)"""
_AFTER_VALUE = rf"(?=[,;]?\s|/?\s*+[<>]|{NAME}=)"
_PLAIN_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|"[^"\n]*+"|'[^'\n]*+')"""  # a "<", but on one line
_ATTRIBUTE = re.compile(
    rf'(?P<gap>[,;]?\s*+)(?P<name>{NAME})(?:(?P<equals>\s*+=\s*+|(?="\w))(?:'
    rf"(?P<plain>{_PLAIN_VALUE}){_AFTER_VALUE}"
    rf"|(?P<open>{_QUOTE})(?P<quoted>(?:(?!{_QUOTE})[^<>\n]){{0,8192}})"
    rf"(?P<close>{_QUOTE}{{1,2}}){_AFTER_VALUE}"
    rf"|{_QUOTE}?(?P<bare>[^\s<>]*?)(?=[\s<]|/?>|\Z)))?"
)
_SUSPECT = re.compile(f"{SUSPECT_AMPERSAND}|[<>]")
_TAG_END = re.compile(r"([,;]?\s*+)(/?)(?:\s*+(>))?")


class Attributes:
    """Reads from the end of a tag's name. Repairs are held back until `commit`."""

    def __init__(self, text: str, position: int) -> None:
        self._text = text
        self._found: list[re.Match[str]] = []
        while (found := _ATTRIBUTE.match(text, position)) and not _swallows_tag(found):
            self._found.append(found)
            position = found.end()
            if len(self._found) > MAX_ATTRIBUTES:
                raise LimitExceeded(f"a tag has more than {MAX_ATTRIBUTES:,} attributes")
        ending = _TAG_END.match(text, position)
        assert ending
        self._ending = ending
        self.is_empty_element, self.is_closed = bool(ending[2]), bool(ending[3])
        self.last_value_end = position
        self.end = ending.end() if self.is_closed or self.is_empty_element else position
        self.names = {found["name"]: found.start("name") for found in self._found}
        self.has_bare_words = any(found["equals"] is None for found in self._found)

    def commit(self, repairs: Repairs) -> None:
        seen: dict[str, str] = {}
        after_fault = False
        for found in self._found:
            name = found["name"]
            if found["equals"] is None and after_fault:  # the rest of a value that lost its quote
                repairs.respell(Edit(*found.span(), ""))
                continue
            after_fault = not found["plain"]
            if name in seen or found["equals"] is None:
                self._drop(found, seen.get(name), repairs)
                continue
            seen[name] = found["plain"]
            _mend_gap(self._text, *found.span("gap"), " ", repairs)
            if found["equals"] != "=":
                _mend_equals(found, repairs)
            if found["plain"]:
                self._mend_plain(found, repairs)
            else:
                _mend_quotes(found, repairs, is_certain=not self.has_bare_words)
        if self.is_closed:
            _mend_gap(self._text, *self._ending.span(1), "", repairs)
            slash_end, bracket = self._ending.end(2), self._ending.start(3)
            if slash_end < bracket:
                message = 'a space stands inside "/>"'
                repairs.certain(Fault(XML_TAG, message, (slash_end, bracket), repair=""))

    def _drop(self, found: re.Match[str], earlier: str | None, repairs: Repairs) -> None:
        name = shortened(found["name"])
        problem = "is written twice" if found["equals"] else "has no value"
        span, edit = (found.start("name"), found.end()), Edit(*found.span(), "")
        repair = edit if earlier and earlier == found["plain"] else None
        message = f'attribute "{name}" {problem}'
        repairs.guess(Fault(XML_ATTRIBUTE, message, span, repair=repair), edit)

    def _mend_plain(self, found: re.Match[str], repairs: Repairs) -> None:
        for suspect in _SUSPECT.finditer(self._text, *found.span("plain")):
            if suspect[0] == "&":
                mend_ampersand(self._text, suspect.start(), repairs)
            elif suspect[0] == "<":
                mend_less_than(suspect.start(), repairs, is_meant=True)
            else:
                repairs.respell(Edit(*suspect.span(), "&gt;"))


def _swallows_tag(found: re.Match[str]) -> bool:
    """Whether a value only seems to be quoted because a later tag has a quote too."""
    return bool(found["plain"]) and bool(re.search(r">\s*<", found["plain"]))


def _mend_equals(found: re.Match[str], repairs: Repairs) -> None:
    span, odd = found.span("equals"), found["equals"].strip(" \t\r\n=")
    if found["equals"] and not odd:
        repairs.respell(Edit(*span, "="))  # legal, but the reader expects no spaces
        return
    message = f'{character_name(odd[0])} stands beside "="' if odd else 'attribute has no "="'
    repairs.certain(Fault(XML_ATTRIBUTE, message, span, repair="="))


def _mend_gap(text: str, start: int, end: int, least: str, repairs: Repairs) -> None:
    gap = text[start:end]
    if odd := gap.strip(" \t\r\n"):
        message = f"{character_name(odd[0])} stands in a tag in place of a space"
    elif not gap and least:
        message = "attributes have no space between them"
    else:
        return
    repairs.certain(Fault(XML_ATTRIBUTE, message, (start, end), repair=" "))


def _mend_quotes(found: re.Match[str], repairs: Repairs, *, is_certain: bool) -> None:
    start, end = found.end("equals"), found.end()
    value = found["quoted"] if found["open"] else found["bare"].rstrip(f"\"'{CURLY_QUOTES}")
    escaped = re.sub(SUSPECT_AMPERSAND, "&amp;", value).replace('"', "&quot;")
    better, written = f'"{escaped}"', found.string[start:end]
    is_curly = any(quote in CURLY_QUOTES for quote in written[:1] + written[-1:])
    problem = "has curly quotes" if is_curly else "is not in a pair of plain quotes"
    fault = Fault(XML_QUOTES, f"attribute value {problem}", (start, end), value=written)
    # With a quote or a numbered reference inside it, we cannot be sure what the value is.
    if is_certain and value and '"' not in value and "&#" not in value:
        repairs.certain(fault._replace(repair=better, suggest=better))
    else:
        repairs.guess(fault, Edit(start, end, better))


class Prefixes:
    """Reports each undeclared prefix at its first use, and declares it on the root."""

    def __init__(self, repairs: Repairs, nesting: Nesting, root_name: str, insert_at: int) -> None:
        self._repairs, self._nesting = repairs, nesting
        self._settled = {"xml", "xmlns"}
        self._root_name, self._insert_at = root_name, insert_at

    def check(self, name: str, start: int) -> None:
        prefix = name.partition(":")[0]
        if prefix in self._settled or self._nesting.declared[prefix]:
            return
        self._settled.add(prefix)
        uri = CORE if self._root_name.startswith(f"{prefix}:") else CONVENTIONAL.get(prefix)
        declaration = f'xmlns:{prefix}="{uri or UNDECLARED + prefix}"'
        edit = Edit(self._insert_at, self._insert_at, f" {declaration}")
        message = f'prefix "{shortened(prefix)}" is not declared'
        fault = Fault(
            NAMESPACE_MISSING, message, (start, start + len(prefix)), value=prefix, once=True
        )
        if uri:
            help = f"add it to <{self._root_name}>"
            fault = fault._replace(suggest=declaration, help=help, repair=edit)
        self._repairs.guess(fault, edit)
