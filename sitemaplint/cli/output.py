"""Sends reports to stdout and to files, and progress and our own failures to stderr."""

import errno
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TextIO

import click

from sitemaplint.formats import FOR_A_TERMINAL, Style, render
from sitemaplint.formats.escape import printable
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Report

_SECONDS_BEFORE_PROGRESS = 0.7

ReportFiles = list[tuple[str, str]]
"""The format and the path of each `--report`."""


def write(content: str | bytes, *, to_stderr: bool = False) -> None:
    """Text goes out in the terminal's encoding. A reader that has gone away is no error."""
    stream = sys.stderr if to_stderr else sys.stdout
    if stream is None:
        return
    try:
        if isinstance(content, str):
            encoding = stream.encoding or "utf-8"
            content = content.encode(encoding, "backslashreplace").decode(encoding)
        click.echo(content, stream, nl=False, color=True)
    except OSError as error:
        # Python would try the flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise SitemaplintError(f"cannot write the report: {error.strerror}") from None


def complain(message: str) -> None:
    with suppress(SitemaplintError):  # there is nowhere left to say so
        write(f"sitemaplint: {printable(message)}\n", to_stderr=True)


def deliver(report: Report, files: ReportFiles, values: Mapping[str, Any]) -> None:
    """Writes every report. Under `--diff` the patch goes to stdout, and the report to stderr."""
    format, diff = values.get("format", "text"), "diff" in values
    style = Style(
        show_all=bool(values.get("show_all")), selected=values.get("selected", frozenset())
    )
    safe = [(format, path) for format, path in files if not _would_lose_a_run(report, path, values)]
    if safe:
        _save(report, safe, style, values)
    if format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append_summary(report, summary)
    if diff:
        _write_patch(report.patch)
    for failure in report.failures:
        complain(failure)
    if format not in FOR_A_TERMINAL:
        write(_encoded(format, report, style), to_stderr=diff)
    elif report.files or not report.failures:
        style = _for_stream(style, sys.stderr if diff else sys.stdout, values.get("color", "auto"))
        write(render(format, report, style._replace(quiet="quiet" in values)), to_stderr=diff)


def _would_lose_a_run(report: Report, path: str, values: Mapping[str, Any]) -> bool:
    """Whether the file is an earlier report that this run read, and has too little to replace."""

    def is_file_of(option: str) -> bool:
        return os.path.realpath(str(values.get(option, ""))) == os.path.realpath(path)

    asks_less = any(site.account and site.account.not_requested for site in report.sites)
    is_partial = asks_less and report.pages_checked < report.previous_checked / 2
    if not (report.shortfalls or report.sitemaps_not_checked or is_partial):
        return False
    if is_file_of("resume"):  # the new report has its rows, if the run got as far as its pages
        is_lost = not any(site.account and site.account.indexable for site in report.sites)
    else:
        is_lost = is_file_of("previous")
    if not (is_lost and os.path.isfile(path)):
        return False
    complain(f"left {path} as it was, since this run did not check everything")
    return True


def _save(report: Report, files: ReportFiles, style: Style, values: Mapping[str, Any]) -> None:
    from sitemaplint.cli.overwrite import check_report
    from sitemaplint.fix.atomic import is_stream, write_atomically

    replaced: ReportFiles = []
    for format, path in files:
        try:
            check_report(format, path, values)
            with suppress(OSError):  # the write then fails, and says why
                os.makedirs(os.path.dirname(path), exist_ok=True)
            write_atomically(path, _encoded(format, report, style))
            if not is_stream(path):
                replaced.append((format, path))
        except SitemaplintError as error:
            if str(error) not in report.failures:
                report.failures.append(str(error))
                _save(report, replaced, style, values)  # again, so that they tell of this failure


def _append_summary(report: Report, path: str) -> None:
    try:
        with open(path, "ab") as file:
            file.write(_encoded("markdown", report, Style()))
    except OSError as error:
        report.failures.append(f"cannot write the job summary: {error.strerror}")


def _write_patch(patch: bytes) -> None:
    """A terminal would obey the escapes in a sitemap; a pipe needs the patch byte for byte."""
    if sys.stdout and sys.stdout.isatty():
        text = patch.decode(errors="surrogateescape").replace("\t", "    ").replace("\r\n", "\n")
        write("\n".join(map(printable, text.split("\n"))))
    else:
        write(patch)


def _for_stream(style: Style, stream: TextIO | None, color: str) -> Style:
    if not (stream and stream.isatty()):
        return style._replace(colour=color == "always")
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    with suppress(OSError):
        style = style._replace(width=os.get_terminal_size(stream.fileno()).columns or style.width)
    return style._replace(colour=color == "always" or (color == "auto" and is_wanted))


def _encoded(format: str, report: Report, style: Style) -> bytes:
    return render(format, report, style).encode(errors="backslashreplace")


class ProgressBar:
    """It shows on a terminal, once a run has lasted long enough to need one."""

    def __init__(self) -> None:
        is_watched = sys.stderr and sys.stderr.isatty()
        self._due = time.monotonic() + _SECONDS_BEFORE_PROGRESS if is_watched else float("inf")
        self._bar: Any = None
        self._stage: tuple[str, int] | None = None

    def __call__(self, unit: str, done: int, total: int) -> None:
        if total < 2 or time.monotonic() < self._due:
            return
        if self._stage != (unit, total):
            from shutil import get_terminal_size

            from tqdm import tqdm

            self.close()
            tqdm.monitor_interval = 0  # no thread, since we may fork later
            self._stage = unit, total
            width = get_terminal_size().columns - 4  # or the "^C" of Ctrl-C would wrap it
            self._bar = tqdm(
                desc=f"Checking {unit}",
                total=total,
                initial=done,
                unit=f" {unit}",
                ncols=width,
                leave=False,
            )
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
