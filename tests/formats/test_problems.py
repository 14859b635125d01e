"""One mistake is one problem, and one block, in each format that people read."""

import json
import pickle

import pytest
from builds import POSTS, build, canonical, page
from by_hand import lines_of, on, report_of
from lxml import etree
from reports import as_json, examples, put
from support import SITE, entry, invoke, urlset

import sitemaplint
from sitemaplint import Finding, Severity
from sitemaplint.formats import FORMATS, Style, render

LOCAL = "http://localhost:3000"


def shown(*arguments):
    return invoke(*arguments).stdout


def headings(text):
    return [line for line in text.splitlines() if "] " in line and not line.startswith(" ")]


def test_the_manuals_block_is_real():
    build(
        "out", canonical(f"{SITE}/"), files={"next.config.mjs": "", "app/layout.tsx": "canonical"}
    )
    assert shown("out").startswith(examples("formats.md", "text")[0])


@pytest.mark.parametrize("arguments", [[], ["--base-url", SITE]])
def test_a_local_site_url_in_sitemap_robots_and_canonicals_is_one_mistake(arguments):
    build(head=canonical(LOCAL + "{path}"), origin=LOCAL)
    faulty = {
        f["path"] for f in as_json("dist", *arguments)["findings"] if f["severity"] == "error"
    }
    assert faulty == {"dist/sitemap.xml", "dist/robots.txt"}
    text = shown("dist", *arguments)
    assert len([line for line in headings(text) if not line.startswith("note")]) == 1
    assert "dist/robots.txt" in text
    assert shown("dist", "--format=github", *arguments).count("::error") == 1
    assert shown("dist", "--format=markdown", *arguments).count("| error |") == 1
    junit = etree.fromstring(shown("dist", "--format=junit", *arguments).encode())
    assert junit.xpath("count(//failure)") == 1
    assert junit.xpath("//testcase[@name='no findings']") == []


def test_a_file_rules_finding_joins_the_cause_that_names_its_origin():
    build(head=canonical(LOCAL + "{path}"))
    put({"dist/robots.txt": f"Sitemap: {LOCAL}/sitemap.xml\n"})
    text = shown("dist")
    (heading,) = [line for line in headings(text) if not line.startswith("note")]
    assert heading.endswith(f"pages name {LOCAL} in their canonical, not {SITE}")
    assert "dist/robots.txt:1" in text


def test_two_faults_of_the_site_url_stay_two():
    put({"s.xml": urlset(entry(f"{LOCAL}/a"), entry(f"{LOCAL}//b"))})
    assert len(headings(shown("s.xml"))) == 2


def test_formats_for_programs_stay_unfolded():
    build(head=canonical(f"{SITE}/"))
    findings = as_json("dist")["findings"]
    assert [finding["cause"]["topic"] for finding in findings] == ["canonical"] * len(POSTS)
    assert len(json.loads(shown("dist", "--format=gitlab"))) == len(POSTS)
    assert len(json.loads(shown("dist", "--format=sarif"))["runs"][0]["results"]) == len(POSTS)


def test_show_all_keeps_the_cause_and_lists_every_url():
    build(head=canonical(f"{SITE}/"))
    text = shown("dist", "--show-all")
    assert len(headings(text)) == 1
    assert all(f" {path}\n" in text for path in POSTS)


def test_help_that_differs_stands_beside_its_own_url():
    report = report_of(on("/a", help="to /x"), on("/b", suggestion=f"{SITE}/y"), on("/c"))
    assert render("text", report, Style()).splitlines()[1:4] == [
        "     = pages: /a (to /x)",
        f"              /b, use: {SITE}/y",
        "              /c",
    ]


def test_a_file_rules_help_is_common_only_if_it_is():
    differing = [on(f"/{n}", "loc-fragment", help=f"h{n}") for n in range(2)]
    assert "= for this one: h0\n" in render("text", report_of(*differing), Style())
    common = [finding._replace(help="h") for finding in differing]
    assert "= h\n" in render("text", report_of(*common), Style())


def test_the_effect_is_not_repeated_as_help():
    cause = sitemaplint.Cause("the title", "the effect")
    report = report_of(*(on(path, help="the effect", cause=cause) for path in POSTS))
    assert render("text", report, Style()).count("the effect") == 1


def test_the_sites_own_folder_is_no_section():
    build(head='<meta name="robots" content="noindex">', origin=f"{SITE}/docs")
    assert "are under" not in shown("dist", "--base-url", f"{SITE}/docs/")


