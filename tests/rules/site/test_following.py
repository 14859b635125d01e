"""Redirects, canonicals, alternates and media are followed to their end on every server."""

import pytest
from server import PAGE, answer, page, redirect
from sites import NOINDEX, SHELL, alternates, brief, build, built, canonical, image, lint, refresh
from support import SITE, entry, urlset

NOT_FOUND = "<html><head><title>Page not found | Acme</title></head><body>Sorry"
NEXT_JS = '<html id="__next_error__"><head><script src="/_next/a.js"></script></head><body>'
VIDEO = (
    f"<video:video><video:thumbnail_loc>{SITE}/t.jpg</video:thumbnail_loc><video:title>T</video:title>"
    f"<video:description>T</video:description><video:content_loc>{SITE}/v.mp4</video:content_loc>"
    f"<video:player_loc>{SITE}/player/</video:player_loc></video:video>"
)


@pytest.fixture(params=["folder", "preview"])
def check(request, site, production):
    """Lints the entries of a site that has `/` and those pages."""

    def check(entries, pages, files=(), notes=False):
        sitemap = urlset(*(each if "<" in each else entry(each) for each in entries))
        files = {"sitemap.xml": sitemap, **dict(files)}
        if request.param == "folder":
            target = build(files, pages)
        else:
            site.routes = {"/": PAGE, **pages, **{f"/{name}": files[name] for name in files}}
            target = site.url
        report = lint(target, check_urls=request.param == "preview", ignore="page-unlisted")
        assert production.paths == []
        assert len(site.paths) == len(set(site.paths))
        return brief(report, notes=notes)

    return check


def copy_of(href):
    return canonical(href).replace("Tea</body>", "Green tea</body>")


def _digest(outcome):
    return f'{NEXT_JS}<script>push("{{\\"digest\\":\\"NEXT_{outcome}\\"}}")</script>'


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (
            {"/a/": refresh("/b/"), "/b/": refresh("/c/"), "/c/": PAGE},
            "page-redirect warning /a/ /c/",
        ),
        (
            {"/a/": refresh("/b/"), "/b/": copy_of("/c/"), "/c/": copy_of("/c/")},
            "page-canonical warning /a/ /c/; page-redirect warning /a/ /c/",
        ),
        (
            {"/a/": refresh("/b/"), "/b/": page(NOINDEX)},
            "page-noindex error /a/; page-redirect warning /a/",
        ),
        ({"/a/": refresh("/l'eau/"), "/l'eau/": PAGE}, "page-redirect warning /a/ /l'eau/"),
        ({"/a/": refresh("/b/"), "/b/": refresh("/a/")}, "page-redirect-broken error /a/"),
        ({"/a/": refresh("/b/")}, "page-redirect-broken error /a/"),
        ({"/a/": refresh("http://localhost:4321/")}, "page-redirect-broken error /a/"),
        (
            {"/a/": canonical("/b/"), "/b/": canonical("/c/"), "/c/": PAGE},
            "page-canonical warning /a/",
        ),
        (
            {"/a/": copy_of("/b/"), "/b/": refresh("/c/"), "/c/": copy_of("/c/")},
            "page-canonical warning /a/ /c/",
        ),
        ({"/a/": canonical("/b/"), "/b/": canonical("/a/")}, "page-canonical warning /a/"),
        ({"/a/": canonical("/b/"), "/b/": refresh("/a/")}, "page-canonical warning /a/"),
        ({"/a/": canonical("/b/"), "/b/": page(NOINDEX)}, "page-canonical warning /a/"),
        ({"/a/": canonical("/b/")}, "page-canonical warning /a/"),
        ({"/a/": canonical("https://example.com/a/")}, "page-canonical error /a/"),
        (
            {"/a/": canonical('/a/"><link rel=canonical href="/')},
            "page-canonical-conflict warning /a/",
        ),
        (
            {"/a/": NOT_FOUND.replace("Page not found | Acme", "Acme – 404")},
            "page-soft-404 warning /a/",
        ),
        ({"/a/": NOT_FOUND}, "page-soft-404 warning /a/"),
        (
            {"/a/": "<html><head><title>Tea</title></head><body> <div></div>"},
            "page-soft-404 warning /a/",
        ),
        ({"/a/": _digest("HTTP_ERROR_FALLBACK;404")}, "page-soft-404 warning /a/"),
        ({"/a/": _digest("REDIRECT;replace;/;308;")}, "page-redirect warning /a/"),
        ({"/a/": _digest("REDIRECT;replace;/;307;")}, "page-redirect warning /a/"),
        (
            {"/a/": f'{NEXT_JS}Tea<link rel="canonical" href="{SITE}/"/>'},
            "page-canonical warning /a/",
        ),
        (
            {"/a/": page('<meta name=robots content="unavailable_after: 25 Jun 2020">')},
            "page-noindex error /a/",
        ),
        ({"/a/": page('<meta name=robots content="unavailable_after: 2099-01-01">')}, None),
        ({"/a/": page('<meta http-equiv=refresh content="300; url=">')}, None),
        ({"/a/": "<title>Not Found: a novel</title><img src=a.png>"}, None),
        ({"/a/": SHELL}, None),
    ],
)
def test_one_page(check, pages, expected):
    assert check(["/", "/a/"], pages) == (expected.split("; ") if expected else [])


