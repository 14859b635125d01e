"""Tables as people save them, and the CSV report as a stored format."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support import ROOT, SITE, entry, invoke, urlset, write

from sitemaplint import SitemaplintError, lint
from sitemaplint.read.table import is_same_date, read_table

STORED = ROOT / "fixtures/stored"
URLS = [f"{SITE}/", f"{SITE}/thé,vert/", f"{SITE}/a;b=1"]
A, B, C = URLS
ROWS = [
    (A, 200, True, None, ()),
    *((f"{A}{it}/", 200, False, "noindex", ("page-noindex",)) for it in ("tea", "mugs", "pots")),
    ("undefined", None, False, "invalid", ("loc-placeholder",)),
]


def table(content):
    write(Path(), {"t.csv": content})
    return read_table("t.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f'Page,Clicks\n{A},1\n"{B}",2\n{C},3\n',
        f'Top pages\r\n\r\nPage;Position\r\n{A};1,2\r\n;\r\n{B};3,4\r\n"{C}";5,6\r\n',
        f"Clicks\tPage\tReferrer\r1\t{A}\t{SITE}/x\r2\t{B}\t\r3\t{C}\t\r",
        f'sep=;\n1; {A}#top \n2;{A}\n3;{B}\n4;"{C}"',
        f"Address\n{A}\n{B}\n{C}\n",
    ],
)
def test_the_first_url_of_each_row(text, encoding):
    found = table(text.encode(encoding))
    assert (list(found.records), found.is_report) == (URLS, False)


def test_another_encoding_matters_only_in_a_url():
    assert list(table(f"Thé,{A}\n".encode("cp1252")).records) == [A]
    with pytest.raises(SitemaplintError, match="save it as CSV UTF-8"):
        table(f"Tea;{B}\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.xlsx", b"PK\x03\x04\x14\0", "is a workbook or an archive; save its URLs as CSV"),
        ("t.xls", b"\xd0\xcf\x11\xe0\xa1", "is a workbook"),
        ("t.csv", b"Page path,Views\n/tea/,3\n", "has no URL; it needs a column of full ones"),
        ("t.csv", b"", "has no URL"),
        ("t.csv", b"\xff\xfea\0b", "save it as CSV UTF-8"),
    ],
)
def test_what_is_no_table_of_urls(name, content, words):
    write(Path(), {name: content, "s.xml": urlset(entry("/"))})
    result = invoke("s.xml", "--previous", name)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_table_is_known_by_its_cells_too():
    write(Path(), {"t.txt": f"{A}\t1\n{B}\t2\n".encode("utf-16"), "list.txt": f"{A}\n{B}\n"})
    for name, whose in (("t.txt", "table"), ("list.txt", "last deploy")):
        [finding] = lint(urlset(entry("/")).encode(), previous=name).findings
        assert (finding.url, f"URL of the {whose} " in finding.message) == (B, True)


def test_a_table_as_the_target_is_pointed_to_previous():
    write(Path(), {"t.csv": f"Page,Clicks\n{A},1\n"})
    assert "--previous" in invoke("t.csv").stdout


def test_a_report_is_read_back_as_it_was_written():
    odd = ["/a;=b", "/a\u200bb", '/a"b', "=1+1"]
    write(Path(), {"=s.xml": urlset(*(entry(url, "<lastmod>-1</lastmod>") for url in odd))})
    invoke("=s.xml", "--report=csv=t.csv")
    written = [record._replace(site="", unchecked=None) for record in lint("=s.xml").records]
    assert list(read_table("t.csv").records.values()) == written


def test_a_damaged_fingerprint_is_none():
    text = (STORED / "report-2.csv").read_text("utf-8")
    assert table(text.replace("v1-124b", "v1- 124b")).records[A].content is None


@pytest.mark.parametrize(
    ("stored", "is_same"),
    [
        ("2026-03-01T10:00:00Z", True),
        ("2026-03-01T11:00:00+01:00", True),
        ("2026-03-01", True),
        ("01.03.2026", True),
        ("3/1/26 10:00", True),
        ("2026-03-01T09:00:00Z", False),
        ("2026-01-03", False),
        ("02.03.2026", False),
        ("", False),
        ("1 March 2026", None),
        ("46082", None),
    ],
)
def test_a_date_that_a_spreadsheet_has_rewritten(stored, is_same):
    assert is_same_date(stored, "2026-03-01T10:00:00Z") is is_same


@pytest.mark.parametrize("name", ["report-1.csv", "report-2.csv"])
def test_each_stored_report_opens_whole(name):
    found = read_table(str(STORED / name))
    assert (found.is_report, found.is_whole) == (True, True)
    assert {record.sitemap for record in found.records.values()} == {"dist/sitemap.xml"}
    assert [
        (r.url, r.status, r.indexable, r.obstacle, r.rules) for r in found.records.values()
    ] == ROWS
    home = found.records[A]
    assert (home.final_url, home.final_status) == (A, 200)
    is_new = name == "report-2.csv"
    assert home.checked == (datetime(2027, 1, 4, 15, 3, 23, tzinfo=UTC) if is_new else None)
    assert home.content == ("v1-124bdad3a91f2335" if is_new else None)


@pytest.mark.parametrize("name", ["report-1.csv", "report-2.csv"])
def test_each_stored_report_is_an_earlier_run(name):
    shutil.copytree(STORED / "release-0.2.0", ".", dirs_exist_ok=True)
    command = ["dist", "--previous", STORED / name]
    assert invoke(*command).stdout.startswith("Since the previous run: nothing has changed.")
    write(Path("dist"), {"tea/index.html": "<title>tea</title><p>Our tea"})
    assert invoke(*command).stdout.startswith("Since the previous run:\n  1 recovered: /tea/\n")
