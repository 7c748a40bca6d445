"""What `reportgen.build` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen.document.plain import plain
from reportgen.layout.front_page import FrontPage
from reportgen.writers.edition import Edition


@dataclass(frozen=True)
class _Analysis:
    kind: str
    results: Sequence[Any]


@dataclass(frozen=True, kw_only=True)
class Report:
    """A finished build.

    `analyses[id].results` are frozen objects whose attributes are the keys of results.json
    (`class_` for `class`). `exit_status` is 3 if a gate failed, else 0.
    """

    analyses: dict[str, _Analysis] = field(repr=False)
    findings: list[str]
    caveats: list[str]
    warnings: list[str]
    folder: Path
    files: list[Path] = field(repr=False)
    exit_status: int
    _edition: Edition = field(repr=False, compare=False)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the document, whole and at full precision, by its label."""
        frames: dict[str, pd.DataFrame] = {}
        for table in self._edition.document.all_tables:
            headers, columns = zip(*table.grid.raw_columns(), strict=True)
            frame = pd.DataFrame(dict(enumerate(columns))).set_axis(headers, axis=1)
            frames |= dict.fromkeys((table.label, *table.aliases), frame)
        return frames

    def _repr_html_(self) -> str:
        def items(lines: list[str]) -> str:
            return "<ul>" + "".join(f"<li>{escape(line)}</li>" for line in lines) + "</ul>"

        notes = self.caveats + self.warnings
        caveats = f"<p><b>Caveats</b></p>{items(notes)}" if notes else ""
        heading = f"<h3>{escape(self._edition.evaluation.spec.title)}</h3>"
        # The classes keep a notebook from reading dollar signs as mathematics.
        body = heading + items(self.findings) + caveats
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def make_report(
    edition: Edition, front: FrontPage, warnings: list[str], folder: Path, files: list[str]
) -> Report:
    outcomes = edition.evaluation.study.outcomes
    return Report(
        analyses={name: _Analysis(one.kind, one.results) for name, one in outcomes.items()},
        findings=[plain(finding.content) for finding in front.findings],
        caveats=[plain(caveat.content) for caveat in front.caveats],
        warnings=warnings,
        folder=folder,
        files=[folder / name for name in files],
        exit_status=3 if edition.evaluation.fails else 0,
        _edition=edition,
    )
