"""One fault hides no other, and each problem says how to mend it, so one round is enough."""

import sys
from pathlib import Path

import pytest
from server import PAGE, page
from sites import NOINDEX, alternates, brief, build, built, canonical, lint, listing
from support import SITE, entry, index, invoke, urlset

from sitemaplint.site.diagnosis import is_respelling

SOUND = ["/tea/", "/pots/", "/mugs/"]


def relative(*paths):
    return urlset(*(f"<url><loc>{path}</loc></url>" for path in paths))


def page_faults(report):
    return [fault for fault in brief(report) if not fault.startswith("loc-not-absolute")]


RELATIVE = {
    "sitemap.xml": relative("/", "/tea/", "/gone/", "/hidden/", "/cart/"),
    "robots.txt": "User-agent: *\nDisallow: /cart/\n",
}
PAGES = {"/tea/": PAGE, "/hidden/": page(NOINDEX), "/cart/": PAGE}


@pytest.mark.parametrize(
    ("files", "options"), [({}, {}), ({"CNAME": "acme.net"}, {}), ({}, {"base_url": SITE})]
)
def test_relative_urls_hide_no_fault_of_their_pages(files, options):
    report = lint(build(RELATIVE | files, PAGES), **options)
    assert [fault.split(" https")[0] for fault in page_faults(report)] == [
        "page-missing error /gone/",
        "page-noindex error /hidden/",
        "page-blocked error /cart/",
    ]
    assert report.sites[0].account.indexable == 0


@pytest.mark.parametrize("start", [".", "acme.net", "//localhost:1313", "undefined"])
def test_nor_does_any_other_fault_in_place_of_the_origin(start):
    sitemap = relative(*(start + path for path in ("/", *SOUND, "/gone/")))
    report = lint(build({"sitemap.xml": sitemap}, SOUND))
    assert [it for it in brief(report) if "page-" in it] == [f"page-missing error {start}/gone/"]


def test_canonicals_that_lack_their_scheme_as_the_urls_do_are_sound():
    pages = {path: canonical(f"//acme.net{path}") for path in ("/", *SOUND)}
    report = lint(build({"sitemap.xml": relative(*(f"//acme.net{it}" for it in pages))}, pages))
    assert page_faults(report) == []


def test_a_first_folder_is_not_taken_for_a_host():
    sitemap = relative("blog/tea/", "blog/pots/")
    report = lint(build({"sitemap.xml": sitemap}, ["/blog/tea/", "/blog/pots/"]))
    assert page_faults(report) == []


def test_urls_that_differ_in_their_query_alone_need_no_canonical_of_their_own():
    sitemap = listing(*(f"/words/?word={word}" for word in ("tea", "pot", "mug")))
    report = lint(build({"sitemap.xml": sitemap}, {"/words/": canonical(f"{SITE}/words/")}))
    assert "if not, list only one" in report.problems[0].remedy


def test_the_canonicals_give_the_address_of_relative_urls():
    pages = {
        path: page(f'<link rel="canonical" href="{SITE}{path}">')
        for path in ("/", "/tea/", "/pot/")
    }
    report = lint(build({"sitemap.xml": relative(*pages)}, pages))
    assert (page_faults(report), report.sites[0].address) == ([], f"{SITE}/")


def test_no_address_is_made_up_for_relative_urls():
    report = lint(build({"sitemap.xml": relative("/", "/teas/tea")}, ["/tea.html"]))
    assert (report.sites[0].address, report.assumptions) == (None, [])
    assert not any("://" in (finding.suggestion or "") for finding in report.findings)


def test_the_home_page_is_never_to_be_dropped():
    report = lint(built({"/": page(NOINDEX), "/a/": page(NOINDEX), **dict.fromkeys(SOUND, PAGE)}))
    remedies = {finding.url: finding.remedy for finding in report.findings if finding.obstacle}
    assert "drop" not in remedies[f"{SITE}/"]
    assert "drop its entry" in remedies[f"{SITE}/a/"]


def test_the_hreflang_links_to_missing_pages_are_named_in_their_block():
    gone = ["/de/a/", "/de/b/", "/de/c/"]
    entries = [
        entry(path, alternates(en=SITE + own, de=SITE + other))
        for own, other in zip(SOUND, gone, strict=True)
        for path in (own, other)
    ]
    text = invoke(build({"sitemap.xml": urlset(entry("/"), *entries)}, SOUND)).stdout
    assert "pages: /de/a/, /de/b/, /de/c/\n" in text
    assert "(hreflang-not-indexable, 3 times)" in text


