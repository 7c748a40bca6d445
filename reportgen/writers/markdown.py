"""The findings as a short comment for a pull request or a CI job."""

import re

from reportgen.document.plain import without_references
from reportgen.document.tree import Paragraph
from reportgen.writers.edition import Edition

MOST_CHARACTERS = 6_000
_MARKUP = re.compile(r"[\\`*_\[\]<>|#$~&@]|(?<=\w):(?=[\w/])|(?<=www)\.|^[-+=]")


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text.replace("\xa0", " "))


def _item(paragraph: Paragraph) -> str:
    spans = without_references(paragraph.content)
    text = "".join(f"**{_escape(s.text)}**" if s.bold else _escape(s.text) for s in spans)
    return "- " + re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def write_markdown(edition: Edition) -> bytes:
    title, front = edition.evaluation.spec.title, edition.front
    lines = [f"## {_escape(title)}", "", *map(_item, front.findings)]
    if front.caveats:
        lines += ["", "**Caveats**", "", *map(_item, front.caveats)]
    kept: list[str] = []
    length = 0
    for line in lines:
        length += len(line) + 1
        if length > MOST_CHARACTERS and len(kept) > 2:
            left = sum(line.startswith("- ") for line in lines[len(kept) :])
            kept += ["", f"The full report has {left} more findings and caveats."]
            break
        kept.append(line)
    return ("\n".join(kept) + "\n").encode()
