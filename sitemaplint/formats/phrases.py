"""What several formats say alike of a finding, a problem or a URL."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar
from unicodedata import is_normalized

from sitemaplint.model.findings import Finding
from sitemaplint.model.report import Change, Problem, Report
from sitemaplint.settings.registry import rule_named
from sitemaplint.urls.origin import origin_of, split_url
from sitemaplint.wording import shortened

T = TypeVar("T")
NAMED = 3
CHANGES = {change: change.value for change in Change} | {Change.BROKEN: "newly broken"}
_PROBLEMS_OF_A_RULE = 20


def place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}:{finding.column}"


def label(finding: Finding) -> str:
    return f"{finding.severity}[{finding.rule}]"


def described(finding: Finding) -> str:
    """One line, for formats that show no excerpt."""
    text = finding.message
    if finding.value:
        text += f": {shortened(finding.value, 200)}"
    if finding.suggestion:
        text += f" (use: {shortened(finding.suggestion, 200)})"
    return f"{text} ({finding.help})" if finding.help else text


def some_of(names: Sequence[str], total: int) -> str:
    """The names, and how many of `total` they leave."""
    more = total - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")


def decoded(text: str) -> str:
    """With non-Latin letters in place of their percent-escapes. Invisible ones stay escaped.

    So does a text with a loose accent, which would look the same as the composed letter.
    """

    def letters(escapes: re.Match[str]) -> str:
        word = bytes.fromhex(escapes[0].replace("%", "")).decode(errors="surrogateescape")
        return word if word.isprintable() else escapes[0]

    readable = re.sub("(?i)(?:%[89a-f][0-9a-f])+", letters, text) if "%" in text else text
    return readable if is_normalized("NFC", readable) else text


def short_url(url: str, known_origins: Container[str]) -> str:
    """Only the path, where the rest goes without saying."""
    origin, tail = split_url(url)
    is_known = origin.key and origin.key in known_origins and not tail.startswith("//")
    return shortened(decoded((tail or "/") if is_known else url), 200)


def known_origins(problem: Problem, report: Report) -> set[str]:
    """Those that a reader can tell from the site, the cause or the first finding's excerpt."""
    urls = [site.address for site in report.sites if site.name == problem.site]
    if problem.cause:
        urls.append(problem.cause.origin)
    elif not rule_named(problem.first.rule).is_site_rule:
        urls.append(problem.first.url)
    return {origin_of(url).key for url in urls if url}


def urls_of(problem: Problem) -> list[str]:
    return list(dict.fromkeys(finding.url for finding in problem.findings if finding.url))


def paths_of(problem: Problem) -> list[str]:
    return list(dict.fromkeys(finding.path for finding in problem.findings))


def times(problem: Problem) -> str:
    """How often it stands, as a remark in brackets. Nothing for a single finding."""
    number, files = len(problem.findings), len(paths_of(problem))
    parts = [f"{number:,} times"] * (number > files) + [f"in {files:,} files"] * (files > 1)
    return f" ({' '.join(parts)})" if parts else ""


def by_turns(items: Iterable[T], kind: Callable[[T], object]) -> list[T]:
    """The first of each kind, then the second of each, and so on."""
    turns: defaultdict[object, Iterator[int]] = defaultdict(count)
    return sorted(items, key=lambda item: next(turns[kind(item)]))


def without_floods(problems: list[Problem]) -> tuple[list[Problem], Counter[str]]:
    """The first few of each rule, whose messages may all differ; and the findings left out."""
    shown, turns, left_out = [], Counter[object](), Counter[str]()
    for problem in problems:
        kind = problem.site, problem.first.rule, problem.severity
        turns[kind] += 1
        if turns[kind] <= _PROBLEMS_OF_A_RULE:
            shown.append(problem)
        else:
            left_out[problem.first.rule] += len(problem.findings)
    return shown, left_out
