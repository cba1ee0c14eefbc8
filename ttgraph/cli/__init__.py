"""The command line. Results go to standard output; progress and logs to standard error."""

import atexit
import gc
import os
import signal
import sys
import threading
import warnings
from types import FrameType
from typing import Any

from ttgraph.cli.starting import defer_packages
from ttgraph.errors import InputError, TTGraphError

INTERRUPTED = 130
_SECONDS_TO_STOP = 1.0


def main() -> None:
    """Exit with 0 when all was done, 1 when something failed, and 2 for bad usage or input."""
    # Importing makes over 100,000 objects that all live on. Searching them for cycles, again and
    # again and once more at the exit, would be a quarter of a short run.
    # A command that runs for long must search often enough to keep its memory level.
    is_short = sys.argv[1:2] in (["report"], ["ask"])
    gc.set_threshold(500_000 if is_short else 100_000)
    atexit.register(gc.freeze)
    if is_short:
        defer_packages()

    from ttgraph.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    warnings.showwarning = _show_warning
    signal.signal(signal.SIGINT, _stop)
    try:
        app(prog_name="ttgraph")
    except TTGraphError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        _fail(f"{error.strerror or error}{place}. Check the disk's space and your rights.", 1)


def _fail(message: str, code: int) -> None:
    from ttgraph.logs import redact

    print(f"Error: {redact(message)}", file=sys.stderr)
    sys.exit(code)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def _stop(_signal: int, _frame: FrameType | None) -> None:
    # The graph waits for branches that are inside a query or a model call. Every file is written
    # whole or not at all, so there is nothing to lose by leaving without them.
    timer = threading.Timer(_SECONDS_TO_STOP, os._exit, [INTERRUPTED])
    timer.daemon = True
    timer.start()
    raise KeyboardInterrupt
