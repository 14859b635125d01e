"""JUnit XML: a case for each problem, in the suite of the file where it first stands."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sitemaplint.formats.escape import printable
from sitemaplint.formats.phrases import described, label, place
from sitemaplint.model.findings import grouped
from sitemaplint.model.report import Problem, Report

_LINES_PER_CASE = 100  # GitLab refuses a report of 30 MB


def render_junit(report: Report) -> str:
    root = Element("testsuites", name="sitemaplint")
    for name, cases in grouped(_cases(report), lambda case: case.get("classname")).items():
        suite = SubElement(root, "testsuite", name=name, tests=str(len(cases)))
        suite.extend(cases)
        for outcome in ("failure", "error"):
            suite.set(f"{outcome}s", str(len(suite.findall(f"*/{outcome}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _cases(report: Report) -> Iterator[Element]:
    for problem in report.problems:
        case = _case(problem.first.path, f"{label(problem.first)} {problem.title}")
        failure = {"type": str(problem.severity), "message": printable(problem.title)}
        outcome = ("failure", failure) if report.fails(problem.severity) else ("system-out", {})
        SubElement(case, *outcome).text = _details(problem)
        yield case
    # Jenkins rejects a report that has no case.
    faulty = {finding.path for finding in report.findings}
    yield from (_case(file.path, "no findings") for file in report.files if file.path not in faulty)
    for text in map(printable, report.shortfalls):
        case = _case("sitemaplint", text)
        SubElement(case, "error", message=text).text = text
        yield case


def _case(path: str, name: str) -> Element:
    path = printable(path)
    return Element("testcase", classname=path, file=path, name=printable(name))


def _details(problem: Problem) -> str:
    lines = [text for text in (problem.effect, problem.remedy) if text]
    lines += (f"{place(it)}: {described(it)}" for it in problem.findings[:_LINES_PER_CASE])
    if more := len(problem.findings[_LINES_PER_CASE:]):
        lines.append(f"and {more:,} more")
    return "\n".join(map(printable, lines))
