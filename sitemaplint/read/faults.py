"""The faults that the reader finds. Each is a rule with no check, which the reader names."""

from functools import partial
from typing import Any, NamedTuple

from sitemaplint.model.findings import Edit, Fix, Severity, Span, Topic
from sitemaplint.model.rule import Rule


def local(name: str, doc: str, severity: Severity = Severity.ERROR, **traits: Any) -> Rule:
    """Declares a fault that harms only the entry where it stands."""
    return Rule(name=name, severity=severity, doc=doc, **traits)


breaking = partial(local, breaks_file=True)
fatal = partial(breaking, is_fatal=True)


class Fault(NamedTuple):
    """One place that breaks such a rule. The fields that a `Hit` also has mean the same."""

    rule: Rule
    message: str
    span: Span | None = None
    """Where it stands in the user's file. None stands for the whole file."""
    repair: str | Edit | None = None
    """What `--fix` writes in place of the span, or an edit that reaches further."""
    is_safe: bool = True
    """Whether the repair keeps the meaning."""
    suggest: str | None = None
    help: str | None = None
    severity: Severity | None = None
    value: str | None = None
    once: bool = False
    entry: int | None = None
    """Its entry's number. None for a syntax fault, which is found before the entries are known."""

    @property
    def edit(self) -> Edit | None:
        if not isinstance(self.repair, str):
            return self.repair
        start, end = self.span or (0, 0)
        return Edit(start, end, self.repair)

    @property
    def fix(self) -> Fix | None:
        if self.repair is None:
            return None
        return Fix.SAFE if self.is_safe else Fix.UNSAFE


class Refused(Exception):
    """The file cannot be read as a sitemap at all; one fault says why."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


_WRITE_IT = "mend whatever should write the sitemap here, and have it write the file again"
SPLIT_IT = "split it, and list the parts in a sitemap index"

FILE_EMPTY = fatal(
    "file-empty",
    """The file has no content.

    The generator usually failed after it had opened the file.

    Search Console: "Empty sitemap", "Sitemap could not be read"
    """,
    remedy=_WRITE_IT,
)

FILE_BINARY = fatal(
    "file-binary",
    """The file is binary.

    A sitemap is text. The only compression that the protocol allows is gzip.

    Search Console: "Unsupported format"
    """,
)

FILE_HTML = fatal(
    "file-html",
    """The file is an HTML page.

    An error page, a login page or an app's catch-all route has answered in the sitemap's place.

    Search Console: "Unsupported format", "Sitemap could not be read",
    "Sitemap is HTML", "Your Sitemap appears to be an HTML page"

    Bad:  <html><body>Not found</body></html>
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

