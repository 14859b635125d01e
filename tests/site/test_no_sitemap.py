"""What we say when a served site has no sitemap, or one cannot be read."""

import pytest
from server import PAGE, answer, page, redirect
from sites import NOINDEX, brief, lint
from support import index, invoke

WORDPRESS = page(f'{NOINDEX}<meta name="generator" content="WordPress 6.8">')


@pytest.mark.parametrize(
    ("routes", "words"),
    [
        ({"/": PAGE}, "/sitemap.xml answers HTTP 404"),
        ({"/robots.txt": "User-agent: *"}, "robots.txt leads to none"),
        ({}, "the home page answers HTTP 404"),
        ({"*": PAGE}, "/sitemap.xml answers with an HTML page"),
        (
            {"/sitemap.xml": redirect("/en/sitemap.xml", 307)},
            "/en/sitemap.xml, which answers HTTP 404",
        ),
        ({"/sitemap.xml": answer(500), "/": PAGE}, "/sitemap.xml answers HTTP 500"),
        ({"*": answer(500)}, "seems to be down; its home page answers HTTP 500"),
        ({"/": WORDPRESS}, "Discourage search engines"),
    ],
)
def test_what_came_back(site, routes, words):
    site.routes = routes
    result = invoke(site.url)
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_redirect_to_a_closed_port_is_named(site, serve):
    closed = serve()
    closed.close()
    site.routes["/sitemap.xml"] = redirect(f"{closed.url}/sitemap.xml")
    assert f"redirects (301) to {closed.url}/" in invoke(f"{site.url}/sitemap.xml").stderr


def test_a_wrong_target_is_told_of_the_sitemap_that_is_there(site):
    site.routes["/wp-sitemap.xml"] = site.urlset("/")
    assert f"a sitemap at {site.url}/wp-sitemap.xml" in invoke(f"{site.url}/sitemap.xml").stderr


def test_robots_is_given_the_sitemap_that_was_found_instead(site):
    site.publish({"/": PAGE})
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/pub/map.xml"
    [finding] = lint(site.url).findings
    assert (finding.rule, finding.suggestion) == (
        "robots-sitemap-missing",
        f"{site.url}/sitemap.xml",
    )


@pytest.mark.parametrize("path", ["", "/a.xml"])
@pytest.mark.parametrize("status", [404, 500])
def test_a_sound_body_under_an_error_status_is_linted(site, path, status):
    site.routes = {
        "/sitemap.xml": index(f"{site.url}/a.xml"),
        "/a.xml": answer(status, site.urlset("/", "/gone") + f"<!--{' ' * 2**20}-->"),
        "/": PAGE,
    }
    found = brief(lint(site.url + path, check_urls=True), site.url)
    assert found == ["sitemap-status error", "page-missing error /gone"]
