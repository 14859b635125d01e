"""Netlify. The right values for rules are those of its own parser and matcher."""

import pytest


@pytest.fixture
def redirects(deploy):
    return lambda text: deploy({"dist/_redirects": text}, host="netlify")


@pytest.mark.parametrize(
    ("rules", "tail", "answer"),
    [
        ("/a /to", "/a/?x=1", "301 /to?x=1"),
        ("/a/ /to?y=2#z 302", "/a?x=1", "302 /to?y=2#z"),
        ("a https://other.net/", "/a", "301 https://other.net/"),
        ("/a /to", "/A", "404"),
        ("/caf%C3%A9/* /thé/:splat", "/caf%C3%A9/%C3%A0", "301 /th%C3%A9/%C3%A0"),
        ("/café /to", "/caf%C3%A9", "301 /to"),
        ("/a/* /to/:splat", "/a", "301 /to/"),
        ("/a/* /to/:splat", "/a/b/c/", "301 /to/b/c/"),
        ("/a/* /to/:splat", "/ab", "404"),
        ("/a* /to/:splat", "/a/b", "301 /to/b"),
        ("/a/*/c /to/:splat", "/a/b/b/c/", "301 /to/b/b"),
        ("/*.html /to", "/a.html", "404"),
        ("/file.html /to", "/file.html/", "301 /file.html"),
        ("/:x/:y /to/:y/:x", "/a/b/", "301 /to/b/a"),
        ("/a/p-:x /to", "/a/p-b", "404"),
        ("/a id=:id /to/:id", "/a?id=7&b=1", "unchecked"),
        ("/a id=:id /to/:id", "/a", "404"),
        (
            "https://acme.net/* https://www.acme.net/:splat 301!",
            "/file",
            "301 https://www.acme.net/file",
        ),
        ("http://acme.net/* https://acme.net/:splat 301!", "/file", "file.html"),
        ("https://www.acme.net/* https://acme.net/:splat 301!", "/file", "file.html"),
        ("/* /en/:splat", "/a", "301 /en/a"),
        ("/* /en/:splat", "/en/a", "404"),
        ("/folder/* /folder 301!", "/folder/", "folder/index.html"),
        ("/a/* / 301", "/a/b", "301 /"),
        ("/file /to", "/file", "file.html"),
        ("/file /to 301!", "/file", "301 /to"),
        ("/* /to\n/file /forced 301!", "/file", "file.html"),
        ("/a /file 200", "/a", "file.html"),
        ("/a/* /:splat 200", "/a/folder", "folder/index.html"),
        ("/a /none 200", "/a", "404"),
        ("/* /index.html 200", "/a", "fallback index.html"),
        ("/* /index.html 200!", "/", "index.html"),
        ("/* /index.html 200!", "/file", "fallback index.html"),
        ("/a/:id /file.html?id=:id 200", "/a/1", "fallback file.html"),
        ("/* /404.html 404", "/a", "404"),
        ("/a /file 410", "/a", "410"),
        ("/a/* https://other.net/:splat 200", "/a/b", "unchecked"),
        ("/* /.netlify/functions/render 200", "/a", "unchecked"),
        ("/a /de 302 Country=de\n/a /en 302", "/a", "unchecked"),
        ("/file /de 302! Language=de", "/file", "file.html"),
        ("/file /de 302! Language=de\n/file /en 302!", "/file", "302 /en"),
        ("/folder/* 200! Role=admin\n/folder/* /login 401!", "/folder/", "401"),
        ("\ufeff# note\r\n\r\n\t/a\t/to#x\t302 # why\r\n", "/a", "302 /to#x"),
    ],
)
def test_redirects(redirects, rules, tail, answer):
    site = redirects(rules)
    assert site(tail) == answer
    assert site.problems == {}


def test_a_bad_line_is_dropped_and_the_others_hold(redirects):
    site = redirects("/a\n/b to\n/c /to Country=us\n/.netlify/x /to\n/d 301\n/e /to\n")
    assert list(site.problems) == [f"dist/_redirects:{line}" for line in range(1, 6)]
    assert (site("/e"), site.place("/e")) == ("301 /to", "dist/_redirects:6")


