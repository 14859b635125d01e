"""Which findings get a cause, and what it says."""

from pathlib import Path

import pytest
from server import PAGE, page
from sites import NOINDEX, SHELL, brief, build, built, canonical, lint, listing
from support import SITE, entry, index, invoke, urlset, write


def titles(report):
    return {finding.cause and finding.cause.title for finding in report.findings}


def test_one_stray_slash_is_one_cause_whatever_stands_before_it():
    pages = {path: canonical(path) for path in ("/a.html", "/b.html", "/blog/index.html")}
    report = lint(build({"sitemap.xml": listing(*(f"{path}/" for path in pages))}, pages))
    missing = [finding for finding in report.findings if finding.rule == "page-missing"]
    assert [finding.cause.title for finding in missing] == [
        "the sitemap writes /page/ where the site has /page"
    ] * 3


def test_one_url_shows_no_setting():
    report = lint(built({"/": PAGE, "/a/": canonical(f"{SITE}/a/index.html"), "/b/": PAGE}))
    assert (brief(report, notes=True), titles(report)) == (
        ["page-canonical note /a/ /a/index.html"],
        {None},
    )


def test_a_staging_noindex_is_not_mended_by_emptying_the_sitemap():
    report = lint(built(dict.fromkeys(["/", "/a/", "/b/"], page(NOINDEX))))
    assert {finding.help.split(",")[0] for finding in report.findings} == {"remove the noindex"}


def test_urls_on_localhost_are_told_the_address_that_the_build_shows():
    files = {
        "sitemap.xml": listing("http://localhost:3000/", "http://localhost:3000/a/"),
        "robots.txt": f"Sitemap: {SITE}/sitemap.xml",
    }
    report = lint(build(files, ["/a/"]))
    assert sorted(finding.rule for finding in report.findings) == [
        "address-mismatch",
        "loc-host-local",
        "loc-host-local",
    ]
    assert any(title and title.endswith(f"it is at {SITE}/") for title in titles(report))


def test_a_preview_that_lists_a_placeholder_fails_where_its_canonicals_know_better(site):
    paths = ["/", "/a", "/b"]
    site.routes = {path: canonical(SITE + path) for path in paths}
    site.routes["/sitemap.xml"] = listing(*(f"http://example.com{path}" for path in paths))
    assert not lint(site.url, check_urls=True).passed


def test_the_few_urls_that_lack_the_sitemap_s_folder_are_given_it(site):
    sound, astray = [f"/docs/{n}" for n in range(5)], [f"/blog/{n}" for n in range(3)]
    site.routes = dict.fromkeys(sound + [f"/docs{path}" for path in astray], PAGE)
    site.routes["/docs/sitemap.xml"] = listing(*sound, *astray)
    site.routes["/robots.txt"] = f"Sitemap: {SITE}/docs/sitemap.xml"
    assert brief(lint(site.url, check_urls=True)) == [
        f"page-missing error {path} /docs{path}" for path in astray
    ]


@pytest.mark.parametrize("host", [None, "netlify"])
@pytest.mark.parametrize(
    "rule", ["/docs/* /docs/index.html 200", "/* /docs/index.html 200", "/* /index.html 200"]
)
def test_under_a_base_path_a_rewrite_may_be_written_from_either_top(rule, host):
    files = {"sitemap.xml": listing("/docs/", "/docs/a"), "index.html": SHELL, "_redirects": rule}
    report = lint(build(files), base_url=f"{SITE}/docs/", host=host)
    assert brief(report, notes=True) == ["page-unchecked note /docs/a"]


def test_under_a_base_path_so_may_a_redirect():
    files = {"sitemap.xml": listing("/docs/", "/docs/a"), "_redirects": "/docs/a /docs/b/ 301"}
    report = lint(build(files, ["/b/"]), base_url=f"{SITE}/docs/")
    assert brief(report) == ["page-redirect warning /docs/a /docs/b/"]


def test_one_local_canonical_is_not_blamed_on_the_build():
    report = lint(built({"/": PAGE, "/a/": canonical("http://localhost:3000/a/"), "/b/": PAGE}))
    assert (brief(report), titles(report)) == (["page-canonical error /a/"], {None})


