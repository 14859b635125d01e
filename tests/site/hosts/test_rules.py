"""Finding the rules that match: quickly, without missing one, and without hanging."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemaplint.model.findings import Place
from sitemaplint.site.hosts import patterns
from sitemaplint.site.hosts.request import HostRequest
from sitemaplint.site.hosts.rules import HostRule, RuleList

SLOW = "/a/((?:a|aa)+)+b"


@pytest.fixture
def runs(monkeypatch):
    """The patterns that were asked for a match, one entry for each time."""
    calls, match = [], patterns.Pattern.match
    monkeypatch.setattr(
        patterns.Pattern, "match", lambda self, text: calls.append(self) or match(self, text)
    )
    return calls


def regex_site(deploy, *expressions):
    rules = [{"regex": expression, "destination": "/to"} for expression in expressions]
    return deploy({"firebase.json": {"hosting": {"public": "dist", "redirects": rules}}})


@pytest.mark.parametrize(
    "source", ["/old/{}-x", "/old/{}-x/(.*)?", "/:lang/{}-x", "/old/{}-x(/?)", "/(.*)d(.){}-x"]
)
def test_a_request_meets_few_of_many_rules(deploy, runs, source):
    rules = [
        {"source": source.format(number), "destination": f"/{number}"} for number in range(2000)
    ]
    site = deploy({"vercel.json": {"redirects": rules}})
    assert [site("/old/1234-x"), site("/old/none")] == ["308 /1234", "404"]
    assert len(runs) <= 4


def test_rules_in_any_script_are_screened_too(deploy, runs):
    rules = "".join(f"/Τσάι-{number} /{number}\n" for number in range(2000))
    assert deploy({"dist/_redirects": rules}, host="netlify")("/Τσάι-1999") == "301 /1999"
    assert len(runs) <= 4


PIECES = [
    "/",
    "/",
    "a",
    "B",
    "ab",
    "\\.",
    ".",
    "[a/]",
    "?",
    "*",
    "{2}",
    "|",
    "(",
    "(?:",
    "(?!",
    ")",
    "\\w",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.booleans())
def test_the_screen_never_hides_a_rule_that_matches(text, ignores_case):
    pattern = f"(?i)/{text}" if ignores_case else f"/{text}"
    try:
        compiled = re.compile(pattern)
    except re.error:
        return
    rules = RuleList([HostRule(pattern=pattern, place=Place("rules"))])
    for path in (
        "/",
        "/a",
        "/aa",
        "/ab",
        "/B",
        "/b",
        "/a/",
        "/a/B",
        "/a.",
        "/aB/a",
        "//",
        "/ab/ab",
    ):
        assert bool(rules.first(HostRequest("", path, path))) == bool(compiled.fullmatch(path))


def test_a_pattern_that_times_out_is_not_run_again(deploy):
    site = regex_site(deploy, SLOW)
    assert site("/a/ab") == "301 /to"
    assert site(f"/a/{'a' * 60}bc") == site("/a/ab") == "unchecked"
    assert site.place("/a/ab") == "firebase.json:6"
    assert site("/file.html") == "file.html"


def test_a_pattern_that_is_slow_for_every_url_is_given_up(deploy, monkeypatch):
    monkeypatch.setattr(patterns, "perf_counter", itertools.count(step=0.5).__next__)
    site = regex_site(deploy, "/a")
    answers = [site("/a") for _ in range(20)]
    assert (answers[0], answers[-1]) == ("301 /to", "unchecked")


@pytest.mark.parametrize(
    "expression",
    [
        "/a/(",
        "/a/((x{1000}){1000}){1000}",
        "/a/x{999999999}",
        "/a/(?R)",
        "(?:" * 40 + "/a" + ")+" * 40,
        "(?:" * 40 + "/a" + "[])])+" * 40,
        "/a/" + "(" * 2000 + ")" * 2000,
    ],
    ids=lambda text: text[:20],
)
def test_a_pattern_that_cannot_be_run_leaves_the_url_unchecked(deploy, expression):
    site = regex_site(deploy, expression)
    assert (site("/a/b"), site.problems) == ("unchecked", {})


def test_counted_repeats_side_by_side_are_run(deploy):
    site = regex_site(deploy, r"/\d{4}/\d{2}/\d{2}/[a-f]{8}-[a-f]{4}-[a-f]{12}[^/]{0,2000}")
    assert site(f"/2020/01/02/{'a' * 8}-aaaa-{'a' * 12}") == "301 /to"
