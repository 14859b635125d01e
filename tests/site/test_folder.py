"""A build folder: finding its sitemaps and its address, and the pages behind its URLs."""

import gzip
import json
from pathlib import Path

import pytest
from server import PAGE, page
from sites import build, listing
from support import (
    NOW,
    SITE,
    entry,
    faults,
    findings,
    index,
    invoke,
    needs_links,
    pages_not_checked,
    urlset,
    write,
)

import sitemaplint
from sitemaplint.site.servers.folder import Folder

IMAGE = "<image:image><image:loc>https://cdn.net/a.png</image:loc></image:image>"
RSS = f'<rss version="2.0"><channel><item><link>{SITE}/gone</link></item></channel></rss>'


def linted(folder):
    files = sitemaplint.lint(folder, now=NOW).files
    return sorted(Path(file.path).relative_to(folder).as_posix() for file in files)


@pytest.mark.parametrize(
    "name",
    [
        "sitemap.xml",
        "sitemap_index.xml",
        "sitemap-index.xml",
        "wp-sitemap.xml",
        "sitemap-0.xml",
        "post-sitemap1.xml",
        "sitemap/pages.xml",
        "sitemaps/pages.xml",
        "en/sitemap.xml",
        "sitemap.xml.gz",
    ],
)
def test_usual_names_are_found(name):
    content = listing("/").encode()
    others = {"feed.xml": RSS, "sitemap.xsl": "<a/>", "sitemap/feed.xml": RSS, "other.xml": "<"}
    folder = build({name: gzip.compress(content) if name.endswith(".gz") else content, **others})
    assert linted(folder) == [name]


def test_any_name_and_a_feed_count_where_robots_or_an_index_names_them():
    robots = f"Sitemap: {SITE}/all.xml\nSitemap: {SITE}/feed.xml"
    files = {"robots.txt": robots, "all.xml": index("/a/b.xml"), "a/b.xml": listing("/")}
    folder = build({**files, "feed.xml": RSS})
    assert linted(folder) == ["a/b.xml", "all.xml", "feed.xml", "robots.txt"]


@pytest.mark.parametrize("files", [{}, {"feed.xml": RSS}, {"robots.txt": "User-agent: *"}])
def test_a_folder_without_a_sitemap_cannot_be_checked(files):
    result = invoke(build(files))
    assert result.exit_code == 2
    assert "no sitemap in dist" in result.stderr


@pytest.mark.parametrize(
    ("locs", "pages", "base"),
    [
        (["/", "/a/"], ["a/index.html"], "/"),
        (["/project/", "/project/a/"], ["a/index.html"], "/project/"),
        (["/project", "/project/a"], ["a.html"], "/project/"),
        (["/project/"], [], "/project/"),
        (["/en/v1/a.html"], ["a.html"], "/en/v1/"),
        (["/blog/", "/blog/a/"], ["blog/index.html", "blog/a/index.html"], "/"),
        (["/docs/", "/docs/docs/a/"], ["docs/a/index.html"], "/docs/"),
        (["/caf%C3%A9/", "/caf%C3%A9/a"], ["a.html"], "/caf%C3%A9/"),
    ],
)
def test_where_it_is_served_is_worked_out_and_said(locs, pages, base):
    folder = build({"sitemap.xml": listing(*locs), **dict.fromkeys(pages, PAGE)})
    assert faults(folder) == []
    assert f"dist is served at {SITE}{base} " in invoke(folder).stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sitemap.txt", f"\ufeff{SITE}/project/\r\n"),
        ("sitemap.xml", urlset(entry(f"\n <![CDATA[ {SITE}/project/]]>"))),
        ("sitemap.xml", urlset(entry("/project/", IMAGE * 2))),
    ],
)
def test_the_address_is_inferred_from_any_spelling(name, content):
    assert f"served at {SITE}/project/ " in invoke(build({name: content})).stdout


def test_base_url_overrules_the_inference():
    folder = build({"sitemap.xml": listing("/project/", "/project/a"), "a.html": PAGE})
    assert faults(folder, base_url=SITE) == [("page-missing", 3), ("page-missing", 4)]
    assert "is served at" not in invoke(folder, "--base-url", f"{SITE}/project").stdout


