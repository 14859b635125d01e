"""The problems in the text report: what is wrong, its effect, one fix and the pages."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from sitemaplint.formats import Style, phrases
from sitemaplint.formats.escape import printable
from sitemaplint.formats.excerpt import excerpt
from sitemaplint.formats.phrases import NAMED, decoded, short_url, some_of
from sitemaplint.formats.terminal import COLOURS, heading, labelled, paint
from sitemaplint.model.findings import Finding, Fix, Severity, grouped
from sitemaplint.model.kind import Kind
from sitemaplint.model.report import Problem, Report
from sitemaplint.settings.registry import rule_named
from sitemaplint.wording import counted, shortened

_SHOW_ALL = " (--show-all lists them)"
_DETAILED = 5  # URLs that get a line each
_BLOCKS_AT_A_GLANCE = 8  # more than these get a tally
_NARROWEST_EXCERPT = 32


def with_problems(closing: list[str], report: Report, style: Style) -> list[str]:
    """The blocks, the notes and the tally; then `closing`, and what to type next."""
    in_full: list[Problem] = []
    notes: dict[tuple[str, str], list[Problem]] = {}
    for problem in report.problems:
        is_wanted = style.show_all or problem.first.rule in style.selected
        if problem.severity is not Severity.NOTE or is_wanted or report.fails(Severity.NOTE):
            in_full.append(problem)
        else:
            notes.setdefault((problem.site, problem.first.rule), []).append(problem)
    kinds = {file.path: file.kind for file in report.files}
    rest = [_Block(first, report, style, kinds).note(others) for first, *others in notes.values()]
    if not in_full:
        return [*rest, *closing]
    shown, left_out = (in_full, Counter()) if style.show_all else phrases.without_floods(in_full)
    rest += (f"{rule} has {counted(n, 'more finding')}{_SHOW_ALL}" for rule, n in left_out.items())
    lines = [line for each in shown for line in _Block(each, report, style, kinds).lines()]
    lines += [*rest, ""] if rest else []
    if style.quiet:
        return [*lines, *closing] if closing else lines[:-1]
    tally = _tally(in_full, style) if len(report.sites) < 2 else []
    return [*lines, *tally, *closing, *_next_steps(in_full, report)]


class _Block:
    def __init__(
        self, problem: Problem, report: Report, style: Style, kinds: dict[str, Kind]
    ) -> None:
        self._problem, self._report, self._style, self._kinds = problem, report, style, kinds
        self._origins = phrases.known_origins(problem, report)
        self._indent = " " * max(4, len(str(problem.first.line)))

    def lines(self) -> Iterator[str]:
        problem, first = self._problem, self._problem.first
        if problem.cause or (first.url and rule_named(first.rule).is_site_rule):
            yield heading(self._style, first, decoded(problem.title))
            yield from self._advice(problem.help)
            yield from self._pages()
        elif self._style.show_all and len(problem.findings) > 1:
            yield from self._fault(first, first.message)
            yield from self._advice(first.help)
            for finding in problem.findings[1:]:
                yield from ["", *self._fault(finding, finding.message), *self._remark(finding.help)]
        else:
            is_own = first.help not in problem.covered_helps
            yield from self._fault(first, first.message + phrases.times(problem))
            yield from self._advice(f"for this one: {first.help}" if is_own else problem.help)
            yield from self._repeats()
        yield from [*self._other_files(), ""]

    def note(self, others: list[Problem]) -> str:
        """The one line for a rule's notes."""
        problem = self._problem
        subjects = list(dict.fromkeys(each.value or each.url for each in self._subjects()))
        text = f"{problem.site}: " * (len(self._report.sites) > 1) + decoded(problem.title)
        if subjects:
            text += f": {some_of(list(map(self._short, subjects[:NAMED])), len(subjects))}"
        else:
            advice = problem.remedy or problem.help
            text += phrases.times(problem) + (f"; {advice}" if advice else "")
        if more := sum(len(other.findings) for other in others):
            text += f"; {more:,} more of this rule"
        return labelled(self._style, problem.first, text)

    def _remark(self, text: str | None, label: str = "", colour: str | None = None) -> list[str]:
        start = f"{self._indent} {paint(self._style, '=', 'blue')} "
        return [start + paint(self._style, printable(label + text), colour)] if text else []

    def _advice(self, help: str | None) -> Iterator[str]:
        yield from self._remark(help and decoded(help))
        yield from self._remark(decoded(self._problem.effect or ""), "effect: ")
        yield from self._remark(self._problem.remedy, "fix: ")

    def _fault(self, finding: Finding, title: str) -> Iterator[str]:
        """The heading, the text of the file, and what should stand there."""
        style = self._style
        yield heading(style, finding, title)
        if finding.excerpt.strip():
            gutter = f"{finding.line:>4} |"
            room = max(style.width - len(gutter) - 1, _NARROWEST_EXCERPT)
            text, offset, width = excerpt(finding, room)
            yield f"{paint(style, gutter, 'blue')} {text}"
            carets = paint(style, "^" * width, COLOURS[finding.severity], bold=True)
            yield f"{paint(style, '|'.rjust(len(gutter)), 'blue')} {' ' * offset}{carets}"
        elif "://" in (subject := finding.url or finding.value or ""):
            yield from self._remark(shortened(subject, 300))
        yield from self._remark(self._as_typed(finding), "use: ", "green")

    def _repeats(self) -> Iterator[str]:
        """Where else the fault of the first finding stands."""
        first, *others = self._problem.findings
        names = []
        for other in others[:NAMED]:
            where = "line " if other.path == first.path else f"{other.path}:"
            where += str(other.line) + f":{other.column}" * (other.line == first.line)
            is_named = other.url and other.url != first.url
            names.append(f"{self._short(other.url)} ({where})" if is_named else where)
        yield from self._remark(_some_of(names, len(others)), "also: ")

    def _subjects(self) -> list[Finding]:
        """The first finding on each value of an entry. One for a whole file has none."""
        subjects: dict[tuple[str | None, str | None], Finding] = {}
        for finding in self._problem.findings:
            if finding.url:
                # What another rule finds in other entries, such as links, is about the same pages.
                entry = finding.url if finding.rule == self._problem.first.rule else finding.value
                subjects.setdefault((finding.value, entry), finding)
        return list(subjects.values())

    def _short(self, url: str | None) -> str:
        return short_url(url or "", self._origins)

    def _pages(self) -> Iterator[str]:
        """On one line, unless there is something to say of each."""
        first, subjects = self._problem.first, self._subjects()
        if not subjects:
            yield from self._remark(self._as_typed(first), "use: ", "green")
            return
        is_child = self._kinds.get(subjects[0].path) is Kind.INDEX and subjects[0].excerpt
        noun = "sitemap" if is_child else "page"
        label = (
            f"{noun}{'s' * (len(subjects) > 1)}: " if subjects[0].is_about_its_url else "found: "
        )
        shown = subjects if self._style.show_all else subjects[:_DETAILED]
        names = [self._short(finding.value or finding.url) for finding in shown]
        details = list(map(self._details, shown))
        if any(details) or self._style.show_all:
            lines = [name + detail for name, detail in zip(names, details, strict=True)]
            if more := len(subjects) - len(shown):
                lines.append(f"and {more:,} more{_SHOW_ALL}")
        else:
            lines = [_some_of(names if shown == subjects else names[:NAMED], len(subjects))]
        yield from self._remark(lines[0], label)
        yield from (f"{self._indent}   {' ' * len(label)}{printable(line)}" for line in lines[1:])

    def _details(self, finding: Finding) -> str:
        text = ""
        if finding.url and finding.value not in (None, finding.url):
            text += f" on {self._short(finding.url)}"
        if finding.help and finding.help not in self._problem.covered_helps:
            text += f" ({decoded(finding.help)})"
        if right := self._as_typed(finding):
            is_escaping = decoded(right) == decoded(finding.value or "")
            text += f", use: {right if is_escaping else decoded(right)}"
        return text

    def _other_files(self) -> list[str]:
        """Where the same mistake shows without a page, or to another rule."""
        first = self._problem.first
        apart = (
            f for f in self._problem.findings if f.rule != first.rule or (f.cause and not f.url)
        )
        places = [
            f"{path}:{own[0].line} ({rule}{f', {len(own):,} times' * (len(own) > 1)})"
            for (path, rule), own in grouped(apart, attrgetter("path", "rule")).items()
            if path != first.path or (rule != first.rule and own[0].url)
        ]
        names = places[: None if self._style.show_all else NAMED]
        return self._remark(_some_of(names, len(places)), "also in: ")

    def _as_typed(self, finding: Finding) -> str:
        """The suggestion as it must stand in the file."""
        is_escaped = (
            self._kinds.get(finding.path) not in (None, Kind.ROBOTS, Kind.TEXT)
            and not rule_named(finding.rule).suggests_markup
            and "[CDATA[" not in finding.excerpt
        )
        right = shortened(finding.suggestion or "", 600)
        return right.replace("&", "&amp;") if is_escaped else right


