"""What is taken from one page: its title, date, fingerprint, errors and redirects."""

import re
from datetime import date

import pytest
from server import PAGE, page
from support import SITE

from sitemaplint.model.visit import Visit
from sitemaplint.site.pages.document import Document
from sitemaplint.site.pages.reading import read_page
from sitemaplint.site.servers.server import Answer, Wanted

URL = f"{SITE}/tea/"
TEXT = "<h1>Green tea</h1><p>Steep it for <a href='/time/'>two minutes</a> at eighty degrees.</p>"


def read(html, content_type="text/html", in_full=False, **wanted):
    body = html.encode() if isinstance(html, str) else html
    answer = Answer(URL, status=200, content_type=content_type, body=body)
    return read_page(Visit(URL, 200), answer, Wanted(**wanted), in_full=in_full)


def fingerprint(body, title="Tea"):
    html = f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"
    return read(html, fingerprints=True).page.fingerprint


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


def test_a_fingerprint_is_a_stored_format_that_no_spreadsheet_converts():
    assert fingerprint(TEXT) == "v1-de5c11cbcb1e2c93"
    assert re.fullmatch(r"v1-[0-9a-f]{16}", fingerprint("=1+1"))


@pytest.mark.parametrize(
    "themed",
    [
        "<header>Acme</header><nav>Home</nav>{}<aside>News</aside><footer>2027</footer>",
        "<p>Sale on now</p><main>{}</main><p>Acme, 2027</p>",
        '<div role="main">{}<div class="related-posts">Mugs</div></div>Acme',
        "<main><article>{}</article><article><h2>Mugs</h2></article></main>",
        '<main><article>{}</article><div>Latest: <a href="/mugs/">Mugs</a></div></main>',
        '<div><a href="/">Home</a> | <a href="/mugs/">Mugs</a></div>{}',
        '<table><tr><td><a href="/">Home</a><br><a href="/a/">Mugs</a><td>{}</table>',
        '<div id="header"><h1>Acme</h1></div>{}<div class="site-footer">Acme, 2027</div>',
        '<div class="with-sidebar">{}<div id="sidebar"><h2>Recent</h2>Mugs</div></div>',
        '{}<div id="cookie-banner">We use cookies</div><div role="dialog">Subscribe</div>',
        "{}<script>a()</script><style>p {{}}</style><noscript>On</noscript><template>x</template>",
        "{}<svg><title>Icon</title></svg><button>Copy</button><!-- built today -->",
        '<main></main><div hidden id="S:0">{}</div>',
        "<header><main>{}</main>",
    ],
)
def test_the_frame_is_no_part_of_a_fingerprint(themed):
    assert fingerprint(themed.format(TEXT)) == fingerprint(TEXT)
    assert fingerprint(themed.format(TEXT.replace("eighty", "ninety"))) != fingerprint(TEXT)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" it ", "\r\n\t it&nbsp;\u2009"),
        ("tea</h1>", 'tea<a href="#tea">¶</a></h1>'),
        ("Steep", "<b>&#83;teep</b>"),
    ],
)
def test_markup_and_white_space_are_no_part_of_a_fingerprint(old, new):
    assert fingerprint(TEXT.replace(old, new)) == fingerprint(TEXT)


@pytest.mark.parametrize(
    "body",
    [
        "<p>Get <a href='/get/'>version {}</a> now.</p>",
        "<main><h1>Posts</h1><ul><li><a href='/a/'>Post {}</a></ul></main>",
        "<h1>Posts</h1><ul><li><a href='/a/'>Post {}</a></ul>",
        "<h1>Posts</h1><a href='/a/'><h2>Post {}</h2></a>",
        "<article><header><h1>Part {}</h1></header><p>Steep it.</p></article>",
        "<h1>Lunch</h1><div id='menu'><p>Soup, {} euros</p></div>",
        "<main>Wait</main><div hidden>Streamed text, part {}</div>",
        "<article>A customer's long praise for all of our teas</article><h1>Tea {}</h1>",
        "<div>Text in no paragraph, {}</div>",
    ],
)
def test_an_edit_changes_the_fingerprint(body):
    assert len({fingerprint(body.format(1)), fingerprint(body.format(2)), None}) == 3


def test_the_title_is_part_of_a_fingerprint_and_the_encoding_is_not():
    assert fingerprint(TEXT, "Mugs") != fingerprint(TEXT)
    html = '<meta charset="{}"><title>Thé</title><p>Thé vert'
    pages = [
        read(html.format(name).encode(name), fingerprints=True) for name in ("utf-8", "cp1252")
    ]
    assert {result.page.fingerprint for result in pages} == {fingerprint("Thé vert", "Thé")}


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<nav>Home</nav><img src='tea.jpg'><footer>Acme</footer>",
        "<div id='root'></div><noscript>Turn scripts on</noscript>",
        f"<div id='app'>One moment</div><script>{'a();' * 1000}</script>",
        "<main><h1>Loading…</h1></main><script src='/app.js'></script>",
    ],
)
def test_a_page_with_no_text_of_its_own_has_no_fingerprint(body):
    assert fingerprint(body) is None


def test_links_and_a_fingerprint_come_only_where_they_are_wanted():
    plain, full = read(TEXT).page, read(TEXT, in_full=True).page
    assert (plain.links, plain.fingerprint, plain.markup) == ((), None, None)
    assert (full.links, full.markup) == ((f"{SITE}/time/",), TEXT)
    assert full.fingerprint == fingerprint(TEXT, title="")


