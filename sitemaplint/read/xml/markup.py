"""A small element tree with exact offsets, built by expat. lxml's has no columns."""

from functools import cache
from pyexpat import ExpatError, ParserCreate
from typing import NamedTuple

from sitemaplint.model.limits import MAX_DEPTH
from sitemaplint.read.xml.syntax import Malformed, StandIns

SLOT = "x"  # what stands in a skeleton for a run of text


class TooDeep(Malformed):
    pass


class Name(NamedTuple):
    uri: str = ""
    local: str = ""
    prefix: str = ""
    written: str = ""


class Node:
    def __init__(self, name: Name, start: int, attributes: dict[Name, str], slot: int) -> None:
        self.name = name
        self.start = self.end = start
        self.attributes = attributes
        self.first_attribute_slot = slot
        self.children: list[Node] = []
        self.text = ""
        self.slots: list[int] = []
        """The numbers of the text slots directly inside."""
        self.declared: dict[str, int] = {}
        """For each prefix declared here or above, where the tag that declares it starts."""

    def get(self, local: str) -> str | None:
        return next((text for name, text in self.attributes.items() if name.local == local), None)

    @property
    def name_span(self) -> tuple[int, int]:
        return self.start, self.start + 1 + len(self.name.written)


class TreeBuilder:
    """Parses a document piece by piece. Offsets and slot numbers restart with each piece."""

    def __init__(self, first_piece: str) -> None:
        self._parser = parser = ParserCreate("utf-8", "\x01")
        parser.namespace_prefixes = True
        parser.buffer_text = True
        parser.StartNamespaceDeclHandler = self._declare
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text
        self.document = Node(Name(), 0, {}, 0)
        self.open = [self.document]
        self.uris: set[str] = set()
        self._stand_ins = StandIns()
        self._name = cache(self._read_name)
        self._new_prefixes: list[str] = []
        self._piece, self._piece_start = "", 0
        self.feed(first_piece)

    @property
    def root(self) -> Node:
        return self.document.children[0]

    def feed(self, piece: str, *, final: bool = False) -> None:
        self._piece_start += len(self._piece)
        self._piece = piece
        self._text_slots = self.attribute_slots = 0
        # expat's own offsets count bytes, but its columns count characters.
        one_line = piece.replace("\n", " ").replace("\r", " ")
        try:
            self._parser.Parse(self._stand_ins.put_in(one_line), final)
        except ExpatError as error:
            raise Malformed(str(error).partition(":")[0]) from None

    def _offset(self) -> int:
        return self._parser.CurrentColumnNumber - self._piece_start

    def _read_name(self, expanded: str) -> Name:
        parts = expanded.translate(self._stand_ins.originals).split("\x01")
        uri, local, prefix, *_ = [*parts, ""] if len(parts) > 1 else ["", *parts, ""]
        written = f"{prefix}:{local}" if prefix else local
        return Name(uri=uri, local=local, prefix=prefix, written=written)

    def _declare(self, prefix: str | None, uri: str | None) -> None:
        self._new_prefixes.append((prefix or "").translate(self._stand_ins.originals))
        self.uris.add((uri or "").translate(self._stand_ins.originals))

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_DEPTH:
            raise TooDeep
        named = {self._name(key): text for key, text in attributes.items()}
        node = Node(self._name(name), self._offset(), named, self.attribute_slots)
        self.attribute_slots += len(named)
        parent = self.open[-1]
        node.declared = parent.declared
        if self._new_prefixes:
            # The root is not in any later piece, so its declarations get no offset.
            if parent is not self.document:
                node.declared = parent.declared | dict.fromkeys(self._new_prefixes, node.start)
            self._new_prefixes = []
        parent.children.append(node)
        self.open.append(node)

    def _close(self, name: str) -> None:
        node = self.open.pop()
        offset = self._offset()
        # expat stands before an end tag, but after an empty-element tag.
        empty = not node.children and self._piece.endswith("/>", 0, offset)
        node.end = offset if empty else self._piece.find(">", offset) + 1

    def _text(self, text: str) -> None:
        node = self.open[-1]
        node.text = text
        if text == SLOT:
            node.slots.append(self._text_slots)
            self._text_slots += 1
