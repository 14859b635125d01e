"""What leaves a URL with no file unchecked: scripts, other servers' rules, Jekyll, frameworks."""

import pytest

HTTPS = "RewriteEngine On\nRewriteCond %{HTTPS} off\n"
WWW = "RewriteCond %{HTTP_HOST} ^www\\.(.*)$ [NC]\n"


@pytest.mark.parametrize("host", [None, "static", "netlify"])
def test_a_script_is_not_read_as_a_page(deploy, host):
    site = deploy(pages=["about.php", "shop/index.php", "old.aspx"], host=host)
    assert site("/about.php") == site("/shop/") == site("/shop") == site("/old.aspx") == "unchecked"
    assert site.route("/shop/").unchecked.reason == "index.php may answer it"
    assert site("/none.php") == "404"


def test_a_script_may_answer_below_it(deploy):
    site = deploy(pages=["index.html", "about.php", "shop/index.php"])
    assert site("/about") == site("/about.php/team") == site("/shop/a/b") == "unchecked"
    assert (site("/a"), site.place("/shop/a")) == ("404", "dist/shop/index.php:1")
    assert not site.hosting.has_server_code
    site = deploy(pages=["index.php"])
    assert (site("/"), site("/a"), site.hosting.has_server_code) == (
        "index.html",
        "unchecked",
        True,
    )
    assert deploy(host="netlify")("/a") == "404"


@pytest.mark.parametrize(
    ("text", "covered", "others"),
    [
        ("RewriteCond %{REQUEST_FILENAME} !-f\nRewriteRule ^ index.html [L]", "/a /a/b.png", ""),
        ("\ufeff  rewriterule . /index.html\r\n", "/a", ""),
        ('RewriteRule "^blog/([0-9]+)$" post.html', "/blog/1", "/blog/a /a/blog/1"),
        ("RewriteRule ^/?(a|b)$ c", "/a /b", "/c/a"),
        ("RewriteRule !\\.png$ index.html", "/a", ""),
        (WWW + "RewriteRule ^(.*)$ https://acme.net/shop/$1 [R=301]", "/a", ""),
        (HTTPS + "RewriteRule ^ https://%{HTTP_HOST}%{REQUEST_URI} [L,R=301]", "", "/a"),
        (WWW + "RewriteRule ^(.*)$ https://%1/$1 [R=301,L]", "", "/a"),
        ("RewriteRule .* - [E=A:b]\n# RewriteRule ^ index.html", "", "/a"),
        ("RewriteRule ^$ /en/\nRewriteRule ^([^.]+)$ $1.html", "/a", "/a.png"),
        ("Redirect 301 /old.html /new", "/old.html", "/a"),
        ("Redirect /docs https://docs.acme.net", "/docs /docs/a", "/a"),
        ("RedirectMatch 301 ^/old/(.*) /$1", "/old/a", "/a"),
        ("RedirectMatch 404 /\\.git", "", "/.git/a"),
        ("RewriteRule ^(.*)$ http://127.0.0.1:3000/$1 [P,L]", "/a", ""),
        ("RewriteRule ^blog/(.*)$ https://blog.acme.net/$1 [R=301]", "/blog/a", "/a"),
        ("Redirect 301 /about /us/", "/about /about/a", "/about-us/ /blog/about"),
        ('Redirect 301 "/old page.html" /a/', "/old%20page.html", "/old"),
        ("RedirectPermanent /c++/ /cpp/", "/c++/", "/c/"),
        ("FallbackResource /index.html", "/a", ""),
        ("FallbackResource disabled", "", "/a"),
        ("Options +MultiViews", "/a", ""),
        ("Options -MultiViews -Indexes\nErrorDocument 404 /404.html", "", "/a"),
        ("DirectoryIndex index.html home.html", "/sub/ /sub", ""),
        ("DirectoryIndex index.php index.html", "", "/sub/"),
    ],
)
def test_htaccess(deploy, text, covered, others):
    site = deploy({"dist/.htaccess": text, "dist/sub/home.html": ""})
    for tail in covered.split():
        assert site(tail) == "unchecked"
        assert site.place(tail) == f"dist/.htaccess:{len(text.splitlines())}"
    assert {site(tail) for tail in others.split()} <= {"404"}
    assert site("/file.html") == "file.html"


