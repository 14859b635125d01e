"""From a source to its bytes, decompressed under a cap, and from those to its text."""

import codecs
import io
import os
from contextlib import suppress

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.limits import MAX_BYTES, MAX_GZIP_MEMBERS, LimitExceeded
from sitemaplint.read.faults import GZIP_CORRUPT, Fault, Refused
from sitemaplint.read.source import Source
from sitemaplint.read.xml.prolog import declared_encoding

GZIP_MAGIC = b"\x1f\x8b"
_MAX_LAYERS = 3

# Python has codecs by these names, but they are no character sets, and some take quadratic time.
_NOT_CHARACTER_SETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")


def stored_bytes(source: Source, limit: int = MAX_BYTES + 1) -> bytes:
    if source.data is not None or source.path is None:
        return source.data or b""
    try:
        with open(source.path, "rb") as file:
            # Asking for the limit would map that much memory afresh for every file.
            return file.read(-1 if 0 < os.fstat(file.fileno()).st_size < limit else limit)
    except OSError as error:
        raise SitemaplintError(f"cannot read {source.name}: {error.strerror}") from None


def load(source: Source) -> tuple[bytes, int]:
    """The unpacked bytes, at most one past our limit, and how many layers of gzip they had."""
    data, layers = stored_bytes(source), 0
    while len(data) <= MAX_BYTES and data.startswith(GZIP_MAGIC):
        if layers == _MAX_LAYERS:
            raise Refused(Fault(GZIP_CORRUPT, "file is compressed over and over"))
        data, layers = gunzip(data, MAX_BYTES + 1), layers + 1
    return data, layers


def gunzip(data: bytes, limit: int) -> bytes:
    """At most `limit` bytes of a gzip stream, whose members are joined."""
    import gzip
    import zlib

    if data.count(GZIP_MAGIC + b"\x08") > MAX_GZIP_MEMBERS:
        raise LimitExceeded(f"gzip stream has more than {MAX_GZIP_MEMBERS:,} members")
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit)
    except EOFError:
        problem = "is cut short"
    except (OSError, zlib.error) as error:
        problem = "is followed by other bytes" if "Not a gzipped" in str(error) else "is corrupt"
    raise Refused(Fault(GZIP_CORRUPT, f"gzip stream {problem}"))


def peek(source: Source, length: int = 2**16) -> str:
    """The start of a file, for planning a run. Empty if it cannot be read, which comes up later."""
    import zlib

    with suppress(SitemaplintError, zlib.error):
        data = stored_bytes(source, length)[:length]
        if data.startswith(GZIP_MAGIC):
            data = zlib.decompressobj(wbits=31).decompress(data, length)
        return data.decode("utf-8", "replace")
    return ""


def decode(data: bytes) -> tuple[str, str, bool]:
    """The text, its encoding, and whether it is sound UTF-8.

    The encoding is the one that the file announces, or else UTF-8 with the bad bytes kept.
    """
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    if b"\0" in data[:4] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        from json import detect_encoding  # the byte order mark, or the pattern of zeros

        encoding = detect_encoding(data)
    try:
        return data.decode(encoding), encoding, encoding.startswith("utf-8")
    except UnicodeDecodeError:
        if encoding in ("utf-16", "utf-32"):  # a byte order mark says so, but the file is damaged
            return data.decode(encoding, "replace"), encoding, False
    if (label := declared_encoding(data[:1024].decode("latin-1"))) and encoding == "utf-8":
        with suppress(LookupError, ValueError):
            if codecs.lookup(label[1]).name not in _NOT_CHARACTER_SETS:
                text = data.decode(label[1])
                if declared_encoding(text[:1024]):
                    return text, label[1], False
    fallback = encoding if encoding.startswith("utf-8") else "utf-8"
    return data.decode(fallback, "surrogateescape"), fallback, False
