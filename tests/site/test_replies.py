"""Replies as real servers and firewalls send them."""

import gzip
import os
import socket
import time
import zlib
from contextlib import closing
from urllib.parse import quote

import brotli
import pytest
from server import PAGE, answer, page, redirect
from support import invoke

import sitemaplint
from sitemaplint.formats import FORMATS
from sitemaplint.site.servers import replies
from sitemaplint.site.servers.live import Live
from sitemaplint.site.servers.server import Request, Want
from sitemaplint.urls.identity import resolved

NOINDEX = '<meta name="robots" content="noindex,nofollow">'
IMPERVA = '<script src="/_Incapsula_Resource?SWJIYLWA=5074">\r\n</script>\r\n'


def said(site, reply):
    sitemap = site.publish({"/": PAGE, "/a": reply, "/b": PAGE})
    found = sitemaplint.lint(sitemap, check_urls=True, select="page").findings
    return [(f.rule, f.suggestion and f.suggestion.removeprefix(site.url)) for f in found]


@pytest.mark.parametrize(
    "reply",
    [
        f"<html>\r\n<head>\r\n{NOINDEX}\r\n{IMPERVA}<body>\r\n</body></html>",
        f'<html>{NOINDEX}<body><iframe src="/_Incapsula_Resource?SWUDNSAI=31"></iframe>',
        "<html><head><title>One moment, please...</title></head>",
        "<html><head><title>Client Challenge</title></head>",
        page(f'<link rel="stylesheet" href="/.within.website/x/xess/xess.min.css">{NOINDEX}'),
        answer(202, page('<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">')),
        answer(430),
    ],
)
def test_a_firewalls_page_is_not_taken_for_the_sites(site, reply):
    assert said(site, reply) == [("page-unchecked", None)]


def test_a_page_that_imperva_lets_through_has_its_script_too(site):
    assert said(site, page(IMPERVA + NOINDEX)) == [("page-noindex", None)]


def test_vercels_challenge_is_no_rate_limit(site):
    site.routes["/sitemap.xml"] = answer(429, x_vercel_mitigated="challenge")
    assert "bot wall" in invoke(f"{site.url}/sitemap.xml").stderr


@pytest.mark.parametrize(
    ("written", "target"), [("/caf\xc3\xa9", "/caf%C3%A9"), ("/caf\xe9", "/caf%E9")]
)
def test_raw_bytes_in_a_location_are_asked_for_as_they_came(site, written, target):
    site.routes[quote(written, encoding="latin-1")] = PAGE
    assert said(site, redirect(written)) == [("page-redirect", target)]


@pytest.mark.parametrize(
    "headers",
    [
        {"Link": '</caf\xe9>; rel="canonical"'},
        {"Refresh": "0; url=/caf\xe9"},
        {"X_Robots_Tag": "b\xf6t: noindex, googlebot: noindex"},
    ],
)
def test_a_header_that_is_not_utf_8_can_be_reported(site, headers):
    site.routes["/caf%E9"] = PAGE
    reports = [f"--report={name}={name}.out" for name in FORMATS]
    result = invoke(site.publish({"/a": answer(200, PAGE, **headers)}), "--check-urls", *reports)
    assert "[page-" in result.stdout
    assert "404" not in result.stdout


@pytest.mark.parametrize(
    "parameters", ["charset*", "charset*=utf-8''x", "charset=\xe9", "a*0*=;a*=", "(" * 2000]
)
def test_any_content_type_can_be_read(site, parameters):
    reply = answer(200, page(f"<!-- é -->{NOINDEX}"), Content_Type=f"text/html; {parameters}")
    assert said(site, reply) == [("page-noindex", None)]


@pytest.mark.parametrize("encoding", ["gzip, br", "br, gzip"])
def test_a_body_that_is_still_packed_is_not_read_as_a_page(site, encoding):
    reply = answer(200, gzip.compress(gzip.compress(PAGE.encode())), Content_Encoding=encoding)
    assert said(site, reply) == [("page-unchecked", None)]


@pytest.mark.skipif(os.name == "nt", reason="needs tzset")
def test_a_retry_after_date_with_no_zone_is_in_gmt(monkeypatch):
    date = time.asctime(time.gmtime(time.time() + 30))
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        seconds = replies._seconds_to_wait(date)
    time.tzset()
    assert 0 < seconds <= 30


@pytest.mark.parametrize(
    ("link", "is_canonical"),
    [
        ('</b>; rel="alternate canonical"', True),
        ('</b>; title="Tea, <green>"; REL=Canonical', True),
        ("</a.css>; rel=preload; as=style,</b>;rel=canonical", True),
        ('</b>; rel="canonical-amp"', False),
        ('</b>; title="a; rel=canonical"; rel=next', False),
        ("</b>; rel=next; rel=canonical", False),
        ('</b>; rel=canonical; anchor="/c"', False),
        ("</b>; rel=canonical; hreflang=de", False),
    ],
)
def test_a_link_header_is_read_by_rfc_8288(site, link, is_canonical):
    rules = [rule for rule, _ in said(site, answer(200, PAGE, Link=link))]
    assert rules == ["page-canonical"] * is_canonical


def test_a_refresh_to_a_script_is_no_redirect(site):
    assert said(site, page('<meta http-equiv=refresh content="9; url=JavaScript:close()">')) == []


def fetched(url, want):
    with closing(Live([url], headers={}, concurrency=1, rate=None, timeout=9)) as live:
        return live.get(Request(url, want, may_be_private=True))


