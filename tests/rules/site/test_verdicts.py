"""When a site fails as a whole, and which of its pages a run requests."""

import json
from pathlib import Path

import pytest
from server import PAGE, answer, page, redirect
from sites import NOINDEX, SHELL, alternates, brief, build, built, canonical, image, lint, listing
from support import SITE, entry, index, invoke, pages_not_checked, urlset, write

MOVED = {"_redirects": "/old/* /new/:splat 301"}
SOON = "<!doctype html><html><title>Soon</title><body><h1>We open next week</h1></body></html>"


def moved_site(moved, sound):
    pages = [f"/{n}/" for n in range(sound)]
    old, new = ([f"/{top}/{n}/" for n in range(moved)] for top in ("old", "new"))
    return build({"sitemap.xml": listing(*pages, *old), **MOVED}, pages + new)


def severities(report):
    return {finding.severity for finding in report.findings if finding.severity != "note"}


@pytest.mark.parametrize(
    ("moved", "sound", "severity"),
    [(3, 2, "error"), (3, 3, "warning"), (2, 0, "warning"), (9, 8, "error")],
)
def test_a_fault_that_costs_most_pages_and_three_is_an_error(moved, sound, severity):
    assert severities(lint(moved_site(moved, sound))) == {severity}


def test_a_configured_severity_wins_over_reach():
    assert lint(moved_site(5, 1), severity={"page-redirect": "warning"}).passed


def test_what_is_ignored_or_in_the_baseline_has_no_reach():
    ignores = {"/old/0/": ["page-redirect"], "/old/1/": ["page-redirect"]}
    assert severities(lint(moved_site(4, 1), per_url_ignores=ignores)) == {"warning"}
    assert invoke(moved_site(3, 1), "--write-baseline", "known.json").exit_code == 0
    assert brief(lint(moved_site(4, 1), baseline="known.json")) == [
        "page-redirect warning /old/3/ /new/3/"
    ]


def test_pages_that_are_indexed_under_another_spelling_are_not_lost():
    paths = [f"/{n}/" for n in range(5)]
    folder = build({"sitemap.xml": listing(*(path[:-1] for path in paths))}, paths)
    report = lint(folder, host="github-pages")
    [site] = report.sites
    assert (report.passed, site.account.indexable, site.account.indexed_elsewhere) == (True, 0, 5)


@pytest.mark.parametrize(("end", "passes"), [("/en{}", True), ("/login?next={}", False)])
def test_temporary_redirects_fail_a_site_only_if_they_lead_to_one_page(site, end, passes):
    paths = [f"/{name}/" for name in "abcd"]
    site.publish({path: redirect(end.format(path), 307) for path in paths})
    site.routes |= {end.format(path): PAGE for path in paths}
    assert lint(site.url).passed == passes


def test_a_redirect_to_a_refusal_is_not_checked(site):
    site.publish({"/": PAGE, "/a/": PAGE, "/club/": redirect("/login", 302)})
    site.routes["/login"] = answer(401)
    report = lint(site.url)
    assert brief(report, site.url) == ["page-unchecked warning /club/"]
    assert (report.pages_checked, pages_not_checked(report)) == (2, 1)


@pytest.mark.parametrize("count", [4, 150])
def test_one_text_for_most_pages_fails_the_site(site, count):
    site.publish(dict.fromkeys((f"/{number}/" for number in range(count)), SOON))
    report = lint(site.url, check_urls=True)
    assert [(f.rule, f.severity) for f in report.findings] == [("page-soft-404", "error")] * count


def test_one_title_for_all_pages_costs_only_a_few_more_requests(site):
    site.publish({f"/{number}/": PAGE for number in range(150)})
    assert lint(site.url, check_urls=True).findings == []
    assert len(site.pages_asked) < 160


def test_a_copy_of_an_app_s_shell_for_each_route_is_not_checked():
    report = lint(built(dict.fromkeys(["/", "/a/", "/b/", "/c/"], SHELL)))
    assert (report.passed, pages_not_checked(report)) == (True, 3)


def test_a_page_that_a_script_fills_by_its_query_is_one_page():
    urls = [f"/item.html?id={number}" for number in range(5)]
    assert brief(lint(build({"sitemap.xml": listing("/", *urls)}, {"/item.html": SOON}))) == []


