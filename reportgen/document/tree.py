"""The nodes between analyses and writers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from reportgen.document.tables import Grid


@dataclass(frozen=True)
class Text:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str | None = None


@dataclass(frozen=True)
class Math:
    """Its TeX comes from a template, never from a spec or a data file."""

    tex: str


@dataclass(frozen=True)
class Ref:
    label: str


@dataclass(frozen=True)
class Cite:
    keys: tuple[str, ...]


Inline = Text | Math | Ref | Cite


@dataclass(frozen=True)
class Paragraph:
    content: list[Inline]


@dataclass(frozen=True)
class Conclusion(Paragraph):
    """Holds a finding or a caveat, in words."""

    id: str
    paths: tuple[str, ...]  # in results.json, of the values that its macro read
    is_caveat: bool = False
    of: tuple[str, ...] = ()  # a caveat's findings on page one; none if it concerns the study


@dataclass(frozen=True)
class Bullets:
    items: list[list["Block"]]
    start: int | None = None  # of a numbered list


@dataclass(frozen=True)
class Equation:
    tex: str


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Table:
    label: str
    caption: list[Inline]
    grid: Grid
    aliases: tuple[str, ...] = ()  # former labels, whose files and LaTeX labels still resolve
    whole_caption: list[Inline] | None = None  # with every row and column; None: as `caption`


@dataclass(frozen=True)
class Figure:
    label: str
    caption: list[Inline]
    alt: str
    draw: Callable[[Any], None]  # on a matplotlib figure
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    label: str
    title: str
    blocks: list["Block"] = field(default_factory=list)


Block = Paragraph | Bullets | Equation | Listing | Table | Figure | Section


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
        elif isinstance(block, Bullets):
            for item in block.items:
                yield from walk(item)


def inlines(blocks: Sequence[Block]) -> Iterator[Inline]:
    for block in walk(blocks):
        if isinstance(block, Paragraph):
            yield from block.content
        elif isinstance(block, Table | Figure):
            yield from block.caption


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    authors: list[str]
    date: str | None
    paper: str
    layout: str
    abstract: list[Block]
    body: list[Section]
    appendix: list[Section]
    unprinted: list[Table | Figure]  # still written as files
    warnings: Sequence[str] = ()  # for the author

    @property
    def blocks(self) -> list[Block]:
        return [*self.abstract, *self.body, *self.appendix]

    @cached_property
    def tables(self) -> list[Table]:
        return [block for block in walk(self.blocks) if isinstance(block, Table)]

    @property
    def all_tables(self) -> list[Table]:
        return [*self.tables, *(one for one in self.unprinted if isinstance(one, Table))]

    @cached_property
    def conclusions(self) -> list[Conclusion]:
        return [block for block in walk(self.blocks) if isinstance(block, Conclusion)]

    @cached_property
    def figures(self) -> list[Figure]:
        return [block for block in walk(self.blocks) if isinstance(block, Figure)]

    @cached_property
    def cited(self) -> list[str]:
        cites = (node for node in inlines(self.blocks) if isinstance(node, Cite))
        return list(dict.fromkeys(key for cite in cites for key in cite.keys))

    @cached_property
    def numbers(self) -> dict[str, tuple[str, str]]:
        """Tell what each label stands for, such as ("Table", "3")."""
        numbers: dict[str, tuple[str, str]] = {}

        def number(section: Section, word: str, mark: str) -> None:
            numbers[section.label] = word, mark
            parts = (block for block in section.blocks if isinstance(block, Section))
            for index, part in enumerate(parts, 1):
                number(part, word, f"{mark}.{index}")

        for index, section in enumerate(self.body, 1):
            number(section, "Section", str(index))
        for index, section in enumerate(self.appendix):
            number(section, "Appendix", chr(ord("A") + index))
        numbers |= {node.label: ("Table", str(n)) for n, node in enumerate(self.tables, 1)}
        numbers |= {node.label: ("Figure", str(n)) for n, node in enumerate(self.figures, 1)}
        return numbers
