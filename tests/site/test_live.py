"""A live site, served on loopback: discovery, HTTP, and replies that say nothing."""

import asyncio
import gzip
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from server import PAGE, answer, page, redirect
from support import entry, index, invoke, pages_not_checked, urlset, write

import sitemaplint
from sitemaplint.formats import FORMATS
from sitemaplint.model import limits

SECRET = "s3cret-t0ken/value"
WALL = "<html><head><title>Just a moment...</title>"


def said(*targets, **options):
    found = sitemaplint.lint(*targets, **options).findings
    return [(f.rule, f.line) for f in found if f.severity != "note"]


def read(target):
    return [file.path.split("/", 3)[3] for file in sitemaplint.lint(target).files]


def packed(text):
    return gzip.compress(text.encode())


def endless():
    return answer(body=itertools.repeat(b" " * 2**16))


def test_robots_leads_to_the_sitemaps_and_no_page_is_requested(site):
    site.routes = {
        "/robots.txt": f"Sitemap: {site.url}/maps/all.xml",
        "/maps/all.xml": index(f"{site.url}/maps/a.xml?page=1"),
        "/maps/a.xml?page=1": site.urlset("/a"),
    }
    assert said(site.url, check_urls=False) == []
    assert site.paths == list(site.routes)
    assert all(h["User-Agent"].startswith("sitemaplint/") for _, h in site.requests)


@pytest.mark.parametrize("absent", [answer(404), answer(403), PAGE])
@pytest.mark.parametrize("name", ["sitemap_index.xml", "wp-sitemap.xml"])
def test_then_the_usual_names_are_tried(site, absent, name):
    site.routes = {"/robots.txt": absent, "/sitemap.xml": absent, f"/{name}": site.urlset("/")}
    assert read(site.url) == [name]


@pytest.mark.parametrize("path", ["/docs", "/docs/"])
def test_a_site_under_a_sub_path(site, path):
    site.routes = {
        "/robots.txt": f"Sitemap: {site.url}/sitemap.xml",
        "/docs": redirect("/docs/"),
        "/docs/": PAGE,
        "/docs/sitemap.xml": site.urlset("/docs/"),
    }
    assert read(site.url + path) == ["docs/sitemap.xml"]


@pytest.mark.parametrize("path", ["map/", "?sitemap=1", "map"])
def test_a_sitemap_may_have_any_url(site, path):
    site.routes[f"/{path}"] = answer(body=site.urlset("/map/a"), Content_Type="text/html")
    assert read(f"{site.url}/{path}") == [path]


def test_html_at_a_sitemap_s_url_is_a_finding(site):
    site.routes["/sitemap.xml"] = PAGE
    assert invoke(f"{site.url}/sitemap.xml").exit_code == 1


@pytest.mark.parametrize(
    ("path", "reply", "words"),
    [
        ("", answer(404), "found no sitemap"),
        ("", answer(403), "refused us"),
        ("/robots.txt", answer(404), "HTTP 404"),
        ("/sitemap.xml", answer(404), "HTTP 404"),
        ("/sitemap.xml", answer(body=WALL), "bot wall"),
        ("/sitemap.xml", answer(body=packed(WALL), Content_Encoding="gzip"), "bot wall"),
        ("/sitemap.xml", answer(body="x", Content_Encoding="zstd"), "did not ask for"),
        ("/sitemap.xml", answer(body="x", Content_Encoding="gzip"), "corrupt"),
        ("/sitemap.xml", answer(body="<urlset", Content_Length=99), "cut off"),
        ("/sitemap.xml", None, "closed or reset"),
        ("/sitemap.xml", redirect("/sitemap.xml"), "redirects in a loop"),
        ("/sitemap.xml", redirect("file:///sitemap.xml"), "not an http URL"),
        ("/sitemap.xml", redirect("http://["), "not an http URL"),
    ],
)
def test_a_target_that_cannot_be_read_exits_with_2(site, path, reply, words):
    site.routes["/sitemap.xml"] = reply
    result = invoke(site.url + path)
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_missing_child_is_an_error_and_a_refused_one_a_warning(site):
    site.routes = {
        "/sitemap.xml": index(*(f"{site.url}/{name}.xml" for name in "abc")),
        "/a.xml": site.urlset("/"),
        "/c.xml": answer(429),
        "/": PAGE,
    }
    assert said(site.url) == [("index-child-missing", 4), ("index-child-unchecked", 5)]
    site.routes["/a.xml"] = answer(429)
    assert invoke(site.url).exit_code == 2