def test_toml_rules_follow_those_of_the_file(deploy):
    toml = """
[[redirects]]
from = "/a"
to = "/toml"

[[redirects]]  # forced
origin = "/file"
destination = "/toml"
status = 302
force = true
[redirects.query]
id = ":id"

[[redirects]]
to = "/nowhere"

[[context.deploy-preview.headers]]
for = "/*"
values = { X-Robots-Tag = "noindex" }
"""
    site = deploy({"netlify.toml": toml, "dist/_redirects": "/a /first"})
    assert [site("/a"), site("/b"), site("/file")] == ["301 /first", "404", "file.html"]
    assert (site("/file?id=1"), site.place("/file?id=1")) == ("unchecked", "netlify.toml:7")
    assert site.problems == {"netlify.toml:15": 'rule is ignored: it has no "from"'}
    assert site.headers("/") == []


def test_rules_for_one_context_are_not_trusted(deploy):
    site = deploy({"netlify.toml": '[[context.production.redirects]]\nfrom = "/b"\nto = "/c"'})
    assert [site("/b"), site("/file")] == ["unchecked", "file.html"]


def test_headers(deploy):
    text = "/*\nX-Robots-Tag: a\n X-Frame-Options: DENY\n/FOLDER/*\n X-Robots-Tag: b\n Link: <c>\n"
    toml = '[[headers]]\nfor = "/:name"\n[headers.values]\nRefresh = ["0", "1"]\n'
    site = deploy({"dist/_headers": text, "netlify.toml": toml})
    assert site.headers("/") == ["x-robots-tag: a"]
    assert site.headers("/folder/") == ["x-robots-tag: b", "link: <c>", "refresh: 0, 1"]
    places = [str(header.place) for header in site.route("/folder/").headers]
    assert places == ["dist/_headers:5", "dist/_headers:6", "netlify.toml:4"]


def test_a_block_for_another_host_does_not_join_the_one_before(deploy):
    text = "/*\n X-Frame-Options: DENY\nhttps://:project.pages.dev/*\n X-Robots-Tag: noindex\n"
    assert deploy({"dist/_headers": text}, host="netlify").headers("/") == []


def test_letter_case_and_pages_with_two_files(deploy):
    pages = ["Tea/index.html", "Logo.PNG", "both.html", "both/index.html", "old.htm"]
    site = deploy(pages=pages, host="netlify")
    assert [site("/tea/"), site("/Tea/"), site("/Tea")] == ["Tea/index.html", *["301 /tea/"] * 2]
    assert site("/logo.png") == site("/Logo.PNG") == "Logo.PNG"
    assert [site("/both"), site("/both/"), site("/old")] == ["both.html", "301 /both", "old.htm"]


@pytest.mark.parametrize(
    ("name", "toml", "is_ours"),
    [
        ("netlify.toml", '[build]\nbase = "web"\npublish = "dist"', True),
        ("netlify.toml", '[build]\nbase = "web/"\npublish = "/web/dist/"', True),
        ("netlify.toml", '[build]\nbase = "web"', True),
        ("netlify.toml", '[build]\npublish = "dist"', False),
        (
            "netlify.toml",
            '[build]\npublish = "x"\n[context.production]\npublish = "web/dist"',
            True,
        ),
        ("netlify.toml", '[build]\npublish = "x"\n[context.staging]\npublish = "web/dist"', False),
        ("web/netlify.toml", '[build]\npublish = "web/dist"', True),
        ("web/netlify.toml", '[build]\npublish = "dist"', True),
    ],
)
def test_whose_toml_it_is(deploy, name, toml, is_ours):
    assert (deploy({name: toml}, folder="web/dist").hosting.sign == name) == is_ours


def test_functions_with_a_path(deploy):
    files = {
        "netlify.toml": '[functions]\ndirectory = "fn"\n[[edge_functions]]\npath = "/geo"\n',
        "dist/_redirects": "/* /index.html 200",
        "fn/shop.mts": "// shop\nexport const config: Config = {path:'/shop/:id'}",
        "fn/mail.js": "import path from 'path'\nexport default () => send({ path: '/mail' })",
        "netlify/edge-functions/a.ts": "export const config = {\n path: '/folder/*' }",
    }
    site = deploy(files)
    assert site.hosting.has_server_code
    assert {site(tail) for tail in ("/geo", "/shop/1", "/folder/a")} == {"unchecked"}
    assert site.place("/shop/1") == "fn/shop.mts:2"
    assert [site("/mail"), site("/folder/")] == ["fallback index.html", "folder/index.html"]


@pytest.mark.parametrize("paths", ["PATHS", "['/b', '/c']"])
def test_a_function_with_no_one_plain_path_may_answer_anything(deploy, paths):
    files = {"netlify/functions/a.js": f"export const config = {{ path: {paths} }}"}
    assert deploy(files, host="netlify")("/a/b") == "unchecked"
