"""One fault in a URL gives one finding, with the right value; look-alikes give none."""

from xml.sax.saxutils import escape, quoteattr

import pytest
from marked import fixed
from support import SITE, entry, faults, findings, urlset

from sitemaplint import lint

# The URL, the rule and the suggestion. "~" stands for the site.
FAULTY = [
    ("/tea", "loc-not-absolute", "~/tea"),
    ("tea.html", "loc-not-absolute", None),
    ("./tea", "loc-not-absolute", None),
    ("../tea", "loc-not-absolute", None),
    ("//acme.net/tea", "loc-not-absolute", "~/tea"),
    ("acme.net/tea", "loc-not-absolute", "~/tea"),
    ("www.acme.net/tea", "loc-not-absolute", "https://www.acme.net/tea"),
    ("not a url at all", "loc-not-absolute", None),
    ('"~/tea"', "loc-not-absolute", "~/tea"),
    ("https:/acme.net/tea", "loc-scheme", "~/tea"),
    ("https//acme.net/tea", "loc-scheme", "~/tea"),
    ("https:acme.net/tea", "loc-scheme", "~/tea"),
    ("https:\\\\acme.net/tea", "loc-scheme", "~/tea"),
    ("htps://acme.net/tea", "loc-scheme", None),
    ("mailto:tea@acme.net", "loc-scheme", None),
    ("javascript:void(0)", "loc-scheme", None),
    ("file:///srv/www/tea.html", "loc-scheme", None),
    ("C:\\site\\tea.html", "loc-scheme", None),
    ("None", "loc-placeholder", None),
    ("undefined/tea", "loc-placeholder", None),
    ("https://undefined/tea", "loc-placeholder", None),
    ("[object Object]", "loc-placeholder", None),
    ("{{ site.url }}/tea", "loc-placeholder", None),
    ("${SITE_URL}/tea", "loc-placeholder", None),
    ("%PUBLIC_URL%/tea", "loc-placeholder", None),
    ("https://{domain}/tea", "loc-placeholder", None),
    ("~/[object Object]", "loc-placeholder", None),
    ("~/[object%20Promise]", "loc-placeholder", None),
    ("~/blog/[slug]", "loc-placeholder", None),
    ("~/blog/[[...slug]]/", "loc-placeholder", None),
    ("~/blog/%5Bslug%5D", "loc-placeholder", None),
    ("~/blog/[post-id]", "loc-placeholder", None),
    ("~/blog/:slug", "loc-placeholder", None),
    ("~/range-:kind", "loc-placeholder", None),
    ("~/:year-:month/tea", "loc-placeholder", None),
    ("~/false", "loc-placeholder", None),
    ("~/false/tea", "loc-placeholder", None),
    ("~/blog/false/", "loc-placeholder", None),
    ("~/tea%00", "loc-undecodable", None),
    ("~/caf%C3", "loc-undecodable", None),
    ("~/caf%c3%28", "loc-undecodable", None),
    ("~/5-%E2%82/", "loc-undecodable", None),
    ("~/%E8%8C%B6%E5", "loc-undecodable", None),
    ("~/blog/{{ post.slug }}", "loc-placeholder", None),
    ("~/blog/<%= slug %>", "loc-placeholder", None),
    ("~/blog/%postname%/", "loc-placeholder", None),
    ("~/blog/undefined", "loc-placeholder", None),
    ("~/None/tea", "loc-placeholder", None),
    ("~/tea?id=undefined", "loc-placeholder", None),
    ("~undefined", "loc-host-unknown", "~/undefined"),
    ("~tea/pot", "loc-host-unknown", "~/tea/pot"),
    ("~index.html", "loc-host-unknown", "~/index.html"),
    ("http://localhost:3000/tea", "loc-host-local", None),
    ("http://127.0.0.1/tea", "loc-host-local", None),
    ("http://0.0.0.0:8000/tea", "loc-host-local", None),
    ("http://192.168.1.5/tea", "loc-host-local", None),
    ("http://[::1]/tea", "loc-host-local", None),
    ("http://web/tea", "loc-host-local", None),
    ("https://shop.local/tea", "loc-host-local", None),
    ("https:///tea", "loc-host-invalid", None),
    ("https://www..acme.net/tea", "loc-host-invalid", None),
    ("https://acme .net/tea", "loc-host-invalid", None),
    ("https://acme,net/tea", "loc-host-invalid", None),
    ("https://-acme.net/tea", "loc-host-invalid", None),
    ("~:99999/tea", "loc-host-invalid", None),
    ("~/~/tea", "loc-origin-doubled", "~/tea"),
    ("~~/tea", "loc-origin-doubled", "~/tea"),
    ("https://~/tea", "loc-origin-doubled", "~/tea"),
    ("~/https:/acme.net/tea", "loc-origin-doubled", "~/tea"),
    ("https://me:pw@acme.net/tea", "loc-credentials", "~/tea"),
    ("https://https//acme.net/tea", "loc-origin-doubled", "~/tea"),
    ("https://acme.deundefined", "loc-host-unknown", "https://acme.de/undefined"),
    ("~/caf\ufffd", "loc-character", None),
    ("~/a ~/b", "loc-character", None),
    ("~//tea", "loc-double-slash", "~/tea"),
    ("~/a///b//c?x=//y", "loc-double-slash", "~/a/b/c?x=//y"),
    ("~/a\\b", "loc-backslash", "~/a/b"),
    ("~\\a\\b", "loc-backslash", "~/a/b"),
    ("~/./tea", "loc-dot-segment", "~/tea"),
    ("~/a/../tea?x=/./", "loc-dot-segment", "~/tea?x=/./"),
    ("~/green tea", "loc-character", "~/green%20tea"),
    ("~/a|b^c", "loc-character", "~/a%7Cb%5Ec"),
    ("~/tea?f[0]=a", "loc-character", "~/tea?f%5B0%5D=a"),
    ("~/tea\u200b", "loc-character", "~/tea"),
    ("\ufeff~/tea", "loc-character", "~/tea"),
    ("~/tea\xa0", "loc-character", "~/tea"),
    ("~/green\xa0tea", "loc-character", "~/green%C2%A0tea"),
    ("~/100%-tea", "loc-percent-encoding", "~/100%25-tea"),
    ("~/caf%u00e9", "loc-percent-encoding", None),
    ("~/caf%C3%A", "loc-percent-encoding", None),
    ("~/caf%25C3%25A9", "loc-double-encoded", "~/caf%C3%A9"),
    ("~/green%2520tea", "loc-double-encoded", "~/green%20tea"),
    ("~/green%252520tea", "loc-double-encoded", "~/green%20tea"),
    ("~/tea?a=1&amp;b=2", "loc-double-escaped", "~/tea?a=1&b=2"),
    ("~/tea?a=1&#038;b=2", "loc-double-escaped", "~/tea?a=1&b=2"),
    ("~/tea#pot", "loc-fragment", "~/tea"),
    ("~/#/tea", "loc-fragment", None),
    ("~/tea#a/../b//c?utm_source=x", "loc-fragment", "~/tea"),
    ("~/tea?utm_source=a&x=1&gclid=b", "loc-tracking-parameter", "~/tea?x=1"),
    ("~/tea?fbclid=b", "loc-tracking-parameter", "~/tea"),
    ("~/tea?srsltid=AfmBO", "loc-tracking-parameter", "~/tea"),
    ("~/tea?PHPSESSID=8f3a&x=1", "loc-session-parameter", "~/tea?x=1"),
    ("~/tea;jsessionid=8F3A?x=1", "loc-session-parameter", "~/tea?x=1"),
]
SOUND = [
    "~/wiki/C++_(programming_language)",
    "~/wiki/Category:Tea,_green;_and_O'Brien's!",
    "~/wiki/AT&T",
    "~/wiki/None",
    "~/docs/Web/CSS/:hover",
    "~/docs/Web/JavaScript/Global_Objects/undefined",
    "~/wiki/100%25",
    "~/wiki/...And_Justice_for_All",
    "~/wiki/Null_(SQL)",
    "~/wiki/%C3%BCmlat.php&q=name",
    "~/%FC",
    "~/caf%E9",
    "~/S%C3O-PAULO",
    "~/%B2%E8%BA%F8",
    "~/tea?token=%E2%82",
    "~/100%2500",
    "~/false-friends",
    "~/docs/shell/false",
    "~/pot/300/false/a.jpg",
    "~/tea?cold=false",
    "~/tea-:-a-history",
    "~/tea-:smile:",
    "~/teewärmer/茶",
    "~/می\u200cخواهم",
    "~/👩\u200d🍳",
    "~/@tea/$5/=/*new*",
    "~/docs/docs/",
    "~/.well-known/tea",
    "~/nullable/undefined-behaviour",
    "~/tea?sid=4&next=https://acme.net//a&q=a%2520b",
    "~/tea?autumn_sale=1&amp=1",
    "~/tea%23pot",
    "~/caf%C3%A9%20%CE%B1/%EF%BC%81",
    "~/caf%c3%a9%ef%bc%81",
    "~/web/2020/https://other.org/",
    "~/errors/http/404",
    "~/404-recipes",
    "~:443/tea",
    "HTTPS://ACME.NET/tea",
]
HOSTS = ["münchen.de", "xn--mnchen-3ya.de", "пример.рф", "a.github.io", "a_b.acme.co.uk", "8.8.8.8"]
IMAGES = [
    "https://cdn.shopify.com/s/files/1/0001/products/pot.jpg?v=1700000000",
    "https://res.cloudinary.com/acme/image/fetch/w_300,c_fill/https://acme.net/pot.jpg",
    "https://i0.wp.com/acme.net/wp-content/uploads/pot.jpg?resize=300%2C200&ssl=1",
    "https://img.acme.net/unsafe/300x200/filters:format(webp)/https%3A%2F%2Facme.net%2Fa%2520b.jpg",
    "~/_next/image?url=%2Fpot%2520a.jpg&w=640&q=75",
    "~/cdn-cgi/image/width=80/https://acme.net/pot.jpg",
]


