"""Applies a file's edits until none is left."""

import codecs
import gzip
from collections.abc import Callable

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Edit, Finding
from sitemaplint.read.load import load
from sitemaplint.read.reading import apply_edits, without_overlaps
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.read.source import Source

_MAX_PASSES = 10  # two repairs of one value take a pass each

Lint = Callable[[Source], tuple[Sitemap, list[Finding], list[Edit]]]


def repaired(
    original: Sitemap, edits: list[Edit], lint: Lint
) -> tuple[int, Sitemap, list[Finding]]:
    """Returns the number of repairs, and the file as it is after them, with its findings."""
    source, encoding, sitemap = original.source, original.encoding, original
    plain, gzip_layers = load(source)
    if _encoded(original.text, encoding, plain) != plain:
        reason = "it would change other bytes; save it as UTF-8 first"
        raise SitemaplintError(f"did not fix {source.name}: {reason}")
    count = 0
    for _ in range(_MAX_PASSES):
        edits = without_overlaps(edits)
        count += len(edits)
        text, _ = apply_edits(sitemap.text, edits)
        data = _encoded(text, encoding, plain)
        for _ in range(gzip_layers):
            data = gzip.compress(data, compresslevel=6, mtime=0)
        sitemap, findings, edits = lint(source._replace(data=data))
        if not edits:
            break
    return count, sitemap, findings


def _encoded(text: str, encoding: str, original: bytes) -> bytes:
    # Python's codec writes the byte order of the machine, not that of the file.
    if encoding == "utf-16" and original.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    # Bad bytes in UTF-8 come back as they were; what another encoding lacks becomes `&#...;`.
    is_utf8 = encoding.startswith("utf-8")
    return text.encode(encoding, "surrogateescape" if is_utf8 else "xmlcharrefreplace")