def test_a_robots_line_that_leads_nowhere(site):
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/gone.xml"
    assert said(f"{site.url}/robots.txt") == [("robots-sitemap-missing", 1)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("User-agent: *\nDisallow: /a", [("page-blocked", 3)]),
        (redirect("/rules"), [("page-blocked", 3)]),
        (redirect("/robots.txt"), []),
        (answer(403), []),
        (answer(403, WALL), [("robots-unchecked", 1)]),
        (answer(429), [("robots-unchecked", 1)]),
        (answer(500), [("robots-unchecked", 1)]),
        (None, [("robots-unchecked", 1)]),
    ],
)
def test_how_robots_answers(site, reply, expected):
    site.routes = {"/robots.txt": reply, "/rules": "User-agent: *\nDisallow: /a"}
    assert said(site.publish({"/a": PAGE})) == expected


def test_cross_submission_counts_wherever_in_the_file_the_other_site_comes(site, serve):
    other = serve()
    own = [entry(f"{site.url}/{number}") for number in range(2000)]
    site.routes["/sitemap.xml"] = urlset(*own, entry(f"{other.url}/"))
    assert said(site.url, check_urls=False) == [("loc-out-of-scope", 2003)]
    other.routes["/robots.txt"] = f"Sitemap: {site.url}/sitemap.xml"
    assert said(site.url, check_urls=False) == []


def test_a_redirected_sitemap_covers_where_it_ends_up(site, serve):
    other = serve()
    site.routes["/sitemap.xml"] = redirect(other.publish({"/a": PAGE}))
    assert said(site.url) == []


@pytest.mark.parametrize(("layers", "encoding"), [(1, "identity"), (1, "gzip"), (2, "gzip")])
def test_gzip_as_the_file_or_the_encoding_or_both(site, layers, encoding):
    body = packed(site.urlset("/a"))
    body = gzip.compress(body) if layers == 2 else body
    noindex = packed(page('<meta name="robots" content="noindex">'))
    site.routes = {
        "/sitemap.xml.gz": answer(body=body, Content_Encoding=encoding),
        "/a": answer(body=noindex, Content_Encoding="gzip"),
    }
    assert said(site.url, check_urls=True) == [("page-noindex", 3)]


def test_a_truncated_gzip_is_a_finding(site):
    site.routes["/s.xml.gz"] = answer(body=packed(site.urlset("/"))[:-9], Content_Encoding="gzip")
    assert invoke(f"{site.url}/s.xml.gz").exit_code == 1


def test_urls_are_requested_as_they_are_written(site):
    site.routes["/sitemap.xml"] = site.urlset("/a/../%7Eb%2F?x=%2F&amp;y", "/é b#top")
    site.routes |= dict.fromkeys(["/%C3%A9%20b", "/a/../%7Eb%2F?x=%2F&y"], PAGE)
    said(site.url, check_urls=True)
    assert sorted(site.pages_asked) == ["/", "/%C3%A9%20b", "/a/../%7Eb%2F?x=%2F&y"]


@pytest.mark.parametrize("trouble", [answer(500), answer(429), answer(503), None])
def test_passing_trouble_is_retried(site, trouble):
    assert said(site.publish({"/a": [trouble, trouble, PAGE]}), check_urls=True) == []


@pytest.mark.parametrize(
    ("reply", "most"), [(answer(429, Retry_After="3600"), 1), (answer(403, WALL), 24)]
)
def test_a_site_that_shuts_us_out_is_left_alone(site, reply, most):
    sitemap = site.publish({f"/{number}": reply for number in range(50)})
    site.routes |= {"*": reply, "/robots.txt": ""}
    result = invoke(sitemap, "--check-urls", "--concurrency", 1)
    assert result.exit_code == 2
    assert "could not check 50 of 50 pages" in result.stderr
    assert len(site.pages_asked) <= most


@pytest.mark.parametrize(
    "reply",
    [
        answer(401),
        answer(403),
        answer(429),
        answer(503),
        answer(524),
        answer(200, WALL),
        answer(202, x_amzn_waf_action="challenge"),
        answer(200, "x", Content_Encoding="zstd"),
        None,
        "hang",
        "drip",
    ],
)
def test_no_answer_is_a_warning_and_not_a_broken_page(site, reply):
    is_slow = isinstance(reply, str)
    reply = getattr(site, reply) if is_slow else reply
    sitemap = site.publish({"/": PAGE, "/a": reply, "/b": PAGE})
    report = sitemaplint.lint(
        sitemap, check_urls=True, select="page", timeout=0.3 if is_slow else 9
    )
    [finding] = report.findings
    assert (finding.rule, finding.severity) == ("page-unchecked", "warning")
    assert finding.url == f"{site.url}/a"
    assert (report.pages_checked, pages_not_checked(report)) == (2, 1)