def spelt(url):
    return url and url.replace("~", SITE)


def with_loc(url):
    return urlset(entry("/"), f"<url><loc>{escape(spelt(url))}</loc></url>")


def with_image(url):
    image = f"<image:image><image:loc>{escape(spelt(url))}</image:loc></image:image>"
    return urlset(entry("/"), entry("/a", image))


def with_alternate(url):
    link = '<xhtml:link rel="alternate" hreflang="{}" href={}/>'.format
    links = link("en", f'"{SITE}/a"') + link("de", quoteattr(spelt(url)))
    return urlset(entry("/"), entry("/a", links))


@pytest.mark.parametrize("place", [with_loc, with_image, with_alternate])
@pytest.mark.parametrize(("url", "rule", "better"), FAULTY)
def test_a_fault_is_one_finding(place, url, rule, better):
    found = [f for f in findings(place(url)) if f.severity != "note"]
    assert [(f.rule, f.line, f.suggestion) for f in found] == [(rule, 4, spelt(better))]


@pytest.mark.parametrize("url", SOUND)
def test_look_alikes_pass(url):
    assert faults(with_loc(url)) == []


@pytest.mark.parametrize("host", HOSTS)
def test_unusual_hosts_pass(host):
    assert faults(urlset(entry(f"https://{host}/"), entry(f"https://{host}/tea"))) == []


