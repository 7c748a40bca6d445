"""The command line's entry point and exit statuses. Heavy modules load only once a command runs."""

import argparse
import gc
import signal
import sys
import traceback
from collections.abc import Sequence

from reportgen.cli.arguments import parser
from reportgen.errors import ReportgenError


def _run(arguments: argparse.Namespace) -> int:
    from reportgen.cli import commands

    status: int = getattr(commands, arguments.command)(arguments)
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args(argv)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(arguments)
    except ReportgenError as error:
        print(error, file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "out of memory. Select fewer rows or measures, or use a larger machine.",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except Exception:
        traceback.print_exc()
        print(
            "This is a bug in reportgen. Please report it, with the lines above.", file=sys.stderr
        )
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)


def run() -> int:
    """The entry point of a process that does nothing else."""
    # Imports make many objects that stay; searching them for cycles costs a fifth of a
    # small build, and searching them again at exit frees nothing that the system would not.
    gc.set_threshold(1_000_000)
    status = main()
    gc.freeze()
    return status
