"""Turns the patterns in hosts' files into regular expressions, and runs those in safety."""

import re
from contextlib import suppress
from functools import cached_property
from math import prod
from time import perf_counter
from typing import TYPE_CHECKING

from sitemaplint.model.findings import Place
from sitemaplint.site.config_files import Unreadable

if TYPE_CHECKING:
    import regex

_MAX_SECONDS, _MAX_SECONDS_IN_ALL = 0.02, 5
_MAX_LENGTH, _MAX_WRITTEN_OUT = 20_000, 10_000

# A literal character that is not optional, or any other part of a regular expression.
_REGEX_TOKEN = re.compile(
    r"(?s)(\\[^A-Za-z0-9]|[^\\\[(){|?*+.^$])(?![?*{])"
    r"|(\\[pPxu0-9].*|\\.|\[\^?+.(?:\\.|[^]\\])*+\]?|\{[^}]*+\}?|.)"
)
_PARAMETER = r"(?::(?P<name>\w+))?(?:\((?P<expression>(?!\?)(?:\\.|[^()\\]|(?&nested))++)\))?"
_TEXT = r"(?:\\.|[^\\:(){}*+?]|\))*+"
_PATH_TOKEN = (
    r"(?sa)(?(DEFINE)(?P<nested>\(\?(?:\\.|[^()\\]|(?&nested))*+\)))"
    # The slash or dot before a parameter is optional, or repeats, along with it.
    rf"(?:(?:(?P<prefix>[/.]?)(?=[:(]){_PARAMETER}(?(name)|(?(expression)|(?!)))"
    rf"|\{{(?P<prefix>{_TEXT}){_PARAMETER}(?P<suffix>{_TEXT})\}})(?P<repeat>[?*+]?)"
    r"|(?P<text>\\.|[^\\:({}*+?])|(?P<invalid>.))"
)
_GLOB_TOKEN = (
    r"(?s)(?:(?:@|(?P<repeat>\+|(?<!/)[?*]))\(|\{)(?P<choices>[^(){}]*+)[)}]"
    r"|(?P<set>\[[-\w.]+\])|(?P<unknown>(?:[?*+!@]\(|[{[]).*)|(?P<name>/:\w+)"
    r"|(?<=/)\*\*(?:/|$)|/\*(?![*(])|."
)
_GLOB_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "/*": "/(?=[^/])[^/]*", "*": "[^/]*", "?": "[^/]"}
WILDCARD = r"(\*|:[A-Za-z][A-Za-z0-9_]*)"


class Pattern:
    """A regular expression from a host's file. It is given up if its matches take too long."""

    def __init__(self, source: str, place: Place) -> None:
        self._source, self._place = source, place
        self._seconds = 0.0  # a timeout would not stop what stays just under it for every URL

    def match(self, text: str) -> "regex.Match[str] | None":
        if self._seconds < _MAX_SECONDS_IN_ALL and self._compiled:
            start = perf_counter()
            try:
                return self._compiled.fullmatch(text, timeout=_MAX_SECONDS)
            except (TimeoutError, MemoryError):
                self._compiled = None
            finally:
                self._seconds += perf_counter() - start
        raise Unreadable(self._place, "a rule's pattern is too slow or too unusual to run")

    @cached_property
    def _compiled(self) -> "regex.Pattern[str] | None":
        import regex

        with suppress(regex.error, RecursionError):
            if _is_safe_to_compile(self._source):
                return regex.compile(self._source, regex.ASCII | regex.DOTALL)
        return None


def _is_safe_to_compile(source: str) -> bool:
    """Whether compiling will end soon. It has no timeout, and writes every counted repeat out."""
    # Recursion, verbose mode and the like: `regex` has them, and no host does.
    if len(source) > _MAX_LENGTH or re.search(r"\(\?(?![:=!<]|P<|[is]+\))", source):
        return False
    repeats = re.findall(r"(\)?)(?:\+|\{([0-9]{1,9}))", source)
    counts = [(closer, int(count or 1) + 1) for closer, count in repeats]
    nested = prod(count for closer, count in counts if closer)
    return nested * sum(count for _, count in counts) <= _MAX_WRITTEN_OUT


def needed_text(source: str) -> str:
    """The longest literal text outside a regular expression's groups, which every match holds."""
    texts, depth = [""], 0
    for literal, other in _REGEX_TOKEN.findall(source[:_MAX_LENGTH]):
        if literal:
            texts[-1] += "" if depth else literal[-1]
        elif other == "|" and not depth:
            return ""
        else:
            depth += (other == "(") - (other == ")")
            texts.append("")
    return max(texts, key=len).casefold()


def starting_like(source: str) -> str:
    """A pattern for every path that starts as the source does, before its first wildcard."""
    start, *rest = re.split(r"[@!+]?[*:({\[$?]", source, maxsplit=1)
    return "(?i)" + re.escape(start.removesuffix("/")) + (".*" if rest else "/?")


def from_wildcards(source: str, wildcard: str = WILDCARD) -> tuple[str, list[str]]:
    """Translates the `*` and `:name` of `_redirects` and `_headers`, and names its groups."""
    first, *rest = re.split(wildcard, source)
    pattern, names = re.escape(first), []
    for token, text in zip(rest[::2], rest[1::2], strict=True):
        pattern += ("(.*)" if token == "*" else "([^/]+)") + re.escape(text)
        names.append(token[1:] or "splat")
    return pattern, names


def from_path_pattern(source: str) -> tuple[str, list[str]] | None:
    """Translates path-to-regexp 6, as in `/:name*`, and names its groups. None if it is invalid."""
    import regex

    pattern, names = "", []
    for token in regex.finditer(_PATH_TOKEN, source):
        if token["invalid"]:
            return None
        before, after, text = (_unescaped(token[part]) for part in ("prefix", "suffix", "text"))
        inner, repeat = token["expression"] or (token["name"] and "[^/]+?"), token["repeat"]
        if not inner:
            pattern += text or f"(?:{before}{after}){repeat}"
            continue
        names.append(token["name"] or "")
        if repeat in ("*", "+"):
            inner = f"(?:{inner})(?:{after}{before}(?:{inner}))*"
        group = f"{before}({inner}){after}"
        pattern += f"(?:{group})?" if repeat in ("*", "?") else group
    return pattern, names


def _unescaped(text: str | None) -> str:
    return re.escape(re.sub(r"(?s)\\(.)", r"\1", text)) if text else ""


def from_glob(glob: str) -> str:
    """Translates `*`, `**`, `?`, `[ab]`, `{a,b}`, `@(a|b)` and its like, and captures `:name`."""

    def translated(token: re.Match[str]) -> str:
        if token["unknown"]:  # `Pattern` will not run this, so what may match is not checked
            return "(?unknown)"
        if token["choices"]:
            choices = map(from_glob, re.split("[,|]", token["choices"]))
            return f"(?:{'|'.join(choices)}){token['repeat'] or ''}"
        if token["name"]:
            return "/([^/]+)"
        return token["set"] or _GLOB_WILDCARDS.get(token[0]) or re.escape(token[0])

    return re.sub(_GLOB_TOKEN, translated, glob)
