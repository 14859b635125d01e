"""One fault hides no other, and each problem says how to mend it, so one round is enough."""

import pytest
from server import PAGE, page
from sites import NOINDEX, brief, build, lint
from support import SITE, urlset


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
