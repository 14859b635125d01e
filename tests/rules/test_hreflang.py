"""What the hreflang links of one file say together."""

import pytest
from support import SITE, entry, findings, urlset


def page(path, *links):
    """Each link is a code, a space and a path."""
    markup = '<xhtml:link rel="alternate" hreflang="{}" href="' + SITE + '{}"/>'
    return entry(path, "".join(markup.format(*link.split()) for link in links))


def found_in(*pages):
    return [
        (f.rule, f.line, f.value) for f in findings(urlset(*pages), ignore="hreflang-no-return")
    ]


def test_the_entry_with_its_languages_swapped_is_blamed_wherever_it_stands():
    right, wrong = page("/en/", "en /en/", "de /de/"), page("/de/", "de /en/", "en /de/")
    for pages, line in ([right, wrong], 4), ([wrong, right], 3):
        assert found_in(*pages) == [("hreflang-inconsistent", line, code) for code in ("de", "en")]


def test_where_a_url_names_no_language_most_entries_are_believed():
    links = "en /tea", "de /tee", "fr /the"
    pages = (
        page("/tea", "en /tea", "nl /tee", "fr /the"),
        page("/tee", *links),
        page("/the", *links),
    )
    assert found_in(*pages) == [("hreflang-inconsistent", 3, "nl")]


def test_in_a_tie_the_first_language_is_believed():
    pages = page("/a", "de /a", "fr /a", "nl /a"), page("/b", "en /a", "it /b")
    [found] = findings(urlset(*pages), ignore="hreflang-no-return")
    assert found.help == f'{SITE}/a is "de" there'


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["en /a"], ["en-US /a"]),
        (["en-GB /a"], ["EN-us /a"]),
        (["en /a"], ["x-default /a"]),
        (["no /a"], ["nb /a"]),
        (["en /a", "de /a"], ["en /a", "de /a"]),
        (["en /a", "de /a"], ["de /a"]),
        (["en /a"], ["en /a", "de /a"]),
    ],
)
def test_what_is_no_contradiction(one, other):
    assert found_in(page("/a", *one, "fr /b"), page("/b", *other, "fr /b")) == []


def test_a_language_given_twice_is_one_fault():
    pages = page("/en/", "en /en/", "de /de/"), page("/de/", "de /de/", "de /en/")
    assert found_in(*pages) == [("hreflang-conflict", 4, "de")]


def test_x_default_twice():
    (found,) = findings(urlset(page("/", "en /", "x-default /de/", "X-Default /es/")))
    assert found.message == "entry already has another URL for x-default"


@pytest.mark.parametrize(
    ("listed", "doubled"),
    [("/sv/tea", "/sv/sv/tea"), ("/shop/pt-BR/", "/shop/pt-BR/pt-BR/"), ("/sv", "/sv/sv/")],
)
def test_a_doubled_locale_is_one_finding(listed, doubled):
    expected = [("hreflang-locale-doubled", 4, SITE + doubled)]
    first = page("/tea", "en /tea", f"sv {listed}")
    assert found_in(first, page(listed, f"sv {doubled}", f"en {listed}")) == expected
    assert found_in(first, page(listed, f"sv {doubled}", "en /tea")) == expected


@pytest.mark.parametrize(
    ("alternate", "listed"),
    [("/de/de/tea", []), ("/de/de/tea", ["/de/tea", "/de/de/tea"]), ("/go/go/tea", ["/go/tea"])],
)
def test_a_repeated_folder_may_be_meant(alternate, listed):
    assert found_in(page("/tea", "en /tea", f"de {alternate}"), *map(entry, listed)) == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("en-Abcd", "script"),
        ("en-Abcd-US", "script"),
        ("en-Latn-ZZ", "region is not"),
        ("es-419", "region is not"),
        ("en-US-Latn", "after its region"),
    ],
)
def test_the_wrong_part_of_a_code_is_named(code, words):
    (found,) = findings(urlset(page("/", f"{code} /")))
    assert words in found.message


@pytest.mark.parametrize("href", ["", " "])
def test_an_empty_href_is_called_that(href):
    link = f'<xhtml:link rel="alternate" hreflang="de" href="{href}"/>'
    (found,) = findings(urlset(entry("/", link)))
    assert (found.message, found.suggestion) == ("href of <xhtml:link> is empty", None)


def test_an_href_that_is_too_long_to_read_is_not_empty():
    assert [f.rule for f in findings(urlset(page("/", f"en /{'a' * 10**6}")))] == ["limit-exceeded"]
