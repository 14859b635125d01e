"""The Python API."""

import os
from typing import Unpack

from sitemaplint.engine.run import run
from sitemaplint.engine.targets import Target
from sitemaplint.model.errors import SitemaplintError
from sitemaplint.model.report import Report
from sitemaplint.paths import forward_slashes
from sitemaplint.read.source import Source
from sitemaplint.settings.options import OPTIONS, Options, checked, resolve
from sitemaplint.wording import one_of


def lint(*targets: str | os.PathLike[str] | bytes, **options: Unpack[Options]) -> Report:
    """Lints files, folders, URLs or the bytes of a sitemap, just as the command does.

    No configuration file is read and nothing is written. Raises `SitemaplintError` where the
    command would exit with 2; its `report` holds what was found, if the run got that far.
    """
    if not targets:
        raise SitemaplintError("lint() needs a path, a URL or bytes")
    named: list[Target] = [
        Source(f"<bytes {number}>" if len(targets) > 1 else "<bytes>", data=target)
        if isinstance(target, bytes)
        else forward_slashes(os.fspath(target))
        for number, target in enumerate(targets, 1)
    ]
    values = {}
    for name, value in options.items():
        option = OPTIONS[one_of("option", name, OPTIONS)]
        if value is not None:
            values[name] = checked(name, value, option)
    report = run(named, resolve(values)._replace(keeps_records=True))
    if report.interrupted:
        raise KeyboardInterrupt
    if report.failures:
        incomplete = SitemaplintError("; ".join(report.failures))
        incomplete.report = report
        raise incomplete
    return report
