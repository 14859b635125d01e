"""No password or header's value is printed or written."""

import shlex
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest
from reports import CLEAN, put
from server import page, redirect
from support import invoke

from sitemaplint import SitemaplintError, lint
from sitemaplint.engine.secrets import Secrets, scrub_report
from sitemaplint.formats import FORMATS


def everything_said(*arguments):
    put({"s.xml": CLEAN})
    result = invoke(*(f"--report={name}=out/{name}" for name in FORMATS), *arguments)
    reports = (path.read_text("utf-8") for path in Path().glob("out/*"))
    return result.exit_code, "\n".join([result.output, *reports])


@pytest.mark.parametrize(
    "url",
    [
        "ann:hunter2@acme.test/sitemap.xml",
        "htps://ann:hunter2@acme.test/",
        "https:/ann:hunter2@acme.test/",
        "https//ann:hunter2@acme.test/",
        "ftp://hunter2@acme.test/",
        "https://ann:a/b#hunter2@acme.test/",
        "ann:a@hunter2//b@acme.test",
        "https://ann:hunter2@acme.test:port/",
    ],
)
@pytest.mark.parametrize("option", ["", "s.xml --base-url", "s.xml --previous", "s.xml --profile"])
def test_a_password_in_what_we_cannot_parse(serve, url, option):
    code, said = everything_said(*option.split(), url)
    assert (code, "hunter2" in said, "sitemaplint: " in said) == (2, False, True)


@pytest.mark.parametrize(
    "line",
    [
        'targets = "ann:hunter2@acme.test/a.xml"',
        'targets = ["htps://ann:hunter2@acme.test", 1]',
        'base-url = "https://ann:hunter2@acme.test/sitemap.xml"',
        'targets = "s.xml"\nprevious = "htps://ann:hunter2@acme.test"',
    ],
)
def test_a_password_in_the_configuration(line):
    put({"sitemaplint.toml": line})
    code, said = everything_said()
    assert (code, "hunter2" in said) == (2, False)


def test_a_password_given_to_the_api():
    with pytest.raises(SitemaplintError, match=r"htps://\*\*\*@acme.test"):
        lint("htps://ann:hunter2@acme.test/")


@pytest.mark.parametrize(
    "words",
    [
        "--header Authorization: Bearer hunter2",
        "--header=Authorization: Bearer hunter2",
        "--header Authorization:Bearer hunter2",
        "--header 'Authorization: Bearer' --hunter2",
        "--header Authorization Bearer hunter2",
        "--header X-Key: hunter2",
        "--header Cookie:a=1 b=hunter2",
        "'--header Authorization: Bearer hunter2'",
        "--header'X-Key: hunter2'",
        "--header:X-Key:hunter2",
        "--headers 'X-Key: hunter2'",
        "-H 'X-Key: hunter2'",
        "'-H X-Key: hunter2'",
        "'--base-url https://ann:hunter2@acme.test'",
        "--report https://ann:hunter2@acme.test",
        "--jobs https://ann:hunter2@acme.test",
    ],
)
def test_a_slip_of_quoting_is_refused_before_any_request(site, words):
    code, said = everything_said(site.url, *shlex.split(words))
    assert (code, "hunter2" in said, site.paths) == (2, False, [])


@pytest.mark.parametrize("header", ["X-Key: 1", "X-Key: ", "Authorization: Bearer "])
def test_a_quoted_header_may_stand_before_the_target(site, header):
    assert invoke("--header", header, site.publish({"/a": page("")})).exit_code == 0


@pytest.mark.parametrize(
    ("header", "echo"),
    [
        ("X-Key: zq9x", "zq9x"),
        ("Authorization: Bearer zq9x", "Bearer%20zq9x"),
        ("X-Key: zq9x/a+b/cdef==", "zq9x%2fa+b/cdef%3D%3D"),
        ("Cookie: a=1; session=zq9x%2Fabcdef", "zq9x/abcdef"),
    ],
)
def test_a_value_that_the_server_echoes(site, header, echo):
    routes = {
        "/a": redirect(f"/in?key={echo}"),
        "/b": page(f'<link rel="canonical" href="/in?key={echo}">'),
    }
    site.routes[f"/in?key={echo}"] = page("")
    _, said = everything_said(site.publish(routes), "--check-urls", "--header", header)
    assert "/in?key=" in said
    assert "zq9x" not in said


def test_nothing_in_the_apis_report_holds_a_secret(site):
    token = "zq9x-12345678"
    routes = {"/a": page(f"<!-- {token} -->"), "/b": redirect(f"/a?{token}")}
    site.routes |= {"/old.xml": site.urlset(f"/old?{token}"), f"/a?{token}": page("")}
    target = site.publish(routes).replace("//", "//ann:hunter2@")
    report = lint(target, check_urls=True, header=f"X-Key: {token}", previous=f"{site.url}/old.xml")
    assert all([report.records, report.sites, report.lost])
    said = repr(vars(report))
    assert ("zq9x" in said, "hunter2" in said) == (False, False)


def test_a_token_that_the_server_writes_into_its_sitemap(site):
    site.routes["/sitemap.xml"] = site.urlset("/a?key=zq9x-12345678#top")
    _, said = everything_said(f"{site.url}/sitemap.xml", "--header", "X-Key: zq9x-12345678")
    assert "loc-fragment" in said
    assert "zq9x" not in said


