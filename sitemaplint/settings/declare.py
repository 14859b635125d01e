"""The parts of an option's declaration, and the one check that its values pass.

An option is a field of a `TypedDict`, annotated with one of the types here and an `Option`.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from sitemaplint.model.errors import SitemaplintError
from sitemaplint.paths import forward_slashes
from sitemaplint.wording import one_of


class Form(NamedTuple):
    """What a value must look like, beyond what its type can say."""

    expected: str
    accepts: Callable[[Any], bool]
    parse: Callable[[str], Any] = str
    """Makes a value from a word of the command line."""
    is_list: bool = False
    is_path: bool = False


class Option(NamedTuple):
    group: str | None = None
    """Its heading in `--help`. With none, it is not on the command line."""
    metavar: str | None = None
    """What `--help` calls its value. A switch has none."""
    help: str = ""
    choices: Callable[[], Iterable[str]] | None = None
    """Completed by the shell, and put for "{}" in `help`. A single value must be one of them."""
    in_config: bool = True
    per_target: bool = False
    """A configuration nearer to a target sets it for that target."""


Declared = tuple[Form, Option]


def declared_in(options: type) -> dict[str, Declared]:
    return {name: hint.__metadata__ for name, hint in options.__annotations__.items()}


def checked(label: str, value: Any, declared: Declared) -> Any:
    """The value, with paths as strings and a lone item as a list. `label` names it in an error."""
    form, option = declared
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

Switch = Annotated[bool, Form("true or false", lambda value: isinstance(value, bool), bool)]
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
