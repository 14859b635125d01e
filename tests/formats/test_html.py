"""The report for a site's owner: what it says, its links and its limits."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

import lxml.html
import pytest
from by_hand import report_of
from reports import DAILY, put
from server import PAGE, answer, page, redirect
from support import NOW, SITE, entry, index, invoke, spawn, urlset

import sitemaplint
from sitemaplint.formats import Style, render
from sitemaplint.formats.html import FATES, OBSTACLES
from sitemaplint.model.findings import Obstacle
from sitemaplint.model.report import Change, Fate, UrlRecord
from sitemaplint.model.version import VERSION

NOINDEX = page('<meta name="robots" content="noindex">')


def report(*arguments):
    result = invoke("--format=html", *arguments)
    assert "internal error" not in result.stderr
    return lxml.html.fromstring(result.stdout)


def build(pages, *more_entries, base=""):
    """A page that is None is listed, but not built."""
    listed = urlset(*(entry(base + path) for path in pages), *more_entries)
    put({"dist/sitemap.xml": listed})
    put({f"dist{path}index.html": text for path, text in pages.items() if text})
    return "dist", "--base-url", f"{SITE}{base}/"


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def texts(root, path):
    return [words(element) for element in root.xpath(path)]


def headline(root):
    return " ".join(root.xpath("//*[@id='summary']/h2")[0].text_content().split())


def summary(root):
    return words(root.get_element_by_id("summary"))


def reasons(root):
    return texts(root, "//*[@id='summary']//dt")


def sections(root):
    return texts(root, "//*[@id='sections']//tr[td]")


def costs(root):
    return texts(root, "//article[starts-with(@id, 'problem')]//*[@class='tags']//b[text()]")


def links(element):
    return element.xpath(".//li//a/@href")


@pytest.fixture
def shop():
    pages = dict.fromkeys(["/", "/shop/a/", "/shop/b/", "/blog/a/", "/blog/b/"], PAGE)
    return build(pages | {"/shop/c/": None, "/blog/c/": NOINDEX, "/blog/d/": NOINDEX})


def test_it_is_one_file_that_names_the_site_and_the_day(shop):
    linted = sitemaplint.lint("dist", now=NOW)
    root = lxml.html.fromstring(render("html", linted, Style()))
    assert root.findtext(".//title") == "Sitemap report for acme.net, 2 January 2027"
    assert texts(root, "//h1 | //time") == ["Sitemap report acme.net", "2 January 2027"]
    assert root.xpath("//meta[@name='generator']/@content") == [f"sitemaplint {VERSION}"]
    assert root.xpath("//meta[@http-equiv]/@content") == [
        "default-src 'none'; style-src 'unsafe-inline'"
    ]
    assert root.xpath("//script | //link | //@src") == []


def test_a_later_run_knows_it_for_ours_and_replaces_it(shop):
    invoke(*shop, "--report=html=dist/report.html")
    put({"dist/shop/c/index.html": PAGE})
    assert invoke(*shop, "--report=html=dist/report.html").exit_code == 1
    assert headline(lxml.html.parse("dist/report.html")).startswith("6 of 8")


def test_it_leads_with_what_can_be_indexed_and_why_the_rest_cannot(shop):
    root = report(*shop)
    assert headline(root) == "5 of 8 listed URLs can be indexed"
    assert reasons(root) == ["2 Marked noindex", "1 Not found"]
    assert sections(root) == [
        "/blog/ 2 of 4 2 marked noindex",
        "/shop/ 2 of 3 1 not found",
        "Other pages 1 of 1",
    ]


def test_the_summary_names_the_first_fix_and_links_to_it():
    root = report(*build({"/": PAGE, "/a/": None}, entry("/b/", DAILY)))
    [first] = root.xpath("//*[@id='summary']/*[contains(@class, 'first')]")
    problem = root.get_element_by_id(first.find("a").get("href")[1:])
    assert f"{SITE}/a/" in links(problem)
    assert "If a page should exist, build or restore it" in words(first)


def test_the_owner_is_given_no_exit_code_and_a_respelt_page_is_not_lost():
    put({"dist/a.html": PAGE})
    root = report(*build({"/": PAGE}, entry("/a.html")), "--host=cloudflare")
    assert reasons(root) == ["1 Indexed under another spelling"]
    assert costs(root) == ["Affects 1 URL"]
    assert not re.search("Passed|Failed", words(root.find("body")))


def test_a_sample_says_so_and_how_to_check_all(site):
    paths = [f"/{folder}/{n}" for folder in "ab" for n in range(6)]
    root = report(
        site.publish({path: f"<title>{path}</title><p>{path}" for path in paths}), "--sample=4"
    )
    assert headline(root) == "The 4 sampled pages of 12 can be indexed"
    assert "--check-urls" in summary(root)


def test_flat_permalinks_are_grouped_by_sitemap():
    root = report(*two_files(urlset(entry("/"), entry("/a/")), urlset(entry("/b/"), entry("/x/"))))
    assert sections(root) == ["two.xml 1 of 2 1 not found", "one.xml 2 of 2"]


def test_each_of_fifty_thousand_lost_urls_stands_whole_beside_its_reason():
    urls = [f"{SITE}/{'%E8%8C%B6' * (n == 49_999)}{n}" for n in range(50_000)]
    lost = {"indexable": False, "obstacle": Obstacle.MISSING}
    linted = report_of(records=[UrlRecord(url, "s.xml", None, **lost) for url in urls])
    root = lxml.html.fromstring(render("html", linted, Style()))
    rows = texts(root, "//*[@id='urls']//li")
    assert rows[:-1] == [f"{url} Not found" for url in urls[:-1]]
    assert rows[-1] == f"{SITE}/茶49999 {urls[-1]} Not found"
    assert len(root.xpath("//*[@id='urls']//ul[not(contains(@class, 'screen'))]/li")) == 100


def test_it_opens_with_what_has_changed():
    linted = report_of()
    linted.changes = {Change.BROKEN: [f"{SITE}/x"], Change.ADDED: [f"{SITE}/a", f"{SITE}/b"]}
    root = lxml.html.fromstring(render("html", linted, Style()))
    first = root.find(".//main")[0]
    assert first.text_content().split() == [
        "Since",
        "the",
        "previous",
        "run:",
        "2",
        "added,",
        "1",
        "newly",
        "broken.",
    ]
    assert links(root.get_element_by_id(first.xpath(".//@href")[1][1:])) == [f"{SITE}/x"]


def test_a_sound_site():
    root = report(*build({"/": PAGE, "/a/": PAGE}))
    assert summary(root) == "All 2 listed URLs can be indexed No problems were found."
    assert root.xpath("//article") == []


def test_sections_lie_below_the_base_path():
    root = report(*build(dict.fromkeys(["/", "/api/a/", "/api/b/", "/faq/a/"], PAGE), base="/docs"))
    assert texts(root, "//h1/span") == ["acme.net/docs"]
    assert sections(root) == ["/docs/api/ 2 of 2", "/docs/faq/ 1 of 1", "Other pages 1 of 1"]


def test_small_sections_are_added_up_but_a_faulty_one_keeps_its_row():
    pages = {f"/s{n}/{leaf}/": PAGE for n in range(20) for leaf in "ab"}
    rows = sections(report(*build({"/": PAGE, **pages, "/tiny/a/": None})))
    assert (rows[0], rows[-1]) == ("/tiny/ 0 of 1 1 not found", "7 more 13 of 13")


def test_several_sites_get_a_table_and_a_part_each():
    for host in ("acme.net", "acme.org"):
        listed = urlset(entry(f"https://{host}/"), entry(f"https://{host}/blog/a/"))
        put({f"{host}/sitemap.xml": listed})
        put({f"{host}/index.html": PAGE, f"{host}/blog/a/index.html": PAGE})
    root = report("./acme.net", "./acme.org")
    assert texts(root, "//h1/span") == ["2 sites"]
    assert texts(root, "//*[@id='sites']//tr[td]") == ["acme.net 2 of 2", "acme.org 2 of 2"]
    assert len(root.xpath("//*[contains(@class, 'summary')]")) == 2


def test_a_url_that_is_listed_twice_counts_once_and_is_not_lost_by_that():
    root = report(*build({"/": PAGE, "/a/": PAGE, "/b/": None}, entry("/b/")))
    assert headline(root) == "2 of 3 listed URLs can be indexed"
    assert costs(root) == ["Costs 1 URL", "Affects 1 URL"]


def test_pages_that_were_not_checked_are_not_shown_as_indexable():
    put({"s.xml": urlset(entry("/a"), entry("/b"))})
    root = report("s.xml")
    assert headline(root) == "2 listed URLs, and no page was checked"
    assert "can be indexed" not in summary(root)
    assert "--check-urls" in summary(root)
    assert texts(root, "//h1/span") == ["acme.net"]


def test_a_file_alone_can_show_that_some_urls_are_lost():
    put({"s.xml": urlset(entry("/a"), entry("/b"), entry("http://localhost:3000/c"))})
    root = report("s.xml")
    assert headline(root) == "1 of 3 listed URLs cannot be indexed, and 2 were not checked"
    assert (reasons(root)[-1], costs(root)[0]) == ("2 Not checked", "Costs 1 URL")


def test_a_refused_page_is_neither_indexable_nor_lost(site):
    root = report(site.publish({"/a": PAGE, "/b": PAGE, "/c": answer(403)}), "--check-urls")
    assert headline(root) == "2 of 3 listed URLs can be indexed, and 1 was not checked"
    assert (reasons(root), costs(root)) == (["1 Not checked"], ["Affects 1 URL"])


@pytest.mark.parametrize("content", [urlset(), "", PAGE])
def test_a_run_with_no_urls(content):
    put({"s.xml": content})
    root = report("s.xml")
    assert headline(root) == "No URL is listed"
    assert costs(root) == ["Can cost whole sitemaps"]
    assert "No problems" not in summary(root)


def test_an_incomplete_run_says_so_first():
    root = report(*build({"/": PAGE, "/a/": PAGE}), "gone.xml")
    assert root.findtext(".//title").startswith("Incomplete")
    assert "gone.xml" in words(root.find(".//main")[0])
    assert "No problems" not in words(root)


def two_files(first, second, listing=None):
    arguments = build(dict.fromkeys(["/", "/a/", "/b/", "/c/"], PAGE))
    put({"dist/sitemap.xml": listing or index("/one.xml", "/two.xml")})
    put({"dist/one.xml": first, "dist/two.xml": second})
    return arguments


def test_a_fault_that_breaks_a_file_costs_all_the_urls_that_only_it_lists():
    broken = "Notice" + urlset(entry("/"), entry("/a/"), entry("/b/"))
    root = report(*two_files(broken, urlset(entry("/"), entry("/c/"), entry("/gone/"))))
    assert headline(root) == "2 of 5 listed URLs can be indexed"
    assert reasons(root) == ["2 In a broken sitemap", "1 Not found"]
    assert costs(root)[:2] == ["Costs 2 URLs", "Costs 1 URL"]
    assert links(root.get_element_by_id("urls-1")) == [f"{SITE}/a/", f"{SITE}/b/"]


@pytest.mark.parametrize(
    "option", ["--ignore=xml-leading-text", "--select=page", "--baseline=known.json"]
)
def test_a_broken_file_counts_even_if_its_finding_is_hidden(option):
    arguments = two_files("Notice: x\n" + urlset(entry("/a/"), entry("/b/")), urlset(entry("/")))
    invoke(*arguments, "--write-baseline=known.json")
    root = report(*arguments, option)
    assert headline(root) == "1 of 3 listed URLs can be indexed"
    assert links(root.get_element_by_id("urls-1")) == [f"{SITE}/a/", f"{SITE}/b/"]


@pytest.mark.parametrize(
    "listing",
    ["Notice" + index("/one.xml", "/two.xml"), index("/one.xml", "/two.xml", "/gone.xml")],
)
def test_a_fault_that_hides_sitemaps_ranks_high_and_qualifies_the_figures(listing):
    first, second = urlset(entry("/"), entry("/a/")), urlset(entry("/b/"), entry("/gone/"))
    root = report(*two_files(first, second, listing))
    assert costs(root)[:2] == ["Can cost whole sitemaps", "Costs 1 URL"]
    assert "more URLs than are counted here" in summary(root)


def test_an_ignored_fault_still_counts_and_its_urls_are_listed(shop):
    root = report(*shop, "--ignore=page-noindex")
    assert headline(root) == "5 of 8 listed URLs can be indexed"
    assert links(root.get_element_by_id("urls-1")) == [f"{SITE}/blog/c/", f"{SITE}/blog/d/"]


def test_so_does_one_in_a_baseline(shop):
    invoke(*shop, "--write-baseline=known.json")
    root = report(*shop, "--baseline=known.json")
    assert headline(root) == "5 of 8 listed URLs can be indexed"
    assert "3 findings hidden by the baseline" in words(root)
    assert "problems were found" not in summary(root)
    assert len(links(root.get_element_by_id("urls"))) == 3


def test_causes_are_ranked_by_what_they_cost_and_not_by_severity_or_reach():
    moved = page('<meta http-equiv="refresh" content="0; url=/">')
    pages = {"/": PAGE, "/a/": moved, "/b/": moved, "/c/": None}
    put({f"dist/p{n}/index.html": PAGE for n in range(9)})
    root = report(*build(pages, *(entry(f"/p{n}/", DAILY) for n in range(9))))
    assert costs(root) == ["Costs 2 URLs", "Costs 1 URL", "Affects 9 URLs"]


def test_a_setting_gets_its_own_remedy_and_each_url_its_right_value():
    paths = ["/", "/a/", "/b/", "/c/"]
    build(dict.fromkeys(paths, PAGE))
    root = report("dist", "--base-url", f"{SITE}/docs/")
    [problem] = root.xpath("//*[@id='faults']/article")
    assert "Restore the page" not in words(problem)
    assert [set(row.xpath(".//a/@href")) for row in problem.xpath(".//li")] == [
        {SITE + path, f"{SITE}/docs{path}"} for path in paths
    ]


def test_a_value_is_shown_with_its_url_and_its_correction():
    put({"s.xml": urlset(entry("/a", DAILY))})
    [row] = texts(report("s.xml"), "//article//li")
    assert re.fullmatch(f"{SITE}/a Found Daily Should be daily", row)


def test_what_the_last_deploy_lost_and_where_it_went(site):
    target = site.publish({"/": PAGE, "/new": PAGE})
    site.routes |= {"/moved": redirect("/new"), "/removed": answer(410), "/live": PAGE}
    put({"old.xml": site.urlset("/", "/moved", "/removed", "/live", "/dead")})
    root = report(target, "--check-urls", "--previous=old.xml")
    fates = {
        words(each.find(".//h3")): links(each) for each in root.xpath("//*[@id='previous']/article")
    }
    assert fates == {
        "No longer listed: leads nowhere (1)": [f"{site.url}/dead"],
        "No longer listed: still live (1)": [f"{site.url}/live"],
        "No longer listed: removed on purpose (1)": [f"{site.url}/removed"],
        "No longer listed: redirected (1)": [f"{site.url}/moved", f"{site.url}/new"],
    }
    assert costs(root) == ["Costs 1 URL"]


def test_a_deploy_that_lost_nothing(shop):
    assert report(*shop).xpath("//*[@id='previous']") == []
    root = report(*shop, "--previous=dist/sitemap.xml")
    assert texts(root, "//*[@id='previous']/p") == ["All of its 8 URLs are still listed."]


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)//https://acme.net/",
        "data:text/html,<b>x</b>",
        "file:///tea",
        "ftp://acme.net/a",
        "acme.net/a",
        "httpſ://acme.net/a",
        "https://acme.net/\u202egnp.exe",
        "https://acme.net/" + "a" * 5_000,
    ],
    ids=lambda url: ascii(url[:24]),
)
def test_only_a_plain_web_address_is_a_link(url):
    put({"s.xml": urlset(entry(escape(url), DAILY))})
    root = report("s.xml")
    assert root.xpath("//article//li/div[1]/code")
    assert root.xpath("//article//li/div[1]/a") == []
    assert all(re.match("#|https?://", href) for href in root.xpath("//@href"))


def test_a_link_keeps_its_url_exactly_and_makes_no_markup():
    url = f"{SITE}/thé/x?a=1&copy=2&b='\"><odd>`c`{{{{7*7}}}}"
    root = report(*build({"/": PAGE}, entry(escape(url), DAILY)))
    assert url in links(root)
    assert root.xpath("//odd | //code[.='c']") == []


def test_links_within_the_page_lead_somewhere(shop):
    build({"/": PAGE, "/a/": None, "/b/": NOINDEX}, entry("/c/#d"), entry("/", DAILY))
    root = report(*shop)
    anchors = {href[1:] for href in root.xpath("//@href") if href.startswith("#")}
    assert len(anchors) > 3
    assert anchors <= set(root.xpath("//@id"))


@pytest.mark.parametrize("number", [1_000, 1_001])
def test_every_url_is_there_up_to_a_stated_limit(number):
    put({"s.xml": urlset(*(entry(f"/{n}", DAILY) for n in range(number)))})
    problem = report("s.xml").get_element_by_id("problem-1")
    assert links(problem) == [f"{SITE}/{n}" for n in range(1_000)]
    assert texts(problem, ".//*[contains(@class, 'cap')]") == [
        "This list stops at 1,000 of 1,001; --format json gives them all."
    ] * (number > 1_000)


def test_a_rare_fault_is_not_lost_behind_a_common_one():
    common = [entry(f"/{n}", "<priority>2</priority>") for n in range(1_100)]
    put({"s.xml": urlset(*common, entry("/rare", "<priority>0,5</priority>"))})
    assert f"{SITE}/rare" in links(report("s.xml"))


def test_every_outcome_has_its_words():
    assert (set(OBSTACLES), set(FATES)) == (set(Obstacle), set(Fate))


@pytest.mark.parametrize("format", ["text", "html"])
def test_only_this_format_loads_the_template_library(format):
    Path("s.xml").write_text(urlset(entry("/a")))
    result = spawn("s.xml", f"--format={format}", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (b"jinja2" in result.stderr) == (format == "html")


@pytest.mark.parametrize(("litter", "indexable"), [("\n", "All 2"), ("Notice: x\n", "0 of 2")])
def test_white_space_before_the_declaration_costs_no_url(litter, indexable):
    arguments = build({"/": PAGE, "/a/": PAGE})
    sitemap = Path("dist/sitemap.xml")
    sitemap.write_text(litter + sitemap.read_text())
    assert headline(report(*arguments)).startswith(indexable)
