"""One self-contained page, with no script, for whoever owns the site."""

import re
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from sitemaplint.formats.escape import printable
from sitemaplint.formats.phrases import CHANGES, decoded, urls_of, without_floods
from sitemaplint.formats.verdict import resumed, run_remarks, site_remarks
from sitemaplint.model.findings import Finding, Obstacle, Severity, grouped
from sitemaplint.model.report import Account, Fate, Problem, Report, SiteSummary, UrlRecord
from sitemaplint.model.version import VERSION
from sitemaplint.urls.identity import path_of, shared_folder
from sitemaplint.urls.origin import origin_of, tail_of
from sitemaplint.wording import counted, shortened

_MOST_LOST, _MOST_ROWS, _MOST_SECTIONS = 50_000, 1_000, 15
_LONGEST_TEXT, _LONGEST_LINK = 300, 4_000


class State(NamedTuple):
    """What there is to say of a URL."""

    label: str
    meaning: str
    tone: str = "bad"


INDEXABLE = State("Can be indexed", "", "good")
RESPELT = State("Indexed under another spelling", "The page is not lost.", "doubt")
OBSTACLES = {
    Obstacle.INVALID: State("Wrongly addressed", "The address is malformed, or not this site's."),
    Obstacle.BLOCKED: State("Blocked", "The site's robots.txt forbids search engines to read it."),
    Obstacle.MISSING: State("Not found", "There is no page at the address."),
    Obstacle.SERVER_ERROR: State("Failing", "The server answers with an error."),
    Obstacle.BROKEN_REDIRECT: State("Redirected to nowhere", "It leads to a loop or a dead end."),
    Obstacle.REDIRECT: State("Redirected", "It leads to another address."),
    Obstacle.SOFT_404: State("Empty", "The page answers, but has no content of its own."),
    Obstacle.NOINDEX: State("Marked noindex", "The page asks search engines to leave it out."),
    Obstacle.CANONICAL: State("Canonical elsewhere", "The page names another as the one to index."),
    Obstacle.BROKEN_FILE: State("In a broken sitemap", "Search engines can reject the whole file."),
    Obstacle.BROKEN_ENTRY: State("Wrongly listed", "Search engines can reject the entry."),
}
FATES = {
    Fate.DEAD: State("Leads nowhere", "Its ranking and links are lost."),
    Fate.UNKNOWN: State("Not checked", "We could not see what has become of it.", "unknown"),
    Fate.LIVE: State("Still live", "The page is still there.", "unknown"),
    Fate.GONE: State("Removed on purpose", "The site says so, with HTTP 410.", "unknown"),
    Fate.REDIRECTED: State("Redirected", "It leads to another page.", "good"),
}


class Tally(Counter[State]):
    """How many URLs are in each state."""

    def of(self, *tones: str) -> int:
        return sum(number for state, number in self.items() if state.tone in tones)

    @property
    def reasons(self) -> list[State]:
        """Why some are not shown as indexable: the lost first, and then the commonest."""
        states = (state for state, _ in self.most_common() if state != INDEXABLE)
        return sorted(states, key=attrgetter("tone"))


class Row(NamedTuple):
    """A URL or a file, and what is said beside it."""

    subject: str
    said: str | None = None
    leads_to: str | None = None
    value: str | None = None
    right: str | None = None


class Listing:
    """The first of some rows, so that the page stays quick to open."""

    def __init__(self, repeated: Iterable[Row], limit: int = _MOST_ROWS) -> None:
        rows = list(dict.fromkeys(repeated))
        self.rows, self.total = rows[:limit], len(rows)


