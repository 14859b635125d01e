"""A wrong path is found by pairing it with a live page, and each suggestion is proven."""

from pathlib import Path

import pytest
from server import PAGE, answer, page, redirect
from sites import NOINDEX, brief, build, built, canonical, lint, listing
from support import SITE

from sitemaplint.site.diagnosis import is_respelling

NAMES = ("tea", "mugs", "pots", "trays")


def advice(report, origin):
    found = [finding for finding in report.findings if finding.severity != "note"]
    titles = {finding.cause and finding.cause.title for finding in found}
    return [
        finding.suggestion and finding.suggestion.removeprefix(origin) for finding in found
    ], titles


@pytest.mark.parametrize(
    ("written", "served"),
    [
        ("/{}", "/{}/"),
        ("/{}/", "/{}"),
        ("/{}", "/{}.html"),
        ("/{}.html", "/{}/"),
        ("/src/{}/", "/{}/"),
        ("/{}/amp/", "/{}/"),
    ],
)
def test_a_usual_change_is_tried_where_nothing_pairs(site, written, served):
    site.routes = {served.format(name): PAGE for name in NAMES} | {"/": PAGE}
    site.routes["/sitemap.xml"] = site.urlset("/", *map(written.format, NAMES))
    suggestions, [title] = advice(lint(site.url), site.url)
    assert suggestions == list(map(served.format, NAMES))
    assert title.startswith("the sitemap writes /")


def test_the_change_that_a_few_links_show_is_made_to_all(site):
    home = PAGE.replace("</body>", '<a href="/shop/tea/">Tea</a></body>')
    site.routes = {f"/shop/{name}/": PAGE for name in NAMES} | {"/": home}
    site.routes["/sitemap.xml"] = site.urlset("/", *(f"/{name}/" for name in (*NAMES, "gone")))
    suggestions, titles = advice(lint(site.url), site.url)
    assert suggestions == [*(f"/shop/{name}/" for name in NAMES), None]
    assert titles == {"the sitemap writes /page where the site has /shop/page", None}


def test_pages_that_are_simply_gone_cost_few_more_requests(site):
    site.publish({"/": PAGE, **{f"/blog/{number}/": answer(404) for number in range(200)}})
    assert advice(lint(site.url, check_urls=True), site.url) == ([None] * 200, {None})
    assert len(site.pages_asked) < 225


def test_two_pages_of_one_name_are_no_match():
    report = lint(build({"sitemap.xml": listing("/", "/tea/")}, ["/a/tea/", "/b/tea/"]))
    assert brief(report) == ["page-missing error /tea/"]


def test_only_one_of_two_entries_is_given_their_common_page(site):
    site.publish({"/": PAGE, "/a": redirect("/tea/"), "/tea": redirect("/tea/")})
    site.routes["/tea/"] = PAGE
    assert advice(lint(site.url), site.url)[0] == [None, "/tea/"]


def test_a_page_on_another_site_is_not_suggested():
    folder = built({"/": PAGE, "/tea/": None}, _redirects="/tea/ https://teas.net/tea/ 301")
    assert brief(lint(folder)) == ["page-redirect warning /tea/"]


def test_no_spelling_is_suggested_beside_a_rewrite_rule():
    pages = {f"/{name}.html": canonical(f"/{name}") for name in NAMES}
    report = lint(built(pages, **{".htaccess": "RewriteEngine On\nRewriteRule ^a$ /b [R=301]\n"}))
    assert {finding.suggestion for finding in report.findings} == {None}


def test_a_page_that_differs_by_its_query_is_not_called_a_copy():
    pages = {"/tea.html": canonical("/tea.html")}
    report = lint(build({"sitemap.xml": listing("/", "/tea.html", "/tea.html?lang=ja")}, pages))
    [finding] = report.findings
    assert (finding.suggestion, "drop" in finding.help) == (None, False)


def test_canonicals_that_are_all_miswritten_alike_have_one_cause():
    pages = {"/": PAGE} | {f"/{name}/": canonical(f"/src/{name}/") for name in NAMES}
    assert advice(lint(built(pages), base_url="https://acme.net"), "") == (
        [None] * 4,
        {"the pages' canonicals write /src/page where the site has /page"},
    )


def test_a_capital_outside_ascii_does_not_make_a_spelling_another_page():
    names = ("Über", "Ärger", "Öl", "Москва")
    pages = {f"/{name}/": canonical(f"/{name}").replace("Tea", name) for name in names}
    report = lint(built({"/": PAGE, **pages}), base_url="https://acme.net")
    assert {finding.severity for finding in report.findings} == {"warning", "note"}