def test_a_layout_s_canonical_is_an_error_with_no_suggestion(check):
    pages = dict.fromkeys(["/", "/a/", "/b/", "/c/"], canonical("/"))
    assert check(pages, pages) == [f"page-canonical error /{name}/" for name in "abc"]


def test_two_pages_that_name_the_home_page_are_a_warning_with_no_suggestion(check):
    pages = {"/": PAGE, "/a/": canonical("/"), "/b/": canonical("/")}
    assert check(pages, pages) == [f"page-canonical warning /{name}/" for name in "ab"]


def test_a_listed_error_page_gets_one_finding(check):
    assert check(["/", "/404.html"], {"/404.html": page(NOINDEX)}) == [
        "loc-error-page warning /404.html"
    ]


@pytest.mark.parametrize(
    ("code", "target", "is_fault"),
    [
        ("de", PAGE, False),
        ("de", None, True),
        ("de", page(NOINDEX), True),
        ("de", canonical("/"), True),
        ("de", refresh("/"), True),
        ("x_default", refresh("/"), False),
        ("x_default", refresh("/gone/"), True),
    ],
)
def test_an_alternate(check, code, target, is_fault):
    links = alternates(**{"en": f"{SITE}/", code: f"{SITE}/de/"})
    found = check([entry("/", links)], {"/de/": target} if target else {})
    assert found == ["hreflang-not-indexable warning /"] * is_fault


@pytest.mark.parametrize(
    ("head", "severity"),
    [
        ({}, None),
        ({"en": "/", "de": "/de/"}, None),
        ({"EN": "/", "de": "/de"}, None),
        ({"en": "/", "de": "/de/", "x-default": "/"}, "note"),
        ({"en-US": "/", "de-DE": "/de/"}, "note"),
        ({"en": "/", "de": "/fr/"}, "warning"),
        ({"en": "/", "fr": "/de/"}, "warning"),
    ],
)
def test_the_head_against_the_sitemap(check, head, severity):
    links = "".join(
        f'<link rel=alternate hreflang={code} href="{url}">' for code, url in head.items()
    )
    entries = [entry("/", alternates(en=f"{SITE}/", de=f"{SITE}/de/"))]
    found = check(entries, {"/": page(links), "/de/": PAGE}, notes=True)
    assert found == [f"hreflang-page-mismatch {severity} /"] * bool(severity)


@pytest.mark.parametrize("absent", [None, "t.jpg", "v.mp4", "player/"])
def test_a_video(check, absent):
    present = {"/t.jpg": "picture", "/v.mp4": "film", "/player/": PAGE}
    present.pop(f"/{absent}", None)
    assert check([entry("/", VIDEO)], present) == ["media-missing warning /"] * bool(absent)


def test_a_page_in_place_of_an_image(check):
    assert check([entry("/", image(f"{SITE}/a/"))], {"/a/": PAGE}) == ["media-missing warning /"]


def test_an_image_is_not_downloaded(site):
    sent = []

    def endless():
        while len(sent) < 2_000:
            sent.append(1)
            yield b"x" * 2**16

    sitemap = urlset(entry(f"{site.url}/", image(f"{site.url}/a.png")))
    picture = answer(body=endless(), Content_Type="image/png")
    site.routes = {"/sitemap.xml": sitemap, "/": PAGE, "/a.png": picture}
    report = lint(site.url, check_urls=True)
    assert (brief(report), report.sites[0].media_checked) == ([], 1)
    assert dict(site.requests)["/a.png"]["Range"] == "bytes=0-1023"
    assert len(sent) < 2_000


