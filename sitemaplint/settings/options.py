"""What a user can ask for, and the checked form of it that the engine runs on.

An option is a field of `Options`, annotated with the form of its value and an `Option`. It is at
once a keyword of `lint`, a key of the configuration and an option of the command. A field of
`Settings` with the same name receives its value.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Fix, Severity
from sitemaplint.model.profile import Profile
from sitemaplint.paths import forward_slashes
from sitemaplint.settings.profiles import PROFILES, combined
from sitemaplint.settings.registry import all_rules, comma_separated, expand, selectors
from sitemaplint.urls.identity import folder_of
from sitemaplint.urls.origin import split_url
from sitemaplint.wording import one_of

if TYPE_CHECKING:
    from sitemaplint.settings.ignores import Ignores

FAIL_LEVELS = ("error", "warning", "note", "never")
HOSTS = ("cloudflare", "firebase", "github-pages", "netlify", "static", "vercel")
LIMITS = ("max-bytes", "max-urls", "max-sitemaps", "max-url-length")

CHOOSE = "Choose what is checked"
REPAIR = "Repair"
REPORT = "Report"
LIVE = "Check a live site"
LEARN = "Learn and tune"


class Form(NamedTuple):
    """What a value must look like, beyond what its type can say."""

    expected: str
    accepts: Callable[[Any], bool]
    parse: Callable[[Any], Any] = lambda words: words
    """Makes a value from what the command line gave."""
    is_list: bool = False
    is_path: bool = False


class Option(NamedTuple):
    group: str | None = None
    """Its heading in `--help`. With none, it is not on the command line."""
    metavar: str | None = None
    """What `--help` calls its value. A switch has none."""
    help: str = ""
    choices: Callable[[], Collection[str]] | None = None
    """Completed by the shell, and put for "{}" in `help`. A single value must be one of them."""
    in_config: bool = True
    form: Form = Form("anything", lambda _: True)
    """`declared_in` takes it from the option's type."""


def declared_in(options: type) -> dict[str, Option]:
    hints = {name: hint.__metadata__ for name, hint in options.__annotations__.items()}
    return {name: option._replace(form=form) for name, (form, option) in hints.items()}


def checked(label: str, value: Any, option: Option) -> Any:
    """The value, with paths as strings and a lone item as a list. `label` names it in an error."""
    form = option.form
    items = list(value) if form.is_list and _is_list(value) else [value]
    if form.is_path:
        items = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    if not all(map(form.accepts, items)):
        raise SitemaplintError(f"{label} must be {form.expected}")  # the value may be a secret
    if option.choices and not form.is_list:
        one_of(label.strip('"-'), value, option.choices())
    if form.is_path:
        items = list(map(forward_slashes, items))
    return items if form.is_list else items[0]


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_name(value: Any) -> bool:
    return _is_text(value) and bool(value.strip())


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < float("inf")


def _is_rules(value: Any) -> bool:
    return _is_name(value) or (_is_list(value) and all(map(_is_name, value)))


def _table(expected: str, accepts: Callable[[Any], bool]) -> Form:
    def is_table(value: Any) -> bool:
        return isinstance(value, Mapping) and all(
            _is_text(key) and accepts(item) for key, item in value.items()
        )

    return Form(f"a table of {expected}", is_table)


_Path = str | os.PathLike[str]
_LIST = "a string or a list of strings"

Switch = Annotated[bool, Form("true or false", lambda value: isinstance(value, bool))]
Count = Annotated[int, Form("a whole number above 0", _is_count, int)]
Amount = Annotated[float, Form("a number above 0", _is_amount, float)]
Moment = Annotated[datetime, Form("a datetime", lambda value: isinstance(value, datetime))]
Text = Annotated[str, Form("a string", _is_text)]
Texts = Annotated[str | Sequence[str], Form(_LIST, _is_text, is_list=True)]
File = Annotated[_Path, Form("a string", _is_text, is_path=True)]
Files = Annotated[
    _Path | Sequence[_Path], Form(f"{_LIST}, none empty", _is_name, is_list=True, is_path=True)
]
Levels = Annotated[Mapping[str, str], _table("rules, each with error, warning or note", _is_text)]
Limits = Annotated[Mapping[str, int], _table("limits, each with a whole number above 0", _is_count)]
Patterns = Annotated[
    Mapping[str, Sequence[str]], _table("patterns, each with a list of rules", _is_rules)
]


class TargetOptions(TypedDict, total=False):
    """Those that a configuration nearer to a target sets for that target."""

    base_url: Annotated[Text, Option(CHOOSE, "URL", "The target's public address.")]
    host: Annotated[Text, Option(CHOOSE, "NAME", "What serves the folder: {}.", lambda: HOSTS)]
    profile: Annotated[Texts, Option(CHOOSE, "NAME", "Whose limits apply: {}.", PROFILES.keys)]
    select: Annotated[Texts, Option(CHOOSE, "RULES", "Only these rules or prefixes.", selectors)]
    ignore: Annotated[Texts, Option(CHOOSE, "RULES", "Not these rules or prefixes.", selectors)]
    severity: Annotated[Levels, Option()]
    limits: Annotated[Limits, Option()]
    per_file_ignores: Annotated[Patterns, Option()]
    per_url_ignores: Annotated[Patterns, Option()]
    schema: Annotated[Files, Option(CHOOSE, "FILE", "Also apply your own XSD.")]
    fail_on: Annotated[
        Text,
        Option(REPORT, "LEVEL", "The mildest that fails: {}. Default: error.", lambda: FAIL_LEVELS),
    ]


