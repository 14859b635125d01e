"""Templates, source code, documents, tables and other XML get one message and are never written."""

import json
from pathlib import Path

import pytest
from support import CORE, DECLARATION, SITE, entry, faults, invoke, urlset

# Each holds this, which `--fix` would repair in a sitemap.
FIXABLE = entry("/?a&b")
WHOLE = urlset(FIXABLE)
BARE = f"<urlset>{FIXABLE}</urlset>"


def looped(start, value, end):
    return urlset(FIXABLE, start, entry(value), end)


IMPOSTORS = {
    "a template": [
        '{{ printf "<?xml version=\\"1.0\\" encoding=\\"utf-8\\"?>" | safeHTML }}\n' + BARE,
        looped("{{- range .Pages }}", "{{ .Permalink }}", "{{ end }}"),
        looped("<% pages.each do |page| %>", "<%= page.url %>", "<% end %>"),
        looped("<%_ pages.forEach(page => { _%>", "<%- page.url %>", "<% }) %>"),
        urlset(FIXABLE, entry("<%= root_url %>")),
        '<%@ page contentType="text/xml" %>' + WHOLE,
        looped("{% for page in pages %}", "{{ page.url }}", "{% endfor %}"),
        "---\n# no layout\n---\n" + urlset(FIXABLE, entry("{{ site.url }}")),
        looped("{{#each pages}}", "{{url}}", "{{/each}}"),
        looped("{pages.map((page) => (", "{page.url}", "))}"),
        looped("@foreach ($pages as $page)", "{{ $page }}", "@endforeach"),
        looped("{foreach $pages as $page}", "{$page}", "{/foreach}"),
        looped("<#list pages as page>", "${page}", "</#list>"),
        looped("#foreach($page in $pages)", "$page", "#end"),
        looped("[% FOREACH page IN pages %]", "[% page %]", "[% END %]"),
        urlset(FIXABLE, '<url th:each="page : ${pages}"><loc th:text="${page}"/></url>'),
        *(f"<urlset>{hole}</urlset>" for hole in ("{{ urls }}", "{urls}", "${urls}", "%s")),
        f"<urlset {{% if images %}}{CORE}{{% endif %}}>{FIXABLE}</urlset>",
        f"{{% for page in pages %}}\n{SITE}/a b\n{{% endfor %}}",
    ],
    "a PHP template": [
        "<?php header('Content-Type: text/xml'); ?>\n" + WHOLE,
        f"<?php\n$xml = '{BARE}';\necho $xml;",
        "<?php\nprint_sitemap();",
        looped("<?php foreach ($pages as $page): ?>", "<?= $page ?>", "<?php endforeach ?>"),
        looped("<? foreach ($pages as $page) { ?>", "<? echo $page ?>", "<? } ?>"),
        urlset(entry("/a b/<?php echo $slug ?>")),
    ],
    "code or prose that quotes XML": [
        f'import sys\n\nprint("""{WHOLE}""")\n',
        f"import os\nout = ['{DECLARATION}', '<urlset>']\nout.append('</urlset>')\n",
        f"export function GET() {{\n  return new Response(`{WHOLE}`);\n}}\n",
        f"#!/bin/sh\ncat <<EOF\n{WHOLE}EOF\n",
        f"xml = '{BARE}'",
        "# Sitemaps\n\nThe root is `<urlset>`, and R&D owns it.\n",
        "The root is `<urlset>`.\n",
        f"# Example\n\n```xml\n{WHOLE}```\n",
        f"Example\n=======\n\n    {BARE}\n",
        "Start the file with <urlset> and go on from there.",
        f"local xml = [[{WHOLE}]]\nio.stdout:put(xml)\n",
        f"Dear Ann,\nhere it is:\n{WHOLE}Yours, Bob\n",
    ],
    "neither XML nor a list of URLs": [
        f'import os\nHOSTS = """\n{SITE}/a#b\n"""\nfor host in HOSTS:\n    print(host, end="")\n',
        f"# Links\n\nThe site is here:\n\n{SITE}/a#top\n\nMail us & ask.\nWe reply soon.\n",
    ],
    "a CSV table": [
        f"URL,date\n{SITE}/a b,2025-01-01\n",
        "\ufeffurl,sitemap,lastmod\r\n",
        f'"Address";"Status Code"\n"{SITE}/a";"200"\n',
        f"{SITE}/a,2025-01-01\n{SITE}/b,2025-01-02T10:00:00+01:00,daily\n",
        f"{SITE}/a\tAbout us\n{SITE}/b\tShop\n",
        f"1,{SITE}/a\n2,{SITE}/b\n",
    ],
    "root element is": [
        "<settings>\n<feed>R&D</feed>\n<name>x</name>\n</settings>\n",
        f"{DECLARATION}\n<!-- ours -->\n<config><rss>a</rss></config>",
        f'<xsl:stylesheet xmlns:xsl="urn:x"><xsl:template>{BARE}</xsl:template></xsl:stylesheet>',
        '<feed name="R&D"><source>a</source></feed>',
    ],
}