def test_a_dripping_sitemap_times_out(site):
    site.routes["/sitemap.xml"] = site.drip
    result = invoke(f"{site.url}/sitemap.xml", "--timeout", 0.03)
    assert result.exit_code == 2
    assert "timed out" in result.stderr


def test_an_endless_page_or_robots_is_read_as_far_as_google_reads(site):
    site.routes["/robots.txt"] = endless
    assert said(site.publish({"/": endless}), check_urls=True) == [("page-soft-404", 3)]


def test_an_endless_sitemap_is_too_large(site):
    site.routes["/sitemap.xml"] = endless
    assert said(f"{site.url}/sitemap.xml") == [("file-too-large", 1)]


@pytest.mark.parametrize(
    "reply", [endless, answer(body=gzip.compress(bytes(2**21)), Content_Encoding="gzip")]
)
def test_children_share_one_budget(site, monkeypatch, reply):
    monkeypatch.setattr(limits, "MAX_DOWNLOAD", 2**20)
    children = {f"/{number}.xml": reply for number in range(20)}
    site.routes = {"/sitemap.xml": index(*(site.url + path for path in children)), **children}
    result = invoke(site.url)
    assert result.exit_code == 2
    assert "fetched more than 1,048,576 bytes" in result.stderr


def test_requests_to_a_host_run_together_up_to_the_limit(site):
    barrier, slots, excess = threading.Barrier(3), threading.Semaphore(3), []

    def reply():
        excess.append(not slots.acquire(blocking=False))
        barrier.wait(10)
        slots.release()
        return PAGE

    sitemap = site.publish({f"/{number}": reply for number in range(12)})
    assert said(sitemap, check_urls=True, concurrency=3) == []
    assert excess == [False] * 12


def test_a_sample_is_the_same_each_time_and_the_rest_are_counted(site):
    sitemap = site.publish({f"/{number}": PAGE for number in range(30)})
    for _ in range(2):
        report = sitemaplint.lint(sitemap, sample=5)
        assert (report.pages_checked, pages_not_checked(report)) == (5, 25)
    assert len(set(site.pages_asked)) == 5


def test_headers_go_to_the_named_origin_alone(site, serve):
    other = serve()
    other.routes["/b.xml"] = urlset(entry(f"{other.url}/b"), entry(f"{site.url}/a"))
    site.routes["/sitemap.xml"] = redirect(f"{other.url}/b.xml")
    said(site.url, check_urls=True, header=f"X-Key: {SECRET}")
    assert {headers["X-Key"] for _, headers in site.requests} == {SECRET}
    assert {headers["X-Key"] for _, headers in other.requests} == {None}
    assert "/a" in site.paths
    assert "/b" in other.paths


def test_headers_need_one_site(site, serve):
    result = invoke(site.url, serve().url, "--header", f"X-Key: {SECRET}")
    assert (result.exit_code, site.paths) == (2, [])
    assert SECRET not in result.output


@pytest.mark.parametrize("header", [f"Authorization: Bearer {SECRET}", f"Cookie: a=1; b={SECRET}"])
def test_headers_appear_in_no_report_even_if_the_site_echoes_them(site, header):
    echoes = {
        "/a": redirect(f"/in?key={SECRET}"),
        "/b": redirect(f"/in?key={SECRET.replace('/', '%2F')}"),
        "/c": page(f'<link rel="canonical" href="/?{SECRET}">'),
    }
    reports = [f"--report={name}={name}.out" for name in FORMATS]
    result = invoke(site.publish(echoes), "--check-urls", "--header", header, *reports)
    assert "page-redirect" in result.stdout
    for text in (result.output, *(Path(f"{name}.out").read_text("utf-8") for name in FORMATS)):
        assert "s3cret" not in text


def test_a_header_that_is_also_a_word_in_a_url_raises_no_alarm(site):
    sitemap = site.publish({"/production": page('<link rel="canonical" href="/production">')})
    assert said(sitemap, check_urls=True, header="X-Stage: production") == []


def test_a_password_in_the_url_is_sent_and_not_shown(site):
    sitemap = site.publish({"/a": answer(404)}).replace("//", "//me:s3cret@")
    result = invoke(sitemap, "--check-urls", "--format", "json")
    assert {headers["Authorization"] for _, headers in site.requests} == {"Basic bWU6czNjcmV0"}
    assert result.exit_code == 1
    assert "s3cret" not in result.output


