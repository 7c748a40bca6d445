"""What the commands print, and how."""

import errno
import os
import re
import shutil
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from reportgen.errors import ReportgenError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write(stream: TextIO | None, text: str) -> None:
    """A reader may leave early, as `head` does; the exit status must still tell the verdict."""
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Else Python tries again at exit, and changes the status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # Windows reports a closed pipe as EINVAL.
        if stream is sys.stdout and error.errno not in (errno.EPIPE, errno.EINVAL):
            message = f"standard output cannot be written ({error.strerror}). Free some space."
            raise ReportgenError(message) from None


def say(text: str = "") -> None:
    write(sys.stdout, _CONTROL.sub("", text) + "\n")


def complain(text: str) -> None:
    write(sys.stderr, text + "\n")


def complain_of(error: Exception) -> int:
    """Tells the user what went wrong, and returns the exit status for it."""
    if isinstance(error, ReportgenError):
        complain(str(error))
    elif isinstance(error, MemoryError):
        complain("out of memory. Select fewer rows or measures, or use a larger machine.")
    else:
        complain("".join(traceback.format_exception(error)).rstrip())
        complain("This is a bug in reportgen. Please report it, with the lines above.")
        return 1
    return 2


def bullets(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    for line in lines:
        if sys.stdout and sys.stdout.isatty() and "\n" not in line:
            say(textwrap.fill(line, width, initial_indent="- ", subsequent_indent="  "))
        else:
            say(f"- {line}")


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        complain(f"warning: {line}")


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Shows the current stage on one line that is rewritten, and only on a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, since figures are drawn in forked processes
    with tqdm(bar_format="{elapsed} {desc}", leave=False) as line:
        yield line.set_description_str
