"""Vercel. The right values for patterns are those of its routing package."""

import pytest

NOINDEX = [{"key": "X-Robots-Tag", "value": "noindex"}]


@pytest.fixture
def vercel(deploy):
    return lambda files=None, **settings: deploy({"vercel.json": settings, **(files or {})})


def rule(source, destination="/to", **more):
    return [{"source": source, "destination": destination, **more}]


@pytest.mark.parametrize(
    ("source", "destination", "tail", "location"),
    [
        ("/file.html", "/to", "/file.html?x=1", "/to?x=1"),
        ("/a", "/to", "/a/", None),
        ("/a", "/to", "/A", None),
        ("/a{/}?", "https://other.net:8443/", "/a/", "https://other.net:8443/"),
        ("/a/:one", "/to?id=:one", "/a/b", "/to?id=b"),
        ("/a/:one", "/to", "/a/b/c", None),
        ("/a/:rest*", "/to/:rest*", "/a/b/c", "/to/b/c"),
        ("/a/:rest*", "/to/:rest*", "/a", "/to"),
        ("/a/:rest*", "/to/:rest*", "/a/b/", None),
        ("/a/:rest+", "/to", "/a", None),
        ("/a/:id(\\d+)", "/to/:id.html", "/a/12", "/to/12.html"),
        ("/a/:id(\\d+)", "/to", "/a/b", None),
        ("/:name.:ending", "/:ending/:name", "/a.b", "/b/a"),
        ("/(a|b)/(.*)", "/$2/$1", "/b/c/d", "/c/d/b"),
        ("/:lang(en|de)?/a", "/to", "/a", "/to"),
        ("/((?!a/).*)", "/to", "/a/b", None),
        ("/caf%C3%A9", "/to", "/café", "/to"),
    ],
)
def test_patterns(vercel, source, destination, tail, location):
    site = vercel(redirects=rule(source, destination))
    assert site(tail) == (f"308 {location}" if location else "404")


@pytest.mark.parametrize(
    ("more", "tail", "answer"),
    [
        ({"permanent": False}, "/a", "307 /to"),
        ({"statusCode": 301}, "/a", "301 /to"),
        ({"has": [{"type": "host", "value": "acme.net"}]}, "/", "308 /to"),
        ({"has": [{"type": "host", "value": "www.acme.net"}]}, "/a", "404"),
        ({"missing": [{"type": "host", "value": "acme.net"}]}, "/a", "404"),
        ({"has": [{"type": "query", "key": "id"}]}, "/a?id=1", "unchecked"),
        ({"has": [{"type": "cookie", "key": "id"}]}, "/", "index.html"),
        ({"missing": [{"type": "cookie", "key": "id"}]}, "/a", "unchecked"),
    ],
)
def test_statuses_and_conditions(vercel, more, tail, answer):
    assert vercel(redirects=rule("/(.*)", **more))(tail) == answer


@pytest.mark.parametrize("source", ["/*", "/a/**", "/(a", "/((a))", "/:", "/{a", "/a}", "/()"])
def test_a_pattern_that_vercel_refuses_is_a_problem(vercel, source):
    assert list(vercel(rewrites=rule(source)).problems) == ["vercel.json:4"]


def test_rewrites(vercel):
    rewrites = [
        *rule("/tea", "/file.html"),
        *rule("/in/:path*", "/:path*"),
        *rule("/blog/:path*", "https://blog.acme.net/:path*"),
        *rule("/shop/(.*)", "/api/shop"),
        *rule("/(.*)", "/"),
    ]
    site = vercel({"api/shop.ts": ""}, rewrites=rewrites)
    assert (site("/tea"), site.place("/tea")) == ("file.html", "vercel.json:4")
    assert site("/in/folder") == site("/folder") == "folder/index.html"
    assert site("/blog/a") == site("/shop/a") == site("/api/shop") == "unchecked"
    assert site("/in/none") == site("/a") == "fallback index.html"


def test_under_clean_urls_a_rewrite_to_html_is_not_trusted(vercel):
    assert vercel(cleanUrls=True, rewrites=rule("/(.*)", "/index.html"))("/a") == "unchecked"


def test_a_trailing_slash_is_not_for_names_with_a_dot(vercel):
    site = vercel({"dist/v1.2/index.html": "", "dist/.well-known/a": ""}, trailingSlash=True)
    assert [site("/v1.2"), site("/v1.2/")] == ["v1.2/index.html", "308 /v1.2"]
    assert site("/.well-known/a") == ".well-known/a"
    assert site.place("/folder") == "vercel.json:2"


