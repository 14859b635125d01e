"""What has changed since an earlier run, and finishing one."""

import csv
from pathlib import Path

import pytest
from server import PAGE, answer, redirect
from sites import NOINDEX, brief, built, lint, listing
from support import SITE, entry, index, invoke, urlset, write

from sitemaplint import SitemaplintError
from sitemaplint.engine.collector import Collector
from sitemaplint.site.visitor import Visitor

POSTS = [f"/post-{number}/" for number in range(12)]
OLD, NEW = "2025-01-15", "2026-02-20"


def html(text, head=""):
    return f"<!doctype html><html><head><title>Acme</title>{head}</head><main><p>{text}</p></main>"


def pages(paths):
    return {path: html(f"All about {path}") for path in paths}


def deploy(name, contents, dates=None, origin=SITE, **files):
    """A folder that lists those pages. None stands for one that is not built."""
    contents = pages(["/"]) | contents
    dated = {path: f"<lastmod>{date}</lastmod>" for path, date in (dates or {}).items()}
    sitemap = urlset(*(entry(origin + path, dated.get(path, "")) for path in contents))
    built = {f"{path[1:]}index.html": page for path, page in contents.items() if page}
    return write(Path(name), {"sitemap.xml": sitemap, **built, **files})


def rows(origin=SITE, name="urls.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return {row["url"].removeprefix(origin): row for row in csv.DictReader(file)}


def saved(*arguments):
    return invoke(*arguments, "--report=csv=urls.csv")


@pytest.fixture(params=["folder", "report"])
def earlier(request):
    """Makes the last deploy, and gives what `--previous` is to name."""

    def make(*arguments):
        saved(folder := deploy("old", *arguments))
        return folder if request.param == "folder" else "urls.csv"

    return make


def test_each_change_is_in_the_csv_and_opens_the_report():
    same = pages(["/same/", "/unchecked/"])
    saved(deploy("old", same | pages(["/gone/", "/breaks/", "/edited/"]) | {"/heals/": None}))
    new = pages(["/same/", "/new/", "/heals/"]) | {"/edited/": html("Oolong"), "/unchecked/": None}
    new["/breaks/"] = html("All about /breaks/", NOINDEX)
    deploy("new", new, _redirects="/unchecked/ https://api.acme.org/ 200")
    result = saved("new", "--host=netlify", "--previous=urls.csv")
    assert {path: row["change"] for path, row in rows().items() if row["change"]} == {
        "/new/": "added",
        "/heals/": "recovered",
        "/edited/": "edited",
        "/breaks/": "broken",
        "/gone/": "removed",
    }
    path, last = rows().popitem()
    assert (path, last["listed"], last["status"]) == ("/gone/", "no", "404")
    assert last["rules"] == "previous-url-dead"
    assert result.stdout.startswith("Since the previous run:\n  1 added: /new/\n")
    assert "Skipped: the comparison of 1 page that one of the runs did not check" in result.stdout
    assert "nothing has changed" in saved("new", "--host=netlify", "--previous=urls.csv").stdout


def test_the_records_of_the_api_are_the_listed_urls():
    report = lint(deploy("new", pages(["/b/"])), previous=deploy("old", pages(["/a/"])))
    assert [(it.url, it.change) for it in report.records] == [
        (f"{SITE}/", None),
        (f"{SITE}/b/", "added"),
    ]


def test_each_url_is_compared_with_its_own_site():
    other = "https://www.mugs.net"
    saved(deploy("a", pages(["/a/", "/x/"])), deploy("b", pages(["/b/", "/x/"]), origin=other))
    deploy("a2", pages(["/a/", "/x/"]))
    deploy("b2", pages(["/b/"]), origin=other)
    report = lint("a2", "b2", previous="urls.csv")
    assert [(f.path, f.url) for f in report.findings] == [("b2/sitemap.xml", f"{other}/x/")]
    alone = lint("a2", previous="urls.csv")
    assert (alone.findings, alone.lost) == ([], [])
    assert alone.sites[0].skipped == (f"3 URLs of --previous on other sites, such as {other}/",)


@pytest.mark.parametrize(
    ("edited", "redated", "expected", "verdict"),
    [
        (POSTS[:4], POSTS[:4], [], "can be trusted"),
        (POSTS[:5], POSTS[:4], ["unchanged note"], "are mostly true"),
        (POSTS[:4], [], ["unchanged note"] * 4, "could not be confirmed"),
        (POSTS[:6], POSTS[:1], ["unchanged warning"] * 5, "cannot be trusted"),
        (POSTS[:10], POSTS[:5], ["unchanged note"] * 5, "could not be confirmed"),
        (POSTS[:1], POSTS[:2], ["bumped note"], "could not be confirmed"),
        (POSTS[:1], POSTS, ["bumped warning"] * 11, "cannot be trusted"),
        (POSTS[:11], [], ["unchanged note"], None),
        (POSTS, POSTS, ["unchanged note"], None),
    ],
)
def test_dates_against_texts(earlier, edited, redated, expected, verdict):
    previous = earlier(pages(POSTS), dict.fromkeys(POSTS, OLD))
    contents = pages(POSTS) | {path: html(f"News of {path}") for path in edited}
    new = deploy("new", contents, dict.fromkeys(POSTS, OLD) | dict.fromkeys(redated, NEW))
    report = lint(new, previous=previous, select="previous")
    assert [f"{f.rule.rpartition('-')[2]} {f.severity}" for f in report.findings] == expected
    if verdict:
        assert report.sites[0].dates.startswith(f"The <lastmod> dates {verdict}: on ")
    else:
        assert ("redesign" in report.findings[0].message, report.sites[0].dates) == (True, None)


def test_dates_that_are_put_back_are_a_correction(earlier):
    previous = earlier(pages(POSTS), dict.fromkeys(POSTS, NEW))
    new = deploy("new", pages(POSTS), dict.fromkeys(POSTS, OLD))
    assert lint(new, previous=previous, select="previous").findings == []


def test_a_fingerprint_of_another_version_is_not_compared():
    saved(deploy("old", pages(POSTS), dict.fromkeys(POSTS, OLD)))
    Path("urls.csv").write_text(Path("urls.csv").read_text("utf-8").replace("v1-", "v2-"), "utf-8")
    report = lint("old", previous="urls.csv", select="previous")
    assert (report.findings, any(report.changes.values())) == ([], False)


def test_a_report_that_a_spreadsheet_has_saved_has_the_same_dates():
    saved(deploy("dist", pages(POSTS), dict.fromkeys(POSTS, OLD)))
    text = Path("urls.csv").read_text("utf-8-sig").replace('"', "").replace(",", ";")
    Path("urls.csv").write_text(text.replace(OLD, "15.01.2025"), "utf-16")
    result = saved("dist", "--previous=urls.csv", "--select=previous", "--fail-on=note")
    assert (result.exit_code, "nothing has changed" in result.stdout) == (0, True)


ABOUT = html("Who we are")


@pytest.mark.parametrize(
    ("old", "new", "severity", "help"),
    [
        ({}, {"/team/": ABOUT}, "error", "add `/about/ /team/ 301` at the top of _redirects"),
        ({}, {"/team/": ABOUT, "/people/": ABOUT}, "warning", "its successor"),
        ({"/us/": ABOUT}, {"/team/": ABOUT, "/us/": html("Us")}, "warning", "its successor"),
        ({"/team/": html("Team")}, {"/team/": ABOUT}, "warning", "its successor"),
        ({}, {"/team/": html("Who we are", NOINDEX)}, "warning", "its successor"),
        ({}, {"/firm/about/": html("New")}, "warning", f"if {SITE}/firm/about/ is the same page"),
        ({}, {"/a/about/": html("A"), "/b/about/": html("B")}, "warning", "its successor"),
    ],
)
def test_a_page_that_has_moved(earlier, old, new, severity, help):
    previous = earlier({"/about/": ABOUT, **old})
    report = lint(deploy("new", new), previous=previous, host="netlify", select="previous")
    [finding] = report.findings
    assert (finding.url, finding.severity) == (f"{SITE}/about/", severity)
    assert help in finding.help


def test_a_moved_page_with_a_redirect_is_no_finding(earlier):
    previous = earlier({"/about/": ABOUT})
    new = deploy("new", {"/team/": ABOUT}, _redirects="/about/ /team/ 301")
    assert brief(lint(new, previous=previous, host="netlify"), notes=True) == []


def test_only_a_hundred_dead_pages_of_a_served_deploy_are_fetched(site):
    moved = {f"/{number}/": html(f"Tea {number}") for number in range(130)}
    site.routes = {"/sitemap.xml": listing(*POSTS, *moved), **pages(POSTS), **moved}
    new = deploy("new", pages(POSTS) | {f"/tea{path}": page for path, page in moved.items()})
    report = lint(new, previous=f"{site.url}/sitemap.xml", select="previous-url-dead")
    assert len(site.pages_asked) == len(moved.keys() & site.pages_asked) == 100
    assert (report.count("error"), report.count("warning")) == (100, 30)
    assert report.sites[0].skipped[0].startswith("whether 30 dead pages moved")


def test_a_sample_cannot_show_that_a_page_has_moved(site):
    kept = pages(f"/{number}/" for number in range(200))
    site.publish(kept | {"/team/": ABOUT})
    old = deploy("old", kept | {"/about/": ABOUT}, origin=site.url)
    [finding] = lint(site.url, previous=old, select="previous-url-dead").findings[-1:]
    assert (finding.severity, finding.url) == ("warning", f"{site.url}/about/")


def test_the_rows_of_a_sitemap_that_nothing_leads_to_are_not_lost_urls():
    saved(deploy("dist", {}, **{"sitemap-old.xml": listing("/gone/")}))
    assert lint("dist", previous="urls.csv").lost == []


@pytest.mark.parametrize("reply", [answer(500), answer(502), answer(403), None])
def test_a_previous_sitemap_that_is_down_makes_the_run_incomplete(site, reply):
    site.routes = {
        "/sitemap.xml": index("/a.xml", "/b.xml"),
        "/a.xml": listing("/"),
        "/b.xml": reply,
    }
    result = invoke(deploy("new", {}), "--previous", f"{site.url}/sitemap.xml")
    assert (result.exit_code, "/b.xml" in result.stderr) == (2, True)


def test_a_new_sitemap_that_was_not_checked_removes_nothing(site):
    routes = {"/a.xml": site.urlset("/a"), "/b.xml": site.urlset("/b"), **pages(["/a", "/b"])}
    site.routes = {"/sitemap.xml": index(f"{site.url}/a.xml", f"{site.url}/b.xml"), **routes}
    saved(site.url)
    before, site.routes["/b.xml"] = rows(), answer(403)
    result = saved(site.url, "--previous=urls.csv")
    assert "Skipped: 1 URL of --previous may still be listed" in result.stdout
    assert ("removed" in result.stdout, rows()) == (False, before)


def test_the_default_sample_claims_no_loss_that_it_has_not_seen(site):
    old = [f"/old/{number}" for number in range(120)]
    new = pages(f"/new/{number}" for number in range(120))
    site.publish(new)
    site.routes |= {path: redirect(path.replace("old", "new")) for path in old}
    write(Path(), {"old.xml": site.urlset(*old)})
    report = lint(site.url, previous="old.xml")
    assert (brief(report), len(set(old) & set(site.paths))) == ([], 50)
    assert "70 unlisted URLs" in report.sites[0].skipped[0]


def test_each_url_of_a_table_is_looked_up_though_the_site_is_only_sampled(site):
    listed = pages(f"/{number}" for number in range(120))
    site.publish(listed)
    site.routes |= {"/old": redirect("/1"), "/hidden": html("Hidden", NOINDEX), **pages(["/live"])}
    named = [*list(listed)[:60], "/old", "/hidden", "/live", *(f"/dead/{n}" for n in range(60))]
    write(Path(), {"t.csv": "".join(f"{site.url}{path},3\n" for path in named)})
    result = saved(site.url, "--previous=t.csv")
    found = rows(site.url)
    assert all(found[path]["status"] for path in named)
    assert (found["/old"]["listed"], found["/old"]["final_url"]) == ("no", f"{site.url}/1")
    assert [found[path]["rules"] for path in ("/hidden", "/live")] == ["", "previous-url-dropped"]
    assert (result.exit_code, {row["change"] for row in found.values()}) == (0, {""})


def test_a_folder_does_not_answer_for_the_other_sites_in_a_table():
    write(Path(), {"t.csv": f"{SITE}/\nhttps://blog.acme.net/post/\n"})
    assert brief(lint(deploy("dist", {}), previous="t.csv")) == []


def test_a_preview_answers_for_the_public_urls_of_a_table(site):
    site.publish(pages(["/", "/a/"]))
    write(Path(), {"t.csv": f"{SITE}/a/\n{SITE}/gone/\n"})
    report = lint(site.url, previous="t.csv")
    assert [(lost.url, lost.fate) for lost in report.lost] == [(f"{SITE}/gone/", "dead")]


def test_the_html_report_does_not_take_a_table_for_a_deploy():
    write(Path(), {"t.csv": f"{SITE}/\n{SITE}/gone/\n"})
    text = invoke(deploy("dist", {}), "--previous=t.csv", "--format=html").stdout
    assert ("Not listed: leads nowhere" in text, "last version" in text) == (True, False)


def test_a_crawl_adds_rows_for_unlisted_pages(site):
    site.publish({"/": html('<a href="/other">Other</a>')})
    site.routes |= pages(["/other"])
    saved(site.url, "--crawl")
    assert [(path, row["listed"]) for path, row in rows(site.url).items()] == [
        ("/", "yes"),
        ("/other", "no"),
    ]


@pytest.fixture
def checked(site):
    """A site with four dead pages, and the report of a run on it long ago."""
    site.routes = pages(POSTS[4:])
    entries = [entry(site.url + path, f"<lastmod>{OLD}</lastmod>") for path in POSTS]
    site.routes["/a.xml"], site.routes["/b.xml"] = urlset(*entries[:8]), urlset(*entries[8:])
    site.routes["/sitemap.xml"] = index(f"{site.url}/a.xml", f"{site.url}/b.xml")
    saved(f"{site.url}/sitemap.xml", "--check-urls")
    text, time = Path("urls.csv").read_text("utf-8"), rows(site.url)[POSTS[0]]["checked"]
    Path("urls.csv").write_text(text.replace(time, "2026-05-04T03:02:01Z"), "utf-8")
    site.requests.clear()
    return site


def resumed(site):
    return saved(f"{site.url}/sitemap.xml", "--resume=urls.csv")


def test_only_broken_and_redated_pages_are_requested_again(checked):
    before = rows(checked.url)
    checked.routes |= pages(POSTS[:4])
    checked.routes["/b.xml"] = checked.routes["/b.xml"].replace(OLD, NEW, 1)
    result = resumed(checked)
    assert sorted(checked.pages_asked) == sorted([*POSTS[:4], POSTS[8]])
    assert (
        "took over 7 URLs without a new check; the oldest was checked on 2026-05-04"
        in result.stdout
    )
    assert "Passed: all 12 listed URLs can be indexed" in result.stdout
    assert [path for path, row in rows(checked.url).items() if row == before[path]] == [
        *POSTS[4:8],
        *POSTS[9:],
    ]


def test_pages_that_were_taken_over_count_in_reach(checked):
    checked.routes |= {path: html(path, NOINDEX) for path in POSTS[:4]}
    target = f"{checked.url}/sitemap.xml"
    assert lint(target, resume="urls.csv").findings == lint(target, check_urls=True).findings


def sound(site):
    return [path for path, row in rows(site.url).items() if row["indexable"] == "yes"]


@pytest.mark.parametrize("down", [["/sitemap.xml"], ["/b.xml"], ["/a.xml", "/b.xml"], POSTS])
@pytest.mark.parametrize("option", ["--resume", "--previous"])
def test_an_outage_loses_no_earlier_row(checked, option, down):
    checked.routes |= dict.fromkeys(down, answer(503))
    saved(f"{checked.url}/sitemap.xml", "--check-urls", option, "urls.csv")
    assert sound(checked) == POSTS[4:]


def test_a_sitemap_that_is_dead_keeps_its_rows_until_nothing_names_it(checked):
    checked.routes["/b.xml"] = answer(500)
    resumed(checked)
    assert sound(checked) == POSTS[4:]
    checked.routes["/sitemap.xml"] = index(f"{checked.url}/a.xml")
    resumed(checked)
    assert sound(checked) == POSTS[4:8]


@pytest.mark.parametrize("asked", ["/sitemap.xml", "/b.xml", POSTS[3]])
@pytest.mark.parametrize("option", ["--resume", "--previous"])
def test_ctrl_c_loses_no_earlier_row(checked, monkeypatch, option, asked):
    keep = Visitor._keep

    def interrupted(visitor, step, wanted):
        if step.url.endswith(asked):
            raise KeyboardInterrupt
        keep(visitor, step, wanted)

    monkeypatch.setattr(Visitor, "_keep", interrupted)
    result = saved(f"{checked.url}/sitemap.xml", "--check-urls", option, "urls.csv")
    assert (result.exit_code, sound(checked)) == (130, POSTS[4:])


def test_ctrl_c_in_a_later_target_requests_no_page_of_an_earlier_one(checked, monkeypatch):
    add = Collector.add_result

    def interrupted(collector, job, result):
        add(collector, job, result)
        if result.file.path.endswith("/b.xml"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Collector, "add_result", interrupted)
    result = saved(f"{checked.url}/a.xml", f"{checked.url}/b.xml", "--resume=urls.csv")
    assert (result.exit_code, checked.pages_asked) == (130, [])


@pytest.mark.usefixtures("serve")  # `--resume` asks the network, even for a folder
def test_ctrl_c_in_one_site_loses_no_row_of_the_next(monkeypatch):
    first = deploy("a", pages(POSTS[:2]) | {"/gone/": None}, origin="https://other.net")
    second = deploy("b", pages(POSTS[:2]))
    saved(first, second)
    keep = Visitor._keep

    def interrupted(visitor, step, wanted):
        if step.url.endswith("/gone/"):
            raise KeyboardInterrupt
        keep(visitor, step, wanted)

    monkeypatch.setattr(Visitor, "_keep", interrupted)
    assert saved(first, second, "--resume", "urls.csv").exit_code == 130
    assert [rows()[path]["indexable"] for path in POSTS[:2]] == ["yes", "yes"]


def test_old_urls_on_a_second_origin_are_looked_up_too():
    old = listing("/", *POSTS[:6], *(f"https://www.acme.net{path}" for path in POSTS[6:9]))
    write(Path(), {"old.xml": old})
    report = lint(deploy("new", pages(POSTS[:6])), previous="old.xml")
    assert [lost.fate for lost in report.lost] == ["dead"] * 3
    assert report.exit_code == 1


@pytest.mark.parametrize("option", ["--resume", "--previous"])
def test_a_run_that_fails_to_start_leaves_the_file(checked, option):
    before = Path("urls.csv").read_bytes()
    result = saved(checked.url, "--profile=none", option, "urls.csv")
    assert (result.exit_code, Path("urls.csv").read_bytes()) == (2, before)
    assert "left urls.csv as it was" in result.stderr


@pytest.mark.parametrize(("name", "words"), [("t.csv", "--previous"), ("no.csv", "cannot read")])
def test_only_a_report_can_be_resumed(site, name, words):
    write(Path(), {"t.csv": f"{SITE}/,1\n"})
    with pytest.raises(SitemaplintError, match=words):
        lint(site.url, resume=name)
    assert site.requests == []


def test_resuming_with_one_child_or_another_site_keeps_the_other_rows(site, serve):
    site.routes = {
        "/sitemap.xml": index(f"{site.url}/a.xml", f"{site.url}/b.xml"),
        "/a.xml": site.urlset("/a"),
        "/b.xml": site.urlset("/b"),
        **dict.fromkeys(["/a", "/b"], PAGE),
    }
    other = serve()
    other.publish({"/c": PAGE})
    invoke(site.url, "--check-urls", "--report", "csv=u.csv")
    for target in (f"{site.url}/a.xml", other.url):
        invoke(target, "--resume", "u.csv", "--report", "csv=u.csv")
        assert f'"{site.url}/b",' in Path("u.csv").read_text(encoding="utf-8")


def test_a_sample_does_not_replace_the_report_that_it_is_compared_with(site):
    site.publish({f"/{number}": PAGE for number in range(120)})
    invoke(site.url, "--check-urls", "--report", "csv=u.csv")
    before = Path("u.csv").read_bytes()
    result = invoke(site.url, "--previous", "u.csv", "--report", "csv=u.csv")
    assert (Path("u.csv").read_bytes(), "left u.csv as it was" in result.stderr) == (before, True)


def test_a_missing_child_of_the_last_deploy_is_named(site):
    site.routes = {
        "/sitemap.xml": index(f"{site.url}/a.xml", f"{site.url}/b.xml"),
        "/a.xml": listing("/"),
    }
    result = invoke(built({"/": PAGE}), "--previous", f"{site.url}/sitemap.xml")
    assert "--previous is not complete" in result.stdout


def test_a_previous_that_is_not_there_is_one_failure():
    result = invoke(deploy("new", {}), "--previous", "nope")
    assert (result.exit_code, result.stderr.count("--previous")) == (2, 1)