@pytest.mark.parametrize("url", IMAGES)
def test_image_services_pass(url):
    assert faults(with_image(url)) == []


@pytest.mark.parametrize("path", ["/404", "/404.html", "/404/", "/de/404/", "/500", "/_not-found"])
def test_the_error_page_is_named(path):
    assert faults(with_loc("~" + path)) == [("loc-error-page", 4)]


def test_page_404_among_numbered_pages_passes():
    assert faults(urlset(entry("/"), entry("/404/"), entry("/405/"))) == []


def test_a_local_host_passes_where_the_base_url_names_it():
    text = urlset(entry("http://localhost:4000/tea"))
    assert faults(text, base_url="http://localhost:4000/") == []


@pytest.mark.parametrize("host", ["example.com", "www.yourdomain.com", "username.github.io"])
def test_a_placeholder_host_is_one_warning_for_the_file(host):
    text = urlset(*(entry(f"https://{host}/{n}") for n in range(3)))
    assert faults(text) == [("loc-host-placeholder", 3)]


@pytest.mark.parametrize("text", [urlset(entry("{}/a")), "Sitemap: {}/sitemap.xml\n"])
@pytest.mark.parametrize(("base", "count"), [("https://example.com/", 0), (f"{SITE}/", 1)])
def test_a_placeholder_host_passes_if_the_base_url_names_it(text, base, count):
    text = text.format("https://example.com")
    rules = ["loc-host-placeholder", "robots-sitemap-url"]
    assert len(findings(text, base_url=base, select=rules)) == count


