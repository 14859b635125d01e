"""The limits and severities that a run applies."""

from collections.abc import Mapping
from typing import NamedTuple

from sitemaplint.model.findings import Severity


class Profile(NamedTuple):
    """The defaults are those of sitemaps.org 0.9. Sizes are before compression."""

    max_bytes: int = 52_428_800
    max_urls: int = 50_000
    max_sitemaps: int = 50_000
    max_url_length: int = 2_048
    max_url_bytes: int | None = None
    max_value_bytes: int | None = None
    refused_kinds: frozenset[str] = frozenset()
    index_name: str | None = None
    xml_suffixes: tuple[str, ...] = ()
    text_suffixes: tuple[str, ...] = ()
    crawlers: tuple[str, ...] = ()
    """The names under which the engines read robots.txt and meta tags; Googlebot if none."""
    child_inherits_scope: bool = True
    severities: Mapping[str, Severity] = {}


LEGACY = Profile(max_bytes=10_485_760, max_sitemaps=1_000)
"""The limits that older guides cite."""
