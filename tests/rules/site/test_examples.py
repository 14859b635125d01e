"""Every site rule has an example in its docstring, or a site here, that fails without it."""

import re
from pathlib import Path

import pytest
from server import PAGE, answer, page, redirect
from sites import SHELL, alternates, build, built, image, lint, listing
from support import CORE, SITE, entry, index, urlset, write

from sitemaplint.formats.manual import Manual
from sitemaplint.settings.registry import all_rules

RULES = {name: rule for name, rule in all_rules().items() if rule.is_site_rule}
EXAMPLES = [(name, *example) for name in RULES for example in Manual(RULES[name]).examples]
OLD = [f"/{number}/" for number in range(5)]
STYLED = '?><?xml-stylesheet type="text/xsl" href="/gone.xsl"?>'


def found_in(example):
    """On a site that has `/`, `/teapots/` and `/teapot.jpg`."""
    files = {"sitemap.xml": listing("/"), "teapot.jpg": "picture"}
    if re.match("<meta|<link|<title", example):
        files["index.html"] = f"<html><head>{example}</head><body>Tea"
    elif example.startswith("<sitemap>"):
        files["sitemap.xml"] = f"<sitemapindex {CORE}>{example}</sitemapindex>"
        files["a.xml"] = listing("/")
    elif example.startswith("<url>"):
        files["sitemap.xml"] = urlset(example)
    elif example.startswith("<loc>"):
        files["sitemap.xml"] = urlset(f"<url>{example}</url>")
    else:
        files["sitemap.xml"] = urlset(entry("/", example))
    served = re.search(r"served from (\S+)", example)
    return lint(build(files, ["/teapots/"]), base_url=served and served[1]).findings


@pytest.mark.parametrize(("name", "label", "example"), EXAMPLES)
def test_an_example_is_true(name, label, example):
    assert (name in {finding.rule for finding in found_in(example)}) == (label == "Bad")


def _dated(paths, date):
    return urlset(*(entry(path, f"<lastmod>{date}</lastmod>") for path in paths))


def _since(old, folder):
    write(Path(), {"old.xml": old})
    return lint(folder, previous="old.xml")


def _served(server, routes, path="", **options):
    server.routes |= {"/sitemap.xml": server.urlset("/"), "/": PAGE, **routes}
    return lint(server.url + path, **options)


def _two_versions(german_calls_english):
    english = alternates(en=f"{SITE}/", de=f"{SITE}/de/")
    german = alternates(de=f"{SITE}/de/", **{german_calls_english: f"{SITE}/"})
    return urlset(entry("/", english)).encode(), urlset(entry("/de/", german)).encode()


