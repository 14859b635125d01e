"""One declaration serves the command, the configuration and the API."""

import json

import pytest
from reports import CLEAN, put, refusal

from sitemaplint import SitemaplintError, lint
from sitemaplint.settings.options import resolve


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sample", 1.5, "must be a whole number above 0"),
        ("concurrency", 0, "must be a whole number above 0"),
        ("rate", -1.0, "must be a number above 0"),
        ("host", "vercl", 'unknown host "vercl"; the nearest is "vercel"'),
        ("fail-on", "warn", 'the nearest is "warning"'),
        ("profile", "gogle", 'the nearest is "google"'),
        ("base-url", "acme.net", "must be like https://acme.net/"),
    ],
)
def test_a_wrong_value_is_refused_alike_everywhere(key, value, message):
    put({"s.xml": CLEAN})
    assert message in refusal("s.xml", f"--{key}={value}")
    with pytest.raises(SitemaplintError, match=message):
        lint("s.xml", **{key.replace("-", "_"): value})
    put({"sitemaplint.toml": f"{key} = {json.dumps(value)}"})
    assert message in refusal("s.xml")


def test_a_value_reaches_the_setting_of_its_name():
    settings = resolve({"host": "netlify", "rate": 0.5, "timeout": 3})
    assert (settings.host, settings.rate, settings.timeout) == ("netlify", 0.5, 3)


@pytest.mark.parametrize(
    ("options", "checks_urls"),
    [
        ({}, False),
        ({"crawl": False}, False),
        ({"crawl": True, "check_urls": False}, True),
        ({"sample": 5}, True),
        ({"sample": 5, "check_urls": False}, False),
    ],
)
def test_what_implies_check_urls(options, checks_urls):
    assert resolve(options).check_urls is checks_urls


def test_the_chosen_rules_lack_those_that_always_run():
    settings = resolve({"select": ["loc-fragment"]})
    assert settings.chosen == {"loc-fragment"}
    assert "file-empty" not in settings.skipped


@pytest.mark.parametrize(
    ("profiles", "crawlers"),
    [
        ("default,strict,legacy", ()),
        ("bing", ("bingbot",)),
        ("yandex,strict,google,yandex", ("yandex", "googlebot")),
        ("baidu,naver,soso", ("baiduspider", "yeti", "sosospider")),
    ],
)
def test_profiles_bring_their_crawlers(profiles, crawlers):
    assert resolve({"profile": [profiles]}).profile.crawlers == crawlers
