import pytest
from support import NOW, entry, urlset

from sitemaplint.engine.lint import lint_file
from sitemaplint.engine.site_rules import findings_at
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Hit
from sitemaplint.model.profile import Profile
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
        return list(sitemap.column(STYLESHEET))

    linted = lint_file(SOURCE, resolve({"now": NOW}), [stylesheets])
    assert linted.file.fact(stylesheets) == ["/s.xsl?a=1&b=2"]
    assert linted.findings == []


def test_hits_come_back_in_file_order():
    rule, file = all_rules()["loc-fragment"], lint_file(SOURCE, resolve({"now": NOW})).file
    hits = [(rule, file.hit(Hit("loc", 1, "second"))), (rule, file.hit(Hit(STYLESHEET, 0, "css")))]
    assert [(f.message, f.line, f.column, f.url) for f in findings_at(file, hits, Profile())] == [
        ("css", 2, 40, None),
        ("second", 5, 11, "https://acme.net/b"),
    ]


def test_hits_are_not_placed_in_a_file_that_has_changed():
    file = lint_file(SOURCE, resolve({"now": NOW})).file
    file.source = SOURCE._replace(data=urlset(entry("/a")).encode())
    with pytest.raises(SitemaplintError, match="changed while it was being checked"):
        list(findings_at(file, [], Profile()))