def test_a_file_or_folder_uses_the_network_only_under_check_urls(site):
    files = {"sitemap.xml": index(f"{site.url}/a.xml"), "b.xml": site.urlset("/a")}
    folder = write(Path("dist"), files)
    said(folder, folder / "b.xml", base_url=site.url)
    assert site.paths == []
    assert said(folder / "b.xml", base_url=site.url, check_urls=True) == [("page-missing", 3)]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_prints_what_was_found_so_far(site):
    def interrupt():
        process.send_signal(signal.SIGINT)
        site.hang()

    sitemap = site.publish({"/gone": answer(404), "/slow": interrupt, "/never": PAGE})
    arguments = [sitemap, "--check-urls", "--concurrency=1", "--format=json"]
    process = subprocess.Popen(
        [sys.executable, "-m", "sitemaplint", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell has its background jobs ignore the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    output, errors = process.communicate(timeout=60)
    report = json.loads(output)
    assert process.returncode == 130
    assert "page-missing" in [finding["rule"] for finding in report["findings"]]
    assert report["summary"]["pages_not_checked"] == 2
    assert b"Traceback" not in errors


def test_duplicates_are_found_where_robots_also_names_the_children(site):
    children = [f"{site.url}/a.xml", f"{site.url}/b.xml"]
    site.routes = {
        "/robots.txt": "".join(f"Sitemap: {url}\n" for url in [f"{site.url}/i.xml", *children]),
        "/i.xml": index(*children),
        "/a.xml": site.urlset("/x"),
        "/b.xml": site.urlset("/x"),
    }
    assert said(site.url, check_urls=False) == [("index-duplicate-url", 3)]


def test_the_api_works_inside_an_event_loop(site):
    async def lint():
        return sitemaplint.lint(site.publish({"/": PAGE}), check_urls=True)

    assert asyncio.run(lint()).pages_checked == 1


def test_the_api_leaves_the_callers_event_loop_in_place(site):
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        sitemaplint.lint(site.publish({"/": PAGE}))
        assert asyncio.get_event_loop() is loop


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_the_api_inside_an_event_loop(site):
    def interrupt():
        os.kill(os.getpid(), signal.SIGINT)
        site.hang()

    async def lint():
        # As a notebook's kernel does around each cell.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            sitemaplint.lint(sitemap, check_urls=True, concurrency=1)
        signal.signal(signal.SIGINT, before)

    sitemap = site.publish({"/slow": interrupt, "/never": PAGE})
    asyncio.run(lint())
    assert site.pages_asked == ["/slow"]


@pytest.mark.parametrize(
    "robots",
    [
        "# see the <head> of each page\nUser-agent: *\nDisallow: /a",
        "<html><body>\nUser-agent: *\nDisallow: /a\n</body></html>",
        answer(203, "User-agent: *\nDisallow: /a"),
    ],
)
def test_rules_are_taken_from_any_successful_robots_reply(site, robots):
    site.routes = {"/robots.txt": robots, "/sitemap.xml": site.urlset("/a")}
    assert said(f"{site.url}/sitemap.xml") == [("page-blocked", 3)]


def test_a_blocked_sitemap_of_allowed_pages_is_reported(site):
    site.routes = {"/robots.txt": "User-agent: *\nDisallow: /\nAllow: /a"}
    assert said(site.publish({"/a": PAGE})) == [("page-blocked", 1)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (answer(204), [("page-missing", None)]),
        (redirect("/b", 308), [("page-redirect", "/b")]),
        (redirect("/login", 302), [("page-redirect", None)]),
        (answer(200, PAGE, Refresh="0; url=/b"), [("page-redirect", "/b")]),
        (page('<link rel="canonical" hreflang="de" href="/de">'), []),
        (
            page(
                '<meta http-equiv=refresh content="900; url=/out"><meta name=robots content=none>'
            ),
            [("page-noindex", None), ("page-redirect", None)],
        ),
    ],
)
def test_signals_are_read_as_google_reads_them(site, reply, expected):
    site.routes = dict.fromkeys(["/b", "/login", "/out"], PAGE)
    found = sitemaplint.lint(site.publish({"/a": reply}), check_urls=True, select="page").findings
    assert [
        (f.rule, f.suggestion and f.suggestion.removeprefix(site.url)) for f in found
    ] == expected


def test_a_reply_may_have_hundreds_of_headers(site):
    crowded = answer(body=PAGE, Set_Cookie=[f"c{number}=1" for number in range(300)])
    assert said(site.publish({"/": crowded}), check_urls=True) == []


def test_a_proxy_may_be_given_without_its_scheme(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url.removeprefix("http://"))
    site.routes["http://acme.net/sitemap.xml"] = urlset(entry("http://acme.net/"))
    assert said("http://acme.net/sitemap.xml") == []


def test_a_page_that_two_targets_list_is_requested_once(site):
    site.routes = {"/a.xml": site.urlset("/"), "/b.xml": site.urlset("/"), "/": PAGE}
    assert said(f"{site.url}/a.xml", f"{site.url}/b.xml", check_urls=True) == []
    assert len(site.paths) == len(set(site.paths))