@pytest.mark.parametrize(
    ("profile", "agent", "is_fault"),
    [("default", "bingbot", False), ("bing", "bingbot", True), ("bing", "googlebot", False)],
)
def test_a_profile_brings_its_crawler(profile, agent, is_fault):
    pages = {"/": PAGE, "/a/": page(f'<meta name="{agent}" content="noindex">'), "/b/": PAGE}
    folder = built(pages, **{"robots.txt": f"User-agent: {agent}\nDisallow: /b/"})
    expected = ["page-noindex error /a/", "page-blocked error /b/"]
    assert brief(lint(folder, profile=profile)) == expected * is_fault


def test_news_entries_answer_to_googlebot_news(check):
    news = (
        "<news:news><news:publication><news:name>T</news:name><news:language>en</news:language>"
        "</news:publication><news:publication_date>2027-01-02</news:publication_date>"
        "<news:title>T</news:title></news:news>"
    )
    hidden = page('<meta name="Googlebot-News" content="noindex">')
    pages = {"/a/": hidden, "/b/": hidden, "/no/a/": PAGE, "/no/b/": PAGE}
    entries = [entry("/a/", news), "/b/", entry("/no/a/", news), "/no/b/"]
    found = check(entries, pages, {"robots.txt": "User-agent: Googlebot-News\nDisallow: /no/"})
    assert found == ["page-noindex error /a/", "page-blocked error /no/a/"]


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        ("\ufeff{}".encode(), "iso-8859-1"),
        ("\ufeff{}".encode(), "utf-8"),
        (b"{}", "iso-8859-1"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(site, body, charset):
    encoding = "cp1252" if body == b"{}" else "utf-8"
    markup = body.replace(b"{}", copy_of("/€/").encode(encoding))
    site.routes["/%E2%82%AC/"] = copy_of("/%E2%82%AC/")
    sitemap = site.publish(
        {"/a/": answer(body=markup, Content_Type=f"text/html; charset={charset}")}
    )
    assert brief(lint(sitemap, check_urls=True), site.url) == [
        "page-canonical warning /a/ /%E2%82%AC/"
    ]


@pytest.mark.parametrize(
    ("catch_all", "expected"),
    [
        (PAGE.replace("Tea</body>", "Welcome"), ["page-soft-404 warning /gone/"]),
        (SHELL, ["page-unchecked note /gone/"]),
        (redirect("/"), ["page-redirect warning /gone/"]),
    ],
)
def test_what_a_made_up_url_gets_too(site, catch_all, expected):
    home = catch_all if isinstance(catch_all, str) else PAGE
    site.publish({"/": home, "/real/": PAGE.replace("Tea</body>", "Mugs"), "/gone/": catch_all})
    site.routes["*"] = catch_all
    assert brief(lint(site.url, check_urls=True), site.url, notes=True) == expected


def test_a_section_s_own_catch_all_is_found_though_it_repeats_the_url(site):
    def product(name, text):
        return f"<title>Shop</title><link rel=canonical href=/p/{name}><body>{text}"

    pages = {f"/p/n{number}": product(f"n{number}", f"Tea {number}") for number in range(20)}
    site.publish(pages | {"/p/old": product("old", "We have no /p/old")})
    made_up = "sitemaplint-made-this-up"
    site.routes[f"/p/{made_up}"] = product(made_up, f"We have no /p/{made_up}")
    assert brief(lint(site.url, check_urls=True), site.url) == ["page-soft-404 warning /p/old"]


def test_one_cause_spans_rules():
    links = alternates(en=f"{SITE}/", de=f"{SITE}/de/")
    sitemap = urlset(entry("/", links), entry("/de/", links))
    report = lint(build({"sitemap.xml": sitemap}, dict.fromkeys(["/", "/de/"], page(NOINDEX))))
    assert {f.rule for f in report.findings} == {"page-noindex", "hreflang-not-indexable"}
    [cause] = {f.cause for f in report.findings}
    assert cause.title == "all 2 listed pages are noindex (meta tag)"
