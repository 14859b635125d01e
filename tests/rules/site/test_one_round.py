"""One fault hides no other, and each problem says how to mend it, so one round is enough."""

from pathlib import Path

import pytest
from server import PAGE, page
from sites import NOINDEX, alternates, brief, build, built, lint
from support import SITE, entry, invoke, urlset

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
