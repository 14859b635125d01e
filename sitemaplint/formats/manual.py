"""A rule's docstring: its parts, and the whole as text and as Markdown."""

import re
import textwrap
from inspect import cleandoc

from sitemaplint.model.rule import Rule


class Manual:
    def __init__(self, rule: Rule) -> None:
        text = cleandoc(rule.doc or rule.check.__doc__ or rule.name)
        prose, *examples = re.split(r"(?m)^(Bad|Good): +", text)
        prose, _, messages = prose.partition("\nSearch Console:")
        self.paragraphs = [" ".join(part.split()) for part in prose.strip().split("\n\n")]
        self.summary = self.paragraphs[0]
        self.search_console: list[str] = re.findall(r'"([^"]+)"', " ".join(messages.split()))
        """The Search Console messages that the rule foresees."""
        bodies = [example.rstrip().replace("\n      ", "\n") for example in examples[1::2]]
        self.examples = list(zip(examples[::2], bodies, strict=True))
        """Each is "Bad" or "Good", and its text."""

    def _prose(self) -> list[str]:
        if quoted := ", ".join(f'"{message}"' for message in self.search_console):
            return [*self.paragraphs, f"Search Console reports this as {quoted}."]
        return self.paragraphs

    def as_text(self) -> str:
        parts = [textwrap.fill(text, 88, break_on_hyphens=False) for text in self._prose()]
        parts += [f"{label}:\n{textwrap.indent(text, '    ')}" for label, text in self.examples]
        return "\n\n".join(parts)

    def as_markdown(self) -> str:
        parts = [
            re.sub("(`[^`]*`)|<", lambda found: found[1] or "&lt;", text) for text in self._prose()
        ]
        parts += [f"{label}:\n\n```\n{text}\n```" for label, text in self.examples]
        return "\n\n".join(parts)
