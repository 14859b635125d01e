"""The findings that a team has accepted.

One with a URL is known by its site, rule and URL, whichever of the site's files holds it. One with
none is known by its file, rule, severity and message, and only as many times as were recorded.
Releases word and grade findings differently, so across them only a message's numbers must agree.
"""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Finding, Severity, grouped
from sitemaplint.model.version import VERSION
from sitemaplint.paths import folders_up, is_on_disk, relative_name
from sitemaplint.settings.registry import rule_named
from sitemaplint.urls.identity import page_key, static_page_key
from sitemaplint.urls.origin import origin_of

FORMAT_VERSION = 2

# Format 1 knows the findings of some rules in another shape. The names are that format's own.
# These are hidden by any entry, anywhere in the site, of the rule beside them.
_ONE_FOR_THE_SITE = {
    "address-foreign": "loc-out-of-scope",
    "index-child-unchecked": "index-child-unchecked",
    "page-unchecked": "page-unchecked",
    "page-unlisted": "page-unlisted",
    "previous-lastmod-bumped": "previous-lastmod-bumped",
    "previous-url-dead": "previous-urls-lost",
    "previous-url-dropped": "previous-urls-lost",
    "previous-urls-lost": "previous-urls-lost",
}
# These were reported, on the same URL, by other rules.
_FORMER_RULES = {
    "address-mismatch": ("loc-out-of-scope", "page-missing"),
    "page-canonical-conflict": ("page-canonical",),
    "page-redirect-broken": ("page-redirect",),
}
# Up to 0.2.0, one finding of this rule stood for all the URLs of a file.
_ONE_FOR_THE_FILE = "sitemap-lists-sitemaps"


class Entry(NamedTuple):
    file: str
    rule: str
    url: str = ""
    message: str = ""
    severity: str = ""


