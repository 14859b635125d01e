"""A server that stands in for the public site, which gets no request."""

import pytest
from server import PAGE, answer, page, redirect
from sites import NOINDEX, alternates, brief, canonical, image, lint, listing
from support import SITE, entry, index, invoke, urlset


@pytest.fixture(autouse=True)
def _production_is_left_alone(production, request):
    yield
    if "asks_the_listed_site" not in request.node.name:
        assert production.paths == []


@pytest.mark.parametrize("path", ["", "/robots.txt", "/all.xml"])
@pytest.mark.parametrize("base_url", [None, SITE])
def test_it_answers_for_children_pages_redirects_alternates_and_images(site, path, base_url):
    extras = alternates(en=f"{SITE}/", de=f"{SITE}/de/") + image(f"{SITE}/a.png")
    site.routes = {
        "/robots.txt": f"Sitemap: {SITE}/all.xml",
        "/all.xml": index("/a.xml"),
        "/a.xml": urlset(entry("/", extras), entry("/gone/"), entry("/tea")),
        "/": canonical(f"{site.url}/"),
        "/tea": redirect(f"{site.url}/tea/"),
        "/tea/": PAGE,
    }
    report = lint(site.url + path, check_urls=True, base_url=base_url)
    assert brief(report) == [
        "hreflang-not-indexable warning /",
        "media-missing warning /",
        "page-missing error /gone/",
        "page-redirect warning /tea /tea/",
    ]
    assert {finding.path for finding in report.findings} == {f"{SITE}/a.xml"}
    assert report.assumptions == [f"{site.url}/ answers as a preview of {SITE}/"]
    assert len(site.paths) == len(set(site.paths))


def test_a_sitemap_that_the_preview_lacks_is_not_taken_from_production(site):
    site.routes["/robots.txt"] = f"Sitemap: {SITE}/sitemap.xml"
    result = invoke(site.url, "--check-urls")
    assert (result.exit_code, "robots-sitemap-missing" in result.stdout) == (2, True)


@pytest.mark.parametrize(
    ("served", "target", "base"),
    [("/docs", "", "/docs"), ("/pr-12", "/pr-12/", ""), ("/pr-12", "/pr-12/sitemap.xml", "/docs")],
)
def test_paths(public, served, target, base):
    public.routes = {
        f"{served}/sitemap.xml": listing(f"{base}/", f"{base}/a", f"{base}/gone"),
        f"{served}/": PAGE,
        f"{served}/a": canonical(f"{served}/a"),
    }
    report = lint(public.url + target, check_urls=True, base_url=f"{SITE}{base}/")
    assert brief(report) == [f"page-missing error {base}/gone"]


def test_a_sitemap_in_a_folder_of_its_own_does_not_move_the_site(site):
    site.routes = {
        "/robots.txt": f"Sitemap: {SITE}/maps/a.xml",
        "/maps/a.xml": listing("/a"),
        "/a": PAGE,
    }
    assert lint(f"{site.url}/maps/a.xml", check_urls=True, base_url=SITE).findings == []


def test_a_previews_own_path_may_have_the_word_sitemap(site):
    top = "/preview/sitemap-fix"
    site.routes = {f"{top}/sitemap.xml": listing("/a"), f"{top}/a": PAGE}
    assert lint(f"{site.url}{top}/sitemap.xml", check_urls=True, base_url=SITE).findings == []


def test_a_missing_base_path_is_named_with_the_right_urls(site):
    site.routes = {"/docs/sitemap.xml": listing("/", "/a", "/b")}
    site.routes |= dict.fromkeys(["/docs/", "/docs/a", "/docs/b"], PAGE)
    report = lint(f"{site.url}/docs/", check_urls=True)
    assert {f.cause.title for f in report.findings} == {
        "the sitemap writes /page where the site has /docs/page"
    }
    assert "page-missing error /a /docs/a" in brief(report)


def test_other_spellings_and_old_domains_are_not_asked_for_their_pages(site):
    site.routes = {"/sitemap.xml": listing("/", "https://www.acme.net/a"), "/": PAGE}
    report = lint(site.url, check_urls=True, base_url=SITE)
    assert [finding.rule for finding in report.findings] == ["loc-out-of-scope"]
    assert [record.status for record in report.records] == [200, None]


