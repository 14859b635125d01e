"""`<lastmod>`, `<changefreq>` and `<priority>`."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import entry, faults, findings, urlset

from sitemaplint.rules.w3c_dates import PLAIN_DATE, read_date

NOON = "2025-03-09T12:05:00Z"
# The value, words of the message, and the suggestion.
MISSPELT = [
    ("2025-03-09 12:05:00Z", '"T"', NOON),
    ("2025-03-09t12:05:00z", '"T"', NOON),
    ("2025-03-09 12:05:00 UTC", '"T"', NOON),
    ("2025-03-09 12:05:00 +0100", '"T"', "2025-03-09T12:05:00+01:00"),
    ("2025-03-09 12:05:00 +0000 UTC", '"T"', "2025-03-09T12:05:00+00:00"),
    ("2025-03-09 12:05:00 +0100 CET", '"T"', "2025-03-09T12:05:00+01:00"),
    ("2025-03-09 12:05:00", "no time zone", None),
    ("2025-03-09T12:05:00", "no time zone", None),
    ("2025-03-09T12:05:00.123456", "no time zone", None),
    ("2025-03-09T12:05:00 CST", "time zone", None),
    ("2025-03-09T12:05:00+0000", "time zone", "2025-03-09T12:05:00+00:00"),
    ("2025-03-09T12:05:00+01", "time zone", "2025-03-09T12:05:00+01:00"),
    ("2025-03-09T12:05:00+530", "time zone", "2025-03-09T12:05:00+05:30"),
    ("2025-03-09T12:05:00+00:00Z", "time zone", "2025-03-09T12:05:00+00:00"),
    ("2025-03-09T12:05:00Z+00:00", "time zone", "2025-03-09T12:05:00+00:00"),
    ("2025-03-09T12:05:00+01:00Z", "time zone", None),
    ("2025-03-09T12:05:00Z[UTC]", "time zone", NOON),
    ("2025-03-09T12:05:00+01:00[Europe/Paris]", "time zone", "2025-03-09T12:05:00+01:00"),
    ("2025-03-09T9:05:00Z", "hh:mm:ss", "2025-03-09T09:05:00Z"),
    ("2025-03-09T12:05:00,5Z", "hh:mm:ss", "2025-03-09T12:05:00.5Z"),
    ("2025-03-09Z", "no time", "2025-03-09"),
    ("2025-3-9", "one digit", "2025-03-09"),
    ("2025/03/09", '"-"', "2025-03-09"),
    ("20250309", "hyphens", "2025-03-09"),
    ("20250309T120500Z", "W3C", None),
    ("09/03/2025", "year", None),
    ("09.03.25", "W3C", None),
    ("25.03.2025", "year", "2025-03-25"),
    ("3/25/2025", "year", "2025-03-25"),
    ("3/25/2025, 1:05:00 PM", "year", None),
    ("2025-03-09 01:05:00 PM +01:00", "W3C", None),
    ("2025-03-09T01:05:00PM", "time zone", None),
    ("Sun, 09 Mar 2025 12:05:00 GMT", "RFC 822", NOON),
    ("Sun Mar 09 2025 12:05:00 GMT+0100 (CET)", "JavaScript", "2025-03-09T12:05:00+01:00"),
    ("Sun Mar 09 12:05:00 UTC 2025", "Java", NOON),
    ("March 9, 2025", "month", "2025-03-09"),
    ("1741521900", "Unix", NOON),
    ("1741521900250", "Unix", "2025-03-09T12:05:00.250Z"),
    ("1741521900.25", "Unix", "2025-03-09T12:05:00.25Z"),
    ("Invalid Date", "no date", None),
    ("NaN-NaN-NaN", "no date", None),
    ("None", "no date", None),
    ("{{ page.date }}", "W3C", None),
    ("YYYY-MM-DD", "W3C", None),
    ("09 Mär 2025", "W3C", None),
    ("09 Mai 2025", "RFC 822", None),
    ("٢٠٢٥-٠٣-٠٩", "W3C", None),
]
UNTRUE = {
    "lastmod-impossible": [
        *("2025-02-29", "2025-13-01", "2025-04-31", "0000-00-00", "0000-00-00 00:00:00"),
        *("-001-11-30T00:00:00+00:00", "2025-03-09T24:00:00Z", "2025-03-09T12:05:60Z"),
        "2025-03-09T12:05:00+15:00",
    ],
    "lastmod-future": ["2027-01-04", "2027-01-03T04:00:00Z", "9999-12-31", "2028", "2568-01-01"],
    "lastmod-epoch": ["1970-01-01", "1970-01-21T03:45:21Z", "1969-12-31T19:00:00-05:00"],
    "lastmod-before-1970": ["0001-01-01T00:00:00Z", "1969-07-20", "1900-01-01"],
    "element-empty": ["", " "],
}


def document(tag, value):
    return urlset(entry("/", f"<{tag}>{value}</{tag}>"))


@pytest.mark.parametrize(("value", "words", "better"), MISSPELT)
def test_a_misspelt_date_is_named(value, words, better):
    (found,) = findings(document("lastmod", value))
    assert (found.rule, found.suggestion) == ("lastmod-format", better)
    assert words in found.message


@pytest.mark.parametrize(("rule", "value"), [(r, v) for r in UNTRUE for v in UNTRUE[r]])
def test_an_untrue_date_is_named(rule, value):
    assert faults(document("lastmod", value)) == [(rule, 3)]


@pytest.mark.parametrize(
    ("tag", "value"),
    [
        *(("lastmod", v) for v in ("2024-02-29", "2027-01-03", "2027-01-03T01:59:00+14:00")),
        *(("lastmod", v) for v in (f"\n {NOON}\n", "2025-03-09T12:05:00.1234567-00:00")),
        *(("priority", v) for v in ("0", "1", "1.", ".5", "+0.5", "0.6400", "1.000", " 0.5 ")),
        *(("changefreq", v) for v in ("always", "hourly", "monthly", "yearly", "never")),
    ],
)
def test_sound_values_pass_the_strictest_profile(tag, value):
    assert findings(document(tag, value), profile="strict") == []


@pytest.mark.parametrize("value", ["2025", "2025-03", "2025-03-09T12:05Z"])
def test_what_only_the_xsd_rejects_is_a_note_unless_strict(value):
    text = document("lastmod", value)
    assert [f.severity for f in findings(text)] == ["note"]
    assert [f.severity for f in findings(text, profile="strict")] == ["error"]


@pytest.mark.parametrize(
    ("tag", "value", "better", "fixable"),
    [
        ("changefreq", "Daily", "daily", True),
        ("changefreq", "dayly", "daily", False),
        ("changefreq", "annually", "yearly", False),
        ("changefreq", "biweekly", None, False),
        ("changefreq", "0.5", None, False),
        ("priority", "0,8", "0.8", True),
        ("priority", "1e-1", "0.1", True),
        *(("priority", v, None, False) for v in ("1.01", "-0.1", "80", "high", "NaN", "1,5")),
    ],
)
def test_a_wrong_hint_is_named(tag, value, better, fixable):
    (found,) = findings(document(tag, value))
    assert (found.rule, found.suggestion, found.fixable) == (f"{tag}-value", better, fixable)


@pytest.mark.parametrize(("count", "rules"), [(4, []), (5, ["lastmod-identical"])])
def test_identical_dates_are_one_note(count, rules):
    text = urlset(*(entry(f"/{n}", f"<lastmod>{NOON}</lastmod>") for n in range(count)))
    assert [f.rule for f in findings(text)] == rules


@pytest.mark.parametrize(
    ("times", "rules"),
    [
        (
            ["12:05:00.101Z", "12:05:00.102Z", "12:05:00.102Z", "12:05:00.104Z"],
            ["lastmod-identical"],
        ),
        (["12:04:58Z", "12:04:59Z", "12:05:01Z", "12:05:31Z"], ["lastmod-identical"]),
        (["12:05:00Z", "09:30:00Z", "12:05:00Z", "12:05:01Z"], []),
        (["12:06:00Z", "12:07:00Z", "12:08:00Z", "12:09:00Z"], []),
    ],
)
def test_a_build_takes_a_moment(times, rules):
    dates = [NOON, *(f"2025-03-09T{time}" for time in times)]
    text = urlset(*(entry(f"/{n}", f"<lastmod>{date}</lastmod>") for n, date in enumerate(dates)))
    assert [f.rule for f in findings(text)] == rules


@given(st.from_regex(re.compile(PLAIN_DATE), fullmatch=True))
def test_the_screen_passes_only_sound_dates(value):
    assert not read_date(value).problem
