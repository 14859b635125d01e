"""Broken XML: each fault is one finding at its place, and the rest of the file is still linted."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from marked import (
    GOOD,
    LOC,
    MARK,
    ROOT_TAG,
    WITNESS,
    WITNESS_RULE,
    assert_faults,
    assert_faults_anywhere,
    document,
    each,
    encoded,
    fixed,
    video,
)
from support import DECLARATION, SITE, findings

A = f"{SITE}/a"
DAY = "2025-03-09"
LASTMOD = f"<lastmod>{DAY}</lastmod>"
BODY = document(GOOD, WITNESS).removeprefix(DECLARATION + "\n")


def link(attributes, end="/>"):
    return f"<url>{LOC}<xhtml:link {attributes}{end}</url>"


ENTRIES = {
    "xml-ampersand": [
        f"<url><loc>{A}?x=1§&y=2</loc></url>",
        f"<url><loc>{A}?x=1§&copy=2§&y</loc></url>",
        f"<url><loc>{A}?x=1§&y;z</loc></url>",
        video("Thé §& café §&#; §&"),
        link(f'rel="alternate" media="print" href="{A}?x§&y"'),
    ],
    "xml-entity": [video("Caf§&eacute;§&nbsp;noir"), video("§&#X41;")],
    "xml-less-than": [
        video("Pots §< 1 litre"),
        video("I §<3 tea"),
        video("§<3"),
        video("a§<b"),
        video("if a§<b and c>d"),
        video("Write to §<tea@acme.net>"),
        video("See §<https://acme.net/>"),
        f"<url>{LOC}§<{LASTMOD}</url>",
        f"<url><loc>{A}§<</loc></url>",
    ],
    "xml-character": [
        video("a§\x0bb"),
        video("<![CDATA[a§\x1bb]]>"),
        video("a§&#11;b§&#xD83D;§&#xDE00;"),
        f"<url><loc>{A}§\0</loc></url>",
        f"<url>{LOC}§\x0c</url>",
        f"<url>{LOC}<lastmod>{DAY}§\x08</lastmod></url>",
    ],
    "encoding-not-utf8": [video("Caf§\udce9 cr\udce8me"), f"<url><loc>{A}§\udce9</loc></url>"],
    "xml-quotes": [
        link(f'rel=§“alternate” hreflang="en" href="{A}"'),
        link(f'rel="alternate" hreflang=§en href="{A}"'),
        link(f'rel="alternate" hreflang="en" href=§{A}', " />"),
        link(f'rel="alternate" hreflang="en" href=§"{A}'),
        link(f'rel=§"alternate hreflang="en" href="{A}"'),
        link(f'rel="alternate" media=§only screen and print href="{A}"'),
        link(f'rel=§alternate" hreflang="en" href="{A}"'),
        link(f'rel="alternate" hreflang=§"en\' href="{A}"'),
        link(f'rel="alternate" hreflang=§\\"en\\" href="{A}"'),
        link(f'rel="alternate" hreflang=§"en"" href="{A}"'),
    ],
    "xml-attribute": [
        link(f'rel§=\xa0"alternate" hreflang="en" href="{A}"'),
        link(f'rel§"alternate" hreflang="en" href="{A}"'),
        link(f'rel="alternate"§hreflang="en" href="{A}"'),
        link(f'rel="alternate"§\xa0hreflang="en" href="{A}"'),
        link(f'rel="alternate" §rel="alternate" hreflang="en" href="{A}"'),
        link(f'rel="alternate"§, hreflang="en" href="{A}"'),
    ],
    "xml-tag": [
        f"<url>§<loc>{A}</url>",
        f"<url>§<loc>{A}{LASTMOD}</url>",
        f"<url>§<loc><![CDATA[{A}]]>{LASTMOD}</url>",
        f"<url>{LOC}§<lastmod>{DAY}</url>",
        f"§<url>{LOC}",
        f"§<url>{LOC}{LASTMOD}",
        f"{LOC}§</url>",
        f"<url>{A}§</loc></url>",
        f"<url>{LOC}{DAY}§</lastmod></url>",
        f"<url>{LOC}</url>§</url>",
        f"<url>{LOC}§</loc></url>",
        f"<url><loc>{A}§<loc></url>",
        f"<url><loc>{A}§<loc>{LASTMOD}</url>",
        f"<url>{LOC}§<url>",
        f"<url><loc>{A}§</url></url>",
        f"<url><loc>{A}§</lastmod></url>",
        f"<url>{LOC}<lastmod>{DAY}§</lastMod></url>",
        f"<url>{LOC}<lastMod>{DAY}§</lastmod></url>",
        f"<url>{LOC}§</URL>",
        f"<url>{LOC}§</ulr>",
        f"<url>{LOC}§</sitemap>",
        f"<url><loc>{A}§</loc</url>",
        f"<url><loc>{A}§</ loc></url>",
        f"<url><loc>{A}§<\\loc></url>",
        f"<url><loc>{A}§</loc/></url>",
        f"<url>{LOC}§</url",
        link(f'rel="alternate" hreflang="en" href="{A}"', "/§ >"),
        f"§url>{LOC}</url>",
        f"<url>{LOC}§/url>",
        f"<ulr>{LOC}§</url>",
        f"<url>{LOC}§<lastmod{DAY}</lastmod></url>",
        f"<url>{LOC}§<image:image><image:loc>{A}.jpg</image:loc>{LASTMOD}</url>",
        f"<url>{LOC}<image:image><image:loc>{A}.jpg</image:loc>§</image:imag>{LASTMOD}</url>",
        f"<url>{LOC}<image:image>{A}.jpg§</image:loc></image:image></url>",
        f"§<url{LOC}</url>",
        f"<url>§< loc>{A}</loc></url>",
        f"<url>§<loc{A}</loc></url>",
        f"<url>§loc>{A}</loc></url>",
        f"<url><loc>{A}§/loc></url>",
        f'<url>{LOC}§<xhtml:link rel="alternate" hreflang="en" href="{A}"></url>',
        f'<url>{LOC}§<xhtml:link rel="alternate" hreflang="en" href="{A}"</url>',
        f'<url>{LOC}§<xhtml:link rel="alternate" hreflang="en" href="{A}"/</url>',
        f'<url>{LOC}§<xhtml:link rel="alternate" hreflang="en" href="{A}">{LASTMOD}</url>',
        f"<url>{LOC}§<image:image><image:loc>{A}.jpg</image:loc></url>",
        f"<url>{LOC}<image:loc>{A}.jpg</image:loc>§</image:image></url>",
        f"<url>{LOC}<image:image><image:loc>{A}.jpg§</loc></image:image></url>",
        video("Green§<br>tea"),
        video("Green §<b>tea"),
    ],
    "xml-syntax": [
        f"<url><loc>{A}§]]></loc></url>",
        f"<url>{LOC}§<!-- a -- b --></url>",
        f"§<!-- <url><!-- old -->{LOC}</url> -->",
        f"<url><loc>§<![CDATA[{A}</loc></url>",
        f"<url><loc>§<![CDATA[{A}]></loc></url>",
        f"<url>{LOC}§<!-- old </url>",
    ],
    "xml-declaration": [f"§{DECLARATION}<url>{LOC}</url>"],
    "xml-stray-text": [
        f"<url>{LOC}</url>§,",
        f"<url>§\xa0\xa0{LOC}</url>",
        f"<url>{LOC}§></url>",
        f"<url>{LOC}</url>§Notice: a & b < c",
    ],
}
PROLOGS = {
    "xml-leading-text": [
        f"§\n\n{DECLARATION}",
        f"§ {DECLARATION}",
        f"\ufeff§\ufeff{DECLARATION}"[1:].replace("\ufeff", "ï»¿"),
        f"§<!-- by hand -->\n{DECLARATION}",
        f"§<br />\n<b>Warning</b>:  x in <b>/a.php</b> on line <b>3</b><br />\n{DECLARATION}",
        f"§Deprecated: a -> b & c\n\n{DECLARATION}",
        f"§---\nlayout: null\n---\n{DECLARATION}",
        f"{DECLARATION}§\\n",
        "§This XML file does not appear to have any style information associated with it.",
    ],
    "xml-declaration": [
        f"{DECLARATION}\n§{DECLARATION}",
        '§&lt;?xml version="1.0" encoding="UTF-8"?&gt;',
        '§<?xml version="1.0" encoding="UTF-8">',
        '§<?xml encoding="UTF-8"?>',
        '§<? xml version="1.0"?>',
        '§<?XML version="1.0"?>',
        '§<?xml version="1.0"encoding="UTF-8"?>',
        '§<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>',
        '§?xml version="1.0" encoding="UTF-8"?>',
        '§<?xml version="1.0" encoding="UTF-8"?',
    ],
    "xml-quotes": ["<?xml version=§”1.0″ encoding=”UTF-8″?>"],
    "encoding-label": [DECLARATION.replace("UTF-8", f"§{name}") for name in ("utf-16", "utf8")],
    "xml-syntax": [f"{DECLARATION}\n§{aside}" for aside in ("<!-- a -- b -->", "<?\u0301a ?>")],
}


@each(ENTRIES)
def test_a_fault_in_an_entry(rule, text):
    assert_faults_anywhere(text, *[rule] * text.count(MARK))


@each(ENTRIES)
def test_the_same_fault_in_neighbouring_entries(rule, text):
    entries = [text.replace(A, f"{A}{number}") for number in range(3)]
    assert_faults(document(*entries, WITNESS), *[rule] * 3 * text.count(MARK), WITNESS_RULE)


def test_every_fault_in_one_file():
    cases = [(rule, text) for rule in ENTRIES for text in ENTRIES[rule]]
    entries = [
        text.replace(A, f"{A}{number}") + GOOD.replace("good", f"good{number}")
        for number, (_, text) in enumerate(cases)
    ]
    rules = [rule for rule, text in cases for _ in range(text.count(MARK))]
    assert_faults(document(*entries), *rules)


@each(PROLOGS)
def test_a_fault_before_the_root(rule, text):
    assert_faults(f"{text}\n{BODY}", rule, WITNESS_RULE)


@pytest.mark.parametrize(
    "tail",
    [
        "§Served in 0.2 s",
        "§</urlset>",
        "§<script>a < b && c</script>",
        "§rl>\n</urlset>",
        "§\0\0\0",
        "§\x1a",
        "<!-- cached -->§1",
        "§<!-- cached",
        "§" + document(GOOD),
    ],
)
def test_a_fault_after_the_root(tail):
    rule = "xml-trailing-text" if tail.isprintable() or "\n" in tail else "xml-character"
    assert_faults(document(WITNESS) + tail, WITNESS_RULE, rule)


def test_entries_after_the_root_are_linted():
    text = document(GOOD, "§</urlset>", WITNESS)
    assert_faults(text, "xml-trailing-text", WITNESS_RULE)
    assert_faults(text.removesuffix("</urlset>\n"), "xml-trailing-text", WITNESS_RULE)


@pytest.mark.parametrize(
    "end", ["§</sitemapindex>", "§</urlSet>", "§<urlset>", "§/urlset>", "§</ urlset>"]
)
def test_a_wrong_end_of_the_root(end):
    assert_faults(document(WITNESS).replace("</urlset>", end), WITNESS_RULE, "xml-tag")


def test_a_root_tag_without_its_end():
    assert_faults(document(WITNESS, root="§" + ROOT_TAG[:-1]), "xml-tag", WITNESS_RULE)


def test_a_file_cut_at_any_byte_has_one_fault():
    entries = (
        "<!-- teas -->",
        video("<![CDATA[Thé]]> &amp; café"),
        link(f'rel="alternate" hreflang="en" href="{A}"').replace(A, f"{A}2"),
    )
    data = encoded(document(GOOD, *entries)).rstrip()
    for length in range(2, len(data)):
        rules = [f.rule for f in findings(data[:length]) if f.severity != "note"]
        assert rules == ["xml-truncated"], data[:length][-40:]


SCRAPS = [
    *"<>/&\"'= :\0\n",
    "",
    "<!--",
    "-->",
    "<?",
    "]]>",
    "<![CDATA[",
    "<url>",
    "</url>",
    "</loc>",
]


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 3), st.sampled_from(SCRAPS))))
def test_what_lxml_rejects_is_an_error(changes):
    text = document(GOOD, video("Thé"), link(f'rel="alternate" media="print" href="{A}"'))
    for start, length, scrap in changes:
        text = text[:start] + scrap + text[start + length :]
    parser = etree.XMLParser(recover=True)
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(text.encode(), parser)
    has_error = any(f.severity == "error" for f in findings(text))
    assert has_error or not parser.error_log.filter_from_fatals()


def test_entries_before_a_cut_are_linted():
    assert_faults(f"{ROOT_TAG}{WITNESS}<url><loc>htt§p", WITNESS_RULE, "xml-truncated")


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        (video("a & b < c&nbsp;&#X41;"), video("a &amp; b &lt; c&#160;&#x41;")),
        (video("<![CDATA[a & b]]> & c"), video("<![CDATA[a & b]]> &amp; c")),
        (
            link(f"rel=“alternate” media=print\xa0href='{A}?x&y'"),
            link(f"""rel="alternate" media="print" href='{A}?x&amp;y'"""),
        ),
        (
            link(f'rel="alternate hreflang="en"", href="{A}"'),
            link(f'rel="alternate" hreflang="en" href="{A}"'),
        ),
        (DECLARATION + video("Tea"), video("Tea")),
    ],
)
def test_safe_fixes_in_an_entry(broken, mended):
    assert fixed(document(broken)) == document(mended)


@pytest.mark.parametrize(
    "prolog",
    [*PROLOGS["xml-leading-text"][:3], *PROLOGS["xml-declaration"], *PROLOGS["xml-quotes"]]
    + PROLOGS["encoding-label"],
)
def test_safe_fixes_of_the_declaration(prolog):
    assert fixed(document(GOOD).replace(DECLARATION, prolog)) == document(GOOD)


@pytest.mark.parametrize(
    "text",
    [text for text in ENTRIES["xml-tag"] if "/§ >" not in text] + ENTRIES["encoding-not-utf8"],
)
def test_a_guess_is_never_written(text):
    text = document(text, GOOD).replace(MARK, "")
    assert fixed(text, "--unsafe-fixes") == text


def test_the_halves_of_an_emoji_are_not_deleted():
    text = document(video("&#xD83D;&#xDE00;&#55357;&#56832;"))
    assert fixed(text, "--unsafe-fixes") == text


def test_dropping_text_is_an_unsafe_fix():
    text = "Notice: x\n" + document(video("a\x0bb") + ",") + "0.2 s"
    assert fixed(text) == text
    assert fixed(text, "--unsafe-fixes") == document(video("ab"))
