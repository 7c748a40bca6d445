"""An analysis of regret: how far each algorithm falls behind the best one on an instance."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from reportgen.plugins import Analysis, Finding, Measure, Share

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Options(BaseModel):
    """Finds the algorithm that is never far behind the best."""

    tolerance: float = Field(0, ge=0, description="A regret up to this counts as close.")


@dataclass(frozen=True)
class Regret:
    n: int
    left_out: int
    largest: dict[str, float]
    close: dict[str, Share]
    safest: list[str]
    least: float
    labels: dict[str, str] = field(repr=False)  # which results.json does not need


def run(values: pd.DataFrame, measure: Measure, options: Options) -> Regret:
    losses = values if measure.direction == "minimize" else -values
    complete = losses[np.isfinite(losses).all(axis=1)]
    if complete.empty:
        raise ValueError("needs an instance on which every algorithm has a value")
    regrets = complete.sub(complete.min(axis=1), axis=0)
    largest = regrets.max()
    return Regret(
        n=len(complete),
        left_out=len(values) - len(complete),
        largest=largest.to_dict(),
        close=(regrets <= options.tolerance).mean().to_dict(),
        safest=list(largest.index[largest == largest.min()]),
        least=largest.min(),
        labels=values.attrs["labels"],
    )


def findings(result: Regret) -> Iterator[Finding]:
    macro = "one_is_safest" if len(result.safest) == 1 else "several_are_safest"
    yield Finding(macro, caveats=["left_out"] if result.left_out else [])


def table(result: Regret) -> pd.DataFrame:
    columns = {"Largest regret": result.largest, "Share of instances close": result.close}
    return pd.DataFrame(columns).rename(index=result.labels).rename_axis("Algorithm")


def draw(figure: "Figure", result: Regret) -> None:
    figure.set_figheight(0.6 + 0.25 * len(result.largest))
    axes = figure.subplots()
    rows = range(len(result.largest))
    axes.barh(rows, list(result.largest.values()), color="0.4")
    axes.set_yticks(rows, list(result.labels.values()), parse_math=False)  # a name may hold a $
    axes.invert_yaxis()
    axes.set_xlabel("Largest regret")


ANALYSIS = Analysis(
    options=Options,
    result=Regret,
    run=run,
    findings=findings,
    tables={"regrets": table},
    figures={"largest": draw},
    template=Path(__file__).with_name("regret.md.j2"),
    references=Path(__file__).with_name("references.toml"),
)