def test_htaccess_below_and_above_the_folder(deploy):
    site = deploy({"dist/folder/.htaccess": "RewriteRule ^a$ index.html"})
    assert [site("/folder/a"), site("/a")] == ["unchecked", "404"]
    assert deploy({".htaccess": "RewriteRule ^(.*)$ dist/$1"})("/a") == "unchecked"
    assert deploy(host="github-pages")("/a") == "404"


@pytest.mark.parametrize(
    ("name", "text", "answer"),
    [
        ("dist/web.config", '<rewrite><rules>\n<rule name="app">', "unchecked"),
        ("dist/web.config", "<staticContent/>", "404"),
        ("staticwebapp.config.json", '{"navigationFallback":\n{"rewrite": "/"}}', "unchecked"),
        ("nginx.conf", "location / {\ntry_files $uri /index.html; }", "unchecked"),
        ("nginx.conf", "location / { try_files $uri $uri/ =404; }", "404"),
    ],
)
def test_other_servers(deploy, name, text, answer):
    site = deploy({name: text})
    assert site("/a") == answer
    assert site.place("/a") == (f"{name}:2" if answer == "unchecked" else "None")


JEKYLL = {
    "dist/CNAME": "acme.net",
    "dist/about.md": "",
    "dist/guide/README.md": "",
    "dist/pages/x.html": "---\ntitle: X\npermalink: '/team/'\nredirect_from:\n  - /crew\n---\n",
}


def test_jekyll_makes_pages_of_its_sources(deploy):
    site = deploy(JEKYLL)
    for tail in ("/about", "/about.html", "/guide/", "/team/", "/crew"):
        assert site(tail) == "unchecked"
    assert (site("/a.png"), site.place("/team/")) == ("404", "dist/pages/x.html:1")
    assert deploy({"dist/pages/x.html": "---\npermalink: /404.html\n---\n"})("/a") == "404"
    assert deploy({"dist/.nojekyll": ""})("/about") == "404"


@pytest.mark.parametrize(
    "files", [{"dist/_posts/2020-01-01-a.md": ""}, {"dist/_config.yml": "plugins: [a]"}]
)
def test_posts_and_plugins_may_make_any_page(deploy, files):
    site = deploy(files, address="ann.github.io")
    assert [site("/2020/01/01/a.html"), site("/a.png")] == ["unchecked", "404"]


def test_jekylls_sources_are_known_without_a_sign_of_the_host(deploy):
    site = deploy({"dist/_config.yml": "theme: minima", "dist/about.md": ""})
    assert [site("/about"), site("/a")] == ["unchecked", "404"]


def test_a_server_framework_renders_what_its_static_folder_lacks(deploy):
    files = {"package.json": {"dependencies": {"nuxt": "4"}}}
    assert deploy(files, folder="public").route("/a").unchecked.reason == "Nuxt may render it"
    assert deploy(files | {"dist/200.html": ""}, folder="dist")("/a") == "404"


@pytest.mark.parametrize("host", ["github-pages", "static"])
def test_a_host_that_runs_no_code_renders_no_missing_page(deploy, host):
    files = {"package.json": {"devDependencies": {"@react-router/dev": "7"}}}
    assert deploy(files, host=host)("/a") == "404"
    assert deploy(files, host=host, folder="public")("/a") == "unchecked"


def test_a_server_framework_comes_before_a_rule_that_is_not_forced(deploy):
    files = {"package.json": {"dependencies": {"nuxt": "4"}}, "dist/_redirects": "/* /404.html 404"}
    assert deploy(files, host="netlify")("/a") == "unchecked"


@pytest.mark.parametrize(
    ("host", "tail"),
    [
        ("netlify", "/.netlify/functions/a"),
        ("cloudflare", "/cdn-cgi/image/width=80/a.png"),
        ("vercel", "/_vercel/image"),
    ],
)
def test_a_hosts_own_services_are_not_missing(deploy, host, tail):
    assert deploy(host=host)(tail) == "unchecked"


def test_a_framework_may_render_a_sitemap_unless_the_folder_is_its_export(deploy):
    site = deploy({"package.json": {"dependencies": {"next": "16"}}})
    assert site.route("/server-sitemap.xml").unchecked.reason == "Next.js may render it"
    assert deploy({"dist/_next/a.js": ""})("/server-sitemap.xml") == "404"
