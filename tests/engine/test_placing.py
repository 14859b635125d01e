import pytest
from support import NOW, entry, urlset

from sitemaplint.engine.lint import lint_file, place_hits
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Hit
from sitemaplint.read.sitemap import STYLESHEET
from sitemaplint.read.source import Source
from sitemaplint.settings.options import resolve
from sitemaplint.settings.registry import all_rules

STYLED = urlset(entry("/a"), entry("/b")).replace(
    "?>\n",
    "?><!-- <?xml-stylesheet href='old.xsl'?> -->\n"
    '<?xml-stylesheet type="text/xsl" href="/s.xsl?a=1&amp;b=2"?>\n',
)
SOURCE = Source("sitemap.xml", data=STYLED.encode())


def test_the_stylesheet_is_a_column_that_no_url_rule_reads():
    def stylesheets(sitemap):
        return list(sitemap.stylesheet)

    linted = lint_file(SOURCE, resolve({"now": NOW}), [stylesheets])
    assert linted.file.fact(stylesheets) == ["/s.xsl?a=1&b=2"]
    assert linted.findings == []


def test_hits_come_back_in_file_order_with_their_indexes():
    rule = all_rules()["loc-fragment"]
    hits = [(rule, Hit("loc", 1, "second")), (rule, Hit(STYLESHEET, 0, "style"))]
    placed = place_hits(lint_file(SOURCE, resolve({"now": NOW})).file, hits)
    assert [(index, f.line, f.column, f.url) for index, f in placed] == [
        (1, 2, 40, None),
        (0, 5, 11, "https://acme.net/b"),
    ]


def test_hits_are_not_placed_in_a_file_that_has_changed():
    file = lint_file(SOURCE, resolve({"now": NOW})).file
    file.source = SOURCE._replace(data=urlset(entry("/a")).encode())
    with pytest.raises(SitemaplintError, match="changed while it was being checked"):
        place_hits(file, [])