def test_headers(vercel):
    preview = [{"type": "host", "value": ".*\\.vercel\\.app"}]
    site = vercel(
        headers=[
            {"source": "/folder(.*)", "headers": NOINDEX},
            {"source": "/(.*)", "has": preview, "headers": NOINDEX},
            {"source": "/(.*)", "has": [{"type": "header", "key": "a"}], "headers": NOINDEX},
        ]
    )
    assert site.headers("/") == []
    assert (
        site.headers("/folder")
        == site.headers("/", "https://a.vercel.app")
        == ["x-robots-tag: noindex"]
    )
    assert str(site.route("/folder").headers[0].place) == "vercel.json:7"


def test_raw_routes_are_not_followed(vercel):
    site = vercel(routes=[{"handle": "filesystem"}, {"src": "/app/.*", "dest": "/index.html"}])
    assert [site("/app/a"), site("/")] == ["unchecked", "index.html"]


@pytest.mark.parametrize(
    "files",
    [
        {"vercel.json": {"builds": [{"src": "app.py", "use": "@vercel/python"}]}},
        {"middleware.ts": ""},
        {"package.json": {"dependencies": {"next": "15"}}},
        {"package.json": {"devDependencies": {"@sveltejs/kit": "2"}}},
        {"package.json": {"dependencies": {"@astrojs/vercel": "8"}}},
    ],
)
def test_code_may_answer_what_has_no_file(vercel, files):
    site = vercel(files)
    assert (site("/a"), site("/"), site.hosting.has_server_code) == (
        "unchecked",
        "index.html",
        True,
    )


def test_an_export_of_next_has_clean_urls_and_no_server(vercel):
    site = vercel({"package.json": {"dependencies": {"next": "15"}}, "dist/_next/a.js": ""})
    assert [site("/file"), site("/file.html"), site("/a")] == ["file.html", "file.html", "404"]


def test_the_preset_for_an_app_may_answer_any_path(vercel):
    site = vercel({"package.json": {"dependencies": {"react-scripts": "5"}}})
    assert (site("/a"), site.place("/a")) == ("unchecked", "package.json:3")


def test_with_no_build_vercel_serves_public_or_the_root(deploy):
    files = {"vercel.json": {}, "public/index.html": ""}
    assert deploy(files, folder="public").hosting.label == "Vercel"
    assert deploy(files, folder="docs").hosting.label is None
    assert deploy(files | {"package.json": {"name": "a"}}, folder="docs").hosting.label == "Vercel"


def test_an_index_may_end_in_htm(deploy):
    assert deploy(pages=["old/index.htm"], host="vercel")("/old/") == "old/index.htm"


@pytest.mark.parametrize("name", ["vercel.ts", "vercel.mjs", "vercel.toml"])
@pytest.mark.parametrize("host", [None, "vercel"])
def test_settings_in_another_form_may_answer(deploy, name, host):
    assert deploy({name: "rewrites"}, host=host)("/a") == "unchecked"


EXPRESS = {"package.json": {"dependencies": {"express": "5"}}}
APP = {"package.json": {"dependencies": {"react-scripts": "5"}}}


@pytest.mark.parametrize(
    ("files", "settings", "answer"),
    [
        ({}, {"framework": "express"}, "unchecked"),
        ({}, {"framework": "flask"}, "unchecked"),
        ({}, {"proxy": {"entrypoint": "proxy.ts"}}, "unchecked"),
        (EXPRESS, {}, "unchecked"),
        ({"requirements.txt": "uvicorn\nFastAPI==1"}, {}, "unchecked"),
        ({"package.json": {"dependencies": {"express-validator": "7"}}}, {}, "404"),
        (EXPRESS, {"framework": None}, "404"),
        ({"package.json": {"dependencies": {"vite": "7", "express": "5"}}}, {}, "404"),
        ({"package.json": {"dependencies": {"vite": "7", "@ionic/react": "8"}}}, {}, "unchecked"),
        (APP, {"framework": "vite"}, "404"),
        (APP, {"framework": None}, "404"),
        ({}, {"framework": "create-react-app"}, "unchecked"),
    ],
)
def test_the_preset_decides_what_answers_a_path_with_no_file(vercel, files, settings, answer):
    site = vercel(files, **settings)
    assert (site("/a"), site("/folder/")) == (answer, "folder/index.html")


def test_a_value_that_a_condition_catches_is_not_guessed(vercel):
    has = [{"type": "host", "value": "(?<name>.*)\\.net"}]
    assert vercel(redirects=rule("/a", "/:name", has=has))("/a") == "unchecked"
