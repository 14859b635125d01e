"""The generator's own setting is named where the signs agree, and none where they do not."""

import re
import string
from pathlib import Path

import pytest
from builds import POSTS, build, page
from reports import DAILY, FAULTY, put
from support import entry, invoke, urlset

from sitemaplint.generators.makers import Makers, advice_from_markup
from sitemaplint.generators.recognise import generators
from sitemaplint.model.findings import Topic
from sitemaplint.model.report import SiteSummary

LOCAL = "http://localhost:3000"
NEXT = '<script src="/_next/static/a.js"></script>'
ASTRO = '<link rel="stylesheet" href="/_astro/a.css">'


def tag(name):
    return f'<meta name="generator" content="{name}">'


HUGO = tag("Hugo 0.120.0")


def advice(target):
    found = re.findall(r"= (?:fix: )?(in [-\w.]+, .*|.* the build copies)", invoke(target).stdout)
    return found[0] if found else None


def served(name, markup=None, topic=Topic.SITE_URL, sitemap="sitemap.xml"):
    path = f"{name}/{sitemap}"
    site = SiteSummary(name, name, markup=markup, paths=(path,))
    return Makers().of(site, path).advice(topic)


@pytest.mark.parametrize(
    ("folder", "head", "files", "expected"),
    [
        ("out", NEXT, ["next.config.ts", "src/app/sitemap.ts"], "code in src/app/sitemap.ts"),
        ("out", NEXT, ["next.config.js", "next-sitemap.config.js"], "`siteUrl` in next-sitemap."),
        ("out", NEXT, ["next.config.js", "next-sitemap.config.js", "app/sitemap.ts"], "Next.js,"),
        ("dist", "", ["astro.config.mjs"], "`site` in astro.config.mjs"),
        ("public", "", ["hugo.yaml"], "`baseURL` in hugo.yaml"),
        ("public", HUGO + '<script src="/livereload.js"></script>', ["hugo.toml"], "`hugo server`"),
        ("dist", '<meta data-n-head="ssr"><script src="/_nuxt/a.js"></script>', [], ".hostname`"),
        ("build", "", ["docusaurus.config.ts"], "`url` in docusaurus.config.ts"),
        (".output/public", '<script src="/_nuxt/a.js"></script>', ["nuxt.config.ts"], "`site.url`"),
        ("build", '<link href="_app/immutable/a.css">', ["svelte.config.js"], "origin` in svelte."),
        ("docs/.vitepress/dist", "", ["docs/.vitepress/config.mts"], "docs/.vitepress/config.mts"),
        ("public", tag("Gatsby 5.1.0"), ["gatsby-config.js"], "siteUrl` in gatsby-config.js"),
        ("_site", "", ["_config.yml"], "`url` in _config.yml"),
        ("_site", "", [".eleventy.js", "src/sitemap.xml.njk"], "template in src/sitemap.xml.njk"),
        ("output", "", ["pelicanconf.py"], "`SITEURL` in pelicanconf.py"),
        ("output", "", ["pelicanconf.py", "publishconf.py"], "`pelican -s publishconf.py`"),
        ("public", tag("Hexo 7.3.0"), [], "in Hexo, set `url`"),
        ("docs", "", ["_pkgdown.yml"], "`url` in _pkgdown.yml"),
        ("docs", tag("quarto-1.6.40"), ["_quarto.yml"], "`site-url` in _quarto.yml"),
        ("site", "", ["mkdocs.yml"], "`site_url` in mkdocs.yml"),
        ("docs/_build/html", "", ["docs/conf.py"], "`html_baseurl` in docs/conf.py"),
        ("dist", HUGO + ASTRO, ["astro.config.mjs"], "in Astro"),
    ],
)
def test_the_setting_and_its_file_are_named(folder, head, files, expected):
    build(folder, head, LOCAL, files=dict.fromkeys(files, ""))
    assert expected in advice(folder)


def test_hugos_configuration_may_lie_in_its_own_folder():
    build("public", HUGO, LOCAL, files={"config/_default/config.toml": 'baseURL = "/"'})
    assert "`baseURL` in config/_default/config.toml" in advice("public")


@pytest.mark.parametrize(("own", "is_named"), [("{% for page in site.pages %}", True), ("", False)])
def test_jekyll_s_own_sitemap_is_named_if_it_is_a_template(own, is_named):
    build("_site", "", LOCAL, files={"_config.yml": "", "sitemap.xml": own})
    assert ("write each URL in sitemap.xml" in advice("_site")) is is_named


def test_a_file_that_does_not_exist_is_not_named():
    build("www", "<meta name=generator content='Hugo 0.1'>", LOCAL)
    assert advice("www") is None
    sitemap = Path("www/sitemap.xml")
    sitemap.write_text(sitemap.read_text().replace("?>", ' standalone="yes"?>', 1))
    assert advice("www").startswith("in Hugo, set `baseURL` to")


def test_wordpress_is_known_by_its_tag_on_a_server():
    assert "Settings > General" in served("https://acme.net", page(tag("WordPress 6.5")))


