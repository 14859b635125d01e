"""`sitemaplint.lint`."""

import doctest
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from reports import manual
from support import ROOT, entry, invoke, urlset, write

import sitemaplint
from sitemaplint import SitemaplintError, lint
from sitemaplint.settings.options import OPTIONS

TEXT = urlset(entry("/a#b"), entry("/c", "<changefreq>Daily</changefreq>"))
PAGE = ROOT / "docs/api.md"


def test_the_manual_is_true():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)
    text = PAGE.read_text("utf-8") + manual("configuration.md").replace("-", "_")
    assert OPTIONS.keys() <= set(re.findall(r"`(\w+)`", text))


@pytest.mark.parametrize(
    "target",
    ["a.xml", Path("a.xml"), TEXT.encode(), gzip.compress(TEXT.encode(), mtime=0)],
    ids=["str", "path", "bytes", "gzip"],
)
def test_the_findings_are_the_commands(target):
    write(Path(), {"a.xml": TEXT})
    keys = ("rule", "severity", "message", "line", "column", "value", "suggestion", "url")
    printed = json.loads(invoke("a.xml", "--format", "json").stdout)["findings"]
    returned = [[getattr(found, key) for key in keys] for found in lint(target).findings]
    assert returned == [[found[key] for key in keys] for found in printed] != []


def test_several_documents_are_told_apart():
    report = lint(TEXT.encode(), b"")
    assert [(f.path, f.entries) for f in report.files] == [("<bytes 1>", 2), ("<bytes 2>", 0)]


@pytest.mark.parametrize(
    ("options", "passed"),
    [
        ({}, False),
        ({"fail_on": "never"}, True),
        ({"select": "loc"}, True),
        ({"select": ["loc"], "fail_on": "warning"}, False),
        ({"severity": {"changefreq": "note"}}, True),
    ],
)
def test_passing(options, passed):
    assert lint(TEXT.encode(), **options).passed is passed


@pytest.mark.parametrize(
    ("targets", "options", "words"),
    [
        ([], {}, "needs a path"),
        (["absent.xml"], {}, "absent.xml"),
        ([b""], {"profil": "strict"}, "profile"),
        ([b""], {"limits": {"max-urls": "10"}}, "limits must be a table of limits, each with a"),
        ([b""], {"check_urls": "no"}, "check_urls must be true or false"),
        ([b""], {"now": "2027-01-01"}, "now must be a datetime"),
        ([b""], {"header": {"X-Key": "s3cret"}}, "header must be a string or a list of strings$"),
        ([b""], {"fix": True}, 'unknown option "fix"'),
        ([b""], {"select": "loc", "ignore": "loc"}, "no rule is left to run"),
        ([b""], {"select": "loc-fragmnet"}, "loc-fragment"),
    ],
)
def test_what_would_be_exit_2_raises(targets, options, words):
    with pytest.raises(SitemaplintError, match=words):
        lint(*targets, **options)


def test_an_incomplete_run_keeps_its_report():
    with pytest.raises(SitemaplintError) as raised:
        lint(TEXT.encode(), "absent.xml")
    assert (raised.value.report.exit_code, len(raised.value.report.findings)) == (2, 2)


def test_no_configuration_is_read():
    write(Path(), {"pyproject.toml": '[tool.sitemaplint]\nignore = ["changefreq"]\n'})
    assert not lint(TEXT.encode()).passed


def test_paths_tuples_and_none_are_taken():
    write(Path(), {"a.xml": TEXT})
    invoke("a.xml", "--write-baseline=known.json")
    options = {"select": ("loc", "changefreq"), "previous": Path("a.xml"), "base_url": None}
    assert lint("a.xml", baseline=Path("known.json"), **options).hidden_by_baseline == 2


def test_importing_it_does_not_import_click():
    script = "import sys; from sitemaplint import *; lint; sys.exit('click' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_package_lists_its_public_names_and_has_no_others():
    assert {"lint", "Report", "__version__"} <= set(sitemaplint.__all__) <= set(dir(sitemaplint))
    assert not hasattr(sitemaplint, "lynt")


def test_jobs_work_inside_a_worker_of_the_callers_pool():
    script = """
import multiprocessing, sitemaplint, sitemaplint.engine.lint
sitemaplint.engine.lint.WORTH_A_POOL = 0

def count():
    return len(sitemaplint.lint("a.xml", "b.xml", jobs=2).files)

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(count))
"""
    write(Path(), {"a.xml": TEXT, "b.xml": TEXT, "script.py": script})
    assert subprocess.check_output([sys.executable, "script.py"]).strip() == b"2"


@pytest.mark.parametrize(
    "call", ["sitemaplint.lint('s.xml')", "sys.argv[1:] = ['s.xml']; sitemaplint.cli.main()"]
)
def test_a_lone_file_loads_no_code_for_sites(call):
    Path("s.xml").write_text(urlset(entry("/")))
    script = "import atexit, sys, sitemaplint.cli; atexit.register(lambda: print(*sys.modules))"
    script = f"{script}; import os; os._exit = sys.exit; {call}"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "sitemaplint.engine.run" in loaded
    assert not re.search(r"rules\.site|site\.(?:site|pages|servers|hosts)|selectolax", loaded)
