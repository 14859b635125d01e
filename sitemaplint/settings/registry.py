"""Finds the rules: our own, and those that installed packages announce."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Severity
from sitemaplint.model.rule import Rule
from sitemaplint.read import faults
from sitemaplint.wording import unknown

ENTRY_POINT_GROUP = "sitemaplint.rules"


@cache
def all_rules() -> dict[str, Rule]:
    """By name, in the order in which they run."""
    return _by_name([*_file_rules(), *_rules_under("sitemaplint.rules.site"), *_plug_in_rules()])


@cache
def first_rules() -> dict[str, Rule]:
    """At least those that run on each file. Site rules take long to load, so they may be absent."""
    return all_rules() if _may_have_plug_ins() else _by_name(_file_rules())


def rule_named(name: str) -> Rule:
    """A baseline or a pickled report may name a rule that is no longer installed."""
    return first_rules().get(name) or all_rules().get(name) or Rule(name, Severity.NOTE)


def _file_rules() -> list[Rule]:
    return _rules_in(faults) + _rules_under("sitemaplint.rules")


def _rules_under(package: str) -> list[Rule]:
    files = os.listdir(import_module(package).__path__[0])
    names = [f"{package}.{it[:-3]}" for it in files if it[0].isalpha() and it.endswith(".py")]
    return [rule for name in names for rule in _rules_in(import_module(name))]


def _by_name(found: list[Rule]) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for rule in found:
        if rules.setdefault(rule.name, rule) is not rule:
            raise SitemaplintError(f'{rule.module} defines "{rule.name}", which is already a rule')
    in_order = sorted(rules.values(), key=_turn)
    return {rule.name: rule for rule in in_order}


def _turn(rule: Rule) -> tuple[bool, bool, str]:
    """What was not checked is known only once the other rules have looked their URLs up."""
    return rule.is_fallback, rule.reports_unchecked, rule.name


def _rules_in(found: object) -> list[Rule]:
    candidates = vars(found).values() if isinstance(found, ModuleType) else [found]
    return [candidate for candidate in candidates if isinstance(candidate, Rule)]


def _plug_in_rules() -> Iterator[Rule]:
    if not _may_have_plug_ins():
        return
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        plug_in = f'plug-in "{entry_point.name}" ({entry_point.value})'
        try:
            rules = _rules_in(entry_point.load())
        except (Exception, SystemExit) as error:
            raise SitemaplintError(f"{plug_in} failed to load: {error!r}") from error
        if not rules:
            raise SitemaplintError(f"{plug_in} holds no rule")
        yield from rules


def _may_have_plug_ins() -> bool:
    """A look at the metadata files, since importing `importlib.metadata` costs half a small run."""
    for folder in (entry or os.curdir for entry in sys.path):
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        for name in names:
            if name.endswith((".dist-info", ".egg-info")):
                with suppress(OSError), open(f"{folder}/{name}/entry_points.txt", "rb") as file:
                    if ENTRY_POINT_GROUP.encode() in file.read():
                        return True
    return False


def comma_separated(texts: Iterable[str]) -> list[str]:
    return [part.strip() for text in texts for part in text.split(",")]


def selectors() -> set[str]:
    """The names of the rules, and the first word of each."""
    return {*all_rules(), *(name.partition("-")[0] for name in all_rules())}


def expand(given: Iterable[str]) -> frozenset[str]:
    """The rules that the names and prefixes stand for. A prefix ends where a word does."""
    chosen: set[str] = set()
    for selector in filter(None, comma_separated(given)):
        prefix = selector.rstrip("-*") + "-"
        matched = {name for name in all_rules() if f"{name}-".startswith(prefix)}
        if not matched:
            raise unknown("rule", selector, selectors())
        chosen |= matched
    return frozenset(chosen)