def test_starlight_brings_astros_sitemap_with_it():
    packages = '{"dependencies": {"astro": "6", "@astrojs/starlight": "1"}}'
    build("dist", ASTRO, LOCAL, files={"astro.config.mjs": "", "package.json": packages})
    assert "`site` in astro.config.mjs" in advice("dist")


@pytest.mark.parametrize(
    ("folder", "head", "files"),
    [
        ("dist", "", {}),
        ("www", tag("Hugo 0.84.0"), {}),
        ("www", tag("Jekyll v4.1.1"), {}),
        ("www", tag("WordPress 6.5"), {}),
        ("www", tag("WordPress 6.5"), {"www/wp-sitemap.xml": urlset(entry(LOCAL))}),
        ("dist", HUGO + ASTRO, {}),
        ("dist", HUGO, {"astro.config.mjs": ""}),
        ("dist", HUGO, {"package.json": '{"devDependencies": {"vite": "5"}}'}),
        ("_site", tag("Eleventy v3"), {"_config.yml": ""}),
        ("www", "", {"mkdocs.yml": ""}),
        ("public", "", {"config.toml": 'base_url = "/"'}),
        ("public", "", {"hugo.toml": "", "gatsby-config.js": ""}),
        ("public", "", {"astro.config.mjs": ""}),
        ("public", ASTRO, {"astro.config.mjs": ""}),
        ("dist", ASTRO, {"astro.config.mjs": "", "public/sitemap.xml": "edited since"}),
        ("dist", ASTRO, {"astro.config.mjs": "", "package.json": '{"dependencies": {"astro": 1}}'}),
        ("public", HUGO, {"public/sitemap.xml": urlset("<!-- Created with X -->", entry(LOCAL))}),
        ("repo/site", "", {"repo/site/.git/HEAD": "", "repo/mkdocs.yml": ""}),
    ],
)
def test_where_unsure_none_is_named(folder, head, files):
    build(folder, head, LOCAL, files=files)
    assert "error[" in invoke(folder).stdout
    assert advice(folder) is None


def test_a_hand_written_sitemap_leads_to_its_original():
    build("dist", ASTRO, LOCAL, files={"astro.config.mjs": ""})
    put({"public/sitemap.xml": Path("dist/sitemap.xml").read_bytes()})
    assert (
        advice("dist") == "to change sitemap.xml, edit public/sitemap.xml, which the build copies"
    )


def test_next_sitemap_writes_into_public_itself():
    build("out", NEXT, LOCAL, files={"next.config.js": "", "next-sitemap.config.js": ""})
    put({"public/sitemap.xml": Path("out/sitemap.xml").read_bytes()})
    assert "`siteUrl`" in advice("out")
    assert "`siteUrl`" in advice("public/sitemap.xml")


def test_one_stray_url_is_not_blamed_on_a_setting():
    sitemap = urlset(*map(entry, POSTS), entry(f"{LOCAL}/a"))
    put({"hugo.toml": "", "public/sitemap.xml": sitemap})
    assert advice("public/sitemap.xml") is None
    put({"public/sitemap.xml": urlset(entry(f"{LOCAL}/a"))})
    assert "`baseURL` in hugo.toml" in advice("public/sitemap.xml")


def test_the_working_directory_counts_only_for_a_server_on_loopback():
    put({"manage.py": "import django", "shop/sitemaps.py": ""})
    assert "`protocol` in shop/sitemaps.py" in served("http://127.0.0.1:8000", page())
    assert served("https://acme.net", page()) is None
    assert "in Next.js" in served("http://localhost:3000", page(NEXT))


def test_a_server_whose_pages_lack_the_sign_is_not_the_projects():
    put({"next.config.js": ""})
    assert served("http://localhost:3000", page()) is None


def test_the_filters_of_wordpress_are_not_named_for_a_plug_ins_sitemap():
    site, markup = "https://acme.net", page(tag("WordPress 6.5"))
    assert "wp_sitemaps" in served(site, None, Topic.EXCLUSION, "wp-sitemap.xml")
    assert served(site, markup, Topic.EXCLUSION, "sitemap_index.xml") is None


def test_fix_is_offered_for_a_source_and_not_for_a_builds_output():
    build("dist", ASTRO, more=DAILY, files={"astro.config.mjs": "", "public/extra.xml": FAULTY})
    assert "--fix" not in invoke("dist").stdout
    assert "--fix" not in invoke("dist/sitemap.xml").stdout
    assert "--fix repairs it" in invoke("public/extra.xml").stdout


def test_nothing_is_looked_up_for_findings_with_no_topic(monkeypatch):
    monkeypatch.setattr(Makers, "of", None)
    put({"s.xml": urlset(entry("/a", "<priority>9</priority>"))})
    assert invoke("s.xml").exit_code == 1


