"""`--explain` and `--list-rules`."""

import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sitemaplint.formats.manual import Manual
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import grouped
from sitemaplint.settings.registry import all_rules, expand, selectors

Entry = dict[str, Any]
"""What we can say about a message, with the keys of `search_console.toml`."""

_MOST_IN_FULL = 3
_NEXT_STEP = "Lint your sitemap to see which applies; --explain RULE gives the reason."


def rule_list(names: Iterable[str] = ()) -> str:
    rules = [(name, all_rules()[name]) for name in sorted(names or all_rules())]
    width = max(len(name) for name, _ in rules)
    return "".join(
        f"{name:<{width}}  {rule.severity:<7}  {Manual(rule).summary}\n" for name, rule in rules
    )


def explanation(query: str) -> str:
    """Explains a rule, the rules with a prefix, or a Search Console message."""
    entries = _entries_for(query)
    parts = [_advice(entry) for entry in entries if "advice" in entry]
    names = sorted({name for entry in entries for name in entry.get("rules", ())})
    if len(names) > _MOST_IN_FULL:
        parts.append(f'{len(names)} rules match "{query}":\n\n{rule_list(names)}\n{_NEXT_STEP}\n')
    else:
        rules = (all_rules()[name] for name in names)
        parts += (f"{rule.name} ({rule.severity})\n\n{Manual(rule).as_text()}\n" for rule in rules)
    return "\n\n".join(parts)


def _advice(entry: Entry) -> str:
    opening = "No linter can foresee this message. " if entry.get("is_beyond_linters") else ""
    text = textwrap.fill(opening + entry["advice"], 88, break_on_hyphens=False)
    return f'"{entry["message"]}"\n\n{text}\n'


def _entries_for(query: str) -> list[Entry]:
    if query in all_rules():
        return [{"rules": [query]}]
    wanted, known = _plain(query), grouped(_entries(), lambda entry: _plain(entry["message"]))
    near = [it for it in known if wanted and (wanted in it or it in wanted)]
    if query in selectors() or not (near or " " in query):
        return [{"rules": expand([query])}]
    if not near:
        raise SitemaplintError(f'no rule names the message "{query}"; --list-rules shows them all')
    return known.get(wanted) or [entry for message in near for entry in known[message]]


def _entries() -> Iterator[Entry]:
    """One for each Search Console message in a rule's docstring or in the table."""
    for name, rule in all_rules().items():
        yield from ({"message": it, "rules": [name]} for it in Manual(rule).search_console)
    table = Path(__file__).with_name("search_console.toml").read_text("utf-8")
    for entry in tomllib.loads(table)["entry"]:
        yield from ({"message": message, **entry} for message in entry["messages"])


def _plain(message: str) -> str:
    """The message without the quotes and dashes that differ from one copy to the next."""
    return " ".join(re.sub(r"\W+", " ", re.sub("['‘’]", "", message.lower())).split())
