"""The command line's entry point and exit statuses. Heavy modules load only once a command runs."""

import gc
import io
import signal
import sys
import traceback
from collections.abc import Sequence

from reportgen import spec
from reportgen.cli.arguments import draws, parser
from reportgen.cli.terminal import complain, write
from reportgen.errors import ReportgenError, system_faults
from reportgen.source_date import source_date


def _run(argv: Sequence[str] | None, owns_process: bool) -> int:
    try:
        arguments = parser().parse_args(argv)
    finally:
        write(sys.stdout, "")  # --help and --version leave their text in the buffer
    source_date()
    spec.describes_keys = not owns_process or arguments.command == "schema"
    from reportgen.writers.workers import drawing_pool

    with drawing_pool(owns_process and draws(arguments)) as arguments.pool, system_faults():
        from reportgen.cli import commands

        status: int = getattr(commands, arguments.command)(arguments)
    return status


def main(argv: Sequence[str] | None = None, owns_process: bool = False) -> int:
    """Only a process of our own may be forked."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(argv, owns_process)
    except ReportgenError as error:
        complain(str(error))
        return 2
    except MemoryError:
        complain("out of memory. Select fewer rows or measures, or use a larger machine.")
        return 2
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except Exception:
        complain(traceback.format_exc().rstrip())
        complain("This is a bug in reportgen. Please report it, with the lines above.")
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)


def run() -> int:
    """The entry point of a process that does nothing else."""
    # Imports make many objects that stay; searching them for cycles costs a fifth of a
    # small build, and searching them again at exit frees nothing that the system would not.
    gc.set_threshold(1_000_000)
    status = main(owns_process=True)
    gc.freeze()
    return status


# CPython keeps frames in 16 kB chunks, and maps and unmaps one whenever calls cross their edge:
# some 20,000 times in a build. A frame of just over 512 kB gets 1 MB, with room for all above it.
run.__code__ = run.__code__.replace(co_stacksize=2**16)
