"""The benchmarks in the console and XML reports of Catch2."""

import re
from collections.abc import Iterator

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Malformed, understood, xml_events
from reportgen.readers.harnesses.measurements import Measurement, measured_table, values_in
from reportgen.readers.table import Harness, InputTable

NAME = "Catch2"
_TABLE = re.compile(r"^benchmark name +samples +iterations +(est|mean)", re.MULTILINE)
_BANNER = re.compile(r" is a Catch2? v[\d.]+\S* host application")
_TIME = r"([\d.]+(?:e[-+]?\d+)?) (ns|us|ms|s|m)"
# The first row ends in an estimate of the running time, or in the mean if there is no analysis.
_FIRST_ROW = re.compile(rf"(?:^| )\d+ +\d+ +{_TIME} *$")
_STATISTICS = re.compile(rf"(?:^| ){_TIME} +{_TIME} +{_TIME} *$")
_RULE = re.compile(r"([-.=])\1{39,}\s*")


def _is_xml(content: Content) -> bool:
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)*<Catch(2TestRun)?\b", content.head))


def recognises(content: Content) -> bool:
    head = content.head
    is_console = "benchmark name " in head and _TABLE.search(head)
    return bool(is_console or _BANNER.search(head[:1000]) or _is_xml(content))


def _measurement(path: list[str], mean: tuple[str, str] | None, line: int | None) -> Measurement:
    name = " / ".join(path)
    if not mean:
        return Measurement(name, {"time": None}, line, "crash")
    return Measurement(name, values_in(float(mean[0]), "min" if mean[1] == "m" else mean[1]), line)


def _from_xml(content: Content) -> Iterator[Measurement]:
    path = []
    for event, element in xml_events(content, NAME):
        if element.tag not in ("TestCase", "Section", "BenchmarkResults"):
            continue
        if event == "start":
            path.append(element.attrib["name"].strip())
            continue
        if element.tag == "BenchmarkResults":
            mean = element.find("mean")
            yield _measurement(path, None if mean is None else (mean.attrib["value"], "ns"), None)
        path.pop()
        element.clear()


def _titles(lines: list[str]) -> list[str]:
    """Returns the test case and its sections, which are indented by two. Long titles wrap."""
    titles: list[str] = []
    for line in lines:
        if titles and not re.match(r"  \S", line):
            titles[-1] += f" {line.strip()}"
        else:
            titles.append(line.strip())
    return titles


def _rows(
    titles: list[str], rows: list[tuple[int, str]], is_analysed: bool
) -> Iterator[Measurement]:
    """Reads one table. A name may wrap over the lines before its numbers."""
    words: list[str] = []
    started = None  # the line of a benchmark whose mean is due
    for number, line in rows:
        first, statistics = _FIRST_ROW.search(line), _STATISTICS.search(line)
        if "Benchmark failed (" in line:
            words += [] if started else line.partition("Benchmark failed (")[0].split()
            yield _measurement([*titles, " ".join(words)], None, number)
        elif statistics and not started:
            continue  # the standard deviation
        elif found := statistics or first:
            if first and started:
                raise Malformed(started, "this benchmark has no mean")
            words += line[: found.start()].split()
            if first and is_analysed:
                started = number
                continue
            yield _measurement([*titles, " ".join(words)], (found[1], found[2]), number)
        elif line.strip():
            words += [] if started else line.split()
            continue
        elif started:
            continue
        words, started = [], None
    if started:
        yield _measurement([*titles, " ".join(words)], None, started)


def _from_console(lines: list[str]) -> Iterator[Measurement]:
    """Rules divide the report: a title stands above a place in the source, a table below a head."""
    blocks: list[tuple[str, list[tuple[int, str]]]] = [("", [])]
    for number, line in enumerate(lines, 1):
        if _RULE.fullmatch(line):
            blocks.append((line[0], []))
        else:
            blocks[-1][1].append((number, line))
    titles: list[str] = []
    for at, (rule, rows) in enumerate(blocks):
        if rule == "." and at >= 2:
            titles = _titles([line for _, line in blocks[at - 2][1]])
        head = _TABLE.search("\n".join(line for _, line in rows))
        if head and at + 1 < len(blocks):
            yield from _rows(titles, blocks[at + 1][1], head[1] == "est")


def _check_end(lines: list[str], every: list[Measurement]) -> None:
    text = "\n".join(lines)
    is_open = _BANNER.search(text) and not re.search(r"^={40}", text, re.MULTILINE)
    if is_open or (every and every[-1].status != "ok" and "=" * 40 not in text):
        raise Malformed(len(lines) - (not lines[-1]), "it ends before its totals")


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        if _is_xml(content):
            every = list(_from_xml(content))
        else:
            every = list(_from_console(lines := content.lines()))
            _check_end(lines, every)
        return measured_table(content, every, Harness(NAME, is_timing=True))