TOKEN = sha256(b"tea").hexdigest()


@pytest.mark.parametrize("token", [TOKEN, TOKEN[:23], TOKEN[:13], "correct-horse-battery-staple"])
def test_a_text_cut_inside_a_token_keeps_less_than_half_of_it(token):
    secrets = Secrets([], [f"X-Key: {token}"])
    for cut in range(len(token)):
        for part in (token[:cut], token[cut:]):
            assert len(secrets.scrub(part).replace("*", "")) < len(token) / 2


@pytest.mark.parametrize("padding", [20, 40, 60, 80, 120, 140, 160])
def test_an_excerpt_or_a_rule_that_is_cut_inside_a_token(site, padding):
    path = f"/{'a' * padding}?key={TOKEN}"
    site.routes["/robots.txt"] = f"User-agent: *\nDisallow: {path}\n"
    site.routes["/sitemap.xml"] = site.urlset("/b#top", path, "/c#top")
    _, said = everything_said(site.url, "--check-urls", "--header", f"X-Key: {TOKEN}")
    assert "loc-fragment" in said
    assert not any(TOKEN[start : start + 8] in said for start in range(len(TOKEN) - 7))


def test_a_new_field_of_the_report_is_scrubbed_too():
    report = lint(CLEAN.encode())
    report.novel = {TOKEN: [(frozenset([TOKEN]), SimpleNamespace(text=TOKEN), None, 1)]}
    scrub_report(report, Secrets([], [f"X-Key: {TOKEN}"]))
    assert report.novel == {"***": [({"***"}, SimpleNamespace(text="***"), None, 1)]}


def test_a_header_that_is_part_of_a_rules_name(site):
    site.routes["/sitemap.xml"] = site.urlset("/a#top")
    code, said = everything_said(f"{site.url}/sitemap.xml", "--header", "X-Part: fragment")
    assert (code, "loc-fragment" in said) == (0, True)


@pytest.mark.parametrize(
    ("header", "text", "known", "scrubbed"),
    [
        (
            "X-On: 1",
            "1 of 21 leads to https://a1.net/v1.1/1?x=1",
            "",
            "1 of 21 leads to https://a1.net/v1.1/***?x=***",
        ),
        ("X-Lang: en", "https://en.acme.net/en-us/green", "", None),
        ("X-Lang: en", "leads to /en/tea/", "https://acme.net/en/tea", None),
        ("X-Lang: en", "leads to /en/tea/", "https://acme.net/green", "leads to /***/tea/"),
        ("Accept-Language: de", "/de/", "", None),
        ("X-Forwarded-Host: www.acme.net", "https://www.acme.net/", "", None),
        ("Cookie: theme=dark", "/theme/dark", "", "/theme/***"),
        ("X-Stage: production", "/production/", "/production", None),
        ("X-Key: Ab+cd/ef12", "AB%2BCD%252FEF12 Ab%20cd/ef12", "Ab+cd/ef12", "*** ***"),
        (
            "User-Agent: Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
            "Googlebot wants http://www.google.com/schemas/sitemap-image/1.1",
            "",
            None,
        ),
    ],
)
def test_ordinary_text_is_left_alone(header, text, known, scrubbed):
    assert Secrets([], [header]).scrub(text, known) == (scrubbed or text)


@pytest.mark.parametrize("before", ["Token%20", "a,", "%7B%22"])
def test_a_short_value_is_hidden_after_any_punctuation(before):
    assert Secrets([], ["X-Key: hunter2"]).scrub(f"/in?c={before}hunter2").endswith("***")


def test_a_token_in_the_target_is_hidden_but_not_the_targets_host():
    target = "https://ann:acme2027@acme2027.test/?key=zq9x-12345678"
    secrets = Secrets([target], ["X-Key: zq9x-12345678"])
    assert secrets.scrub(target) == "https://***@acme2027.test/?key=***"


def test_a_header_that_names_the_site_is_no_secret():
    assert not Secrets(["https://www.acme.net"], ["Referer: https://www.acme.net/"])


@pytest.mark.parametrize("password", ["acme-shop-2027!", "İstanbul1", "ΟΔΟΣ"])
def test_a_password_that_resembles_the_host_or_has_awkward_capitals(password):
    target = f"https://ann:{password}@acme-shop.net/"
    assert Secrets([target]).scrub(target) == "https://***@acme-shop.net/"


def test_the_apis_error_holds_no_password():
    with pytest.raises(SitemaplintError, match=r"htps://\*\*\*@acme.test"):
        lint(CLEAN.encode(), previous="htps://ann:hunter2@acme.test/")


def test_a_login_is_hidden_in_each_form_that_it_takes(monkeypatch):
    monkeypatch.setenv("https_proxy", "bob:pr0xy@proxy.test:8080")
    secrets = Secrets(["https://tea:tea@tea.test/"])
    assert secrets.scrub("https://tea:tea@tea.test/a") == "https://***@tea.test/a"
    assert secrets.scrub("/in?auth=Basic%20dGVhOnRlYQ%3D%3D") == "/in?auth=Basic ***=="
    assert secrets.scrub("via http://bob:pr0xy@proxy.test") == "via http://***@proxy.test"


@pytest.mark.parametrize("target", ["http://localhost:3000/@ann/a.xml", "@scope/a@2x.xml"])
def test_an_at_sign_alone_is_no_secret(serve, target):
    assert not Secrets([target])
