"""The command line."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType


def script() -> None:
    """The installed command. It ends at once, since freeing objects adds 5% to a small run."""
    code = 2
    atexit.register(lambda: os._exit(code))  # it runs last, after what libraries register
    try:
        main()
    except SystemExit as stop:
        code = int(stop.code or 0)
        raise


def main(arguments: list[str] | None = None, on_report: Callable[..., None] | None = None) -> None:
    """Runs the command and exits. `on_report` gets the `Report` once that has been written."""
    try:  # the imports are in here so that an early Ctrl-C gives no traceback
        _treat_sigterm_as_ctrl_c()
        from sitemaplint.parallel import pause_garbage_collection

        pause_garbage_collection()  # before the imports, which make many objects and no garbage
        from sitemaplint.cli.command import command

        # On Windows click would expand wildcards in URLs and option values too.
        command.main(arguments, prog_name="sitemaplint", windows_expand_args=False, obj=on_report)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # or Python searches every object for cycles as it exits


def _treat_sigterm_as_ctrl_c() -> None:
    # An event loop cancels its work in good order only where Ctrl-C has Python's own handler. A
    # background job ignores Ctrl-C, which blocking the signal does as well.
    if sys.platform != "win32" and signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _interrupt)


def _interrupt(_: int, frame: FrameType | None) -> None:
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)
