"""Looking files up in a folder."""

import os
import subprocess
import sys

import pytest
from support import ROOT, needs_links, write

from sitemaplint.site.tree import Tree

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"


def test_a_path_is_tidied_and_stays_in_the_folder(tmp_path):
    write(tmp_path, {"dist/a/b.html": "", "secret.html": ""})
    tree = Tree("dist")
    for _ in range(2):  # the second time, the listings are known
        assert {tree.file(path) for path in ("a/b.html", "/a//b.html", "a/../a/./b.html")} == {
            "a/b.html"
        }
        for path in ("a", "a/", "a/b.html/", "A/b.html", "a/B.html", "../secret.html", "a/\0", ""):
            assert tree.file(path) is None


@needs_links
def test_the_walk_skips_what_is_not_deployed_and_does_not_circle(tmp_path):
    names = ("a/b.html", "c.png", "node_modules/d.html", ".git/e.html")
    write(tmp_path, {"secret.html": "", **{f"dist/{name}": "" for name in names}})
    os.symlink("..", "dist/a/up")
    os.symlink("../secret.html", "dist/out.html")
    tree = Tree("dist")
    assert sorted(tree.files()) == ["a/b.html", "c.png"]
    assert list(tree.html_files()) == ["a/b.html"]
    assert (tree.file("a/up/c.png"), tree.file("out.html")) == ("a/up/c.png", None)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are always Unicode")
def test_names_are_utf_8_whatever_the_locale(tmp_path):
    os.makedirs(b"dist/caf\xc3\xa9")
    with open(b"dist/caf\xc3\xa9/index.html", "w") as page:
        page.write("found")
    script = (
        "import sys; from sitemaplint.site.tree import Tree; tree = Tree('dist');"
        "file = tree.page('caf\\xe9/'); assert list(tree.files()) == [file];"
        "print(sys.getfilesystemencoding(), open(tree.on_disk(file)).read())"
    )
    # The C locale is on every system, and misreads these bytes as Latin-1 does.
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": str(ROOT)}
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | locale)
    assert output.split() == [b"ascii", b"found"]


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_the_form_of_an_accent_counts_except_on_macos(tmp_path, monkeypatch, platform):
    tree = Tree(str(write(tmp_path, {f"{DECOMPOSED}.html": ""})))
    monkeypatch.setattr(sys, "platform", platform)
    assert tree.page(DECOMPOSED)
    assert bool(tree.page(COMPOSED)) == (platform == "darwin")