@pytest.mark.parametrize(
    ("path", "words"),
    [("/sitemap.xml", f"redirects (301) to {SITE}/"), ("/a", "redirects it to its public address")],
)
def test_one_that_sends_us_to_production_is_not_checked(site, path, words):
    site.routes = {"/sitemap.xml": listing("/a"), path: redirect(SITE + path)}
    result = invoke(site.url, "--check-urls")
    assert (result.exit_code, words in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("home", "severity"), [(PAGE, "note"), (canonical("/"), "note"), (canonical(SITE), "warning")]
)
def test_one_that_lists_its_own_address(site, home, severity):
    report = lint(site.publish({"/": home}), check_urls=True, base_url=SITE)
    assert (brief(report, notes=True), report.pages_checked) == (
        [f"preview-own-address {severity}"],
        1,
    )


def test_a_target_on_the_base_url_s_origin_is_no_preview(site):
    report = lint(site.publish({"/": PAGE}), check_urls=True, base_url=site.url)
    assert (report.findings, report.assumptions) == ([], [])


def _shut(server):
    hidden = answer(body=PAGE, X_Robots_Tag="noindex")
    server.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /",
        "/sitemap.xml": listing("/", "/draft"),
        "/": hidden,
        "/draft": hidden._replace(body=page(NOINDEX)),
    }
    return brief(lint(server.url, check_urls=True, base_url=SITE))


def test_on_the_internet_a_blanket_noindex_is_one_warning(public):
    assert _shut(public) == ["preview-noindex warning", "page-noindex error /draft"]


def test_on_loopback_it_is_the_application_s_own(site):
    assert {"page-noindex error /", "page-blocked error /"} <= set(_shut(site))


@pytest.mark.parametrize("path", ["", "/sitemap.xml"])
def test_a_public_server_of_another_site_asks_the_listed_site_only_for_robots(
    public, production, path
):
    public.routes["/sitemap.xml"] = listing("http://acme.net/", "http://acme.net/a")
    [finding] = lint(public.url + path, check_urls=True).findings
    assert (finding.rule, "--base-url http://acme.net/" in finding.help) == (
        "address-foreign",
        True,
    )
    assert production.paths == ["http://acme.net/robots.txt"]
    production.routes = {production.paths[0]: f"Sitemap: {public.url}/sitemap.xml"}
    assert lint(public.url + path, check_urls=False).findings == []


def test_an_address_that_redirects_asks_the_listed_site(public):
    public.routes = {"/sitemap.xml": listing("http://acme.net/"), "/": redirect("http://acme.net/")}
    assert "address-foreign" not in {finding.rule for finding in lint(public.url).findings}


def test_a_long_first_entry_does_not_hide_that_it_is_one(site):
    long = entry("/", f"<!--{' ' * 100_000}-->")
    site.routes = {"/sitemap.xml": urlset(long, entry("/gone/")), "/": PAGE}
    assert brief(lint(site.url, check_urls=True)) == ["page-missing error /gone/"]


@pytest.mark.parametrize("order", [sorted, reversed])
def test_it_stands_for_the_site_that_most_urls_name(site, serve, order):
    site.routes = {
        "/sitemap.xml": index(*order(["/a.xml", "/b.xml"])),
        "/a.xml": listing(f"{serve().url}/"),
        "/b.xml": listing("/", "/a"),
    }
    assert lint(site.url).assumptions == [f"{site.url}/ answers as a preview of {SITE}/"]


def test_the_search_for_a_sitemap_is_not_followed_to_production(site):
    site.routes = dict.fromkeys(["/", "/sitemap.xml"], redirect(f"{SITE}/"))
    result = invoke(site.url)
    assert (result.exit_code, f"redirects (301) to {SITE}/" in result.stderr) == (2, True)


def test_a_stale_robots_line_is_not_followed_to_production(site):
    site.publish({"/": PAGE})
    site.routes["/robots.txt"] = f"Sitemap: {SITE}/old.xml"
    [finding] = lint(site.url, select="robots-sitemap-missing").findings
    assert finding.suggestion == f"{SITE}/sitemap.xml"
