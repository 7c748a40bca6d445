"""What the commands print, and how."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    try:
        print(_CONTROL.sub("", text), flush=True)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. The exit status must still tell the verdict.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def bullets(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    for line in lines:
        wrap = sys.stdout.isatty() and "\n" not in line
        say(
            textwrap.fill(line, width, initial_indent="- ", subsequent_indent="  ")
            if wrap
            else f"- {line}"
        )


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        print(f"warning: {line}", file=sys.stderr)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """One line that is rewritten, and only on a terminal."""
    is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    width = shutil.get_terminal_size().columns - 1

    def show(text: str) -> None:
        if is_live:
            print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda stage: show(f"{stage}…")
    finally:
        show("")
