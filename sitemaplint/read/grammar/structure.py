"""Walks the layouts of a sitemap or index by the grammar, so that no bad element hides another.

RSS and Atom have no grammar here: the link of each item is its loc.
"""

import re
from functools import cache

from sitemaplint.model.findings import Severity
from sitemaplint.model.kind import Kind
from sitemaplint.read.faults import (
    ATTRIBUTE_MISSING,
    ATTRIBUTE_UNKNOWN,
    ELEMENT_MISSING,
    ELEMENT_REPEATED,
    ELEMENT_UNKNOWN,
    EXTENSION_UNKNOWN,
    LOC_MISSING,
    NAMESPACE_MISSING,
    NAMESPACE_WRONG,
    SCHEMA_ORDER,
    Fault,
)
from sitemaplint.read.grammar.elements import (
    CORE,
    CORE_SCHEMAS,
    EXTENSION_NAMES,
    EXTENSIONS,
    UNDECLARED,
    XSI,
    Element,
    grammar,
)
from sitemaplint.read.sitemap import BARE_HREF, BARE_REL, ENTRY_TAGS
from sitemaplint.read.xml.layout import STRAY_TEXT, Field, Layout
from sitemaplint.read.xml.markup import Node
from sitemaplint.read.xml.syntax import ATTRIBUTE, HTML_NAMES
from sitemaplint.wording import nearest, shortened

_ENTRY_NAMES = tuple(ENTRY_TAGS.values())
_VIDEO_SOURCES = ("content_loc", "player_loc")
_EXTENSION_OF_ELEMENT = {"image": "image", "video": "video", "news": "news", "link": "xhtml"}
_SCHEMA_HINTS = ("schemaLocation", "noNamespaceSchemaLocation")
# Wrong names that people use, which are too unlike the right ones to be found by spelling.
_ALIASES = {
    "location": "loc",
    "link": "loc",
    "url": "loc",
    "lastmodified": "lastmod",
    "frequency": "changefreq",
}


