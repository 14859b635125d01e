"""Parallel runs, and the limits of a run as a whole."""

import gc
import gzip
import multiprocessing
import subprocess
import sys
import weakref

import pytest
from sites import die
from support import SITE, entry, index, invoke, urlset, write

import sitemaplint
from sitemaplint.engine import follow, lint
from sitemaplint.engine.lint import lint_file
from sitemaplint.engine.run import run
from sitemaplint.read.source import Source
from sitemaplint.rules.site import across_files
from sitemaplint.settings.options import resolve
from sitemaplint.site.visitor import Visitor


@pytest.fixture
def site(tmp_path):
    """Children with faults of their own, and with URLs that other children list too."""
    children = {
        f"sitemap-{n}.xml": urlset(
            entry(f"/{n}#top"),
            entry(f"/{n}/b", "<priority>2</priority>"),
            entry(f"/shared-{n % 3}"),
        )
        for n in range(12)
    }
    return write(tmp_path, {"sitemap.xml": index(*(f"/{name}" for name in children)), **children})


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_parallel_run_gives_the_same_report(site, method):
    script = (
        f"import multiprocessing as m, sys; m.set_start_method({method!r})\n"
        "from sitemaplint.engine import lint; lint.WORTH_A_POOL = 0\n"
        "used = lambda: print('concurrent.futures.process' in sys.modules, file=sys.stderr)\n"
        "import atexit; atexit.register(used)\n"
        "from sitemaplint.cli import main; main()"
    )
    arguments = ["sitemap.xml", "--format", "json", "--jobs"]
    parallel = subprocess.run(
        [sys.executable, "-c", script, *arguments, "2"], capture_output=True, text=True
    )
    assert parallel.stderr == "True\n"
    assert parallel.stdout == invoke(*arguments, "1").stdout
    assert parallel.stdout.count('"index-duplicate-url"') == 9


@pytest.mark.parametrize("batch", [1, 700, 20_000])
def test_shared_urls_are_found_however_the_hashes_are_batched(tmp_path, monkeypatch, batch):
    monkeypatch.setattr(across_files, "_BATCH", batch)
    files = {
        "a.xml": urlset(*(entry(f"/{n}") for n in range(3000))),
        "b.xml": urlset(*(entry(f"/{n}") for n in range(1000, 4000))),
    }
    write(tmp_path, {"sitemap.xml": index("/a.xml", "/b.xml"), **files})
    report = sitemaplint.lint("sitemap.xml", select="index-duplicate-url")
    assert [found.url for found in report.findings] == [f"{SITE}/{n}" for n in range(1000, 3000)]


def test_a_dead_worker_is_a_clear_failure(site, monkeypatch):
    monkeypatch.setattr(lint, "WORTH_A_POOL", 0)
    monkeypatch.setattr(lint, "lint_file", die)
    result = invoke("sitemap-0.xml", "sitemap-1.xml", "--jobs", "2")
    assert result.exit_code == 2
    assert "a worker process died" in result.stderr
    assert "Passed" not in result.stdout


def test_ctrl_c_in_one_site_stops_short_of_the_next(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for name in "ab":
        write(tmp_path / name, {"sitemap.xml": urlset(entry("/")), "index.html": "<title>Tea"})
    monkeypatch.setattr(Visitor, "_keep", interrupt)
    report = run(["a", "b"], resolve({})._replace(keeps_records=True))
    assert report.exit_code == 130
    assert [(site.account.listed, site.account.checked) for site in report.sites] == [(1, 0)] * 2
    reasons = [record.unchecked for record in report.records]
    assert reasons == ["it was not requested", "the run stopped short of it"]


def test_files_past_the_limit_are_reported_as_not_checked(site, monkeypatch):
    monkeypatch.setattr(follow, "MAX_FILES", 5)
    report = sitemaplint.lint("sitemap.xml", select="index-child-unchecked")
    assert (len(report.files), report.sitemaps_not_checked) == (5, 8)
    assert [finding.severity for finding in report.findings] == ["warning"] * 8


@pytest.mark.parametrize(
    "text",
    [
        urlset(entry("/"), entry("/a")),
        urlset(entry("/a#top", "<priority></priority>"), entry("/a#top", "<colour>red</colour>")),
        urlset(entry("/?a=1&b=2", "<lastmod>2025-01-02")),
        urlset(entry("/\x01"))[:-5],
        index("/a.xml"),
        f"{SITE}/\n{SITE}/a b\n",
        f"<rss version='2.0'><channel><item><link>{SITE}/</link></item></channel></rss>",
    ],
    ids=["clean", "faulty", "mended", "cut short", "index", "text", "feed"],
)
def test_a_file_is_freed_without_the_garbage_collector(text):
    """The command all but stops the collector, so a cycle would keep every file of a run."""
    gc.disable()
    try:
        linted = lint_file(Source("sitemap", data=text.encode()), resolve({}), [weakref.ref])
        assert linted.file.entries
        assert linted.file.fact(weakref.ref)() is None
    finally:
        gc.enable()


def test_a_small_run_imports_nothing_heavy(site):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
        "from sitemaplint.cli import main; main()"
    )
    write(site, {"small.xml": urlset(entry("/", "<lastmod>2025-01-02</lastmod>"))})
    run = subprocess.run(
        [sys.executable, "-c", script, "small.xml"], capture_output=True, text=True
    )
    heavy = {
        "aiohttp",
        "xmlschema",
        "selectolax",
        "tqdm",
        "concurrent",
        "publicsuffixlist",
        "importlib.metadata",
    }
    assert run.stdout.startswith("Passed")
    assert heavy.isdisjoint(run.stderr.split())


def _version(path, *languages):
    links = (
        f'<xhtml:link rel="alternate" hreflang="{code}" href="{SITE}/{code}"/>'
        for code in languages
    )
    return entry(path, "".join(links))


@pytest.mark.parametrize(
    ("files", "unreturned"),
    [
        ([[_version("/en", "en", "de")], [_version("/de", "en", "de")]], 0),
        ([[_version("/en", "en", "de")], [_version("/de", "de")]], 1),
        ([[_version("/en", "en", "de")], [_version("/fr", "fr")]], 0),
        (
            [
                [_version("/en", "en", "de")],
                [_version("/en", "en", "de"), _version("/de", "en", "de")],
            ],
            0,
        ),
        ([[_version("/en", "en", "de"), _version("/de", "de")]] * 2, 2),
    ],
)
def test_return_links_are_sought_in_every_file(files, unreturned):
    report = sitemaplint.lint(*(urlset(*entries).encode() for entries in files))
    assert [finding.rule for finding in report.findings] == ["hreflang-no-return"] * unreturned


def test_the_urls_of_a_gzip_twin_count_once(tmp_path):
    text = urlset(entry("/a"), entry("/b"))
    write(tmp_path, {"sitemap.xml": text, "sitemap.xml.gz": gzip.compress(text.encode())})
    report = sitemaplint.lint(tmp_path)
    assert (len(report.files), report.urls) == (2, 2)
