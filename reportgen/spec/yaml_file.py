"""YAML with line numbers. Every scalar stays text, so that release 2.10 is never 2.1."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from reportgen import limits
from reportgen.errors import KeyPath, ReportgenError, fault
from reportgen.names import clean
from reportgen.spec.text import to_utf8

_NULLS = {"", "~", "null", "Null", "NULL"}
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_BARE_PATTERN = re.compile(r"[\w/.-]\{\w+\}|\{\w+\}[\w/.-]|[\s\[]\*")


@dataclass(frozen=True)
class Positions:
    file: str
    lines: dict[KeyPath, int]

    def line(self, path: KeyPath) -> int | None:
        """Returns the line of this key, or of the nearest one above it that was written."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path)

    def error(self, faults: list[tuple[KeyPath, str]]) -> ReportgenError:
        placed = sorted(dict.fromkeys(faults), key=lambda item: self.line(item[0]) or 0)
        return ReportgenError(
            "\n".join(str(fault(self.file, self.line(path), message)) for path, message in placed)
        )


def _without_value(key: str) -> str:
    """YAML reads `{limit: 3,600}` as a limit of 3 and a key 600."""
    remedy = "Give it one. Several values go in [ ], and text with a comma or braces in quotes."
    if key[:1].isdigit():
        remedy = "A comma ends a value: write numbers like 0.05 and 3600."
    elif ":" in key:
        remedy = "Put a space after the colon."
    return f"{key!r} reads as a key without a value. {remedy}"


class _Builder:
    def __init__(self, file: str, stream: Iterator[Any]) -> None:
        self.file, self.stream = file, stream
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.characters = 0
        self.faults: list[tuple[KeyPath, str]] = []

    def fail(self, event: Any, message: str) -> ReportgenError:
        return fault(self.file, event.start_mark.line + 1, message)

    def count(self, event: Any, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > limits.SPEC_VALUES or self.characters > 4 * limits.SPEC_BYTES:
            raise self.fail(
                event,
                f"with its aliases expanded, the spec is over the limit of {limits.SPEC_VALUES:,} "
                f"values or {4 * limits.SPEC_BYTES:,} characters. Keep data in result files.",
            )

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), end):
            yield event

    def node(self, event: Any, path: KeyPath) -> Any:
        if len(path) > limits.SPEC_DEPTH:
            raise self.fail(event, f"nested over {limits.SPEC_DEPTH} deep. Check the brackets.")
        self.lines.setdefault(path, event.start_mark.line + 1)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.fail(event, f"*{event.anchor} names no anchor. Put a pattern in quotes.")
            value, values, characters = self.anchors[event.anchor]
            self.count(event, values, characters)
            return value
        before = self.values, self.characters
        self.count(event, 1, len(getattr(event, "value", "")))
        if isinstance(event, events.ScalarEvent):
            value = event.value
        elif isinstance(event, events.SequenceStartEvent):
            items = enumerate(self.until(events.SequenceEndEvent))
            value = [self.node(item, (*path, index)) for index, item in items]
        else:
            value = self.mapping(path, bool(event.flow_style))
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before[0], self.characters - before[1]
        return value

    def mapping(self, path: KeyPath, in_braces: bool) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for event in self.until(events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self.fail(event, "a key must be plain text. Put a pattern in quotes.")
            key = clean(event.value)
            if (*path, key) in self.lines:
                first = self.lines[*path, key]
                self.faults.append(((*path, key), f"{key!r} is also on line {first}. Keep one."))
            self.lines[*path, key] = event.start_mark.line + 1
            start = next(self.stream)
            value = self.node(start, (*path, key))
            if key == "<<":
                for parent in value if isinstance(value, list) else [value]:
                    if not isinstance(parent, dict):
                        raise self.fail(event, "`<<` merges mappings. Give it the alias of one.")
                    merged = parent | merged
            elif isinstance(start, events.ScalarEvent) and not start.style and value in _NULLS:
                if path[-1:] == ("where",):
                    own[key] = value  # it selects the empty cells
                elif in_braces and not value:
                    self.faults.append(((*path, key), _without_value(key)))
                elif path == ("measures",):
                    own[key] = {}  # so that its direction is asked for
            else:
                own[key] = value
        return merged | own


def _syntax_error(error: YAMLError, text: str, file: str) -> ReportgenError:
    mark = getattr(error, "problem_mark", None)
    line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
    source = (text.split("\n")[line:] or [""])[0]
    remedy = "Check the indentation and brackets, and put text that holds ': ' in quotes."
    if "\t" in source:
        remedy = "Indent with spaces, not tabs."
    elif _BARE_PATTERN.search(source):
        remedy = "Put a pattern in quotes."
    elif '"' in source and "\\" in source:
        remedy = "Write paths with / instead of \\."
    cause = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
    return fault(file, line + 1, f"not valid YAML ({cause}). {remedy}")


def read_yaml(raw: bytes, file: str) -> tuple[Any, Positions, list[tuple[KeyPath, str]]]:
    """Returns the content, where each key stands, and the faults that do not stop the reading."""
    if len(raw) > limits.SPEC_BYTES:
        message = f"over {limits.SPEC_BYTES:,} bytes, the limit for a spec. Is this a result file?"
        raise fault(file, None, message)
    text = _FENCE.sub("", to_utf8(raw, file)[0].decode().replace("\xa0", " "))
    builder = _Builder(file, YAML(typ="safe", pure=True).parse(text))
    content = None
    try:
        for event in builder.stream:
            if isinstance(event, events.NodeEvent) and getattr(event, "value", None) != "":
                if content is not None:
                    raise builder.fail(event, "a second document starts here. Remove the `---`.")
                content = builder.node(event, ())
    except YAMLError as error:
        raise _syntax_error(error, text, file) from None
    except (ValueError, OverflowError, AssertionError):
        raise fault(file, None, "not valid YAML. Check its `%` lines and `\\` escapes.") from None
    return content, Positions(file, builder.lines), builder.faults


def write_yaml(content: Any) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = None
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda *_: True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 88
    text = io.StringIO()
    yaml.dump(content, text)
    return text.getvalue()