class Structure:
    def __init__(self, kind: Kind, root: Node, layout: Layout) -> None:
        """Judges the root's own start tag, whose layout is given."""
        self._root, self._layout = root, layout
        self._root_layout = layout
        self._reported_on_root: set[str] = set()
        self._top = grammar(CORE_SCHEMAS[kind])
        (self._entry,) = self._top.children.values()
        self._entry_name = self._entry.field
        self._check_binding(self._root, CORE)
        self._attributes(self._root, self._top)

    def read(self, layout: Layout, root: Node, *, is_first: bool) -> None:
        """Reads the children that `root` has gained from one piece of markup."""
        self._layout = layout
        self._drop_html(root, self._top)
        for slot in root.slots:
            layout.assign_text(slot, STRAY_TEXT)
        for node in root.children:
            if self._is_core(node, self._root) and node.name.local == self._entry_name:
                self._read_entry(node)
                continue
            is_foreign = self._other_child(node, self._root, self._top)
            if is_foreign and (layout.entries or not is_first):
                message = f"<{node.name.written}> stands after the first <{self._entry_name}>"
                layout.report(_out_of_order(message), node.name_span)

    def _drop_html(self, node: Node, element: Element) -> None:
        """A PHP warning among the children is one fault, for all its tags and runs of text."""
        html = {
            child: None
            for child in node.children
            if child.name.written in HTML_NAMES
            and self._is_core(child, node)
            and not any(inner.name.local in _ENTRY_NAMES for inner in child.children)
        }
        if html:
            first = next(iter(html))
            message = f"HTML's <{first.name.written}> is not allowed inside <{element.field}>"
            help = "this is usually an error message that was printed into the file"
            if first.name.written == "img":
                help = "a sitemap gives an image as <image:image>, with its URL in <image:loc>"
            self._layout.report(Fault(ELEMENT_UNKNOWN, message, help=help), first.name_span)
            node.children, node.slots = [c for c in node.children if c not in html], []

    def _is_core(self, node: Node, parent: Node) -> bool:
        uri = node.name.uri
        return (
            uri in (CORE, self._root.name.uri, "")
            or "sitemaps.org/schemas/sitemap/" in uri
            or (uri == parent.name.uri and parent.name.local in _ENTRY_NAMES)
        )

    def _read_entry(self, node: Node) -> None:
        outer = self._layout.entry
        self._layout.open_entry(node)
        if node.name.local == self._entry_name:  # or else its name is the fault
            self._check_binding(node, CORE)
        self._element(node, self._entry)
        self._layout.entry = outer

    def _element(self, node: Node, element: Element) -> None:
        if node.attributes or element.attributes:
            self._attributes(node, element)
        if element.children:
            self._container(node, element)
        elif node.children:
            child = node.children[0]
            message = f"<{child.name.written}> is not allowed inside <{element.field}>"
            help = "escape markup in a value, or wrap it in <![CDATA[ ]]>"
            self._layout.report(Fault(ELEMENT_UNKNOWN, message, help=help), child.name_span)
        elif element.has_value:
            self._layout.assign_value(node, _field(element))

    def _container(self, node: Node, element: Element) -> None:
        self._drop_html(node, element)
        seen: dict[str, int] = {}
        latest, latest_position = node, 0
        for child in node.children:
            position = self._child(child, node, element, seen)
            if position is None:
                continue
            if position < latest_position:
                message = f"<{_label(child)}> stands after <{_label(latest)}>"
                self._layout.report(_out_of_order(message), child.name_span)
            else:
                latest, latest_position = child, position
        self._absences(node, element, seen)

    def _child(self, child: Node, node: Node, element: Element, seen: dict[str, int]) -> int | None:
        """Reads and counts it. Gives its place among its siblings, or None if it has none."""
        local = child.name.local
        if element.namespace == CORE:
            is_own = self._is_core(child, node) and not self._extension_of(child)
        else:
            is_own = child.name.uri == node.name.uri
        if is_own and (known := element.children.get(local)):
            seen[local] = seen.get(local, 0) + 1
            if seen[local] <= known.most:
                self._check_binding(child, known.namespace)
                self._element(child, known)
                return known.position
            # After a second <loc>, the other repeats belong to the same lost entry.
            if local == "loc" or seen.get("loc", 0) < 2:
                self._surplus(child, known, element, seen[local])
        elif meant := self._misspelling(child, node, element, is_own):
            # One that only has the wrong letter case is certain enough to be read as well.
            is_only = meant not in seen and local.lower() == meant
            if is_only and all(other.name.local != meant for other in node.children):
                self._element(child, element.children[meant])
            seen.setdefault(meant, 0)
        elif self._other_child(child, node, element):
            return element.extension_position or 0
        return None

    def _surplus(self, node: Node, element: Element, parent: Element, number: int) -> None:
        if element.most == 1 or number == element.most + 1:
            most = "one" if element.most == 1 else f"{element.most:.0f} of"
            message = f"<{parent.field}> has more than {most} <{element.field}>"
            self._layout.report(Fault(ELEMENT_REPEATED, message), node.name_span)

    def _absences(self, node: Node, element: Element, seen: dict[str, int]) -> None:
        """Bare text beside a missing child is its value without the tags, not a second fault."""
        layout = self._layout
        if element is self._entry and "loc" not in seen:
            if not any(child.name.local in _ENTRY_NAMES for child in node.children):
                help = "the URL goes between <loc> and </loc>"
                fault = Fault(LOC_MISSING, f"<{element.field}> has no <loc>", help=help)
                layout.report(fault, node.name_span)
            return
        missing = [
            f"<{child.field}>"
            for local, child in element.children.items()
            if child.required and local not in seen
        ]
        if element.field == "video:video" and not any(name in seen for name in _VIDEO_SOURCES):
            missing.append("<video:content_loc> or <video:player_loc>")
        if not missing:
            for slot in node.slots:
                layout.assign_text(slot, STRAY_TEXT)
        for name in missing:
            fault = Fault(ELEMENT_MISSING, f"<{element.field}> has no {name}")
            layout.report(fault, node.name_span)

    def _misspelling(self, node: Node, parent: Node, element: Element, is_own: bool) -> str | None:
        """Reports a child that is one of the element's under a wrong name, and says which."""
        local = node.name.local
        if (local in _ENTRY_NAMES and element is self._entry) or self._extension_of(node):
            return None
        if is_own:
            meant = _nearest(local, element)
        else:
            meant = local if local in element.children and element is not self._entry else None
        if meant:
            prefix = parent.name.prefix
            suggest = f"<{prefix}:{meant}>" if prefix else f"<{meant}>"
            message = f"<{shortened(node.name.written)}> is not an element of <{element.field}>"
            self._layout.report(Fault(ELEMENT_UNKNOWN, message, suggest=suggest), node.name_span)
        return meant

    def _other_child(self, node: Node, parent: Node, element: Element) -> bool:
        """Reads a child that the grammar does not name. True if it is a foreign element."""
        layout = self._layout
        extension = self._extension_of(node)
        if extension and element is self._entry:
            self._check_binding(node, EXTENSIONS[extension])
            self._element(node, grammar(extension))
            return True
        is_known = extension or self._is_core(node, parent) or node.name.uri in EXTENSIONS.values()
        if not is_known and element.extension_position is not None:
            if not node.name.uri.startswith(UNDECLARED):
                message = f"extension {shortened(node.name.uri, 100)} was not checked"
                fault = Fault(EXTENSION_UNKNOWN, message, value=node.name.uri, once=True)
                layout.report(fault, node.name_span)
            return True
        self._unknown_child(node, element)
        return False

    def _unknown_child(self, node: Node, element: Element) -> None:
        name = shortened(node.name.written)
        is_entry = node.name.local.lower() in _ENTRY_NAMES and element in (self._top, self._entry)
        suggest = f"<{self._entry_name}>" if is_entry and element is self._top else None
        is_baidus = name == "data" and any(child.name.local == "display" for child in node.children)
        help = "only Baidu reads this: take the file out of robots.txt, and submit it to Baidu"
        message = f"<{name}> is not allowed inside <{element.field}>"
        fault = Fault(ELEMENT_UNKNOWN, message, suggest=suggest, help=help if is_baidus else None)
        self._layout.report(fault, node.name_span)
        if is_entry and node.children:
            self._read_entry(node)
        elif element is self._top:
            for child in node.children:  # entries in a wrapper are still worth checking
                if child.name.local == self._entry_name:
                    self._read_entry(child)

    def _attributes(self, node: Node, element: Element) -> None:
        layout = self._layout
        present = {name.written for name in node.attributes}
        missing = [name for name in element.required_attributes if name not in present]
        spans: dict[str, tuple[int, int]] = {}
        for slot, name in enumerate(node.attributes, node.first_attribute_slot):
            if name.written in element.attributes:
                field = _attribute_field(element, name.written, present)
                if field and not missing:
                    layout.assign_attribute(slot, Field(field, element.attributes[name.written]))
            elif name.local not in _SCHEMA_HINTS or name.uri != XSI:
                spans = spans or self._attribute_spans(node)
                message = f'<{element.field}> has no attribute called "{shortened(name.written)}"'
                suggest = nearest(name.written, element.attributes)
                span = spans.get(name.written, node.name_span)
                if suggest not in missing:
                    layout.report(Fault(ATTRIBUTE_UNKNOWN, message, suggest=suggest), span)
        for attribute_name in missing:
            message = f'<{element.field}> has no "{attribute_name}" attribute'
            layout.report(Fault(ATTRIBUTE_MISSING, message), node.name_span)

    def _attribute_spans(self, node: Node) -> dict[str, tuple[int, int]]:
        spans, position = {}, node.name_span[1]
        while found := re.compile(ATTRIBUTE).match(self._layout.markup, position):
            spans[found[1]], position = found.span(1), found.end()
        return spans

    def _extension_of(self, node: Node) -> str | None:
        """The extension whose top element this is, rightly bound or not."""
        uri, local, prefix = node.name.uri, node.name.local, node.name.prefix
        extension = _EXTENSION_OF_ELEMENT.get(local)
        if extension is None or uri == EXTENSIONS[extension]:
            return extension
        if prefix == self._root.name.prefix and uri == self._root.name.uri:
            return None
        resembles = re.search(rf"(?i)sitemaps?[-_/]{extension}|w3\.org/.*{extension}", uri[:200])
        is_alternate = local == "link" and node.get("hreflang") is not None
        return extension if prefix == extension or resembles or is_alternate else None

    def _check_binding(self, node: Node, wanted: str) -> None:
        """Reports the declaration, once, if it does not bind the element to `wanted`."""
        uri, prefix = node.name.uri, node.name.prefix
        if uri == wanted or uri.startswith(UNDECLARED):  # the mender reports the latter
            return
        layout, start = self._layout, node.declared.get(prefix)
        if start is None:
            if prefix in self._reported_on_root:
                return
            self._reported_on_root.add(prefix)
            layout, start = self._root_layout, 0
        elif start != node.start:
            return  # reported with the element that declares it
        attribute = f"xmlns:{prefix}" if prefix else "xmlns"
        what = "sitemap" if wanted == CORE else EXTENSION_NAMES[wanted]
        pattern = rf"""\s{re.escape(attribute)}\s*=\s*(?:"([^"]*)"|'([^']*)')"""
        if found := re.compile(pattern).search(layout.markup, start):
            message = f"{what} namespace is {'not the right one' if uri else 'empty'}"
            fault = Fault(NAMESPACE_WRONG, message, repair=wanted, suggest=wanted, value=uri)
            layout.report(fault, found.span(found.lastindex or 0))
        else:
            root, declaration = self._root.name.written, f'{attribute}="{wanted}"'
            message = f"<{root}> does not declare the {what} namespace"
            repair = f"<{root} {declaration}"
            fault = Fault(NAMESPACE_MISSING, message, repair=repair, suggest=declaration)
            layout.report(fault, self._root.name_span)


