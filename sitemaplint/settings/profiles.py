"""The profiles, as data. docs/profiles.md gives the source of each."""

from collections.abc import Iterable
from typing import Any

from sitemaplint.model.findings import Severity
from sitemaplint.model.kind import Kind
from sitemaplint.model.profile import LEGACY, Profile
from sitemaplint.wording import one_of

_WHAT_THE_XSD_REJECTS = (
    "attribute-unknown",
    "element-empty",
    "extension-unknown",
    "schema-order",
    "schema-value",
    "sitemap-empty",
)

PROFILES = {
    "default": Profile(),
    "strict": Profile(
        child_inherits_scope=False, severities=dict.fromkeys(_WHAT_THE_XSD_REJECTS, Severity.ERROR)
    ),
    "google": Profile(text_suffixes=(".txt", ".txt.gz"), crawlers=("googlebot",)),
    "bing": Profile(crawlers=("bingbot",)),
    "yandex": Profile(
        max_url_length=1_024,
        max_value_bytes=100,
        refused_kinds=frozenset({Kind.RSS, Kind.ATOM}),
        crawlers=("yandex",),
    ),
    "baidu": Profile(
        max_bytes=10_485_759,
        max_url_bytes=256,
        refused_kinds=frozenset({Kind.INDEX, Kind.RSS, Kind.ATOM}),
        crawlers=("baiduspider",),
    ),
    "naver": Profile(
        max_bytes=10_485_760, refused_kinds=frozenset({Kind.TEXT, Kind.ATOM}), crawlers=("yeti",)
    ),
    "soso": Profile(
        max_bytes=2_097_152,
        refused_kinds=frozenset({Kind.TEXT, Kind.RSS, Kind.ATOM}),
        index_name="sitemap_index.xml",
        xml_suffixes=(".xml", ".gz"),
        crawlers=("sosospider",),
    ),
    "legacy": LEGACY,
}


def combined(names: Iterable[str]) -> Profile:
    """The strictest value of each limit among the named profiles, and all their crawlers."""
    result = PROFILES["default"]
    for name in names:
        profile = PROFILES[one_of("profile", name, PROFILES)]
        crawlers = tuple(dict.fromkeys(result.crawlers + profile.crawlers))
        result = Profile._make(map(_stricter, result, profile))._replace(crawlers=crawlers)
    return result


def _stricter(one: Any, other: Any) -> Any:
    if isinstance(one, int) and isinstance(other, int):
        return min(one, other)  # False is also the stricter of two flags
    if isinstance(one, frozenset | dict):
        return one | other
    return one or other
