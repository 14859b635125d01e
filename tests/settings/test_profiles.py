"""Every limit of every profile, from both sides."""

import gzip
from pathlib import Path

import pytest
from support import CORE, ROOT, SITE, entry, faults, findings, index, urlset, write

from sitemaplint import SitemaplintError
from sitemaplint.settings.profiles import PROFILES, combined

MB = 2**20
ATOM = 'xmlns="http://www.w3.org/2005/Atom"'
FORMATS = {
    "urlset": urlset(entry("/")),
    "index": index("/a.xml"),
    "text": f"{SITE}/\n",
    "rss": f'<rss version="2.0"><channel><item><link>{SITE}/</link></item></channel></rss>',
    "atom": f'<feed {ATOM}><entry><link href="{SITE}/"/></entry></feed>',
}


def rules(content, **options):
    return [rule for rule, _ in faults(content, **options)]


def of_size(size):
    text = urlset(entry("/"))
    return text + " " * (size - len(text))


def of_urls(count):
    return urlset(*(entry(f"/{n}") for n in range(count)))


def of_sitemaps(count):
    return index(*(f"/{n}.xml" for n in range(count)))


def of_length(length):
    return urlset(entry("/&amp;" + "a" * (length - len(SITE) - 2)))


def of_url_bytes(size):
    return urlset(entry("/茶" + "a" * (size - len(SITE) - 4)))


def of_value_bytes(size):
    return urlset(entry("/", f"<priority>{'0.5'.ljust(size, '0')}</priority>"))


@pytest.mark.parametrize(
    ("profile", "make", "limit", "rule"),
    [
        ("default", of_size, 50 * MB, "file-too-large"),
        ("legacy", of_size, 10 * MB, "file-too-large"),
        ("naver", of_size, 10 * MB, "file-too-large"),
        ("baidu", of_size, 10 * MB - 1, "file-too-large"),
        ("soso", of_size, 2 * MB, "file-too-large"),
        ("default", of_urls, 50_000, "sitemap-too-many-urls"),
        ("default", of_sitemaps, 50_000, "index-too-many-sitemaps"),
        ("legacy", of_sitemaps, 1_000, "index-too-many-sitemaps"),
        ("default", of_length, 2_048, "loc-too-long"),
        ("strict", of_length, 2_048, "loc-too-long"),
        ("yandex", of_length, 1_024, "loc-too-long"),
        ("baidu", of_url_bytes, 256, "loc-too-long"),
        ("yandex", of_value_bytes, 100, "value-too-long"),
    ],
)
def test_a_limit_from_both_sides(profile, make, limit, rule):
    assert rules(make(limit), profile=profile) == []
    assert rules(make(limit + 1), profile=profile) == [rule]


@pytest.mark.parametrize(("make", "limit"), [(of_size, 10 * MB), (of_sitemaps, 1_000)])
def test_an_older_limit_is_one_note(make, limit):
    within, past = (findings(make(n), select="legacy-limit") for n in (limit, limit + 1))
    assert (within, [f.severity for f in past]) == ([], ["note"])


def test_size_counts_before_compression():
    assert rules(gzip.compress(of_size(2 * MB + 1).encode()), profile="soso") == ["file-too-large"]


@pytest.mark.parametrize(
    ("profile", "refused"),
    [
        ("default", set()),
        ("yandex", {"rss", "atom"}),
        ("baidu", {"index", "rss", "atom"}),
        ("naver", {"text", "atom"}),
        ("soso", {"text", "rss", "atom"}),
    ],
)
def test_formats(profile, refused):
    found = {name: rules(text, profile=profile) for name, text in FORMATS.items()}
    assert found == {name: ["format-refused"] * (name in refused) for name in FORMATS}


@pytest.mark.parametrize(
    ("profile", "kind", "good", "bad"),
    [
        ("soso", "index", "sitemap_index.xml", "sitemap.xml"),
        ("soso", "urlset", "sitemap.xml", "sitemap.php"),
        ("google", "text", "sitemap.txt", "sitemap"),
    ],
)
def test_file_names(profile, kind, good, bad):
    write(Path(), dict.fromkeys((good, bad), FORMATS[kind]))
    assert rules(Path(good), profile=profile) == []
    assert rules(Path(bad), profile=profile) == ["format-refused"]


@pytest.mark.parametrize(
    "markup",
    [
        "<priority>0.8</priority><lastmod>2025-03-09</lastmod>",
        '<a:b xmlns:a="urn:a"/>',
        "<changefreq> daily </changefreq>",
    ],
)
def test_strict_makes_errors_of_what_only_the_xsd_rejects(markup):
    text = urlset(entry("/", markup))
    assert [f.severity for f in findings(text)] == ["note"]
    assert [f.severity for f in findings(text, profile="strict")] == ["error"]


@pytest.mark.parametrize(("name", "severity"), [("a.xml", "error"), ("news.xml", "warning")])
def test_only_a_news_sitemap_may_be_empty(name, severity):
    write(Path(), {name: f"<urlset {CORE}/>"})
    assert [(f.rule, f.severity) for f in findings(Path(name))] == [("sitemap-empty", severity)]


@pytest.mark.parametrize("step", [1, -1])
def test_the_strictest_value_wins(step):
    profile = combined(["soso", "legacy", "yandex", "strict"][::step])
    assert (profile.max_bytes, profile.max_sitemaps, profile.max_url_length) == (2 * MB, 1000, 1024)
    assert (profile.severities["schema-order"], profile.child_inherits_scope) == ("error", False)


def test_an_unknown_profile_gets_the_nearest_name():
    with pytest.raises(SitemaplintError, match="yandex"):
        combined(["yandx"])


@pytest.mark.parametrize(("name", "p"), PROFILES.items())
def test_the_page_gives_each_profiles_limits(name, p):
    page = (ROOT / "docs/profiles.md").read_text("utf-8")
    length = f"{p.max_url_bytes} bytes" if p.max_url_bytes else f"{p.max_url_length:,}"
    children = "no index" if "sitemapindex" in p.refused_kinds else f"{p.max_sitemaps:,}"
    assert f"| `{name}` | {p.max_bytes:,} | {p.max_urls:,} | {children} | {length} |" in page
    assert [rule for rule in p.severities if f"(rules.md#{rule})" not in page] == []
