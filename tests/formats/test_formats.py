"""The formats for programs and for CI systems."""

import json
import re
from gzip import compress
from pathlib import Path

import pytest
from builds import build
from by_hand import report_of
from jsonschema import Draft4Validator
from lxml import etree
from reports import CLEAN, DAILY, DOUBTFUL, FAULTY, as_json, examples, manual, put
from support import NOW, SHARED, SITE, entry, invoke, needs_shared, urlset

from sitemaplint import Finding, Report, Severity
from sitemaplint.formats import FORMATS, Style, render
from sitemaplint.settings.registry import all_rules

NOT_DONE = {
    "text": "Incomplete|Interrupted|^sitemaplint: ",
    "concise": "Incomplete|Interrupted|^sitemaplint: ",
    "csv": '\n"(Incomplete|Interrupted): ',
    "json": '"exit_code": (2|130)',
    "sarif": '"executionSuccessful": false',
    "github": "(Incomplete|Interrupted): ",
    "gitlab": '"blocker"',
    "junit": "<error ",
    "markdown": "## sitemaplint: (incomplete|interrupted)",
    "html": "<h1>(Incomplete|Interrupted)",
}


@pytest.fixture(autouse=True)
def _files(_isolated):
    put({"clean.xml": CLEAN, "sitemap.xml": FAULTY, "doubtful.xml": DOUBTFUL})


def shown(format, *arguments):
    return invoke("--format", format, *arguments).stdout


def finding(rule="loc-fragment", severity="error", message="m", path="s.xml", **more):
    return Finding(rule, Severity(severity), message, path, **more)


def rendered(format, findings):
    return render(format, report_of(*findings), Style())


@pytest.mark.parametrize("format", FORMATS)
def test_exit_codes_do_not_depend_on_the_format(format):
    names = ["clean.xml", "doubtful.xml", "sitemap.xml", "gone.xml"]
    assert [invoke(name, "--format", format).exit_code for name in names] == [0, 0, 1, 2]
    assert f"| `{format}` |" in manual("formats.md")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("cause", ["gone.xml", "--baseline=gone.json", "--config=gone.toml"])
def test_a_job_not_done_is_never_shown_as_passed(format, cause):
    assert not re.search(NOT_DONE[format], shown(format, "clean.xml", f"--report={format}=out"))
    result = invoke("clean.xml", cause, "--format", format, f"--report={format}=out")
    assert re.search(NOT_DONE[format], result.output)
    assert re.search(NOT_DONE[format], Path("out").read_text())


@pytest.mark.parametrize("format", FORMATS)
def test_nor_is_an_interrupted_one(format):
    report = Report(None, NOW)
    report.interrupted = True
    assert re.search(NOT_DONE[format], render(format, report, Style()))


def test_json_is_as_documented():
    assert as_json("sitemap.xml") == json.loads(examples("formats.md", "json")[0])


def test_json_says_what_became_of_the_last_deploys_urls():
    old = urlset(entry("/"), entry("/old/"))
    build(paths=["/"], files={"old.xml": old, "dist/_redirects": "/old/ / 301\n"})
    assert as_json("dist", "--previous=old.xml")["lost"] == [
        {"url": f"{SITE}/old/", "fate": "redirected", "final_status": 200, "final_url": f"{SITE}/"}
    ]


@needs_shared
@pytest.mark.parametrize("targets", [["clean.xml"], ["gone.xml", "*.xml"], ["-"]])
def test_sarif_fits_its_schema(targets):
    put({"empty é#1.xml": "", "cut.xml": FAULTY[:-30]})
    schema = json.loads((SHARED / "reference/sarif-schema-2.1.0.json").read_bytes())
    log = json.loads(invoke("--format=sarif", *targets, input=FAULTY).stdout)
    assert [error.message for error in Draft4Validator(schema).iter_errors(log)] == []


