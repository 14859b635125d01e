"""Runs each `fixtures/rules/RULE/x.xml` with that rule alone, and compares `x.out`.

The case may also be `x.txt` or `x.xml.gz`, and its folder may hold a `sitemaplint.toml`. Where
`--fix --unsafe-fixes` changes the file, `x.fixed.xml` holds the result.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, invoke

from sitemaplint.formats.manual import Manual
from sitemaplint.settings.registry import all_rules

CASES = sorted(
    path
    for path in ROOT.glob("fixtures/rules/*/*")
    if path.suffix in (".xml", ".txt", ".gz") and ".fixed" not in path.suffixes
)
WITHOUT_EXAMPLE = [
    name
    for name, rule in all_rules().items()
    if not rule.is_site_rule and not rule.module.startswith("sitemaplint.rules.site.")
    if "Bad" not in dict(Manual(rule).examples)
]


def arguments_for(case):
    shutil.copytree(case.parent, ".", dirs_exist_ok=True)
    return case.name, "--select", case.parent.name


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_fixture(case, expect_file):
    arguments, stem = arguments_for(case), case.name.partition(".")[0]
    result = invoke(*arguments)
    expect_file(case.with_name(f"{stem}.out"), f"{result.stdout}[exit {result.exit_code}]\n")
    invoke(*arguments, "--fix", "--unsafe-fixes")
    copy, fixed = Path(case.name), case.with_name(f"{stem}.fixed.xml")
    if fixed.exists() or copy.read_bytes() != case.read_bytes():
        expect_file(fixed, copy.read_bytes().decode())
        assert invoke(*arguments, "--fail-on", "note").exit_code == 0


@pytest.mark.parametrize("name", WITHOUT_EXAMPLE)
def test_a_rule_with_no_example_has_a_fixture_that_breaks_it(name):
    cases = [case for case in CASES if case.parent.name == name]
    reports = [invoke(*arguments_for(case), "--format", "json").stdout for case in cases]
    assert name in {f["rule"] for report in reports for f in json.loads(report)["findings"]}