def _some_of(names: list[str], total: int) -> str:
    return some_of(names, total) + _SHOW_ALL * (total > len(names))


def _tally(problems: list[Problem], style: Style) -> Iterator[str]:
    """For a report that is too long to take in at a glance."""
    counts: Counter[tuple[Severity, str]] = Counter()
    for problem in problems:
        counts[problem.severity, problem.first.rule] += len(problem.findings)
    if len(problems) > _BLOCKS_AT_A_GLANCE and len(counts) > 1:
        digits = len(f"{max(counts.values()):,}")
        for (level, rule), number in counts.items():
            yield f"  {number:>{digits},}  {paint(style, f'{level:<7}', COLOURS[level])}  {rule}"
        yield ""


def _next_steps(problems: list[Problem], report: Report) -> list[str]:
    """A rule's page is offered only where its block shows no way out."""
    steps = []
    if safe := sum(problem.repairs.get(Fix.SAFE, 0) for problem in problems):
        steps.append(f"--fix repairs {'it' if len(report.findings) == 1 else f'{safe:,} of them'}")
    if unsafe := sum(problem.repairs.get(Fix.UNSAFE, 0) for problem in problems):
        steps.append(f"--fix --unsafe-fixes repairs {unsafe:,}{' more' if safe else ''}")
    untold = (p.first for p in problems if report.fails(p.severity) and not p.remedy)
    if first := next((f for f in untold if not (f.suggestion or f.help or f.fix)), None):
        steps.append(f"--explain {first.rule} gives the reason")
    return [f"Next: {'; '.join(steps)}."] if steps else []
