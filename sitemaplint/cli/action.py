"""The last step of `action.yml`: from its inputs to the command, and back to its outputs."""

import os
import shlex
import sys

from sitemaplint.cli import main, output
from sitemaplint.model.findings import Severity
from sitemaplint.model.report import Report

_OPTIONS = {
    "base-url": "--base-url=",
    "host": "--host=",
    "profile": "--profile=",
    "fail-on": "--fail-on=",
    "sarif-file": "--report=sarif=",
}


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _words(name: str) -> list[str]:
    try:
        return shlex.split(_input(name).replace("\\\n", " "))
    except ValueError as error:  # the text is not repeated, since it may hold a secret header
        output.complain(f'cannot split the input "{name}": {str(error).lower()}')
        sys.exit(2)


def _set_outputs(report: Report) -> None:
    if report.exit_code > 1:  # "0 errors" would read as a pass
        return
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.writelines(f"{level}s={report.count(level)}\n" for level in Severity)


def run_action() -> None:
    options = [option + value for name, option in _OPTIONS.items() if (value := _input(name))]
    main(["--format=github", *options, *_words("args"), "--", *_words("targets")], _set_outputs)


if __name__ == "__main__":
    run_action()