ON_DISK = {
    "address-mismatch": lambda: lint(built({"/": PAGE}, CNAME="tea.net")),
    "host-file-invalid": lambda: lint(built({"/": PAGE}, **{"vercel.json": "{"})),
    "host-no-rewrite": lambda: lint(built({"/": SHELL, "/tea": None})),
    "host-underscore-path": lambda: lint(built({"/": PAGE, "/_a/": PAGE}, CNAME="acme.net")),
    "hreflang-files-disagree": lambda: lint(*_two_versions("fr")),
    "hreflang-page-mismatch": lambda: lint(
        build(
            {"sitemap.xml": urlset(entry("/", alternates(en=f"{SITE}/")))},
            {"/": page('<link rel="alternate" hreflang="en" href="/en/">')},
        )
    ),
    "index-child-missing": lambda: lint(build({"sitemap.xml": index("/a.xml")})),
    "index-child-unchecked": lambda: lint(index("/a.xml").encode()),
    "index-duplicate-url": lambda: lint(
        build(
            {"sitemap.xml": index("/a.xml", "/b.xml"), "a.xml": listing("/"), "b.xml": listing("/")}
        )
    ),
    "index-lastmod-stale": lambda: lint(
        build(
            {
                "sitemap.xml": index("/a.xml").replace(
                    "</loc>", "</loc><lastmod>2020-01-01</lastmod>"
                ),
                "a.xml": _dated(["/"], "2025-01-01"),
            }
        )
    ),
    "index-nested": lambda: lint(build({"sitemap.xml": index("/sitemap.xml")})),
    "lastmod-stale": lambda: lint(
        build(
            {"sitemap.xml": _dated(["/"], "2024-01-01")},
            {"/": page('<meta property="og:updated_time" content="2025-01-01">')},
        )
    ),
    "media-noindex": lambda: lint(
        build(
            {
                "sitemap.xml": urlset(entry("/", image(f"{SITE}/a.png"))),
                "a.png": "picture",
                "_headers": "/a.png\n  X-Robots-Tag: noindex\n",
            }
        )
    ),
    "media-blocked": lambda: lint(
        build(
            {
                "sitemap.xml": urlset(entry("/", image(f"{SITE}/a.png"))),
                "robots.txt": "User-agent: Googlebot-Image\nDisallow: /a",
            }
        )
    ),
    "page-blocked": lambda: lint(
        built({"/": PAGE}, **{"robots.txt": "User-agent: *\nDisallow: /"})
    ),
    "page-missing": lambda: lint(built({"/": PAGE, "/tea/": None})),
    "page-unlisted": lambda: lint(build({"sitemap.xml": listing("/")}, ["/tea/"])),
    "previous-host-changed": lambda: _since(listing("https://tea.net/"), built({"/": PAGE})),
    "previous-lastmod-bumped": lambda: _since(
        _dated(OLD, "2025-01-01"), build({"sitemap.xml": _dated(OLD, "2026-01-01")}, OLD)
    ),
    "previous-lastmod-unchanged": lambda: lint(
        build({"sitemap.xml": _dated(["/"], "2025-01-01")}),
        previous=write(
            Path("old"), {"sitemap.xml": _dated(["/"], "2025-01-01"), "index.html": "<p>Mugs"}
        ),
    ),
    "previous-redirect-weak": lambda: _since(
        listing("/", *OLD), built({"/": PAGE}, _redirects="\n".join(f"{old} /" for old in OLD))
    ),
    "previous-url-dead": lambda: _since(listing("/", "/tea/"), built({"/": PAGE})),
    "previous-url-dropped": lambda: _since(listing("/", "/tea/"), listing("/").encode()),
    "previous-urls-lost": lambda: _since(listing(*OLD), built({"/": PAGE})),
    "robots-sitemap-missing": lambda: lint(
        built({"/": PAGE}, **{"robots.txt": f"Sitemap: {SITE}/a.xml"})
    ),
    "sitemap-orphan": lambda: lint(built({"/": PAGE}, **{"sitemap-old.xml": listing("/a")})),
    "sitemap-stylesheet": lambda: lint(build({"sitemap.xml": listing("/").replace("?>", STYLED)})),
}
SERVED = {
    "address-foreign": lambda site: _served(site, {"/sitemap.xml": listing("/")}),
    "media-unchecked": lambda site: _served(
        site,
        {"/sitemap.xml": urlset(entry(f"{site.url}/", image(f"{site.url}/a"))), "/a": answer(403)},
        check_urls=True,
    ),
    "page-unchecked": lambda site: _served(
        site, {"/sitemap.xml": site.urlset("/", "/a"), "/a": answer(403)}, check_urls=True
    ),
    "preview-noindex": lambda site: _served(
        site, {"/robots.txt": "User-agent: *\nDisallow: /"}, base_url=SITE
    ),
    "preview-own-address": lambda site: _served(site, {}, base_url=SITE),
    "robots-unchecked": lambda site: _served(site, {"/robots.txt": answer(500)}),
    "sitemap-content-type": lambda site: _served(
        site, {"/sitemap.xml": answer(body=site.urlset("/"), Content_Type="text/html")}
    ),
    "sitemap-status": lambda site: _served(site, {"/sitemap.xml": answer(404, site.urlset("/"))}),
    "sitemap-redirect": lambda site: _served(
        site, {"/old.xml": redirect("/sitemap.xml")}, "/old.xml"
    ),
}


@pytest.mark.parametrize("name", ON_DISK)
def test_a_folder_shows_the_fault(name):
    assert name in {finding.rule for finding in ON_DISK[name]().findings}


@pytest.mark.parametrize("name", SERVED)
def test_a_server_shows_the_fault(name, public):
    assert name in {finding.rule for finding in SERVED[name](public).findings}


def test_no_rule_is_left_out():
    with_examples = {name for name, label, _ in EXAMPLES if label == "Bad"}
    assert with_examples | ON_DISK.keys() | SERVED.keys() == RULES.keys()


def test_files_that_agree_on_languages_pass():
    assert lint(*_two_versions("en")).findings == []
