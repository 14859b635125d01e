"""An output replaces only an empty file, or an earlier output of its own kind."""

import os
import re
from collections.abc import Mapping
from typing import Any

from sitemaplint.fix.atomic import is_stream
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.paths import both_ends, folders_up
from sitemaplint.read.table import OUR_COLUMNS
from sitemaplint.settings.registry import all_rules

_GLANCE = 2**16  # bytes read from each end of a file

_VERDICT = r"(?m)^(?:Passed|Failed|Incomplete|Interrupted)\b.*\b(?:URL|file|page|site|problem)s?\b"
_NOTICE = r"(?:Assumed|Skipped|Resumed|Dates|Since the previous run)\b.*:"
_FIRST_LINE = rf"{_NOTICE}|::error title=|.*: (?:error|warning|note)\["
# How each format starts. They rest on names that programs read, which outlast the wording.
_REPORTS = (
    r'\{\s*"version": *\d+,.*?"files": *\[\s*(?:\],\s*"findings"|\{\s*"path": [^{]*?"kind")',
    r'\{\s*"\$schema".{0,200}?"driver": *\{\s*"name": *"sitemaplint"',
    r'<\?xml[^>]*>\s*<testsuites name="sitemaplint"',
    r"## sitemaplint: ",
    r'\s*<!(?i:doctype) html>.*?(?:<meta name="generator" content="|<footer>)sitemaplint\b',
)
_CODE_QUALITY = r'\[\s*\{\s*"description": *"(?:[^"\\]|\\.)*+",\s*"check_name": *"([^"]+)"'
# It is not parsed, since one that a merge has damaged is just what needs writing again.
_BASELINE = (
    r'\s*\{(?=.*"version": *\d)(?:\s*"version": *\d+,|\s*[<=>|]{7}[^\n]*)*\s*"findings": *\{'
)


def check_outputs(reports: list[tuple[str, str]], values: Mapping[str, Any]) -> None:
    """Raises unless each report and the baseline may be written. `values` are the run's options."""
    for format, path in reports:
        check_report(format, path, values)
    if not (path := values.get("write_baseline", "")):
        return
    hint = "--write-baseline takes a JSON file to write"
    text = _content(path, values)
    if text and not re.match(_BASELINE, text, re.DOTALL):
        raise _refusal(path, f"is not a baseline; {hint}")
    if not text and path.lower().endswith((".xml", ".gz")):  # a target was taken for its value
        raise SitemaplintError(f"{hint}, not {path}")


def check_report(format: str, path: str, values: Mapping[str, Any]) -> None:
    """Raises unless `--report` may write there. Only a CSV may replace the CSV that a run reads."""
    if is_stream(path):
        return
    earlier_reports = () if format == "csv" else ("previous", "resume")
    for option in ("baseline", "write_baseline", *earlier_reports):
        if values.get(option) and os.path.realpath(values[option]) == os.path.realpath(path):
            raise _refusal(path, f"is the file of --{option.replace('_', '-')}")
    text = _content(path, values)
    is_empty_list = format == "gitlab" and text.strip() == "[]"  # its report of no findings
    if text and not (is_empty_list or _is_report(text)):
        raise _refusal(path, "is not a report of ours; delete it first, or name another file")


def _content(path: str, values: Mapping[str, Any]) -> str:
    """Both ends of the file that a write would replace, or "" if nothing would be lost."""
    if is_stream(path) or not os.path.exists(path):
        return ""
    try:
        data = both_ends(path, _GLANCE)
    except OSError as error:
        raise _refusal(path, f"cannot be read: {error.strerror}") from None
    if not data:
        targets = set(map(os.path.realpath, values.get("targets", ())))
        if targets.intersection(folders_up(os.path.realpath(path))):  # such as .nojekyll
            raise _refusal(path, "is part of what is being checked")
        return ""
    # Only ASCII is kept, since a spreadsheet may save with a byte order mark, or as UTF-16.
    return data.replace(b"\0", b"").decode("ascii", "ignore") or "?"


def _is_report(text: str) -> bool:
    if issue := re.match(_CODE_QUALITY, text):
        return issue[1] == "sitemaplint" or issue[1] in all_rules()
    first_line = re.split("[\r\n]", re.sub(r"\A(?:sep=.)?\s*", "", text), maxsplit=1)[0]
    if {cell.strip('" ').lower() for cell in re.split("[,;\t]", first_line)} >= OUR_COLUMNS:
        return True
    if any(re.match(start, text, re.DOTALL) for start in _REPORTS):
        return True
    # The formats for a terminal have a verdict. A log may have one too, but starts otherwise.
    names_a_rule = not all_rules().keys().isdisjoint(re.findall(r"[-\w]+", first_line))
    is_our_start = names_a_rule or re.match(f"{_VERDICT}|{_FIRST_LINE}", first_line)
    return bool(is_our_start and re.search(_VERDICT, text))


def _refusal(path: str, reason: str) -> SitemaplintError:
    return SitemaplintError(f"will not write over {path}, which {reason}")
