"""A sitemap's dates against the dates that its pages give."""

import pytest
from server import PAGE, page
from sites import build, lint, refresh
from support import SITE, entry, urlset

DAYS = [f"2025-0{month}-15" for month in range(1, 6)]


def dated(day):
    return page(f'<meta property="article:modified_time" content="{day}">') if day else PAGE


def site_of(*pairs):
    """Each pair is a page's `<lastmod>` and its own date."""
    entries = [
        entry(f"/{n}/", "" if lastmod is None else f"<lastmod>{lastmod}</lastmod>")
        for n, (lastmod, _) in enumerate(pairs)
    ]
    pages = {f"/{n}/": dated(own) for n, (_, own) in enumerate(pairs)}
    return build({"sitemap.xml": urlset(*entries)}, pages)


def stale(folder):
    return [f for f in lint(folder).findings if f.rule == "lastmod-stale"]


def test_the_finding_stands_at_the_lastmod_and_has_the_url_and_the_pages_date():
    [found] = stale(site_of((None, None), ("", None), ("2025-01-15T23:00:00Z", "2025-01-18")))
    assert (found.severity, found.line, found.url) == ("warning", 5, f"{SITE}/2/")
    assert (found.value, found.suggestion, found.fix) == (
        "2025-01-15T23:00:00Z",
        "2025-01-18",
        None,
    )


@pytest.mark.parametrize(
    ("lastmod", "own"),
    [
        ("2025-01-15", "2025-01-17"),
        ("2026-01-15", "2025-01-15"),
        ("2025-01-15", "2099-01-15"),
        ("2025-01-15", None),
        (None, "2025-01-15"),
        ("2025-01", "2025-01-31"),
        ("15.01.2024", "2025-01-15"),
        ("2024-02-30", "2025-01-15"),
        ("1970-01-01", "2025-01-15"),
    ],
)
def test_near_misses(lastmod, own):
    assert stale(site_of((lastmod, own))) == []


def test_a_date_that_most_pages_share_is_no_evidence_but_the_others_are():
    found = stale(site_of(*[(day, "2026-12-01") for day in DAYS], ("2025-01-15", "2025-06-01")))
    assert [f.url for f in found] == [f"{SITE}/5/"]


def test_the_date_of_a_redirects_target_is_not_the_entrys():
    sitemap = urlset(entry("/old/", "<lastmod>2024-01-15</lastmod>"))
    pages = {"/old/": refresh("/new/"), "/new/": dated("2025-01-15")}
    assert stale(build({"sitemap.xml": sitemap}, pages)) == []


AGREE = "on {} pages they agree with the page's own date".format
NEWER = "on {} pages they are newer than the page's own date".format


@pytest.mark.parametrize(
    ("lastmods", "verdict"),
    [
        (DAYS, f"can be trusted: {AGREE(5)}."),
        (["2024-01-15", *DAYS[1:]], f"are mostly true: {AGREE(4)}; on 1 page they are older"),
        (["2024-01-15"] * 5, "cannot be trusted: on 5 pages they are older"),
        (["2026-01-15"] * 5, f"cannot be trusted: {NEWER(5)}."),
        ([day.replace("2025", "2026") for day in DAYS], f"could not be confirmed: {NEWER(5)}."),
        (["2026-01-15"] * 4 + [None], f"could not be confirmed: {NEWER(4)}."),
    ],
)
def test_the_verdict_on_a_sites_dates(lastmods, verdict):
    [site] = lint(site_of(*zip(lastmods, DAYS, strict=True))).sites
    assert site.dates.startswith(f"The <lastmod> dates {verdict}")


def test_there_is_no_verdict_without_evidence():
    [site] = lint(site_of(*((None, day) for day in DAYS))).sites
    assert site.dates is None


def test_a_day_of_many_edits_is_no_stamp_if_a_page_has_a_later_date():
    [site] = lint(site_of(*[("2026-01-15", day) for day in DAYS], ("2026-03-01",) * 2)).sites
    assert "could not be confirmed" in site.dates


@pytest.mark.parametrize(("lastmods", "is_named"), [(["2026-01-15"] * 5, True), (DAYS, False)])
def test_the_generators_setting_is_named_where_the_dates_are_wrong(lastmods, is_named):
    folder = site_of(*zip(lastmods, DAYS, strict=True))
    (folder / "index.html").write_text(page('<meta name="generator" content="Hugo 0.140.0">'))
    (folder.parent / "hugo.toml").write_text(f'baseURL = "{SITE}"')
    [site] = lint(folder).sites
    assert ("To mend them, in Hugo, set `enableGitInfo`" in site.dates) == is_named