def test_sarif_has_what_code_scanning_needs_for_every_rule():
    (run,) = json.loads(rendered("sarif", [finding(name) for name in all_rules()]))["runs"]
    assert len(run["results"]) == len(all_rules())
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
        assert result["partialFingerprints"]["primaryLocationLineHash"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("./a b/é#1.xml", "site/a%20b/%C3%A9%231.xml"),
        ("about:d.xml", "site/about%3Ad.xml"),
        ("https://acme.net/s.xml?u=http://x", "acme.net/s.xml%3Fu%3Dhttp%3A//x"),
        ("<stdin>", "stdin"),
    ],
)
def test_sarif_uris_are_encoded_and_relative_to_the_checkout(path, uri, monkeypatch, tmp_path):
    (tmp_path / "site").mkdir()
    monkeypatch.chdir("site")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    (result,) = json.loads(rendered("sarif", [finding(path=path)]))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_sarif_over_the_limit_keeps_every_rule_and_then_the_worst():
    many = [finding("loc-http", "note")] * 3000 + [finding()] * 6000 + [finding("xml-tag")]
    (run,) = json.loads(rendered("sarif", [f._replace() for f in many]))["runs"]
    names = [result["ruleId"] for result in run["results"]]
    assert (len(names), names.count("loc-http"), names.count("xml-tag")) == (5000, 1, 1)
    assert "4,001 more" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_github_annotation_and_summary(monkeypatch):
    put({"summary.md": "earlier\n"})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    assert shown("github", "sitemap.xml").splitlines()[0] == (
        "::error file=sitemap.xml,line=3,col=52,endColumn=57,title=changefreq-value"
        "::<changefreq> must be in lower case: Daily (use: daily)"
    )
    assert Path("summary.md").read_text() == "earlier\n" + shown("markdown", "sitemap.xml")


def test_github_gives_each_fault_one_annotation_before_any_gets_a_second():
    findings = [finding(path=f"{n}.xml") for n in range(30)] * 2
    findings += [finding("xml-tag", message=f"m{n}") for n in range(30)]
    findings += [finding("loc-missing"), finding("loc-http", "note")]
    lines = rendered("github", findings).splitlines()
    titles = re.findall("title=([a-z-]+)", "\n".join(lines))
    assert titles == ["loc-fragment", "xml-tag", "loc-missing", *["xml-tag"] * 7, "loc-http"]
    assert lines[0].endswith("(60 times in 30 files)")
    assert lines[-2] == "The job summary has 22 more findings."


def test_github_names_the_place_where_it_cannot_point_at_it():
    put({"s.xml.gz": compress(FAULTY.encode())})
    assert "::error file=s.xml.gz,title=changefreq-value::s.xml.gz:3:52: " in shown(
        "github", "s.xml.gz"
    )
    remote = rendered("github", [finding(path="https://acme.net/s.xml", line=7)])
    assert remote.startswith(
        "::error title=loc-fragment::https://acme.net/s.xml:7:1: m; list a URL"
    )


def test_markdown_fits_a_job_summary_and_keeps_every_rule():
    many = [finding(message=f"m{n}", value="é" * 200) for n in range(4000)]
    text = rendered("markdown", [*many, finding("xml-tag")])
    assert len(text.encode()) < 2**20
    assert "xml-tag" in text
    assert "more rows do not fit" in text


def test_gitlab_issue():
    (issue,) = json.loads(shown("gitlab", Path("sitemap.xml").absolute()))
    assert issue.pop("fingerprint")
    assert issue == {
        "description": "<changefreq> must be in lower case: Daily (use: daily)",
        "check_name": "changefreq-value",
        "severity": "major",
        "location": {"path": "sitemap.xml", "lines": {"begin": 3}},
    }


def test_fingerprints_are_distinct_and_survive_reordering():
    def fingerprints(*entries):
        put({"s.xml": urlset(*entries)})
        return {issue["fingerprint"] for issue in json.loads(shown("gitlab", "s.xml"))}

    entries = [entry("/a", DAILY), entry("/b", DAILY), "<url/>", "<url/>"]
    assert len(fingerprints(*entries)) == 4
    assert fingerprints(*entries) == fingerprints(entry("/new"), *reversed(entries))


@pytest.mark.parametrize(("level", "failures"), [("never", 0), ("error", 1), ("warning", 2)])
def test_junit_fails_as_the_exit_code_does(level, failures):
    root = etree.fromstring(shown("junit", "*.xml", "--fail-on", level).encode())
    assert root.xpath("count(//testcase)") == root.xpath("sum(//@tests)") == 3
    assert root.xpath("count(//failure)") == root.xpath("sum(//@failures)") == failures
