"""The options that only the command has, and click's view of them all."""

import re
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import click

from sitemaplint.formats import FORMATS
from sitemaplint.settings.options import (
    CHOOSE,
    LEARN,
    LIVE,
    OPTIONS,
    REPAIR,
    REPORT,
    File,
    Files,
    Option,
    Switch,
    Text,
    Texts,
    checked,
    declared_in,
)
from sitemaplint.settings.registry import all_rules

_Flag = partial(Option, in_config=False)
_WHEN = ("auto", "always", "never")


class _CommandOptions:
    targets: Annotated[Files, Option()]
    fix: Annotated[Switch, _Flag(REPAIR, help="Repair in place what has one right answer.")]
    unsafe_fixes: Annotated[
        Switch, _Flag(REPAIR, help="Include repairs that change a URL or drop something.")
    ]
    diff: Annotated[Switch, _Flag(REPAIR, help="Print the repairs as a patch, and write nothing.")]
    format: Annotated[Text, Option(REPORT, "FORMAT", "Of stdout: {}.", lambda: FORMATS)]
    report: Annotated[Texts, _Flag(REPORT, "FORMAT=FILE", "Also write a report to a file.")]
    show_all: Annotated[Switch, Option(REPORT, help="List every finding, without folding repeats.")]
    quiet: Annotated[Switch, _Flag(REPORT, help="Print the findings and nothing else.")]
    color: Annotated[Text, _Flag(REPORT, "WHEN", "Use colour: {}.", lambda: _WHEN)]
    stdin_filename: Annotated[File, _Flag(REPORT, "FILE", "The name of what stdin holds.")]
    write_baseline: Annotated[File, _Flag(REPORT, "FILE", "Record today's findings as known.")]
    no_check_urls: Annotated[Switch, _Flag(LIVE, help="Request no page, not even a sample.")]
    explain: Annotated[Text, _Flag(LEARN, "RULE", "Explain a rule, or a Search Console message.")]
    list_rules: Annotated[Switch, _Flag(LEARN, help="List the rules.")]
    version: Annotated[Switch, _Flag(LEARN, help="Show the version.")]
    config: Annotated[File, _Flag(LEARN, "FILE", "Use this configuration, not the nearest.")]


DECLARED = declared_in(_CommandOptions) | OPTIONS
FLAGS = {"--" + name.replace("_", "-"): option for name, option in DECLARED.items() if option.group}
GROUPS = (CHOOSE, REPAIR, REPORT, LIVE, LEARN)

QUOTING = "quote the whole of a value and no more, as in --header 'Name: value'"
_HELP = click.Option(["-h", "--help"], is_flag=True)
_HELP_COLUMN = 22  # one for all groups
_EXAMPLES = [
    ("sitemaplint sitemap.xml", "a file, or an index and children"),
    ("sitemaplint dist/", "a built site, pages included"),
    ("sitemaplint https://acme.net --check-urls", "a live site, or a preview"),
    ("sitemaplint sitemap.xml --fix", "repair it"),
    ('sitemaplint --explain "URL not allowed"', "start from Search Console"),
]


def _option(flag: str) -> click.Option:
    """It only collects words, since click's own errors would repeat secrets."""
    is_list = FLAGS[flag].form.is_list
    is_flag = None if FLAGS[flag].metavar else True  # False would make the value optional
    return click.Option([flag], is_flag=is_flag, multiple=is_list, shell_complete=_complete)


def _complete(context: click.Context, parameter: click.Parameter, word: str) -> list[Any]:
    """What a shell offers when Tab is pressed."""
    from click.shell_completion import CompletionItem

    option = DECLARED[parameter.name or ""]
    if option.form.is_path:
        return [CompletionItem(word, type="file")]
    choices = option.choices() if option.choices else ()
    if parameter.name in ("explain", "report"):  # they take more than these, so declare none
        choices = all_rules() if parameter.name == "explain" else FORMATS
    earlier, comma, _ = word.rpartition(",")
    offers = (earlier + comma + choice for choice in sorted(choices))
    return [offer for offer in offers if offer.startswith(word)]


def parsed(name: str, words: Any) -> Any:
    """An option's value, from what click collected."""
    option = DECLARED[name]
    with suppress(ValueError):  # the check then says what was expected
        words = option.form.parse(words)
    return checked(f"--{name.replace('_', '-')}" if option.group else name, words, option)


class Command(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP  # click's own looks for a translation, which adds 2% to a small run

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Options that are not given would add 2% to a small run. Hints and completion need them.
        given = {word.partition("=")[0] for word in args if word.startswith("--")}
        flags = FLAGS if ctx.resilient_parsing or given - FLAGS.keys() else given
        targets = click.Argument(
            ["targets"], nargs=-1, metavar="[TARGET]...", shell_complete=_complete
        )
        self.params = [targets, *map(_option, flags)]
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if "--header" in given or re.search(r"[^-\w]", error.option_name):  # perhaps a secret
                raise click.UsageError(f"there is an unknown option; {QUOTING}") from None
            raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write_dl(_EXAMPLES, col_max=44)
        for group in GROUPS:
            rows = [_help_row(flag, it) for flag, it in FLAGS.items() if it.group == group]
            with formatter.section(group):
                formatter.write_dl(rows)


def _help_row(flag: str, option: Option) -> tuple[str, str]:
    text = option.help.format(", ".join(option.choices() if option.choices else ()))
    usage = f"{flag} {option.metavar or ''}"
    return usage.ljust(_HELP_COLUMN), f"{text} Repeatable." if option.form.is_list else text
