"""`sitemaplint.toml` and `[tool.sitemaplint]`."""

import json
import os
import tomllib

import pytest
from reports import DAILY, DOUBTFUL, FAULTY, as_json, examples, manual, put, refusal, rules
from support import ROOT, entry, findings, invoke, urlset

from sitemaplint import Report
from sitemaplint.cli.parameters import DECLARED
from sitemaplint.settings.options import LIMITS

KEYS = [name.replace("_", "-") for name, option in DECLARED.items() if option.in_config]
IGNORE = 'ignore = ["changefreq"]\n'


@pytest.fixture(autouse=True)
def _files(_isolated):
    put({"dist/old/s.xml": FAULTY, "doubtful.xml": DOUBTFUL})


def configured(text, *arguments):
    put({"sitemaplint.toml": text})
    return rules("dist/old/s.xml", *arguments)


def test_format_1_is_still_read():
    result = invoke("--config", ROOT / "fixtures/stored/config-1.toml")
    document = json.loads(result.stdout)
    assert [(f["rule"], f["severity"]) for f in document["findings"]] == [
        ("priority-value", "warning")
    ]
    summary = document["summary"]
    assert (summary["hidden_by_baseline"], summary["stale_in_baseline"]) == (2, 1)
    assert result.exit_code == 1


def test_the_documented_example_works_and_every_key_is_documented():
    (example,) = examples("configuration.md", "toml")
    put({"sitemaplint.toml": example, "dist/index.html": "<p>Tea"})
    put({"dist/sitemap.xml": urlset(entry("/#top"), entry("/shop/tea"))})
    assert invoke().exit_code == 0
    assert tomllib.loads(example).keys() <= set(KEYS)
    assert [key for key in (*KEYS, *LIMITS) if f"`{key}`" not in manual("configuration.md")] == []


@pytest.mark.parametrize(
    ("name", "heading"), [("sitemaplint.toml", ""), ("pyproject.toml", "[tool.sitemaplint]\n")]
)
def test_it_is_found_upward_and_its_paths_are_its_own(name, heading):
    put({name: heading + 'targets = ["dist/**/*.xml"]', "dist/pyproject.toml": "[not toml"})
    os.chdir("dist")
    assert [file["path"] for file in as_json()["files"]] == ["old/s.xml"]


def test_the_nearest_wins_and_then_our_own_name():
    put({"pyproject.toml": '[tool.sitemaplint]\nfail-on = "never"', "sitemaplint.toml": ""})
    assert invoke("dist/old/s.xml").exit_code == 1
    put({"dist/pyproject.toml": "[tool.sitemaplint]\n" + IGNORE})
    os.chdir("dist/old")
    assert rules("s.xml") == []


def test_the_command_line_wins():
    assert configured(IGNORE + 'targets = "doubtful.xml"') == []
    assert configured(IGNORE, "--ignore", "loc") == ["changefreq-value"]
    assert configured(IGNORE, "--select", "changefreq") == ["changefreq-value"]
    put({"sitemaplint.toml": 'fail-on = "warning"\nformat = "junit"'})
    assert invoke("doubtful.xml").stdout.count("<failure") == 1
    assert invoke("doubtful.xml", "--fail-on=error", "--format=text").exit_code == 0


def test_a_rules_own_severity_overrules_its_prefix():
    put({"sitemaplint.toml": '[severity]\nloc-fragment = "error"\nloc = "note"'})
    assert as_json("doubtful.xml")["findings"][0]["severity"] == "error"


@pytest.mark.parametrize(
    ("limit", "found"), [("max-url-length = 23", []), ("max-url-length = 22", ["loc-too-long"])]
)
def test_a_teams_own_limits(limit, found):
    assert configured(f"{IGNORE}[limits]\n{limit}") == found


