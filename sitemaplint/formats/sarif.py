"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any
from urllib.parse import quote

from xxhash import xxh3_128_hexdigest

from sitemaplint.formats.escape import json_text, printable, repository_path
from sitemaplint.formats.manual import Manual
from sitemaplint.formats.phrases import by_turns, described
from sitemaplint.model.findings import Finding, Severity
from sitemaplint.model.report import Report
from sitemaplint.model.rule import Rule
from sitemaplint.model.version import VERSION
from sitemaplint.settings.registry import rule_named

# GitHub shows 5,000 results of a run, and rejects a file with more than 25,000.
MAX_RESULTS = 5_000
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def _within_limit(findings: list[Finding]) -> list[Finding]:
    """Every rule keeps its first finding; the rest of the room goes to the worst, by turns."""
    kind = attrgetter("rule", "severity")
    in_turns, kinds = by_turns(findings, kind), len(set(map(kind, findings)))
    rest = sorted(in_turns[kinds:], key=attrgetter("severity.rank"))
    return (in_turns[:kinds] + rest)[:MAX_RESULTS]


def render_sarif(report: Report) -> str:
    findings = report.findings
    if len(findings) > MAX_RESULTS:
        findings = _within_limit(findings)
    names = sorted({finding.rule for finding in findings})
    notices = [("error", failure) for failure in report.shortfalls]
    if left_out := sum(map(report.count, Severity)) - len(findings):
        notices.append(("warning", f"{left_out:,} more findings are left out; JSON lists them"))
    run = {
        "tool": {
            "driver": {
                "name": "sitemaplint",
                "version": VERSION,
                "rules": [_rule(rule_named(name)) for name in names],
            }
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": report.exit_code < 2,
                "toolExecutionNotifications": [
                    {"level": level, "message": _message(text)} for level, text in notices
                ],
            }
        ],
        "results": [
            _result(finding, names.index(finding.rule), path, fingerprint)
            for finding, path, fingerprint in with_fingerprints(findings)
        ],
    }
    return json_text(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}))


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str, str]]:
    """Each with its path in the repository, and an identity that survives a reordered sitemap."""
    path_of, seen = cache(repository_path), dict[str, int]()
    for finding in findings:
        path = path_of(finding.path)
        key = f"{finding.rule}\0{path}\0{finding.url}"
        number = seen[key] = seen.get(key, 0) + 1
        identity = f"{key}\0{number}".encode(errors="backslashreplace")
        yield finding, path, xxh3_128_hexdigest(identity)


def _message(text: str) -> dict[str, str]:
    # Braces are placeholders, and "[text](target)" is a link, even in plain text.
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _rule(rule: Rule) -> dict[str, Any]:
    manual = Manual(rule)
    return {
        "id": rule.name,
        "name": rule.name,
        "shortDescription": {"text": manual.summary[:1024]},
        "fullDescription": {"text": " ".join(manual.paragraphs)[:1024]},
        "help": {"text": manual.as_text(), "markdown": manual.as_markdown()},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, rule_index: int, path: str, fingerprint: str) -> dict[str, Any]:
    line, uri = finding.line, quote(path, errors="surrogateescape")
    region = {
        "startLine": line,
        "startColumn": finding.column,
        "endLine": line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(described(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        # GitHub's own hash is that of the line, which on a one-line sitemap is the same for all.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    }