def test_pages_that_name_their_section_are_not_told_to_list_it_again():
    guides = {f"/guides/{name}/": canonical("/guides/") for name in "abc"}
    report = lint(built(dict.fromkeys(["/", "/a/", "/b/", "/guides/"], PAGE) | guides))
    assert brief(report) == [f"page-canonical warning {path}" for path in guides]
    assert titles(report) == {f"3 of 7 listed pages name {SITE}/guides/ as their canonical"}


def test_routes_with_the_text_of_their_language_s_first_page_are_not_to_be_dropped():
    pages = {
        f"/{code}/{route}": f'<title>{code}</title><link rel="canonical" href="/{code}/">In {code}'
        for code in ("en", "de", "fr")
        for route in ("", "a/", "b/", "c/")
    }
    report = lint(built(pages), select="page-canonical")
    assert {finding.severity for finding in report.findings} == {"error"}
    assert titles(report) == {
        "9 of 12 listed pages name the first page of their language or section as their canonical"
    }


def test_the_home_page_is_not_suggested_for_many_redirects():
    gone = ["/p/1", "/p/2", "/p/3"]
    report = lint(build({"sitemap.xml": listing(*gone), "_redirects": "/p/* / 301"}))
    assert brief(report) == [f"page-redirect error {path}" for path in gone]
    assert titles(report) == {"all 3 listed pages redirect to the home page"}


def test_files_that_a_forced_rule_hides_are_not_called_missing():
    files = {
        "sitemap.xml": listing("/", "/a/"),
        "robots.txt": f"Sitemap: {SITE}/sitemap.xml",
        "_redirects": "/* /index.html 200!",
    }
    found = {f.rule: f for f in lint(build(files, ["/a/"]), host="netlify").findings}
    assert found["robots-sitemap-missing"].message.startswith("sitemap is hidden by the rule in ")
    assert found["page-soft-404"].remedy.endswith("hides the page's own file")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Product not found", ["page-soft-404 warning /a/"]), ("Lost and found: a teapot", [])],
)
def test_a_page_whose_whole_text_is_not_found(text, expected):
    assert brief(lint(built({"/a/": f"<title>Acme</title><h1>{text}</h1>"}))) == expected


def test_a_local_server_that_lists_itself_is_told_what_was_assumed(site):
    [assumption] = lint(site.publish({"/a": PAGE})).assumptions
    assert assumption.startswith(f"the sitemap will list the public address, not {site.url}")


def test_a_severity_is_counted_by_its_name_too():
    assert lint(built({"/": PAGE, "/gone/": None})).count("error") == 1


def test_a_redirect_that_the_canonical_names_too():
    pages = {"/a.html": canonical(f"{SITE}/a.html")}
    report = lint(build({"sitemap.xml": listing("/", "/a.html")}, pages), host="cloudflare")
    assert brief(report, notes=True) == [
        "page-canonical note /a.html",
        "page-redirect warning /a.html /a",
    ]
    assert report.findings[0].message.endswith("in a way that redirects")


def test_a_child_that_lies_beside_its_index_and_not_at_its_url():
    files = {
        "sitemap/sitemap-index.xml": index("/sitemap-0.xml"),
        "sitemap/sitemap-0.xml": listing("/"),
    }
    assert brief(lint(build(files), select="index")) == [
        "index-child-missing error /sitemap-0.xml /sitemap/sitemap-0.xml",
        "index-child-out-of-scope warning /sitemap-0.xml",
    ]


def test_jekyll_s_sources_are_not_taken_for_a_broken_site():
    files = {"_config.yml": "", "sitemap.xml": "---\n---\n" + listing("{{ page.url }}")}
    result = invoke(str(build(files)))
    assert (result.exit_code, "`sitemaplint _site`" in result.stderr) == (2, True)
    assert invoke(str(build({".nojekyll": ""}))).exit_code == 1


def test_an_img_element_is_not_called_an_error_message():
    [finding] = lint(urlset(entry("/", "<img>[object Object]</img>")).encode()).findings
    assert "<image:image>" in finding.help


def test_a_rewrite_to_a_page_that_is_not_built_yet_fails_nothing():
    files = {"sitemap.xml": listing("/", "/a"), "_redirects": "/* /index.html 200"}
    write(Path(), {"package.json": '{"devDependencies": {"vite": "8"}}'})
    write(
        Path("public"), {**files, "../netlify/functions/a.js": "export const config = {path: '/x'}"}
    )
    assert brief(lint("public", host="netlify")) == []


