"""Rules that arrive through the entry-point group. The first is the manual's own example."""

import json
import re
from pathlib import Path

import pytest
from support import ROOT, entry, spawn, urlset, write

MANUAL = (ROOT / "docs/api.md").read_text("utf-8")
EXAMPLE = re.search(r"(?s)```python\n(.*?)```", MANUAL)[1]
TEXT = urlset(entry("/shop/tea?a&amp;b"))


def run(source, *arguments):
    files = {
        "site/acme_rules.py": source,
        "site/acme-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1\n",
        "site/acme-1.dist-info/entry_points.txt": "[sitemaplint.rules]\nacme = acme_rules\n",
        "a.xml": TEXT,
    }
    write(Path(), files)
    return spawn(*arguments, env={"PYTHONPATH": str(Path("site").resolve())})


def test_a_plug_in_reports():
    result = run(EXAMPLE, "a.xml", "--select", "acme", "--fail-on", "warning")
    assert result.returncode == 1
    assert b"a.xml:3:27: warning[acme-old-shop] URL is in the old shop" in result.stdout


def test_a_plug_in_explains():
    assert b"The shop moved" in run(EXAMPLE, "--explain", "acme-old-shop").stdout


def test_a_plug_in_fixes():
    run(EXAMPLE, "a.xml", "--fix", "--unsafe-fixes")
    assert Path("a.xml").read_text() == TEXT.replace("/shop/", "/store/")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from collections.abc", "from absent"),
        ('url.index("/shop/")', "1 / 0"),
        ('yield Hit("loc", row', 'yield Hit("loc", 99'),
        ("yield Hit(", "yield ("),
        ('"acme-old-shop"', '"loc-fragment"'),
        ("@rule", "# @rule"),
    ],
)
def test_a_broken_plug_in_is_exit_2_with_its_name(old, new):
    result = run(EXAMPLE.replace(old, new), "a.xml")
    assert result.returncode == 2
    assert b"acme_rules" in result.stderr
    assert b"Traceback" not in result.stderr


IN_THE_FIRST_SITE = '''
from sitemaplint import Hit, Severity, site_rule

@site_rule("acme-twin", Severity.ERROR)
def acme_twin(site):
    """Another site lists the same."""
    if site is not site.peers[0]:
        yield site.peers[0].files[0].hit(Hit("loc", 0, "another site lists it too"))
'''


def test_a_hit_in_the_file_of_another_site_counts_for_that_site():
    for folder in ("one", "two"):
        write(
            Path(folder), {"sitemap.xml": urlset(entry("/")), "index.html": "<title>Home</title>"}
        )
    write(Path("two"), {"sitemaplint.toml": 'fail-on = "never"\n'})
    result = run(IN_THE_FIRST_SITE, "one", "two", "--select", "acme", "--format", "json")
    sites = json.loads(result.stdout)["sites"]
    assert [(site["name"], site["exit_code"]) for site in sites] == [("one", 1), ("two", 0)]
    assert result.returncode == 1
