"""The command line's entry point and exit statuses. Heavy modules load only once a command runs."""

import gc
import io
import signal
import sys
from collections.abc import Sequence

from reportgen.cli.arguments import draws, parser
from reportgen.cli.terminal import complain, complain_of, write
from reportgen.errors import INTERRUPTS, system_faults
from reportgen.source_date import source_date


def _run(argv: Sequence[str] | None, owns_process: bool) -> int:
    try:
        arguments = parser().parse_args(argv)
    finally:
        write(sys.stdout, "")  # --help and --version leave their text in the buffer
    source_date()
    from reportgen.writers.workers import drawing_pool

    with drawing_pool(owns_process and draws(arguments)) as arguments.pool, system_faults():
        from reportgen.cli import commands
        from reportgen.plugins.installed import blaming_plugins

        with blaming_plugins():
            status: int = getattr(commands, arguments.command)(arguments)
    return status


def main(argv: Sequence[str] | None = None, owns_process: bool = False) -> int:
    """Runs a command and returns its exit status. Only a process that we own may be forked."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    before = {
        number: signal.signal(number, signal.default_int_handler)
        for number in INTERRUPTS
        if signal.getsignal(number) == signal.SIG_DFL  # `nohup` must keep its effect
    }
    try:
        return _run(argv, owns_process)
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except Exception as error:
        return complain_of(error)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run() -> int:
    """Runs the command of a process that does nothing else."""
    # Imports make many objects that stay; searching them for cycles costs a fifth of a
    # small build, and searching them again at exit frees nothing that the system would not.
    gc.set_threshold(1_000_000)
    status = main(owns_process=True)
    gc.freeze()
    return status
