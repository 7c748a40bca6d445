"""What an analysis writes on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from reportgen.document.plain import plain
from reportgen.document.prose import Prose, exhibit_label
from reportgen.document.tables import EXTREME_ROWS, Column, Grid
from reportgen.document.tree import Block, Figure, Paragraph, Section, Table, Text
from reportgen.names import slug


@dataclass
class Draft:
    """What all pages of one document contribute to."""

    prose: Prose
    decisions: list[Paragraph] = field(default_factory=list)
    findings: list[Paragraph] = field(default_factory=list)
    caveats: list[Paragraph] = field(default_factory=list)
    details: list[Block] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    shown: dict[Any, str] = field(default_factory=dict)

    def claim(self, label: str) -> str:
        """Different names may share a slug."""
        unique, number = label, 1
        while unique in self.labels:
            number += 1
            unique = f"{label}-{number}"
        self.labels.add(unique)
        return unique


@dataclass(frozen=True)
class SectionBuilder:
    """Each method names a macro of the page's template, and passes it the arguments."""

    draft: Draft
    template: str
    label: str
    titles: tuple[str, ...]  # of the sections that it lies in
    blocks: list[Block]

    def render(self, macro: str, *arguments: Any) -> list[Block]:
        return self.draft.prose.blocks(self.template, macro, self.label, *arguments)

    def words(self, macro: str, *arguments: Any) -> str:
        return self.draft.prose.words(self.template, macro, *arguments)

    def say(self, macro: str, *arguments: Any) -> None:
        self.blocks.extend(self.render(macro, *arguments))

    def _collect(self, target: list[Paragraph], macro: str, *arguments: Any) -> None:
        for block in self.render(macro, *arguments):
            if isinstance(block, Paragraph) and block not in target:
                target.append(block)

    def finding(self, macro: str, *arguments: Any) -> None:
        """Each paragraph becomes a finding on page one."""
        self._collect(self.draft.findings, macro, *arguments)

    def decision(self, macro: str, *arguments: Any) -> None:
        """A finding that someone must act on, and that therefore comes first."""
        self._collect(self.draft.decisions, macro, *arguments)

    def caveat(self, macro: str, *arguments: Any) -> None:
        self._collect(self.draft.caveats, macro, *arguments)

    def _exhibit(self, name: str, macro: str, arguments: tuple[Any, ...]) -> tuple[str, list[Any]]:
        label = self.draft.claim(exhibit_label(self.label, name))
        return label, self.draft.prose.line(self.template, macro, self.label, *arguments)

    def table(self, name: str, content: list[Column] | Grid, *arguments: Any) -> None:
        """Captioned by the macro NAME_table."""
        grid = content if isinstance(content, Grid) else Grid(content)
        label, caption = self._exhibit(name, f"{name}_table", arguments)
        if grid.is_cut:
            cut = (len(grid), EXTREME_ROWS)
            caption += [Text(" "), *self.draft.prose.line(self.template, "cut_table", "", *cut)]
        self.blocks.append(Table(label, caption, grid))

    def figure(self, name: str, draw: Callable[[Any], None], *arguments: Any) -> None:
        """Captioned by the macro NAME_figure, whose text also describes it to screen readers."""
        label, caption = self._exhibit(name, f"{name}_figure", arguments)
        self.blocks.append(Figure(label, caption, plain(caption), draw))

    def first_to_show(self, subject: Any) -> str:
        """The label of the first page that asked about this subject, so that none repeats it."""
        return self.draft.shown.setdefault(subject, self.label)

    def section(self, title: str, label: str) -> "SectionBuilder":
        section = Section(self.draft.claim(label), title)
        self.blocks.append(section)
        return replace(
            self, label=section.label, titles=(*self.titles, title), blocks=section.blocks
        )

    def about(self, key: str) -> "SectionBuilder":
        """The same page, with labels of their own for the exhibits about this key."""
        return replace(self, label=f"{self.label}-{slug(key)}")

    def part(self, title: str, *keys: str | None) -> "SectionBuilder":
        return self.section(title, "-".join([self.label, *(slug(key) for key in keys if key)]))

    def appendix(self) -> "SectionBuilder":
        """A section among the details, which templates call `ref("details")`."""
        title = ": ".join(self.titles[1:])
        return replace(self, blocks=self.draft.details).section(
            title, exhibit_label(self.label, "details")
        )
