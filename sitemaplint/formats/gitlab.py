"""A GitLab Code Quality report."""

import json
import os
from typing import Any

from xxhash import xxh3_128_hexdigest

from sitemaplint.formats.escape import json_text, printable
from sitemaplint.formats.phrases import described
from sitemaplint.formats.sarif import with_fingerprints
from sitemaplint.model.findings import Severity
from sitemaplint.model.report import Report

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render_gitlab(report: Report) -> str:
    issues = list(map(_failure, report.shortfalls))
    issues += [
        _issue(described(f), f.rule, fingerprint, _SEVERITIES[f.severity], path, f.line)
        for f, path, fingerprint in with_fingerprints(report.findings)
    ]
    return json_text(json.dumps(issues, check_circular=False))


def _failure(text: str) -> dict[str, Any]:
    """Without it, a run that checked nothing would show as having resolved every issue."""
    fingerprint = xxh3_128_hexdigest(printable(text).encode())
    pipeline = os.environ.get("CI_CONFIG_PATH") or ".gitlab-ci.yml"
    return _issue(text, "sitemaplint", fingerprint, "blocker", pipeline, 1)


def _issue(
    text: str, check: str, fingerprint: str, severity: str, path: str, line: int
) -> dict[str, Any]:
    return {
        "description": printable(text),
        "check_name": check,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": path, "lines": {"begin": line}},
    }
