"""Cloudflare. The right values are those of `wrangler pages dev` and `wrangler dev`."""

import pytest

APP = ["index.html"]


def worker(main=None, **assets):
    return {"wrangler.json": {"main": main, "assets": {"directory": "./dist", **assets}}}


@pytest.fixture
def redirects(deploy):
    return lambda text, **more: deploy({"dist/_redirects": text}, host="cloudflare", **more)


@pytest.mark.parametrize(
    ("rules", "tail", "answer"),
    [
        ("/a /to", "/a?x=1", "302 /to?x=1"),
        ("a https://other.net/?y=2 308", "/a?x=1", "308 https://other.net/?y=2"),
        ("/a /to", "/a/", "404"),
        ("/a /to", "/A", "404"),
        ("/café /to", "/caf%C3%A9", "302 /to"),
        ("/file /to 301", "/file", "301 /to"),
        ("/a/* /to/:splat", "/a", "404"),
        ("/a* /to/:splat", "/a/b", "302 /to/b"),
        ("/a/*.html /to/:splat", "/a/b/c.html", "302 /to/b/c"),
        ("/a/p-:name /to/:name", "/a/p-b", "302 /to/b"),
        ("/a /file 200", "/a", "file.html"),
        ("/a /file.html 200", "/a?x=1", "308 /file?x=1"),
        ("/* / 200", "/file", "fallback index.html"),
        ("/* / 200", "/", "index.html"),
        ("\ufeff/a /to#x 301 # why\r\n", "/a", "301 /to#x"),
        ("/a /to\n/a /to", "/a", "302 /to"),
    ],
)
def test_redirects(redirects, rules, tail, answer):
    site = redirects(rules)
    assert site(tail) == answer
    assert site.problems == {}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("/a /to 301!", "statuses"),
        ("/a /to 404", "statuses"),
        ("/a /to 302 Country=de", "nothing else"),
        ("https://acme.net/a /to", "not a URL"),
        ("/*/a/* /to", "only one *"),
        ("/a http://other.net/", "no destination"),
        ("/a https://other.net/ 200", "proxy"),
        ("/* /index.html 200", "loop"),
    ],
    ids=lambda value: value[:25],
)
def test_dropped_lines(redirects, line, words):
    site = redirects(f"# rules\n{line}\n")
    assert words in site.problems["dist/_redirects:2"]
    assert site("/a") == "404"


def test_limits(redirects):
    plain = "".join(f"/{number} /to\n" for number in range(1, 2002))
    site = redirects(plain)
    assert [site("/2000"), site("/2001"), *site.problems] == [
        "302 /to",
        "404",
        "dist/_redirects:2001",
    ]
    site = redirects("/a/* /to\n" + plain)
    assert [site("/99"), site("/100"), *site.problems] == ["302 /to", "404", "dist/_redirects:101"]


def test_without_404_html_the_home_page_answers_and_the_usual_rule_does_no_harm(redirects):
    site = redirects("/* /index.html 200", pages=APP)
    assert (site("/a/b"), site.problems) == ("fallback index.html", {})


def test_a_deeper_404_html_ends_the_fallback_below_it(deploy):
    site = deploy(pages=[*APP, "de/404.html"], host="cloudflare")
    assert [site("/de"), site("/de/a/b")] == ["fallback index.html", "404"]


def test_a_worker_leads_the_other_kind_of_file_name_to_the_page(deploy):
    assert deploy(host="cloudflare")("/folder.html") == "404"
    site = deploy(worker())
    assert [site("/folder.html"), site("/file/index.html")] == ["307 /folder/", "307 /file"]
    assert deploy(worker(), pages=["a.png"])("/a.png.html") == "404"


def test_a_page_with_two_files(deploy):
    pages = ["404.html", "both.html", "both/index.html", "named/index/index.html"]
    for files in ({}, worker()):
        site = deploy(files, pages=pages, host="cloudflare")
        assert [site("/both"), site("/both/")] == ["both.html", "both/index.html"]
    assert site("/named/index") == "307 /named/index/"
    assert site("/both/index") == "307 /both/"