PACKERS = [
    ("gzip", gzip.compress),
    ("br", brotli.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
]


@pytest.mark.parametrize("want", [Want.PAGE, Want.SITEMAP])
@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
def test_each_compression_that_we_ask_for_is_read(site, encoding, pack, want):
    site.routes["/"] = answer(200, pack(PAGE.encode()), Content_Encoding=encoding)
    assert fetched(f"{site.url}/", want).body == PAGE.encode()
    assert encoding in site.requests[0][1]["Accept-Encoding"]


@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
def test_a_compressed_page_is_unpacked_only_up_to_the_limit(site, encoding, pack):
    site.routes["/"] = answer(200, pack(bytes(2**23)), Content_Encoding=encoding)
    assert len(fetched(f"{site.url}/", Want.PAGE).body) == 2**21


@pytest.mark.parametrize(("encoding", "pack"), PACKERS[1:])
def test_a_sitemap_whose_compression_is_cut_short_is_not_read(site, encoding, pack):
    site.routes["/"] = answer(200, pack(PAGE.encode())[:-6], Content_Encoding=encoding)
    assert "corrupt" in fetched(f"{site.url}/", Want.SITEMAP).unchecked.reason


def test_a_text_sitemap_whose_gzip_is_cut_short_fails(site):
    lines = "".join(f"{site.url}/{number}\n" for number in range(10))
    site.routes["/s.txt"] = answer(
        200, gzip.compress(lines.encode())[:-12], Content_Encoding="gzip"
    )
    assert "gzip-corrupt" in invoke(f"{site.url}/s.txt").stdout


@pytest.mark.parametrize("want", [Want.PAGE, Want.ROBOTS])
@pytest.mark.parametrize("encoding", ["x-gzip", "gzip,aws-chunked"])
def test_gzip_is_read_under_its_other_names(site, encoding, want):
    site.routes["/"] = answer(200, gzip.compress(PAGE.encode()), Content_Encoding=encoding)
    assert fetched(f"{site.url}/", want).body == PAGE.encode()


def test_a_page_is_read_though_a_cache_writes_a_comment_after_its_gzip(site):
    body = gzip.compress(PAGE.encode()) + b"<!-- cached -->"
    site.routes["/"] = answer(200, body, Content_Encoding="gzip")
    assert fetched(f"{site.url}/", Want.PAGE).body == PAGE.encode()


def test_an_error_status_counts_though_its_body_is_mislabelled(site):
    site.routes["/"] = answer(404, PAGE, Content_Encoding="gzip")
    found = fetched(f"{site.url}/", Want.PAGE)
    assert (found.status, found.unchecked) == (404, None)


@pytest.mark.parametrize("status", [404, 500])
def test_a_sitemap_is_kept_whole_under_an_error_status(site, status):
    sitemap = site.urlset(*(f"/{number}" for number in range(10_000)))
    site.routes["/s.xml"] = answer(status, sitemap)
    found = fetched(f"{site.url}/s.xml", Want.SITEMAP)
    assert (found.status, found.body) == (status, sitemap.encode())


def test_an_image_has_its_headers(site):
    site.routes["/a.png"] = answer(206, "PNG", X_Robots_Tag="noindex")
    assert ("x-robots-tag", "noindex", None) in fetched(f"{site.url}/a.png", Want.MEDIA).headers


def test_a_failed_connection_says_what_happened(serve):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{closed.getsockname()[1]}"
        reason = fetched(f"http://{where}/", Want.PAGE).unchecked.reason
    assert reason == f"the connection to {where} was refused"
    reason = fetched("http://tea.invalid/", Want.PAGE).unchecked.reason
    assert reason == "the name tea.invalid was not found"


@pytest.mark.parametrize("name", ["User-Agent", "user-agent"])
def test_a_page_is_asked_for_as_html_and_by_whom_the_user_says(site, name):
    agent = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
    site.routes["/googlebot"] = PAGE
    sitemap = site.publish({"/a": redirect("/googlebot")})
    result = invoke(sitemap, "--check-urls", "--header", f"{name}: {agent}")
    assert all(headers.get_all("User-Agent") == [agent] for _, headers in site.requests)
    assert dict(site.requests)["/a"]["Accept"].startswith("text/html,")
    assert f"{site.url}/googlebot" in result.stdout


@pytest.mark.parametrize(
    ("link", "url"),
    [
        (None, "https://acme.net/a/b?q"),
        ("#c", "https://acme.net/a/b?q#c"),
        ("?", "https://acme.net/a/b?"),
        ("c//d", "https://acme.net/a/c//d"),
        ("..", "https://acme.net/"),
        ("../../c/.", "https://acme.net/c/"),
        ("c/%2E%2e/d%2e", "https://acme.net/a/d%2e"),
        ("http://tea.net/x/../c?d=/../e|f", "http://tea.net/c?d=/../e|f"),
        (" \x01/c\n/\td\r ", "https://acme.net/c/d"),
        ("\\c\\d?e\\f", "https://acme.net/c/d?e\\f"),
        ("/\\tea.net", "https://tea.net"),
        ("///tea.net/c", "https://tea.net/c"),
        ("HTTPS:c", "https://acme.net/a/c"),
        ("http:tea.net/c", "http://tea.net/c"),
        ("mailto:ann@acme.net", "mailto:ann@acme.net"),
    ],
)
def test_a_link_is_resolved_as_in_a_browser(link, url):
    assert resolved("https://acme.net/a/b?q#top", link) == url
