"""The output of `cargo bench`, from Rust's own harness or from Criterion.rs."""

import re
from collections.abc import Iterator

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Malformed, understood
from reportgen.readers.harnesses.measurements import (
    Measurement,
    measured_table,
    unknown_unit,
    values_in,
)
from reportgen.readers.table import Harness, InputTable

NAME = "cargo bench"
_TARGET = re.compile(r"\s*Running .*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\)?\s*$")
_TEST = re.compile(r"\s*test (.+?) \.\.\.(?: |$)")
_BENCH = re.compile(r"\s*bench: +([\d,.]+) (\S+) \(\+/- +[\d,.]+\)")
_WARMING_UP = re.compile(r"Benchmarking (.+): Warming up")
# The middle of the three is the estimate. Changes against a baseline are in per cent.
_INTERVAL = re.compile(r"time: +\[[\d.]+ [^\s\]]+ +([\d.]+) ([^\s\]]+) +[\d.]+ [^\s\]]+ *\]")
_MARKS = re.compile(
    r"^ *test .* \.\.\. bench: |^running \d+ tests?$|^Benchmarking .+: Warming up"
    rf"|(^| ){_INTERVAL.pattern} *$",
    re.MULTILINE,
)


def recognises(content: Content) -> bool:
    head = content.head
    if not any(word in head for word in ("bench: ", "running ", "time: ", "Benchmarking ")):
        return False
    return bool(_MARKS.search(head))


def _measurements(lines: list[str]) -> Iterator[Measurement]:
    """Criterion gives a long name a line of its own, and what a benchmark prints may intervene."""
    target, running, above = "", None, ""
    for number, whole in enumerate(lines, 1):
        line = whole
        if started := _TARGET.match(line):
            target, running = f" ({started[1]})", None
        elif named := _TEST.match(line) or _WARMING_UP.match(line):
            running, line = named[1].strip(), line[named.end() :]
        if result := _INTERVAL.search(line):
            running = line[: result.start()].strip() or above
        if running and (result := result or _BENCH.match(line)):
            values = values_in(float(result[1].replace(",", "")), result[2], "minimize")
            yield Measurement(running, values, number, suffixes=(target, unknown_unit(result[2])))
            running = None
        elif running and re.match(r"FAILED|thread .* panicked|error: ", line):
            yield Measurement(running, {"time": None}, number, "crash", (target,))
            running = None
        elif re.match(r"ok\b|ignored", line):
            running = None
        elif re.search(r"^\s*bench: |\btime: +\[(?![^\]]*%)", line):
            raise Malformed(number, "this result is not complete")
        above = whole.strip() or above


def _check_end(lines: list[str]) -> None:
    """Rust's own harness says how many results will follow."""
    due = 0
    for line in lines:
        if announced := re.fullmatch(r"running (\d+) tests?", line.strip()):
            due = int(announced[1])
        elif re.match(r"test result: |error: ", line):
            due = 0
        elif (test := _TEST.match(line)) and line[test.end() :].strip():
            due -= 1
    if due > 0:
        raise Malformed(len(lines) - (not lines[-1]), f"it lacks {due} of the announced results")


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        lines = content.lines()
        every = list(_measurements(lines))
        _check_end(lines)
        return measured_table(content, every, Harness(NAME, is_timing=True))
