"""The report for a terminal."""

from hypothesis import given
from hypothesis import strategies as st
from reports import CLEAN, DAILY, FAULTY, put
from support import entry, invoke, spawn, urlset

from sitemaplint import Finding, Severity
from sitemaplint.formats.excerpt import _width, excerpt


def text(content, *arguments):
    put({"s.xml": content})
    return invoke("s.xml", *arguments).stdout


def test_a_clean_run_is_one_line_with_counts():
    assert text(CLEAN) == "Passed: 1 file, 1 URL, no findings.\n"


def test_one_finding():
    assert text(FAULTY).splitlines() == [
        "s.xml:3:52: error[changefreq-value] <changefreq> must be in lower case",
        "   3 | <url><loc>https://acme.net/about/</loc><changefreq>Daily</changefreq></url>",
        "     |                                                    ^^^^^",
        "     = use: daily",
        "",
        "Failed: 1 error in 1 file (1 URL).",
        "Next: --fix repairs it.",
    ]


def test_repeats_fold_with_true_counts():
    content = urlset(*(entry(f"/{n}", DAILY) for n in range(1200)), entry("/a#b"))
    lines = text(content).splitlines()
    assert lines[0].endswith("(1,200 times)")
    assert lines[4:6] == [
        "     = fix: 1,200 of 1,201 entries have this fault; look at the code that writes them",
        "     = also: /1 (line 4), /2 (line 5), /3 (line 6) and 1,196 more (--show-all lists them)",
    ]
    assert lines[-3:-1] == ["", "Failed: 1,200 errors, 1 warning in 1 file (1,201 URLs)."]
    assert text(content, "--show-all").count("error[changefreq-value]") == 1200


def test_a_long_report_gets_a_tally_of_what_it_printed():
    odd = (entry(f"/{n}", f"<odd{n}>x</odd{n}>") for n in range(8))
    content = urlset(*odd, entry("/a#b"), entry("/c#d"))
    assert text(content).split("\n\n")[-2].splitlines() == [
        "  8  error    element-unknown",
        "  2  warning  loc-fragment",
    ]


def test_explain_is_offered_only_where_a_block_gives_no_way_out():
    assert "Next:" not in text(urlset(entry("http://localhost:3000/a")))
    assert text(urlset(entry("/" + "a" * 3000))).endswith(
        "--explain loc-too-long gives the reason.\n"
    )


def test_a_fault_in_many_files_is_one_block():
    put({f"{n}.xml": urlset(entry("/a", DAILY), entry("/b", DAILY)) for n in range(10)})
    report = invoke("*.xml").stdout
    assert report.count("error[changefreq-value]") == 1
    assert "= also: /b (line 4), 1.xml:3:47, /b (1.xml:4) and 16 more" in report
    assert "Failed: 20 errors in 10 files" in report


def test_messages_that_all_differ_do_not_flood_the_terminal():
    report = text(urlset(*(entry(f"/{n}", f"<odd{n}>x</odd{n}>") for n in range(300))))
    assert report.count("error[element-unknown]") <= 20
    assert "element-unknown has 280 more findings" in report


def test_past_the_limit_on_findings_every_rule_is_still_named(monkeypatch):
    monkeypatch.setattr("sitemaplint.engine.collector.MAX_FINDINGS", 5)
    report = text(urlset(*(entry(f"/{n}#x") for n in range(9)), entry("/z", DAILY)))
    assert "error[changefreq-value]" in report
    assert "1 error, 9 warnings in 1 file (10 URLs; 3 findings counted but not listed)" in report


def test_carets_allow_for_wide_and_combining_characters():
    report = text(urlset(entry("/日本e\u0301#節")), "--select", "loc-fragment")
    assert report.splitlines()[2] == "     | " + " " * (27 + 4 + 1) + "^^^"


def test_a_one_line_file_gives_a_window_and_columns():
    entries = (entry(f"/{n}", DAILY * (n in (900, 901))) for n in range(2000))
    _, line, carets, _, others, *_ = text(urlset(*entries).replace("\n", "")).splitlines()
    assert line.startswith("   1 | ...")
    assert line.endswith("...")
    assert len(line) <= 110
    assert line[carets.index("^") : len(carets)] == "Daily"
    assert others.startswith("     = also: /901 (line 1:")


def test_fix_is_not_offered_where_there_is_no_file():
    assert "--fix" not in invoke("-", input=FAULTY).stdout


def test_entries_with_no_url_are_named_by_their_lines():
    assert "= also: line 4, line 5\n" in text(urlset("<url/>", "<url/>", "<url/>"))


def test_quiet_prints_the_findings_and_nothing_else():
    assert text(CLEAN, "--quiet") == text(CLEAN, "--quiet", "--format=concise") == ""
    assert text(FAULTY, "--quiet").splitlines() == text(FAULTY).splitlines()[:4]


def test_quiet_still_says_that_the_job_was_not_done():
    assert text(CLEAN, "gone.xml", "--quiet").startswith("Incomplete: ")


def test_concise_has_a_line_for_each_finding():
    content = urlset(entry("/a", DAILY), entry("/b", DAILY))
    fault = "error[changefreq-value] <changefreq> must be in lower case: Daily (use: daily)"
    assert text(content, "--format=concise").splitlines() == [
        f"s.xml:3:47: {fault}",
        f"s.xml:4:47: {fault}",
        "Failed: 2 errors in 1 file (2 URLs).",
    ]


_CONTEXT = st.text("a日\u0301\t\x1b\udcff:", max_size=100)


@given(_CONTEXT, st.integers(1, 100), _CONTEXT, st.integers(32, 120))
def test_an_excerpt_fits_and_its_carets_start_at_the_fault(before, length, after, room):
    span = {"column": len(before) + 1, "end_column": len(before) + 1 + length}
    finding = Finding("r", Severity.NOTE, "m", "p", **span, excerpt=before + "X" * length + after)
    line, offset, width = excerpt(finding, room)
    assert _width(line) <= room
    assert offset == _width(line[: line.index("X")])
    assert width - line.count("X") == (0 if line.count("X") == length else len("..."))


def test_a_clean_run_does_not_import_what_prints_findings():
    put({"s.xml": CLEAN})
    imported = spawn("s.xml", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert "formats.verdict" in imported
    assert "formats.blocks" not in imported
    assert "generators" not in imported
