"""Which host a folder is taken to be on."""

import pytest
from support import write

from sitemaplint import SitemaplintError, lint
from sitemaplint.settings.options import HOSTS
from sitemaplint.site.hosts.hosting import HOST_TYPES, Hosting
from sitemaplint.site.tree import Tree

EITHER = "Netlify or Cloudflare Pages"
NOINDEX = "/*\n  X-Robots-Tag: noindex\n"


def test_the_names_on_the_command_line_are_those_of_the_hosts():
    assert set(HOSTS) == set(HOST_TYPES)


def test_an_unknown_name_is_refused():
    with pytest.raises(SitemaplintError, match='nearest is "netlify"'):
        lint(".", host="netlfy")


@pytest.mark.parametrize(
    ("files", "label", "sign"),
    [
        ({}, None, None),
        ({"dist/CNAME": "acme.net"}, "GitHub Pages", "dist/CNAME"),
        ({"CNAME": "acme.net"}, "GitHub Pages", "CNAME"),
        ({"dist/CNAME": "", "netlify.toml": ""}, "Netlify", "netlify.toml"),
        ({"dist/CNAME": "", "dist/.htaccess": "FallbackResource /index.html"}, None, None),
        ({"dist/_headers": ""}, EITHER, "dist/_headers"),
        ({"_headers": NOINDEX}, None, None),
        ({"dist/_redirects": "", "netlify.toml": ""}, "Netlify", "netlify.toml"),
        ({"dist/_redirects": "", "dist/_routes.json": {}}, "Cloudflare Pages", "dist/_routes.json"),
        (
            {"wrangler.toml": 'pages_build_output_dir = "./dist/"'},
            "Cloudflare Pages",
            "wrangler.toml",
        ),
        ({"wrangler.toml": '[assets]\ndirectory = "dist"'}, "Cloudflare Workers", "wrangler.toml"),
        ({"vercel.json": {}}, "Vercel", "vercel.json"),
        (
            {"vercel.json": {}, "netlify.toml": ""},
            "Vercel or Netlify",
            "vercel.json and netlify.toml",
        ),
        ({"firebase.json": {"hosting": {"public": "dist"}}}, "Firebase Hosting", "firebase.json"),
        ({"firebase.json": {"functions": {}}}, None, None),
        ({"netlify.toml": '[build]\npublish = "build"'}, None, None),
        ({"netlify.toml": '[build]\nbase = "docs"'}, None, None),
        ({"vercel.json": {"outputDirectory": "build"}}, None, None),
        ({"firebase.json": {"hosting": {"public": "build"}}}, None, None),
        ({"wrangler.jsonc": {"assets": {"directory": "build"}}}, None, None),
    ],
)
def test_signs(deploy, files, label, sign):
    found = deploy(files).hosting
    assert (found.label, found.sign, found.problems) == (label, sign, [])
    assert found.can_rewrite == (label != "GitHub Pages")


def test_a_named_host_needs_no_sign_and_heeds_no_other_hosts_file(deploy):
    site = deploy({"dist/_headers": NOINDEX, "netlify.toml": "broken"}, host="vercel")
    assert (site.hosting.label, site.hosting.sign, site.problems) == ("Vercel", None, {})
    assert site.headers("/") == []


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("ann.github.io", "GitHub Pages"),
        ("acme.pages.dev", "Cloudflare Pages"),
        ("Acme.Netlify.app", "Netlify"),
        ("acme.vercel.app", "Vercel"),
        ("acme.web.app", "Firebase Hosting"),
    ],
)
def test_the_address_outranks_any_file(deploy, address, label):
    for files in ({}, {"dist/_headers": "", "vercel.json": {}, "dist/CNAME": "acme.net"}):
        site = deploy(files, address=address)
        assert (site.hosting.label, site.hosting.sign) == (label, "its address")
        assert site("/folder/") == "folder/index.html"


@pytest.mark.parametrize(
    ("uploaded", "other_files", "label"),
    [
        ("./dist", {}, "GitHub Pages"),
        ("'.'", {}, "GitHub Pages"),
        ("${{ env.OUT }}", {}, "GitHub Pages"),
        ("docs/_build", {}, None),
        ("dist", {"netlify.toml": ""}, "Netlify"),
    ],
)
def test_a_workflow_that_deploys_the_folder_shows_github_pages(
    deploy, uploaded, other_files, label
):
    steps = f"- uses: actions/upload-pages-artifact@v4\n  with:\n    path: {uploaded}\n"
    files = {".github/workflows/site.yml": f"{steps}- uses: actions/deploy-pages@v4\n"}
    assert deploy(files | other_files).hosting.label == label


