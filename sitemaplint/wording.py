"""Phrases that messages share, and small helpers for text."""

from collections.abc import Collection, Iterable

from sitemaplint.model.errors import SitemaplintError


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun[:-1]}ies" if noun.endswith("y") else f"{number:,} {noun}s"


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def shared_start(*texts: str) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    return first[: next((n for n, letter in enumerate(first) if letter != last[n]), None)]


def character_name(character: str) -> str:
    import unicodedata

    name = unicodedata.name(character, "control character" if character < "\xa0" else "no name")
    return f"U+{ord(character):04X} ({name.lower()})"


def field_label(field: str) -> str:
    """`<video:title>` for an element, `href of <xhtml:link>` for an attribute."""
    element, _, attribute = field.partition("@")
    element = element.partition("/")[0]
    return f"{attribute} of <{element}>" if attribute else f"<{element}>"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    matches = get_close_matches(word[:80].lower(), list(choices), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def unknown(what: str, word: str, choices: Iterable[str]) -> SitemaplintError:
    match = nearest(word, choices, cutoff=0)
    return SitemaplintError(f'unknown {what} "{word}"; the nearest is "{match}"')


def one_of(what: str, word: str, choices: Collection[str]) -> str:
    """The word, which must be among the choices."""
    if word not in choices:
        raise unknown(what, word, choices)
    return word