@pytest.mark.parametrize(
    ("table", "ignored", "kept"),
    [
        (
            "file",
            "s.xml *.xml dist/old/*.xml dist/* dist/old/ ./dist/** /dist/* dist/old/**/s.xml",
            "S.xml old/s.xml ./s.xml dist/new/*",
        ),
        (
            "url",
            "/about/ /a* */about/ https://acme.net/*",
            "/about /About/ /abou?/ /[a]bout/ https://other.net/*",
        ),
    ],
)
def test_ignores_by_pattern(table, ignored, kept):
    patterns = [*ignored.split(), *kept.split()]
    text = '[per-{}-ignores]\n"{}" = ["{}"]'.format
    assert [p for p in patterns if not configured(text(table, p, "changefreq"))] == ignored.split()
    assert configured(text(table, "*", "*")) == []
    assert configured(text(table, "*", "loc")) == ["changefreq-value"]


@pytest.mark.parametrize("selector", ["*", "xml"])
@pytest.mark.parametrize("loc", ["/dev/a?b=1&c=2", "/dev/a\x01", "/dev/a&nbsp;", "/dev/<b>"])
def test_a_urls_ignore_does_not_hide_what_breaks_the_file(loc, selector):
    put({"s.xml": urlset(entry(loc), entry("/b"))})
    of_file = [rule for rule in rules("s.xml") if rule.startswith("xml-")]
    put({"sitemaplint.toml": f'per-url-ignores = {{"/dev/*" = ["{selector}"]}}'})
    assert [rule for rule in rules("s.xml") if rule.startswith("xml-")] == of_file != []