def test_the_first_page_of_each_language_is_no_canonical_for_the_rest():
    pages = {
        f"/{top}/{name}": canonical(f"/{top}/") for top in ("de", "en") for name in ("", "a/", "b/")
    }
    report = lint(built(pages), severity={"page-redirect": "note"})
    assert [(f.severity, f.suggestion) for f in report.findings if f.url != f"{SITE}/"] == [
        ("error", None)
    ] * 4


def test_staging_is_not_blamed_where_the_home_page_can_be_indexed():
    report = lint(
        built({f"/{number}/": page(NOINDEX) for number in range(4)}), select="page-noindex"
    )
    assert {(f.cause.topic, "staging" in f.cause.remedy) for f in report.findings} == {
        (None, False)
    }


def large_site(server):
    items, posts = ([f"/{name}/{n}" for n in range(size)] for name, size in (("i", 900), ("p", 3)))
    server.routes = {
        "/sitemap.xml": index(f"{server.url}/items.xml", f"{server.url}/posts.xml"),
        "/items.xml": server.urlset("/", *items),
        "/posts.xml": server.urlset(*posts),
        **dict.fromkeys(["/", *items, *posts], PAGE),
    }


def test_an_address_has_the_same_fifty_pages_checked_each_time(site):
    large_site(site)
    [account] = [each.account for each in lint(site.url).sites]
    first, site.requests = sorted(site.pages_asked), []
    assert (account.sample, account.indexable, account.not_requested) == (50, 50, 854)
    assert (len(first), "/" in first, any(path.startswith("/p/") for path in first)) == (
        50,
        True,
        True,
    )
    lint(site.url)
    assert sorted(site.pages_asked) == first


def test_the_default_sample_makes_few_requests_for_alternates_and_images(site):
    def more(n):
        return alternates(en=f"{site.url}/{n}", de=f"{site.url}/de/{n}") + image(
            f"{site.url}/{n}.png"
        )

    site.routes = {path: PAGE for n in range(99) for path in (f"/{n}", f"/de/{n}")}
    site.routes |= {f"/{n}.png": "picture" for n in range(99)}
    site.routes["/sitemap.xml"] = urlset(*(entry(f"{site.url}/{n}", more(n)) for n in range(99)))
    report = lint(site.url)
    [own] = report.sites
    assert (len(site.pages_asked), own.media_checked, own.media_not_checked) == (91, 20, 30)


@pytest.mark.parametrize("arguments", [["--no-check-urls"], ["/sitemap.xml"]])
def test_no_page_is_requested_on_demand_or_for_a_sitemap_s_own_url(site, arguments):
    large_site(site)
    Path("sitemaplint.toml").write_text("sample = 5" * (arguments[0] == "--no-check-urls"))
    words = [site.url, *arguments] if arguments[0].startswith("-") else [site.url + arguments[0]]
    result = invoke(*words)
    assert (result.exit_code, site.pages_asked, "--check-urls" in result.stdout) == (0, [], True)


def test_no_check_urls_cannot_be_given_with_a_flag_that_requests_pages():
    result = invoke(built({"/": PAGE}), "--no-check-urls", "--crawl")
    assert (result.exit_code, "contradicts --crawl" in result.stderr) == (2, True)


def test_a_refused_sample_is_one_warning_unless_it_was_asked_for(site):
    site.publish({f"/{number}": answer(403) for number in range(9)})
    assert brief(lint(site.url)) == ["page-unchecked warning"]
    assert invoke(site.url, "--check-urls").exit_code == 2


def test_a_site_that_goes_down_leaves_the_run_incomplete_and_the_baseline_alone(site):
    def reply():
        return PAGE if len(site.pages_asked) <= 30 else answer(500)

    site.publish(dict.fromkeys((f"/{number}" for number in range(40)), reply))
    site.routes["*"] = lambda: answer(404 if len(site.pages_asked) <= 30 else 500)
    result = invoke(site.url, "--write-baseline", "known.json", "--format", "json")
    assert (result.exit_code, Path("known.json").exists()) == (2, False)
    assert "page-missing" not in {
        finding["rule"] for finding in json.loads(result.stdout)["findings"]
    }


