"""The verdict leads with the account of the listed URLs, and names what was left out."""

import json

import pytest
from by_hand import lines_of, on, report_of
from reports import CLEAN, put
from support import NOW, SITE, invoke

from sitemaplint import Severity
from sitemaplint.model.report import Account, Change, SiteSummary

ALL = " --check-urls checks them all."


def account(listed, indexable, lost=0, **more):
    return Account(listed, indexable, lost, **more)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (account(305, 305), "all 305 listed URLs can be indexed"),
        (account(1, 1), "the 1 listed URL can be indexed"),
        (account(0, 0), "no URL is listed"),
        (account(21, 1, 20), "1 of 21 listed URLs can be indexed"),
        (account(21, 20), "20 of 21 listed URLs can be indexed, and 1 was not checked"),
        (account(75, 0), "75 listed URLs, and no page was checked"),
        (account(75, 0, not_requested=75), "75 listed URLs, and no page was checked"),
        (
            account(75, 0, 3, not_requested=72),
            "3 of 75 listed URLs cannot be indexed, and 72 were not checked",
        ),
        (
            account(38, 1, 37, indexed_elsewhere=37),
            "1 of 38 listed URLs can be indexed, and 37 more under another spelling",
        ),
        (
            account(61_204, 50, sample=50, not_requested=61_154),
            "the 50 sampled pages of 61,204 can be indexed",
        ),
        (
            account(900, 39, 11, sample=50, not_requested=850),
            "39 of the 50 sampled pages of 900 can be indexed",
        ),
        (account(50, 50, sample=50), "all 50 listed URLs can be indexed"),
    ],
)
def test_every_format_that_has_a_verdict_leads_with_the_account(given, said):
    report = report_of(account=given)
    hint = ALL if given.not_requested else ""
    for format in ("text", "concise", "github"):
        assert lines_of(report, format) == [f"Passed: {said} (1 file).{hint}"]
    assert lines_of(report, "markdown")[2] == f"{said} (1 file).{hint}"
    assert str(report) == f"Passed: {said}; no findings"


def test_problems_are_counted_beside_their_findings():
    errors = [on(f"/{n}", severity=Severity.ERROR) for n in range(20)]
    report = report_of(*errors, on("/", "page-unlisted", Severity.NOTE), account=account(21, 1, 20))
    assert "Failed: 1 of 21 listed URLs can be indexed; 1 problem (20 errors), 1 note." in lines_of(
        report
    )


def test_what_was_left_out_or_taken_over_is_named():
    given = account(9, 9, resumed=7, oldest_resumed=NOW)
    report = report_of(account=given, skipped=("a clause",), dates="A line.", media_not_checked=2)
    report.baseline_is_old = True
    for format in ("text", "concise", "github", "markdown", "html"):
        text = " ".join(lines_of(report, format)).lower()
        for words in ("a clause", "a line.", "took over 7 urls", f"{NOW:%Y-%m-%d}"):
            assert words in text
        assert "2 media files not checked" in text
        assert "write it again with --write-baseline" in text


def test_each_site_has_its_own_line_and_its_own_counts():
    report = report_of(on("/a"), account=account(3, 2, 1), exit_code=1)
    report.failures = ["cannot read two"]
    report.sites.append(SiteSummary("two", None, failures=("cannot read two",), exit_code=2))
    assert lines_of(report)[-3:] == [
        "Failed for dist: 2 of 3 listed URLs can be indexed; 1 problem (1 warning).",
        "Incomplete for two: no file was read; cannot read two.",
        "Incomplete: 2 sites (1 failed, 1 incomplete); 1 part of the job not done.",
    ]
    document = json.loads(lines_of(report, "json")[0])
    assert document["summary"]["pages_indexable"] == 2
    assert [
        (site["name"], site["warnings"], site["pages_checked"], site["exit_code"])
        for site in document["sites"]
    ] == [("dist", 1, 3, 1), ("two", 0, 0, 2)]


def test_the_report_opens_with_what_has_changed():
    report = report_of(account=account(9, 9))
    report.changes = {}
    assert lines_of(report)[0] == "Since the previous run: nothing has changed."
    report.changes = {Change.BROKEN: [f"{SITE}/x"], Change.ADDED: [f"{SITE}/{n}" for n in range(5)]}
    assert lines_of(report)[:3] == [
        "Since the previous run:",
        "  5 added: /0, /1, /2 and 2 more",
        "  1 newly broken: /x",
    ]


@pytest.mark.parametrize("format", ["text", "concise", "github"])
@pytest.mark.parametrize(
    ("site", "changes"),
    [({}, {}), ({"skipped": ("a clause",)}, None), ({"dates": "A line."}, None), ({}, None)],
)
def test_a_later_run_may_replace_the_report_whatever_its_first_line(format, site, changes):
    report = report_of(account=account(9, 9), **site)
    report.changes = changes
    put({"out.txt": "\n".join(lines_of(report, format)), "s.xml": CLEAN})
    assert invoke("s.xml", f"--report={format}=out.txt").exit_code == 0