class Options(TargetOptions, total=False):
    previous: Annotated[File, Option(CHOOSE, "TARGET", "Compare with the last deploy, or a CSV.")]
    baseline: Annotated[File, Option(REPORT, "FILE", "Hide the findings recorded in this file.")]
    check_urls: Annotated[Switch, Option(LIVE, help="Request all the listed pages, not a sample.")]
    crawl: Annotated[Switch, Option(LIVE, help="Also follow their links, to find unlisted pages.")]
    sample: Annotated[Count, Option(LIVE, "N", "Request only this many of the listed pages.")]
    resume: Annotated[File, Option(LIVE, "FILE", "Take over the sound rows of this CSV report.")]
    header: Annotated[
        Texts, Option(LIVE, "'NAME: VALUE'", "Send to your site alone.", in_config=False)
    ]
    concurrency: Annotated[Count, Option(LIVE, "N", "Requests at once to one host. Default: 8.")]
    rate: Annotated[Amount, Option(LIVE, "N", "At most this many requests a second to one host.")]
    timeout: Annotated[Amount, Option(LIVE, "SECONDS", "For one page. Default: 20.")]
    jobs: Annotated[Count, Option(LEARN, "N", "Processes for a large run. Default: one a core.")]
    now: Annotated[Moment, Option(in_config=False)]


OPTIONS = declared_in(Options)


class Settings(NamedTuple):
    skipped: frozenset[str]
    """The rules that are switched off."""
    chosen: frozenset[str]
    """The rules that select and ignore leave, without those that always run. Empty with neither."""
    profile: Profile
    now: datetime
    fail_on: Severity | None
    base_url: str | None
    schemas: tuple[str, ...]
    check_urls: bool
    headers: dict[str, str]
    samples_by_default: bool = True
    """Without `check_urls`, a site's address has a sample of its pages checked."""
    ignores: "Ignores | None" = None
    host: str | None = None
    baseline: str | None = None
    previous: str | None = None
    resume: str | None = None
    crawl: bool = False
    sample: int | None = None
    concurrency: int = 8
    rate: float | None = None
    timeout: float = 20
    jobs: int = 1
    write_baseline: str | None = None
    fix: Fix | None = None
    diff: bool = False
    nearer: Mapping[str, "Settings"] = {}
    """By target, the `Settings` of those that have a configuration of their own."""
    keeps_records: bool = False
    """The report is to hold a record of each URL."""
    keeps_fingerprints: bool = False
    """Each record is to hold the fingerprint of its page."""


def resolve(values: Mapping[str, Any]) -> Settings:
    """Takes values that `checked` has passed. File patterns are relative to the folder `root`."""
    schemas = tuple(map(os.path.abspath, values.get("schema", ())))
    if schemas:
        from sitemaplint.read.user_schema import compiled

        compiled.cache_clear()
        compiled(schemas)
    fail_on = values.get("fail_on", "error")
    derived = {
        **_selection(values.get("select", ()), values.get("ignore", ())),
        "profile": _profile(values),
        "now": values.get("now", datetime.now(UTC)).astimezone(UTC),
        "fail_on": None if fail_on == "never" else Severity(fail_on),
        "base_url": _base_url(values["base_url"]) if "base_url" in values else None,
        "schemas": schemas,
        "check_urls": bool(values.get("crawl") or values.get("resume"))
        or values.get("check_urls", "sample" in values),
        "samples_by_default": "check_urls" not in values,
        "headers": dict(map(_header, values.get("header", ()))),
    }
    by_file, by_url = values.get("per_file_ignores", {}), values.get("per_url_ignores", {})
    if by_file or by_url:
        from sitemaplint.settings.ignores import Ignores

        derived["ignores"] = Ignores(values.get("root", os.curdir), by_file, by_url)
    return Settings(**{name: values[name] for name in values.keys() & Settings._fields} | derived)


def _selection(selected: Sequence[str], ignored: Sequence[str]) -> dict[str, Any]:
    if not (selected or ignored):
        return {"chosen": frozenset(), "skipped": frozenset()}
    chosen = (expand(selected) or frozenset(all_rules())) - expand(ignored)
    if not chosen:
        raise SitemaplintError("no rule is left to run: every selected rule is also ignored")
    # It takes its full name to silence a rule that says a file was not read.
    optional = frozenset(name for name, rule in all_rules().items() if not rule.is_fatal)
    return {"chosen": chosen, "skipped": optional.union(comma_separated(ignored)) - chosen}


def _profile(values: Mapping[str, Any]) -> Profile:
    profile = combined(comma_separated(values.get("profile", ())))
    severities = dict(profile.severities)
    # Shortest first, so that a rule's own name overrules a prefix.
    levels = values.get("severity", {})
    for selector in sorted(levels, key=len):
        level = Severity(one_of("severity", levels[selector], list(Severity)))
        severities |= dict.fromkeys(expand([selector]), level)
    limits: dict[str, Any] = {
        one_of("limit", name, LIMITS).replace("-", "_"): number
        for name, number in values.get("limits", {}).items()
    }
    return profile._replace(severities=severities, **limits)


def _base_url(url: str) -> str:
    origin, tail = split_url(url.strip())
    if origin.scheme not in ("http", "https") or not origin.host or "?" in tail or "#" in tail:
        # It is not repeated, since it may hold a password.
        raise SitemaplintError("the base URL must be like https://acme.net/ or https://acme.net/a/")
    if tail.endswith((".xml", ".gz", ".txt")):
        folder = folder_of(origin.key + tail)
        raise SitemaplintError(f"the base URL names a file; give its folder, {folder}")
    return origin.key + tail.removesuffix("/") + "/"


def _header(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"([-!#$%&'*+.^_`|~0-9A-Za-z]+):[ \t]*+([ -~]*)", text.strip())
    if not found:  # the text may be a secret, so it is not repeated
        raise SitemaplintError('a --header is not of the form "Name: value"')
    return found[1], found[2]
