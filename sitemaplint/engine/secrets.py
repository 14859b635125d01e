"""The passwords and header values that a run was given, and how to hide them in a report."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from enum import Enum
from operator import is_
from typing import Any

from sitemaplint.model.findings import Finding
from sitemaplint.model.report import Report
from sitemaplint.urls.identity import file_path
from sitemaplint.urls.origin import origin_of

_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
# A server is meant to build its URLs from these.
_PUBLIC_HEADERS = r"(?i)accept(?:-\w+)?|host|x-forwarded-(?:host|port|prefix|proto)"
_LONG = 8  # characters that are unlikely to stand in a text by chance
_SHORTEST_TOKEN = 12
_MOST_PIECES = 16
_WORD = r"(?!.{20})(?:[A-Z]?[-.a-z]+|[-.0-9]+)"


class Secrets:
    """The logins in any of the `urls`, and the values of the `headers`, each "Name: value"."""

    def __init__(self, urls: Iterable[object], headers: Iterable[str] = ()) -> None:
        named = [url for url in urls if isinstance(url, str)]
        logins = set(filter(None, map(_login, named)))
        values = {value for header in headers for value in _header_values(header)}
        values.update(value for login in logins for value in _login_values(login) if value)
        logins.update(filter(None, (_login(os.environ.get(name, "")) for name in _PROXIES)))
        self._patterns = {f"{_plain(it)}@": f"{_escaped(it)}(?=@)" for it in logins}
        """By the plain spelling of each secret."""
        self._words: set[str] = set()
        """The secrets that a site may have in its own URLs by chance."""
        public = [url.rpartition("@")[2] for url in named] if values else []
        origins = _plain(" ".join(f"{origin_of(url).text}/" for url in public))
        short = {value for value in values if len(value) < _LONG}
        for text in values.union(*map(_pieces, values)):
            if text in short or _plain(text) not in origins:  # a Referer may name the site
                self._patterns[_plain(text)] = _in_urls(text) if text in short else _escaped(text)
                if text in short or re.fullmatch(_WORD, text):
                    self._words.add(_plain(text))
        self.allow_words_in(" ".join(public))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def allow_words_in(self, public: str) -> None:
        """An ordinary word is no secret if the site's own URLs or paths have it."""
        for word in self._words_in(public):
            self._words.remove(word)
            del self._patterns[word]

    def scrub(self, text: str, public: str = "") -> str:
        """The text with `***` for each secret, but for the ordinary words that `public` has.

        A text that holds a secret comes back percent-decoded, so that no spelling of it escapes.
        """
        found = set(filter(_plain(text).__contains__, self._patterns))
        if not found or not (found := found - self._words_in(public)):
            return text
        # One secret may hold another, so the longer must be tried first.
        patterns = (self._patterns[it] for it in sorted(found, key=len, reverse=True))
        hidden, count = re.subn("|".join(patterns), "***", _decoded(text), flags=re.IGNORECASE)
        return hidden if count else text

    def _words_in(self, text: str) -> set[str]:
        return {word for word in self._words if re.search(self._patterns[word], text, re.I)}


def scrub_report(report: Report, secrets: Secrets) -> None:
    """Hides the secrets in every text of the report, however deep, and alike wherever it stands."""
    urls = [url for listing in report.listings for url in listing.urls]
    urls += (f"{finding.path} {finding.url or ''}" for finding in report.findings)
    secrets.allow_words_in(" ".join([*urls, *(file.path for file in report.files)]))
    _scrubbed(report, secrets, {finding.rule for finding in report.findings})


def _scrubbed(value: Any, secrets: Secrets, rule_names: Container[str]) -> Any:
    """The data without the secrets; the value itself if it has none, or can be changed in place."""
    if type(value) is str:
        return value if value in rule_names else secrets.scrub(value)  # formats look rules up
    if isinstance(value, (int, Enum)) or callable(value):
        return value
    if not isinstance(value, (tuple, list, set, frozenset, Mapping)):
        for name, field in getattr(value, "__dict__", {}).items():
            setattr(value, name, _scrubbed(field, secrets, rule_names))
        return value
    parts = list(value.items() if isinstance(value, Mapping) else value)
    new = [part and _scrubbed(part, secrets, rule_names) for part in parts]
    if all(map(is_, new, parts)):
        return value
    if isinstance(value, Finding) and Finding._make(new).excerpt != value.excerpt:
        return Finding._make(new)._replace(excerpt="")  # its carets would point elsewhere
    return dict(new) if isinstance(value, Mapping) else getattr(value, "_make", type(value))(new)


def _login(url: str) -> str | None:
    """The `user:password` of a URL, also of one whose scheme is misspelt or left out."""
    if "@" not in url or os.path.exists(url) or os.path.splitdrive(url)[0]:
        return None
    origin = origin_of(url)
    if not origin.fault:
        return origin.userinfo
    found = re.match(r"(?s)(?:[^/:@]*:?/+)?(.*)@", url)
    return found[1] if found and (":" in found[0] or "//" in found[0]) else None


def _login_values(login: str) -> Iterator[str]:
    from base64 import b64encode

    user, _, password = login.partition(":")
    yield password or user
    if len(user) >= _LONG and not re.fullmatch(_WORD, user):
        yield user  # some services take a token in its place
    yield b64encode(_decoded(login).encode(errors="surrogateescape")).decode().rstrip("=")


def _header_values(header: str) -> list[str]:
    name, _, value = map(str.strip, header.partition(":"))
    if re.fullmatch(_PUBLIC_HEADERS, name):
        return []
    if name.lower() == "cookie":
        value = re.sub(r"(?:^|;)[^;=]*=", " ", value)
    elif name.lower().endswith("authorization"):
        value = re.sub(r"^[A-Za-z]+ +", "", value)
    return re.findall(r'[^\s;,="]+', value)


def _in_urls(value: str) -> str:
    """A short value counts only as a whole part of a URL, and not in `/v1.1/` or `1 of 21`."""
    if len(value) < 4:
        return rf"(?:(?<=[/?&=])|(?<=bearer[ +])){_escaped(value)}(?![-.\w~])"
    return rf"(?<![^\W_]){_escaped(value)}(?![^\W_])"


def _pieces(value: str) -> Iterator[str]:
    """A text may have been cut inside a token, so each piece of one is a secret too."""
    token = _decoded(value)
    if len(token) < _SHORTEST_TOKEN or "://" in token or re.fullmatch(_WORD, token):
        return
    count = min(max(2, len(token) // _LONG), _MOST_PIECES)
    for number in range(count):
        piece = token[number * len(token) // count : (number + 1) * len(token) // count]
        if len(piece) >= _LONG or not piece.isalpha():  # spares the "Google" of Googlebot/2.1
            yield piece


def _decoded(text: str) -> str:
    """Without percent-encoding, however often that was applied, or XML's `&amp;`."""
    if "%" in text:
        text = file_path(re.sub("%(?:25)+", "%", text))
    return text.replace("&amp;", "&")


def _plain(text: str) -> str:
    return _decoded(text).casefold().replace("+", " ")  # a server may take a plus for a space


def _escaped(secret: str) -> str:
    return re.escape(_decoded(secret).replace("+", " ")).replace(r"\ ", "[ +]")