@pytest.mark.parametrize(
    ("step", "label"),
    [
        ("run: npx wrangler pages deploy ./dist --project-name=acme", "Cloudflare Pages"),
        ("command: 'pages deploy dist/'", "Cloudflare Pages"),
        ("run: npx wrangler@4 pages deploy dist/docs", None),
        ("name: GitHub pages deploy dist", None),
    ],
)
def test_a_workflow_that_deploys_the_folder_shows_cloudflare(deploy, step, label):
    assert deploy({".github/workflows/site.yml": f"- {step}\n"}).hosting.label == label


def test_files_are_looked_for_up_to_the_repositorys_root(tmp_path):
    write(tmp_path, {"netlify.toml": "", "repo/a/b/dist/index.html": ""})

    def sign():
        return Hosting(Tree("repo/a/b/dist"), None, "").sign

    write(tmp_path, {"repo/vercel.json": "{}"})
    assert sign() is None
    write(tmp_path, {"repo/.git": "gitdir: elsewhere"})
    assert sign() == "repo/vercel.json"
    write(tmp_path, {"repo/a/b/vercel.json": "{}"})
    assert sign() == "repo/a/b/vercel.json"


def test_a_place_is_spelt_from_where_the_user_stands(tmp_path, monkeypatch):
    write(tmp_path, {"netlify.toml": "", "dist/index.html": ""})
    monkeypatch.chdir("dist")
    assert Hosting(Tree("."), None, "").sign == "../netlify.toml"


def test_a_spelling_that_only_an_inferred_host_kills_is_doubtful(deploy):
    site = deploy({"vercel.json": {}})
    assert [site("/file"), site("/file/"), site("/none")] == ["404 doubtful", "404 doubtful", "404"]
    assert deploy(host="vercel")("/file") == "404"


def test_two_possible_hosts_give_the_milder_route(deploy):
    rules = "/folder/ /file 301\n/old /file\n/app/* /index.html 200\n/gone /file 410\n"
    site = deploy(
        {"dist/_redirects": rules}, pages=["index.html", "file.html", "folder/index.html"]
    )
    assert site("/file.html") == "file.html"
    assert site("/folder/") == "folder/index.html"
    assert site("/old") == site("/old/") == "301 /file"
    assert site("/app/a") == "fallback index.html"
    assert site("/none") == site("/_redirects") == "404"
    assert site.problems == {}


def test_a_header_counts_if_both_hosts_send_it(deploy):
    headers = "/file\n X-Robots-Tag: noindex\nhttps://:project.pages.dev/*\n X-Robots-Tag: none\n"
    site = deploy({"dist/_headers": headers + "/folder\n X-Robots-Tag: noindex"})
    assert site.headers("/file") == ["x-robots-tag: noindex"]
    assert str(site.route("/file").headers[0].place) == "dist/_headers:2"
    assert site.headers("/folder/") == site.headers("/") == []


def test_a_line_is_a_problem_only_if_both_hosts_drop_it(deploy):
    site = deploy({"dist/_redirects": "/a /b 301!\n/c\n/d e\n"})
    assert list(site.problems) == ["dist/_redirects:2", "dist/_redirects:3"]


@pytest.mark.parametrize(
    ("name", "content", "line", "words"),
    [
        ("vercel.json", '{\n"cleanUrls": true,\n}', (2, 3), "trailing comma"),
        ("vercel.json", "// note\n{}", (1,), "no comment"),
        (
            "vercel.json",
            '{"redirects": [{"source": "/",\n"statusCode": "n/a"}]}',
            (2,),
            "HTTP status",
        ),
        ("vercel.json", "[]", (1,), "JSON object"),
        ("vercel.json", "[" * 100_000, (1,), "nested too deeply"),
        ("vercel.json", '{\n"redirects": {}}', (2,), "not a list"),
        ("vercel.json", " " * (8 * 2**20 + 1), (1,), "larger than 8 MiB"),
        ("firebase.json", "{", (1,), "not valid JSON"),
        ("netlify.toml", "[build]\npublish = dist\n", (2,), "not valid TOML"),
        ("netlify.toml", "a." * 100_000 + "a = 1", (1,), "nested too deeply"),
        ("wrangler.toml", 'name = "', (1,), "not valid TOML"),
        ("dist/_redirects", "/a /b".encode("utf-16"), (1,), "UTF-16"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_parsed_is_a_problem_and_any_spelling_is_served(
    deploy, name, content, line, words
):
    site = deploy({name: content})
    [(place, message)] = site.hosting.problems
    assert place.path == name
    assert place.line in line
    assert words in message
    assert [site("/file"), site("/folder"), site("/none")] == [
        "file.html",
        "folder/index.html",
        "404",
    ]