class Baseline:
    """File names are relative to the baseline's own folder, so it works from any directory."""

    def __init__(
        self,
        path: str,
        targets: Iterable[object],
        scrub: Callable[[str, str], str],
        *,
        is_recording: bool = False,
    ) -> None:
        """The targets tell the sites apart, and `scrub` keeps secrets out of the file."""
        self._is_recording, self._scrub = is_recording, scrub
        self._entries: Counter[Entry] = Counter()
        self._release: object = VERSION
        self.is_old = False
        """It is of an earlier format, and should be written again."""
        if not is_recording:
            self._read(path)
        self._root = os.path.dirname(os.path.abspath(path))
        self._site_folders = {
            os.path.realpath(target if os.path.isdir(target) else os.path.dirname(target))
            for target in targets
            if isinstance(target, str) and is_on_disk(target)
        }
        self._site = cache(self._site_of)
        self._by_rule = grouped(self._entries, lambda it: (self._site(it.file), it.rule))
        self._by_key = grouped(self._entries, self._key)
        self._files_met: set[str] = set()
        self._used: Counter[Entry] = Counter()

    def _read(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                document = json.load(file)
            version = document["version"]
            if version > FORMAT_VERSION:
                raise SitemaplintError(
                    f"the baseline {path} needs a newer sitemaplint (format {version})"
                )
            self._entries = _entries(document["findings"])
        except OSError as error:
            problem = f"{error.strerror} (--write-baseline creates one)"
            raise SitemaplintError(f"cannot read the baseline {path}: {problem}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            problem = "is damaged, or is no baseline (--write-baseline writes a new one)"
            raise SitemaplintError(f"the baseline {path} {problem}") from None
        self._release, self.is_old = document.get("release"), version < FORMAT_VERSION

    def new_findings(self, path: str, findings: Iterable[Finding]) -> list[Finding]:
        """The findings of one file that the baseline does not hide.

        One that is being recorded takes them all, except those that say what was not checked.
        """
        name, new = relative_name(self._scrub(path, path), self._root), []
        self._files_met.add(name)
        for finding in findings:
            entry = self._entry(name, finding)
            if self._is_recording and not rule_named(finding.rule).reports_unchecked:
                self._entries[entry] += 1
            elif hiding := self._hiding(entry):
                self._used.update(hiding)
            else:
                new.append(finding)
        return new

    def _entry(self, file: str, finding: Finding) -> Entry:
        url = finding.url or ""
        if url and rule_named(finding.rule).keyed_on_page:
            url = page_key(url)
        elif "@" in url:  # a baseline is committed, and a password should not be
            url = re.sub("//[^/?#]*@", "//", url, count=1)
        if "/" in url:  # a mere word, such as "undefined", may stand for any number of pages
            return Entry(file, finding.rule, url=self._scrub(url, url))
        message = self._scrub(finding.message, finding.excerpt)
        return Entry(file, finding.rule, message=message, severity=finding.severity)

    def _key(self, entry: Entry) -> tuple[str, str, str]:
        if not entry.url:
            return entry.file, entry.rule, ""
        # An unlisted page's URL is our own spelling of its file, which depends on the host.
        url = static_page_key(entry.url) if entry.rule == "page-unlisted" else entry.url
        return self._site(entry.file), entry.rule, url

    def _hiding(self, found: Entry) -> list[Entry]:
        site, rule = self._site(found.file), found.rule
        if self.is_old and rule in _ONE_FOR_THE_SITE:
            return self._by_rule.get((site, _ONE_FOR_THE_SITE[rule]), [])
        entries = self._by_key.get(self._key(found), [])
        if found.url:
            others = _FORMER_RULES.get(rule, ()) if self.is_old else ()
            keys = [(site, other, found.url) for other in others]
            keys += [(found.file, rule, "")] if rule == _ONE_FOR_THE_FILE else []
            return entries or [entry for key in keys for entry in self._by_key.get(key, ())]
        if not entries and self._release != VERSION and rule_named(rule).is_site_rule:
            # That release may have put it in another of the site's files, or on each URL.
            entries = self._by_rule.get((site, rule), [])
        left = (entry for entry in entries if self._used[entry] < self._entries[entry])
        covering = [entry for entry in left if self._covers(entry, found)]
        return sorted(covering, key=lambda it: (it != found, it.message != found.message))[:1]

    def _covers(self, entry: Entry, found: Entry) -> bool:
        """Whether an entry with no URL records this fault, and no milder form of it."""
        if self._release == VERSION:
            is_worse = Severity(found.severity).rank < Severity(entry.severity).rank
            return entry.message == found.message and not is_worse
        then, now = (set(re.findall(r"\d+(?:,\d{3})*", it.message)) for it in (entry, found))
        return then <= now or now <= then

    def _site_of(self, file: str) -> str:
        """A URL's origin; else the nearest folder that is or holds a target; else its own."""
        if not is_on_disk(file):
            return origin_of(file).key or file
        folders = folders_up(os.path.realpath(os.path.join(self._root, file, os.pardir)))
        return next(filter(self._site_folders.__contains__, folders), folders[0])

    def stale(self, rules: frozenset[str]) -> int:
        """How many entries matched nothing, among those that this run could have matched."""
        unused = [it for it in self._entries if it.rule in rules and it not in self._used]
        return sum(
            len(entries)
            for name, entries in grouped(unused, lambda entry: entry.file).items()
            if name in self._files_met
            or (is_on_disk(name) and not os.path.exists(os.path.join(self._root, name)))
        )

    def text(self) -> str:
        """A baseline of every finding met, one URL to a line."""
        files: dict[str, dict[str, list[object]]] = {}
        for entry, count in sorted(self._entries.items()):
            counted = {"message": entry.message, "severity": entry.severity, "count": count}
            files.setdefault(entry.file, {}).setdefault(entry.rule, []).append(entry.url or counted)
        document = {"version": FORMAT_VERSION, "findings": files, "release": VERSION}
        return json.dumps(document, indent=2) + "\n"


def _entries(files: Any) -> Counter[Entry]:
    entries: Counter[Entry] = Counter()
    for file, rules in files.items():
        for rule, items in rules.items():
            if not isinstance(items, list):
                raise ValueError(items)
            for item in items:
                match item:
                    case str(url) if "/" in url:
                        if rule_named(rule).keyed_on_page:
                            url = page_key(url + "/")  # as keys are spelt today
                        entries[Entry(file, rule, url=url)] = 1
                    case str():  # in format 1, it stands for any number of findings with no URL
                        entries[Entry(file, rule, severity=Severity.ERROR)] = sys.maxsize
                    case {"message": str(message), "severity": level, "count": int(count)}:
                        entry = Entry(file, rule, message=message, severity=Severity(level))
                        entries[entry] += count
                    case _:
                        raise ValueError(item)
    return entries