def test_headers_add_up_and_can_be_removed(deploy):
    text = """/*
  X-Robots-Tag: a
/folder/
  X-Robots-Tag: b
/:name
  ! X-Robots-Tag
  Link: <https://acme.net/:name>; rel="canonical"
https://:project.pages.dev/*
  X-Robots-Tag: preview
/*/*
  X-Robots-Tag: never
"""
    site = deploy({"dist/_headers": text}, host="cloudflare")
    assert site.headers("/folder/") == ["x-robots-tag: a", "x-robots-tag: b"]
    assert site.headers("/file") == ['link: <https://acme.net/file>; rel="canonical"']
    assert site.headers("/", "https://acme.pages.dev") == [
        "x-robots-tag: a",
        "x-robots-tag: preview",
    ]
    assert list(site.problems) == ["dist/_headers:10"]


def test_a_repeated_path_loses_its_headers_on_pages_but_not_on_a_worker(deploy):
    files = {"dist/_headers": "/*\n X-Robots-Tag: noindex\n/*\n X-Frame-Options: DENY\n"}
    assert deploy(files, host="cloudflare").headers("/") == []
    assert deploy(files | worker()).headers("/") == ["x-robots-tag: noindex"]


def test_a_worker_falls_back_only_if_told_to(deploy):
    assert deploy(worker(), pages=APP)("/a") == "404"
    site = deploy(worker(not_found_handling="single-page-application"), pages=APP)
    assert (site("/a"), site.place("/a")) == ("fallback index.html", "wrangler.json:5")


def test_without_html_handling_a_rule_may_name_the_home_page(deploy):
    site = deploy(worker(html_handling="none") | {"dist/_redirects": "/ /index.html 200"})
    assert (site("/"), site.problems) == ("index.html", {})


def test_a_workers_code_gets_what_has_no_file_or_rule(deploy):
    site = deploy(worker("src/index.ts") | {"dist/_redirects": "/old /file"})
    assert [site("/file"), site("/old"), site("/a")] == ["file.html", "302 /file", "unchecked"]
    assert site.hosting.has_server_code


def test_functions(deploy):
    names = ("blog/[slug].ts", "docs/[[path]].js", "cart/index.js", "admin/_middleware.js")
    site = deploy({f"functions/{name}": "" for name in names}, host="cloudflare")
    for tail in ("/blog/a", "/docs", "/docs/a/b", "/cart", "/admin/a/b"):
        assert site(tail) == "unchecked"
    assert site.place("/cart") == "functions/cart/index.js:1"
    assert site("/cart/a") == site("/a") == "404"


def test_routes_json_says_which_paths_reach_the_worker(deploy):
    routes = {"version": 1, "include": ["/api/*", "/older"], "exclude": []}
    files = {"dist/_worker.js/index.js": "", "dist/_routes.json": routes}
    site = deploy(files | {"dist/_redirects": "/old /to\n/older /to"})
    assert [site("/old"), site("/older"), site("/api/a")] == ["302 /to", "unchecked", "unchecked"]
    assert [site("/a"), site("/file")] == ["404", "file.html"]


@pytest.mark.parametrize(
    ("lines", "is_served"),
    [
        ("folder", False),
        ("FOLDER", False),
        ("\ufeff# a comment\r\n/folder/\r\n", False),
        ("*.html", False),
        ("folder/**", False),
        ("/*\n!/file.html", False),
        ("!index.html\nindex.html", False),
        ("*\n!*/\n!*.html", True),
        ("/index.html", True),
        ("index.html/", True),
        ("_worker.js\n_routes.json", True),
        ("fold\n{folder,b}\n/:name\n/\n!\n*.py[cod]", True),
    ],
)
def test_assetsignore_is_read_like_gitignore(deploy, lines, is_served):
    site = deploy(worker() | {"dist/.assetsignore": lines})
    assert site("/folder/") == ("folder/index.html" if is_served else "404")


def test_assetsignore_is_named_and_counts_only_for_a_worker(deploy):
    files = {"dist/.assetsignore": "a\nfile.html"}
    assert deploy(files, host="cloudflare")("/file") == "file.html"
    assert deploy(files | worker()).place("/file") == "dist/.assetsignore:2"
    assert deploy(files | worker("a.js"))("/file") == "unchecked"


SPA = {"assets": {"directory": "dist", "not_found_handling": "single-page-application"}}


@pytest.mark.parametrize(
    ("settings", "answer"),
    [
        ({"assets": {"directory": "dist"}, "env": {"production": SPA}}, "fallback index.html"),
        ({"assets": {"directory": "dist"}, "env": {"staging": SPA}}, "404"),
        ({"assets": {"directory": "dist"}, "env": {"production": {"main": "a.js"}}}, "unchecked"),
    ],
)
def test_the_production_environment_counts(deploy, settings, answer):
    assert deploy({"wrangler.json": settings})("/a") == answer
