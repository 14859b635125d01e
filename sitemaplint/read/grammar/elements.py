"""Which children, attributes and value types each element has, read from the bundled XSDs.

A validator stops at the first unexpected child and is quadratic in errors, so the reader walks
the structure itself, by this grammar. Values go to libxml2 (see `xsd.py`). The bundled XSDs use
only the constructs that `Element` reads, which a test checks.
"""

import os
from functools import cache
from importlib import import_module

from sitemaplint.model.columns import ValueType
from sitemaplint.model.kind import Kind
from sitemaplint.read.xml.markup import Node, TreeBuilder

CORE = "http://www.sitemaps.org/schemas/sitemap/0.9"
XSI = "http://www.w3.org/2001/XMLSchema-instance"

# By conventional prefix, which is also the name of the bundled XSD.
EXTENSIONS = {
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
}
EXTENSION_NAMES = {uri: name for name, uri in EXTENSIONS.items()}
CONVENTIONAL = {
    **EXTENSIONS,
    "xsi": XSI,
    "mobile": "http://www.google.com/schemas/sitemap-mobile/1.0",
}
# What the mender binds an undeclared prefix to when it cannot tell what was meant.
UNDECLARED = "urn:sitemaplint:undeclared:"

CORE_SCHEMAS = {Kind.URLSET: "sitemap", Kind.INDEX: "siteindex"}
_Types = dict[str | None, Node]


class Element:
    """What an XSD's `<element>` node declares. `types` has that XSD's definitions by name."""

    def __init__(self, schema: str, node: Node, position: int, types: _Types) -> None:
        prefix = f"{schema}:" if schema in EXTENSIONS else ""
        self.field = f"{prefix}{node.get('name')}"
        self.namespace = EXTENSIONS.get(schema, CORE)
        self.position = position
        """Its place among its siblings."""
        self.required = node.get("minOccurs") != "0"
        self.most = float((node.get("maxOccurs") or "1").replace("unbounded", "inf"))
        self.children: dict[str, Element] = {}
        self.extension_position: int | None = None
        """The place of foreign elements among its children, if it may have any."""
        self.attributes: dict[str, ValueType | None] = {}
        self.required_attributes: list[str] = []
        self.has_value = False
        self.value_type: ValueType | None = None
        """The type of its value. None if it has no value, or if any string will do."""
        definition = types.get(node.get("type"))
        if definition is None or definition.name.local == "simpleType":
            self.has_value, self.value_type = True, _value_type(schema, definition)
            return
        for place, part in enumerate(_descendants(definition)):
            name = part.get("name") or ""
            match part.name.local:
                case "element":
                    self.children[name] = Element(schema, part, place, types)
                case "any":
                    self.extension_position = place
                case "extension":
                    self.has_value = True
                    self.value_type = _value_type(schema, types.get(part.get("base")))
                case "attribute":
                    self.attributes[name] = _value_type(schema, types.get(part.get("type")))
                    if part.get("use") == "required":
                        self.required_attributes.append(name)


def schema_path(schema: str) -> str:
    return os.path.join(import_module("sitemaplint.schemas").__path__[0], f"{schema}.xsd")


@cache
def grammar(schema: str) -> Element:
    """The one global element of a bundled XSD."""
    with open(schema_path(schema), encoding="utf-8") as file:
        top, *definitions = TreeBuilder(file.read()).root.children
    types = {node.get("name"): node for node in definitions}
    return Element(schema, top, 0, types)


def _descendants(node: Node) -> list[Node]:
    return [found for child in node.children for found in (child, *_descendants(child))]


def _value_type(schema: str, definition: Node | None) -> ValueType | None:
    if definition is None:
        return None
    *annotation, derivation = definition.children
    facets: dict[str, list[str]] = {}
    for facet in derivation.children:
        facets.setdefault(facet.name.local, []).append(facet.get("value") or "")
    name = definition.get("name") or ""
    return ValueType(
        schema=schema,
        name=name,
        description=annotation[0].children[0].text if annotation else f"of its type {name}",
        base=derivation.get("base") or "",
        facets=facets,
    )
