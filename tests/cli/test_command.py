"""Options, targets and exit codes."""

import json
import re
import shlex
from gzip import compress
from pathlib import Path

import pytest
from reports import CLEAN, DOUBTFUL, FAULTY, as_json, put, refusal, rules
from support import entry, invoke, urlset

from sitemaplint.cli.parameters import FLAGS, GROUPS
from sitemaplint.formats.manual import Manual
from sitemaplint.settings.registry import all_rules


@pytest.fixture(autouse=True)
def _files(_isolated):
    put({"clean.xml": CLEAN, "faulty.xml": FAULTY, "doubtful.xml": DOUBTFUL})


@pytest.mark.parametrize(
    ("level", "codes"),
    [("error", [1, 0, 0]), ("warning", [1, 1, 0]), ("note", [1, 1, 0]), ("never", [0, 0, 0])],
)
def test_fail_on(level, codes):
    names = ["faulty.xml", "doubtful.xml", "clean.xml"]
    assert [invoke(name, "--fail-on", level).exit_code for name in names] == codes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "nothing to check; type `sitemaplint sitemap.xml`"),
        ("gone.xml --fail-on never", "gone.xml"),
        ("gone*.xml", "gone*.xml"),
        ("clean.xml --format jsno", 'unknown format "jsno"; the nearest is "json"'),
        ("clean.xml --report sarif", "--report takes FORMAT=FILE"),
        ("clean.xml --report sarf=out", 'the nearest is "sarif"'),
        ("clean.xml --report json=clean.xml", "will not write over clean.xml"),
        ("clean.xml --write-baseline faulty.xml", "takes a JSON file"),
        ("clean.xml --select loc-fragmnet", 'the nearest is "loc-fragment"'),
        ("clean.xml --ignore lastmod,lco", 'unknown rule "lco"'),
        ("clean.xml --fail-on warn", 'the nearest is "warning"'),
        ("clean.xml --profile gogle", 'the nearest is "google"'),
        ("clean.xml --base-url acme.net", "must be like https://acme.net/"),
        ("clean.xml --base-url https://", "must be like https://acme.net/"),
        ("clean.xml --timeout nan", "timeout must be a number above 0"),
        ("clean.xml --jobs 0", "--jobs must be a whole number above 0"),
        ("clean.xml --write-baseline", "requires an argument"),
        ("clean.xml --rate fast", "--rate must be a number above 0"),
        ("clean.xml --host netlfy", 'unknown host "netlfy"; the nearest is "netlify"'),
        ("clean.xml --color alwys", 'the nearest is "always"'),
        ("clean.xml --select loc --ignore loc", "no rule is left to run"),
        ("clean.xml --stdin-filename a.xml", "names the target -, which is not given"),
        ("clean.xml --header secret", 'not of the form "Name: value"'),
        ("clean.xml --unsafe-fixes", "needs --fix or --diff"),
        ("- --fix", "only files on disk"),
        ("--explain loc-fragmnet", 'the nearest is "loc-fragment"'),
    ],
)
def test_a_mistake_is_exit_2_with_its_cause(arguments, message):
    assert message in refusal(*shlex.split(arguments))
    assert (Path("clean.xml").read_text(), Path("faulty.xml").read_text()) == (CLEAN, FAULTY)


def test_with_no_target_a_project_is_told_what_to_type():
    put({"package.json": '{"dependencies": {"next": "15"}}'})
    assert "`sitemaplint http://localhost:3000 --check-urls`" in refusal()
    put({"apps/docs/dist/sitemap.xml": CLEAN})
    assert "nothing to check; try `sitemaplint apps/docs/dist`" in refusal()


def test_one_unreadable_target_does_not_stop_the_others():
    result = invoke("gone.xml", "faulty.xml")
    assert result.exit_code == 2
    assert "gone.xml" in result.stderr
    assert "Incomplete: 1 error in 1 file (1 URL; 1 part of the job not done)." in result.stdout


def test_select_and_ignore_take_names_and_prefixes():
    both = ["faulty.xml", "doubtful.xml"]
    assert rules(*both, "--select", "loc") == ["loc-fragment"]
    assert rules(*both, "--ignore", "loc-fragment") == ["changefreq-value"]
    assert rules(*both, "--select", "loc,changefreq", "--ignore", "loc") == ["changefreq-value"]


def test_select_cannot_pass_a_file_that_was_not_read():
    put({"empty.xml": ""})
    assert rules("empty.xml", "--select", "lastmod") == ["file-empty"]


def test_files_keep_their_order_and_are_linted_once():
    files = as_json("faulty.xml", "*.xml", "./clean.xml")["files"]
    assert [file["path"] for file in files] == ["faulty.xml", "clean.xml", "doubtful.xml"]


@pytest.mark.parametrize("pack", [bytes, compress])
def test_stdin(pack):
    (finding,) = as_json("-", input=pack(FAULTY.encode()))["findings"]
    assert (finding["path"], finding["line"], finding["value"]) == ("<stdin>", 3, "Daily")


def test_one_run_writes_several_reports():
    result = invoke("faulty.xml", "--report", "json=out/a=b.json", "--report", "text=out/a.txt")
    assert Path("out/a.txt").read_text() == result.stdout
    assert json.loads(Path("out/a=b.json").read_text()) == as_json("faulty.xml")


def test_a_report_that_cannot_be_written_is_exit_2_and_the_others_are_written():
    assert "cannot write" in refusal("clean.xml", "--report=html=clean.xml/b", "--report=json=a")
    assert json.loads(Path("a").read_text())["summary"]["exit_code"] == 2


