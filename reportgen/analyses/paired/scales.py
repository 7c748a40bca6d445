"""The scale on which two algorithms' values are compared."""

from typing import Literal

import numpy as np

from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.stats.common import Array
from reportgen.stats.paired import ScaledValues

Scale = Literal["difference", "ratio", "gap"]
_WIDE = 10  # instances whose means span more than this factor are compared by ratios


def _suitable(study: Study, measure: str, values: Array, optimum: Array) -> Scale:
    spec = study.spec
    has_limit = measure == spec.limited_measure
    is_its_own = spec.has_optimum(measure) and (spec.optimum_of or not has_limit)
    if is_its_own and np.all(np.isfinite(optimum) & (optimum != 0)):
        return "gap"
    rows = values[np.isfinite(values).any(axis=1)]
    if not len(rows) or np.nanmin(rows) <= 0:
        return "difference"
    means = np.nanmean(rows, axis=1)
    return "ratio" if has_limit or means.max() > _WIDE * means.min() else "difference"


def on_scale(
    study: Study, measure: str, rows: Array, names: list[str], wanted: Scale | Literal["auto"]
) -> tuple[Scale, ScaledValues]:
    data, sign = study.data, study.spec.measures[measure].sign
    cells = np.ix_(rows, np.array(data.columns(names)))
    values, optimum = data.scores(measure).values[cells], data.optimum(measure)[rows]
    failed = np.isposinf(study.upper_losses(measure)[cells])
    scale = _suitable(study, measure, values, optimum) if wanted == "auto" else wanted
    if scale == "difference":
        return scale, ScaledValues(values, values, np.abs(values), failed, sign)
    if scale == "ratio":
        if (values <= 0).any():
            row, column = np.argwhere(values <= 0)[0]
            raise Unsuitable(
                f"`scale: ratio` needs values above 0, but {names[column]!r} has "
                f"{values[row, column]:g} on instance {data.instances[rows[row]]!r}",
                "Use `scale: difference`, or give the measure a `floor`.",
            )
        logs = np.log(values)
        return scale, ScaledValues(values, logs, 1 + np.abs(logs), failed, sign)
    if not study.spec.has_optimum(measure):
        raise Unsuitable(f"`scale: gap` needs an optimum of {measure!r}", "Add `optimum_of`.")
    if (lacking := ~np.isfinite(optimum) | (optimum == 0)).any():
        raise Unsuitable(
            "`scale: gap` needs an optimum other than 0, which instance "
            f"{data.instances[rows[lacking.argmax()]]!r} lacks",
            "Add it under `instances`, or use `scale: difference`.",
        )
    size = np.abs(optimum[:, None])
    gaps = sign * (values - optimum[:, None]) / size
    return scale, ScaledValues(values, gaps, 1 + np.abs(values) / size, failed, 1)