FILE_NOT_SITEMAP = fatal(
    "file-not-sitemap",
    """The file is neither XML nor a list of URLs.

    It is often an error message, JSON, or XML that has been escaped as a whole. A template, source
    code, a document that quotes a sitemap and a CSV table are none either, and `--fix` never
    writes them.

    Search Console: "Unsupported format"

    Bad:  {"error": "not found"}
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
    remedy=_WRITE_IT,
)

GZIP_CORRUPT = fatal(
    "gzip-corrupt",
    """The gzip stream cannot be unpacked.

    It was cut short, had text appended, or passed through a tool that rewrote its line ends.

    Search Console: "Compression error"
    """,
)

GZIP_TWICE = breaking(
    "gzip-twice",
    """The file is compressed twice.

    A crawler unpacks it once and finds binary data.

    Search Console: "Compression error", "Unsupported format"
    """,
)

ENCODING_NOT_UTF8 = breaking(
    "encoding-not-utf8",
    """The file, or a part of it, is not UTF-8.

    Search engines may refuse the file or garble its URLs, since the protocol allows no other
    encoding.

    Stray bytes usually come from a database connection that is set to Latin-1. We never guess what
    they were meant to be.

    Search Console: "Parsing error"
    """,
)

ENCODING_LABEL = breaking(
    "encoding-label",
    """The XML declaration names an encoding other than UTF-8, though the bytes are UTF-8.

    A parser believes the label, and then garbles the text or gives up.

    Search Console: "Unsupported format"

    Bad:  <?xml version="1.0" encoding="utf-16"?>
    Good: <?xml version="1.0" encoding="UTF-8"?>
    """,
)

ROBOTS_SITEMAP_MISSPELT = local(
    "robots-sitemap-misspelt",
    """A line in robots.txt is nearly `Sitemap:`.

    Google forgives `Site-map` and `Sitemaps`; other crawlers need not. A missing colon is an
    error. Letter case is free.

    Bad:  Site-map: https://acme.net/sitemap.xml
    Good: sitemap: https://acme.net/sitemap.xml
    """,
    Severity.WARNING,
)

FILE_TOO_LARGE = fatal(
    "file-too-large",
    """The file is larger than the profile allows: by default, 52,428,800 bytes.

    The size counts before compression, so gzip does not help. Google reads only the first 512,000
    bytes of a robots.txt.

    Search Console: "Sitemap file size error"
    """,
)

LIMIT_EXCEEDED = fatal(
    "limit-exceeded",
    """The file, or a value in it, is past one of sitemaplint's own limits and was not checked.

    These lie far above what any search engine accepts. The page on performance lists them.
    """,
)


ROOT_UNKNOWN = fatal(
    "root-unknown",
    """The root is not `<urlset>`, `<sitemapindex>`, `<rss>` or `<feed>`.

    Names in XML are case-sensitive.

    Search Console: "Unsupported format"

    Bad:  <UrlSet xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</UrlSet>
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

NAMESPACE_MISSING = breaking(
    "namespace-missing",
    """The root has no namespace, or a prefix is used without being declared.

    Search engines recognise a sitemap, and its image, video and news parts, by their namespaces.

    Search Console: "Incorrect namespace", "Parsing error"

    Bad:  <urlset>...</urlset>
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

NAMESPACE_WRONG = breaking(
    "namespace-wrong",
    """The sitemap, image, video, news or XHTML namespace is misspelt.

    Search engines recognise a sitemap and its parts by this exact name. It is never fetched, and
    keeps its `http` even when the site moves to `https`.

    Search Console: "Incorrect namespace", "Unsupported format"

    Bad:  <urlset xmlns="https://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

LOC_MISSING = local(
    "loc-missing",
    """An entry has no `<loc>`, or an empty one.

    Search Console: "Missing XML tag", "Invalid URL"

    Bad:  <url><lastmod>2025-03-09</lastmod></url>
    Good: <url><loc>https://acme.net/</loc><lastmod>2025-03-09</lastmod></url>
    """,
)

ELEMENT_MISSING = local(
    "element-missing",
    """An image, video or news element lacks a child that Google requires.

    Google then ignores that image, video or news story.

    An image needs `loc`. A video needs `thumbnail_loc`, `title`, `description`, and `content_loc`
    or `player_loc`. News needs `publication` (with `name` and `language`), `publication_date` and
    `title`.

    Search Console: "Missing XML tag", "Missing <publication> tag", "Missing thumbnail URL",
    "Missing video title"

    Bad:  <image:image></image:image>
    Good: <image:image><image:loc>https://acme.net/pot.jpg</image:loc></image:image>
    """,
)

ELEMENT_EMPTY = local(
    "element-empty",
    """An element that needs a value has none.

    For an optional element of an extension this is only a note.

    Search Console: "Invalid date", "Invalid tag value", "Missing XML tag"

    Bad:  <lastmod></lastmod>
    Good: <lastmod>2025-03-09</lastmod>
    """,
)

ELEMENT_UNKNOWN = local(
    "element-unknown",
    """An element is misspelt or stands where the schema has no place for it.

    Elements of your own belong in a namespace of your own.

    Search Console: "Invalid XML tag"

    Bad:  <lastmodified>2025-03-09</lastmodified>
    Good: <lastmod>2025-03-09</lastmod>
    """,
)

ELEMENT_REPEATED = local(
    "element-repeated",
    """An element stands more often than it may.

    Search Console: "Invalid XML: too many tags"

    Bad:  <url><loc>https://acme.net/a</loc><loc>https://acme.net/b</loc></url>
    Good: <url><loc>https://acme.net/a</loc></url><url><loc>https://acme.net/b</loc></url>
    """,
)

ATTRIBUTE_MISSING = local(
    "attribute-missing",
    """An element lacks an attribute that it needs.

    Search Console: "Missing XML attribute"

    Bad:  <xhtml:link hreflang="en" href="https://acme.net/"/>
    Good: <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
    """,
)

ATTRIBUTE_UNKNOWN = local(
    "attribute-unknown",
    """An element has an attribute that the schema does not know.

    Whatever it was meant to say is lost on crawlers.

    Bad:  <url priority="0.8"><loc>https://acme.net/</loc></url>
    Good: <url><loc>https://acme.net/</loc><priority>0.8</priority></url>
    """,
    Severity.WARNING,
)

EXTENSION_UNKNOWN = local(
    "extension-unknown",
    """The file uses an extension that we have no schema for, so that part was not checked.

    The protocol allows any. Pass its XSD with `--schema` to have it checked.

    Bad:  <shop:sku xmlns:shop="https://acme.net/ns">41</shop:sku>
    Good: <lastmod>2025-03-09</lastmod>
    """,
    Severity.NOTE,
    reports_unchecked=True,
)

SCHEMA_ORDER = local(
    "schema-order",
    """Elements are not in the order that the XSD lays down.

    Search engines do not mind, and Google's own examples are out of order. Only a validator that
    applies the XSD does. The first place in a file is reported.

    Bad:  <priority>0.8</priority><lastmod>2025-03-09</lastmod>
    Good: <lastmod>2025-03-09</lastmod><priority>0.8</priority>
    """,
    Severity.NOTE,
)

SCHEMA_CUSTOM = local(
    "schema-custom",
    """A schema given with `--schema` rejects the file.

    A schema applies to the root if it declares it, and otherwise to each element that it declares.
    """,
)


_markup = partial(breaking, suggests_markup=True)
_fatal_markup = partial(fatal, suggests_markup=True)

XML_LEADING_TEXT = _markup(
    "xml-leading-text",
    """Something stands before the XML declaration or the root.

    Strict readers stop at once, and see none of the file. Google overlooks white space, but nothing
    else. Have whatever writes the file start with the declaration.

    A blank line in a template or after `?>` in a PHP file, or a warning printed into the response,
    is the usual cause.

    Search Console: "Leading whitespace", "Parsing error"

    Bad:  Notice: Undefined index<?xml version="1.0" encoding="UTF-8"?>
    Good: <?xml version="1.0" encoding="UTF-8"?>
    """,
    is_overlooked_if_safe=True,
    topic=Topic.LEADING_TEXT,
)

XML_DECLARATION = _markup(
    "xml-declaration",
    """The XML declaration is escaped, malformed or repeated.

    It may be left out, but if it is there it must be exact and stand once.

    Search Console: "Parsing error", "Unsupported format"

    Bad:  &lt;?xml version="1.0" encoding="UTF-8"?>
    Good: <?xml version="1.0" encoding="UTF-8"?>
    """,
)

XML_DOCTYPE = _fatal_markup(
    "xml-doctype",
    """The file has a DOCTYPE.

    A sitemap has no use for one, so remove it.

    Entities in a DTD can read local files or fill the memory, so we refuse to read such a file,
    whatever a search engine would do.

    Bad:  <?xml version="1.0" encoding="UTF-8"?><!DOCTYPE urlset>
    Good: <?xml version="1.0" encoding="UTF-8"?>
    """,
)

XML_QUOTES = _markup(
    "xml-quotes",
    """An attribute value has curly, escaped or missing quotes.

    Blogs and word processors curl the quotes in the examples that people paste.

    Search Console: "Unsupported format", "Parsing error"

    Bad:  <?xml version=”1.0″ encoding=”UTF-8″?>
    Good: <?xml version="1.0" encoding="UTF-8"?>
    """,
)

XML_ATTRIBUTE = _markup(
    "xml-attribute",
    """An attribute is repeated, has no value, or is not set off by a space.

    Search Console: "Parsing error"

    Bad:  <xhtml:link rel="alternate"hreflang="en" href="https://acme.net/"/>
    Good: <xhtml:link rel="alternate" hreflang="en" href="https://acme.net/"/>
    """,
)

XML_AMPERSAND = _markup(
    "xml-ampersand",
    """An `&` is not escaped.

    In XML it starts an entity, so a parser stops here and the rest of the file is lost.

    Search Console: "Parsing error"

    Bad:  <loc>https://acme.net/tea?size=l&colour=red</loc>
    Good: <loc>https://acme.net/tea?size=l&amp;colour=red</loc>
    """,
)

XML_LESS_THAN = _markup(
    "xml-less-than",
    """A `<` that starts no tag is not escaped.

    Search Console: "Parsing error"

    Bad:  <video:title>Pots < 1 litre</video:title>
    Good: <video:title>Pots &lt; 1 litre</video:title>
    """,
)

XML_ENTITY = _markup(
    "xml-entity",
    """An entity is HTML's, not XML's.

    XML knows only `&amp;`, `&lt;`, `&gt;`, `&quot;` and `&apos;`. Write any other character as
    itself or by its number.

    Search Console: "Parsing error"

    Bad:  <video:title>Caf&eacute;</video:title>
    Good: <video:title>Café</video:title>
    """,
)

XML_CHARACTER = _markup(
    "xml-character",
    """A control character, or a reference to one, is in the file.

    XML forbids them even in CDATA. They usually arrive in text pasted from a word processor.

    Search Console: "Parsing error"

    Bad:  <video:title>Green&#11;tea</video:title>
    Good: <video:title>Green tea</video:title>
    """,
)

XML_TAG = _markup(
    "xml-tag",
    """A tag is not closed, is closed under another name, or was never opened.

    Search Console: "Parsing error"

    Bad:  <lastmod>2025-03-09</lastMod>
    Good: <lastmod>2025-03-09</lastmod>
    """,
)

XML_STRAY_TEXT = _markup(
    "xml-stray-text",
    """Text stands between elements.

    It is often the comma of a joined array, an error message, or no-break spaces used as indent.

    Bad:  <url><loc>https://acme.net/</loc></url>,
    Good: <url><loc>https://acme.net/</loc></url>
    """,
)

XML_TRAILING_TEXT = _markup(
    "xml-trailing-text",
    """Text, entries or a second document follow the root's end tag.

    A cache plug-in appended something, or a shorter file was written over a longer one.

    Search Console: "Parsing error"

    Bad:  <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>Served in 0.2 s
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

XML_TRUNCATED = _fatal_markup(
    "xml-truncated",
    """The file ends before its root element does.

    The writer ran out of time or memory, or its stream was not flushed. There is no fix, since
    closing the tag would hide that entries are lost.

    Search Console: "Parsing error"

    Bad:  <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...
    Good: <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">...</urlset>
    """,
)

XML_SYNTAX = _fatal_markup(
    "xml-syntax",
    """The XML is not well-formed in some other way.

    Search Console: "Parsing error"

    Bad:  <!-- pages -- all of them -->
    Good: <!-- pages, all of them -->
    """,
)