@pytest.mark.parametrize(("listed", "warnings"), [(0, 1), (20, 0)])
def test_a_sitemap_that_lacks_most_of_the_home_page_s_links(site, listed, warnings):
    paths = [f"/post-{number}/" for number in range(30)]
    archives = [f"/page/{number}/" for number in range(9)] + ["/2026/03/", "/feed/"]
    home = PAGE.replace("</body>", "".join(f'<a href="{path}">a</a>' for path in paths + archives))
    site.publish({"/": home, **dict.fromkeys(paths[:listed], PAGE)})
    site.routes |= dict.fromkeys(paths + archives, PAGE)
    report = lint(site.url)
    assert (report.count("warning"), report.count("note")) == (warnings, min(20, 30 - listed))
    assert set(site.pages_asked).isdisjoint(archives)


def test_an_alternate_that_a_function_may_serve_is_named():
    links = alternates(en=f"{SITE}/", de=f"{SITE}/de/")
    files = {
        "sitemap.xml": urlset(entry("/", links)),
        "_redirects": "/de/* https://x.net/:splat 200",
    }
    assert brief(lint(build(files)), notes=True) == ["page-unchecked note /de/"]


def test_each_site_has_its_own_exit_code_by_its_own_fail_on():
    for name in ("lax", "strict"):
        files = {"sitemap.xml": listing("/", "/old/"), "index.html": PAGE, "new.html": PAGE}
        write(Path(name, "dist"), files | {"_redirects": "/old/ /new 301"})
    Path("strict/sitemaplint.toml").write_text('fail-on = "warning"')
    result = invoke("lax/dist", "strict/dist", "absent", "--format", "json")
    codes = {site["name"]: site["exit_code"] for site in json.loads(result.stdout)["sites"]}
    assert codes == {"lax/dist": 0, "strict/dist": 1, "absent": 2}
    assert invoke("lax/dist", "strict/dist").exit_code == 1


@pytest.mark.parametrize(
    ("end", "is_fault"), [("", True), ("</div></div>", False), ("</html>", False)]
)
def test_a_page_that_php_breaks_off_without_a_message(site, end, is_fault):
    body = f"<!doctype html><title>Tea</title><div><div><h1>Tea</h1>{end}"
    site.publish({"/": PAGE, "/tea/": answer(body=body, X_Powered_By="PHP/8.4"), "/mugs/": body})
    assert brief(lint(site.url), site.url) == ["page-soft-404 warning /tea/"] * is_fault


def test_the_build_folder_s_name_in_every_url_does_not_pass_unseen():
    report = lint(build({"sitemap.xml": listing("/dist/", "/dist/a/")}, ["/a/"]))
    assert [finding.rule for finding in report.findings] == ["address-mismatch"]


def test_the_data_of_a_page_called_sitemap_is_no_text_sitemap():
    files = {"sitemap.xml": listing("/"), "sitemap.txt": '1:"$Sreact.fragment"\n'}
    assert brief(lint(build(files, ["/sitemap.html"]))) == []
    assert not lint(build({"sitemap.txt": f"{SITE}/\n{SITE}/gone/\n"})).passed


def test_a_return_link_in_the_page_s_head_makes_its_absence_from_the_entry_a_note():
    sitemap = urlset(entry("/", alternates(de=f"{SITE}/de/")), entry("/de/"))
    back = page(f'<link rel="alternate" hreflang="en" href="{SITE}/">')
    for german, severity in ((PAGE, "warning"), (back, "note")):
        report = lint(
            build({"sitemap.xml": sitemap}, {"/de/": german}), select="hreflang-no-return"
        )
        assert [finding.severity for finding in report.findings] == [severity]


@pytest.mark.parametrize(("pages", "advice"), [(["/de/a/"], "name it"), ([], "delete it")])
def test_an_orphan_is_to_be_named_only_if_its_pages_exist(pages, advice):
    files = {"sitemap.xml": listing("/"), "de/sitemap.xml": listing("/de/a/")}
    [finding] = lint(build(files, pages), select="sitemap-orphan").findings
    assert advice in finding.remedy