def test_an_ignored_url_is_not_fixed(tmp_path):
    put({"s.xml": urlset(entry("/a", DAILY), entry("/b", DAILY))})
    put({"sitemaplint.toml": 'per-url-ignores = {"/a" = ["*"]}'})
    invoke("s.xml", "--fix")
    assert (tmp_path / "s.xml").read_text() == urlset(
        entry("/a", DAILY), entry("/b", DAILY.lower())
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base_url = "x"', 'unknown key "base_url"; the nearest is "base-url"'),
        ('ignore = ["loc-fragmnet"]', 'unknown rule "loc-fragmnet"; the nearest is "loc-fragment"'),
        ('fail-on = "warnings"', 'the nearest is "warning"'),
        ('profile = "stict"', 'the nearest is "strict"'),
        ('format = "sarf"', 'the nearest is "sarif"'),
        ('severity = {loc = "eror"}', 'the nearest is "error"'),
        ("limits = {max-url = 5}", 'the nearest is "max-urls"'),
        ("limits = {max-urls = 0}", "above 0"),
        ('per-url-ignores = {"*" = ["pgae"]}', 'the nearest is "page"'),
        ("ignore = 5", '"ignore" must be a string or a list'),
        ('targets = [""]', '"targets" must be'),
        ("jobs = true", '"jobs" must be a whole number'),
        ("timeout = inf", '"timeout" must be a number above 0'),
        ('version = "1"', '"version" must be a whole number'),
        ("version = 2\nnew-key = 1", "is for a newer sitemaplint"),
        ('header = "X-Key: 1"', "for the command line only"),
        ("now = 2027-01-01T00:00:00Z", 'unknown key "now"'),
        ('host = "gihub-pages"', 'the nearest is "github-pages"'),
        ("fix = true", "for the command line only"),
        ('report = "json=out"', "for the command line only"),
        ('plugins = ["os"]', 'unknown key "plugins"'),
        ("ignore = [", "is not valid TOML"),
        (IGNORE.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_mistake_is_named_even_where_the_command_line_overrules_it(text, message):
    put({"sitemaplint.toml": text})
    error = refusal("doubtful.xml", "--fail-on=never", "--ignore=loc")
    assert error.startswith("sitemaplint: sitemaplint.toml")
    assert message in error


def test_a_file_saved_on_windows():
    assert configured("\ufeff" + IGNORE.replace("\n", "\r\n")) == []


def test_a_named_file_must_hold_a_configuration():
    put({"pyproject.toml": "[project]"})
    assert "has no [tool.sitemaplint]" in refusal("doubtful.xml", "--config=pyproject.toml")
    assert "cannot read gone.toml" in refusal("doubtful.xml", "--config=gone.toml")


@pytest.fixture
def handed(monkeypatch):
    """Runs the command, and gives the settings that it hands to the engine."""
    seen = []

    def run(targets, settings, progress):
        seen.append(settings)
        return Report(None, settings.now)

    monkeypatch.setattr("sitemaplint.cli.command.run", run)

    def settings_for(*arguments, **keywords):
        invoke(*arguments, **keywords)
        return seen.pop()

    return settings_for


MONOREPO = {
    "sitemaplint.toml": 'base-url = "https://acme.net/"\nignore = "lastmod"\nrate = 2',
    "apps/docs/sitemaplint.toml": """base-url = "https://docs.acme.net/"
        host = "netlify"
        profile = "yandex"
        ignore = "priority"
        per-file-ignores = {"dist/a.xml" = ["*"]}
        check-urls = true
        rate = 50
        previous = "https://docs.acme.net/"
        fail-on = "never"
        """,
    "apps/docs/dist/a.xml": FAULTY,
    "apps/shop/dist/sitemaplint.toml": "[not even toml",
}


def test_a_nearer_configuration_sets_what_is_its_targets_own(handed):
    put(MONOREPO)
    settings = handed("apps/docs/dist", "apps/docs/dist/a.xml", "apps/shop/dist", "doubtful.xml")
    assert list(settings.nearer) == ["apps/docs/dist", "apps/docs/dist/a.xml"]
    docs = settings.nearer["apps/docs/dist"]
    assert docs is settings.nearer["apps/docs/dist/a.xml"]
    assert (docs.base_url, docs.host) == ("https://docs.acme.net/", "netlify")
    assert docs.profile.max_url_length == 1024
    assert ("lastmod-future" in docs.skipped, "priority-value" in docs.skipped) == (False, True)
    assert docs.ignores.test_for("apps/docs/dist/a.xml")(findings(FAULTY)[0])
    assert (docs.check_urls, docs.rate, docs.previous, docs.fail_on) == (False, 2, None, None)


def test_one_run_serves_two_sites():
    put({"a/sitemaplint.toml": IGNORE, "a/dist/sitemap.xml": FAULTY, "b/dist/sitemap.xml": FAULTY})
    found = as_json("a/dist", "b/dist")["findings"]
    assert [f["path"] for f in found if f["rule"] == "changefreq-value"] == ["b/dist/sitemap.xml"]


def test_the_command_line_overrules_a_nearer_configuration(handed):
    put(MONOREPO)
    (docs,) = handed("apps/docs/dist", "--host=static", "--select=priority").nearer.values()
    assert (docs.host, docs.base_url) == ("static", "https://docs.acme.net/")
    assert "priority-value" not in docs.skipped
    assert handed("apps/docs/dist", "--config=sitemaplint.toml").nearer == {}


def test_a_configuration_above_the_runs_own_is_not_nearer(handed):
    put(MONOREPO)
    os.chdir("apps/docs")
    assert handed(".", "dist", "../shop", "../../doubtful.xml").nearer == {}


def test_stdin_follows_the_configuration_of_its_name(handed):
    put(MONOREPO)
    assert list(handed("--stdin-filename=apps/docs/b.xml", input="").nearer) == ["apps/docs/b.xml"]


def test_a_mistake_in_a_nearer_configuration_names_its_file():
    put({"dist/sitemaplint.toml": 'profile = "gogle"'})
    assert 'dist/sitemaplint.toml: unknown profile "gogle"' in refusal("dist/old")


def test_records_are_kept_only_for_the_formats_that_show_them(handed):
    assert not handed("doubtful.xml", "--report=json=out").keeps_records
    assert handed("doubtful.xml", "--report=html=out").keeps_records
    put({"sitemaplint.toml": 'format = "html"'})
    assert handed("doubtful.xml").keeps_records