@pytest.mark.parametrize("generator", generators().values(), ids=generators())
def test_the_table_is_sound(generator):
    for pattern in (generator.pages, generator.sitemap, generator.marker, generator.always):
        re.compile(pattern or "")
    for each in generator.advice:
        fields = {field for _, field, _, _ in string.Formatter().parse(each.text) if field}
        assert fields | {each.file} <= {*generator.files, None}
        assert each.shows is None or re.compile(generator.signs[each.shows])
        assert each.topic in list(Topic)
        if generator.is_cms:
            assert not re.search("build|deploy", f"{each.text} {generator.then}")


NOINDEX = "<meta name='robots' content='noindex, nofollow' />"
YOAST = "<!-- This site is optimized with the Yoast SEO plugin v27.6 -->"
RANK_MATH = "<!-- Search Engine Optimization by Rank Math - https://rankmath.com/ -->"
WORDPRESS = tag("WordPress 6.8")
WAGTAIL = '<img src="/media/images/tea.2e16d0ba.fill-300x200.jpg">'


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (NOINDEX + WORDPRESS, "Discourage search engines"),
        (NOINDEX + "<style id='wp-block-library-inline-css'></style>", "Discourage"),
        (WORDPRESS, "in WordPress, save Settings > Permalinks"),
        (YOAST, "Yoast SEO > Settings"),
        (RANK_MATH + WORDPRESS, "the Sitemap module"),
        (NOINDEX + tag("Docusaurus v3.9"), "`noIndex: true`"),
        (tag("MediaWiki 1.43.0"), "generateSitemap"),
        (NEXT, "app/sitemap.ts"),
        (WAGTAIL, "wagtail.contrib.sitemaps"),
    ],
)
def test_a_home_page_alone_says_why_there_may_be_no_sitemap(head, expected):
    assert expected in advice_from_markup(page(head), Topic.NO_SITEMAP)


@pytest.mark.parametrize("head", ["", NOINDEX, tag("Docusaurus v3.9"), WORDPRESS + NEXT])
def test_a_home_page_that_explains_nothing_gets_no_advice(head):
    assert advice_from_markup(page(head), Topic.NO_SITEMAP) is None


@pytest.mark.parametrize(
    "sign", ['<script id="__NEXT_DATA__"></script>', '<meta charSet="utf-8" data-next-head=""/>']
)
@pytest.mark.parametrize("topic", list(Topic))
def test_the_pages_router_gets_no_advice_about_the_app_router(sign, topic):
    text = served("https://acme.net", page(NEXT + sign), topic) or ""
    assert not re.search("metadata|layout|app/|alternates", text)


def test_next_sitemap_leaves_redirects_to_the_file_of_next_js():
    put({"next.config.js": "", "next-sitemap.config.js": ""})
    assert "`redirects()` in next.config.js" in served(LOCAL, page(NEXT), Topic.REDIRECT)


@pytest.mark.parametrize(
    ("head", "sitemap", "expected"),
    [
        (YOAST, "post-sitemap.xml", "wpseo_exclude_from_sitemap_by_post_ids"),
        (RANK_MATH, "sitemap_index.xml", '"Exclude Posts"; then empty the sitemap cache'),
        (YOAST, "wp-sitemap.xml", "wp_sitemaps_posts_query_args"),
    ],
)
def test_the_plug_in_that_wrote_a_wordpress_sitemap_is_named(head, sitemap, expected):
    assert expected in served("https://acme.net", page(head), Topic.EXCLUSION, sitemap)


def test_an_seo_plug_in_is_not_named_for_another_plug_ins_sitemap():
    assert served("https://acme.net", page(YOAST), Topic.EXCLUSION, "sitemap.xml") is None


def test_a_saved_sitemap_is_known_by_its_plug_ins_credit():
    credit = "<!-- XML Sitemap generated by Rank Math SEO Plugin -->"
    put({"saved.xml": urlset(entry(f"{LOCAL}/a")) + credit})
    assert "Rank Math SEO > Sitemap Settings" in advice("saved.xml")


def test_a_cache_is_not_mentioned_for_a_fault_of_the_pages():
    text = served("https://acme.net", page(RANK_MATH), Topic.NOINDEX, "sitemap_index.xml")
    assert "Discourage" in text
    assert "cache" not in text


def test_wagtail_is_told_from_django_by_its_requirements():
    put({"manage.py": "import django", "requirements.txt": "Django>=5\n"})
    assert "`SITE_ID`" in served(LOCAL, page())
    put({"requirements.txt": "Django>=5\nwagtail>=7\n"})
    assert "Settings > Sites" in served(LOCAL, page())


@pytest.mark.parametrize(
    ("version", "files", "expected"),
    [
        ("0.162.1", {}, "upgrade to 0.163"),
        ("0.150.0", {}, "in the theme's sitemap.xml"),
        ("0.162.1", {"layouts/sitemap.xml": ""}, "declaration in layouts/sitemap.xml"),
    ],
)
def test_a_blank_first_line_from_hugo_has_a_way_out(version, files, expected):
    build("public", tag(f"Hugo {version}"), files={"hugo.toml": "", **files})
    put({"public/sitemap.xml": "\n" + Path("public/sitemap.xml").read_text()})
    assert expected in advice("public")