def test_a_build_for_github_com_fails():
    files = {"sitemap.xml": listing("https://github.com/docs/", "https://github.com/docs/a/")}
    assert {f.rule for f in lint(build(files, ["/a/"])).findings} == {"address-placeholder"}


def test_redirects_by_several_lines_of_a_host_s_file_are_one_problem():
    rules = "".join(f"/{name}/ https://teas.net/{name}x 301\n" for name in "abc")
    pages = dict.fromkeys(["/", "/d/", "/e/", "/f/"], PAGE) | dict.fromkeys(["/a/", "/b/", "/c/"])
    assert len(lint(built(pages, _redirects=rules)).problems) == 1


def test_listed_urls_that_the_folder_cannot_answer_for_are_named():
    files = {"sitemap.xml": listing("/", "/a/", "https://shop.acme.net/")}
    assert "Skipped: 1 listed URL (it is not served" in invoke(build(files, ["/a/"])).stdout


def test_one_rendered_text_inside_an_app_s_root_is_a_warning(site):
    text = "<h1>Soon</h1><p>We are working on something new. Please come back next week.</p>"
    soon = f'<!doctype html><title>Soon</title><script src="/a.js"></script><div id="__next">{text}'
    site.publish(dict.fromkeys(("/a/", "/b/", "/c/"), soon))
    assert {(f.rule, f.severity) for f in lint(site.url).findings} == {("page-soft-404", "warning")}


def test_a_failing_home_page_is_reported_though_it_is_not_listed(site):
    site.publish({"/a/": PAGE, "/b/": PAGE})
    site.routes["/"] = answer(500)
    assert brief(lint(site.url), site.url) == ["page-missing warning /"]


def test_a_base_path_that_an_index_s_children_lack_is_none():
    files = {"sitemap.xml": index("/pages.xml"), "pages.xml": listing("/x/", "/x/a/", "/x/b/")}
    assert brief(lint(build(files, ["/a/", "/b/"]))) == [
        f"page-missing error /x{path} {path}" for path in ("/", "/a/", "/b/")
    ]


def test_a_page_has_moved_also_where_the_host_first_respells_its_old_url():
    text = "<!doctype html><title>About</title><body><p>We have sold tea since 1990.</p>"
    write(
        Path("old"), {"sitemap.xml": listing("/", "/about"), "index.html": PAGE, "about.html": text}
    )
    write(Path(), {"vercel.json": '{"trailingSlash": true, "outputDirectory": "dist"}'})
    report = lint(built({"/": PAGE, "/team/": text}), previous="old", select="previous-url-dead")
    assert brief(report) == ["previous-url-dead error /about"]
    assert '"/about/"' in report.findings[0].help


@pytest.mark.parametrize(
    ("first", "rules"), [("true", "page-unchecked"), ("false", "page-redirect")]
)
def test_a_worker_that_comes_first_may_hide_the_host_s_redirect(first, rules):
    settings = f'main = "w.js"\n[assets]\ndirectory = "dist"\nrun_worker_first = {first}\n'
    write(Path(), {"wrangler.toml": settings})
    assert [f.rule for f in lint(built({"/": PAGE, "/a.html": PAGE})).findings] == [rules]


def test_the_address_of_a_host_that_we_do_not_model_outranks_other_hosts_files():
    sitemap = listing("https://acme.onrender.com/", "https://acme.onrender.com/Tea.html")
    assert brief(lint(build({"sitemap.xml": sitemap, "_redirects": ""}, ["/Tea.html"]))) == []


def test_no_cause_is_named_that_holds_on_only_one_of_two_hosts():
    report = lint(built(dict.fromkeys(["/", "/Tea.html", "/Mugs.html"], PAGE), _redirects=""))
    assert {(f.rule, f.cause, f.suggestion) for f in report.findings} == {
        ("page-redirect", None, None)
    }


def test_a_page_that_github_pages_leaves_out_does_not_count_as_indexable():
    report = lint(built({"/": PAGE, "/_a/": PAGE}), host="github-pages")
    assert (report.passed, [record.indexable for record in report.records]) == (True, [True, False])