@pytest.mark.parametrize(("base", "count"), [("https://example.com/", 0), (None, 2)])
def test_a_preview_of_a_placeholder_host_passes_only_under_its_base_url(site, base, count):
    site.routes["/robots.txt"] = "Sitemap: https://example.com/sitemap.xml"
    site.routes["/sitemap.xml"] = urlset(entry("https://example.com/a"))
    rules = ["loc-host-placeholder", "robots-sitemap-url"]
    report = lint(site.url, base_url=base, select=rules, check_urls=False)
    assert len(report.findings) == count


def test_two_urls_glued_together():
    assert faults(with_loc("~/a~/b")) == [("loc-origin-doubled", 4)]


def test_the_files_own_host_shows_where_a_path_is_glued():
    (found,) = findings(urlset(entry("https://acme.de/"), entry("https://acme.detee/kanne")))
    assert found.suggestion == "https://acme.de/tee/kanne"


def test_ftp_serves_no_page():
    assert faults(with_loc("ftp://acme.net/tea")) == [("loc-scheme", 4)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/acme.net/tea", [("loc-origin-doubled", f"{SITE}/tea")]),
        ("/reviews/acme.net/", []),
        ("/acme.network/", []),
        ("/tea?sessionid=abc123", [("loc-session-parameter", f"{SITE}/tea")]),
        ("/talks?session_id=104233", []),
        ("/talks?session_id=keynote", []),
        ("/not-found", [("loc-error-page", None)]),
        ("/sitemap.xml", [("sitemap-lists-sitemaps", None)]),
    ],
)
def test_paths_at_the_edge_of_a_rule(path, expected):
    found = findings(urlset(entry("/"), entry(path)))
    assert [(finding.rule, finding.suggestion) for finding in found] == expected


def test_an_element_in_the_wrong_case_is_still_read():
    document = urlset(entry("/", "<lastMod>2024/05/01</lastMod>"))
    assert faults(document) == [("element-unknown", 3), ("lastmod-format", 3)]


@pytest.mark.parametrize(
    "line",
    [
        "~/about About us",
        "~/about\xa0About",
        "~/about\u3000About",
        "~\xa0About",
        "~/a|b About us",
        "~/a[1] About us",
        "~/about 100% tea",
        "~/about\t About us",
    ],
)
def test_no_fix_glues_a_title_to_the_url_of_a_text_line(line):
    text = f"{SITE}/\n{spelt(line)}\n"
    found = [f for f in findings(text) if f.severity != "note"]
    assert [(f.rule, f.line, f.suggestion) for f in found] == [("loc-character", 2, None)]
    assert fixed(text, "--unsafe-fixes") == text


def test_a_text_line_with_no_space_is_still_fixed():
    assert fixed(f"{SITE}/a|b\n") == f"{SITE}/a%7Cb\n"


def test_a_dot_segment_is_not_also_a_duplicate():
    assert faults(urlset(entry("/tea/"), entry("/tea/."))) == [("loc-dot-segment", 4)]


def test_false_beside_true_is_a_page():
    assert faults(urlset(entry("/sh/false"), entry("/sh/true"))) == []


def test_an_older_encoding_is_one_note_even_where_it_looks_cut_short():
    found = findings(urlset(entry("/%C2%A1%E4%B8"), entry("/%B2%E8"), entry("/%FC")))
    assert [(f.rule, f.severity, f.line) for f in found] == [("loc-undecodable", "note", 4)]
