"""Markdown to tree nodes, for templates and for authors' own paragraphs.

A placeholder stands for whatever a template interpolates until the parsing is over, so a name
such as `*a$_$b*` is never taken for markup.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from reportgen.document.tree import (
    Block,
    Bullets,
    Cite,
    Equation,
    Inline,
    Listing,
    Math,
    Paragraph,
    Ref,
    Text,
)

_OPEN, _CLOSE = "\ue000", "\ue001"
BREAK = "\ue002"
_PLACEHOLDER = re.compile(f"{_OPEN}(.)([0-9a-f]*){_CLOSE}")
_MATH = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$", re.DOTALL)
_CITATION = re.compile(r"\s*\[(@[\w-]+(?:;\s+@[\w-]+)*)\]")
_BEFORE_PUNCTUATION = re.compile(
    f"[ \\n]+(?=[.,;:)](?:\\W|$)|{_OPEN}t(?:2c|2e|3a|3b)(?:20|{_CLOSE}))"
)
_EQUATION = re.compile(f"{_OPEN}e([0-9a-f]*){_CLOSE}")


def placeholder(text: str, kind: str = "t") -> str:
    """Hides text (t), a reference (r), citation (c), formula (m) or equation (e) from Markdown."""
    return f"{_OPEN}{kind}{text.encode().hex()}{_CLOSE}"


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _filled_in(text: str, style: Text) -> Iterator[Inline]:
    pieces = _PLACEHOLDER.split(text)
    yield replace(style, text=pieces[0])
    for kind, digits, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        content = bytes.fromhex(digits).decode()
        if kind == "t":
            yield replace(style, text=content)
        elif kind == "c":
            yield Cite(tuple(re.findall(r"[\w-]+", content)))
        else:
            yield Ref(content) if kind == "r" else Math(content)
        yield replace(style, text=after)


def _spans(node: SyntaxTreeNode, style: Text, has_placeholders: bool) -> Iterator[Inline]:
    if node.type in ("text", "code_inline"):
        style = replace(style, code=node.type != "text")
        yield from (
            _filled_in(node.content, style)
            if has_placeholders
            else [replace(style, text=node.content)]
        )
    elif node.type in ("softbreak", "hardbreak"):
        yield replace(style, text=" ")
    elif node.type == "link" and re.match("https?://|mailto:", address := str(node.attrs["href"])):
        style = replace(style, link=address)
    elif node.type in ("strong", "heading"):
        style = replace(style, bold=True)
    elif node.type == "em":
        style = replace(style, italic=True)
    for child in node.children:  # of an image, only the description: nothing is ever fetched
        yield from _spans(child, style, has_placeholders)


def _paragraph(node: SyntaxTreeNode, has_placeholders: bool) -> Paragraph:
    content: list[Inline] = []
    for span in _spans(node, Text(""), has_placeholders):
        last = content[-1] if content else None
        if not isinstance(span, Text):
            content.append(span)
        elif isinstance(last, Text) and replace(last, text=span.text) == span:
            content[-1] = replace(last, text=last.text + span.text)
        elif span.text:
            content.append(span)
    return Paragraph(content)


def _aligned_rows(table: SyntaxTreeNode) -> str:
    """An author's table has no caption or number, so it is set as a listing."""
    rows = [
        ["".join(inline.content for inline in cell.children) for cell in row.children]
        for part in table.children
        for row in part.children
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _blocks(parent: SyntaxTreeNode, has_placeholders: bool) -> Iterator[Block]:
    for node in parent.children:
        if node.type in ("paragraph", "heading"):
            equation = has_placeholders and _EQUATION.fullmatch(node.children[0].content)
            yield (
                Equation(bytes.fromhex(equation[1]).decode())
                if equation
                else _paragraph(node, has_placeholders)
            )
        elif node.type in ("bullet_list", "ordered_list"):
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            yield Bullets([list(_blocks(item, has_placeholders)) for item in node.children], start)
        elif node.type == "table":
            yield Listing(_aligned_rows(node))
        elif node.type in ("fence", "code_block"):
            yield Listing(node.content.rstrip("\n"))
        else:
            yield from _blocks(node, has_placeholders)


def from_author(text: str | None) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(_parser().parse(text or "")), has_placeholders=False))


def from_template(text: str) -> list[Block]:
    """Parses Markdown with $TeX$, $$displayed TeX$$ and [@citations]. Indentation means nothing."""

    def mathematics(match: re.Match[str]) -> str:
        tex = " ".join((match[1] or match[2]).split())
        return BREAK + placeholder(tex, "e") + BREAK if match[1] else placeholder(tex, "m")

    text = _CITATION.sub(
        lambda match: "\xa0" + placeholder(" ".join(match[1].split()), "c"),
        _MATH.sub(mathematics, text),
    )
    text = re.sub(" +", " ", re.sub(r"[ \n]*\n[ \n]*", "\n", text))
    # Lets a template end a sentence on a line of its own, or after a phrase that may be empty.
    text = _BEFORE_PUNCTUATION.sub("", text.replace(placeholder(""), ""))
    text = re.sub(r"[ \n]{2,}", lambda gap: "\n" if "\n" in gap[0] else " ", text)
    text = "\n\n".join(paragraph.strip(" \n") for paragraph in text.split(BREAK))
    return list(_blocks(SyntaxTreeNode(_parser().parse(text)), has_placeholders=True))
