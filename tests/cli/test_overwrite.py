"""No output takes the place of a file that is the user's."""

import json
import os
import shlex
import subprocess
import sys
from gzip import compress
from pathlib import Path

import pytest
from reports import CLEAN, FAULTY, put, refusal
from support import entry, index, invoke, needs_links, urlset

from sitemaplint import SitemaplintError
from sitemaplint.cli.overwrite import check_report
from sitemaplint.formats import FORMATS

BASELINE = '{"version": 1, "findings": {}}'
FILES = {
    "dist/sitemap.xml": FAULTY,
    "dist/robots.txt": "",
    "dist/index.html": "<!doctype html><title>Sitemap report: tea</title>",
    "dist/about/index.html": "<p>Tea",
    "dist/search.json": "[]",
    "dist/.nojekyll": "",
    "dist/README.md": "```\nPassed: 3 files, 9 URLs, no findings.\n```\n",
    "a.txt": "https://acme.net/a\n",
    "b.txt": "https://acme.net/b\n",
    "known.json": BASELINE,
    "odd": "it may be anything",
}


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _files(_isolated):
    put(FILES)


@pytest.mark.parametrize(
    "arguments",
    [
        "--write-baseline a.txt b.txt",
        "dist --write-baseline dist/robots.txt",
        "dist --write-baseline dist/.nojekyll",
        "dist --write-baseline dist/search.json",
        "dist --write-baseline odd",
        "dist --fix --report html=dist/index.html",
        "dist/ --report html=./dist/about/../about/index.html",
        "'d*' --report html=dist/index.html",
        "dist --report json=dist/search.json",
        "dist --report text=dist/README.md",
        "dist --report text=dist/.nojekyll",
        "dist --report json=dist/sitemap.xml --profile gogle",
        "dist --report html=dist/index.html --jobs many",
        "dsit --report html=dist/index.html",
        "--report junit=dist/sitemap.xml",
        "--config gone.toml --report html=dist/index.html",
        "a.txt --previous dist --report html=dist/index.html",
        "a.txt --previous odd --report json=odd",
        "a.txt --schema odd --report json=odd",
        "a.txt --config odd --report json=odd",
        "a.txt --baseline known.json --report json=known.json",
        "a.txt --baseline new.json --report json=new.json",
        "a.txt --write-baseline new.json --report json=new.json",
    ],
)
def test_a_slip_is_exit_2_and_changes_nothing(arguments):
    before = snapshot()
    assert refusal(*shlex.split(arguments)).count("will not write over") == 1
    assert snapshot() == before


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        compress(CLEAN.encode(), mtime=0),  # the time would change the test's name
        "https://acme.net/a\n",
        "茶",
        '{"version": 2, "rewrites": []}',
        '{"version": 1, "files": [{"path": "a.js", "size": 1}]}',
        '{"name": "tea", "version": "1.0.0", "files": ["dist"]}',
        '[{"description": "x", "check_name": "no-undef"}]',
        "<!doctype html><p>Checked with sitemaplint",
        "url,clicks\nhttps://acme.net/,3\n",
        "npm run build\nPassed: 3 files, 9 URLs, no findings.\n",
        BASELINE,
    ],
    ids=lambda value: ascii(value)[:20],
)
@pytest.mark.parametrize("format", ["json", "csv", "gitlab"])
def test_no_other_file_is_replaced_wherever_it_lies(content, format):
    put({"out": content})
    before = snapshot()
    assert "out, which is not a report of ours" in refusal("a.txt", f"--report={format}=out")
    assert snapshot() == before


@needs_links
def test_links_and_configured_targets_are_seen_through():
    put({"sitemaplint.toml": 'targets = "dist"'})
    os.symlink("dist/index.html", "in")
    os.symlink("../odd", "dist/out")
    for path in ("dist/index.html", "in", "dist/out"):
        assert "is not a report of ours" in refusal(f"--report=html={path}")


