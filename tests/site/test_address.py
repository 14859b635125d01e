"""A folder's address, by all its witnesses; and which of its sitemaps count."""

from pathlib import Path

import pytest
from server import PAGE, page
from sites import NOINDEX, SHELL, brief, build, lint, listing
from support import SITE, entry, index, invoke, pages_not_checked, urlset, write

PATHS = ["/", "/a.html", "/b.html"]
OLD = "https://old-acme.net"


def _site(listed=SITE, *, canonical=None, assets=None, robots=None, cname=None):
    def head(path):
        link = f'<link rel=canonical href="{canonical}{path}">' if canonical else ""
        return link + (f'<script src="{assets}app.js"></script>' if assets else "")

    files = {"sitemap.xml": listing(*(listed + path for path in PATHS)), "app.js": "start()"}
    files |= {"robots.txt": f"Sitemap: {robots}/sitemap.xml"} if robots else {}
    files |= {"CNAME": cname} if cname else {}
    return build(files, {path: page(head(path)) for path in PATHS})


@pytest.mark.parametrize(
    "witnesses",
    [
        {"canonical": SITE, "assets": "/", "robots": SITE, "cname": "\ufeffACME.net\r\n"},
        {"listed": f"{SITE}/d", "canonical": f"{SITE}/d", "assets": "/d/", "robots": f"{SITE}/d"},
        {"assets": "https://cdn.net/d/"},
        {"robots": "https://cdn.acme.net"},
    ],
)
def test_witnesses_that_agree(witnesses):
    report = lint(_site(**witnesses))
    assert (brief(report), report.pages_checked) == ([], 3)


@pytest.mark.parametrize(
    ("witnesses", "rival", "file"),
    [
        ({"assets": "/d/"}, f"{SITE}/d/", "sitemap.xml"),
        ({"canonical": OLD}, OLD, "sitemap.xml"),
        ({"cname": "old-acme.net"}, OLD, "sitemap.xml"),
        ({"listed": "https://acme.github.io/shop", "cname": "acme.net"}, SITE, "sitemap.xml"),
        ({"listed": f"{SITE}/blog", "cname": "acme.net"}, f"{SITE}/blog/", "sitemap.xml"),
        ({"listed": f"{SITE}/dist", "robots": SITE}, f"{SITE}/dist/", "robots.txt"),
        ({"robots": OLD}, OLD, "robots.txt"),
        ({"robots": OLD, "canonical": SITE}, OLD, "robots.txt"),
    ],
)
def test_a_doubt_is_one_warning_that_names_both_addresses(witnesses, rival, file):
    report = lint(_site(**witnesses))
    [finding] = [finding for finding in report.findings if finding.severity != "note"]
    assert brief(report) == ["address-mismatch warning"]
    assert (SITE in finding.message, rival in finding.message) == (True, True)
    assert Path(finding.path).name == file


@pytest.mark.parametrize("witness", [{"canonical": OLD}, {"robots": OLD}, {"assets": "/d/"}])
def test_in_a_tie_no_page_is_said_to_be_indexable(witness):
    folder = _site(**witness)
    assert [record.indexable for record in lint(folder).records] == [None] * 3
    assert "3 listed URLs (the site's address is in doubt)" in invoke(folder).output


def test_a_doubt_that_is_outvoted_leaves_the_pages_indexable():
    records = lint(_site(robots=OLD, canonical=SITE)).records
    assert [record.indexable for record in records] == [True] * 3


def test_the_pages_assets_outvote_a_robots_txt_on_another_host_and_path():
    report = lint(_site(robots="https://acme.github.io/shop", assets="/"))
    assert brief(report) == ["address-mismatch warning"]
    assert [record.indexable for record in report.records] == [True] * 3


def test_in_a_tie_a_few_redirects_are_not_most_of_the_site():
    sound, old = [f"/{n}/" for n in range(4)], [f"/old/{n}/" for n in range(3)]
    files = {
        "sitemap.xml": listing(*sound, *old),
        "_redirects": "/old/* /new/:splat 301",
        "robots.txt": f"Sitemap: {OLD}/sitemap.xml",
    }
    report = lint(build(files, sound + [f"/new/{n}/" for n in range(3)]))
    assert {f.severity for f in report.findings if f.rule == "page-redirect"} == {"warning"}


@pytest.mark.parametrize(
    ("witnesses", "severity", "right"),
    [
        ({"assets": "/d/", "canonical": f"{SITE}/d"}, "error", f"{SITE}/d"),
        ({"listed": f"{SITE}/dist", "robots": SITE, "assets": "/"}, "error", SITE),
        ({"listed": OLD, "robots": SITE, "canonical": SITE}, "warning", SITE),
        ({"listed": "https://example.com", "canonical": SITE}, "error", SITE),
    ],
)
def test_a_sitemap_that_is_outvoted_gets_the_right_urls(witnesses, severity, right):
    found = lint(_site(**witnesses), select="address,page,loc-out").findings
    assert [(f.rule, f.severity, f.suggestion) for f in found] == [
        ("address-mismatch", severity, right + path) for path in PATHS
    ]
    assert len({finding.cause for finding in found}) == 1