def test_a_finding_in_a_hosts_file():
    finding = Finding("host-file-invalid", Severity.WARNING, "m", "vercel.json", 3, suggestion="&")
    assert render("text", report_of(finding), Style()).splitlines()[:3] == [
        "vercel.json:3:1: warning[host-file-invalid] m",
        "     = use: &",
        "",
    ]


def test_a_rules_notes_take_one_line_unless_they_are_asked_for():
    build(files={f"dist/{name}/index.html": page() for name in "abcd"})
    assert shown("dist").splitlines()[0] == (
        "note[page-unlisted] page is built but not listed: /a/, /b/, /c/ and 1 more"
    )
    for option in ("--select=page-unlisted", "--show-all", "--fail-on=note"):
        assert shown("dist", option).startswith("dist/sitemap.xml:1:1: note[page-unlisted]")


def test_a_block_is_what_is_wrong_its_effect_one_fix_and_the_pages():
    cause = sitemaplint.Cause("the title", "the effect", remedy="the remedy")
    report = report_of(*(on(f"/{n}", cause=cause, help="the remedy") for n in range(9)))
    assert lines_of(report)[:5] == [
        "s.xml:1:1: warning[page-redirect] the title",
        "     = effect: the effect",
        "     = fix: the remedy",
        "     = pages: /0, /1, /2 and 6 more (--show-all lists them)",
        "",
    ]


def test_a_cause_takes_in_what_file_rules_find_on_its_origin_and_on_no_other():
    cause = sitemaplint.Cause("in any words", origin=LOCAL)
    local = [
        Finding("loc-host-local", Severity.ERROR, origin, "s.xml", value=f"{origin}/a")
        for origin in (LOCAL, "http://127.0.0.1")
    ]
    joined, apart = report_of(on("/a", cause=cause), *local).problems
    assert (joined.title, len(joined.findings)) == ("in any words", 2)
    assert apart.findings == local[1:]


def test_the_generators_setting_takes_the_place_of_the_general_advice():
    put({"hugo.toml": "", "public/sitemap.xml": urlset(entry(f"{LOCAL}/a"))})
    [problem] = sitemaplint.lint("public/sitemap.xml").problems
    assert "Hugo" in problem.remedy
    assert problem.help is None
    for format in ("text", "html"):
        assert problem.first.help not in shown("public/sitemap.xml", f"--format={format}")


def test_no_problem_holds_two_sites():
    for folder in ("one", "two"):
        build(folder, canonical(f"{SITE}/"))
    problems = sitemaplint.lint("one", "two", select="page-canonical").problems
    assert [(p.site, {f.path for f in p.findings}) for p in problems] == [
        ("one", {"one/sitemap.xml"}),
        ("two", {"two/sitemap.xml"}),
    ]


def test_a_pickled_report_prints_the_same():
    build(head=canonical(f"{SITE}/"), files={"dist/robots.txt": "Sitemap: /sitemap.xml"})
    report = sitemaplint.lint("dist")
    copy = pickle.loads(pickle.dumps(report))
    for format in FORMATS:
        assert lines_of(copy, format) == lines_of(report, format)


def test_letters_are_decoded_but_nothing_else():
    report = report_of(*map(on, ["/%E6%97%A5%e6%9c%ac", "/a%20%2F%FF", "/%E2%80%AE"]))
    assert lines_of(report)[1] == "     = pages: /日本, /a%20%2F%FF, /%E2%80%AE"


def test_a_failed_assertion_shows_a_short_report():
    odd = (entry(f"/{n}", f"<odd{n}>\x1b</odd{n}>") for n in range(40))
    report = sitemaplint.lint(urlset(entry("/a#b"), *odd).encode())
    with pytest.raises(AssertionError) as failure:
        assert report.passed, report
    message = [line.strip() for line in str(failure.value).split("\nassert")[0].splitlines()]
    assert message == repr(report).splitlines()
    assert message[0].startswith("Failed: ")
    assert message[1].startswith("error[")
    assert message[-1].endswith("more in report.findings")
    assert len(message) < len(str(report).splitlines()) < 40
    assert repr(sitemaplint.lint(urlset(entry("/a")).encode())) == "Passed: no findings"


def test_urls_that_are_no_urls_share_no_section():
    put({"s.xml": urlset(*(entry(f"https://{SITE}{path}") for path in POSTS))})
    assert "are under" not in shown("s.xml")
