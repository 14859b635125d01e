"""The rules that every host's files are turned into, and finding those that match a request."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from sitemaplint.model.findings import Place
from sitemaplint.model.visit import Header
from sitemaplint.site.config_files import Setting, Unreadable
from sitemaplint.site.hosts.patterns import Pattern, needed_text
from sitemaplint.site.hosts.request import HostRequest
from sitemaplint.urls.wildcards import Wildcards

FUNCTION = "a function may answer it"
CONDITIONAL = "a rule for it has a condition, such as a cookie, a country or a query"
NO_DESTINATION = 'it has no destination that starts with "/" or "https://"'

_INDEXING_HEADERS = frozenset({"x-robots-tag", "link", "content-type", "refresh", "location"})


class HostRule(NamedTuple):
    pattern: str
    """A regular expression for the whole path."""
    place: Place
    names: Sequence[str] = ()
    """The names of the pattern's groups."""
    target: str = ""
    status: int = 200
    is_forced: bool = False
    """Whether it wins over a file."""
    is_broad: bool = False
    """Whether the pattern stands for many paths, though it names no group."""
    unchecked: str | None = None
    """Why we cannot tell what the rule answers."""
    applies: Callable[[HostRequest], bool] | None = None
    """What it asks of the request's host and query."""
    headers: Sequence[Header] = ()
    removed_headers: Sequence[str] = ()
    """The names of the earlier rules' headers that it drops or replaces."""
    caught: Mapping[str, str] = {}
    """In a rule that has matched: the text of each group, by its name and by its number."""

    def filled(self, template: str) -> str:
        """Puts what each group caught where its `:name`, `:1` or `$1` stands."""
        if not (values := self.caught):
            return template
        names = "|".join(map(re.escape, sorted(filter(None, values), key=len, reverse=True)))
        # `/:rest*` is spelt as in the pattern, and takes its slash along if it caught nothing.
        reference = rf"(/?)[:$]({names})(?![0-9])(?:\([^()]*\))?([*+]|\?(?=/|$))?"

        def value(found: re.Match[str]) -> str:
            slash, name, repeat = found.groups()
            return f"{slash}{values[name]}" if values[name] or not repeat else ""

        text = re.sub(reference, value, template) or "/"
        return re.sub("(?<=[^:])//+", "/", text)


class RuleList:
    """Rules in order."""

    def __init__(
        self,
        rules: Iterable[HostRule] = (),
        subject: Callable[[HostRequest], str] = attrgetter("decoded"),
    ) -> None:
        """`subject` gives the text that the host matches its patterns against."""
        self.all, self._subject = list(rules), subject
        self._patterns = [Pattern(rule.pattern, rule.place) for rule in self.all]
        # A search for this text spares most of the patterns from being compiled and run.
        self._needed = Wildcards([f"*{needed_text(rule.pattern)}*" for rule in self.all])

    def matching(self, request: HostRequest) -> Iterator[HostRule]:
        subject = self._subject(request)
        for number in sorted(self._needed.suspects(subject.casefold())):
            rule = self.all[number]
            applies = not rule.applies or rule.applies(request)
            if applies and (found := self._patterns[number].match(subject)):
                caught = {str(at): text for at, text in enumerate(found.groups(""), 1)}
                caught |= zip(rule.names, found.groups(""), strict=False)
                yield rule._replace(caught=caught | found.groupdict(""))

    def first(self, request: HostRequest, *, has_file: bool = False) -> HostRule | None:
        """The first rule that matches. One that may not apply counts only where no file answers."""
        for rule in self.matching(request) if self.all else ():
            if not (has_file and rule.unchecked == CONDITIONAL):
                return rule
        return None


def indexing_header(name: str, value: str, place: Place) -> list[Header]:
    """The header, if it is one that bears on indexing."""
    header = Header(name=name.strip().lower(), value=value.strip(), place=place)
    return [header] if header.value and header.name in _INDEXING_HEADERS else []


def json_rules(
    site: Setting, rule_of: Callable[[Setting], HostRule], redirect_status: int
) -> tuple[list[HostRule], list[HostRule], list[HostRule]]:
    """The "redirects", "rewrites" and "headers" that Vercel and Firebase spell alike."""
    redirects, rewrites, headers = [], [], []
    for entry in site["redirects"].entries():
        default = 307 if entry["permanent"].data is False else redirect_status
        status = entry.either("statusCode", "type").status(default)
        if not (target := entry["destination"].text):
            raise Unreadable(entry.place, 'redirect has no "destination"')
        redirects.append(rule_of(entry)._replace(target=target, status=status, is_forced=True))
    for entry in site["rewrites"].entries():
        target, status = entry["destination"].text or "", entry["statusCode"].status(200)
        rule = rule_of(entry)._replace(target=target, status=status)
        rewrites.append(rule if target else rule._replace(unchecked=FUNCTION))
    for entry in site["headers"].entries():
        rule = rule_of(entry)
        for pair in entry["headers"].entries() if not rule.unchecked else ():
            if own := indexing_header(pair["key"].text or "", pair["value"].text or "", pair.place):
                headers.append(rule._replace(headers=own, removed_headers=[own[0].name]))
    return redirects, rewrites, headers


def for_any_path(settings: Setting, *keys: str) -> list[HostRule]:
    """A rule for every path from each of these settings, which we do not follow, that is set."""
    return [
        HostRule(".*", settings[key].place, unchecked=f'the host\'s "{key}" setting may answer it')
        for key in keys
        if settings[key]
    ]
