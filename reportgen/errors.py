"""Faults in the call, the spec or the data, and the phrases that their messages share."""

import difflib
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

KeyPath = tuple[str | int, ...]
# These signals ask a build to stop. Windows has no SIGHUP.
INTERRUPTS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class ReportgenError(Exception):
    """Reports a fault that the user can mend. The message has one line for each."""


class SpecError(ReportgenError):
    """Faults at keys of the spec. Whoever knows the spec's file adds the lines."""

    def __init__(self, *faults: tuple[KeyPath, str]) -> None:
        super().__init__("\n".join(message for _, message in faults))
        self.faults = faults


class Unsuitable(ReportgenError):
    """The data cannot support this analysis or calculation."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        """A document may print the cause, but never the remedy."""
        super().__init__(f"{cause}. {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy

    def within(self, context: str) -> "Unsuitable":
        return Unsuitable(f"{context}{self.cause}", self.remedy)


def fault(file: str, line: int | None, message: str) -> ReportgenError:
    return ReportgenError(f"{file}:{line}: {message}" if line else f"{file}: {message}")


@contextmanager
def system_faults() -> Iterator[None]:
    """Reports what the system refuses, such as an overlong path, as a fault and not a bug."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        message = f"cannot be used ({error.strerror}). Check the path, or choose another."
        raise fault(str(error.filename)[:200], None, message) from None


def require(count: int, least: int, what: str, remedy: str = "Add more") -> None:
    if count < least:
        raise Unsuitable(
            f"needs at least {least} {what}, and has {count}",
            f"{remedy}, or leave this analysis out.",
        )


def listing(names: Iterable[str], most: int = 12) -> str:
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(word: str, choices: Sequence[str]) -> str:
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold()[:200], folded, n=1)
    if close:
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from {listing(choices, 20)}." if choices else "There is none to choose from."
