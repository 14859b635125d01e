"""robots.txt as a crawler reads it: RFC 9309, with Google's tolerance for misspelt keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitemaplint.model.columns import Strings
from sitemaplint.model.limits import MAX_ROBOTS_BYTES
from sitemaplint.urls.identity import robots_form, rooted
from sitemaplint.urls.wildcards import Wildcards

# The group that a crawler obeys when none has its own name, before it falls back on "*".
_FALLBACKS = {
    "googlebot-image": "googlebot",
    "googlebot-news": "googlebot",
    "googlebot-video": "googlebot",
    "bingbot": "msnbot",
    "yandexbot": "yandex",
}
_ALIASES = {"yandex": "yandexbot"}  # "Yandex" names all its bots; this is the one that indexes
_FRONT_MATTER = r"(?s)---[ \t]*[\r\n].*?(?<=[\r\n])---[ \t]*(?![^\r\n])"
_AGENT_KEYS = ("user-agent", "useragent", "user agent")
_DISALLOW_KEYS = ("disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw")
_SITEMAP_KEYS = ("sitemap", "site-map")
_FEW = 40  # up to this many needles, one search of all the URLs is quicker than one of each


class Line(NamedTuple):
    number: int
    key: str
    key_start: int
    value: str
    value_start: int
    has_colon: bool

    @property
    def names_sitemap(self) -> bool:
        return self.key.lower().startswith(_SITEMAP_KEYS)


def lines(text: str) -> Iterator[Line]:
    """Each `key: value` line, without its comment."""
    # Jekyll's source of the file may open with `sitemap: false`, which the build removes.
    front_matter = re.match(_FRONT_MATTER, text)
    for number, line in enumerate(re.finditer(r"([^\r\n#]*)[^\r\n]*\r?\n?", text), 1):
        content = line[1]
        key, colon, value = content.partition(":")
        # Google takes white space for the colon if that leaves exactly two words. It cannot do so
        # before a URL, which has a colon of its own, but we want to report that line.
        words = content.split()
        if len(words) == 2 and (not colon or value.startswith("//")):
            key, colon, value = words[0], "", content[content.rindex(words[1]) :]
        elif not colon:
            continue
        is_setting = front_matter and line.start() < front_matter.end()
        if is_setting and key.lower().startswith(_SITEMAP_KEYS) and "/" not in value:
            continue
        yield Line(
            number=number,
            key=key.strip(" \t"),
            key_start=line.end(1) - len(content.lstrip(" \t")),
            value=value.strip(" \t"),
            value_start=line.end(1) - len(value.lstrip(" \t")),
            has_colon=bool(colon),
        )


class PathRule(NamedTuple):
    """The greatest of those that match decides: the longest, and Allow in a tie."""

    length: int
    allows: bool
    pattern: str
    line: int


class Robots:
    """The robots.txt of one origin, as the crawler named `agent` reads it."""

    def __init__(self, origin: str, data: bytes, agent: str = "googlebot") -> None:
        self.origin = origin
        text = data[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace").replace("\0", "\ufffd")
        self._rules = rules = _rules_for_agent(text, agent.lower())
        self._wildcards = Wildcards([_whole_pattern(rule.pattern) for rule in rules])
        disallowed = (rule.pattern.removesuffix("$") for rule in rules if not rule.allows)
        # Each blocked URL holds the longest literal part of its pattern.
        self._needles = {max(pattern.split("*"), key=len) for pattern in disallowed}

    def suspects(self, tails: Strings) -> list[tuple[int, str]]:
        """The row and tail of each URL that may be blocked. Takes the tails as they are written."""
        if not self._needles:
            return []
        tails = Strings(re.sub("\0(?=[^/])", "\0/", robots_form(tails.joined)))
        if len(self._needles) <= _FEW:
            return tails.containing(*self._needles)
        return [(row, tail) for row, tail in enumerate(tails) if self._wildcards.suspects(tail)]

    def blocker(self, tail: str) -> PathRule | None:
        """The Disallow rule that keeps the crawler from this path and query, if one does."""
        tail = robots_form(rooted(tail.partition("#")[0]))
        if tail == "/robots.txt":
            return None
        suspects, matches = self._wildcards.suspects(tail), self._wildcards.matches
        matching = [self._rules[number] for number in suspects if matches(number, tail)]
        decisive = max(matching, default=None)
        return decisive if decisive and not decisive.allows else None


def _whole_pattern(pattern: str) -> str:
    """A pattern in robots.txt need only match the start of a URL, unless it ends in "$"."""
    return pattern[:-1] if pattern.endswith("$") else pattern + "*"


def _rules_for_agent(text: str, crawler: str) -> list[PathRule]:
    crawler = _ALIASES.get(crawler, crawler)
    names = (crawler, _FALLBACKS.get(crawler, crawler), "*")
    groups: dict[str, list[PathRule]] = {}
    agents: set[str] = set()
    group_has_rules = False
    for line in lines(text):
        key = line.key.lower()
        if key.startswith(_AGENT_KEYS):
            if group_has_rules:
                agents, group_has_rules = set(), False
            token = re.match(r"\*(?!\S)|[-_A-Za-z]+", line.value)
            if token and token[0].lower() in names:
                agents.add(token[0].lower())
                groups.setdefault(token[0].lower(), [])
        elif key.startswith(("allow", *_DISALLOW_KEYS)):
            group_has_rules = True
            for agent in agents:
                groups[agent].extend(_line_rules(line, allows=key.startswith("allow")))
    return next((groups[name] for name in names if name in groups), [])


def _line_rules(line: Line, allows: bool) -> list[PathRule]:
    pattern = robots_form(line.value)
    patterns = [pattern] if pattern else []
    folder, slash, name = pattern.rpartition("/")
    if allows and slash and name.startswith("index.htm"):
        patterns.append(f"{folder}/$")  # Google lets an index page stand for its folder
    return [PathRule(len(pattern), allows, pattern, line.number) for pattern in patterns]
