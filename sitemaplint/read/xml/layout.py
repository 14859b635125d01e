"""A layout: a piece of skeleton, with the field of each slot and the faults of its structure."""

import re
from typing import NamedTuple

from sitemaplint.model.columns import ValueType
from sitemaplint.model.findings import Severity, Span
from sitemaplint.read.faults import ELEMENT_EMPTY, LOC_MISSING, Fault
from sitemaplint.read.xml.markup import SLOT, Node
from sitemaplint.wording import field_label


class Field(NamedTuple):
    name: str
    value_type: ValueType | None = None
    if_empty: Severity | None = None
    """How bad it is for the element to be there but empty."""
    is_attribute: bool = False


STRAY_TEXT = Field("#stray")  # text that stands between elements
UNUSED = Field("#unused")  # slots that nothing reads


def empty_fault(field: Field) -> Fault:
    """The fault, still without a span, of an element with nothing in it."""
    if field.name == "loc":
        return Fault(LOC_MISSING, "<loc> is empty", value="")
    message = f"{field_label(field.name)} is empty"
    help = None if ":" in field.name else "leave the element out when there is no value"
    return Fault(ELEMENT_EMPTY, message, help=help, severity=field.if_empty, value="")


class Catalogue:
    """What the layouts of a file share. It numbers their fields, each in a byte."""

    def __init__(self) -> None:
        self.fields = [UNUSED]
        self._codes = {UNUSED.name: 0}
        self.reported_once: set[object] = set()

    def code(self, field: Field) -> int:
        if field.name not in self._codes:
            self._codes[field.name] = len(self.fields)
            self.fields.append(field)
        return self._codes[field.name]


class Layout:
    """Offsets and entry numbers count from the start of the layout."""

    def __init__(self, markup: str, catalogue: Catalogue) -> None:
        self.markup, self._catalogue = markup, catalogue
        self.text_fields = bytearray(f">{markup}".count(f">{SLOT}"))
        self.attribute_fields = bytearray(_attribute_slots(markup))
        self.entries: list[Span] = []
        self.entries_by_field: dict[str, list[int]] = {}
        self.faults: list[Fault] = []
        """Each is reported at every place where the layout is used."""
        self.readable = True
        self.entry: int | None = None
        """The entry being read."""

    def open_entry(self, node: Node) -> None:
        self.entry = len(self.entries)
        self.entries.append((node.start, node.end))

    def assign_text(self, slot: int, field: Field) -> None:
        self.text_fields[slot] = self._note(field)

    def assign_attribute(self, slot: int, field: Field) -> None:
        self.attribute_fields[slot] = self._note(field._replace(is_attribute=True))

    def assign_value(self, node: Node, field: Field) -> None:
        if node.slots:
            self.assign_text(node.slots[0], field)
        elif field.if_empty:
            self.report(empty_fault(field), (node.start, node.end))

    def _note(self, field: Field) -> int:
        if self.entry is not None:
            self.entries_by_field.setdefault(field.name, []).append(self.entry)
        return self._catalogue.code(field)

    def report(self, fault: Fault, span: Span) -> None:
        """Layouts are read in file order, so of a fault reported once, the first is kept."""
        if fault.once:
            if (fault.rule, fault.value) in self._catalogue.reported_once:
                return
            self._catalogue.reported_once.add((fault.rule, fault.value))
        self.faults.append(fault._replace(span=span, entry=self.entry))


def _attribute_slots(piece: str) -> int:
    empty_declarations = re.findall(r'\sxmlns(?::[^\s=<>]+)?=""', piece) if "xmlns" in piece else ()
    return piece.count('=""') - len(empty_declarations)