def test_a_report_that_cannot_be_written_shows_in_the_others():
    assert "cannot write" in refusal("clean.xml", "--report=json=a", "--report=html=clean.xml/b")
    assert json.loads(Path("a").read_text())["summary"]["exit_code"] == 2


def test_a_bug_of_ours_is_exit_2_and_reaches_the_reports(monkeypatch):
    monkeypatch.setattr("sitemaplint.cli.command.run", lambda *_: 1 / 0)
    document = as_json("clean.xml")
    assert document["summary"]["exit_code"] == 2
    assert document["failures"][0].startswith("internal error, please report it")


def test_diff_keeps_stdout_for_the_patch():
    result = invoke("faulty.xml", "--diff")
    assert result.stdout.startswith(("diff --git", "--- "))
    assert "Failed: 1 error" in result.stderr
    assert Path("faulty.xml").read_text() == FAULTY


def test_fix_reports_what_remains():
    result = invoke("faulty.xml", "--fix")
    assert result.stdout == "Passed: 1 file, 1 URL, no findings (1 repair made).\n"


def test_help_has_examples_and_every_option_in_a_group():
    text = invoke("--help").stdout
    wanted = ["Examples:", *GROUPS, *FLAGS]
    assert [word for word in wanted if word not in text] == []
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("--prof", ["plain,--profile"]),
        ("--profile google,ya", ["plain,google,yandex"]),
        ("--select loc-frag", ["plain,loc-fragment"]),
        ("--explain loc-frag", ["plain,loc-fragment"]),
        ("--format j", ["plain,json", "plain,junit"]),
        ("--report sa", ["plain,sarif"]),
        ("--host ne", ["plain,netlify"]),
        ("--baseline kn", ["file,kn"]),
        ("--header A: di", ["file,di"]),
    ],
)
def test_completion(line, offers):
    words = {"COMP_WORDS": f"sitemaplint {line}", "COMP_CWORD": str(len(line.split()))}
    result = invoke(env={"_SITEMAPLINT_COMPLETE": "bash_complete", **words})
    assert result.stdout.split() == offers


def test_quiet_prints_only_findings_and_leaves_report_files_whole():
    assert invoke("clean.xml", "--quiet", "--report=text=out").output == ""
    assert Path("out").read_text().startswith("Passed")
    result = invoke("faulty.xml", "--quiet")
    assert (result.exit_code, "Failed" in result.stdout) == (1, False)
    assert result.stdout.startswith("faulty.xml:3:52: error[changefreq-value]")
    assert "gone.xml" in refusal("gone.xml", "--quiet")


def test_colour_on_request_goes_to_stdout_alone():
    assert "\x1b[31m" in invoke("faulty.xml", "--color=always", "--report=text=out").stdout
    assert "\x1b" not in Path("out").read_text() + invoke("faulty.xml").stdout


@pytest.mark.parametrize("targets", [[], ["-"]])
def test_stdin_under_a_name(targets):
    put({"sitemaplint.toml": 'targets = "*.xml"\nper-file-ignores = {"old.xml" = ["*"]}'})
    (finding,) = as_json(*targets, "--stdin-filename=clean.xml", input=FAULTY)["findings"]
    assert (finding["path"], finding["value"]) == ("clean.xml", "Daily")
    assert invoke(*targets, "--stdin-filename=old.xml", input=FAULTY).exit_code == 0
    patch = invoke(*targets, "--stdin-filename=clean.xml", "--diff", input=FAULTY).stdout
    assert "+++ b/clean.xml" in patch
    assert "only files on disk" in refusal(*targets, "--stdin-filename=clean.xml", "--fix")
    assert Path("clean.xml").read_text() == CLEAN


def test_list_rules():
    lines = invoke("--list-rules").stdout.splitlines()
    assert [line.split()[0] for line in lines] == sorted(all_rules())


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("loc-fragment", "loc-fragment"),
        ("lastmod", "lastmod-future"),
        ("URL not allowed", "loc-out-of-scope"),
        (" url NOT allowed.", "loc-out-of-scope"),
        ("Error: Invalid date (3 instances)", "lastmod-format"),
        ("Submitted URL marked ‘noindex’", "page-noindex"),
    ],
)
def test_explain(query, name):
    assert re.search(
        rf"(?m)^{name} +\(?{all_rules()[name].severity}", invoke("--explain", query).stdout
    )


def test_every_search_console_message_leads_to_its_rule():
    for name, rule in all_rules().items():
        for message in Manual(rule).search_console:
            assert f"\n{name} " in "\n" + invoke("--explain", message).stdout


def test_a_suggestion_is_shown_as_it_must_be_typed():
    document = urlset(entry("/a b?x=1&amp;y=2"))
    assert "use: https://acme.net/a%20b?x=1&amp;y=2" in invoke("-", input=document).stdout
    assert (
        "use: https://acme.net/a%7Cb?x=1&y=2"
        in invoke("-", input="https://acme.net/a|b?x=1&y=2").stdout
    )


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--explain", "Sitemap is HTML"], 0, "file-html"),
        (["--explain", "Excluded by ‘noindex’ tag"], 0, "page-noindex"),
        (["--explain", "Crawled - currently not indexed"], 0, "No linter can foresee"),
        (["www.acme.net"], 2, "starts with https://"),
        (["-", "--base-url", "https://acme.net/a/sitemap.xml"], 2, "folder, https://acme.net/a/"),
    ],
)
def test_a_newcomers_first_tries(arguments, code, said):
    result = invoke(*arguments)
    assert result.exit_code == code
    assert said in result.output