def test_robots_txt_with_only_dead_lines_is_given_the_real_sitemap():
    robots = f"Sitemap: {SITE}/old.xml\nSitemap: {SITE}/feed.xml\n"
    assert brief(lint(built({"/": PAGE}, **{"robots.txt": robots}))) == [
        "robots-sitemap-missing error /sitemap.xml",
        "robots-sitemap-missing error",
    ]


def test_a_fault_of_a_generated_sitemap_is_to_be_mended_in_the_sources():
    home = page('<meta name="generator" content="quarto-1.6.40">')
    Path("_quarto.yml").touch()
    text = invoke(built({"/": home, "/green tea.html": PAGE})).stdout
    assert "fix: mend this in the site's sources, since Quarto" in text
    assert "--fix" not in text


def test_a_hash_in_the_name_of_a_page_is_escaped():
    report = lint(build({"sitemap.xml": listing("/", "/tags/c#/")}, ["/tags/c#/"]))
    assert "page-missing error /tags/c#/ /tags/c%23/" in brief(report)


def test_an_index_on_the_outvoted_address_is_reported_along_with_robots_txt():
    old = "https://old-acme.net"
    files = {
        "CNAME": "acme.net",
        "robots.txt": f"Sitemap: {old}/sitemap.xml",
        "sitemap.xml": index(f"{old}/pages.xml"),
        "pages.xml": listing("/"),
    }
    rules = {finding.rule for finding in lint(build(files)).findings}
    assert rules == {"address-mismatch", "index-child-out-of-scope"}


def test_a_page_in_a_broken_file_is_not_said_to_be_indexed_under_another_spelling():
    sitemap = listing("/", "/tea/index.html", "/pots/?a&b")
    report = lint(build({"sitemap.xml": sitemap}, {"/tea/": canonical(f"{SITE}/tea/")}))
    assert report.sites[0].account.indexed_elsewhere == 0


def test_a_fault_with_no_right_value_still_has_a_remedy():
    report = lint(listing("/", "/404.html", "/").encode())
    assert [problem.remedy for problem in report.problems] == ["drop its entry", "drop the repeat"]


def test_a_misspelt_page_is_named_even_if_it_cannot_be_indexed():
    report = lint(build({"sitemap.xml": listing("/", "/tea.html")}, {"/Tea.html": page(NOINDEX)}))
    [finding] = report.findings
    assert finding.help == f"it is at {SITE}/Tea.html, which is noindex (meta tag)"
    assert finding.suggestion is None


def test_show_all_lists_each_page_that_has_the_same_stale_date():
    dated = '<meta property="article:modified_time" content="2026-06-0{}">'
    pages = {path: page(dated.format(day)) for day, path in enumerate(SOUND, 1)}
    sitemap = urlset(*(entry(path, "<lastmod>2026-01-01</lastmod>") for path in SOUND))
    text = invoke(build({"sitemap.xml": sitemap}, pages), "--show-all").stdout
    assert all(f"2026-01-01 on {path}" in text for path in SOUND)


def test_none_in_place_of_each_url_is_traced_to_the_setting():
    home = page('<meta name="generator" content="mkdocs-1.0.4">')
    sitemap = urlset("<url><loc>None</loc></url>" * 3)
    [problem] = lint(build({"sitemap.xml": sitemap}, {"/": home})).problems
    assert "`site_url`" in problem.remedy


def test_the_home_page_shares_the_cause_of_the_other_index_pages():
    pages = {path: canonical(SITE + path) for path in ("/", *SOUND)}
    sitemap = listing(*(f"{path}index.html" for path in pages))
    assert len(lint(build({"sitemap.xml": sitemap}, pages)).problems) == 1


@pytest.mark.parametrize(
    ("listed", "file", "right"),
    [("a%CC%88", "\u00e4", "%C3%A4"), ("%C3%A4", "a\u0308", "a%CC%88")],
)
@pytest.mark.skipif(sys.platform == "darwin", reason="macOS takes both forms for one name")
def test_an_accent_in_the_other_unicode_form_is_named_and_shown(listed, file, right):
    folder = build({"sitemap.xml": listing("/", f"/t{listed}/")}, [f"/t{file}/"])
    assert [it.suggestion for it in lint(folder).findings] == [f"{SITE}/t{right}/"]
    assert "/ta%CC%88/" in invoke(folder).stdout