@pytest.mark.parametrize("root", ["", "/project"])
def test_multilingual_hugo_passes(root):
    files = {
        "sitemap.xml": index(f"{root}/en/sitemap.xml", f"{root}/fr/sitemap.xml"),
        "en/sitemap.xml": listing(f"{root}/", f"{root}/tea/"),
        "fr/sitemap.xml": listing(f"{root}/fr/"),
        "en/index.html": page(f'<meta http-equiv="refresh" content="0; url={SITE}{root}/">'),
    }
    assert findings(build({**files, "tea/index.html": PAGE, "fr/index.html": PAGE})) == []


@pytest.mark.parametrize("name", ["sitemap-index.xml", "sitemap/sitemap-index.xml"])
def test_gatsby_passes(name):
    files = {name: index("/sitemap/sitemap-0.xml"), "sitemap/sitemap-0.xml": listing("/")}
    assert findings(build({**files, "robots.txt": f"Sitemap: {SITE}/{name}"})) == []


@pytest.mark.parametrize(
    ("loc", "file", "is_found"),
    [
        ("/dir/", "dir/index.html", True),
        ("/dir/", "dir.html", False),
        ("/dir/", "dir/other.html", False),
        ("/page", "page", True),
        ("/page", "page.html", True),
        ("/page", "page/index.html", True),
        ("/page", "page/index.htm", True),
        ("/page.html", "page/index.html", False),
        ("/page.html/", "page.html", False),
        ("/v1.2", "v1.2.html", True),
        ("/page?a=1", "page.html", True),
        ("/caf%C3%A9%20noir", "café noir.html", True),
        ("/100%25", "100%.html", True),
        ("/a+b", "a b.html", False),
        ("/Page", "page.html", False),
        ("/dir/../page", "dir/../page.html", True),
        ("/page%00", "page.html", False),
        ("/page%FF", "page.html", False),
        ("/manual.pdf", "manual.pdf", True),
    ],
)
def test_urls_map_to_files_as_on_a_static_host(loc, file, is_found):
    folder = build({"sitemap.xml": listing("/", loc), file: PAGE})
    assert faults(folder, select="page", base_url=SITE) == [("page-missing", 4)] * (not is_found)


@pytest.mark.parametrize("loc", ["/Tea/Pot", "/tea/pot/", "/tea/POT.html"])
def test_a_near_miss_is_suggested(loc):
    folder = build({"sitemap.xml": listing("/", loc), "tea/pot.html": PAGE})
    [finding] = findings(folder, select="page-missing")
    assert (finding.url, finding.suggestion) == (SITE + loc, f"{SITE}/tea/pot.html")


@needs_links
@pytest.mark.parametrize(
    "path", ["/../out/{}", "/%2E%2E/out/{}", "/..%2Fout%2F{}", "/link/{}", "/{}", "/../dist2/{}"]
)
def test_nothing_outside_the_folder_is_read(path, tmp_path):
    outside = {"a.html": page('<meta name="robots" content="noindex">'), "a.xml": "<"}
    for name in ("out", "dist2"):
        write(tmp_path / name, outside)
    pages, children = listing("/", path.format("a.html")), index("/p.xml", path.format("a.xml"))
    folder = build({"sitemap.xml": children, "p.xml": pages})
    (folder / "link").symlink_to(tmp_path / "out")
    for name in outside:
        (folder / name).symlink_to(tmp_path / "dist2" / name)
    found = faults(folder, select="page,index-child-missing")
    assert sorted(found) == [("index-child-missing", 4), ("page-missing", 4)]


@needs_links
def test_links_inside_the_folder_are_followed_and_loops_end():
    folder = build({"sitemap.xml": listing("/", "/latest/", "/v1/"), "v1/index.html": PAGE})
    for name, target in {"latest": "v1", "v1/up": "..", "loop": "loop", "broken": "x"}.items():
        (folder / name).symlink_to(target)
    Path("served").symlink_to("dist")
    assert findings(folder) == findings(Path("served")) == []


