"""Applies a file's edits until none is left, and writes the result or describes it as a patch."""

import codecs
import gzip
from collections.abc import Callable
from typing import NamedTuple

from sitemaplint.fix.atomic import Changed, write_atomically
from sitemaplint.fix.patch import patch
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Edit, Finding
from sitemaplint.model.limits import LimitExceeded
from sitemaplint.read.faults import Refused
from sitemaplint.read.load import decode, load, stored_bytes
from sitemaplint.read.reading import apply_edits, without_overlaps
from sitemaplint.read.sitemap import Sitemap
from sitemaplint.read.source import Source

_MAX_PASSES = 10  # two repairs of one value take a pass each

Lint = Callable[[Source], tuple[Sitemap, list[Finding], list[Edit]]]


class Fixed(NamedTuple):
    repairs: int
    outcome: tuple[Sitemap, list[Finding]] | None = None
    """The file as it now stands, if it was written."""
    patch: bytes = b""


def fix(original: Sitemap, edits: list[Edit], lint: Lint, *, write: bool) -> Fixed:
    """Raises `SitemaplintError` if the file has to be left as it is."""
    try:
        return _fix(original, edits, lint, write)
    except (Changed, Refused, LimitExceeded):  # it could be loaded a moment ago
        raise SitemaplintError(f"{original.source.name} changed while it was being fixed") from None


def _fix(original: Sitemap, edits: list[Edit], lint: Lint, write: bool) -> Fixed:
    source, encoding, sitemap = original.source, original.encoding, original
    stored = stored_bytes(source)
    plain, gzip_layers = load(source._replace(data=stored))
    if _encoded(original.text, encoding, plain) != plain:
        if decode(plain)[0] != original.text:
            raise Changed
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
    if not write:
        return Fixed(repairs=count, patch=patch(source.name, stored, data))
    write_atomically(source.path or "", data, expected=stored)
    return Fixed(repairs=count, outcome=(sitemap, findings))


def _encoded(text: str, encoding: str, original: bytes) -> bytes:
    # Python's codec writes the byte order of the machine, not that of the file.
    if encoding == "utf-16" and original.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    # Bad bytes in UTF-8 come back as they were; what another encoding lacks becomes `&#...;`.
    is_utf8 = encoding.startswith("utf-8")
    return text.encode(encoding, "surrogateescape" if is_utf8 else "xmlcharrefreplace")
