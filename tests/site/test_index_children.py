"""Following an index to its children on disk."""

import gzip
from pathlib import Path

import pytest
from sites import image, listing
from support import SITE, entry, faults, findings, index, invoke, urlset, write

import sitemaplint

INDEX = Path("dist/sitemap.xml")


def run(files, *targets, **options):
    write(INDEX.parent, files)
    return sitemaplint.lint(*targets or [INDEX], **options)


def names(report):
    return sorted(Path(file.path).as_posix().removeprefix("dist/") for file in report.files)


@pytest.mark.parametrize("root", ["", "/project", "/a/b"])
def test_children_are_followed_at_the_matching_path(root):
    files = {
        "sitemap.xml": index(f"{root}/a.xml", f"{root}/fr/b%20c.xml.gz"),
        "a.xml": listing(f"{root}/a"),
        "fr/b c.xml.gz": gzip.compress(listing(f"{root}/fr/").encode()),
    }
    report = run(files)
    assert (names(report), report.urls) == (sorted(files), 2)
    assert report.sitemaps_not_checked == 0


@pytest.mark.parametrize(
    "child", ["/gone.xml", "/a.xml?page=2", "/fr/a.xml", "/A.xml", "/../outside.xml"]
)
def test_other_children_are_counted_as_not_checked(child):
    write(Path(), {"outside.xml": "<"})
    report = run({"sitemap.xml": index(child), "a.xml": listing("/")}, select="index")
    assert (names(report), report.sitemaps_not_checked) == (["sitemap.xml"], 1)
    assert [(f.rule, f.severity) for f in report.findings] == [("index-child-unchecked", "note")]
    assert "not checked" in invoke(INDEX).stdout.rpartition("\n\n")[2]


def test_children_that_share_the_index_s_name_are_not_taken_for_it():
    report = run({"sitemap.xml": index("/en/sitemap.xml")})
    assert [finding.rule for finding in report.findings] == ["index-child-unchecked"]


@pytest.mark.parametrize("child", ["\\a/b.xml", "a.xml", "", "//", "/\t/[", SITE + "/a" * 2000])
def test_a_child_that_is_no_url_is_reported_at_its_line(child):
    folder = write(INDEX.parent, {"sitemap.xml": index("/a.xml").replace(f"{SITE}/a.xml", child)})
    assert {line for _, line in faults(INDEX)} == {3}
    assert {line for _, line in faults(folder, base_url=SITE)} == {3}


def test_an_index_in_memory_opens_no_file():
    write(Path(), {"a.xml": "<"})
    assert [f.rule for f in findings(index("/a.xml"), base_url=SITE)] == ["index-child-unchecked"]


def test_in_a_folder_a_missing_child_is_an_error():
    run({"sitemap.xml": index("/a.xml", "/b.xml", "/c.xml?p=1"), "a.xml": listing("/")})
    assert faults(INDEX.parent) == [("index-child-missing", 4)]


@pytest.mark.parametrize(
    "targets", [["dist/a.xml", INDEX], [INDEX, "dist/../dist/a.xml"], ["dist", "dist/a.xml"]]
)
def test_each_file_is_linted_once(targets):
    report = run({"sitemap.xml": index("/a.xml"), "a.xml": listing("/")}, *targets)
    assert (len(report.files), report.urls) == (2, 1)


def test_a_nested_index_is_an_error_and_is_still_followed():
    report = run({"sitemap.xml": index("/a.xml"), "a.xml": index("/b.xml"), "b.xml": listing("/")})
    assert (faults(INDEX), report.urls) == ([("index-nested", 3)], 1)


def test_cycles_end():
    report = run({"sitemap.xml": index("/sitemap.xml", "/a.xml"), "a.xml": index("/sitemap.xml")})
    messages = sorted(finding.message for finding in report.findings)
    assert messages == ["index lists another index"] * 2 + ["index lists itself"]