def _out_of_order(message: str) -> Fault:
    help = "search engines accept any order; only XSD validators object"
    return Fault(SCHEMA_ORDER, message, help=help, once=True)


def _label(node: Node) -> str:
    prefix = EXTENSION_NAMES.get(node.name.uri)  # not the file's own, so that repeats fold
    return shortened(f"{prefix}:{node.name.local}" if prefix else node.name.local)


@cache
def _nearest(local: str, element: Element) -> str | None:
    meant = _ALIASES.get(local.lower()) or nearest(local, element.children, cutoff=0.66)
    return meant if meant in element.children else None


@cache
def _field(element: Element) -> Field:
    is_core = ":" not in element.field
    if element.required or is_core or element.field.endswith(_VIDEO_SOURCES):
        if_empty: Severity | None = Severity.ERROR
    elif element.value_type and "maxLength" not in element.value_type.facets:
        if_empty = Severity.NOTE
    else:
        if_empty = None
    return Field(element.field, value_type=element.value_type, if_empty=if_empty)


def _attribute_field(element: Element, name: str, present: set[str]) -> str | None:
    if element.field != "xhtml:link" or "hreflang" in present:
        return f"{element.field}@{name}"
    if present - {"rel", "href"}:
        return None  # a mobile or feed alternate, or "hreflang" misspelt, which is reported
    return {"href": BARE_HREF, "rel": BARE_REL}.get(name)


_LOC = Field("loc", if_empty=Severity.ERROR)


def read_rss(root: Node, layout: Layout) -> None:
    for channel in _children(root, "channel"):
        for item in _children(channel, "item"):
            layout.open_entry(item)
            if links := _children(item, "link"):
                layout.assign_value(links[0], _LOC)
            else:
                layout.report(Fault(LOC_MISSING, "<item> has no <link>"), item.name_span)


def read_atom(root: Node, layout: Layout, attribute_values: list[str]) -> None:
    for entry in _children(root, "entry"):
        layout.open_entry(entry)
        for link in _children(entry, "link"):
            names = (name.written for name in link.attributes)
            slots = {name: slot for slot, name in enumerate(names, link.first_attribute_slot)}
            is_page = "rel" not in slots or attribute_values[slots["rel"]] == "alternate"
            if is_page and "href" in slots:
                layout.assign_attribute(slots["href"], _LOC)
                break
        else:
            layout.report(Fault(LOC_MISSING, "<entry> has no <link> to its page"), entry.name_span)


def _children(node: Node, local: str) -> list[Node]:
    return [
        child
        for child in node.children
        if child.name.local == local and child.name.uri == node.name.uri
    ]
