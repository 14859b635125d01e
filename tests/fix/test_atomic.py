"""A repair never replaces a read-only file, or what another program has just written."""

import os
from pathlib import Path

import pytest
from support import entry, invoke, urlset

from sitemaplint.fix import passes

FILE = Path("sitemap.xml")
BAD = urlset(entry("/?a&b")).encode()
THEIRS = urlset(entry("/new")).encode()


def test_a_read_only_file_is_reported_and_kept():
    FILE.write_bytes(BAD)
    FILE.chmod(0o444)
    result = invoke(FILE, "--fix")
    assert (result.exit_code, os.listdir(), FILE.read_bytes()) == (2, [FILE.name], BAD)
    assert "read-only" in result.stderr
    assert "xml-ampersand" in result.stdout
    assert "&amp;" in invoke(FILE, "--diff").stdout


def in_place():
    FILE.write_bytes(THEIRS)


def by_rename():
    Path("theirs").write_bytes(THEIRS)
    os.replace("theirs", FILE)


@pytest.mark.parametrize(
    ("owner", "step", "write"),
    [
        (passes, "load", in_place),
        (passes, "load", lambda: FILE.write_bytes(b"\x1f\x8b half a gzip stream")),
        (os, "fsync", in_place),
        (os, "fsync", by_rename),
        (os, "fsync", FILE.unlink),
        (os, "replace", in_place),
    ],
)
def test_another_programs_write_is_kept(monkeypatch, owner, step, write):
    real, theirs = getattr(owner, step), {}

    def folder():
        return {path: path.read_bytes() for path in Path().iterdir()}

    def interrupted(*arguments):
        monkeypatch.setattr(owner, step, real)
        write()
        theirs.update({path: data for path, data in folder().items() if path == FILE})
        return real(*arguments)

    FILE.write_bytes(BAD)
    monkeypatch.setattr(owner, step, interrupted)
    result = invoke(FILE, "--fix")
    assert (result.exit_code, folder()) == (2, theirs)
    assert "sitemap.xml: it changed while it was being fixed" in result.stderr


def test_a_file_system_without_hard_links(monkeypatch):
    def refuse(*_):
        raise PermissionError

    FILE.write_bytes(BAD)
    monkeypatch.setattr(os, "link", refuse)
    assert invoke(FILE, "--fix").exit_code == 0
    assert b"&amp;" in FILE.read_bytes()