DATED = json_ld('{"@graph": [{"dateModified" : "2026-05-02T23:10:00-07:00"}]}')


@pytest.mark.parametrize(
    "html",
    [
        page(DATED),
        PAGE + "<p>Tea</p>" * 500 + DATED,
        page(DATED + '<meta property="article:modified_time" content="2026-05-02">'),
        page("<meta content='2026-05-02T10:00:00Z' property='og:updated_time'>"),
        page("<meta property=article:modified_time content=2026-05-02>"),
        PAGE + '<time datetime="2026-05-02" itemprop="datePublished dateModified">May</time>',
        PAGE + '<span itemprop="dateModified">2026-05-02</span>',
        page(DATED) + '<pre>"dateModified": "2015-02-05"</pre>',
        page(DATED) + r'<script>push("{\"dateModified\":\"2015-02-05\"}")</script>',
    ],
)
def test_a_page_gives_its_own_date(html):
    assert read(html).page.modified == date(2026, 5, 2)


@pytest.mark.parametrize(
    "html",
    [
        PAGE,
        page(DATED + DATED.replace("05-02", "05-09")),
        page(f"<!-- {DATED} -->"),
        page(DATED.replace("application/ld+json", "application/json")),
        page(DATED.replace("dateModified", "datePublished")),
        page(DATED.replace("05-02", "02-30")),
        page(DATED.replace("2026-05-02", "0001-01-01")),
        PAGE + '<code>&lt;meta itemprop="dateModified" content="2026-05-02"&gt;</code>',
        PAGE + '<time class="dateModified" datetime="2026-05-02">',
        PAGE + '<meta itemprop="dateModified" content="2026-05-02">' * 10_000,
    ],
    ids=range(10),
)
def test_a_page_gives_no_one_date(html):
    assert read(html).page.modified is None


PHP = "<br />\n<b>Fatal error</b>:  Uncaught Error: x\n#0 {main}\n  thrown in <b>a.php</b> on line <b>12</b><br />\n"  # noqa: E501
WORDPRESS = '<body id="error-page">\n\t<div class="wp-die-message"><p>Kritischer Fehler.</p></div></body>\n</html>\n\t'  # noqa: E501


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (PHP, True),
        (PHP.replace("Fatal", "Parse"), True),
        ("\nFatal error: Allowed memory size exhausted in /srv/a.php on line 1\n", True),
        (WORDPRESS, True),
        (PHP.replace("Fatal error", "Warning"), False),
        (f"<pre>{PHP}</pre></body></html>", False),
        (f"<pre>{WORDPRESS.replace('<', '&lt;')}</pre></div></body></html>", False),
    ],
)
def test_a_page_ends_in_a_fatal_error(ending, expected):
    assert read(f"<title>Tea</title><div>{ending}").page.has_fatal_error is expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (PAGE, True),
        (PAGE.encode("utf-16"), True),
        ("<!DOCTYPE html><p>Tea", True),
        ("<title>Tea</title><p>Tea", True),
        (f"<?xml version='1.0'?><!-- {'licence ' * 500} --><html lang=en><p>Tea", True),
        ("<header><svg><title>Logo</title></svg></header>", False),
        ("<footer><p>Acme</p></footer>", False),
        ("<rss version='2.0'><title>Acme</title><![CDATA[<html><body>]]></rss>", False),
        ("<feed><title>Acme</title></feed>", False),
    ],
    ids=range(9),
)
def test_feeds_and_fragments_are_no_documents(html, expected):
    assert read(html).page.is_document is expected


def test_a_download_is_no_document():
    assert not read(PAGE, "application/pdf").page.is_document


def test_the_title_of_an_svg_is_not_the_pages():
    icon = "<svg><symbol><title>Not found</title></symbol></svg>"
    found = read(f"<!doctype html>{icon}<p>All about tea").page
    assert (found.title, found.says_not_found) == ("", False)
    assert read(f"{icon}<title> Green\n tea </title>").page.title == "Green tea"


@pytest.mark.parametrize(
    ("target", "script", "is_redirect"),
    [
        ("../new/", 'location.replace("../new/" + location.hash)', True),
        ("../new/", f"var to = '{SITE}/new/'; window.location.href = to", True),
        ("/new/#top", "location = `/new/${location.hash}`", True),
        ("/new/", r'location.assign("\/new\/")', True),
        ("/new/", 'location.replace("/new/er/")', False),
        ("/", 'if (location.href == "/") count(location.pathname.split("/"))', False),
        ("/new/", "", False),
    ],
)
def test_a_refresh_in_noscript_counts_if_a_script_leads_there_too(target, script, is_redirect):
    refresh = f'<noscript><meta http-equiv="refresh" content="0; url={target}"></noscript>'
    for html in (page(refresh), PAGE + refresh):
        hops = read(f"{html}<script>{script}</script>").hops
        assert [hop.target.removesuffix("#top") for hop in hops] == [f"{SITE}/new/"] * is_redirect


def test_links_count_only_until_the_head_ends():
    link = '<link rel="alternate" hreflang="{}" href="/">'.format
    html = page(f"{link('en')}<noscript><img></noscript>{link('de')}<img>{link('fr')}")
    links = Document(Answer(URL), html.encode()).head_links("link[hreflang]")
    assert [link.attributes["hreflang"] for link in links] == ["en", "de"]
