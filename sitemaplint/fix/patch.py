"""Patches that `git apply` takes. difflib would take quadratic time on a large sitemap."""

import hashlib
import os
import zlib
from base64 import b85encode
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import zip_longest
from string import ascii_lowercase, ascii_uppercase

from sitemaplint.paths import is_on_disk, relative_name

_CONTEXT = 3
_LENGTHS = ascii_uppercase + ascii_lowercase  # how a line of a binary patch says 1 to 52 bytes


def patch(name: str, old: bytes, new: bytes) -> bytes:
    if is_on_disk(name):  # git patches the file itself, not a link to it
        name = relative_name(os.path.realpath(name), os.path.realpath("."))
    a, b = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    if b"\0" in old:  # as git tells a binary file, such as gzip or UTF-16
        return f"diff --git {a} {b}\n".encode() + _binary_patch(old, new)
    lines = list(_marked(list(BytesIO(old)), list(BytesIO(new))))
    return f"--- {a}\t\n+++ {b}\t\n".encode() + b"".join(_hunks(lines))


def _marked(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    """Each line behind its mark. Repairs move nothing, so the unique lines keep both in step."""
    counts, places = Counter(old + new), {line: number for number, line in enumerate(new)}
    anchors = [(n, places[it]) for n, it in enumerate(old) if counts[it] == 2 and it in places]
    old_start = new_start = 0
    for old_end, new_end in [*anchors, (len(old), len(new))]:
        if new_end < new_start:
            continue
        for before, after in zip_longest(old[old_start:old_end], new[new_start:new_end]):
            if before == after:
                yield b" " + before
            else:
                yield from (mark + it for mark, it in ((b"-", before), (b"+", after)) if it)
        old_start, new_start = old_end, new_end


def _hunks(lines: list[bytes]) -> Iterator[bytes]:
    spans: list[range] = []
    for number in (number for number, line in enumerate(lines) if not line.startswith(b" ")):
        start = max(0, number - _CONTEXT)
        if spans and start <= spans[-1].stop:
            start = spans.pop().start
        spans.append(range(start, number + _CONTEXT + 1))
    added = removed = 0
    for span in spans:
        body = lines[span.start : span.stop]
        marks = Counter(line[:1] for line in body)
        old = span.start - added + 1, len(body) - marks[b"+"]
        new = span.start - removed + 1, len(body) - marks[b"-"]
        yield b"@@ -%d,%d +%d,%d @@\n" % (*old, *new)
        for line in body:
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        added, removed = added + marks[b"+"], removed + marks[b"-"]


def _binary_patch(old: bytes, new: bytes) -> bytes:
    """A patch in the format of `git diff --binary`."""
    before, after = (
        hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()
        for data in (old, new)
    )
    packed, lines = zlib.compress(new), []
    for start in range(0, len(packed), len(_LENGTHS)):
        chunk = packed[start : start + len(_LENGTHS)]
        lines.append(_LENGTHS[len(chunk) - 1].encode() + b85encode(chunk, pad=True) + b"\n")
    head = f"index {before}..{after}\nGIT binary patch\nliteral {len(new)}\n"
    return head.encode() + b"".join(lines) + b"\n"


def _quoted(name: str) -> str:
    path = os.fsencode(name)
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\#' else f"\\{byte:03o}" for byte in path
    )
    return f'"{escaped}"' if "\\" in escaped else escaped
