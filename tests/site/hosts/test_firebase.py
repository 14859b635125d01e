"""Firebase Hosting. The right values are those of superstatic."""

import pytest


@pytest.fixture
def firebase(deploy):
    def firebase(files=None, **site):
        return deploy({"firebase.json": {"hosting": {"public": "dist", **site}}, **(files or {})})

    return firebase


@pytest.mark.parametrize(
    ("glob", "matching", "others"),
    [
        ("a", "/a /a/", "/A /ab /a/b"),
        ("/a/", "/a/", "/a"),
        ("/a/*", "/a/b /a/b/", "/a /a/ /a/b/c"),
        ("/a/**", "/a/ /a/b/c", "/a"),
        ("/a{,/**}", "/a /a/ /a/b/c", "/ab"),
        ("**/c", "/c /a/b/c/", "/ac"),
        ("/a/**/d", "/a/d /a/b/c/d", "/a/bd"),
        ("**/*.@(png|svg)", "/a.png /a/b.svg", "/a.gif"),
        ("!/a/**", "/ /a /b/c", "/a/b"),
        ("/{a,b/c}", "/a /b/c", "/b"),
        ("/a?", "/ab", "/a /abc"),
        ("/a,b", "/a,b", "/a"),
        ("**/*.+(js|css)", "/a.js /a/b.css", "/a.png"),
        ("/a?(.htm)", "/a /a.htm", "/a.b"),
        ("**/*.[jt]s", "/a.js /a.ts", "/a.cs"),
        ("/a/:id/**", "/a/b/c /a/b/c/d", "/b/c/d"),
        ("/café", "/caf%C3%A9", "/cafe"),
    ],
)
def test_globs(firebase, glob, matching, others):
    site = firebase(redirects=[{"source": glob, "destination": "/to"}])
    assert {site(tail) for tail in matching.split()} == {"301 /to"}
    assert {site(tail) for tail in others.split()} == {"404"}


@pytest.mark.parametrize(
    ("rule", "tail", "answer"),
    [
        (
            {"source": "/file.html", "destination": "/to?a=1", "type": 302},
            "/file.html",
            "302 /to?a=1",
        ),
        (
            {"source": "/a/:one", "destination": "https://other.net/:one"},
            "/a/b/",
            "301 https://other.net/b",
        ),
        ({"source": "/a/:rest*", "destination": "/to/:rest*"}, "/a/b/c", "301 /to/b/c"),
        ({"source": "/a/:rest*", "destination": "/to/:rest*"}, "/a", "301 /to"),
        ({"regex": "/a/(?P<id>\\d+)/(.*)", "destination": "/:2/:id"}, "/a/1/b", "301 /b/1"),
        ({"source": "/a/b", "destination": "to?x=1"}, "/a/b", "301 /a/to?x=1"),
        ({"source": "/a", "destination": "../to"}, "/a", "301 /to"),
        ({"source": "/a", "destination": "/to", "type": "302"}, "/a", "302 /to"),
        ({"source": "/a", "destination": "/to", "type": 302.0}, "/a", "302 /to"),
        ({"regex": "/file", "destination": "/to"}, "/file.html", "file.html"),
    ],
)
def test_redirects(firebase, rule, tail, answer):
    assert firebase(redirects=[rule])(tail) == answer


@pytest.mark.parametrize("glob", ["/folder/!(a|b)", "/folder/{a,b/{c,d}}", "/folder/[!0-9]"])
def test_a_rare_glob_leaves_unchecked_what_it_could_match(firebase, glob):
    site = firebase(redirects=[{"source": glob, "destination": "/to"}])
    assert [site("/folder/"), site("/file.html"), site("/a")] == ["unchecked", "file.html", "404"]


def test_a_rare_glob_at_the_top_is_not_taken_for_a_negation(firebase):
    assert firebase(redirects=[{"source": "/!(a)/**", "destination": "/to"}])("/b/") == "unchecked"


def test_rewrites(firebase):
    site = firebase(
        rewrites=[
            {"source": "/tea", "destination": "/file.html"},
            {"source": "/vague", "destination": "/folder"},
            {"source": "/api/**", "function": "api"},
            {"source": "/shop/**", "run": {"serviceId": "shop"}},
            {"source": "**", "destination": "/index.html"},
        ]
    )
    assert [site("/tea"), site("/a")] == ["file.html", "fallback index.html"]
    assert site("/vague") == site("/api/a") == site("/shop/a") == site("/__/auth") == "unchecked"
    assert site("/folder") == "301 /folder/"
    assert site.hosting.has_server_code


def test_the_last_header_of_a_name_wins(firebase):
    def block(source, value):
        return {"source": source, "headers": [{"key": "X-Robots-Tag", "value": value}]}

    site = firebase(headers=[block("**", "noindex"), block("/folder/**", "all")])
    assert site.headers("/") == ["x-robots-tag: noindex"]
    assert site.headers("/folder/") == ["x-robots-tag: all"]


def test_an_ignored_file_is_not_deployed(firebase):
    site = firebase({"dist/.well-known/a": "", "dist/.b": ""}, ignore=["**/.*", "folder/**"])
    assert [site("/.well-known/a"), site("/.b"), site("/folder/")] == [
        ".well-known/a",
        "404",
        "404",
    ]
    assert site.place("/folder/") == "firebase.json:4"


def test_a_translation_may_answer(firebase):
    site = firebase({"dist/i18n/ALL_de/tee.html": ""}, i18n={"root": "/i18n"})
    assert [site("/tee.html"), site("/file.html")] == ["unchecked", "file.html"]


def test_our_site_is_picked_from_several(deploy):
    text = """\ufeff{ // two sites
  "hosting": [
    {"target": "app", "public": "app", "trailingSlash": false}, /* the
    other */ {"target": "docs", "public": "dist",
      "cleanUrls": true}]}"""
    site = deploy({"firebase.json": text})
    assert [site("/folder/"), site("/file.html")] == ["folder/index.html", "301 /file"]
    assert site.place("/file.html") == "firebase.json:5"


def test_a_framework_may_render_what_has_no_file(deploy):
    assert deploy({"firebase.json": {"hosting": {"source": "."}}})("/a") == "unchecked"


def test_ignore_is_relative_to_the_folder(firebase):
    site = firebase(ignore=["/file.html", "./folder/**"])
    assert [site("/file.html"), site("/folder/")] == ["file.html", "404"]