@pytest.mark.parametrize("order", [sorted, reversed])
@pytest.mark.parametrize("sections", [["/de", ""], ["/de"]])
def test_a_language_with_a_page_missing_is_no_base_path(order, sections):
    def pages(sections):
        return [f"{section}/p{number}/" for section in sections for number in range(250)]

    built = [path for path in pages(["/de", ""]) if path != "/de/p1/"]
    folder = build({"sitemap.xml": listing(*order(pages(sections)))}, built)
    assert brief(lint(folder, ignore="page-unlisted")) == ["page-missing error /de/p1/"]


def test_a_base_path_may_have_strays():
    folder = build({"sitemap.xml": listing("/x", *(f"/d{path}" for path in PATHS))}, PATHS)
    assert lint(folder).sites[0].address == f"{SITE}/d/"


@pytest.mark.parametrize(
    "first",
    [
        entry("/", f"<!--{' ' * 100_000}-->"),
        f"<!--{entry(OLD) * 9}-->{entry('/')}",
        entry(f"<![CDATA[{SITE}/]]>"),
        entry(SITE.replace("/", "&#x2F;") + "/"),
    ],
    ids=["long", "comment", "cdata", "escaped"],
)
def test_the_form_of_the_first_entry_does_not_hide_the_address(first):
    report = lint(build({"sitemap.xml": urlset(first, entry("/gone/"))}))
    assert brief(report) == ["page-missing error /gone/"]


@pytest.mark.parametrize("order", [sorted, reversed])
def test_all_children_have_a_say(order):
    strays = {f"{name}.xml": listing(f"{OLD}/{name}") for name in "abcde"}
    paths = [f"/{number}/" for number in range(9)]
    files = {**strays, "z.xml": listing(*paths)}
    folder = build({"sitemap.xml": index(*order([f"/{name}" for name in files])), **files}, paths)
    assert lint(folder).sites[0].address == f"{SITE}/"


@pytest.mark.parametrize(
    ("pages", "base_url", "errors"),
    [(PATHS, None, 3), (PATHS, "https://example.org", 0), ([], None, 0)],
)
def test_a_build_on_a_placeholder_host(pages, base_url, errors):
    folder = build({"sitemap.xml": listing(*(f"https://example.org{p}" for p in PATHS))}, pages)
    if not pages:
        (folder / "index.html").unlink()
    found = [f.rule for f in lint(folder, base_url=base_url).findings if f.severity == "error"]
    assert found == ["address-placeholder"] * errors


def test_the_working_folder_is_called_that(monkeypatch):
    monkeypatch.chdir(_site())
    assert lint(".").assumptions[0].startswith(f"this folder is served at {SITE}/ ")


def test_base_url_settles_it():
    folder = _site(assets="/d/")
    assert brief(lint(folder, base_url=SITE)) == []
    assert "loc-out-of-scope error /a.html /d/a.html" in brief(lint(folder, base_url=f"{SITE}/d"))


def test_an_app_s_routes_fit_the_path_of_its_assets():
    shell = SHELL.replace("/app.js", "/d/app.js")
    folder = build({"sitemap.xml": listing("/d/a/b", "/d/c/d"), "app.js": ""}, {"/": shell})
    assert lint(folder).assumptions[0].startswith(f"dist is served at {SITE}/d/ ")


@pytest.mark.parametrize(
    ("urls", "expected"), [(["/de/gone/"], ["sitemap-orphan warning"]), (["/"], [])]
)
def test_a_sitemap_that_nothing_names(urls, expected):
    assert (
        brief(lint(build({"sitemap.xml": listing("/"), "de/sitemap.xml": listing(*urls)})))
        == expected
    )


def test_such_a_sitemap_is_still_linted_and_does_not_give_the_address():
    left_over = listing(*(f"{OLD}/{number}#a" for number in range(9)))
    report = lint(build({"sitemap.xml": listing("/"), "sitemap-0.xml": left_over}))
    assert {finding.rule for finding in report.findings} == {"sitemap-orphan", "loc-fragment"}


