"""The line of each value in JSON and TOML."""

import json
from pathlib import Path

import pytest

from sitemaplint.site.config_files import read_settings
from sitemaplint.site.project import packages_in


def parse(name, text):
    Path(name).write_bytes(text.encode())
    return read_settings(name)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_in_toml(newline):
    text = """# [[rules]]
domain = "a"
main = "b"
inline = [
  {a = 1},
]
[[other.rules]]
[[rules]]
a.b = "#"
[rules.more]
c = 1
[[ rules ]]
[rules.more]
'c' = 2
"""
    top = parse("a.toml", text.replace("\n", newline))
    first, second = top["rules"].entries()
    values = [top["main"], top["inline"].entries()[0]["a"], top["other"]["rules"].entries()[0]]
    values += [first, first["a"]["b"], first["more"]["c"], second, second["more"]["c"]]
    assert [value.place.line for value in values] == [3, 5, 7, 9, 9, 11, 13, 14]
    assert second["absent"].place.line == 13


def test_lines_in_json_with_comments():
    text = """{"url": "https://a//b\\"/*,]{", // {
/* two
lines */ "list":
[ {"a": 1, "b": "a"},
  {"b": {},
   "a": 2,}, {
   "a": 3},
],}"""
    top = parse("a.jsonc", text)
    assert top["url"].text == 'https://a//b"/*,]{'
    assert [value.place.line for value in (top["list"], *top["list"].entries())] == [3, 4, 5, 7]


def test_half_a_surrogate_pair_does_not_reach_a_report():
    assert parse("a.json", '{"a": "b\\udcff"}')["a"].text == "b?"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('{"dependencies": {"a": "1"}, "devDependencies": {"b": "2"}, "c": {"d": "3"}}', "a b"),
        ('{"dependencies": ["a"]}', ""),
        ("[", ""),
    ],
)
def test_packages(text, names):
    Path("package.json").write_text(text)
    assert list(packages_in(".")) == names.split()


def test_a_list_within_a_list_of_the_same_name_keeps_its_own_lines(tmp_path):
    blocks = [{"source": f"/{name}", "headers": [{"key": name, "value": "1"}]} for name in "abc"]
    lines = json.dumps({"headers": blocks}, indent=2).split("\n")
    (tmp_path / "vercel.json").write_text("\n".join(lines))
    entries = read_settings(str(tmp_path / "vercel.json"))["headers"].entries()
    places = [entry["headers"].entries()[0].place for entry in entries]
    assert [lines[it.line - 1].strip() for it in places] == [f'"key": "{it}",' for it in "abc"]