def test_a_folder_without_pages_gets_one_note():
    folder = write(Path("public"), {"sitemap.xml": listing("/", "/a", "/a.pdf"), "a.pdf": "%PDF"})
    report = sitemaplint.lint(folder)
    assert [(f.rule, f.severity) for f in report.findings] == [("page-unchecked", "note")]
    assert (report.pages_checked, pages_not_checked(report)) == (0, 3)


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({"wrangler.json": '{"assets": {"directory": "dist"}}'}, "dist/.assetsignore:1"),
        (
            {"firebase.json": '{"hosting": {"public": "dist", "cleanUrls": true, "ignore": "t*"}}'},
            "firebase.json:1",
        ),
    ],
)
def test_a_file_that_is_not_deployed_is_never_offered(settings, rule):
    files = {"sitemap.xml": listing("/", "/tea"), "tea.html": PAGE, "tin.html": PAGE}
    folder = build(files | {".assetsignore": "t*"})
    write(Path(), settings)
    found = [(f.rule, f.url, f.help) for f in findings(folder) if f.url]
    assert found == [("page-missing", f"{SITE}/tea", f"by the rule in {rule}")]


def test_a_dead_url_has_only_its_own_spellings_looked_up(monkeypatch):
    asked, get = [], Folder.get
    monkeypatch.setattr(Folder, "get", lambda self, it: asked.append(it.url) or get(self, it))
    folder = build({"sitemap.xml": listing("/", "/Tea.html")}, ["/tea.html", "/other.html"])
    sitemaplint.lint(folder, ignore=["page-unlisted"])
    assert f"{SITE}/tea.html" in asked
    assert f"{SITE}/other.html" not in asked


def test_a_broken_build_is_one_folded_error_whose_advice_works():
    folder = build({"sitemap.xml": listing("/", *(f"/shop/{n}" for n in range(9)))})
    result = invoke(folder)
    assert (result.exit_code, result.stdout.count("error[page-missing]")) == (1, 1)
    cause = findings(folder)[0].cause
    assert cause.title == "9 of 10 listed pages are not in the folder"
    build({}, [f"/shop/{n}/" for n in range(9)])
    assert invoke(folder).exit_code == 0


def test_unlisted_pages_are_each_named_if_they_are_indexable():
    others = {
        **dict.fromkeys(["a.html", "b/index.html", "404.html", "private/a.html"], PAGE),
        "hidden.html": page('<meta name="robots" content="noindex">'),
        "alias.html": page('<meta http-equiv="refresh" content="0; url=/">'),
        "copy.html": page('<link rel="canonical" href="/">'),
        "robots.txt": f"User-agent: *\nDisallow: /private/\nSitemap: {SITE}/sitemap.xml",
    }
    notes = findings(build({"sitemap.xml": listing("/"), **others}))
    assert [(f.rule, f.severity, f.url) for f in notes] == [
        ("page-unlisted", "note", f"{SITE}/a.html"),
        ("page-unlisted", "note", f"{SITE}/b/"),
    ]


def test_relative_links_in_an_index_page_start_from_its_own_folder():
    files = {"tea/index.html": page('<link rel="canonical" href="./">')}
    assert faults(build({"sitemap.xml": listing("/", "/tea"), **files})) == []


def test_a_gzip_twin_does_not_double_what_is_said_of_a_page():
    content = listing("/", "/a")
    files = {"sitemap.xml": content, "sitemap.xml.gz": gzip.compress(content.encode())}
    assert faults(build(files)) == [("page-missing", 4)]


def test_the_noindex_search_page_that_sphinx_lists_does_not_fail_the_run():
    pages = dict.fromkeys(["search.html", "research.html"], page("<meta name=robots content=none>"))
    folder = build({"sitemap.xml": listing("/", "/search.html", "/research.html"), **pages})
    assert [finding.severity for finding in findings(folder)] == ["warning", "error"]


def test_robots_under_a_sub_path_blocks_nothing():
    files = {"sitemap.xml": listing("/project/"), "robots.txt": "User-agent: *\nDisallow: /"}
    assert faults(build(files)) == []


def test_a_local_address_counts_only_if_the_user_names_it():
    folder = build({"sitemap.xml": listing("http://localhost:1313/")})
    assert [f.severity for f in findings(folder) if f.severity != "note"] == ["error"]
    assert faults(folder, base_url="http://localhost:1313") == []


def test_pages_on_another_host_are_counted_as_not_checked():
    folder = build({"sitemap.xml": listing("/", "/a", "https://tea.net/"), "a.html": PAGE})
    summary = json.loads(invoke(folder, "--format", "json").stdout)["summary"]
    assert (summary["pages_checked"], summary["pages_not_checked"]) == (2, 1)