def test_a_dead_line_in_robots_txt_gets_the_usual_one_of_several_sitemaps():
    files = {
        "robots.txt": f"Sitemap: {SITE}/sitemap.xml.txt",
        "sitemap.txt": f"{SITE}/tea/",
        "sitemap.xml": listing("/"),
    }
    [finding] = lint(build(files, ["/tea/"])).findings
    assert (finding.rule, finding.suggestion) == ("robots-sitemap-missing", f"{SITE}/sitemap.xml")


def test_a_sitemap_line_with_no_slash_after_the_host_is_an_error():
    files = {"robots.txt": f"Sitemap: {SITE}sitemap.xml", "sitemap.xml": listing("/")}
    [error] = [it for it in lint(build(files)).findings if it.severity == "error"]
    assert error.message == "a slash is missing between the host and the path"


def test_an_index_of_bare_file_names_hides_no_missing_child():
    files = {
        "CNAME": "acme.net",
        "sitemap.xml": index("pages.xml", "gone.xml"),
        "pages.xml": listing("/"),
    }
    report = lint(build(files))
    missing = [it.value for it in report.findings if it.rule == "index-child-missing"]
    assert (missing, report.sites[0].account.indexable) == (["gone.xml"], 1)


def test_the_errors_of_a_left_over_sitemap_are_mended_by_deleting_it():
    old = urlset("<url><loc>http://localhost:1313/de/</loc></url>")
    report = lint(build({"sitemap.xml": listing("/"), "de/sitemap.xml": old}))
    assert [it.first.rule for it in report.problems] == ["loc-host-local", "sitemap-orphan"]
    assert all("delete it" in problem.remedy for problem in report.problems)


def test_a_page_that_a_rule_hides_is_not_said_to_be_at_its_own_url():
    files = {"sitemap.xml": listing("/", "/tea/"), "_redirects": "/tea/* /404.html 404!"}
    [finding] = lint(build(files, ["/tea/"]), host="netlify", select=["page-missing"]).findings
    assert "_redirects:1" in finding.help


def test_one_dead_canonical_on_every_page_is_one_mistake_of_the_template():
    pages = {path: canonical(f"{SITE}/undefined") for path in ("/", *SOUND)}
    [problem] = lint(build({"sitemap.xml": listing(*pages)}, pages)).problems
    assert problem.title == f"all 4 listed pages name {SITE}/undefined as their canonical"


def test_with_no_known_host_a_canonical_is_judged_by_its_path_and_no_url_is_suggested():
    pages = dict.fromkeys(SOUND, PAGE) | {"/tea/": canonical(f"{SITE}/tea/")}
    pages["/pots/"] = canonical("https://www.acme.net/pots/")
    folder = build({"sitemap.xml": relative("/", "/tea/", "/pots/", "/mugs")}, pages)
    report = lint(folder, host="netlify")
    assert [(it.rule, it.suggestion) for it in report.findings if it.rule.startswith("page-")] == [
        ("page-redirect", None)
    ]


def test_a_fragment_does_not_hide_the_spelling_of_a_dead_url():
    report = lint(build({"sitemap.xml": listing("/", "/Tea/#top")}, ["/tea/"]))
    [missing] = [it for it in report.findings if it.rule == "page-missing"]
    assert missing.suggestion == f"{SITE}/tea/"


def test_escapes_that_are_not_utf_8_still_tell_pages_apart():
    pages = {"/tea/": canonical(f"{SITE}/tea/?q=%E1")}
    report = lint(build({"sitemap.xml": listing("/", "/tea/?q=%E0")}, pages))
    account = report.sites[0].account
    assert (account.not_indexable, account.indexed_elsewhere) == (1, 0)
    assert [record.obstacle for record in report.records if record.obstacle] == ["canonical"]
    assert not is_respelling(f"{SITE}/%E0%E1/", f"{SITE}/%E2%E3/")


def test_an_absolute_index_gives_the_address_of_its_relative_pages():
    files = {"sitemap.xml": index("/pages.xml"), "pages.xml": relative("/", *SOUND)}
    report = lint(build(files, SOUND))
    assert {finding.rule for finding in report.findings} == {"loc-not-absolute"}
