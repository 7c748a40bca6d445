"""The output of `go test -bench`."""

import re
from collections.abc import Iterator

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Malformed, understood
from reportgen.readers.harnesses.measurements import Measurement, Values, measured_table, values_in
from reportgen.readers.table import Harness, InputTable

NAME = "go test -bench"
_BENCHMARK = r"Benchmark(?![a-z])\S*"
_NAME = re.compile(rf"\s*({_BENCHMARK})(?:\s+|$)")
_NUMBERS = re.compile(r"\s*\d+((?:\s+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|NaN|[-+]Inf)\s+[^\s\d]\S*)+)\s*")
_FAILURE = re.compile(rf"--- FAIL: ({_BENCHMARK})")
_CRASH = re.compile(r"panic: |fatal error: |signal: |SIG[A-Z]+: ")
_STANDARD_UNITS = ("ns/op", "sec/op", "B/op", "allocs/op")


def recognises(content: Content) -> bool:
    if "Benchmark" not in content.head and "goos: " not in content.head:
        return False
    result = rf"^[ \t]*{_BENCHMARK}[ \t]+\d+[ \t]+[\d.e+]+[ \t]+[A-Za-z][\w-]*[/-]\w"
    return bool(re.search(rf"^goos: \w+\ngoarch: |{result}", content.head, re.MULTILINE))


def _values(text: str) -> Values:
    words, values = text.split(), Values()
    for number, unit in zip(words[::2], words[1::2], strict=True):
        is_standard = unit in _STANDARD_UNITS
        values |= values_in(float(number), unit) if is_standard else {unit: float(number)}
    return values


def _measurement(name: str, package: str, values: Values | None, line: int) -> Measurement:
    """The number of processors ends the name, unless it is 1. A failure may be named without it."""
    base = re.sub(r"-\d+$", "", name)
    suffixes = (name[len(base) :] or ("" if values else None), f" ({package})")
    return Measurement(base, values or {"time": None}, line, "ok" if values else "crash", suffixes)


def _measurements(lines: list[str]) -> Iterator[Measurement]:
    """What a benchmark prints comes between its name and its numbers."""
    package, running = "", None
    for number, line in enumerate(lines, 1):
        if line.startswith("pkg: "):
            package = line.removeprefix("pkg: ").strip()
        if named := _NAME.match(line):
            running, line = named[1], line[named.end() :]
        if failed := _FAILURE.search(line):
            yield _measurement(failed[1], package, None, number)
        elif running and (numbers := _NUMBERS.fullmatch(line)):
            yield _measurement(running, package, _values(numbers[1]), number)
        elif running and _CRASH.match(line):
            yield _measurement(running, package, None, number)
        elif not re.match(r"PASS|ok\s|FAIL|\s*--- SKIP", line):
            continue
        running = None


def _check_end(content: Content, lines: list[str], every: list[Measurement]) -> None:
    if lines[-1].strip() and "Benchmark".startswith(lines[-1].strip()[:9]):
        earlier = {measure for one in every[:-1] for measure in one.values} | {"time"}
        if not (every and every[-1].line == len(lines) and every[-1].values.keys() <= earlier):
            raise Malformed(len(lines), "this line is not complete")
    rest = lines[(every[-1].line or 0) if every else 0 :]
    has_header = any(line.startswith("goos: ") for line in lines)
    if has_header and not any(re.match(r"PASS|ok\s|FAIL|exit status", line) for line in rest):
        content.origin.warn(f"This output of {NAME} does not end with PASS or FAIL. Is it cut off?")


def _warn_of_settings(content: Content, lines: list[str], every: list[Measurement]) -> None:
    """A line `key: value` describes the results below it, which may then be no repetitions."""
    results = {one.line: one for one in every}
    settings: dict[str, str] = {}
    first: dict[tuple[object, ...], dict[str, str]] = {}
    for number, line in enumerate(lines, 1):
        if stated := re.match(r"([a-z][^\sA-Z:]*): (.*)", line):
            settings = settings | {stated[1]: stated[2]}
        elif one := results.get(number):
            before = first.setdefault((one.instance, one.suffixes), settings)
            if key := next((key for key in before if before[key] != settings[key]), None):
                content.origin.warn(
                    f"Took the results under {key!r} {before[key]!r} and {settings[key]!r} for "
                    "runs of one algorithm. To compare them, give each a file of its own."
                )
                return


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        lines = content.lines()
        every = list(_measurements(lines))
        _check_end(content, lines, every)
        _warn_of_settings(content, lines, every)
        # A benchmark that only holds others fails with them, and has no time of its own.
        names = {one.instance for one in every}
        parents = {name[: at.start()] for name in names for at in re.finditer("/", name)}
        every = [one for one in every if one.status == "ok" or one.instance not in parents]
        return measured_table(content, every, Harness(NAME, is_timing=True))
