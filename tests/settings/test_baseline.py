"""`--write-baseline` and `--baseline`."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from reports import CLEAN, DAILY, FAULTY, as_json, examples, put, refusal, rules
from server import answer
from support import ROOT, entry, index, invoke, needs_links, urlset

from sitemaplint import Finding, Severity, __version__
from sitemaplint.settings.baseline import Baseline

OLD = [entry("/b", DAILY), entry("/a", DAILY), entry("/c#x"), entry("/d"), entry("/d/"), "<url/>"]


def record(*targets):
    assert invoke(*targets, "--write-baseline=known.json").exit_code == 0
    return Path("known.json").read_text()


def hidden_and_stale(*arguments):
    summary = as_json("--baseline=known.json", *arguments)["summary"]
    return summary["hidden_by_baseline"], summary["stale_in_baseline"]


def test_the_documented_commands_write_the_documented_file():
    put({"dist/sitemap.xml": FAULTY, "dist/about/index.html": "<p>Tea"})
    for line in examples("configuration.md", "sh")[0].splitlines():
        assert invoke(*shlex.split(line)[1:]).exit_code == 0
    documented = json.loads(examples("configuration.md", "json")[0]) | {"release": __version__}
    assert Path("sitemap-baseline.json").read_text() == json.dumps(documented, indent=2) + "\n"


def test_it_survives_a_reordered_and_reformatted_sitemap():
    put({"s.xml": urlset(*OLD)})
    first = record("s.xml")
    put({"s.xml": urlset(entry("/new"), *reversed(OLD)).replace("\n", "").replace("Daily", "x")})
    assert rules("s.xml", "--baseline=known.json") == []
    assert hidden_and_stale("s.xml") == (5, 0)
    assert record("s.xml") == first


def test_a_new_url_rule_or_site_is_reported():
    put({"s.xml": urlset(entry("/a", DAILY))})
    record("s.xml")
    put({"other/t.xml": urlset(entry("/a", DAILY))})
    put({"s.xml": urlset(entry("/a", DAILY + "<priority>2</priority>"), entry("/b", DAILY))})
    found = as_json("s.xml", "other/t.xml", "--baseline=known.json")["findings"]
    assert [(f["path"], f["rule"], f["line"]) for f in found] == [
        ("s.xml", "priority-value", 3),
        ("s.xml", "changefreq-value", 4),
        ("other/t.xml", "changefreq-value", 3),
    ]


def test_the_summary_counts_hidden_and_stale():
    put({"s.xml": urlset(*OLD[:3])})
    record("s.xml")
    put({"s.xml": urlset(OLD[0])})
    assert invoke("s.xml", "--baseline=known.json").stdout == (
        "Passed: 1 file, 1 URL, no new findings "
        "(1 finding hidden by the baseline; 2 baseline entries stale).\n"
    )


def test_what_a_run_left_out_is_not_stale_but_a_deleted_file_is():
    put({"dist/sitemap.xml": urlset(entry("/"), entry("/a", DAILY)), "dist/index.html": "<p>Tea"})
    put({"other.xml": FAULTY})
    assert "page-missing" in record("dist", "other.xml")
    assert hidden_and_stale("dist/sitemap.xml") == (1, 0)
    assert hidden_and_stale("dist", "--ignore=changefreq") == (1, 0)
    os.remove("other.xml")
    assert hidden_and_stale("dist") == (2, 1)


@needs_links
def test_it_works_however_the_paths_are_spelt():
    put({"site/dist/s.xml": FAULTY})
    os.symlink("site", "link")
    os.chdir("site")
    record("./dist/s.xml")
    assert hidden_and_stale(Path("dist/s.xml").absolute()) == (1, 0)
    assert hidden_and_stale("../link/dist/s.xml") == (1, 0)
    os.chdir("dist")
    assert rules("s.xml", "--baseline=../known.json") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "damaged"),
        ("{}", "damaged"),
        ("[]", "damaged"),
        ('{"name": "tea", "version": "1.0.0"}', "is no baseline"),
        (b"\xff\x00\xfe", "damaged"),
        ('{"version": 1, "findings": {"s.xml": {"rule": "url"}}}', "damaged"),
        ('{"version": 1, "findings": {"s.xml": {"rule": [1]}}}', "damaged"),
        ('{"version": 2, "findings": {"s.xml": {"rule": [{"count": 1}]}}}', "damaged"),
        ('{"version": 2, "findings": []}', "damaged"),
        ('{"version": 1, "findings": {\n<<<<<<< HEAD\n}}', "damaged"),
        ('{"version": 3, "findings": {}}', "needs a newer sitemaplint"),
    ],
)
def test_a_bad_baseline_is_never_taken_for_an_empty_one(content, message):
    put({"s.xml": CLEAN, "known.json": content})
    assert message in refusal("s.xml", "--baseline=known.json")


def test_an_incomplete_run_or_a_full_disk_leaves_the_old_one(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    put({"s.xml": FAULTY, "t.xml": CLEAN})
    first = record("s.xml")
    assert "did not write" in refusal("t.xml", "gone.xml", "--write-baseline=known.json")
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in refusal("t.xml", "--write-baseline=known.json")
    assert Path("known.json").read_text() == first
    assert sorted(os.listdir()) == ["known.json", "s.xml", "t.xml"]


@pytest.mark.parametrize("loc", ["", "undefined"])
def test_a_finding_with_no_url_is_hidden_only_as_often_as_recorded(loc):
    put({"s.xml": urlset(entry("/a"), entry(loc), entry(loc))})
    record("s.xml")
    assert rules("s.xml", "--baseline=known.json") == []
    put({"s.xml": urlset(*[entry(loc)] * 100, entry("/a"))})
    assert len(rules("s.xml", "--baseline=known.json")) == 98


def finding(rule, url=None, message="is wrong", severity="warning"):
    return Finding(rule=rule, severity=Severity(severity), message=message, path="", url=url)


def opened(path="known.json", targets=(), scrub=lambda text, _: text, **keywords):
    return Baseline(path, targets, scrub, **keywords)


def recorded(files, targets=(), **keywords):
    baseline = opened(is_recording=True, **keywords)
    for path, findings in files.items():
        baseline.new_findings(path, findings)
    put({"known.json": baseline.text()})
    return opened(targets=targets, **keywords)


@pytest.mark.parametrize(
    ("message", "severity", "is_hidden"),
    [
        ("30 are gone", "warning", True),
        ("30 are gone", "note", True),
        ("30 are gone", "error", False),
        ("99 are gone", "warning", False),
    ],
)
def test_a_finding_with_no_url_is_hidden_only_as_badly_as_recorded(message, severity, is_hidden):
    baseline = recorded({"s.xml": [finding("lost", message="30 are gone")]})
    new = baseline.new_findings("s.xml", [finding("lost", None, message, severity)])
    assert (new == []) is is_hidden


def test_a_url_stays_known_in_another_shard():
    put({"sitemap-1.xml": urlset(entry("/a", DAILY)), "sitemap-2.xml": CLEAN.replace("/a<", "/b<")})
    record("sitemap-*.xml")
    put({"sitemap-1.xml": urlset(entry("/b")), "sitemap-2.xml": urlset(entry("/a", DAILY))})
    assert hidden_and_stale("sitemap-*.xml") == (1, 0)


@pytest.mark.parametrize(
    ("before", "now", "targets", "is_hidden"),
    [
        ("a/2026/1.xml", "a/2027/1.xml", ["a"], True),
        ("a/2026/1.xml", "a/2027/1.xml", ["a/sitemap.xml"], True),
        ("a/sitemap.xml", "b/sitemap.xml", ["a", "b"], False),
        ("a/sitemap.xml", "b/sitemap.xml", ["b"], False),
        ("a/sitemap.xml", "a/blog/sitemap.xml", ["a", "a/blog"], False),
        ("https://a.net/1.xml", "https://a.net/new/2.xml", ["https://a.net"], True),
        ("https://a.net/1.xml", "https://b.net/1.xml", ["https://a.net", "https://b.net"], False),
    ],
)
def test_one_sites_entries_do_not_hide_anothers(before, now, targets, is_hidden):
    put({"a/blog/index.html": "", "b/index.html": ""})
    found = [finding("loc-not-absolute", "/about")]
    assert (recorded({before: found}, targets).new_findings(now, found) == []) is is_hidden


def test_no_secret_is_recorded_and_its_finding_is_still_known():
    found = [finding("a", "https://ann:pw@a.net/?T0KEN"), finding("b", message="leads to T0KEN")]
    baseline = recorded({"s.xml": found}, scrub=lambda text, _: text.replace("T0KEN", "***"))
    assert [word for word in ("T0KEN", "pw@") if word in Path("known.json").read_text()] == []
    assert baseline.new_findings("s.xml", found) == []


@pytest.mark.parametrize(
    ("rule", "url", "file", "now", "is_hidden"),
    [
        ("loc-empty", "", "1.xml", finding("loc-empty"), True),
        ("loc-empty", "", "2.xml", finding("loc-empty"), False),
        ("loc-placeholder", "undefined", "1.xml", finding("loc-placeholder", "undefined"), True),
        ("xml-entity", "", "1.xml", finding("xml-entity", "https://a.net/"), False),
        ("index-child-unchecked", "", "1.xml", finding("index-child-unchecked", "/a"), True),
        ("page-unlisted", "", "2.xml", finding("page-unlisted", "https://a.net/"), True),
        ("page-unlisted", "", "b/1.xml", finding("page-unlisted", "https://a.net/"), False),
        ("previous-urls-lost", "", "1.xml", finding("previous-url-dead", "https://a.net/"), True),
        ("page-unchecked", "https://a.net/a", "1.xml", finding("page-unchecked", "/b"), True),
        ("page-redirect", "/a", "1.xml", finding("page-redirect-broken", "/a"), True),
        ("page-redirect", "/a", "1.xml", finding("page-redirect-broken", "/b"), False),
        ("loc-out-of-scope", "https://a.net/a", "1.xml", finding("address-foreign"), True),
        ("page-missing", "https://a.net/a", "1.xml", finding("page-missing", "/b"), False),
        (
            "loc-duplicate",
            "https://a.net/%7E",
            "1.xml",
            finding("loc-duplicate", "https://a.net/%7e/"),
            True,
        ),
    ],
)
def test_format_1_hides_what_it_hid(rule, url, file, now, is_hidden):
    put({"known.json": json.dumps({"version": 1, "findings": {"1.xml": {rule: [url]}}})})
    baseline = opened()
    assert baseline.new_findings(file, [now, now]) == ([] if is_hidden else [now, now])
    assert baseline.stale(frozenset([rule])) == (not is_hidden)


@pytest.mark.parametrize(
    ("message", "severity", "is_hidden"),
    [
        ("1,200 URLs were lost (404)", "warning", True),
        ("1,200 are gone", "error", True),
        ("1,300 are gone", "warning", False),
    ],
)
def test_another_release_may_word_and_grade_a_finding_differently(message, severity, is_hidden):
    known = {"lost": [{"message": "1,200 are gone", "severity": "warning", "count": 1}]}
    put({"known.json": json.dumps({"version": 2, "findings": {"s.xml": known}})})
    now = finding("lost", None, message, severity)
    assert len(opened().new_findings("s.xml", [now, now])) == 2 - is_hidden


@pytest.mark.parametrize(
    ("rule", "stored", "url"),
    [
        ("address-mismatch", {"message": "is wrong", "severity": "warning", "count": 1}, None),
        ("address-mismatch", "https://a.net/tea", None),
        ("page-unlisted", "https://a.net/tea.html", "https://a.net/tea"),
    ],
)
def test_another_release_may_place_a_fault_of_the_site_differently(rule, stored, url):
    put({"known.json": json.dumps({"version": 2, "findings": {"robots.txt": {rule: [stored]}}})})
    assert opened().new_findings("s.xml", [finding(rule, url)]) == []


def test_a_run_whose_pages_were_refused_writes_no_baseline(site):
    target = site.publish({f"/{number}": answer(403) for number in range(4)})
    assert "did not write" in refusal(target, "--check-urls", "--write-baseline=known.json")
    assert not Path("known.json").exists()


def test_a_baseline_written_by_release_0_2_0_hides_the_same_faults():
    shutil.copytree(ROOT / "fixtures/stored/release-0.2.0", ".", dirs_exist_ok=True)
    before = as_json("dist", "lists.xml")["findings"]
    after = as_json("dist", "lists.xml", "--baseline=baseline.json")["findings"]
    assert {"loc-placeholder", "page-noindex", "sitemap-lists-sitemaps"} < {
        f["rule"] for f in before
    }
    assert [finding for finding in after if finding["severity"] != "note"] == []


def test_what_was_not_checked_is_not_recorded():
    put({"s.xml": index("/elsewhere.xml")})
    assert "index-child-unchecked" not in record("s.xml")
    assert rules("s.xml", "--baseline=known.json") == ["index-child-unchecked"]


@pytest.mark.parametrize(("version", "is_old"), [(1, True), (2, False)])
def test_each_stored_format_is_still_read(version, is_old):
    path = ROOT / f"fixtures/stored/baseline-{version}.json"
    summary = as_json("--config", path.with_name("config-1.toml"), "--baseline", path)["summary"]
    assert (summary["hidden_by_baseline"], summary["stale_in_baseline"]) == (2, 1)
    assert opened(str(path)).is_old is is_old