class Card:
    """A problem, with a row for each of its findings."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.urls = problem, len(urls_of(problem))
        self.listing = Listing(map(self._row, problem.findings))

    def _row(self, finding: Finding) -> Row:
        subject = finding.url or finding.path + f", line {finding.line}" * bool(finding.value)
        reason = OBSTACLES[finding.obstacle].label if finding.obstacle else None
        value = None if finding.is_about_its_url else finding.value
        said = reason if finding.help in self.problem.covered_helps else finding.help
        return Row(subject, said, value=value, right=finding.suggestion)


class SitePart:
    """One site's part of the page. A URL that is listed several times counts once."""

    def __init__(self, site: SiteSummary, report: Report) -> None:
        self.site, self.remarks = site, site_remarks(site, report)
        own = (record for record in report.records if record.site == site.name)
        self._records = list({record.url: record for record in own}.values())
        by_state = grouped(self._records, _state)
        self.tally = Tally({state: len(records) for state, records in by_state.items()})
        self.account = site.account or _account_of_files(self._records)
        self.name = self._name()
        problems, left_out = without_floods([p for p in report.problems if p.site == site.name])
        problems.sort(key=lambda p: (p.hides_sitemaps, len(p.costs)), reverse=True)
        cards = [Card(problem) for problem in problems]
        self.faults = [card for card in cards if card.problem.severity is not Severity.NOTE]
        self.notes = [card for card in cards if card.problem.severity is Severity.NOTE]
        self.findings_left_out = left_out.total()
        self.urls: dict[State, Listing] = {}
        for state in self.tally.reasons:
            limit = _MOST_ROWS if state.tone == "unknown" else _MOST_LOST
            self.urls[state] = Listing(map(_url_row, by_state[state]), limit)

    def _name(self) -> str:
        """Files on their own have no address, so they go by the host that they list most."""
        if self.site.address:
            return self.site.address.split("://", 1)[-1].removesuffix("/")
        hosts = Counter(filter(None, (origin_of(r.url).host for r in self._records[:100])))
        return max(hosts, key=hosts.__getitem__, default=self.site.name)

    def sections(self) -> tuple[str, dict[str, Tally]]:
        """By folder or, where most pages lie in none, by sitemap. Those that lose most lead."""
        records = self._records
        base = tail_of(self.site.address or "") or "/"
        shared = shared_folder([record.url for record in records])
        root = shared if shared.startswith(base) else base
        kind, groups = "Section", grouped(records, lambda record: _section(record.url, root))
        if len(groups.get("Other pages", ())) > len(records) / 2:
            top = f"{self.site.folder}/" if self.site.folder else self.site.address or ""
            kind, groups = "Sitemap", grouped(records, lambda it: it.sitemap.removeprefix(top))
        tallies = {name: Tally(map(_state, group)) for name, group in groups.items()}
        ranked = sorted(
            tallies.items(), key=lambda it: (-it[1].of("bad"), "/" not in it[0], -it[1].total())
        )
        if len(rest := ranked[_MOST_SECTIONS:]) > 1:
            together = Tally(state for _, tally in rest for state in tally.elements())
            ranked[_MOST_SECTIONS:] = [(f"{len(rest):,} more", together)]
        return kind, dict(ranked) if len(ranked) > 1 and self.tally.of("good", "doubt") else {}


def render_html(report: Report) -> str:
    changes = {word: (report.changes or {}).get(change) for change, word in CHANGES.items()}
    fates: dict[State, list[Row]] = {state: [] for state in FATES.values()}
    for url in report.lost or ():
        fates[FATES[url.fate]].append(Row(url.url, FATES[url.fate].label, url.final_url))
    template = _environment().get_template("report.html")
    page = template.render(
        report=report,
        version=VERSION,
        parts=[SitePart(site, report) for site in report.sites],
        remarks=run_remarks(report),
        changes={word: Listing(map(Row, urls)) for word, urls in changes.items() if urls},
        fates={state: Listing(rows) for state, rows in fates.items() if rows},
        findings_in=Counter(finding.path for finding in report.findings),
    )
    return page.lstrip() + "\n"


def _state(record: UrlRecord) -> State:
    if record.obstacle:
        return RESPELT if record.indexed_as else OBSTACLES[record.obstacle]
    if record.indexable:
        return INDEXABLE
    return State("Not checked", record.unchecked or "it was not requested", "unknown")


def _account_of_files(records: list[UrlRecord]) -> Account:
    """No page was requested, but a fault in a file can still rule a URL out."""
    lost = sum(bool(record.obstacle) for record in records)
    return Account(len(records), indexable=0, not_indexable=lost, not_requested=len(records) - lost)


def _url_row(record: UrlRecord) -> Row:
    said = _state(record).label
    if (record.final_status or 0) >= 400:
        said += f" (HTTP {record.final_status})"
    target = record.canonical if record.obstacle is Obstacle.CANONICAL else record.final_url
    target = record.indexed_as or target
    return Row(record.url, said, target if target != record.url else None)


def _section(url: str, root: str) -> str:
    path = path_of(tail_of(url))
    folder, _, rest = path.removeprefix(root).partition("/")
    return f"{root}{folder}/" if rest and path.startswith(root) else "Other pages"


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, link=_link, sentence=_sentence, resumed=resumed)
    environment.filters["shortened"] = lambda text: shortened(decoded(text), _LONGEST_TEXT)
    return environment


def _shown(value: object) -> object:
    """Whatever the template writes passes through here, and is then escaped."""
    if isinstance(value, int):
        return f"{value:,}"
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _sentence(text: str, end: str = ".") -> Markup:
    """With a capital, unless it starts with a name such as robots.txt, and `code` marked up."""
    text = printable(shortened(decoded(text), 2 * _LONGEST_TEXT))
    if re.match(r"[a-z']+,? ", text):
        text = text[0].upper() + text[1:]
    if not text.endswith(".") and "/" not in text.rpartition(" ")[2]:
        text += end
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _link(value: str) -> Markup:
    """A link only for what is plainly a web address. A search finds it decoded or as listed."""
    is_web = re.fullmatch(r"(?ai)https?://[^\s/\\]\S*", value) and printable(value) == value
    if not is_web or len(value) > _LONGEST_LINK:
        return Markup("<code>%s</code>") % printable(shortened(value, _LONGEST_LINK))
    link = Markup('<a href="%s">%s</a>') % (value, readable := decoded(value))
    return link if readable == value else link + Markup(' <small class="raw">%s</small>') % value
