"""From arguments and configuration to a run and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

import click

from sitemaplint.cli import output
from sitemaplint.cli.parameters import DECLARED, QUOTING, Command, parsed
from sitemaplint.engine.run import run
from sitemaplint.engine.secrets import Secrets
from sitemaplint.engine.targets import Target, is_url, name_of
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.findings import Fix, grouped
from sitemaplint.model.limits import MAX_BYTES
from sitemaplint.model.report import Report
from sitemaplint.model.version import VERSION
from sitemaplint.parallel import usable_cores
from sitemaplint.paths import forward_slashes, is_on_disk
from sitemaplint.read.source import Source
from sitemaplint.settings.config import find_config, nearer_config
from sitemaplint.settings.options import Settings, TargetOptions, resolve

Values = dict[str, Any]

_ANY_TARGET = (
    "type `sitemaplint sitemap.xml`, `sitemaplint dist/` or "
    "`sitemaplint https://your.site`, or set targets in sitemaplint.toml"
)
_WITH_RECORDS = {"csv", "html"}
_REQUEST_PAGES = {"check_urls", "crawl", "resume", "sample"}


@click.command(
    "sitemaplint",
    cls=Command,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 passed; 1 findings at or above --fail-on; 2 could not do the job.",
)
def command(**arguments: Any) -> None:
    """Find every fault in a sitemap. TARGET is a file, a folder, an http(s) URL, or - for stdin."""
    words = {name: given for name, given in arguments.items() if given not in (None, False, ())}
    try:
        code = _execute(words)
    except KeyboardInterrupt:
        code = 130
    except Exception as error:
        output.complain(_failure(error, words))
        code = 2
    sys.exit(code)


def _execute(words: Values) -> int:
    if text := _information(words):
        output.write(text)
        return 0
    # Where the reports go is settled first, so that any later failure reaches them all.
    values = words | {
        name: parsed(name, words[name]) for name in words.keys() & {"format", "color"}
    }
    files = list(map(_report_file, words.get("report", ())))
    try:
        given = {name: parsed(name, words[name]) for name in words}
        values = _with_precedence(find_config(given.get("config"), DECLARED), given)
        report = _lint(values, given, files)
    except Exception as error:
        report = Report(None, datetime.now(UTC))
        report.failures.append(_failure(error, values))
    output.deliver(report, files, values)
    if on_report := click.get_current_context().obj:
        on_report(report)
    return report.exit_code


def _information(words: Values) -> str | None:
    """The answer to an option that lints nothing."""
    if "help" in words:
        return click.get_current_context().get_help() + "\n"
    if "explain" in words or "list_rules" in words:
        from sitemaplint.cli.explain import explanation, rule_list

        return explanation(words["explain"]) if "explain" in words else rule_list()
    return f"sitemaplint {VERSION}\n" if "version" in words else None


def _lint(values: Values, given: Values, files: output.ReportFiles) -> Report:
    patterns = dict.fromkeys(values.get("targets", ()))
    values["targets"] = names = [name for pattern in patterns for name in _expand_glob(pattern)]
    settings = _settings(values)
    values["selected"] = settings.chosen if any(values.get("select", ())) else frozenset()
    if files or settings.write_baseline:  # before the run, so that a slip costs no crawl
        from sitemaplint.cli.overwrite import check_outputs

        check_outputs(files, values)
    targets = _targets(names, values.get("stdin_filename"), settings)
    if not given.get("config"):
        settings = settings._replace(nearer=_nearer_settings(targets, values, given))
    with closing(output.ProgressBar()) as progress:
        return run(targets, settings, progress)


def _failure(error: Exception, values: Values) -> str:
    """The error as a message. A login may have slipped into any option, so all are scrubbed."""
    lists = (it if isinstance(it, tuple | list) else [it] for it in values.values())
    headers = values.get("header", ())
    secrets = Secrets((word for words in lists for word in words if word not in headers), headers)
    if isinstance(error, SitemaplintError):
        return secrets.scrub(str(error))
    return secrets.scrub(f"internal error, please report it with the file: {error!r}")


def _report_file(text: str) -> tuple[str, str]:
    format, _, path = text.partition("=")
    if not path:
        raise SitemaplintError(f'--report takes FORMAT=FILE, such as sarif=out.sarif, not "{text}"')
    return parsed("format", format), path


def _with_precedence(configured: Values, given: Values) -> Values:
    values = {"jobs": usable_cores(), **configured, **given}
    if "select" in given and "ignore" not in given:
        values.pop("ignore", None)  # asking for a rule overrules the configuration's ignoring it
    if "no_check_urls" in given:
        if asking := sorted(given.keys() & _REQUEST_PAGES):
            raise SitemaplintError(f"--no-check-urls contradicts --{asking[0].replace('_', '-')}")
        values = {name: values[name] for name in values.keys() - _REQUEST_PAGES}
        values["check_urls"] = False
    if "stdin_filename" in given and "targets" not in given:
        values["targets"] = ["-"]
    return values


def _settings(values: Values) -> Settings:
    repairs = "fix" in values or "diff" in values
    if "unsafe_fixes" in values and not repairs:
        raise SitemaplintError("--unsafe-fixes needs --fix or --diff")
    formats = {values.get("format"), *(_report_file(it)[0] for it in values.get("report", ()))}
    return resolve(values)._replace(
        fix=(Fix.UNSAFE if "unsafe_fixes" in values else Fix.SAFE) if repairs else None,
        keeps_records=not formats.isdisjoint(_WITH_RECORDS),
        keeps_fingerprints="csv" in formats,
    )


def _nearer_settings(
    targets: Sequence[Target], values: Values, given: Values
) -> dict[str, Settings]:
    """The settings of each target that has a nearer configuration. Equal ones are one object."""
    local = {*TargetOptions.__annotations__, "root"}
    replaced = local - {"fail_on"}  # a run is no laxer for a file that is silent on it
    inherited = {name: values[name] for name in values.keys() - replaced}
    names = filter(is_on_disk, map(name_of, targets))
    nearer: dict[str, Settings] = {}
    by_root: dict[str, Settings] = {}
    for folder, inside in grouped(names, lambda it: os.path.dirname(os.path.abspath(it))).items():
        if config := nearer_config(folder, DECLARED):
            own = {name: config[name] for name in config.keys() & local}
            settings = _settings(_with_precedence(inherited | own, given))
            nearer |= dict.fromkeys(inside, by_root.setdefault(config["root"], settings))
    return nearer


def _expand_glob(name: str) -> list[str]:
    """Expands `*`, since the configuration, the Action and Windows have no shell to do it."""
    if "*" in name and not is_url(name) and not os.path.exists(name):
        from glob import glob

        return sorted(map(forward_slashes, glob(name, recursive=True))) or [name]
    return [name]


def _targets(names: list[str], stdin_name: str | None, settings: Settings) -> list[Target]:
    if not names:
        from sitemaplint.site.project import what_to_type

        raise SitemaplintError(f"nothing to check; {what_to_type(os.curdir) or _ANY_TARGET}")
    if settings.headers and not all(is_url(it) or it == "-" or os.path.exists(it) for it in names):
        # It is not named, since it may be the secret half of a header.
        raise SitemaplintError(f"a target does not exist; {QUOTING}")
    if stdin_name and "-" not in names:
        raise SitemaplintError("--stdin-filename names the target -, which is not given")
    if settings.fix and (any(map(is_url, names)) or ("-" in names and not settings.diff)):
        raise SitemaplintError("only files on disk can be fixed; save the sitemap first")
    return [_stdin(stdin_name or "<stdin>") if name == "-" else name for name in names]


def _stdin(name: str) -> Source:
    if sys.stdin is None:
        raise SitemaplintError("cannot read stdin: it is closed")
    try:
        return Source(name, data=sys.stdin.buffer.read(MAX_BYTES + 1))
    except OSError as error:
        raise SitemaplintError(f"cannot read stdin: {error.strerror}") from None