def fix(name, text):
    """The messages that are left, and the file."""
    Path(name).write_bytes(text.encode())
    report = json.loads(invoke(name, "--fix", "--unsafe-fixes", "--format", "json").stdout)
    return [f["message"] for f in report["findings"]], Path(name).read_bytes().decode()


@pytest.mark.parametrize("name", ["sitemap.xml", "sitemap.txt"])
@pytest.mark.parametrize(
    ("what", "text"), [(what, text) for what, texts in IMPOSTORS.items() for text in texts]
)
def test_by_its_content(name, what, text):
    (message,), after = fix(name, text)
    assert what in message
    assert after == text


@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("sitemap.xml.erb", "a template"),
        ("sitemap.xml.ts", "source code"),
        ("SITEMAP.MD", "a document"),
        ("urls.csv", "a CSV table"),
        ("urls.tsv.gz", "a CSV table"),
    ],
)
@pytest.mark.parametrize("text", [WHOLE, f"{SITE}/a#top\n"])
def test_by_its_name(name, what, text):
    assert fix(name, text) == ([f"file is {what}, not a sitemap"], text)


def test_a_template_with_no_loop_is_linted_but_not_written():
    text = f"<urlset>{entry('{{ site.url }}/a')}{FIXABLE}</urlset>"
    messages, after = fix("sitemap.xml", text)
    assert (len(messages), after) == (3, text)


def test_one_placeholder_in_a_large_sitemap_stops_no_repair():
    text = urlset(FIXABLE, entry("/${slug}"), *(entry(f"/{n}") for n in range(100)))
    assert "a&amp;b" in fix("sitemap.xml", text)[1]


@pytest.mark.parametrize("name", ["sitemap.xml", "sitemap.php"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Warning: Undefined variable $x in /a.php on line 3\n", ""),
        ("<br />\n<b>Notice</b>:  print() of 'x' in <b>/a.php</b><br />\n", "<script>{{</script>"),
        ("PHP Fatal error: x\nStack trace:\n#0 {main}\n  thrown in /a.php\n", "0.2 s"),
        ('array(1) {\n  ["a"]=>\n  string(1) "b"\n}\n', "<!-- cached -->"),
        ('{"debug": true}', ""),
        ("HTTP/1.1 200 OK\r\nContent-Type: text/xml\r\n\r\n", ""),
        ("debug output", "Served in 0.2 s"),
        ("```xml\n", "```"),
    ],
)
def test_a_sitemap_among_litter_is_repaired(name, before, after):
    messages, text = fix(name, before + WHOLE + after)
    assert messages == []
    assert text.startswith(WHOLE.replace("&", "&amp;"))


@pytest.mark.parametrize(
    "prose",
    ["{{ range }} and {% for %}", "<![CDATA[<?php echo 1 ?> <% x %>]]>", "<!-- <?php -->$5 {a}"],
)
def test_prose_about_templates_is_no_template(prose):
    image = f"<image:loc>{SITE}/a.jpg</image:loc><image:title>{prose}</image:title>"
    text = urlset(FIXABLE, entry("/b", f"<image:image>{image}</image:image>"))
    assert faults(text) == [("xml-ampersand", 3)]


def test_commas_and_comments_make_no_table_or_document():
    assert faults(f"{SITE}/news,1234\n{SITE}/map/@1.5,2.5\n") == []
    rules = {rule for rule, _ in faults(f"# our pages\n# by hand\n# in 2025\n{SITE}/a\n")}
    assert "file-not-sitemap" not in rules