def test_a_child_that_was_linted_is_not_replaced():
    put({"index.xml": index("/child.xml"), "child.xml": "not a sitemap"})
    assert "will not write over child.xml" in refusal("index.xml", "--report=json=child.xml")


def test_the_other_reports_tell_of_the_refusal():
    refusal("dist", "--report=json=out.json", "--report=html=dist/index.html")
    (failure,) = json.loads(Path("out.json").read_text())["failures"]
    assert failure.startswith("will not write over dist/index.html")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "earlier", ["a.txt", "dist", "gone.xml", "many.xml --show-all", "dist other-site", "notes.xml"]
)
def test_our_own_report_is_replaced_even_in_a_target(format, earlier):
    put({"many.xml": urlset(*(entry(f"/{n}?a&b") for n in range(600)))})
    put({"other-site/sitemap.xml": CLEAN, "notes.xml": urlset(entry("http://acme.net/"))})
    invoke(*earlier.split(), f"--report={format}=dist/report", "--report=json=other")
    old = os.stat("dist/report").st_ino
    assert invoke("dist", f"--report={format}=dist/report").exit_code == 1
    assert os.stat("dist/report").st_ino != old


@pytest.mark.parametrize(
    "content",
    [
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">\n'
        "<title>Sitemap report: passed</title>\n<footer>sitemaplint 0.1.0</footer></body></html>\n",
        '<!doctype html>\n<meta name="generator" content="sitemaplint 9.0">',
        "\ufeffurl,sitemap,lastmod,status,final_url,indexable,rules\r\nhttps://acme.net/,s.xml\r\n",
        '"url";"sitemap";"lastmod";"status";"final_url";"indexable";"rules";"owner"\n',
        "sep=;\r\nDone;URL;sitemap;lastmod;status;final_url;indexable;rules\r\n",
        "url\tsitemap\tlastmod\tstatus\tfinal_url\tindexable\trules\r\n".encode("utf-16"),
        "s.xml:3:52: error[a-b] is wrong\nFailed: 1 error in 1 file (1 URL).\nNext: --fix.\n",
    ],
    ids=["first html", "later html", "csv", "quoted csv", "edited csv", "utf-16 csv", "text"],
)
def test_so_is_that_of_another_release(content):
    put({"dist/report": content})
    assert invoke("dist", "--report=json=dist/report").exit_code == 1


def test_an_empty_file_is_replaced():
    put({"out": ""})
    assert invoke("a.txt", "--report=text=out").stdout == Path("out").read_text()


@pytest.mark.parametrize("option", ["previous", "resume"])
def test_only_a_csv_may_replace_the_csv_that_the_run_reads(option):
    invoke("a.txt", "--report=csv=last.csv")
    check_report("csv", "last.csv", {option: "last.csv"})
    with pytest.raises(SitemaplintError, match=f"is the file of --{option}"):
        check_report("json", "last.csv", {option: "last.csv"})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev")
@pytest.mark.parametrize("name", ["/dev/stderr", "/dev/fd/2", "log"])
@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_log_that_stderr_goes_to_is_added_to(name, mode):
    with open("log", mode) as log:
        print("before", file=log, flush=True)
        command = [sys.executable, "-m", "sitemaplint", "a.txt", f"--report=concise={name}"]
        run = subprocess.run(command, stdout=subprocess.PIPE, stderr=log, text=True, check=True)
        print("after", file=log)
    assert Path("log").read_text() == f"before\n{run.stdout}after\n"


@pytest.mark.parametrize(
    "content", ["", BASELINE, '{\n<<<<<<< HEAD\n  "version": 2,\n=======\n"findings": {\n"a']
)
def test_a_baseline_is_replaced_even_if_empty_or_damaged(content):
    put({"known.json": content})
    assert invoke("dist", "--write-baseline=known.json").exit_code == 0
    assert "changefreq-value" in Path("known.json").read_text()
