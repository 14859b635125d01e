"""Rules that are switched off for some files or URLs."""

import os
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from sitemaplint.model.findings import Finding
from sitemaplint.paths import relative_name
from sitemaplint.settings.registry import all_rules, expand, first_rules
from sitemaplint.urls.origin import tail_of
from sitemaplint.urls.wildcards import Wildcards

Patterns = Mapping[str, Sequence[str]]


class Ignores:
    def __init__(self, root: str, by_file: Patterns, by_url: Patterns) -> None:
        self._root = os.path.abspath(root)
        self._by_file = {pattern: _rules(rules) for pattern, rules in by_file.items()}
        of_file = {name for name, rule in first_rules().items() if rule.breaks_file}
        self._by_url = [_rules(rules) - of_file for rules in by_url.values()]
        self._url_rules = {rule for rules in self._by_url for rule in rules}
        self._wildcards = Wildcards(list(by_url))

    def test_for(self, path: str) -> Callable[[Finding], bool]:
        """Says whether a finding in this file is ignored."""
        name = relative_name(path, self._root)
        everywhere = {
            rule
            for pattern, rules in self._by_file.items()
            if _matches_file(pattern, name)
            for rule in rules
        }
        suspects, matches = self._wildcards.suspects, self._wildcards.matches

        def is_ignored(finding: Finding) -> bool:
            rule, url = finding.rule, finding.url
            if rule in everywhere or not url or rule not in self._url_rules:
                return rule in everywhere
            # The path of a URL that has none is "/", so the search must see one.
            for number in suspects(url + "/"):
                is_for_rule = rule in self._by_url[number]
                if is_for_rule and (matches(number, tail_of(url) or "/") or matches(number, url)):
                    return True
            return False

        return is_ignored


def _matches_file(pattern: str, name: str) -> bool:
    if "/" not in pattern:
        return fnmatchcase(name.rpartition("/")[2], pattern)
    pattern = pattern.removeprefix("./").removeprefix("/")
    if pattern.endswith("/") or not pattern:
        pattern += "*"
    return fnmatchcase(name, pattern) or fnmatchcase(name, pattern.replace("**/", ""))


def _rules(selectors: Sequence[str]) -> frozenset[str]:
    names = [selectors] if isinstance(selectors, str) else selectors
    return frozenset(all_rules()) if "*" in names else expand(names)