@pytest.mark.parametrize("targets", [["dist", "dist/fr"], ["dist/fr", "dist"]])
@pytest.mark.parametrize("base_url", [None, SITE])
@pytest.mark.parametrize("has_index", [False, True])
def test_one_target_inside_another(targets, base_url, has_index):
    top = index("/en.xml", "/fr/sitemap.xml") if has_index else listing("/")
    build({"sitemap.xml": top, "en.xml": listing("/"), "fr/sitemap.xml": listing("/fr/")}, ["/fr/"])
    report = lint(*targets, base_url=base_url)
    assert (report.findings, report.pages_checked) == ([], 2)


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({"dist/sitemap.xml": "", "node_modules/a/sitemap.xml": ""}, "try `sitemaplint dist`\n"),
        ({"docs/.vitepress/dist/sitemap.xml": ""}, "`sitemaplint docs/.vitepress/dist`"),
        (
            {"a b/out/sitemap.xml": "", "c/_site/sitemap.xml": ""},
            "'a b/out'` or `sitemaplint c/_site`",
        ),
        (
            {"package.json": '{"dependencies": {"next": "16"}}'},
            "http://localhost:3000 --check-urls",
        ),
        ({"public/sitemap/sitemap-0.xml": ""}, "try `sitemaplint public`\n"),
        (
            {"config/sitemap.xml": "", "out/sitemap.xml": "", "out/a.html": ""},
            "try `sitemaplint out`\n",
        ),
        ({"manage.py": ""}, "http://localhost:8000 --check-urls"),
        ({"package.json": '{"dependencies": {"astro": "7"}}'}, "build the site first"),
        ({"package.json": "[1]"}, "looked in robots.txt"),
    ],
)
def test_a_project_s_root_gets_the_command_to_type(files, hint):
    result = invoke(write(Path(), files))
    assert (result.exit_code, hint in result.stderr) == (2, True)


def test_nothing_is_missing_from_the_static_files_of_a_rendered_site():
    files = {
        "package.json": '{"dependencies": {"next": "16"}}',
        "public/sitemap.xml": listing("/", "/a.html", "/b"),
        "public/robots.txt": f"Sitemap: {SITE}/sitemap.xml\nSitemap: {SITE}/server-sitemap.xml",
        "public/a.html": PAGE,
    }
    report = lint(write(Path(), files) / "public")
    assert (brief(report), report.pages_checked, pages_not_checked(report)) == ([], 1, 2)


def test_a_project_s_own_host_is_not_overruled_by_robots_alone():
    assert brief(lint(_site("https://acme.web.app", robots=SITE))) == ["address-mismatch warning"]


@pytest.mark.parametrize(
    ("loc", "advice"),
    [("/a", "robots.txt or an index"), (f"{OLD}/a", "delete it"), ("/robots.txt", None)],
)
def test_the_advice_on_a_sitemap_that_nothing_names(loc, advice):
    folder = build({"sitemap.xml": listing("/"), "sitemap-0.xml": listing(loc)}, ["/a/"])
    found = lint(folder, select="sitemap-orphan").findings
    assert [advice in finding.remedy for finding in found] == [True] * bool(advice)


def test_a_page_that_has_yet_to_be_built_is_not_checked():
    files = {"sitemap.xml": listing("/", "/a/"), "_redirects": "", "b.html": "---\n---\nTea"}
    report = lint(build(files, {"/a.html": "---\npermalink: /a/\n---\nTea"}))
    assert brief(report, notes=True) == ["page-unchecked note /a/"]


def test_github_pages_adds_the_slash_to_a_project_s_path():
    folder = build({"sitemap.xml": listing("https://acme.github.io/shop")})
    assert brief(lint(folder), "https://acme.github.io") == ["page-redirect warning /shop /shop/"]


def test_an_index_may_list_a_sitemap_elsewhere_that_robots_names():
    robots = f"Sitemap: {SITE}/sitemap.xml\nSitemap: https://tea.net/b.xml"
    files = {"sitemap.xml": index("/a.xml", "https://tea.net/b.xml"), "a.xml": listing("/")}
    assert brief(lint(build({**files, "robots.txt": robots}))) == []


def test_the_right_address_is_suggested_only_for_what_can_be_indexed_and_is_not_listed():
    urls = [f"{OLD}/", f"{OLD}/a/", f"{OLD}/hidden/", f"{OLD}/gone/", "/a/"]
    files = {"sitemap.xml": listing(*urls), "robots.txt": f"Sitemap: {SITE}/sitemap.xml"}
    folder = build({**files, "CNAME": "acme.net"}, {"/a/": PAGE, "/hidden/": page(NOINDEX)})
    found = lint(folder, select="address-mismatch").findings
    assert [finding.suggestion for finding in found] == [f"{SITE}/", None, None, None]


@pytest.mark.parametrize(("links", "severity"), [("", "warning"), ('<a href="/a/">A</a>', "error")])
def test_a_source_folder_in_every_url_but_the_home_page_s_is_no_base_path(links, severity):
    paths = ["/a/", "/b/", "/c/", "/d/", "/e/"]
    pages = {path: page("").replace("</body>", f"</body>{links}") for path in ["/", *paths]}
    report = lint(build({"sitemap.xml": listing("/", *(f"/src{path}" for path in paths))}, pages))
    assert min((finding.severity for finding in report.findings), key=lambda s: s.rank) == severity


def test_canonicals_that_disagree_among_themselves_are_no_witness():
    def named(origin, path):
        return page(f'<link rel="canonical" href="{origin}{path}">')

    pages = {f"/{n}/": named(OLD if n > 3 else SITE, f"/{n}/") for n in range(12)}
    report = lint(build({"sitemap.xml": listing(*pages)}, pages), ignore="page-unlisted")
    assert brief(report) == [f"page-canonical error /{n}/" for n in range(4, 12)]
