"""A file as it is handed to a reader, with the views of it that several readers need."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from pydantic_core import from_json

from reportgen import limits
from reportgen.readers.files import too_large
from reportgen.readers.header import Expected
from reportgen.readers.table import Origin
from reportgen.spec.sources import FileOptions

_HEAD_BYTES = 1 << 18
_OUTLINE_BYTES = 1 << 22
# Code fences and comments, which people leave around JSON.
_NOT_JSON = re.compile(rb"^(```\w*|[ \t]*//.*)$", re.MULTILINE)
_JSON_START = re.compile(rb"(?:\s*+(?:```\w*|//.*)\n)*+\s*+(?=[\[{])")
# The colours of a terminal, and the time that a CI service writes before each line of its log.
_LOG_MARKS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|^\d{4}-\d\d-\d\dT[\d:.]+Z ", re.MULTILINE)


@dataclass
class Content:
    origin: Origin
    data: bytes  # in UTF-8 with Unix line ends, unless the format is binary
    options: FileOptions
    expected: Expected

    @property
    def path(self) -> PurePath:
        """Gives the path without the extension of a packer."""
        return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", self.origin.location))

    @cached_property
    def head(self) -> str:
        """Gives the start of the text, which is long enough to hold the first results of a log."""
        return _LOG_MARKS.sub("", self.data[:_HEAD_BYTES].decode(errors="replace"))

    def lines(self) -> list[str]:
        """Returns the lines of a log. The last is empty unless it lacks its line end."""
        self.check_size()
        return _LOG_MARKS.sub("", self.data.decode()).split("\n")

    @cached_property
    def _outline(self) -> Any:
        """Parses the first JSON value as far as it goes, to recognise a cut-off file too."""
        if not (start := _JSON_START.match(self.data)):
            return None
        # This parser refuses half of a surrogate pair, which the output of a model may hold.
        sample = self.data[start.end() : _OUTLINE_BYTES].replace(b"\\ud", b"\\u0")
        try:
            return from_json(sample, allow_partial=True)
        except ValueError:
            return None

    def at(self, *path: str | int) -> Any:
        """Returns the JSON value at a path, or None. The step 0 is the first entry."""
        value = self._outline
        for step in path:
            if isinstance(value, dict):
                value = next(iter(value.values()), None) if step == 0 else value.get(step)
            else:
                value = value[0] if isinstance(value, list) and value and step == 0 else None
        return value

    def fields(self, *path: str | int) -> set[str]:
        return set(value) if isinstance(value := self.at(*path), dict) else set()

    def is_json_list(self) -> bool:
        return isinstance(self._outline, list)

    def check_size(self) -> None:
        if len(self.data) > limits.WORKBOOK_BYTES:
            raise too_large(self.origin, limits.WORKBOOK_BYTES)

    def check_values(self, count: int) -> None:
        """Refuses a document that would take too much memory as one tree."""
        if count > limits.DOCUMENT_VALUES:
            raise self.origin.fault(
                None,
                f"this is over the limit of {limits.DOCUMENT_VALUES:,} values in one document. "
                "Split it, or save its results as CSV or JSON Lines.",
            )

    def json_text(self) -> str:
        self.check_size()
        has_marks = b"```" in self.data or b"//" in self.data
        return (_NOT_JSON.sub(b"", self.data) if has_marks else self.data).decode()

    def json(self) -> Any:
        self.check_values(self.data.count(b",") + self.data.count(b"{"))
        return json.loads(self.json_text())
