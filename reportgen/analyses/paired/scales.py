"""The scale on which two algorithms' values are compared."""

from typing import Literal

import numpy as np

from reportgen.data.comparable import Comparable
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.stats.common import Array
from reportgen.stats.paired import ScaledValues

Scale = Literal["difference", "ratio", "gap"]
_WIDE = 10  # instances whose means span more than this factor are compared by ratios


def _suitable(study: Study, measure: str, found: Comparable, optimum: Array) -> Scale:
    spec, values = study.spec, found.values
    has_limit = measure == spec.limited_measure
    is_its_own = spec.has_optimum(measure) and (spec.optimum_of or not has_limit)
    if is_its_own and np.all(np.isfinite(optimum) & (optimum != 0)):
        return "gap"
    rows = values[np.isfinite(values).any(axis=1)]
    if not len(rows) or np.nanmin(rows) <= 0:
        return "difference"
    means = np.nanmean(rows[:, : len(set(found.algorithms))], axis=1)
    return "ratio" if has_limit or means.max() > _WIDE * means.min() else "difference"


def on_scale(
    study: Study, measure: str, found: Comparable, wanted: Scale | Literal["auto"]
) -> tuple[Scale, ScaledValues]:
    data, sign = study.data, study.spec.measures[measure].sign
    values, rows, names = found.values, found.rows, found.algorithms
    optimum, failed = data.optimum(measure)[rows], np.isposinf(found.upper)
    scale = _suitable(study, measure, found, optimum) if wanted == "auto" else wanted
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
