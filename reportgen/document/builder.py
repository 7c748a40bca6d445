"""What an analysis builds its section with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from reportgen.document.plain import plain
from reportgen.document.prose import Prose, exhibit_label
from reportgen.document.tables import EXTREME_COLUMNS, EXTREME_ROWS, Column, Grid
from reportgen.document.tree import Block, Figure, Inline, Section, Table, Text
from reportgen.names import slug

_WRITERS_LABELS = ("references", "downloads", "contents", "report", "reportgen")


@dataclass(frozen=True, kw_only=True)
class Exhibits:
    """Holds the names of all the tables and figures that an analysis can make."""

    main: tuple[str, ...]
    """Printed in the brief layout: one exhibit, or those that stand in for each other."""
    others: tuple[str, ...] = ()
    on_request: tuple[str, ...] = ()
    """Made only where `show` names them."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """What an exhibit needs that not every study has."""

    @property
    def names(self) -> list[str]:
        return [*self.main, *self.others, *self.on_request]


@dataclass
class Draft:
    """Holds what all sections of one document contribute to."""

    prose: Prose
    details: list[Block] = field(default_factory=list)
    unprinted: list[Table | Figure] = field(default_factory=list)
    labels: set[str] = field(default_factory=lambda: set(_WRITERS_LABELS))
    shown: dict[object, str] = field(default_factory=dict)
    evidence: dict[tuple[str, ...], "SectionBuilder"] = field(default_factory=dict)
    """By the name of an analysis and the keys of a part."""
    made: set[tuple[str, str]] = field(default_factory=set)
    """Each exhibit's analysis and name, whether it is printed or not."""
    on_figure: Callable[[Figure], None] = lambda figure: None
    """Hears of each figure to be printed, so that it can be drawn while the rest is worded."""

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
    """Each method names a macro of the section's template, and passes it the arguments."""

    draft: Draft
    template: str
    label: str = ""
    titles: tuple[str, ...] = ()  # of the sections that it lies in
    blocks: list[Block] = field(default_factory=list)
    analysis: str = ""
    exhibits: Exhibits | None = None
    chosen: tuple[str, ...] | None = None  # the exhibits to print, if the spec names them
    is_brief: bool = False  # only exhibits are kept, and by default only the main ones
    is_printed: bool = True

    def render(self, macro: str, *arguments: object) -> list[Block]:
        return self.draft.prose.blocks(self.template, macro, self.label, *arguments)

    def words(self, macro: str, *arguments: object) -> str:
        return self.draft.prose.words(self.template, macro, *arguments)

    def say(self, macro: str, *arguments: object) -> None:
        if self.is_printed and not self.is_brief:
            self.blocks.extend(self.render(macro, *arguments))

    def prints(self, name: str) -> bool:
        """Tells whether the exhibit of this name stands in the document."""
        if self.exhibits is None:
            return self.is_printed
        if name not in self.exhibits.names:
            raise KeyError(f"{self.analysis} does not declare the exhibit {name!r}")
        if self.chosen is not None:
            return name in self.chosen
        others = () if self.is_brief else self.exhibits.others
        return self.is_printed and name in (*self.exhibits.main, *others)

    def _caption(self, macro: str, arguments: tuple[object, ...]) -> list[Inline]:
        return self.draft.prose.line(self.template, macro, self.label, *arguments)

    def _add(self, name: str, exhibit: Table | Figure) -> None:
        exhibit = self.draft.prose.own_words.exhibit(exhibit)
        self.draft.made.add((self.analysis, name))
        if self.prints(name):
            self.blocks.append(exhibit)
            if isinstance(exhibit, Figure):
                self.draft.on_figure(exhibit)
        elif not (self.exhibits and name in self.exhibits.on_request):
            self.draft.unprinted.append(exhibit)

    def _labels(self, name: str, formerly: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        label, *aliases = (
            self.draft.claim(exhibit_label(self.label, n)) for n in (name, *formerly)
        )
        return label, tuple(aliases)

    def table(
        self,
        name: str,
        content: list[Column] | Grid,
        *arguments: object,
        caption: str | None = None,
        formerly: tuple[str, ...] = (),
        when_cut: tuple[object, ...] | None = None,
    ) -> None:
        """Adds a table, captioned by the macro NAME_table unless `caption` names another.

        `when_cut` are the macro's arguments where only the extreme rows are printed.
        """
        grid = content if isinstance(content, Grid) else Grid(content)
        label, aliases = self._labels(name, formerly)
        macro = caption or f"{name}_table"
        words = whole = self._caption(macro, arguments)
        if grid.is_cut:
            opening = self._caption(macro, when_cut) if when_cut else whole
            words = [*opening, Text(" "), *self._caption("cut_table", (len(grid), EXTREME_ROWS))]
        if grid.is_narrowed:
            counts = len(grid.columns) - grid.keys, EXTREME_COLUMNS
            words = [*words, Text(" "), *self._caption("narrowed_table", counts)]
        self._add(name, Table(label, words, grid, aliases, whole))

    def figure(
        self,
        name: str,
        draw: Callable[[Any], None],
        *arguments: object,
        caption: str | None = None,
        formerly: tuple[str, ...] = (),
    ) -> None:
        """Adds a figure, whose caption from the macro NAME_figure also serves screen readers."""
        label, aliases = self._labels(name, formerly)
        words = self._caption(caption or f"{name}_figure", arguments)
        self._add(name, Figure(label, words, plain(words), draw, aliases))

    def move_here(self, analysis: str, name: str, *keys: str) -> None:
        """Takes an exhibit out of its analysis's section. It keeps its label."""
        evidence = self.draft.evidence
        home = evidence.get((analysis, *keys)) or evidence[analysis,]
        for index, block in enumerate(home.blocks):
            if isinstance(block, Table | Figure) and block.label == exhibit_label(home.label, name):
                self.blocks.append(home.blocks.pop(index))
                return

    def first_to_show(self, subject: object) -> str:
        """Names the first section that asked about this subject, so that none repeats it."""
        return self.draft.shown.setdefault(subject, self.label)

    def section(self, title: str, label: str) -> Self:
        section = Section(self.draft.claim(label), title)
        self.blocks.append(section)
        titles = (*self.titles, title)
        return replace(self, label=section.label, titles=titles, blocks=section.blocks)

    def about(self, key: str) -> Self:
        """Gives the same section, with labels of their own for the exhibits about this key."""
        return replace(self, label=f"{self.label}-{slug(key)}")

    def holds_evidence(self, *keys: str) -> Self:
        """Findings with these keys refer here, and stand here if page one has no place for them."""
        self.draft.evidence[self.analysis, *keys] = self
        return self

    def part(self, title: str, *keys: str | None) -> Self:
        named = [key for key in keys if key]
        part = self.section(title, "-".join([self.label, *map(slug, named)]))
        self.draft.evidence.setdefault((self.analysis, *named), part)
        return part

    def appendix(self) -> Self:
        """Gives a section among the details, which templates call `ref("details")`."""
        title = ": ".join(self.titles[1:])
        details = replace(self.unprinted() if self.is_brief else self, blocks=self.draft.details)
        return details.section(title, exhibit_label(self.label, "details"))

    def unprinted(self) -> Self:
        """Opens a section that would make the document too long; its exhibits are still written."""
        return replace(self, is_printed=False)