def test_a_second_domain_that_robots_names_is_not_out_of_scope():
    files = {"sitemap.xml": listing("/"), "sitemap-es.xml": listing("https://acme.es/")}
    lines = f"Sitemap: {SITE}/sitemap.xml\nSitemap: {SITE}/sitemap-es.xml\n"
    assert brief(lint(build(files | {"robots.txt": lines}), select="loc")) != []
    lines += "Sitemap: https://acme.es/sitemap.xml"
    assert brief(lint(build(files | {"robots.txt": lines}), select="loc")) == []


def test_a_canonical_from_a_host_s_file_is_blamed_on_that_line():
    pages = dict.fromkeys(["/", "/a/", "/b/", "/c/"], PAGE)
    report = lint(built(pages, _headers=f'/*\n  Link: <{SITE}/>; rel="canonical"\n'))
    assert {(f.help.partition("; ")[2], f.cause.topic) for f in report.findings} == {
        ("see the Link header (by dist/_headers:2)", None)
    }


def test_letter_case_is_named_where_the_files_have_capitals():
    pages = {f"/{name.title()}/": canonical(f"/{name}/") for name in ("tea", "mugs")}
    report = lint(build({"sitemap.xml": listing("/tea/", "/mugs/")}, pages), select="page-missing")
    assert brief(report) == ["page-missing error /tea/ /Tea/", "page-missing error /mugs/ /Mugs/"]
    assert report.findings[0].help.startswith("most hosts tell capitals")


def test_a_section_in_the_wrong_case_is_one_cause():
    pages = {path: canonical(path) for path in ("/", "/docs/a/", "/docs/b/")}
    report = lint(build({"sitemap.xml": listing("/", "/Docs/a/", "/Docs/b/")}, pages))
    assert titles(report) == {"the sitemap writes /Docs/page where the site has /docs/page"}


def test_netlify_redirects_capitals_to_small_letters():
    folder = built({path: canonical(path) for path in ("/Tea/", "/Mugs/")})
    report = lint(folder, host="netlify", select="page-redirect")
    assert brief(report) == [
        "page-redirect warning /Tea/ /tea/",
        "page-redirect warning /Mugs/ /mugs/",
    ]


def test_baidu_s_data_element_is_named_as_that():
    [finding] = lint(urlset(entry("/", "<data><display/></data>")).encode()).findings
    assert "Baidu" in finding.help


def test_a_stray_quote_is_not_encoded():
    [finding] = lint(listing("/docs/&quot;/a.html").encode()).findings
    assert (finding.message, finding.fix) == ("URL holds a stray quote", None)


@pytest.mark.parametrize("given", [None, "café", "caf%C3%A9"])
@pytest.mark.parametrize("in_robots", ["café", "caf%C3%A9"])
@pytest.mark.parametrize("listed", ["café", "caf%C3%A9", "caf%c3%a9"])
def test_a_base_path_is_the_same_however_it_is_escaped(listed, in_robots, given):
    files = {
        "sitemap.xml": listing(f"/{listed}/", f"/{listed}/a/"),
        "robots.txt": f"Sitemap: {SITE}/{in_robots}/sitemap.xml",
    }
    report = lint(build(files, ["/a/"]), base_url=given and f"{SITE}/{given}/")
    assert (brief(report), report.pages_checked) == ([], 2)


def test_a_near_miss_that_is_listed_already_is_not_to_be_listed_twice():
    [finding] = lint(built({"/": PAGE, "/tea/": PAGE, "/tea.html": None}), select="page").findings
    assert (finding.suggestion, finding.remedy.startswith("drop the entry")) == (None, True)


@pytest.mark.parametrize(
    ("host", "remedy"),
    [("netlify", "add a rule that rewrites them"), ("github-pages", "prerender each route")],
)
def test_an_app_s_routes_are_told_what_their_host_allows(host, remedy):
    [problem] = lint(built({"/": SHELL, "/a": None, "/b": None}), host=host).problems
    assert problem.title.startswith("the app's routes have no files")
    assert problem.remedy.startswith(remedy)


def test_a_fault_in_a_sitemap_that_nothing_names_may_be_mended_by_deleting_it():
    old = urlset(entry("/gone/", "<lastmod>last week</lastmod>"))
    report = lint(built({"/": PAGE}, **{"sitemap-old.xml": old}))
    assert report.problems[0].remedy.startswith("if this sitemap is left over from an old build")
