"""For GitHub: the annotations of a step, and Markdown for a job summary or a comment."""

from operator import attrgetter

from sitemaplint.formats import phrases
from sitemaplint.formats.escape import markdown, printable, repository_path
from sitemaplint.formats.phrases import NAMED, by_turns, paths_of, place, short_url, some_of
from sitemaplint.formats.verdict import notices, verdicts
from sitemaplint.model.findings import Severity
from sitemaplint.model.report import Problem, Report
from sitemaplint.paths import is_on_disk
from sitemaplint.wording import counted, shortened

_PER_LEVEL = 10  # GitHub shows no more for a step
_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MAX_ROWS, _LONGEST_TEXT = 100, 600  # a job summary may have 1 MiB


def render_github(report: Report) -> str:
    lines = [f"::error title=sitemaplint::{_data(text)}" for text in report.failures[:_PER_LEVEL]]
    problems, left_out = _in_order(report.problems), 0
    for severity in Severity:
        room = _PER_LEVEL - (len(lines) if severity is Severity.ERROR else 0)
        ranked = [problem for problem in problems if problem.severity is severity]
        lines += (_annotation(problem, report) for problem in ranked[:room])
        left_out += sum(len(problem.findings) for problem in ranked[room:])
    if left_out:
        lines.append(f"The job summary has {counted(left_out, 'more finding')}.")
    return "\n".join([*lines, *map(printable, [*notices(report), *verdicts(report)]), ""])


def _annotation(problem: Problem, report: Report) -> str:
    first, message = problem.first, _in_one_line(problem, report)
    if not problem.cause:
        message += phrases.times(problem)
    position = f"file={_property(repository_path(first.path))}," if is_on_disk(first.path) else ""
    if position and not first.path.endswith(".gz"):
        position += f"line={first.line},col={first.column},endColumn={first.end_column},"
    else:  # there is no line that GitHub could show
        message = f"{place(first)}: {message}"
    properties = f"{position}title={_property(first.rule)}"
    return f"::{_COMMANDS[first.severity]} {properties}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def render_markdown(report: Report) -> str:
    *of_sites, verdict = verdicts(report)
    verdict = verdict.partition(": ")[2]
    if report.baseline_written:  # only then does it name a file
        verdict = markdown(verdict)
    lines = [f"## sitemaplint: {report.outcome.lower()}", "", verdict]
    failures = [f"Could not do the job: {text}" for text in report.failures]
    if told := [*of_sites, *failures, *notices(report)][:_MAX_ROWS]:
        lines += ["", *(f"- {markdown(shortened(text, 300))}" for text in told)]
    if report.problems:
        lines += ["", "| Level | Rule | Count | First at | Finding |", "|---|---|--:|---|---|"]
    lines += (_row(problem, report) for problem in _in_order(report.problems)[:_MAX_ROWS])
    if more := len(report.problems[_MAX_ROWS:]):
        lines += ["", f"{more:,} more rows do not fit; JSON has them all."]
    return "\n".join([*lines, ""])


def _row(problem: Problem, report: Report) -> str:
    rules = ", ".join(map(markdown, dict.fromkeys(finding.rule for finding in problem.findings)))
    where = markdown(shortened(place(problem.first), 200))
    if more := len(paths_of(problem)) - 1:
        where += f" and {counted(more, 'more file')}"
    text = markdown(shortened(_in_one_line(problem, report), _LONGEST_TEXT))
    return f"| {problem.severity} | {rules} | {len(problem.findings):,} | {where} | {text} |"


def _in_one_line(problem: Problem, report: Report) -> str:
    first, origins = problem.first, phrases.known_origins(problem, report)
    urls = [url for url in phrases.urls_of(problem) if problem.cause or url != first.url]
    names = some_of([short_url(url, origins) for url in urls[:NAMED]], len(urls))
    if problem.cause:
        clauses = [problem.title + (names and f": {names}"), problem.help]
    else:
        clauses = [phrases.described(first), names and f"also {names}"]
    return "; ".join(filter(None, [*clauses, problem.effect, problem.remedy]))


def _in_order(problems: list[Problem]) -> list[Problem]:
    """The worst first. Each rule gets a turn before any gets a second."""
    in_turns = by_turns(problems, attrgetter("first.rule", "severity"))
    return sorted(in_turns, key=attrgetter("severity.rank"))
