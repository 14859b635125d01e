"""A third party's rule that fails is named, and costs no other finding."""

import sys

import pytest
from support import NOW, entry, urlset

from sitemaplint import Fix, Hit, Severity, SitemaplintError, file_hit, rule
from sitemaplint.engine import lint
from sitemaplint.engine.lint import lint_file
from sitemaplint.model.findings import Edit
from sitemaplint.read.source import Source
from sitemaplint.settings.options import resolve

SOURCE = Source("sitemap.xml", data=urlset(entry("/a#top")).encode())
SOUND = Hit("loc", 0, "URL is odd")
WRONG = {
    "field": [None, ["loc"], "lastmod", "#markup"],
    "row": ["0", 0.0, -1, 1],
    "message": [None, b"odd", ""],
    "start": [None, "1", -1, 99],
    "end": ["1", -1, 99],
    "suggest": [1],
    "fix": ["safe", True],
    "help": [["a"]],
    "severity": ["fatal", 1],
    "value": [1],
    "edit": [(0, 1, ""), Edit(0, 10**6, ""), Edit(2, 1, ""), Edit("0", 1, ""), Edit(0, 1, None)],
    "once": ["yes"],
}
BAD_HITS = [SOUND._replace(**{name: value}) for name in WRONG for value in WRONG[name]]
BAD_HITS += [None, "odd", tuple(SOUND), SOUND._replace(suggest="\ud800", fix=Fix.SAFE)]


def lint_with(check, monkeypatch):
    acme, settings = rule("acme-odd", Severity.WARNING)(check), resolve({"now": NOW})
    rules = {acme.name: acme, **lint.first_rules()}
    monkeypatch.setattr(lint, "first_rules", lambda: rules)
    return lint_file(SOURCE, settings)


def refuse(_):
    raise SitemaplintError("no")


@pytest.mark.parametrize(
    "check",
    [lambda _: 1 / 0, lambda _: 1, lambda _: sys.exit(0), refuse]
    + [lambda _, hit=hit: [SOUND, hit] for hit in BAD_HITS],
)
def test_a_failure_names_the_rule(check, monkeypatch):
    linted = lint_with(check, monkeypatch)
    assert ['rule "acme-odd"' in failure for failure in linted.failures] == [True]
    assert [finding.rule for finding in linted.findings] == ["loc-fragment"]


def test_sound_hits_of_each_kind_are_placed(monkeypatch):
    linted = lint_with(lambda it: [SOUND, file_hit("odd"), it.entry_hit(0, "odd")], monkeypatch)
    places = [(f.line, f.column) for f in linted.findings if f.rule == "acme-odd"]
    assert (places, linted.failures) == ([(1, 1), (3, 1), (3, 11)], [])


def test_a_fix_may_hold_an_invisible_letter_of_persian(monkeypatch):
    hit = SOUND._replace(suggest="https://acme.net/a\u200cb", fix=Fix.SAFE)
    assert lint_with(lambda _: [hit], monkeypatch).failures == []
