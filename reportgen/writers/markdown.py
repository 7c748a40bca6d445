"""The findings as a short comment for a pull request or a CI job."""

import re
from collections.abc import Sequence

from reportgen.document.formats import counted
from reportgen.document.plain import without_references
from reportgen.document.tree import Inline, Paragraph
from reportgen.engine.findings import Place
from reportgen.layout.front_page import FrontPage
from reportgen.writers.outputs import Outputs

MOST_CHARACTERS = 6_000
_MARKUP = re.compile(r"[\\`*_\[\]<>|#$~&@]|(?<=\w):(?=[\w/])|(?<=www)\.|^[-+=]")


# GitHub links these even after a backslash, but not across a space of no width.
_MENTION = re.compile(r"(@(?=\w)|#(?=\d)|\bGH-(?=\d))", re.IGNORECASE)
_MOST_ROWS = 20


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _MENTION.sub("\\1\u200b", text.replace("\xa0", " ")))


def _line(content: Sequence[Inline]) -> str:
    spans = without_references(content)
    return "".join(f"**{_escape(s.text)}**" if s.bold else _escape(s.text) for s in spans)


def _item(paragraph: Paragraph) -> str:
    return "- " + re.sub(r"^(\d+)([.)] )", r"\1\\\2", _line(paragraph.content))


def _checks(outputs: Outputs) -> list[str]:
    """Gives one line, and a table with the worst first."""
    rows = []
    every = sorted(outputs.evaluation.checks, key=lambda one: one[1].severity, reverse=True)
    for analysis, check in every:
        if check.figures:
            figures = outputs.wording.state(check.figures, Place(analysis))
            verdict = f"**{check.verdict}**" if check.fails else check.verdict
            cells = verdict, _escape(check.name), " ".join(_line(one.content) for one in figures)
            rows.append(f"| {' | '.join(cells)} |")
    if not rows:
        return []
    listed = [check for _, check in every if check.figures]
    headline = outputs.wording.root.render("checks_headline", listed, _MOST_ROWS)
    lines = [_line(block.content) for block in headline if isinstance(block, Paragraph)]
    return [
        *lines,
        "",
        "| Verdict | Check | Result |",
        "| --- | --- | --- |",
        *rows[:_MOST_ROWS],
        "",
    ]


def _findings(front: FrontPage, count: int) -> list[str]:
    """Gives the first few, each with all its caveats."""
    kept = {finding.id for finding in front.findings[:count]}
    caveats = [one for one in front.caveats if not one.of or kept.intersection(one.of)]
    lines = list(map(_item, front.findings[:count]))
    if caveats:
        lines += ["", "**Caveats**", "", *map(_item, caveats)]
    if left := len(front.findings) - count:
        lines += ["", f"The full report has {counted(left, 'more finding')}."]
    return lines


def write_markdown(outputs: Outputs) -> bytes:
    opening = [f"## {_escape(outputs.evaluation.spec.title)}", "", *_checks(outputs)]
    for count in range(len(outputs.front.findings), -1, -1):
        text = "\n".join([*opening, *_findings(outputs.front, count)])
        if len(text) < MOST_CHARACTERS or count <= 1:
            break
    return f"{text}\n".encode()