@pytest.mark.parametrize("target", [INDEX, INDEX.parent])
def test_the_same_url_in_two_children_is_a_warning(target):
    files = {
        "sitemap.xml": index("/a.xml", "/b.xml"),
        "a.xml": listing("/a"),
        "b.xml": listing("/b", "/a"),
        "robots.txt": "\n".join(f"Sitemap: {SITE}/{name}.xml" for name in ("a", "b", "sitemap")),
    }
    [finding] = run(files, target, select="index").findings
    assert (finding.rule, finding.severity) == ("index-duplicate-url", "warning")
    assert (Path(finding.path).name, finding.line, finding.url) == ("b.xml", 4, f"{SITE}/a")


def test_twins_image_sitemaps_and_unrelated_files_may_repeat_urls():
    image = f"<image:image><image:loc>{SITE}/a.png</image:loc></image:image>"
    files = {
        "sitemap.xml": index("/a.xml", "/a.xml.gz", "/images.xml"),
        "a.xml": listing("/a"),
        "a.xml.gz": gzip.compress(listing("/a").encode()),
        "images.xml": urlset(entry("/a", image)),
        "other.xml": listing("/a"),
    }
    assert run(files, INDEX, "dist/other.xml").findings == []


def test_an_image_sitemap_with_nested_entries_may_still_repeat_urls():
    picture = image(f"{SITE}/a.png")
    nested = entry("/a", f"<image:image>{entry('/b', picture)}{picture}")
    files = {
        "sitemap.xml": index("/a.xml", "/b.xml"),
        "a.xml": listing("/a"),
        "b.xml": urlset(nested),
    }
    assert run(files, select="index").findings == []


@pytest.mark.parametrize("children", [["/a.xml", "/b.xml"], ["/b.xml", "/a.xml"]])
def test_the_order_of_children_does_not_move_a_duplicate(children):
    files = {"sitemap.xml": index(*children), "a.xml": listing("/", "/"), "b.xml": listing("/")}
    assert [finding.path for finding in run(files, select="index").findings] == ["dist/b.xml"]


@pytest.mark.parametrize("content", [listing("/", "/#a", "https://tea.net/"), index("/gone.xml")])
def test_a_twin_s_faults_are_counted_once(content):
    alone = run({"sitemap.xml": content}, INDEX.parent, base_url=SITE).findings
    twin = {"sitemap.xml.gz": gzip.compress(content.encode())}
    assert run(twin, INDEX.parent, base_url=SITE).findings == alone != []


def test_a_twin_s_own_faults_are_reported():
    files = {"sitemap.xml": listing("/"), "sitemap.xml.gz": gzip.compress(listing("/#a").encode())}
    assert [finding.rule for finding in run(files, INDEX.parent, select="loc").findings] == [
        "loc-fragment"
    ]


@pytest.mark.parametrize(
    ("children", "suggestions"),
    [
        (["/maps/sitemap-0.xml"], [f"{SITE}/sitemap-0.xml"]),
        (["/maps/sitemap-0.xml", "/sitemap-0.xml"], [None]),
        (["/a/sitemap-0.xml", "/b/sitemap-0.xml"], [f"{SITE}/sitemap-0.xml", None]),
        (["/de/sitemap.xml"], [None]),
    ],
)
def test_a_missing_child_s_namesake_is_suggested_once(children, suggestions):
    files = {"sitemap.xml": index(*children), "sitemap-0.xml": listing("/")}
    found = run(files, INDEX.parent, select="index-child-missing", base_url=SITE).findings
    assert [finding.suggestion for finding in found] == suggestions


def test_an_index_in_a_sub_folder_of_a_site_with_a_base_path():
    files = {"maps/index.xml": index("/project/maps/a.xml"), "maps/a.xml": listing("/project/a")}
    assert names(run(files, "dist/maps/index.xml")) == sorted(files)


def test_a_folder_of_sitemaps_takes_its_address_from_the_largest():
    files = {f"{name}.xml": listing(f"https://blog.acme.net/{name}") for name in "abc"}
    files["products.xml"] = listing(*(f"/{number}" for number in range(20)))
    report = run(files | {"sitemap.xml": index(*(f"/{name}" for name in files))}, "dist")
    assert (report.sites[0].address, report.sitemaps_not_checked) == (f"{SITE}/", 0)
