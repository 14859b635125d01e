"""robots.txt: matching as RFC 9309 and Google do, and its `Sitemap:` lines."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SITE, entry, faults, findings, index, invoke, urlset, write

from sitemaplint.model.columns import Strings, join
from sitemaplint.model.limits import MAX_ROBOTS_BYTES
from sitemaplint.urls.robots import Robots

ANY = "User-agent: *\n"
ROBOTS = Path("dist/robots.txt")


def is_blocked(text, tail):
    robots = Robots(SITE, text.encode())
    return any(robots.blocker(tail) for _ in robots.suspects(Strings(join([tail]))))


@pytest.mark.parametrize(
    ("text", "blocked", "allowed"),
    [
        (ANY + "allow: /page\ndisallow: /*.htm", "/page.htm", "/page"),
        (ANY + "allow: /page\ndisallow: /*.ph", "/a.php", "/page.php5"),
        (ANY + "allow: /$\ndisallow: /", "/page.htm", "/"),
        (ANY + "disallow: /a\nallow: /a\ndisallow: /a/b", "/a/b", "/a"),
        (ANY + "disallow: /*.php$", "/a.php.php", "/a.php?x"),
        (ANY + "disallow: /a$", "/a", "/a$b"),
        (ANY + "disallow: /a$b", "/a$b", "/a"),
        (ANY + "disallow: /$", "", "/a"),
        (ANY + "disallow: /?a=b", "?a=b", "/?a%3Db"),
        (ANY + "disallow: *", "/a", "/robots.txt"),
        (ANY + "disallow: /Tea", "/Teapot", "/tea"),
        (ANY + "disallow: /a", "/a", "/b/a"),
        (ANY + "disallow: /a%2Fb", "/a%2Fb", "/a/b"),
        (ANY + "disallow: /b", "/b", "/%62"),
        (ANY + "disallow: /café", "/caf%C3%A9", "/cafe"),
        (ANY + "disallow: /caf%c3%a9", "/caf%C3%A9", "/cafe"),
        (ANY + "disallow:\ndisallow: /a # not /b", "/a", "/b"),
        (ANY + "Dissallow: /a", "/a", "/b"),
        (ANY + "disallow /a", "/a", "/b"),
        (ANY + "disallow: /\nallow: /index.html", "/a", "/"),
        (ANY + "# x\u2028disallow: /b\ndisallow: /a", "/a", "/b"),
        (ANY + "\n\nsitemap: https://acme.net/s.xml\nnonsense\ndisallow: /a", "/a", "/b"),
        (ANY + "crawl-delay: 1\nuser-agent: bingbot\ndisallow: /a", "/a", "/b"),
        (ANY + "disallow: /a\nuser-agent: bingbot\ndisallow: /b", "/a", "/b"),
        (ANY + "disallow: /a\nuser-agent: google\ndisallow: /b", "/a", "/b"),
        (ANY + "disallow: /a\nuser-agent: bot\ndisallow: /b", "/a", "/b"),
        (ANY + "disallow: /a\nuser-agent: googlebot-news\ndisallow: /b", "/a", "/b"),
        (ANY + "disallow: /b\nuser-agent: GoogleBot/2.1\ndisallow: /a", "/a", "/b"),
        (ANY + "disallow: /\nuser-agent: x\ndisallow: /\n" + ANY + "allow: /b", "/a", "/b"),
        ("disallow: /b\n" + ANY + "disallow: /a", "/a", "/b"),
        ("\ufeffUSER-AGENT:*\rDISALLOW : /a\r\n", "/a", "/b"),
        (ANY + f"disallow: /a\n#{'.' * MAX_ROBOTS_BYTES}\ndisallow: /b", "/a", "/b"),
        (ANY + f"disallow: /{'*a' * 200}b", f"/{'a' * 2000}b", f"/{'a' * 2000}"),
    ],
    ids=lambda value: ascii(value.removeprefix(ANY))[:50],
)
def test_matching(text, blocked, allowed):
    assert is_blocked(text, blocked)
    assert not is_blocked(text, allowed)


def test_an_empty_group_for_googlebot_overrules_the_general_one():
    assert not is_blocked(ANY + "disallow: /\nuser-agent: googlebot\ndisallow:", "/a")


def test_each_of_thousands_of_wildcard_lines_counts():
    text = ANY + "".join(f"Disallow: /*-{number}-*.pdf$\n" for number in range(2010))
    robots = Robots(SITE, f"{text}Allow: /free/*-*.pdf".encode())
    tails = [f"/tea-{number}-a.pdf" for number in range(2020)] + ["/free/tea-1-a.pdf"]
    suspects = robots.suspects(Strings(join(tails)))
    assert [row for row, tail in suspects if robots.blocker(tail)] == list(range(2010))


@pytest.mark.parametrize(
    ("agent", "groups"),
    [
        ("googlebot", ["googlebot", "*"]),
        ("Googlebot-News", ["googlebot-news", "googlebot", "*"]),
        ("googlebot-image", ["googlebot-image", "googlebot", "*"]),
        ("googlebot-video", ["googlebot-video", "googlebot", "*"]),
        ("bingbot", ["bingbot", "msnbot", "*"]),
        ("yandex", ["YandexBot", "Yandex", "*"]),
        ("yandexbot", ["YandexBot", "Yandex", "*"]),
        ("baiduspider", ["Baiduspider", "*"]),
        ("yeti", ["Yeti", "*"]),
    ],
)
def test_a_crawler_obeys_only_its_most_specific_group(agent, groups):
    paths = [f"/{number}" for number in range(len(groups))]
    texts = [f"User-agent: {name}\nDisallow: /{number}\n" for number, name in enumerate(groups)]
    for first, path in enumerate(paths):
        text = "User-agent: other\nDisallow: /\n" + "".join(reversed(texts[first:]))
        robots = Robots(SITE, text.encode(), agent)
        assert list(filter(robots.blocker, paths)) == [path]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_line_of_the_deciding_rule(end):
    text = end.join(["# ours", "User-agent: *", "", "Disallow: /a # no", "Disallow: /a/b"])
    robots = Robots(SITE, text.encode())
    assert [rule and rule.line for rule in map(robots.blocker, ["/a", "/a/b", "/c"])] == [
        4,
        5,
        None,
    ]


@given(
    st.lists(st.tuples(st.booleans(), st.text("ab/*$", max_size=5).map("/".__add__)), max_size=6),
    st.text("ab/$", max_size=6).map("/".__add__),
    st.sampled_from([0, 50]),
)
def test_matching_agrees_with_a_plain_reading_of_the_rfc(rules, path, others):
    rules = [*rules, *((False, f"/*other{number}") for number in range(others))]

    def matches(pattern):
        pieces = map(re.escape, pattern.removesuffix("$").split("*"))
        return re.match(".*".join(pieces) + "$" * pattern.endswith("$"), path)

    verdicts = [(len(pattern), allows) for allows, pattern in rules if matches(pattern)]
    text = "".join(f"{'allow' if allows else 'disallow'}: {p}\n" for allows, p in rules)
    assert is_blocked(ANY + text, path) is not max(verdicts, default=(0, True))[1]


def publish(text, **files):
    write(ROBOTS.parent, {"robots.txt": text, "sitemap.xml": urlset(entry("/a")), **files})


@pytest.mark.parametrize(
    "line", ["Sitemap: {}", "SITEMAP:{}", "  sitemap : {} # ours", "\ufeffSitemap: {}\r"]
)
def test_a_sitemap_line_is_read_anywhere_and_in_any_case(line):
    publish(line.format(f"{SITE}/sitemap.xml") + "\n" + ANY)
    result = invoke(ROBOTS)
    assert result.exit_code == 0
    assert "2 files, 1 URL, no findings" in result.stdout


@pytest.mark.parametrize("target", [ROBOTS, ROBOTS.parent])
@pytest.mark.parametrize(
    ("line", "rule", "suggestion"),
    [
        ("Sitemap: /sitemap.xml", "robots-sitemap-url", "{}"),
        ("Sitemap: <sitemap_{}>", "robots-sitemap-url", "{}"),
        ('Sitemap: "{}"', "robots-sitemap-url", "{}"),
        ("Sitemap: //sitemap.xml", "robots-sitemap-url", "{}"),
        (f"Sitemap: {SITE}//sitemap.xml", "robots-sitemap-url", "{}"),
        ("Sitemap:", "robots-sitemap-url", None),
        ("Sitemap: acme.net/sitemap.xml", "robots-sitemap-url", None),
        ("Sitemap: {0}, {0}", "robots-sitemap-url", None),
        ("Sitemap: http://localhost:3000/sitemap.xml", "robots-sitemap-url", None),
        ("Site-map: {}", "robots-sitemap-misspelt", "Sitemap:"),
        ("Sitmap: {}", "robots-sitemap-misspelt", "Sitemap:"),
        ("Sitemap {}", "robots-sitemap-misspelt", "Sitemap:"),
    ],
)
def test_a_faulty_line_is_one_finding(target, line, rule, suggestion):
    url = f"{SITE}/sitemap.xml"
    publish(ANY + line.format(url))
    [finding] = [f for f in findings(target, base_url=SITE) if f.severity != "note"]
    assert (finding.rule, finding.line) == (rule, 2)
    assert finding.suggestion == (suggestion and suggestion.format(url))


def test_a_line_that_leads_nowhere_is_an_error_where_we_have_the_whole_site():
    publish(f"Sitemap: {SITE}/gone.xml")
    assert faults(ROBOTS.parent) == [("robots-sitemap-missing", 1)]
    assert [(f.rule, f.severity) for f in findings(ROBOTS)] == [("index-child-unchecked", "note")]


@pytest.mark.parametrize(("target", "severity"), [(ROBOTS, "warning"), (ROBOTS.parent, "note")])
@pytest.mark.parametrize("text", [ANY, "", "# Sitemap: https://acme.net/sitemap.xml"])
def test_no_line_at_all(target, severity, text):
    publish(text)
    found = findings(target, select="robots")
    assert [(f.rule, f.severity) for f in found] == [("robots-no-sitemap", severity)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_front_matter_names_no_sitemap(end):
    text = f"---\nlayout: null\nsitemap: false\n---\n{ANY}Sitemap: {SITE}/sitemap.xml\n"
    publish(text.replace("\n", end))
    assert faults(ROBOTS) == []
    publish((text + "sitemap: false\n---\n").replace("\n", end))
    assert faults(ROBOTS) == [("robots-sitemap-url", 7)]


def test_robots_is_known_by_its_content_too():
    assert faults(f"{ANY}Sitemap: /sitemap.xml") == [("robots-sitemap-url", 2)]


@pytest.mark.parametrize("target", [ROBOTS, ROBOTS.parent])
def test_a_blocked_url_is_reported_at_its_entry(target):
    locs = urlset(entry("/b"), entry("/a/é"), entry("/c"), entry("https://tea.net/a/é"))
    publish(f"{ANY}Disallow: /a/%C3\nSitemap: {SITE}/sitemap.xml", **{"sitemap.xml": locs})
    [finding] = findings(target, select="page-blocked")
    assert (finding.line, finding.url) == (4, f"{SITE}/a/é")
    assert '"Disallow: /a/%C3"' in finding.message


def test_a_blocked_sitemap_is_reported_once():
    publish(ANY + "Disallow: /sitemap.xml")
    assert faults(ROBOTS.parent) == [("page-blocked", 1)]
    publish(ANY + "Disallow: /sitemap.xml", **{"sitemap_index.xml": index("/sitemap.xml")})
    assert faults(ROBOTS.parent) == [("page-blocked", 3)]


@pytest.mark.parametrize("lengths", [range(1, 900), [400_000]], ids=["nested", "long"])
def test_lines_that_begin_alike_or_are_very_long(lengths):
    lines = "".join(f"Disallow: /{'a' * length}$\n" for length in lengths)
    robots = Robots("https://acme.net", f"User-agent: *\n{lines}".encode())
    assert robots.blocker("/" + "a" * lengths[-1]).line == len(lengths) + 1
    assert robots.blocker("/" + "a" * 1000) is None