def test_the_case_of_a_query_is_no_spelling(site):
    site.publish({"/": PAGE, "/v?id=aB": canonical("/v?id=ab")})
    site.routes["/v?id=ab"] = PAGE
    assert brief(lint(site.url), site.url) == ["page-canonical warning /v?id=aB"]


@pytest.mark.parametrize(
    ("twin", "fault"),
    [(page(NOINDEX), "is noindex (meta tag)"), ("<title>Not found</title>", "error page")],
)
def test_a_canonical_is_blamed_where_its_spelling_cannot_be_indexed(site, twin, fault):
    site.publish({"/": PAGE, **{f"/{name}": canonical(f"/{name}/") for name in NAMES}})
    site.routes |= {f"/{name}/": twin for name in NAMES}
    report = lint(site.url)
    assert [finding.message.endswith(fault) for finding in report.findings] == [True] * 4
    assert report.sites[0].account.indexed_elsewhere == 0


def test_a_stray_entry_does_not_decide_a_lone_files_site(site):
    site.routes = {"/a": redirect("/a/"), "/a/": PAGE, "/b": PAGE, "*": "<title>Oops</title>Oops"}
    entries = site.urlset("/a", "/b", "/gone").replace("<url>", "<url><loc>/c</loc></url><url>", 1)
    Path("sitemap.xml").write_text(entries)
    assert brief(lint("sitemap.xml", check_urls=True, select="page"), site.url) == [
        "page-redirect warning /a /a/",
        "page-soft-404 warning /gone",
    ]


def test_the_page_behind_the_home_page_is_judged_though_unknown_urls_lead_there_too(site):
    site.publish({"/": redirect("/en/", 302), "/en/tea/": PAGE})
    site.routes |= {"/en/": page(NOINDEX), "*": redirect("/en/", 302)}
    assert "page-noindex error /" in brief(lint(site.url), site.url)


def test_spellings_of_one_page_are_not_many_pages_with_one_text():
    sitemap = listing("/", "/a", "/a/", "/a/index.html")
    report = lint(build({"sitemap.xml": sitemap}, {"/a/": "<title>A</title><body>All about a"}))
    assert {finding.rule for finding in report.findings} == {"loc-near-duplicate"}


def test_the_site_is_not_said_to_be_elsewhere_while_a_page_is_here():
    pages = {"/": PAGE, "/a/": None, "/b/": None}
    rules = "/a/ https://teas.net/a/ 301\n/b/ https://teas.net/b/ 301"
    [title] = advice(lint(built(pages, _redirects=rules)), "")[1]
    assert (
        title == "the sitemap writes https://acme.net/page where the site has https://teas.net/page"
    )


@pytest.mark.parametrize("written", ["/{}.php", "/{}.htm", "/src/{}.md", "/pages/{}/index.astro"])
def test_a_source_file_s_name_is_paired_with_its_page(written):
    sitemap = listing("/", *map(written.format, NAMES))
    report = lint(build({"sitemap.xml": sitemap}, [f"/{name}/" for name in NAMES]))
    suggestions, [title] = advice(report, "https://acme.net")
    assert (suggestions, title[:18]) == ([f"/{name}/" for name in NAMES], "the sitemap writes")


def test_a_number_is_no_name_to_pair_by():
    report = lint(build({"sitemap.xml": listing("/", "/blog/2/")}, ["/products/2/"]))
    assert brief(report) == ["page-missing error /blog/2/"]


def test_a_doubled_base_path_is_shown_whole():
    sitemap = listing(*(f"/docs/docs/{name}/" for name in NAMES))
    folder = build({"sitemap.xml": sitemap}, [f"/{name}/" for name in NAMES])
    assert advice(lint(folder, base_url="https://acme.net/docs/"), "")[1] == {
        "the sitemap writes /docs/docs/page where the site has /docs/page"
    }


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/%C3%9Cber/", "/U%CC%88ber/", True),
        ("/%C3%9Cber", "/über/index.html", True),
        ("/Tea?kind=green", "/tea/?kind=green", True),
        ("/tea?kind=Green", "/tea?kind=green", False),
        ("/x/y/", "/x%2Fy/", False),
        ("/x/?a=1", "/x/%3Fa=1", False),
    ],
)
def test_which_urls_are_spellings_of_one_page(one, other, is_same):
    assert is_respelling(SITE + one, SITE + other) is is_same
