"""A rule's docstring is true, and the rules page is made of the docstrings."""

import re
from pathlib import Path

import pytest
from support import CORE, DECLARATION, ROOT, SITE, entry, findings, urlset, write

from sitemaplint.formats.manual import Manual
from sitemaplint.settings.registry import all_rules

RULES = all_rules()
EXAMPLES = [
    (name, *example)
    for name, rule in RULES.items()
    if not rule.is_site_rule
    for example in Manual(rule).examples
]
NEIGHBOURS = {
    "video": "<video:thumbnail_loc>https://acme.net/t.jpg</video:thumbnail_loc>"
    "<video:content_loc>https://acme.net/v.mp4</video:content_loc>"
    "<video:title>Tea</video:title><video:description>On tea</video:description>",
    "news": "<news:publication><news:name>Times</news:name><news:language>en</news:language>"
    "</news:publication><news:publication_date>2027-01-02</news:publication_date>"
    "<news:title>Tea</news:title>",
}


def document(example):
    """The example with what must stand around it, going by its first tag."""
    first = re.match(r"<([\w:]+|!--)", example)
    tag = first[1] if first else ""
    if "?xml" in example:
        return urlset(entry("/")).replace(DECLARATION, example)
    if tag.lower() in ("", "urlset", "html"):
        return example.replace("...", entry("/"))
    if tag == "sitemap":
        return f"<sitemapindex {CORE}>{example}</sitemapindex>"
    if tag == "url":
        return urlset(example)
    if tag == "loc":
        return urlset(f"<url>{example}</url>")
    if (prefix := tag.partition(":")[0]) in NEIGHBOURS:
        children, replaced = re.subn(f"<{tag}>.*</{tag}>", example, NEIGHBOURS[prefix])
        example = f"<{prefix}:{prefix}>{children}{'' if replaced else example}</{prefix}:{prefix}>"
    return urlset(entry("/", example))


def found_in(example):
    if re.match(r"(?i)site-?map|user-agent", example):
        site = {"sitemap.xml": urlset(entry("/")), "index.html": "<html>", "robots.txt": example}
        return findings(write(Path("public"), site), base_url=SITE)
    served = re.search(r"served from (\S+)", example)
    return findings(document(example), **({"base_url": served[1]} if served else {}))


@pytest.mark.parametrize(("name", "label", "example"), EXAMPLES)
def test_an_example_is_true(name, label, example):
    found = found_in(example)
    assert (name in {f.rule for f in found}) == (label == "Bad")
    assert {f.rule for f in found if f.severity == "error"} <= {name}


def test_a_rule_is_named_as_its_function():
    checks = {name: rule.check for name, rule in RULES.items() if not rule.doc}
    assert list(checks) == [check.__name__.replace("_", "-") for check in checks.values()]


PAGE = """\
# Rules

<!-- Generated from the rules' docstrings by tests/test_rule_examples.py; run `pytest --update`. -->

An **error** means that the protocol forbids it, a search engine drops the file or the entry, or the
URL cannot work. A **warning** is accepted but probably a mistake. A **note** is advice, or
something that could not be checked. The `loc-` rules on a URL's spelling also cover image, video
and hreflang addresses.

`sitemaplint --explain NAME` prints an entry of this page, and also takes a Search Console message.

| Rule | Severity | Fault |
|---|---|---|
"""


def test_the_page_is_current(expect_file):
    rules = sorted(RULES.items())
    rows = [f"| [{n}](#{n}) | {r.severity} | {Manual(r).summary} |\n" for n, r in rules]
    sections = [f"\n## {name}\n\n{Manual(rule).as_markdown()}\n" for name, rule in rules]
    expect_file(ROOT / "docs/rules.md", "".join([PAGE, *rows, *sections]))
